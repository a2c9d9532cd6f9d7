//! A reduction from its input to its result.

use std::cell::RefCell;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use foldhash::HashSet;
use irscore_edit::Editor;
use irscore_interpret::Fault;
use irscore_ir::{Error, ErrorKind, Level, Module, Release, Span};
use irscore_parse::Options;
use irscore_search::{Inline, Run, Search, Threads, Workers};

use crate::candidates::Candidates;
use crate::guard::Guard;
use crate::size::Size;
use crate::{Pass, PassStats, Test};

/// How a reduction ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// No pass has anything left to try.
    Reduced,
    /// The test turned down a result that it had taken before. The best stays the smallest that
    /// once held.
    Flaky,
}

/// A module that is being reduced.
pub struct Reducer<'a> {
    /// That of the input, until a run takes it. Later editors read the best text.
    editor: Option<Editor<'a>>,
    release: Release,
    progress: Progress,
}

/// What outlives an editor.
pub(crate) struct Progress {
    pub passes: Vec<(Pass, PassStats)>,
    pub hints: HashSet<Vec<u8>>,
    pub best: Vec<u8>,
    pub guard: Option<Guard>,
}

impl<'a> Reducer<'a> {
    /// A reducer of `module`, with every pass.
    ///
    /// # Errors
    ///
    /// If the module was not read at the full level, does not verify, or cannot be printed.
    pub fn new(module: Module<'a>) -> Result<Self, Error> {
        let (release, editor) = (module.release(), Editor::new(module)?);
        let best = editor.text().map_err(|error| {
            Error::new(ErrorKind::Unsupported, Span::default(), error.to_string(), &[])
        })?;
        let passes = Pass::ALL.iter().map(|&pass| (pass, PassStats::default())).collect();
        Ok(Self {
            editor: Some(editor),
            release,
            progress: Progress { passes, hints: HashSet::default(), best, guard: None },
        })
    }

    /// Leaves out the passes for which `keep` is false.
    pub fn retain_passes(&mut self, mut keep: impl FnMut(Pass) -> bool) {
        self.progress.passes.retain(|&(pass, _)| keep(pass));
    }

    /// Takes the globals that are named in `output`, such as a compiler's message, for suspects.
    pub fn hint(&mut self, output: &[u8]) {
        let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$".contains(byte);
        self.progress.hints.extend(output.split(|byte| !is_in_name(byte)).map(Vec::from));
    }

    /// Tries only programs that the interpreter finds defined, and that run not much longer than the
    /// best so far. The passes that use what a run shows then take part. Gives the run of the best.
    ///
    /// # Errors
    ///
    /// If that is not defined itself, or cannot be run.
    pub fn keep_defined(&mut self) -> Result<irscore_interpret::Run, Fault> {
        let (guard, run) = match &self.editor {
            Some(editor) => Guard::new(editor.module())?,
            None => Guard::new(read(self.best(), self.release).module())?,
        };
        self.progress.guard = Some(guard);
        Ok(run)
    }

    /// The text of the best module so far, which at first is the input.
    pub fn best(&self) -> &[u8] {
        &self.progress.best
    }

    /// What each pass has cost and gained so far.
    pub fn stats(&self) -> impl ExactSizeIterator<Item = (Pass, PassStats)> {
        self.progress.passes.iter().copied()
    }

    /// Reduces the module. Check first that `test` finds [`Reducer::best`] interesting.
    ///
    /// Every candidate verifies and is new. It is smaller than the best so far, but for the last,
    /// which gives names to numbered values. The result is then tested once more.
    ///
    /// # Errors
    ///
    /// The first error of `test`. [`Reducer::best`] still has the best so far.
    pub fn run<T: Test>(&mut self, test: &mut T) -> Result<Outcome, T::Error> {
        let test = RefCell::new(test);
        self.search(&test, Inline::new(|run: &Run| test.borrow_mut().run(&run.text)))
    }

    /// The same, with up to `jobs` calls of `worker` at a time in the place of [`Test::run`].
    ///
    /// The result is the one that a single job would give. A worker should give up as soon as its
    /// flag is set, since its verdict no longer counts then.
    ///
    /// # Errors
    ///
    /// The first error of `test` or of a worker.
    pub fn run_with_workers<T: Test<Error: Send>>(
        &mut self,
        test: &mut T,
        jobs: usize,
        worker: impl Fn(&[u8], &AtomicBool) -> Result<bool, T::Error> + Sync,
    ) -> Result<Outcome, T::Error> {
        let worker = |run: &Run, is_cancelled: &AtomicBool| worker(&run.text, is_cancelled);
        std::thread::scope(|scope| {
            self.search(&RefCell::new(test), Threads::new(scope, jobs, &worker))
        })
    }

    fn search<T: Test>(
        &mut self,
        test: &RefCell<&mut T>,
        mut workers: impl Workers<Error = T::Error>,
    ) -> Result<Outcome, T::Error> {
        let policies: Vec<_> = self.stats().map(|(pass, _)| pass.policy).collect();
        let mut search = None;
        let mut flow = ControlFlow::Break(());
        while flow.is_break() {
            let text = if self.editor.is_none() { self.best().to_vec() } else { Vec::new() };
            let mut go_on = |editor: Editor<'_>| {
                let progress = &mut self.progress;
                progress.guard.iter_mut().for_each(Guard::forget_trace);
                let start = || {
                    Search::new(&policies, Size::of(&editor, &progress.best), progress.best.len())
                };
                let search = search.get_or_insert_with(start);
                search.run(&mut Candidates { editor, progress, test, latest: None }, &mut workers)
            };
            flow = match self.editor.take() {
                Some(editor) => go_on(editor)?,
                None => go_on(read(&text, self.release))?,
            };
        }
        let holds =
            self.stats().all(|(_, it)| it.gains == 0) || test.borrow_mut().run(self.best())?;
        Ok(if holds { Outcome::Reduced } else { Outcome::Flaky })
    }
}

fn read(candidate: &[u8], release: Release) -> Editor<'_> {
    let options = Options::new().level(Level::Full).release(release);
    let editor = irscore_parse::parse(candidate, &options).and_then(Editor::new);
    editor.unwrap_or_else(|error| unreachable!("every candidate reads and verifies, but {error}"))
}

impl fmt::Debug for Reducer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reducer").field("bytes", &self.best().len()).finish_non_exhaustive()
    }
}
