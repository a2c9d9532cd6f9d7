//! The order of named structs: LLVM lists them as it meets them in a walk of the module.

use irscore_ir::raw::{
    Arena, AttributeListId, AttributeValue, Body, ConstantData, ConstantId, Entry, Function,
    NodeId, NodeValue, PackedSlot, Slot, TypeData, TypeId,
};
use irscore_ir::tables::debug_fields::Field;
use irscore_ir::{GlobalKind, Opcode, Property};

use super::nodes::push_operands;
use super::{all_data, attachments_in, for_each_attachment};

pub(crate) struct Structs {
    /// Their positions, in the order in which they are defined: those with no name first.
    pub order: Vec<u32>,
    /// For each, the number that it goes by if it has no name.
    pub numbers: Vec<u32>,
    pub unnamed_count: u32,
}

impl Structs {
    pub fn new(arena: &Arena<'_>, walks_nodes: bool) -> Self {
        let named = &arena.interned.types.named;
        let mut order = if named.len() > 1 { Walk::run(arena, walks_nodes) } else { Vec::new() };

        // LLVM would drop the rest. Only their names give them an order that printing keeps.
        let mut is_left: Vec<_> = named.iter().map(|it| !it.is_removed).collect();
        order.iter().for_each(|&index| is_left[index as usize] = false);
        let used = order.len();
        order.extend((0..).zip(is_left).filter_map(|(index, is_left)| is_left.then_some(index)));
        order[used..].sort_by_key(|&index| &named[index as usize].name);

        let has_name = |&index: &u32| named[index as usize].name.text().is_some();
        order.sort_by_key(has_name);
        let mut numbers = vec![0; named.len()];
        (0..).zip(&order).for_each(|(number, &index)| numbers[index as usize] = number);
        Self { unnamed_count: order.partition_point(|it| !has_name(it)) as u32, order, numbers }
    }
}

/// Which positions of a table have been met.
struct Seen(Vec<bool>);

impl Seen {
    #[inline]
    fn is_new(&mut self, position: usize) -> bool {
        !std::mem::replace(&mut self.0[position], true)
    }
}

struct Walk<'m> {
    arena: &'m Arena<'m>,
    found: Vec<u32>,
    types: Seen,
    constants: Seen,
    attributes: Seen,
    sets: Seen,
    /// Nodes are passed over if none can mention a struct.
    nodes: Option<Seen>,
}

impl<'m> Walk<'m> {
    fn run(arena: &'m Arena<'m>, walks_nodes: bool) -> Vec<u32> {
        let (interned, unseen) = (&arena.interned, |len| Seen(vec![false; len]));
        let mut walk = Self {
            arena,
            found: Vec::new(),
            types: unseen(interned.types.table.items().len()),
            constants: unseen(interned.constants.table.items().len()),
            attributes: unseen(interned.attributes.lists.items().len()),
            sets: unseen(interned.attributes.sets.iter().len()),
            nodes: walks_nodes.then(|| unseen(arena.metadata.rank_limit())),
        };
        for global in all_data(arena) {
            walk.ty(global.value_type);
            if global.kind != GlobalKind::IFunc {
                global.operands.iter().for_each(|&operand| walk.constant(operand));
            }
        }
        arena.functions.iter().for_each(|function| walk.function(function));
        arena.metadata.named.iter().flat_map(|it| &it.nodes).for_each(|&node| walk.node(node));
        walk.found
    }

    fn function(&mut self, Function { global, body, .. }: &Function) {
        self.ty(global.value_type);
        self.attributes(global.attributes);
        let operands = [Property::Personality, Property::Prefix, Property::Prologue];
        operands
            .iter()
            .filter_map(|&it| global.function_operand(it))
            .for_each(|it| self.constant(it));
        let mut records = body.records.iter().peekable();
        for (index, instruction) in body.instructions.iter().enumerate() {
            self.ty(instruction.ty);
            let slots = body.slots_of(index);
            slots.iter().for_each(|&slot| self.slot(body, instruction.opcode, slot));
            if self.nodes.is_some() {
                for_each_attachment(self.arena, attachments_in(slots), |it| self.node(it.node));
            }
            while let Some(record) = records.next_if(|it| it.before as usize <= index) {
                let values = body.record_operands(record).flatten().filter_map(|it| it.constant());
                values.for_each(|value| self.constant(value));
            }
        }
    }

    #[inline]
    fn slot(&mut self, body: &Body, opcode: Opcode, slot: PackedSlot) {
        match slot.unpack() {
            Slot::Constant(constant) => self.constant(constant),
            Slot::Type(ty) if !opcode.is_call_like() => self.ty(ty),
            Slot::Attributes(list) => self.attributes(list),
            Slot::Metadata(position) => {
                for held in body.metadata_at(position as usize) {
                    match held.unpack() {
                        Slot::Constant(constant) => self.constant(constant),
                        Slot::Node(node) => self.node(node),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    fn attributes(&mut self, list: AttributeListId) {
        if !self.attributes.is_new(list.index()) {
            return;
        }
        let attributes = &self.arena.interned.attributes;
        for &set in [attributes[list].function].iter().chain(attributes.positions_of(list)) {
            let new = if self.sets.is_new(set.index()) { &attributes.sets[set] } else { &[] };
            for attribute in new {
                if let AttributeValue::Type(ty) = attribute.value {
                    self.ty(ty);
                }
            }
        }
    }

    fn node(&mut self, root: NodeId) {
        let Some(mut seen) = self.nodes.take() else { return };
        let metadata = &self.arena.metadata;
        let mut pending = vec![Entry::new(Field::Element, NodeValue::Node(root))];
        while let Some(next) = pending.pop() {
            match next.value() {
                NodeValue::Constant(constant) => self.constant(constant),
                NodeValue::Node(id) if seen.is_new(metadata.rank(id)) => {
                    let (node, entries) = metadata.get(id);
                    push_operands(&mut pending, node.kind, entries, |_| true);
                }
                _ => {}
            }
        }
        self.nodes = Some(seen);
    }

    #[inline]
    fn constant(&mut self, root: ConstantId) {
        let constants = &self.arena.interned.constants;
        let (mut next, mut pending) = (Some(root), Vec::new());
        while let Some(id) = next {
            if self.constants.is_new(id.index()) {
                self.ty(constants[id].ty);
                if let ConstantData::Expression(expression) = constants[id].data {
                    self.ty(expression.element_type);
                }
                pending.extend(constants.operands(id).iter().rev());
            }
            next = pending.pop();
        }
    }

    #[inline]
    fn ty(&mut self, ty: TypeId) {
        if self.types.is_new(ty.index()) {
            self.new_type(ty);
        }
    }

    /// A part counts as met once it is waiting, so this is not quite depth first.
    fn new_type(&mut self, root: TypeId) {
        let types = &self.arena.interned.types;
        let mut pending = vec![root];
        while let Some(ty) = pending.pop() {
            if let TypeData::Named(index) = types[ty] {
                self.found.push(index);
            }
            let (first, rest): (_, &[_]) = match types.unnamed(ty) {
                TypeData::Array { element, .. } | TypeData::Vector { element, .. } => {
                    (Some(element), &[])
                }
                TypeData::Function { result, parameters, .. } => {
                    (Some(result), &types.lists[parameters])
                }
                TypeData::Struct { fields: parts, .. }
                | TypeData::Target { parameters: parts, .. } => (None, &types.lists[parts]),
                _ => continue,
            };
            let parts = first.iter().chain(rest).rev();
            pending.extend(parts.filter(|part| self.types.is_new(part.index())));
        }
    }
}
