//! Keeps a program defined while it shrinks.
//!
//! A run can take seconds, so each text is run once, and traced at most once more.

use std::cell::OnceCell;
use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use irscore_edit::Editor;
use irscore_interpret::{Fault, FaultKind, Limits, Run, Trace};
use irscore_ir::{Global, Module, Name};

use crate::survey::{globals, is_declaration};

/// How much more than the best so far a candidate may use. One that takes many more steps has most
/// likely lost the end of a loop. This many cost a few milliseconds to find that out.
const SLACK: Limits = Limits { steps: 200_000, memory: 1 << 20 };

/// What a candidate must be like to be worth a run of the test.
pub(crate) struct Guard {
    /// What the input uses.
    input: Limits,
    /// What the input leaves to the linker.
    declared: HashSet<Name<'static>>,
    data_layout: Option<Vec<u8>>,
    /// What each text uses, if it is defined.
    uses: HashMap<u64, Option<Limits>>,
    /// The text that the steps of a pass start from, what that uses, and its trace.
    base: (u64, Limits, OnceCell<Trace>),
}

fn uses_of(run: &Run) -> Limits {
    Limits { steps: run.steps, memory: run.memory }
}

fn hash(text: &[u8]) -> u64 {
    FixedState::default().hash_one(text)
}

fn declared<'m>(module: &'m Module<'_>) -> impl Iterator<Item = &'m Name<'m>> {
    globals(module).filter(|&it| is_declaration(it) && !it.is_reserved()).map(Global::name)
}

impl Guard {
    /// Gives the guard of a defined program, and its run.
    pub fn new(module: &Module<'_>) -> Result<(Self, Run), Fault> {
        let run = irscore_interpret::run(module, Limits::default());
        run.ending.clone()?;
        let exit = Name::from_text(b"exit".into());
        let guard = Self {
            input: uses_of(&run),
            declared: declared(module).map(|it| it.clone().into_owned()).chain([exit]).collect(),
            data_layout: module.arena().header.data_layout.as_deref().map(Vec::from),
            uses: HashMap::default(),
            base: (0, uses_of(&run), OnceCell::new()),
        };
        Ok((guard, run))
    }

    /// Takes the editor's module for the one that the next candidates are made from.
    pub fn start_from(&mut self, editor: &Editor<'_>) {
        let text = hash(&editor.text().unwrap_or_default());
        if text != self.base.0 {
            let uses = self.uses.get(&text).copied().flatten().unwrap_or(self.input);
            self.base = (text, uses, OnceCell::new());
        }
    }

    /// A trace names constants as one editor does, so another editor needs a new one.
    pub fn forget_trace(&mut self) {
        self.base.2.take();
    }

    pub fn trace(&self, base: &Module<'_>) -> &Trace {
        self.base.2.get_or_init(|| irscore_interpret::trace(base, self.limits()).1)
    }

    /// The steps of the module that the candidates are made from.
    pub fn steps(&self) -> u64 {
        self.base.1.steps
    }

    pub fn limits(&self) -> Limits {
        let steps = self.base.1.steps.min(self.input.steps);
        Limits { steps: steps + steps / 4 + SLACK.steps, memory: self.input.memory + SLACK.memory }
    }

    /// Whether `module`, which prints as `text`, links, is defined and is not too slow.
    ///
    /// It must keep its data layout too, since a compiler would take the target's in its place.
    pub fn admits(&mut self, module: &Module<'_>, text: &[u8]) -> bool {
        if module.arena().header.data_layout.as_deref() != self.data_layout.as_deref()
            || !declared(module).all(|name| self.declared.contains(name))
        {
            return false;
        }
        let limits = self.limits();
        let uses = match self.uses.entry(hash(text)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => match irscore_interpret::run(module, limits) {
                // Other limits may give another answer.
                Run { ending: Err(Fault { kind: FaultKind::Limit, .. }), .. } => None,
                run => *new.insert(run.ending.is_ok().then(|| uses_of(&run))),
            },
        };
        uses.is_some_and(|uses| uses.steps <= limits.steps)
    }
}
