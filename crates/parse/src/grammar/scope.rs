//! What the local names and numbers of one function stand for.
//!
//! A numbered local takes four bytes, as a giant function has tens of millions of them.

use std::borrow::Cow;

use foldhash::HashMap;
use irscore_builder::limits::MAX_LOCALS;
use irscore_ir::raw::{PackedSlot, Slot, TypeId};
use irscore_ir::{Name, Span};

use crate::lex::{search, text};

/// A local's name as it is written. Unlike a [`Name`], it fits in registers.
#[derive(Clone, Copy)]
pub(crate) enum LocalName {
    Number(u32),
    /// The text after the sigil or before the colon, with any quotes.
    Text(Span),
}

impl LocalName {
    /// Whether it is `""`, which stands for the next number.
    #[inline(always)]
    pub(crate) fn is_empty(self, source: &[u8]) -> bool {
        let Self::Text(span) = self else { return false };
        span.end() - span.start() == 2 && source[span.start() as usize] == b'"'
    }

    pub(crate) fn resolve(self, source: &[u8]) -> Name<'_> {
        match self {
            Self::Number(number) => Name::from_number(number),
            Self::Text(span) => Name::from_text(text::unquote(&source[span.range()])),
        }
    }
}

/// A local's place in a [`Scope`]: a position, and in the lowest bit which table that is in.
#[derive(Clone, Copy)]
pub(super) struct LocalId(u32);

impl LocalId {
    fn new(table: usize, position: usize) -> Self {
        Self((position << 1 | table) as u32)
    }
}

/// The table whose positions are the locals' own numbers.
const NUMBERED: usize = 0;
/// The table of names, and of numbers that lie far beyond the rest.
const HASHED: usize = 1;

/// In a table, what has not been mentioned.
const UNSEEN: PackedSlot = PackedSlot::NOTHING;

/// A use that came before the definition.
#[derive(Clone, Copy)]
pub(super) struct FirstUse {
    pub ty: TypeId,
    pub span: Span,
}

/// What was known of a local when its definition was met.
pub(super) enum State {
    Unseen,
    Awaited(FirstUse),
    Defined,
}

#[derive(Default)]
pub(super) struct Scope<'a> {
    /// Whether a body is being read.
    pub is_open: bool,
    pub next_number: u64,
    /// Whether the function takes more arguments than it has parameters.
    pub is_variadic: bool,
    /// Each local's slot. Until it is defined, a [`Slot::Forward`] with its position in `awaited`.
    tables: [Vec<PackedSlot>; 2],
    /// Those that need no quotes, by [`text::short_key`], which is quicker to hash and compare.
    short_names: HashMap<u128, LocalId>,
    other_names: HashMap<Cow<'a, [u8]>, LocalId>,
    far_numbers: HashMap<u32, LocalId>,
    /// The places of locals that have since been defined are listed in `vacant`, and used again.
    awaited: Vec<Option<FirstUse>>,
    vacant: Vec<u32>,
    defined_count: usize,
}

impl<'a> Scope<'a> {
    /// No fewer than the locals that have been mentioned.
    fn len(&self) -> usize {
        self.defined_count + self.awaited.len()
    }

    pub(super) fn clear(&mut self) {
        clear(&mut self.short_names);
        clear(&mut self.other_names);
        clear(&mut self.far_numbers);
        self.tables.iter_mut().for_each(Vec::clear);
        self.awaited.clear();
        self.vacant.clear();
        (self.is_open, self.next_number, self.defined_count) = (false, 0, 0);
    }

    #[inline(always)]
    pub(super) fn slot(&self, LocalId(id): LocalId) -> PackedSlot {
        self.tables[id as usize & 1][id as usize >> 1]
    }

    #[inline(always)]
    fn slot_mut(&mut self, LocalId(id): LocalId) -> &mut PackedSlot {
        &mut self.tables[id as usize & 1][id as usize >> 1]
    }

    /// The place of the local called `name`, which is made if it is new.
    #[inline(always)]
    pub(super) fn id(&mut self, name: LocalName, source: &'a [u8]) -> LocalId {
        match name {
            LocalName::Number(number) => {
                self.id_of_near_number(number).unwrap_or_else(|| self.id_of_new_number(number))
            }
            LocalName::Text(span) => {
                self.id_of_text(&source[span.start() as usize..], span.range().len())
            }
        }
    }

    /// The place of a number that the table already reaches.
    #[inline(always)]
    pub(super) fn id_of_near_number(&self, number: u32) -> Option<LocalId> {
        ((number as usize) < self.tables[NUMBERED].len())
            .then(|| LocalId::new(NUMBERED, number as usize))
    }

    /// The name is written in the first `len` bytes of `text`.
    #[inline(always)]
    fn id_of_text(&mut self, text: &'a [u8], len: usize) -> LocalId {
        match text.first_chunk::<{ search::STEP }>() {
            Some(window @ [first, ..])
                if !matches!(first, b'"' | b'0'..=b'9')
                    && let Some(key) = text::short_key(window, len) =>
            {
                self.id_of_short_name(key)
            }
            _ => self.id_of_any_name(text::unquote(&text[..len])),
        }
    }

    #[inline(always)]
    pub(super) fn id_of_short_name(&mut self, key: u128) -> LocalId {
        *self.short_names.entry(key).or_insert_with(|| Self::add_hashed(&mut self.tables))
    }

    #[inline(never)]
    fn id_of_any_name(&mut self, name: Cow<'a, [u8]>) -> LocalId {
        if name.len() < search::STEP
            && search::plain_name(&name) == Some(name.len())
            && let Some(key) = text::short_key(&search::padded(&name), name.len())
        {
            return self.id_of_short_name(key);
        }
        *self.other_names.entry(name).or_insert_with(|| Self::add_hashed(&mut self.tables))
    }

    /// Extends the numbered table, unless that would let a short text claim a large one.
    #[cold]
    fn id_of_new_number(&mut self, number: u32) -> LocalId {
        const SLACK: usize = 256;
        let (start, wanted) = (self.tables[NUMBERED].len(), number as usize);
        if wanted >= (4 * (self.len() + SLACK)).min(MAX_LOCALS - SLACK) {
            let entry = self.far_numbers.entry(number);
            return *entry.or_insert_with(|| Self::add_hashed(&mut self.tables));
        }
        self.tables[NUMBERED].resize(wanted + SLACK, UNSEEN);
        if !self.far_numbers.is_empty() {
            for number in start..wanted + SLACK {
                if let Some(&id) = self.far_numbers.get(&(number as u32)) {
                    self.tables[NUMBERED][number] = self.slot(id);
                }
            }
        }
        LocalId::new(NUMBERED, wanted)
    }

    fn add_hashed(tables: &mut [Vec<PackedSlot>; 2]) -> LocalId {
        tables[HASHED].push(UNSEEN);
        LocalId::new(HASHED, tables[HASHED].len() - 1)
    }

    /// What is known of a number, if it is near those before it.
    #[inline(always)]
    pub(super) fn numbered(&self, number: u32) -> Option<PackedSlot> {
        self.tables[NUMBERED].get(number as usize).copied()
    }

    /// What is known of the name with this [`text::short_key`].
    #[inline(always)]
    pub(super) fn named(&self, key: u128) -> Option<PackedSlot> {
        self.short_names.get(&key).map(|id| self.tables[HASHED][id.0 as usize >> 1])
    }

    /// What is known of a name that has no such key.
    #[inline(always)]
    pub(super) fn named_otherwise(&self, name: &[u8]) -> Option<PackedSlot> {
        self.other_names.get(name).map(|&id| self.slot(id))
    }

    /// Records a use at `span` of a block, and gives the operand, unless the local is no block.
    #[inline(always)]
    pub(super) fn mention_block(&mut self, id: LocalId, span: Span) -> Option<PackedSlot> {
        let slot = self.slot(id);
        let is_value = slot.is_like(Slot::Instruction(0)) || slot.is_like(Slot::Argument(0));
        let (slot, ty) = (!is_value).then(|| self.mention(id, TypeId::LABEL, span))?;
        (ty == TypeId::LABEL).then_some(slot)
    }

    /// Records a use at `span` of what is a block or not yet defined, and gives the operand and its
    /// type. A new local has the type `ty`.
    #[inline(always)]
    pub(super) fn mention(&mut self, id: LocalId, ty: TypeId, span: Span) -> (PackedSlot, TypeId) {
        let (slot, forward) = (self.slot(id), Slot::Forward(id.0).pack());
        if slot.is_like(Slot::Block(0)) {
            (slot, TypeId::LABEL)
        } else if slot == UNSEEN {
            *self.slot_mut(id) = self.await_definition(FirstUse { ty, span });
            (forward, ty)
        } else {
            (forward, self.awaited[slot.payload()].map_or(ty, |first_use| first_use.ty))
        }
    }

    #[inline(always)]
    fn await_definition(&mut self, first_use: FirstUse) -> PackedSlot {
        let position = self.vacant.pop().unwrap_or_else(|| {
            self.awaited.push(None);
            self.awaited.len() as u32 - 1
        });
        self.awaited[position as usize] = Some(first_use);
        Slot::Forward(position).pack()
    }

    /// Defines `number` if it is the next one and nothing has mentioned it, as is the rule.
    #[inline(always)]
    pub(super) fn define_next(&mut self, number: u32, slot: Slot) -> bool {
        let is_next = u64::from(number) == self.next_number;
        let place = self.tables[NUMBERED].get_mut(number as usize);
        let Some(place @ &mut UNSEEN) = place.filter(|_| is_next) else { return false };
        *place = slot.pack();
        self.next_number += 1;
        self.defined_count += 1;
        true
    }

    /// Makes `id` stand for `slot`.
    #[inline(always)]
    pub(super) fn define(&mut self, id: LocalId, slot: PackedSlot) -> State {
        self.defined_count += 1;
        let earlier = std::mem::replace(self.slot_mut(id), slot);
        if !earlier.is_like(Slot::Forward(0)) {
            return if earlier == UNSEEN { State::Unseen } else { State::Defined };
        }
        self.vacant.push(earlier.payload() as u32);
        self.awaited[earlier.payload()].take().map_or(State::Unseen, State::Awaited)
    }

    /// The first use of a local that has no definition.
    pub(super) fn first_undefined(&self) -> Option<FirstUse> {
        self.awaited.iter().flatten().copied().min_by_key(|first_use| first_use.span)
    }

    /// What each [`Slot::Forward`] id has turned out to be.
    pub(super) fn definitions(&mut self) -> impl Fn(u32) -> PackedSlot {
        // A number that the table grew to reach may have been defined there.
        for (number, id) in std::mem::take(&mut self.far_numbers) {
            if let Some(&slot) = self.tables[NUMBERED].get(number as usize) {
                *self.slot_mut(id) = slot;
            }
        }
        |id| self.slot(LocalId(id))
    }
}

/// Clearing takes time in proportion to the room, which one giant function can leave vast.
fn clear<K>(map: &mut HashMap<K, LocalId>) {
    if map.capacity() > 1024.max(16 * map.len()) {
        *map = HashMap::default();
    }
    map.clear();
}
