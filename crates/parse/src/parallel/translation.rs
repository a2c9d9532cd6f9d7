//! Turns the ids that one thread made up into those of the merged draft.

use irscore_ir::raw::{
    Constant, ConstantData, ConstantId, Expression, Function, Global, Id, Interned, ListId, NodeId,
    NodeOperand, Slot, Symbol, TypeData, TypeId,
};

use crate::draft::Draft;

/// How many ids of each kind existed at the fork, and so mean the same on every thread.
#[derive(Clone, Copy)]
pub(super) struct Shared {
    strings: usize,
    types: usize,
    constants: usize,
    symbols: usize,
}

impl Shared {
    pub(super) fn of(draft: &Draft<'_>) -> Self {
        let interned = &draft.arena.interned;
        Self {
            strings: interned.strings.items().len(),
            types: interned.types.table.items().len(),
            constants: interned.constants.table.items().len(),
            symbols: interned.symbols.len(),
        }
    }
}

/// The ids in the draft of one kind of thing in the fork.
struct IdMap<T: ?Sized> {
    shared: usize,
    rest: Vec<Id<T>>,
}

impl<T: ?Sized> IdMap<T> {
    fn new(shared: usize) -> Self {
        Self { shared, rest: Vec::new() }
    }

    #[inline]
    fn get(&self, id: Id<T>) -> Id<T> {
        id.index().checked_sub(self.shared).map_or(id, |index| self.rest[index])
    }
}

/// The ids in the draft of everything in one fork.
pub(super) struct Translation {
    strings: IdMap<[u8]>,
    types: IdMap<TypeData>,
    constants: IdMap<Constant>,
    symbols: IdMap<Symbol>,
    first_loose_node: usize,
}

impl Translation {
    /// Interns in `draft` whatever `forked` added. Parts come before wholes, so one pass does it.
    ///
    /// The fork's loose nodes are to follow `first_loose_node` others.
    pub(super) fn new<'a>(
        draft: &mut Draft<'a>,
        forked: &Draft<'a>,
        shared: Shared,
        first_loose_node: usize,
    ) -> Option<Self> {
        let fork = &forked.arena.interned;
        let mut map = Self {
            strings: IdMap::new(shared.strings),
            types: IdMap::new(shared.types),
            constants: IdMap::new(shared.constants),
            symbols: IdMap::new(shared.symbols),
            first_loose_node,
        };
        let interned = &mut draft.arena.interned;
        let strings = fork.strings.items()[shared.strings..].iter();
        map.strings.rest = strings.map(|string| interned.strings.intern(string.clone())).collect();
        for &data in &fork.types.table.items()[shared.types..] {
            let ty = map.intern_type(interned, fork, data);
            map.types.rest.push(ty);
        }
        for &Constant { ty, data } in &fork.constants.table.items()[shared.constants..] {
            let ty = map.types.get(ty);
            let constant = if let ConstantData::Global(symbol) = data {
                // A symbol is made together with its address, so they come in the same order.
                let (name, span) = (fork.names[symbol].clone(), forked.first_mention(symbol));
                let symbol = draft.symbol_out_of_order(name, ty, span);
                map.symbols.rest.push(symbol);
                let address = draft.arena.interned.symbols[symbol.index()].address;
                (draft.arena.interned.constants[address].ty == ty).then_some(address)?
            } else {
                map.intern_constant(&mut draft.arena.interned, fork, ty, data)
            };
            map.constants.rest.push(constant);
        }
        Some(map)
    }

    fn intern_type(
        &self,
        into: &mut Interned<'_>,
        fork: &Interned<'_>,
        mut data: TypeData,
    ) -> TypeId {
        let mut list = |list: &mut ListId<TypeData>| {
            let members: Vec<_> =
                fork.types.lists[*list].iter().map(|&it| self.types.get(it)).collect();
            *list = into.types.lists.intern(&members);
        };
        match &mut data {
            TypeData::Array { element, .. } | TypeData::Vector { element, .. } => {
                *element = self.types.get(*element);
            }
            TypeData::Struct { fields, .. } => list(fields),
            TypeData::Function { result, parameters, .. } => {
                *result = self.types.get(*result);
                list(parameters);
            }
            TypeData::Target { name, parameters } => {
                *name = self.strings.get(*name);
                list(parameters);
            }
            _ => {}
        }
        into.types.intern(data)
    }

    fn intern_constant(
        &self,
        into: &mut Interned<'_>,
        fork: &Interned<'_>,
        ty: TypeId,
        mut data: ConstantData,
    ) -> ConstantId {
        use ConstantData::*;
        let mut list = |list: &mut ListId<Constant>| {
            let operands = fork.constants.lists[*list].iter().map(|&it| self.constants.get(it));
            *list = into.constants.lists.intern(&operands.collect::<Vec<_>>());
        };
        match &mut data {
            Null | Undef | Poison | Bits(_) | Global(_) => {}
            WideBits(string) | Text(string) => *string = self.strings.get(*string),
            Splat(one) | DsoLocalEquivalent(one) | NoCfi(one) => *one = self.constants.get(*one),
            Packed(operands) | Aggregate(operands) | PtrAuth(operands) => list(operands),
            Expression(self::Expression { element_type, operands, .. }) => {
                *element_type = self.types.get(*element_type);
                list(operands);
            }
            BlockAddress(function, label) => {
                (*function, *label) = (self.constants.get(*function), self.strings.get(*label));
            }
        }
        into.constants.intern(ty, data)
    }

    pub(super) fn constant(&self, id: ConstantId) -> ConstantId {
        self.constants.get(id)
    }

    #[inline]
    pub(super) fn node(&self, id: NodeId) -> NodeId {
        id.loose_position().map_or(id, |position| NodeId::loose(self.first_loose_node + position))
    }

    #[inline]
    pub(super) fn node_operand(&self, operand: &mut NodeOperand) {
        match operand {
            NodeOperand::Node(id) => *id = self.node(*id),
            NodeOperand::Constant(id) => *id = self.constants.get(*id),
            NodeOperand::Null | NodeOperand::String(_) => {}
        }
    }

    pub(super) fn global(&self, global: &mut Global) {
        global.symbol = self.symbols.get(global.symbol);
        global.value_type = self.types.get(global.value_type);
        global.operands.iter_mut().for_each(|id| *id = self.constants.get(*id));
        for attachment in &mut global.attachments {
            attachment.kind = self.strings.get(attachment.kind);
            attachment.node = self.node(attachment.node);
        }
    }

    pub(super) fn function(&self, function: &mut Function) {
        self.global(&mut function.global);
        function.parameters.iter_mut().for_each(|it| it.ty = self.types.get(it.ty));
        function.body.instructions.iter_mut().for_each(|it| it.ty = self.types.get(it.ty));
        for slot in &mut function.body.slots {
            *slot = match slot.unpack() {
                Slot::Constant(id) => Slot::Constant(self.constants.get(id)),
                Slot::Mask(id) => Slot::Mask(self.constants.get(id)),
                Slot::Type(id) => Slot::Type(self.types.get(id)),
                Slot::AttachmentKind(id) => Slot::AttachmentKind(self.strings.get(id)),
                Slot::Node(id) => Slot::Node(self.node(id)),
                _ => continue,
            }
            .pack();
        }
    }
}
