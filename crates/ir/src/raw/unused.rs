//! Finds the nodes and the named structs that nothing uses, and that LLVM would not print.

use std::mem::replace;

use super::{
    Arena, AttributeListId, AttributeValue, ConstantData, ConstantId, Global, NodeId, NodeValue,
    Slot, TypeData, TypeId,
};

/// Something that can lead to a named struct.
enum Lead {
    Type(TypeId),
    Constant(ConstantId),
    Attributes(AttributeListId),
}

impl Arena<'_> {
    /// The nodes that no global, instruction, debug record or named metadata leads to.
    pub fn unused_nodes(&self) -> Vec<NodeId> {
        let metadata = &self.metadata;
        let attached = self.all_globals().flat_map(|it| &it.attachments).map(|it| it.node);
        let in_code = self.all_slots().filter_map(|slot| match slot {
            Slot::Node(node) => Some(node),
            _ => None,
        });
        let named = metadata.named.iter().flat_map(|it| &it.nodes).copied();
        let (mut is_used, mut pending) = (vec![false; metadata.rank_limit()], Vec::new());
        for root in attached.chain(in_code).chain(named) {
            pending.push(root);
            while let Some(node) = pending.pop() {
                if !replace(&mut is_used[metadata.rank(node)], true) {
                    pending.extend(metadata.get(node).1.iter().filter_map(|entry| entry.node()));
                }
            }
        }
        metadata.iter().map(|(id, ..)| id).filter(|&id| !is_used[metadata.rank(id)]).collect()
    }

    /// The positions of the named structs that nothing mentions, and that are not yet removed.
    pub fn unused_structs(&self) -> Vec<usize> {
        let (types, constants) = (&self.interned.types, &self.interned.constants);
        let attributes = &self.interned.attributes;
        let mut is_used: Vec<_> = types.named.iter().map(|it| it.is_removed).collect();
        let mut seen_types = vec![false; types.table.items().len()];
        let mut seen_constants = vec![false; constants.table.items().len()];
        let mut seen_lists = vec![false; attributes.lists.items().len()];
        let mut pending = Vec::new();
        for root in self.leads() {
            pending.push(root);
            while let Some(lead) = pending.pop() {
                match lead {
                    Lead::Type(ty) if !replace(&mut seen_types[ty.index()], true) => {
                        if let TypeData::Named(position) = types[ty] {
                            is_used[position as usize] = true;
                        }
                        pending.extend(self.parts_of(ty).map(Lead::Type));
                    }
                    Lead::Constant(id) if !replace(&mut seen_constants[id.index()], true) => {
                        pending.push(Lead::Type(constants[id].ty));
                        if let ConstantData::Expression(it) = constants[id].data {
                            pending.push(Lead::Type(it.element_type));
                        }
                        pending.extend(constants.operands(id).iter().map(|&it| Lead::Constant(it)));
                    }
                    Lead::Attributes(list) if !replace(&mut seen_lists[list.index()], true) => {
                        let sets = attributes.positions_of(list).iter();
                        let sets = sets.chain([&attributes[list].function]);
                        for attribute in sets.flat_map(|&set| &attributes.sets[set]) {
                            if let AttributeValue::Type(ty) = attribute.value {
                                pending.push(Lead::Type(ty));
                            }
                        }
                    }
                    _ => {}
                }
            }
        }
        (0..is_used.len()).filter(|&position| !is_used[position]).collect()
    }

    /// What globals, code and metadata mention directly.
    fn leads(&self) -> impl Iterator<Item = Lead> {
        let of_globals = self.all_globals().flat_map(|it| {
            let operands = it.operands.iter().map(|&id| Lead::Constant(id));
            operands.chain([Lead::Type(it.value_type), Lead::Attributes(it.attributes)])
        });
        let instructions = self.functions.iter().flat_map(|it| &it.body.instructions);
        let of_slots = self.all_slots().filter_map(|slot| match slot {
            Slot::Type(ty) => Some(Lead::Type(ty)),
            Slot::Constant(id) => Some(Lead::Constant(id)),
            Slot::Attributes(list) => Some(Lead::Attributes(list)),
            _ => None,
        });
        let entries = self.metadata.iter().flat_map(|(.., entries)| entries);
        let of_nodes = entries.filter_map(|entry| match entry.value() {
            NodeValue::Constant(id) => Some(Lead::Constant(id)),
            _ => None,
        });
        of_globals.chain(instructions.map(|it| Lead::Type(it.ty))).chain(of_slots).chain(of_nodes)
    }

    fn parts_of(&self, ty: TypeId) -> impl Iterator<Item = TypeId> {
        let types = &self.interned.types;
        let (one, list) = match types.unnamed(ty) {
            TypeData::Array { element, .. } | TypeData::Vector { element, .. } => {
                (Some(element), None)
            }
            TypeData::Struct { fields: list, .. } | TypeData::Target { parameters: list, .. } => {
                (None, Some(list))
            }
            TypeData::Function { result, parameters, .. } => (Some(result), Some(parameters)),
            _ => (None, None),
        };
        list.into_iter().flat_map(|list| &types.lists[list]).copied().chain(one)
    }

    fn all_globals(&self) -> impl Iterator<Item = &Global> {
        self.functions.iter().map(|it| &it.global).chain(&self.data)
    }

    /// Every slot of every instruction and debug record.
    fn all_slots(&self) -> impl Iterator<Item = Slot> {
        let bodies = self.functions.iter().map(|it| &it.body);
        bodies.flat_map(|it| it.slots.iter().chain(&it.metadata)).map(|slot| slot.unpack())
    }
}
