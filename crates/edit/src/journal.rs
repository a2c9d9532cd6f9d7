//! The only ways in which the module changes. Each records how to undo it.

use std::mem;

use foldhash::HashSet;
use irscore_ir::Name;
use irscore_ir::raw::{Arena, Entry, Function, Global, Node, NodeId, SymbolId};

use crate::Editor;
use crate::ids::Serials;

type Undo<'a> = Box<dyn FnOnce(&mut Arena<'a>) + Send + Sync + 'a>;

/// What a change replaced.
pub(crate) enum Change<'a> {
    /// The function at this position.
    Function(usize, Box<Function>, Option<Box<Serials>>),
    /// Functions that were removed, and their positions.
    Functions(Vec<(usize, Function)>),
    /// The variable, alias or ifunc at this position.
    Datum(usize, Box<Global>),
    /// Those that were removed, and their positions.
    Data(Vec<(usize, Global)>),
    /// Anything else.
    Other(Undo<'a>),
}

/// What some changes may have made invalid, or given another score.
#[derive(Default)]
pub(crate) struct Touched {
    pub functions: Vec<SymbolId>,
    /// The globals that changed in a way that those who name them can see.
    pub interfaces: Vec<SymbolId>,
    pub outside_functions: bool,
    /// Whether something other than a global is among those things.
    pub has_other_changes: bool,
}

impl<'a> Editor<'a> {
    pub(crate) fn replace_function(&mut self, position: usize, new: Function, serials: Serials) {
        self.references.add_function(self.module.arena(), &new);
        let old_serials = self.serials.insert(new.global.symbol, serials).map(Box::new);
        let old = mem::replace(&mut self.module.arena_mut().functions[position], new);
        self.journal.push(Change::Function(position, Box::new(old), old_serials));
    }

    pub(crate) fn replace_datum(&mut self, position: usize, new: Global) {
        self.references.add_global(self.module.arena(), &new);
        let old = mem::replace(&mut self.module.arena_mut().data[position], new);
        self.journal.push(Change::Datum(position, Box::new(old)));
    }

    /// Takes out globals that nothing else names.
    pub(crate) fn take_out(&mut self, symbols: &HashSet<SymbolId>) {
        if symbols.is_empty() {
            return;
        }
        let arena = self.module.arena_mut();
        let functions = extract(&mut arena.functions, |it| symbols.contains(&it.global.symbol));
        let data = extract(&mut arena.data, |it| symbols.contains(&it.symbol));
        symbols.iter().for_each(|it| arena.interned.symbols[it.index()].definition = None);
        arena.index_definitions();
        self.journal.extend((!functions.is_empty()).then_some(Change::Functions(functions)));
        self.journal.extend((!data.is_empty()).then_some(Change::Data(data)));
    }

    /// Changes a part of the module that is no global.
    pub(crate) fn update<T: Clone + Send + Sync + 'a>(
        &mut self,
        place: for<'m> fn(&'m mut Arena<'a>) -> &'m mut T,
        change: impl FnOnce(&mut T),
    ) {
        let value = place(self.module.arena_mut());
        let old = value.clone();
        change(value);
        self.on_undo(move |arena| *place(arena) = old);
    }

    /// Gives a node another head, and these entries.
    pub(crate) fn replace_node(&mut self, id: NodeId, new: Node, entries: &[Entry]) {
        let (node, pool) = self.module.arena_mut().metadata.get_mut(id);
        let (first_entry, entry_count) = (pool.len() as u32, entries.len() as u32);
        let old = mem::replace(node, Node { first_entry, entry_count, ..new });
        pool.extend(entries);
        self.on_undo(move |arena| {
            let (node, pool) = arena.metadata.get_mut(id);
            *node = old;
            pool.truncate(first_entry as usize);
        });
    }

    /// Records how to undo a change that the caller makes.
    pub(crate) fn on_undo(&mut self, undo: impl FnOnce(&mut Arena<'a>) + Send + Sync + 'a) {
        self.journal.push(Change::Other(Box::new(undo)));
    }

    /// Undoes changes until the journal has this length.
    pub(crate) fn undo_to(&mut self, len: usize) {
        let (arena, mut have_moved) = (self.module.arena_mut(), false);
        for change in self.journal.drain(len..).rev() {
            have_moved |= matches!(change, Change::Functions(_) | Change::Data(_));
            match change {
                Change::Function(position, old, serials) => {
                    match serials {
                        Some(serials) => self.serials.insert(old.global.symbol, *serials),
                        None => self.serials.remove(&old.global.symbol),
                    };
                    arena.functions[position] = *old;
                }
                Change::Functions(removed) => put_back(&mut arena.functions, removed),
                Change::Datum(position, old) => arena.data[position] = *old,
                Change::Data(removed) => put_back(&mut arena.data, removed),
                Change::Other(undo) => undo(arena),
            }
        }
        if have_moved {
            arena.index_definitions();
        }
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
                Change::Functions(removed) => {
                    touched.functions.extend(removed.iter().map(|(_, it)| it.global.symbol));
                }
                Change::Datum(_, old) => {
                    touched.interfaces.extend(self.has_another_interface(old));
                    touched.outside_functions = true;
                }
                Change::Data(_) => touched.outside_functions = true,
                Change::Other(_) => {
                    (touched.outside_functions, touched.has_other_changes) = (true, true)
                }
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
        let escape = self.arena().interned.names.find(&escape);
        let has_escapes = escape.is_some_and(|it| self.references.contains(it, old.symbol));
        (has_escapes || interface(old) != interface(new)).then_some(old.symbol)
    }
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
