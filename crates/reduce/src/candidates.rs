//! A module as the search sees it: passes that list items, and edits that form a stack.

use std::cell::{OnceCell, RefCell};
use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::Instant;

use irscore_edit::{EditErrorKind, Editor, Part, Patch};
use irscore_search::{Item, Key, Problem, When};

use crate::Test;
use crate::plan::{Edit, Plan};
use crate::reducer::Progress;
use crate::size::{Size, score_and_residual};
use crate::survey::Survey;
use crate::tidy::Unused;

/// An editor keeps the tables of the module that it began with, and passes over them now and then.
/// So once the best text is this many times shorter, a new editor of that text takes over.
const SHRINKAGE: usize = 8;

/// Below this many bytes those passes cost less than what the search forgets with the old editor.
const SMALL_SOURCE: usize = 256 << 10;

pub(crate) struct Candidates<'r, 'a, 't, T> {
    pub editor: Editor<'a>,
    pub progress: &'r mut Progress,
    pub test: &'r RefCell<&'t mut T>,
    /// What [`Problem::write`] needs to know of the latest edit.
    pub latest: Option<Latest>,
}

pub(crate) struct Latest {
    pass: usize,
    before: (u64, u64),
    unused: Rc<Unused>,
}

pub(crate) struct Steps {
    plan: Plan,
    unused: OnceCell<Rc<Unused>>,
}

impl<T> Candidates<'_, '_, '_, T> {
    /// Makes an edit, counts it for `pass` if it fails, and says whether it was made.
    fn attempt(&mut self, pass: usize, edit: impl FnOnce(&mut Editor<'_>) -> Edit) -> bool {
        let Err(error) = self.editor.operation(edit) else { return true };
        let stats = &mut self.progress.passes[pass].1;
        match error.kind() {
            EditErrorKind::Invalid => stats.invalid += 1,
            _ => stats.refused += 1,
        }
        false
    }

    /// Charges the time of `work` to `pass`.
    fn timed<R>(&mut self, pass: usize, work: impl FnOnce(&mut Self) -> R) -> R {
        let (start, result) = (Instant::now(), work(self));
        self.progress.passes[pass].1.own_time += start.elapsed();
        result
    }
}

impl<'a, T: Test> Problem for Candidates<'_, 'a, '_, T> {
    type Error = T::Error;
    type Steps = Steps;
    type Part = Part;
    type Patch = Patch<'a>;
    type Size = Size;

    fn list(&mut self, pass: usize, has_failed: &dyn Fn(Key) -> bool) -> (Vec<Item>, Steps) {
        let mut plan = self.timed(pass, |it| {
            it.progress.guard.iter_mut().for_each(|guard| guard.start_from(&it.editor));
            let guard = it.progress.guard.as_ref();
            let survey =
                Survey { editor: &it.editor, hints: &it.progress.hints, has_failed, guard };
            (it.progress.passes[pass].0.plan)(&survey)
        });
        (std::mem::take(&mut plan.items), Steps { plan, unused: OnceCell::new() })
    }

    fn take(&mut self, pass: usize, steps: &Steps, chosen: &[usize]) -> Result<bool, T::Error> {
        let own = self.progress.passes[pass].0;
        if self.latest.as_ref().is_none_or(|it| it.pass != pass) {
            self.test.borrow_mut().begin(own);
        }
        self.test.borrow_mut().poll()?;
        Ok(self.timed(pass, |it| {
            let unused = steps.unused.get_or_init(|| {
                Unused::find(&mut it.editor, own.tidy, it.progress.guard.is_some()).into()
            });
            let before = score_and_residual(&it.editor);
            it.latest = Some(Latest { pass, before, unused: unused.clone() });
            it.editor.checkpoint();
            let is_taken = it.attempt(pass, |editor| (steps.plan.take)(editor, chosen))
                && it.editor.has_changed();
            match is_taken {
                true => _ = it.attempt(pass, |editor| unused.tidy(editor, own.tidy)),
                false => _ = it.editor.undo(),
            }
            is_taken
        }))
    }

    fn has(&self, part: Part) -> bool {
        self.editor.has(part)
    }

    fn lost(&self) -> Vec<Part> {
        self.editor.lost_parts()
    }

    fn write(&mut self) -> Option<(Vec<u8>, Size)> {
        let &Latest { pass, before, ref unused } = self.latest.as_ref()?;
        let (unused, must_shrink) =
            (unused.clone(), self.progress.passes[pass].0.policy.when == When::Always);
        self.timed(pass, |it| {
            it.attempt(pass, |editor| unused.sweep(editor));
            if must_shrink && score_and_residual(&it.editor) > before {
                return None;
            }
            let text = it.editor.text().ok()?;
            if it
                .progress
                .guard
                .as_mut()
                .is_some_and(|guard| !guard.admits(it.editor.module(), &text))
            {
                return None;
            }
            let size = Size::of(&it.editor, &text);
            Some((text, size))
        })
    }

    fn count_run(&mut self, pass: usize) {
        self.progress.passes[pass].1.runs += 1;
    }

    fn undo(&mut self) -> Patch<'a> {
        self.editor.undo()
    }

    fn redo(&mut self, patch: Patch<'a>) {
        self.editor.redo(patch);
    }

    fn keep(&mut self, pass: usize, text: &[u8]) -> Result<ControlFlow<()>, T::Error> {
        self.editor.commit();
        self.progress.passes[pass].1.gains += 1;
        self.progress.best = text.to_vec();
        self.test.borrow_mut().keep(text)?;
        let source = self.editor.module().source().len();
        let is_outgrown = source > SMALL_SOURCE.max(text.len() * SHRINKAGE);
        Ok(if is_outgrown { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}
