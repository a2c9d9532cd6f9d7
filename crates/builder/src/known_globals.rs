//! What constant folding may know of globals.
//!
//! Up to LLVM 18 a comparison of addresses folds, and it folds again when a global that it named
//! early is defined. Constants here never change, so a module that needs this is read twice.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

use foldhash::HashMap;
use irscore_ir::Name;
use irscore_ir::fold::{AddressFacts, Definitions};
use irscore_ir::raw::{Definition, Function, Global, Interned, SymbolId};

use crate::Builder;

/// What an earlier reading learned of each global.
#[derive(Default)]
pub struct LaterGlobals<'a> {
    facts: HashMap<Name<'a>, AddressFacts>,
    /// Whether a fold asked after a global of which nothing was known.
    was_missed: AtomicBool,
}

impl LaterGlobals<'_> {
    /// Whether this is the first reading of the module.
    pub(crate) fn is_empty(&self) -> bool {
        self.facts.is_empty()
    }
}

impl<'a> Builder<'a> {
    /// What a second reading should know, if that might fold more.
    pub fn globals_for_rereading(&self) -> Option<LaterGlobals<'a>> {
        if !self.later_globals.was_missed.load(Ordering::Relaxed) {
            return None;
        }
        let interned = &self.arena.interned;
        let globals = self.arena.functions.iter().map(|it| &it.global).chain(&self.arena.data);
        let facts = globals.map(|global| {
            // LLVM folds again before it has read the alignment.
            let facts = AddressFacts {
                alignment_log2: Some(0),
                ..AddressFacts::of(global, &interned.types)
            };
            (interned.names[global.symbol].clone(), facts)
        });
        Some(LaterGlobals { facts: facts.collect(), ..LaterGlobals::default() })
    }

    /// Lets folding know what an earlier reading learned.
    pub fn know_globals(&mut self, later: LaterGlobals<'a>) {
        self.later_globals = later;
    }
}

/// The globals that have been read so far, and those that an earlier reading found.
pub(crate) struct KnownGlobals<'d, 'a> {
    functions: &'d [Function],
    data: &'d [Global],
    later: &'d LaterGlobals<'a>,
    were_consulted: Cell<bool>,
}

impl<'d, 'a> KnownGlobals<'d, 'a> {
    pub(crate) fn new(
        functions: &'d [Function],
        data: &'d [Global],
        later: &'d LaterGlobals<'a>,
    ) -> Self {
        Self { functions, data, later, were_consulted: false.into() }
    }

    pub(crate) fn were_consulted(&self) -> bool {
        self.were_consulted.get()
    }
}

impl Definitions for KnownGlobals<'_, '_> {
    fn facts(&self, interned: &Interned<'_>, symbol: SymbolId) -> Option<AddressFacts> {
        self.were_consulted.set(true);
        // A thread that skipped text has symbols whose definitions it does not hold.
        let global = match interned.symbols[symbol.index()].definition {
            Some(Definition::Function(at)) => &self.functions.get(at as usize)?.global,
            Some(Definition::Data(at)) => self.data.get(at as usize)?,
            None => {
                self.later.was_missed.store(true, Ordering::Relaxed);
                return self.later.facts.get(&interned.names[symbol]).copied();
            }
        };
        Some(AddressFacts::of(global, &interned.types))
    }
}
