//! Who names each global, so that an edit need not search the module for its users.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use irscore_ir::raw::{
    Arena, ConstantData, ConstantId, Definition, Function, NodeId, NodeValue, SymbolId,
};

use crate::{Editor, GlobalId};

/// For each global, those that it names and those that name it. The journal keeps it exact.
#[derive(Clone, Default)]
pub(crate) struct References {
    /// Each list is sorted.
    named: HashMap<SymbolId, Vec<SymbolId>>,
    /// Pairs of a global and one that names it.
    users: BTreeSet<(SymbolId, SymbolId)>,
    /// The nodes that name any global, or that once did.
    pub nodes: Vec<NodeId>,
}

impl References {
    pub fn new(arena: &Arena<'_>) -> Self {
        let mut nodes = Vec::new();
        for (id, _, entries) in arena.metadata.iter() {
            let constants = entries.iter().filter_map(|entry| match entry.value() {
                NodeValue::Constant(constant) => Some(constant),
                _ => None,
            });
            for_each_global(arena, constants, |_| nodes.push(id));
        }
        nodes.dedup();
        let mut references = Self { nodes, ..Self::default() };
        let globals = arena.functions.iter().map(|it| &it.global).chain(&arena.data);
        globals.for_each(|it| references.refresh(arena, it.symbol));
        references
    }

    /// Takes in that a global has changed, come or gone.
    pub fn refresh(&mut self, arena: &Arena<'_>, user: SymbolId) {
        let mut now = Vec::new();
        let add = |used| now.push(used);
        match arena.interned.symbols[user.index()].definition {
            Some(Definition::Function(at)) => {
                for_each_global(arena, constants_of(&arena.functions[at as usize]), add);
            }
            Some(Definition::Data(at)) => {
                for_each_global(arena, arena.data[at as usize].operands.iter().copied(), add);
            }
            None => {}
        }
        now.sort_unstable();
        now.dedup();
        now.shrink_to_fit();
        let before = self.named.entry(user).or_default();
        if now != *before {
            before.iter().for_each(|&used| _ = self.users.remove(&(used, user)));
            self.users.extend(now.iter().map(|&used| (used, user)));
            *before = now;
        }
    }

    pub fn named_by(&self, user: SymbolId) -> &[SymbolId] {
        self.named.get(&user).map_or(&[], Vec::as_slice)
    }

    pub fn users_of(&self, used: SymbolId) -> impl Iterator<Item = SymbolId> {
        let pairs = self.users.range((used, SymbolId::new(0))..);
        pairs.take_while(move |pair| pair.0 == used).map(|pair| pair.1)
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
    /// The other globals that `user` names.
    #[doc(hidden)]
    pub fn named_by(&self, user: GlobalId) -> impl Iterator<Item = GlobalId> {
        let named = self.references.named_by(user.symbol).iter();
        named.map(|&it| self.global_id(it)).filter(move |&it| it != user)
    }

    /// The other globals that name `used`.
    #[doc(hidden)]
    pub fn users_of(&self, used: GlobalId) -> impl Iterator<Item = GlobalId> {
        let users = self.references.users_of(used.symbol);
        users.map(|it| self.global_id(it)).filter(move |&it| it != used)
    }

    /// `roots`, and what they lead to by way of globals that it `follows`.
    #[doc(hidden)]
    pub fn reached_from(
        &self,
        mut roots: Vec<GlobalId>,
        follows: impl Fn(GlobalId) -> bool,
    ) -> HashSet<GlobalId> {
        let mut reached = HashSet::from_iter(roots.iter().copied());
        while let Some(global) = roots.pop() {
            roots.extend(self.named_by(global).filter(|&it| follows(it) && reached.insert(it)));
        }
        reached
    }

    /// The positions of the functions, and of the other globals, that name one of `symbols`.
    pub(crate) fn positions_of_users(
        &self,
        symbols: impl IntoIterator<Item = SymbolId>,
    ) -> (BTreeSet<usize>, BTreeSet<usize>) {
        let (mut functions, mut data) = (BTreeSet::new(), BTreeSet::new());
        for used in symbols {
            for user in self.references.users_of(used) {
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
