//! Who names each global, so that an edit need not search the module for its users.

use std::collections::BTreeSet;

use foldhash::HashSet;
use irscore_ir::raw::{
    Arena, ConstantData, ConstantId, Definition, Function, Global, NodeId, NodeValue, SymbolId,
};

use crate::Editor;

/// Pairs of a global and something that names it, or that once did.
///
/// Edits only add to it, so a rollback has nothing to undo here.
#[derive(Clone)]
pub(crate) struct References {
    pairs: BTreeSet<(SymbolId, SymbolId)>,
    /// The nodes that name any global.
    pub nodes: Vec<NodeId>,
}

impl References {
    pub fn new(arena: &Arena<'_>) -> Self {
        let mut pairs = Vec::new();
        for function in &arena.functions {
            let user = function.global.symbol;
            for_each_global(arena, constants_of(function), |used| pairs.push((used, user)));
        }
        for Global { symbol, operands, .. } in &arena.data {
            for_each_global(arena, operands.iter().copied(), |used| pairs.push((used, *symbol)));
        }
        let mut nodes = Vec::new();
        for (id, _, entries) in arena.metadata.iter() {
            let constants = entries.iter().filter_map(|entry| match entry.value() {
                NodeValue::Constant(constant) => Some(constant),
                _ => None,
            });
            for_each_global(arena, constants, |_| nodes.push(id));
        }
        nodes.dedup();
        Self { pairs: pairs.into_iter().collect(), nodes }
    }

    pub fn contains(&self, used: SymbolId, user: SymbolId) -> bool {
        self.pairs.contains(&(used, user))
    }

    pub fn add_function(&mut self, arena: &Arena<'_>, function: &Function) {
        self.add(arena, function.global.symbol, constants_of(function));
    }

    pub fn add_global(&mut self, arena: &Arena<'_>, global: &Global) {
        self.add(arena, global.symbol, global.operands.iter().copied());
    }

    fn add(&mut self, arena: &Arena<'_>, user: SymbolId, all: impl Iterator<Item = ConstantId>) {
        for_each_global(arena, all, |used| _ = self.pairs.insert((used, user)));
    }
}

/// The constants in a function's header, its code and its debug records.
pub(crate) fn constants_of(function: &Function) -> impl Iterator<Item = ConstantId> {
    let slots = function.body.slots.iter().chain(&function.body.metadata);
    slots.filter_map(|slot| slot.constant()).chain(function.global.operands.iter().copied())
}

/// Visits each global in `constants`, at least once.
pub(crate) fn for_each_global(
    arena: &Arena<'_>,
    constants: impl IntoIterator<Item = ConstantId>,
    mut visit: impl FnMut(SymbolId),
) {
    let table = &arena.interned.constants;
    let (mut seen, mut pending) = (None, Vec::new());
    for constant in constants {
        let mut next = Some(constant);
        while let Some(id) = next {
            match (table[id].data, table.operands(id)) {
                (ConstantData::Global(symbol), _) => visit(symbol),
                (ConstantData::Packed(_), _) | (_, []) => {}
                (_, operands) => {
                    if seen.get_or_insert_with(HashSet::default).insert(id) {
                        pending.extend(operands);
                    }
                }
            }
            next = pending.pop();
        }
    }
}

impl Editor<'_> {
    /// The positions of the functions, and of the other globals, that may name one of `symbols`.
    pub(crate) fn users_of(
        &self,
        symbols: impl IntoIterator<Item = SymbolId>,
    ) -> (BTreeSet<usize>, BTreeSet<usize>) {
        let (mut functions, mut data) = (BTreeSet::new(), BTreeSet::new());
        for used in symbols {
            let pairs = self.references.pairs.range((used, SymbolId::new(0))..);
            for &(_, user) in pairs.take_while(|pair| pair.0 == used) {
                match self.definition(user) {
                    Some(Definition::Function(position)) => functions.insert(position as usize),
                    Some(Definition::Data(position)) => data.insert(position as usize),
                    None => false,
                };
            }
        }
        (functions, data)
    }
}
