//! Calls as LLVM 14 wrote them.

use irscore_builder::{CallSite, Operand, Result};
use irscore_ir::raw::{Attribute, AttributeSetId, AttributeValue, InlineAsm, Slot};
use irscore_ir::tables::attribute::AttributeKind;

use crate::reader::Reader;

/// The intrinsics that once took a type from a pointer, and the position of that argument.
const TYPED_BY_POINTER: [(&str, usize); 10] = [
    ("llvm.preserve.array.access.index.", 0),
    ("llvm.preserve.struct.access.index.", 0),
    ("llvm.aarch64.ldaxr.", 0),
    ("llvm.aarch64.ldxr.", 0),
    ("llvm.aarch64.stlxr.", 1),
    ("llvm.aarch64.stxr.", 1),
    ("llvm.arm.ldaex.", 0),
    ("llvm.arm.ldrex.", 0),
    ("llvm.arm.stlex.", 1),
    ("llvm.arm.strex.", 1),
];

impl Reader<'_> {
    /// The name of the global that `callee` is.
    pub(super) fn callee_name(&self, callee: Slot) -> Option<&[u8]> {
        let (Slot::Constant(address), interned) = (callee, &self.builder.arena.interned) else {
            return None;
        };
        interned.names[interned.constants.symbol(address)?].text()
    }

    /// Says by `elementtype` what a typed pointer said, in a call of the type with this number.
    pub fn add_element_type(&mut self, site: &mut CallSite, type_number: u64) -> Result<()> {
        let name = self.callee_name(site.callee.slot.unpack()).unwrap_or_default();
        let found = TYPED_BY_POINTER.iter().find(|(prefix, _)| name.starts_with(prefix.as_bytes()));
        let parts = &self.tables.pointer_parts;
        let pointee = |at| Some((at, *parts.get(parts.get(&type_number)?.get(at)?)?.first()?));
        let Some((at, pointee)) = found.and_then(|&(_, at)| pointee(at)) else { return Ok(()) };
        let value = AttributeValue::Type(self.ty(pointee)?);

        let attributes = &self.builder.arena.interned.attributes;
        let mut sets = attributes.positions_of(site.attributes).to_vec();
        sets.resize(sets.len().max(at + 2), AttributeSetId::EMPTY);
        // One that is there already comes later, and so wins.
        let mut set = vec![Attribute::keyword(AttributeKind::ElementType, value)];
        set.extend(&attributes.sets[sets[at + 1]]);
        self.spend(sets.len() + set.len())?;
        let attributes = &mut self.builder.interned().attributes;
        sets[at + 1] = attributes.set(&mut set);
        site.attributes = attributes.list(attributes[site.attributes].function, &sets);
        Ok(())
    }

    /// A `callbr` once passed the addresses of its `labels` as its last arguments. Now their
    /// constraints start with `!`.
    pub fn upgrade_label_arguments(
        &mut self,
        site: &mut CallSite,
        arguments: &mut Vec<Operand>,
        labels: usize,
    ) -> Result<()> {
        let Slot::InlineAsm(id) = site.callee.slot.unpack() else { return Ok(()) };
        let asm = self.builder.arena.interned.asm[id];
        let old = self.builder.arena.interned.strings[asm.constraints].to_vec();
        self.spend(old.len())?;
        let constraints = || old.split(|&byte| byte == b',');
        if labels == 0 || constraints().any(|it| it.starts_with(b"!")) {
            return Ok(());
        }
        let Some(kept) = arguments.len().checked_sub(labels) else {
            return corrupt!("a 'callbr' lacks the addresses of its labels");
        };
        let mut taken = 0;
        let marked = constraints().map(|it| {
            let has_argument = !matches!(it, [b'~' | b'=', ..]) || it.starts_with(b"=*");
            taken += usize::from(has_argument);
            [if has_argument && taken > kept { &b"!"[..] } else { b"" }, it].concat()
        });
        let constraints = self.intern(marked.collect::<Vec<_>>().join(&b','));
        let asm = self.builder.interned().asm.intern(InlineAsm { constraints, ..asm });

        arguments.truncate(kept);
        let parameters: Vec<_> = arguments.iter().map(|argument| argument.ty).collect();
        let (result, _, variadic) =
            self.builder.types().signature(site.ty).unwrap_or((site.ty, &[], false));
        site.ty = self.builder.function_type(result, &parameters, variadic);
        (site.callee.slot, site.argument_count) = (Slot::InlineAsm(asm).pack(), kept);
        Ok(())
    }
}
