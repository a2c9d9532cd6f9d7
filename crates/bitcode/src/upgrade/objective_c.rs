//! Objective-C's reference counting, which was once calls of plain functions.

use irscore_ir::raw::{
    AttributeListId, ConstantId, Definition, Entry, Global, NamedMetadata, Node, NodeValue,
    PackedSlot, Slot, TypeId,
};
use irscore_ir::tables::debug_fields::Field;
use irscore_ir::tables::intrinsic::Intrinsic;
use irscore_ir::{GlobalKind, Name, NodeKind, Opcode};

use crate::reader::{NOWHERE, Reader};

const MARKER: &str = "clang.arc.retainAutoreleasedReturnValueMarker";

impl Reader<'_> {
    pub(super) fn upgrade_objective_c(&mut self) {
        let is_old = self.marker_into_flag();
        let arena = &self.builder.arena;
        let mut renamed = Vec::new();
        for function in arena.functions.iter().map(|it| &it.global) {
            let name = match arena.interned.names[function.symbol].text() {
                Some(b"clang.arc.use") => b"objc.clang.arc.use".to_vec(),
                Some(name) if is_old && name.starts_with(b"objc_") => {
                    name.iter().map(|&it| if it == b'_' { b'.' } else { it }).collect()
                }
                _ => continue,
            };
            let intrinsic = Intrinsic::lookup(&name, self.builder.version());
            renamed.extend(intrinsic.map(|it| (function.symbol, it, name)));
        }
        for (symbol, intrinsic, name) in renamed {
            let arena = &self.builder.arena;
            let old = arena.interned.symbols[symbol.index()];
            let Some(at @ Definition::Function(position)) = old.definition else { continue };
            let (ty, name) = (
                arena.global(at).value_type,
                Name::from_text([b"llvm.", &name[..]].concat().into()),
            );
            // LLVM makes new calls. If they would be just like the old ones, a new name will do.
            let is_plain = intrinsic.overloads(&arena.interned.types, ty).is_some()
                && arena.interned.names.find(&name).is_none()
                && arena.functions[position as usize].body.blocks.is_empty();
            if is_plain && self.strip_calls(old.address, ty) {
                self.builder.interned().names.replace(symbol, name);
                *self.global_mut(at) = Global::new(symbol, GlobalKind::Function, ty, NOWHERE);
            } else {
                let name = self.builder.quote_symbol(symbol);
                self.builder.note(NOWHERE, format!("LLVM may rewrite the calls of {name}"));
            }
        }
    }

    /// Takes the attributes off the calls of `callee`, and gives whether those are all of its uses
    /// and have nothing else to lose.
    fn strip_calls(&mut self, callee: ConstantId, ty: TypeId) -> bool {
        let (arena, used) = (&mut self.builder.arena, Slot::Constant(callee).pack());
        let globals = arena.functions.iter().map(|it| &it.global).chain(&arena.data);
        let lists = globals.map(|it| &it.operands[..]).chain(arena.interned.constants.lists.iter());
        let mut is_plain = !lists.flatten().any(|&it| it == callee);
        for body in arena.functions.iter_mut().map(|it| &mut it.body) {
            for at in (0..body.instructions.len()).rev() {
                let Some(first) = body.slots_of(at).iter().position(|&it| it == used) else {
                    continue;
                };
                is_plain &= body.instructions[at].opcode == Opcode::Call
                    && body.call(at).is_some_and(|it| it.ty == ty && it.argument_count == first)
                    && PackedSlot::attachments(body.slots_of(at))
                        .all(|it| *arena.interned.strings[it.kind] == *b"dbg");
                let (range, none) = (body.slot_range(at), Slot::Attributes(AttributeListId::EMPTY));
                body.slots[range]
                    .iter_mut()
                    .filter(|it| it.is_like(none))
                    .for_each(|it| *it = none.pack());
            }
        }
        is_plain
    }

    /// Gives whether the module had the marker as named metadata.
    fn marker_into_flag(&mut self) -> bool {
        const FLAGS: &[u8] = b"llvm.module.flags";
        let arena = &mut self.builder.arena;
        let first = arena.metadata.named_nodes(MARKER).first();
        let first = first.and_then(|&it| arena.metadata.get(it).1.first());
        let Some(NodeValue::String(assembly)) = first.map(|it| it.value()) else { return false };
        let mut assembly = arena.bytes(assembly).to_vec();
        let comments: Vec<_> = assembly.iter_mut().filter(|it| **it == b'#').collect();
        if let Ok([only]) = <[_; 1]>::try_from(comments) {
            *only = b';';
        }
        let must_agree = NodeValue::Constant(arena.interned.number(TypeId::I32, 1));
        let [key, value] =
            [MARKER.as_bytes().into(), assembly.into()].map(|it| NodeValue::String(arena.text(it)));
        let entries = [must_agree, key, value].map(|it| Entry::new(Field::Element, it));
        let nodes = vec![arena.metadata.add_loose(Node::new(NodeKind::Tuple), &entries)];
        arena.metadata.named.retain(|it| it.name != MARKER.as_bytes());
        arena.metadata.named.push(NamedMetadata { name: FLAGS.into(), span: NOWHERE, nodes });
        self.has_orphans = true;
        true
    }
}

/// Makes the comment in the marker of old AArch64 code one that today's assembler reads.
pub(crate) fn upgrade_marker(assembly: &mut [u8]) {
    let find = |text: &[u8]| assembly.windows(text.len()).position(|it| it == text);
    if assembly.starts_with(b"mov\tfp")
        && find(b"objc_retainAutoreleaseReturnValue").is_some()
        && let Some(at) = find(b"# marker")
    {
        assembly[at] = b';';
    }
}
