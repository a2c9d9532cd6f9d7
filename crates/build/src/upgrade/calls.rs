//! Rewrites the calls of intrinsics that have been replaced.

use foldhash::HashMap;
use irscore_ir::raw::{
    Align, Attribute, AttributeKey, AttributeListId, AttributeSetId, AttributeValue, Body, Call,
    ConstantData, ConstantId, Detail, Instruction, Marker, Markers, PackedSlot, RecordKind, Slot,
    StringId, TypeId,
};
use irscore_ir::tables::attribute::AttributeKind;
use irscore_ir::tables::intrinsic::Intrinsic;
use irscore_ir::{Flags, Opcode, Qualifier, Qualifiers, Span};

use super::debug_calls;
use super::declare::Declaration;
use super::lifetime::Origins;
use super::old_forms::Change;
use crate::rebuild::{Detached, Rebuilder, rebuild};
use crate::{Builder, Result};

/// What happens to a call, besides getting a new callee.
#[derive(Clone, Copy)]
pub(super) enum CallEdit {
    None,
    Change(Change),
    /// It is a `dbg.addr`, which becomes a `dbg.value` of what is at the address.
    Dereference,
    /// It becomes a debug record.
    IntoRecord {
        kind: RecordKind,
        is_address: bool,
    },
    /// It returns a literal struct, whose fields are moved one by one into the old named one.
    Repack,
    /// It marks a lifetime. Its successor is declared, at the span, only if a call survives.
    Lifetime(Intrinsic, Span),
}

#[derive(Clone, Copy)]
pub(super) struct Redirect {
    /// The new callee and its type.
    pub callee: Option<(ConstantId, TypeId)>,
    pub edit: CallEdit,
}

/// For each old callee, what happens to the calls of each type.
#[derive(Default)]
pub(super) struct Redirects(HashMap<ConstantId, HashMap<TypeId, Redirect>>);

impl Redirects {
    pub(super) fn insert(&mut self, callee: ConstantId, ty: TypeId, redirect: Redirect) {
        self.0.entry(callee).or_default().insert(ty, redirect);
    }

    fn of(&self, call: Call) -> Option<&HashMap<TypeId, Redirect>> {
        self.0.get(&call.callee.pack().constant()?)
    }
}

/// Every `call`, `invoke` and `callbr`.
pub(super) fn all(body: &Body) -> impl Iterator<Item = Call> {
    (0..body.instructions.len()).filter_map(|index| body.call(index))
}

/// Edits each call that has a redirect.
pub(super) fn redirect(
    builder: &mut Builder<'_>,
    redirects: &Redirects,
    has_records: bool,
) -> Result<()> {
    let location = builder.arena.interned.strings.find(&b"dbg"[..].into());
    let mut shared = Shared { location, ..Shared::default() };
    for position in 0..builder.arena.functions.len() {
        let function = &mut builder.arena.functions[position];
        if !all(&function.body).any(|call| redirects.of(call).is_some()) {
            continue;
        }
        let (old, header) = (std::mem::take(&mut function.body), function.header);
        shared.origins = Origins::default();
        let new = rebuild(&old, |out, index| {
            let Some((call, by_type)) =
                old.call(index).and_then(|it| Some((it, redirects.of(it)?)))
            else {
                return out.keep(index);
            };
            let mut rewriter = Rewriter { builder, out, shared: &mut shared, index, call, header };
            if by_type.get(&call.ty).and_then(|&it| rewriter.rewrite(it)).is_none() {
                let message = "this function calls an old intrinsic in a way that it was not meant";
                builder.note(header, format!("{message} for, and LLVM may rewrite that"));
                out.keep(index);
            }
        });
        let is_mixed = has_records && new.records.len() > old.records.len();
        ensure!(!is_mixed, header, "this function has debug calls, in a module with debug records");
        builder.arena.functions[position].body = new;
    }
    Ok(())
}

/// What is worked out once for many calls.
#[derive(Default)]
struct Shared {
    /// The kind of `!dbg` attachments.
    location: Option<StringId>,
    origins: Origins,
    /// The lifetime marker for each type of pointer.
    markers: HashMap<(&'static [u8], TypeId), (ConstantId, TypeId)>,
    dereferenced: HashMap<PackedSlot, PackedSlot>,
}

/// Rewrites one call. A method that gives nothing has emitted nothing, and could not.
struct Rewriter<'r, 'a, 'b> {
    builder: &'r mut Builder<'a>,
    out: &'r mut Rebuilder<'b>,
    shared: &'r mut Shared,
    index: usize,
    call: Call,
    /// That of its function.
    header: Span,
}

impl<'b> Rewriter<'_, '_, 'b> {
    fn rewrite(&mut self, Redirect { callee, edit }: Redirect) -> Option<()> {
        let Instruction { opcode, ty, .. } = self.out.old.instructions[self.index];
        let may_vanish = (opcode == Opcode::Call && ty == TypeId::VOID).then_some(());
        if let CallEdit::IntoRecord { kind, is_address } = edit {
            return may_vanish.map(|()| self.record(kind, is_address));
        }
        let mut old = self.out.copy(self.index);
        if let CallEdit::None = edit {
            let at = self.out.old.operands_of(self.index).len() - 1;
            old.slots[at].0 = Slot::Constant(callee?.0);
            self.out.emit(&old);
            return Some(());
        }
        (opcode == Opcode::Call).then_some(())?;
        let mut arguments = old.slots[..self.call.argument_count].to_vec();
        let mut attributes = AttributeListId::EMPTY;
        match edit {
            CallEdit::None | CallEdit::IntoRecord { .. } | CallEdit::Change(Change::DropSize) => {
                return None;
            }
            CallEdit::Change(Change::Delete) => return may_vanish,
            CallEdit::Lifetime(marker, span) => {
                return may_vanish.and_then(|()| self.lifetime(&old, marker, span));
            }
            CallEdit::Repack => return self.repack(&old, callee?),
            CallEdit::Change(Change::AlignMasked(at)) => return self.masked(&old, callee?, at),
            CallEdit::Change(Change::DropOffset) => {
                if self.number(arguments.remove(1).0) != Some(0) {
                    return may_vanish;
                }
            }
            CallEdit::Dereference => {
                let expression = self.dereferenced(*self.metadata_argument(2)?.last()?);
                self.out.emit(&self.new_call(&old, callee?, arguments, attributes));
                self.out.replace_last_metadata(expression);
                return Some(());
            }
            CallEdit::Change(Change::Append(types)) => {
                let constants = &mut self.builder.interned().constants;
                let nulls = types.iter().map(|&ty| constants.intern(ty, ConstantData::Null));
                arguments.extend(nulls.map(|null| (Slot::Constant(null), Span::default())));
            }
            CallEdit::Change(Change::AlignPointers) => {
                let align = Align::from_bytes(self.number(arguments.remove(3).0)?);
                attributes = self.aligned_pointers(callee?.1, align);
            }
        }
        let new = self.new_call(&old, callee?, arguments, attributes);
        self.out.emit(&new);
        Some(())
    }

    fn number(&self, slot: Slot) -> Option<u64> {
        self.builder.arena.interned.unsigned(slot.pack().constant()?)
    }

    /// A call as LLVM makes it anew: of the old one, it has only the location.
    fn new_call(
        &self,
        old: &Detached,
        (callee, ty): (ConstantId, TypeId),
        mut slots: Vec<(Slot, Span)>,
        attributes: AttributeListId,
    ) -> Detached {
        let count = Slot::Number(slots.len() as u32);
        let written = old.slots[self.out.old.operands_of(self.index).len() - 1].1;
        slots.push((Slot::Constant(callee), written));
        let attributes = (attributes != AttributeListId::EMPTY).then_some(attributes);
        let details = [count, Slot::Type(ty)].into_iter().chain(attributes.map(Slot::Attributes));
        slots.extend(details.map(|slot| (slot, Span::default())));
        let result = self.builder.types().signature(ty).map_or(ty, |it| it.0);
        self.new_instruction(old, Opcode::Call, result, slots)
    }

    fn new_instruction(
        &self,
        old: &Detached,
        opcode: Opcode,
        ty: TypeId,
        mut slots: Vec<(Slot, Span)>,
    ) -> Detached {
        let location = self.shared.location.map(Slot::AttachmentKind);
        let attachments = old.slots[old.first_attachment()..].chunks(2);
        slots.extend(attachments.filter(|pair| Some(pair[0].0) == location).flatten());
        let (flags, qualifiers) = (Flags::EMPTY, Qualifiers::EMPTY);
        let instruction = Instruction { opcode, ty, flags, qualifiers, ..old.instruction };
        Detached { instruction, span: old.span, slots }
    }

    /// `set` with this alignment in place of its own.
    fn aligned(&mut self, set: AttributeSetId, align: Option<Align>) -> AttributeSetId {
        let key = AttributeKey::Keyword(AttributeKind::Alignment);
        let attributes = &mut self.builder.interned().attributes;
        let others = attributes.sets[set].iter().copied().filter(|it| it.key != key);
        let new = align.map(|it| Attribute { key, value: AttributeValue::Number(it.bytes()) });
        attributes.set(&mut others.chain(new).collect())
    }

    /// The attributes of a `memcpy` or its kin, whose new type is `ty`.
    fn aligned_pointers(&mut self, ty: TypeId, align: Option<Align>) -> AttributeListId {
        let (old, interned) = (self.call.attributes, &self.builder.arena.interned);
        let [a, b, c, d] = [0, 1, 2, 4].map(|at| interned.attributes.of_parameter(old, at));
        let types = &interned.types;
        let copies = types.signature(ty).is_some_and(|it| types.is_pointer(it.1[1]));
        let (function, result) = (interned.attributes[old].function, AttributeSetId::EMPTY);
        let (a, b) = (self.aligned(a, align), if copies { self.aligned(b, align) } else { b });
        self.builder.interned().attributes.list(function, &[result, a, b, c, d])
    }

    /// A masked access keeps its tail marker and all its metadata.
    fn masked(&mut self, old: &Detached, callee: (ConstantId, TypeId), at: usize) -> Option<()> {
        let mut arguments = old.slots[..self.call.argument_count].to_vec();
        let align = match self.number(arguments.remove(at).0)? {
            0 => self.natural_alignment(callee.1, at - 1)?,
            bytes => Align::from_bytes(bytes)?,
        };
        let mut sets = vec![AttributeSetId::EMPTY; at];
        sets.push(self.aligned(AttributeSetId::EMPTY, Some(align)));
        let attributes = self.builder.interned().attributes.list(AttributeSetId::EMPTY, &sets);
        let mut new = self.new_call(old, callee, arguments, attributes);
        new.slots.truncate(new.first_attachment());
        let tails = Markers::of(&[Marker::Tail, Marker::MustTail, Marker::NoTail]);
        let markers = self.builder.arena.detail(self.out.old, self.index).markers;
        let detail = Detail { markers: markers.intersection(tails), ..Detail::default() };
        let detail = self.builder.interned().details.intern(detail);
        new.slots.extend(detail.map(|id| (Slot::Detail(id), Span::default())));
        new.slots.extend(&old.slots[old.first_attachment()..]);
        let tail = Qualifiers::of(&[Qualifier::Tail]);
        new.instruction.qualifiers = old.instruction.qualifiers.intersection(tail);
        self.out.emit(&new);
        Some(())
    }

    /// The alignment of what a masked access of type `ty` moves through each pointer.
    fn natural_alignment(&self, ty: TypeId, pointer: usize) -> Option<Align> {
        let (types, layout) = (self.builder.types(), &self.builder.arena.header.layout);
        let (result, parameters, _) = types.signature(ty)?;
        let data = if result == TypeId::VOID { parameters[0] } else { result };
        let is_whole = types.is_pointer(parameters[pointer]);
        layout.primitive_alignment(types, if is_whole { data } else { types.scalar(data) })
    }

    /// Points a lifetime marker straight at its `alloca`. If there is none, the marker goes.
    fn lifetime(&mut self, old: &Detached, marker: Intrinsic, span: Span) -> Option<()> {
        let (body, (pointer, written)) = (self.out.old, old.slots[1]);
        let origin = self.shared.origins.of(body, &self.builder.arena.interned.constants, pointer);
        let Some(origin) = origin else { return Some(()) };
        let Instruction { opcode, ty: pointer, .. } = body.instructions[origin];
        if opcode != Opcode::Alloca {
            if body.call(origin).is_some_and(|call| self.may_return_argument(call)) {
                let message = "LLVM may follow a lifetime marker of this function through a call";
                self.builder.note(self.header, message.into());
            }
            return Some(());
        }
        let key = (marker.name, pointer);
        if !self.shared.markers.contains_key(&key) {
            let ty = self.builder.interned().types.function(TypeId::VOID, &[pointer], false);
            let declaration = Declaration::of(self.builder, marker, ty, span, Vec::new)?;
            self.shared.markers.insert(key, (declaration.declare(self.builder), ty));
        }
        let arguments = vec![(Slot::Instruction(origin as u32), written)];
        let new = self.new_call(old, self.shared.markers[&key], arguments, AttributeListId::EMPTY);
        self.out.emit(&new);
        Some(())
    }

    /// Whether an argument may be `returned`. A summary does not say which attributes a call has.
    fn may_return_argument(&self, call: Call) -> bool {
        let (arena, attributes) = (&self.builder.arena, &self.builder.arena.interned.attributes);
        let callee = call.callee.pack().constant().and_then(|it| arena.function_at(it));
        let lists = [Some(call.attributes), callee.map(|at| arena.functions[at].global.attributes)];
        let parameters = arena.interned.types.signature(call.ty).map_or(&[][..], |it| it.1);
        parameters
            .iter()
            .take(crate::limits::MAX_CHAIN)
            .any(|&ty| arena.interned.types.is_pointer(ty))
            && lists.into_iter().flatten().any(|list| attributes[list].positional_count > 0)
    }

    /// Emits the call with a literal result, and then builds its old one.
    fn repack(&mut self, old: &Detached, callee: (ConstantId, TypeId)) -> Option<()> {
        let (named, arguments) = (old.instruction.ty, &old.slots[..self.call.argument_count]);
        let fields = self.builder.types().fields(named)?.to_vec();
        let call = self.new_call(old, callee, arguments.to_vec(), self.call.attributes);
        let literal = self.out.emit(&call);
        let poison = self.builder.interned().constants.intern(named, ConstantData::Poison);
        let mut emit = |opcode, ty, slots: &[Slot]| {
            let slots = slots.iter().map(|&slot| (slot, Span::default())).collect();
            let new = self.new_instruction(old, opcode, ty, slots);
            self.out.emit(&new)
        };
        let mut built = Slot::Constant(poison);
        for (index, ty) in (0..).zip(fields) {
            let field = emit(Opcode::ExtractValue, ty, &[literal, Slot::Number(index)]);
            built = emit(Opcode::InsertValue, named, &[built, field, Slot::Number(index)]);
        }
        Some(())
    }

    /// The slots of the argument at this position, if it is metadata.
    fn metadata_argument(&self, at: usize) -> Option<&'b [PackedSlot]> {
        let body = self.out.old;
        match body.slots_of(self.index)[..self.call.argument_count].get(at)?.unpack() {
            Slot::Metadata(position) => Some(body.metadata_at(position as usize)),
            _ => None,
        }
    }

    fn dereferenced(&mut self, expression: PackedSlot) -> PackedSlot {
        let entry = self.shared.dereferenced.entry(expression);
        *entry.or_insert_with(|| debug_calls::dereferenced(self.builder, expression))
    }

    /// An empty expression stands for whatever the call lacks, so the debug info is then broken.
    fn record(&mut self, kind: RecordKind, is_address: bool) {
        let has_offset = kind == RecordKind::Value && self.call.argument_count == 4;
        let slots = self.out.old.slots_of(self.index);
        if has_offset && self.number(slots[1].unpack()) != Some(0) {
            return;
        }
        let attached =
            PackedSlot::attachments(slots).find(|it| Some(it.kind) == self.shared.location);
        let location = attached.map(|it| Slot::Node(it.node).pack());
        let mut operands = [None; 7];
        let operands = &mut operands[..kind.operand_count()];
        let last = operands.len() - 1;
        for (at, operand) in operands[..last].iter_mut().enumerate() {
            *operand = self.metadata_argument(at + usize::from(has_offset && at > 0));
        }
        operands[last] = location.as_ref().map(std::slice::from_ref);
        let expression = operands.get(2).copied().flatten().filter(|_| is_address);
        let expression = expression.map(|it| [self.dereferenced(it[0])]);
        if let Some(expression) = &expression {
            operands[2] = Some(expression);
        }
        let is_whole = !operands.contains(&None);
        let missing =
            [if is_whole { PackedSlot::NOTHING } else { self.builder.expression_leaf(&[]) }];
        let operands = operands.iter().map(|it| it.unwrap_or(&missing));
        self.out.emit_record(kind, self.out.old.span_of(self.index), operands);
    }
}
