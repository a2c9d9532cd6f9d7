//! The order in which LLVM lists things, and the numbers that follow from it.

mod attachments;
mod locals;
mod nodes;
mod structs;

use foldhash::HashMap;
use irscore_ir::GlobalKind;
use irscore_ir::raw::{Arena, AttributeSetId, Comdat, Global, Slot, SymbolId};

pub(crate) use attachments::{attachments_in, for_each_attachment};
pub(crate) use locals::{Locals, Predecessors};
pub(crate) use nodes::field_position;

/// The kinds of global that are no functions, in the order in which they are printed.
pub(crate) const DATA_KINDS: [GlobalKind; 3] =
    [GlobalKind::Variable, GlobalKind::Alias, GlobalKind::IFunc];

/// The numbers of all that is outside functions.
pub(crate) struct Numbering {
    /// Those of the globals that have no name.
    pub globals: HashMap<SymbolId, u32>,
    /// The sets of attributes that are written as groups.
    pub groups: Arrivals,
    pub nodes: nodes::Nodes,
    pub structs: structs::Structs,
}

impl Numbering {
    pub fn new(arena: &Arena<'_>) -> Self {
        let symbols = all_globals(arena).map(|global| global.symbol);
        let unnamed = symbols.filter(|&symbol| arena.interned.names[symbol].text().is_none());
        let nodes = nodes::Nodes::new(arena);
        let structs = structs::Structs::new(arena, nodes.may_hold_structs);
        Self { globals: unnamed.zip(0..).collect(), groups: groups(arena), nodes, structs }
    }
}

/// Numbers the positions of a table in the order in which they are first met.
pub(crate) struct Arrivals {
    numbers: Vec<Option<u32>>,
    pub order: Vec<u32>,
}

impl Arrivals {
    fn new(len: usize) -> Self {
        Self { numbers: vec![None; len], order: Vec::new() }
    }

    fn meet(&mut self, position: usize) {
        self.numbers[position].get_or_insert_with(|| {
            self.order.push(position as u32);
            self.order.len() as u32 - 1
        });
    }

    pub fn number(&self, position: usize) -> Option<u32> {
        self.numbers[position]
    }
}

pub(crate) fn data_of_kind<'m>(
    arena: &'m Arena<'_>,
    kind: GlobalKind,
) -> impl Iterator<Item = &'m Global> {
    arena.data.iter().filter(move |global| global.kind == kind)
}

fn all_data<'m>(arena: &'m Arena<'_>) -> impl Iterator<Item = &'m Global> {
    DATA_KINDS.into_iter().flat_map(|kind| data_of_kind(arena, kind))
}

fn all_globals<'m>(arena: &'m Arena<'_>) -> impl Iterator<Item = &'m Global> {
    all_data(arena).chain(arena.printed_functions().map(|at| &arena.functions[at].global))
}

/// The groups of all globals come before that of any call.
fn groups(arena: &Arena<'_>) -> Arrivals {
    let attributes = &arena.interned.attributes;
    let mut groups = Arrivals::new(attributes.sets.iter().len());
    let slots = arena.functions.iter().flat_map(|function| &function.body.slots);
    let of_calls = slots.filter_map(|slot| match slot.unpack() {
        Slot::Attributes(list) => Some(list),
        _ => None,
    });
    let lists = all_globals(arena).map(|global| global.attributes).chain(of_calls);
    let sets = lists.map(|list| attributes[list].function);
    sets.filter(|&set| set != AttributeSetId::EMPTY).for_each(|set| groups.meet(set.index()));
    groups
}

/// The comdats of functions, then those of variables, and then those that nothing uses.
pub(crate) fn comdats_in_order<'m>(arena: &'m Arena<'m>) -> impl Iterator<Item = &'m Comdat<'m>> {
    let mut comdats = Arrivals::new(arena.comdats.len());
    let users = arena.functions.iter().map(|function| &function.global).chain(&arena.data);
    let used = users.filter_map(|global| Some(global.comdat?.index()));
    used.chain(0..arena.comdats.len()).for_each(|position| comdats.meet(position));
    let comdats = comdats.order.into_iter().map(|position| &arena.comdats[position as usize]);
    comdats.filter(|comdat| comdat.selection.is_some())
}
