//! The extras of instructions.

use foldhash::HashSet;
use irscore_ir::raw::{
    ConstantId, Interned, Marker, Markers, PackedSlot, Record, RecordKind, Slot, StringId,
};
use irscore_ir::{Flag, Flags, Instruction, Opcode, Qualifier, Value};

use super::{What, attributes};
use crate::constants::intrinsic_name;
use crate::ids::Serial;
use crate::{Editor, draft};

impl Editor<'_> {
    pub(super) fn instruction_extras(&self, it: Instruction<'_>) -> Vec<What> {
        let (interned, body) = (&self.arena().interned, it.function().body());
        let mut flags = it.flags();
        if flags.contains(Flag::InBounds) {
            flags = flags.difference(Flags::of(&[Flag::NoUnsignedSignedWrap]));
        }
        let is_optional = |qualifier: &Qualifier| match qualifier {
            Qualifier::Align => !it.qualifiers().contains(Qualifier::Atomic),
            Qualifier::Role => it.opcode() == Opcode::LandingPad && it.operands().len() > 0,
            _ => true,
        };
        let mut all: Vec<_> = flags.iter().map(What::Flag).collect();
        all.extend(it.qualifiers().iter().filter(is_optional).map(What::Qualifier));
        if let Some(call) = body.call(it.index()) {
            let layout = self.serials(self.id(it.function())).layout(it.index());
            all.extend(attributes::list(interned, call.attributes, layout));
            let detail = self.arena().detail(body, it.index());
            let tags = interned.details.bundles_of(&detail).iter().map(|it| it.tag);
            let is_intrinsic = intrinsic_name(interned, call.callee).is_some();
            let is_optional =
                |&tag: &StringId| !is_intrinsic || *interned.strings[tag] != *b"deopt";
            all.extend(tags.filter(is_optional).map(What::Bundle));
        }
        let kinds = PackedSlot::attachments(body.slots_of(it.index())).map(|it| it.kind);
        let is_optional =
            |kind: &_| *interned.strings[*kind] != *b"dbg" || !self.needs_location(it);
        all.extend(kinds.filter(is_optional).map(What::Attachment));
        let first = body.records.partition_point(|record| (record.before as usize) < it.index());
        let records =
            body.records[first..].iter().take_while(|own| own.before as usize == it.index());
        let mut seen = HashSet::default();
        let subjects = records.map(|record| subject(record, &body.metadata));
        all.extend(subjects.filter(|&it| seen.insert(it)).map(What::DebugRecords));
        all
    }

    /// Whether it is a debug intrinsic, or a call between two functions that have debug info.
    fn needs_location(&self, it: Instruction<'_>) -> bool {
        let Some(Value::Global(callee)) = it.callee() else { return false };
        let call = it.function().body().call(it.index());
        let name = call.and_then(|call| intrinsic_name(&self.arena().interned, call.callee));
        name.is_some_and(|name| name.starts_with(b"dbg."))
            || [callee, it.function().as_global()]
                .iter()
                .all(|it| it.attachments().any(|it| it.kind() == b"dbg"))
    }
}

/// The variable or the label that a record is about, and its value if that is a constant.
fn subject(record: &Record, metadata: &[PackedSlot]) -> (PackedSlot, Option<ConstantId>) {
    // A value, or a list of them, comes before a variable.
    let operands = &metadata[record.first_operand as usize..];
    match (record.kind, operands[0].unpack()) {
        (RecordKind::Label, _) => (operands[0], None),
        (_, Slot::Number(count)) => (operands[1 + count as usize], None),
        _ => (operands[1], operands[0].constant()),
    }
}

impl draft::Instruction {
    pub(super) fn lose(
        &mut self,
        lost: &HashSet<What>,
        metadata: &[PackedSlot],
        interned: &mut Interned<'_>,
    ) {
        self.records.retain(|it| !lost.contains(&What::DebugRecords(subject(it, metadata))));
        for &what in lost {
            match what {
                // Before LLVM 19 there is no word for the rest of `inbounds`.
                What::Flag(Flag::InBounds | Flag::NoUnsignedSignedWrap) => {
                    let both = Flags::of(&[Flag::InBounds, Flag::NoUnsignedSignedWrap]);
                    self.flags = self.flags.difference(both);
                }
                What::Flag(flag) => self.flags = self.flags.difference(Flags::of(&[flag])),
                What::Qualifier(qualifier) => self.lose_qualifier(qualifier),
                What::Attachment(kind) => self.attachments.retain(|it| it.kind != kind),
                _ => {}
            }
        }
        self.attributes = attributes::without(interned, self.attributes, lost);
        self.retain_bundles(|tag| !lost.contains(&What::Bundle(tag)), interned);
    }

    fn lose_qualifier(&mut self, qualifier: Qualifier) {
        use Marker::*;
        let detail = &mut self.detail;
        match qualifier {
            Qualifier::Align => detail.align = None,
            Qualifier::Atomic => (detail.ordering, detail.scope) = (None, None),
            Qualifier::SyncScope => detail.scope = None,
            Qualifier::CallingConvention => detail.convention = None,
            _ => {}
        }
        let markers: &[Marker] = match qualifier {
            Qualifier::Volatile => &[Volatile],
            Qualifier::Atomic => &[Elementwise],
            Qualifier::Weak => &[Weak],
            Qualifier::Tail => &[Tail, MustTail, NoTail],
            Qualifier::Role => &[Cleanup],
            _ => &[],
        };
        detail.markers = detail.markers.difference(Markers::of(markers));
    }

    /// Keeps the bundles whose tag passes the test.
    pub fn retain_bundles(
        &mut self,
        stays: impl Fn(StringId) -> bool,
        interned: &mut Interned<'_>,
    ) {
        let mut bundles = interned.details.bundles_of(&self.detail).to_vec();
        let (count, mut first) = (bundles.len(), self.argument_count());
        bundles.retain(|bundle| {
            let stays = stays(bundle.tag);
            match stays {
                true => first += bundle.len as usize,
                false => drop(self.operands.drain(first..first + bundle.len as usize)),
            }
            stays
        });
        if bundles.len() < count {
            self.detail.bundles =
                (!bundles.is_empty()).then(|| interned.details.bundles.intern(&bundles));
            self.layout = Serial::fresh();
        }
    }
}
