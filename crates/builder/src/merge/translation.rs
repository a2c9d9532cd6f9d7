//! Turns the ids that one thread made up into those of the merged builder.

use std::ops::Range;

use irscore_ir::raw::{
    Attachment, Attribute, AttributeKey, AttributeList, AttributeSetId, AttributeValue, Body,
    Bundle, Constant, ConstantData, ConstantId, Detail, Details, Entry, Expression, Function,
    Global, Id, InRange, InlineAsm, Interned, Leaf, ListId, NodeId, NodeValue, Slot, StringId,
    Symbol, Text, TypeData, TypeId,
};

use crate::{Builder, Code};

/// How many ids of each kind existed at the fork, and so mean the same on every thread.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shared {
    strings: usize,
    types: usize,
    constants: usize,
    symbols: usize,
}

impl Shared {
    pub(super) fn of(interned: &Interned<'_>) -> Self {
        Self {
            strings: interned.strings.items().len(),
            types: interned.types.table.items().len(),
            constants: interned.constants.table.items().len(),
            symbols: interned.symbols.len(),
        }
    }
}

/// The ids in the builder of one kind of thing in the fork.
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

/// The ids in the builder of everything in one fork.
pub(super) struct Translation {
    strings: IdMap<[u8]>,
    types: IdMap<TypeData>,
    constants: IdMap<Constant>,
    symbols: IdMap<Symbol>,
    attribute_sets: IdMap<[Attribute]>,
    attribute_lists: IdMap<AttributeList>,
    details: IdMap<Detail>,
    asm: IdMap<InlineAsm>,
    leaves: IdMap<Leaf>,
    first_loose_node: usize,
    /// See [`Share::taken`](super::Share::taken).
    taken_numbers: Range<u32>,
}

impl Translation {
    /// Interns in `builder` whatever `forked` added. Parts come before wholes, so one pass does it.
    pub(super) fn new<'a>(
        builder: &mut Builder<'a>,
        forked: &Builder<'a>,
        first_loose_node: usize,
        taken_numbers: Range<u32>,
    ) -> Option<Self> {
        let shared = forked.shared;
        let fork = &forked.arena.interned;
        let mut map = Self {
            strings: IdMap::new(shared.strings),
            types: IdMap::new(shared.types),
            constants: IdMap::new(shared.constants),
            symbols: IdMap::new(shared.symbols),
            attribute_sets: IdMap::new(0),
            attribute_lists: IdMap::new(0),
            details: IdMap::new(Details::FIRST_STORED),
            asm: IdMap::new(0),
            leaves: IdMap::new(0),
            first_loose_node,
            taken_numbers,
        };
        let interned = &mut builder.arena.interned;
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
                let symbol = builder.symbol(name, ty, span);
                builder.first_mentions[symbol.index()] = span.min(builder.first_mention(symbol));
                map.symbols.rest.push(symbol);
                let address = builder.arena.interned.symbols[symbol.index()].address;
                (builder.arena.interned.constants[address].ty == ty).then_some(address)?
            } else {
                map.intern_constant(&mut builder.arena.interned, fork, ty, data)
            };
            map.constants.rest.push(constant);
        }
        map.intern_attributes(&mut builder.arena.interned, fork);
        map.intern_rest(&mut builder.arena.interned, fork);
        Some(map)
    }

    fn intern_attributes(&mut self, into: &mut Interned<'_>, fork: &Interned<'_>) {
        for set in fork.attributes.sets.iter() {
            let mut set = set.to_vec();
            for Attribute { key, value } in &mut set {
                if let AttributeKey::Unknown(id) | AttributeKey::String(id) = key {
                    *id = self.string(*id);
                }
                match value {
                    AttributeValue::None | AttributeValue::Number(_) => {}
                    AttributeValue::Type(ty) => *ty = self.types.get(*ty),
                    AttributeValue::Range(a, b) => {
                        (*a, *b) = (self.constants.get(*a), self.constants.get(*b))
                    }
                    AttributeValue::Ranges(list) => *list = self.intern_list(into, fork, *list),
                    AttributeValue::String(id) | AttributeValue::Verbatim(id) => {
                        *id = self.string(*id)
                    }
                }
            }
            self.attribute_sets.rest.push(into.attributes.set(&mut set));
        }
        for list in fork.attributes.lists.items() {
            let positions = fork.attributes.positions[list.positions].iter();
            let positions: Vec<_> = positions.map(|&set| self.attribute_set(set)).collect();
            let (function, positions) =
                (self.attribute_set(list.function), into.attributes.positions.intern(&positions));
            self.attribute_lists.rest.push(into.attributes.lists.intern(AttributeList {
                function,
                positions,
                ..*list
            }));
        }
    }

    fn intern_rest(&mut self, into: &mut Interned<'_>, fork: &Interned<'_>) {
        for detail in fork.details.table.items() {
            let bundles = fork.details.bundles_of(detail).iter();
            let bundles: Vec<_> =
                bundles.map(|it| Bundle { tag: self.string(it.tag), ..*it }).collect();
            let bundles = detail.bundles.map(|_| into.details.bundles.intern(&bundles));
            let scope = detail.scope.map(|id| self.string(id));
            self.details.rest.extend(into.details.intern(Detail { scope, bundles, ..*detail }));
        }
        for asm in fork.asm.items() {
            let (text, constraints) = (self.string(asm.text), self.string(asm.constraints));
            self.asm.rest.push(into.asm.intern(InlineAsm { text, constraints, ..*asm }));
        }
        for &leaf in fork.leaves.items() {
            let leaf = match leaf {
                Leaf::String(id) => Leaf::String(self.string(id)),
                Leaf::Expression(id) => {
                    let entries: Vec<_> =
                        fork.expressions[id].iter().map(|&it| self.entry(it)).collect();
                    Leaf::Expression(into.expressions.intern(&entries))
                }
            };
            self.leaves.rest.push(into.leaves.intern(leaf));
        }
    }

    fn intern_list(
        &self,
        into: &mut Interned<'_>,
        fork: &Interned<'_>,
        list: ListId<Constant>,
    ) -> ListId<Constant> {
        let members = fork.constants.lists[list].iter().map(|&it| self.constants.get(it));
        into.constants.lists.intern(&members.collect::<Vec<_>>())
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
            TypeData::Target { name, parameters, integers } => {
                *name = self.strings.get(*name);
                list(parameters);
                *integers = into.types.integers.intern(&fork.types.integers[*integers]);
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
        let mut list = |list: &mut ListId<Constant>| *list = self.intern_list(into, fork, *list);
        match &mut data {
            Null | Undef | Poison | Bits(_) | Global(_) => {}
            WideBits(string) | Text(string) => *string = self.strings.get(*string),
            Splat(one) | DsoLocalEquivalent(one) | NoCfi(one) => *one = self.constants.get(*one),
            Packed(operands) | Aggregate(operands) | PtrAuth(operands) => list(operands),
            Expression(self::Expression { element_type, operands, in_range, .. }) => {
                if let Some(InRange::Offsets(bounds)) = in_range {
                    list(bounds);
                }
                *element_type = self.types.get(*element_type);
                list(operands);
            }
            BlockAddress(function, label) => {
                (*function, *label) = (self.constants.get(*function), self.strings.get(*label));
            }
        }
        into.constants.intern(ty, data)
    }

    pub(super) fn string(&self, id: StringId) -> StringId {
        self.strings.get(id)
    }

    pub(super) fn attribute_set(&self, id: AttributeSetId) -> AttributeSetId {
        self.attribute_sets.get(id)
    }

    #[inline]
    fn text(&self, text: Text) -> Text {
        if let Text::Stored(id) = text { Text::Stored(self.string(id)) } else { text }
    }

    #[inline]
    pub(super) fn node(&self, id: NodeId) -> NodeId {
        let Range { start, end } = self.taken_numbers;
        match id.loose_position() {
            Some(position) => NodeId::loose(self.first_loose_node + position),
            None if id.index() < start as usize => id,
            None => NodeId::new(id.index() + (end - start) as usize),
        }
    }

    #[inline]
    pub(super) fn entry(&self, entry: Entry) -> Entry {
        let value = match entry.value() {
            NodeValue::Node(id) if self.node(id) != id => NodeValue::Node(self.node(id)),
            NodeValue::Constant(id) => NodeValue::Constant(self.constants.get(id)),
            NodeValue::String(text @ Text::Stored(_)) => NodeValue::String(self.text(text)),
            NodeValue::Verbatim(text) => NodeValue::Verbatim(self.text(text)),
            _ => return entry,
        };
        Entry::new(entry.field, value)
    }

    pub(super) fn global(&self, global: &mut Global) {
        global.symbol = self.symbols.get(global.symbol);
        global.value_type = self.types.get(global.value_type);
        global.operands.iter_mut().for_each(|id| *id = self.constants.get(*id));
        global.attributes = self.attribute_lists.get(global.attributes);
        if let Some(traits) = &mut global.traits {
            let strings = [&mut traits.section, &mut traits.partition, &mut traits.gc];
            strings.into_iter().flatten().for_each(|id| *id = self.string(*id));
        }
        self.attachments(&mut global.attachments);
    }

    fn attachments(&self, attachments: &mut [Attachment]) {
        for attachment in attachments {
            attachment.kind = self.strings.get(attachment.kind);
            attachment.node = self.node(attachment.node);
        }
    }

    pub(super) fn function(&self, function: &mut Function) {
        self.global(&mut function.global);
        for parameter in &mut function.parameters {
            (parameter.ty, parameter.name) =
                (self.types.get(parameter.ty), self.text(parameter.name));
        }
        self.body(&mut function.body);
    }

    pub(super) fn code(&self, code: &mut Code) {
        self.body(&mut code.body);
        self.attachments(&mut code.attachments);
        code.parameter_names.iter_mut().for_each(|name| *name = self.text(*name));
    }

    /// A body that is built out of order has no rarities.
    fn body(&self, body: &mut Body) {
        body.instructions.iter_mut().for_each(|it| it.ty = self.types.get(it.ty));
        body.block_names
            .iter_mut()
            .chain(&mut body.instruction_names)
            .for_each(|it| *it = self.text(*it));
        for slot in body.slots.iter_mut().chain(&mut body.metadata) {
            *slot = match slot.unpack() {
                Slot::Constant(id) => Slot::Constant(self.constants.get(id)),
                Slot::Mask(id) => Slot::Mask(self.constants.get(id)),
                Slot::Type(id) => Slot::Type(self.types.get(id)),
                Slot::AttachmentKind(id) => Slot::AttachmentKind(self.strings.get(id)),
                Slot::Node(id) => Slot::Node(self.node(id)),
                Slot::Attributes(id) => Slot::Attributes(self.attribute_lists.get(id)),
                Slot::Detail(id) => Slot::Detail(self.details.get(id)),
                Slot::InlineAsm(id) => Slot::InlineAsm(self.asm.get(id)),
                Slot::Leaf(id) => Slot::Leaf(self.leaves.get(id)),
                _ => continue,
            }
            .pack();
        }
    }
}
