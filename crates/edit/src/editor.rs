//! The editor, and how each of its operations comes to be whole or nothing.

use std::collections::BTreeMap;
use std::mem::replace;
use std::{fmt, io};

use foldhash::HashMap;
use irscore_debug_info::check_debug_info;
use irscore_ir::raw::{Arena, Interned, SymbolId};
use irscore_ir::{Error, ErrorKind, Level, Module, Span};
use irscore_print::Printer;
use irscore_score::{RunningReport, Scorekeeper};

use crate::draft::Draft;
use crate::error::Result;
use crate::ids::{Serial, Serials};
use crate::journal::{Change, Touched};
use crate::prepare::prepare;
use crate::references::References;
use crate::{Checkpoint, extras, guard};

/// A valid module, and the edits that keep it valid.
///
/// An operation takes a list of ids and makes one pass for all of them. It either succeeds, or
/// gives an [`EditError`](crate::EditError) and changes nothing.
pub struct Editor<'a> {
    pub(crate) module: Module<'a>,
    /// What it shares with its forks, and with no other editor.
    pub(crate) family: Serial,
    /// Those of the functions that have been edited.
    pub(crate) serials: HashMap<SymbolId, Serials>,
    pub(crate) original_serials: Serials,
    pub(crate) references: References,
    pub(crate) has_entry_values: bool,
    /// If it had not, LLVM ignores its debug info, and no edit can make that worse.
    pub(crate) had_sound_debug_info: bool,
    has_use_orders: bool,
    pub(crate) journal: Vec<Change<'a>>,
    /// Each checkpoint that still holds, and the length of the journal then.
    pub(crate) checkpoints: Vec<(Checkpoint, usize)>,
    scores: Scorekeeper,
    is_in_operation: bool,
}

impl<'a> Editor<'a> {
    /// Takes over a module.
    ///
    /// # Errors
    ///
    /// If the module was not read at [`Level::Full`], or if LLVM's verifier refuses it.
    pub fn new(mut module: Module<'a>) -> std::result::Result<Self, Error> {
        if module.level() != Level::Full {
            let message = "only a module that was read at the full level can be edited".into();
            return Err(Error::new(ErrorKind::Unsupported, Span::default(), message, &[]));
        }
        irscore_verify::verify(&module)?;
        prepare(module.arena_mut());
        extras::intern_names(module.arena_mut());
        let arena = module.arena();
        let has_units = !arena.metadata.named_nodes("llvm.dbg.cu").is_empty();
        Ok(Self {
            family: Serial::fresh(),
            serials: HashMap::default(),
            original_serials: Serials::default(),
            references: References::new(arena),
            has_entry_values: guard::may_have_entry_values(arena),
            had_sound_debug_info: has_units || check_debug_info(arena).is_none(),
            has_use_orders: arena.has_use_orders(),
            journal: Vec::new(),
            checkpoints: Vec::new(),
            scores: Scorekeeper::new(&module),
            is_in_operation: false,
            module,
        })
    }

    /// The module as it stands. Its spans are those of the source, and edited code has none.
    pub fn module(&self) -> &Module<'a> {
        &self.module
    }

    /// The module as it stands, for good.
    pub fn into_module(self) -> Module<'a> {
        self.module
    }

    /// The module as text, without comments.
    ///
    /// # Errors
    ///
    /// As for [`Printer::write`]: if it is bitcode whose text would be vastly longer.
    pub fn text(&self) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        Printer::new(&self.module).map_err(io::Error::other)?.comments(false).write(&mut text)?;
        Ok(text)
    }

    /// The score that the module would have if it were printed and read again.
    pub fn report(&self) -> &RunningReport {
        self.scores.report()
    }

    /// A copy for another thread, with no checkpoints. Ids that both know mean the same in both.
    ///
    /// It copies the whole module, so fork once a thread and not once a trial.
    pub fn fork(&self) -> Self {
        Self {
            module: self.module.clone(),
            family: self.family,
            serials: self.serials.clone(),
            original_serials: Serials::default(),
            references: self.references.clone(),
            has_entry_values: self.has_entry_values,
            had_sound_debug_info: self.had_sound_debug_info,
            has_use_orders: self.has_use_orders,
            journal: Vec::new(),
            checkpoints: Vec::new(),
            scores: self.scores.clone(),
            is_in_operation: false,
        }
    }

    /// Runs `work` as one operation, which is checked once and is whole or nothing.
    #[doc(hidden)]
    pub fn operation(&mut self, work: impl FnOnce(&mut Self) -> Result) -> Result {
        let (start, is_a_step) = (self.journal.len(), replace(&mut self.is_in_operation, true));
        let outcome = work(self).and_then(|()| if is_a_step { Ok(()) } else { self.finish(start) });
        self.is_in_operation = is_a_step;
        if outcome.is_err() {
            self.undo_to(start);
        } else if self.checkpoints.is_empty() && !is_a_step {
            self.journal.clear();
        }
        outcome
    }

    /// Mends, checks and scores what has changed since the journal had the length `start`.
    fn finish(&mut self, start: usize) -> Result {
        if self.journal.len() == start {
            return Ok(());
        }
        self.mend_must_tails(&self.touched_since(start))?;
        if self.has_use_orders {
            self.drop_stale_use_orders()?;
        }
        let touched = self.touched_since(start);
        self.check(&touched)?;
        self.rescore(&touched);
        Ok(())
    }

    /// Hands `edit` a draft of each function whose position is in `items`, with that function's
    /// items. Then mends the drafts, and whatever else their changes broke.
    pub(crate) fn edit_functions<T>(
        &mut self,
        items: impl IntoIterator<Item = (usize, T)>,
        mut edit: impl FnMut(&mut Draft, &mut Self, Vec<T>) -> Result,
    ) -> Result {
        let mut by_function = BTreeMap::<usize, Vec<T>>::new();
        items.into_iter().for_each(|(at, item)| by_function.entry(at).or_default().push(item));
        self.operation(|editor| {
            let (mut signatures, mut lost_addresses) = (HashMap::default(), Vec::new());
            for (position, items) in by_function {
                let mut draft = editor.draft(position);
                edit(&mut draft, editor, items)?;
                draft.mend(editor.interned());
                let symbol = draft.global.symbol;
                signatures.extend(draft.settle_signature(editor.interned()).map(|it| (symbol, it)));
                lost_addresses.extend(draft.loses_block_addresses().then_some(symbol));
                let (function, serials) = draft.pack(editor.interned());
                editor.replace_function(position, function, serials);
            }
            if !signatures.is_empty() {
                editor.mend_calls(&signatures)?;
            }
            editor.substitute(&lost_addresses, HashMap::default())
        })
    }

    pub(crate) fn rescore(&mut self, touched: &Touched) {
        for &symbol in &touched.functions {
            self.scores.rescore_function(&self.module, symbol);
        }
        if touched.has_data || touched.elsewhere.is_some() {
            self.scores.rescore_outside_functions(&self.module);
        }
    }

    pub(crate) fn draft(&self, position: usize) -> Draft {
        let function = &self.arena().functions[position];
        Draft::new(function, self.serials_of(function.global.symbol), &self.arena().interned)
    }

    pub(crate) fn arena(&self) -> &Arena<'a> {
        self.module.arena()
    }

    /// What is added to these tables is never undone. Nothing that is unused there is printed.
    #[doc(hidden)]
    pub fn interned(&mut self) -> &mut Interned<'a> {
        &mut self.module.arena_mut().interned
    }
}

impl fmt::Debug for Editor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Editor").field("module", &self.module).finish_non_exhaustive()
    }
}
