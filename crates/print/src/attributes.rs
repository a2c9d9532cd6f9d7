//! Attributes and calling conventions.

use irscore_ir::raw::{Attribute, AttributeKey, AttributeSetId, AttributeValue};
use irscore_ir::tables::attribute::{
    ALLOC_KINDS, Argument, AttributeKind, CAPTURE_COMPONENTS, DENORMAL_MODES, FLOAT_CLASSES,
    MEMORY_ACCESSES, MEMORY_LOCATIONS,
};
use irscore_ir::tables::convention::{CONVENTIONS, Convention};
use irscore_ir::tables::features;

use crate::spelling::Quoted;
use crate::writer::{Piece, Writer};

/// A space and the number of the group that holds a set, unless that is empty.
pub(crate) struct Group(pub AttributeSetId);

/// Where a set is written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Inline,
    /// Alignments take `=` there.
    Group,
    /// Strings are left out there.
    Comment,
}

impl Piece for Group {
    fn put(self, writer: &mut Writer<'_>) {
        if self.0 != AttributeSetId::EMPTY {
            put!(writer, " #", writer.numbering.groups.number(self.0.index()));
        }
    }
}

/// The attributes of a parameter or a result, each after a space.
impl Piece for AttributeSetId {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        if self != Self::EMPTY {
            writer.remembered_set(self, Place::Inline);
        }
    }
}

impl Piece for Convention {
    fn put(self, writer: &mut Writer<'_>) {
        let doublings = self.0.wrapping_sub(Self::RISCV_VLS_32.0);
        let listed = if doublings < 12 { Self::RISCV_VLS_32 } else { self };
        let row = CONVENTIONS.iter().find(|row| row.1 == listed.0);
        match row.filter(|&&(name, _, versions)| writer.may_write(name, versions)) {
            Some(&(name, ..)) if doublings < 12 => put!(writer, name, "(", 32u32 << doublings, ")"),
            // LLVM writes a second space after these two.
            Some(&(name @ ("avr_intrcc" | "avr_signalcc"), ..)) => put!(writer, name, " "),
            Some(&(name, ..)) => put!(writer, name),
            None => put!(writer, "cc", self.0),
        }
    }
}

impl Writer<'_> {
    pub fn remembered_set(&mut self, set: AttributeSetId, place: Place) {
        if let Some(text) = self.set_texts.get(&(set, place)) {
            return self.repeat(text.clone());
        }
        let text = self.remember(|it| it.attribute_set(set, place));
        self.set_texts.insert((set, place), text);
    }

    /// Each attribute after a space: the keywords in LLVM's order, and then the rest by name.
    pub fn attribute_set(&mut self, set: AttributeSetId, place: Place) {
        let interned = &self.arena.interned;
        let mut sorted = interned.attributes.sets[set].to_vec();
        sorted.retain(|it| place != Place::Comment || !matches!(it.key, AttributeKey::String(_)));
        if self.version.has(features::DEAD_SIZES) {
            // Now that it can carry a number, it stands among the others that do.
            sorted.sort_by_key(|attribute| match attribute.key {
                AttributeKey::Keyword(AttributeKind::DeadOnReturn) => {
                    (AttributeKey::Keyword(AttributeKind::Captures), true)
                }
                key => (key, false),
            });
        }
        sorted.sort_by_key(|attribute| match attribute.key {
            AttributeKey::Unknown(name) => Some((false, &interned.strings[name])),
            AttributeKey::String(name) => Some((true, &interned.strings[name])),
            _ => None,
        });
        sorted.into_iter().for_each(|attribute| self.attribute(attribute, place));
    }

    fn attribute(&mut self, Attribute { key, value }: Attribute, place: Place) {
        let interned = &self.arena.interned;
        match key {
            AttributeKey::Keyword(kind) => put!(self, " ", kind.name()),
            AttributeKey::Unknown(name) => put!(self, " ", &*interned.strings[name]),
            AttributeKey::String(name) => put!(self, " ", Quoted(&interned.strings[name])),
            AttributeKey::Group(_) => {}
        }
        match (key, value) {
            (AttributeKey::Keyword(kind), AttributeValue::Number(number)) => {
                match (kind.argument(), place) {
                    (Argument::Alignment, Place::Group) => put!(self, "=", number),
                    (Argument::Alignment, _) if kind == AttributeKind::Alignment => {
                        put!(self, " ", number)
                    }
                    (Argument::UnwindTable, _) => put!(self, (number == 1).then_some("(sync)")),
                    (argument, _) => {
                        put!(self, "(");
                        self.packed_argument(argument, number);
                        put!(self, ")");
                    }
                }
            }
            (_, AttributeValue::None | AttributeValue::Number(_)) => {}
            (_, AttributeValue::Type(ty)) => put!(self, "(", ty, ")"),
            (_, AttributeValue::Range(first, end)) => {
                // The bounds of an `i1` are numbers here.
                put!(self, "(", interned.constants[first].ty, " ");
                self.list([first, end], |it, bound| match interned.constants.small(bound) {
                    Some(number) => put!(it, number),
                    None => put!(it, bound),
                });
                put!(self, ")");
            }
            (_, AttributeValue::Ranges(bounds)) => {
                put!(self, "(");
                let ranges = interned.constants.lists[bounds].as_chunks().0;
                self.list(ranges, |it, &[first, end]| put!(it, "(", first, ", ", end, ")"));
                put!(self, ")");
            }
            (_, AttributeValue::String(text)) => put!(self, "=", Quoted(&interned.strings[text])),
            (_, AttributeValue::Verbatim(text)) => {
                let text = &*interned.strings[text];
                let breaks_line = text.iter().any(|byte| b"\r\n".contains(byte));
                put!(self, (place != Place::Comment || !breaks_line).then_some(text));
            }
        }
    }

    fn packed_argument(&mut self, argument: Argument, number: u64) {
        let (high, low) = ((number >> u32::BITS) as u32, number as u32);
        match argument {
            Argument::AllocSize => put!(self, high, (low != u32::MAX).then_some((",", low))),
            Argument::VScaleRange => put!(self, high, ",", low),
            Argument::AllocKind => {
                put!(self, "\"");
                self.words(ALLOC_KINDS.into_iter().zip((0..).map(|bit| 1 << bit)), number, ",");
                put!(self, "\"");
            }
            Argument::FloatClasses => self.words(FLOAT_CLASSES, number, " "),
            Argument::Effects => self.effects(number),
            Argument::Denormals => {
                let (all, float) = (number & 0xF, number >> 4 & 0xF);
                let first = (all != 0 || float == 0).then_some(("", all));
                let parts = first.into_iter().chain((all != float).then_some(("float: ", float)));
                self.list(parts, |it, (label, modes)| {
                    let [output, input] =
                        [modes % 4, modes / 4].map(|it| DENORMAL_MODES[it as usize]);
                    put!(it, label, output, (input != output).then_some(("|", input)));
                });
            }
            Argument::Captures => {
                let (other, result) = (number >> 4, number & 0xF);
                let first = (other != 0 || result == 0).then_some(("", other));
                let parts = first.into_iter().chain((other != result).then_some(("ret: ", result)));
                self.list(parts, |it, (label, bits)| {
                    put!(it, label, (bits == 0).then_some("none"));
                    it.words(CAPTURE_COMPONENTS, bits, ", ");
                });
            }
            _ => put!(self, number),
        }
    }

    /// The words that make up `bits`, where each is listed before those that it includes.
    pub fn words<'w>(
        &mut self,
        words: impl IntoIterator<Item = (&'w str, u64)>,
        mut bits: u64,
        separator: &str,
    ) {
        let all = bits;
        for (word, own) in words {
            if own != 0 && bits & own == own {
                put!(self, (bits != all).then_some(separator), word);
                bits &= !own;
            }
        }
    }

    /// What may be done to other memory, and then to each location where that differs.
    fn effects(&mut self, bits: u64) {
        let access = |position: usize| MEMORY_ACCESSES[(bits >> (2 * position)) as usize % 4];
        let locations = MEMORY_LOCATIONS.iter().enumerate().map(|(at, row)| (row.0, access(at)));
        let other = locations.clone().find(|(name, _)| name.is_empty()).unwrap_or_default();
        let first = (other.1 != "none" || bits == 0).then_some(other);
        let is_joint =
            self.version.has(features::JOINT_TARGET_MEMORY) && bits >> 8 & 3 == bits >> 10 & 3;
        let locations = locations.filter_map(|(name, access)| match name {
            "target_mem0" if is_joint => Some(("target_mem", access)),
            "target_mem1" if is_joint => None,
            _ => Some((name, access)),
        });
        let rest = locations.filter(|&(_, access)| access != other.1);
        self.list(first.into_iter().chain(rest), |it, (name, access)| {
            put!(it, name, (!name.is_empty()).then_some(": "), access);
        });
    }
}
