//! The only ways in which the module changes. Applying a change gives the one that undoes it.

use std::mem;

use foldhash::HashSet;
use irscore_ir::Name;
use irscore_ir::raw::{Arena, Entry, Function, Global, Node, NodeId, SymbolId};

use crate::Editor;
use crate::ids::Serials;

pub(crate) enum Change<'a> {
    /// Puts a function in the place of the one at this position.
    Function(usize, Box<Function>, Box<Serials>),
    /// The same for a variable, an alias or an ifunc.
    Datum(usize, Box<Global>),
    /// Takes out globals.
    TakeOut(HashSet<SymbolId>),
    /// Puts in functions and other globals, so that they come to have these positions.
    PutIn(Vec<(usize, Function)>, Vec<(usize, Global)>),
    /// Gives a node this head, and writes its entries where the head says.
    Node(NodeId, Node, Vec<Entry>),
    /// Anything else. To call it again undoes it.
    Other(Risk, Box<dyn FnMut(&mut Arena<'a>) + Send + Sync + 'a>),
}

/// What a change outside all globals could make invalid.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Risk {
    #[default]
    Nothing,
    Anything,
}

/// What some changes may have made invalid, or given another score.
#[derive(Default)]
pub(crate) struct Touched {
    pub functions: Vec<SymbolId>,
    /// The globals that changed in a way that those who name them can see.
    pub interfaces: Vec<SymbolId>,
    pub has_data: bool,
    /// It is absent if only globals changed.
    pub elsewhere: Option<Risk>,
}

impl<'a> Editor<'a> {
    pub(crate) fn make(&mut self, change: Change<'a>) {
        let inverse = self.apply(change);
        self.journal.push(inverse);
    }

    pub(crate) fn replace_function(&mut self, position: usize, new: Function, serials: Serials) {
        self.make(Change::Function(position, Box::new(new), Box::new(serials)));
    }

    pub(crate) fn replace_datum(&mut self, position: usize, new: Global) {
        self.make(Change::Datum(position, Box::new(new)));
    }

    /// Takes out globals that nothing else names.
    pub(crate) fn take_out(&mut self, symbols: &HashSet<SymbolId>) {
        if !symbols.is_empty() {
            self.make(Change::TakeOut(symbols.clone()));
        }
    }

    /// Changes a part of the module that is no global.
    pub(crate) fn update<T: Clone + Send + Sync + 'a>(
        &mut self,
        risk: Risk,
        place: for<'m> fn(&'m mut Arena<'a>) -> &'m mut T,
        change: impl FnOnce(&mut T),
    ) {
        let mut other = place(self.module.arena_mut()).clone();
        change(&mut other);
        self.toggle(risk, move |arena| mem::swap(place(arena), &mut other));
    }

    /// Makes a change that undoes itself when it is made again.
    pub(crate) fn toggle(&mut self, risk: Risk, f: impl FnMut(&mut Arena<'a>) + Send + Sync + 'a) {
        self.make(Change::Other(risk, Box::new(f)));
    }

    /// Undoes changes until the journal has this length, and gives those that redo them, last first.
    pub(crate) fn undo_to(&mut self, len: usize) -> Vec<Change<'a>> {
        let inverses = self.journal.split_off(len).into_iter().rev();
        inverses.map(|inverse| self.apply(inverse)).collect()
    }

    fn apply(&mut self, change: Change<'a>) -> Change<'a> {
        let arena = self.module.arena_mut();
        let inverse = match change {
            Change::Function(position, mut function, mut serials) => {
                mem::swap(self.serials.entry(function.global.symbol).or_default(), &mut serials);
                mem::swap(&mut arena.functions[position], &mut function);
                Change::Function(position, function, serials)
            }
            Change::Datum(position, mut global) => {
                mem::swap(&mut arena.data[position], &mut global);
                Change::Datum(position, global)
            }
            Change::TakeOut(symbols) => {
                let functions =
                    extract(&mut arena.functions, |it| symbols.contains(&it.global.symbol));
                let data = extract(&mut arena.data, |it| symbols.contains(&it.symbol));
                symbols.iter().for_each(|it| arena.interned.symbols[it.index()].definition = None);
                arena.index_definitions();
                Change::PutIn(functions, data)
            }
            Change::PutIn(functions, data) => {
                let symbols = symbols_of(&functions, &data).collect();
                put_back(&mut arena.functions, functions);
                put_back(&mut arena.data, data);
                arena.index_definitions();
                Change::TakeOut(symbols)
            }
            Change::Node(id, node, entries) => {
                let old_entries = arena.metadata.get(id).1.to_vec();
                let (head, pool) = arena.metadata.get_mut(id);
                pool[node.first_entry as usize..][..entries.len()].copy_from_slice(&entries);
                Change::Node(id, mem::replace(head, node), old_entries)
            }
            Change::Other(risk, mut toggle) => {
                toggle(arena);
                Change::Other(risk, toggle)
            }
        };
        inverse.for_each_global(|symbol| self.references.refresh(arena, symbol));
        inverse
    }

    /// What has changed since the journal had this length.
    pub(crate) fn touched_since(&self, len: usize) -> Touched {
        let mut touched = Touched::default();
        for change in &self.journal[len..] {
            match change {
                Change::Function(_, old, _) => {
                    touched.functions.push(old.global.symbol);
                    touched.interfaces.extend(self.has_another_interface(&old.global));
                }
                Change::Datum(_, old) => {
                    // Some intrinsics have rules about the initializers that they are given.
                    touched.interfaces.push(old.symbol);
                    touched.has_data = true;
                }
                Change::TakeOut(added) => {
                    touched.functions.extend(added);
                    touched.has_data = true;
                }
                Change::PutIn(functions, data) => {
                    touched.functions.extend(symbols_of(functions, &[]));
                    touched.has_data |= !data.is_empty();
                }
                Change::Node(..) => touched.elsewhere = Some(Risk::Anything),
                Change::Other(risk, _) => touched.elsewhere = touched.elsewhere.max(Some(*risk)),
            }
        }
        touched.functions.sort_unstable();
        touched.functions.dedup();
        touched
    }

    fn has_another_interface(&self, old: &Global) -> Option<SymbolId> {
        let new = self.arena().global(self.definition(old.symbol)?);
        let interface = |it: &Global| (it.value_type, it.linkage, it.properties, it.attributes);
        // Other functions can reach the slots that a function's body lets escape.
        let escape = Name::from_text(b"llvm.localescape".into());
        let has_escapes = self.arena().interned.names.find(&escape).is_some();
        (has_escapes || interface(old) != interface(new)).then_some(old.symbol)
    }
}

impl Change<'_> {
    fn for_each_global(&self, mut visit: impl FnMut(SymbolId)) {
        match self {
            Self::Function(_, function, _) => visit(function.global.symbol),
            Self::Datum(_, global) => visit(global.symbol),
            Self::TakeOut(symbols) => symbols.iter().copied().for_each(visit),
            Self::PutIn(functions, data) => symbols_of(functions, data).for_each(visit),
            Self::Node(..) | Self::Other(..) => {}
        }
    }
}

pub(crate) fn symbols_of(
    functions: &[(usize, Function)],
    data: &[(usize, Global)],
) -> impl Iterator<Item = SymbolId> {
    functions.iter().map(|it| it.1.global.symbol).chain(data.iter().map(|it| it.1.symbol))
}

fn extract<T>(list: &mut Vec<T>, goes: impl Fn(&T) -> bool) -> Vec<(usize, T)> {
    let positions: Vec<_> = (0..list.len()).filter(|&at| goes(&list[at])).collect();
    positions.into_iter().zip(list.extract_if(.., |it| goes(it))).collect()
}

/// The inverse of [`extract`].
fn put_back<T>(list: &mut Vec<T>, removed: Vec<(usize, T)>) {
    let mut later = list.split_off(removed.first().map_or(list.len(), |it| it.0)).into_iter();
    for (position, item) in removed {
        list.extend(later.by_ref().take(position - list.len()));
        list.push(item);
    }
    list.extend(later);
}
