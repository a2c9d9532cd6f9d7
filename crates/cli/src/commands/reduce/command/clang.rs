//! From clang on a source to IR, and from clang on IR to `opt` or `llc`.

use std::path::Path;

use irscore_harness::{Backend, Command, Failure, Pipeline};

use super::in_another_tool;
use crate::commands::reduce::goal::Goal;
use crate::commands::reduce::halt::{Halt, Problem};
use crate::commands::reduce::judge::Judge;
use crate::commands::reduce::session::Session;

/// The IR of `source` before any pass. The judge's clang is then one that is interesting on that.
pub fn emit_ir(source: &Path, judge: &mut Judge) -> Result<Vec<u8>, Halt> {
    // The source stays where it is, beside its headers.
    let run_on_source =
        |command: &Command| judge.runner.run(&command.on_file(source), "empty", b"");
    let run = run_on_source(&judge.command)?;
    if !judge.goal.is_met_by(b"", &run) {
        return Err(Problem::NotInteresting.shown_by(run));
    }
    let emitted = run_on_source(&judge.command.emitting_ir(false))?;
    if !emitted.succeeded() {
        return Err(Problem::FrontEnd.shown_by(emitted));
    }
    let goal = match (&judge.goal, Failure::of(&run)) {
        (Goal::AnyFailure, Some(failure)) => Goal::Failure(failure),
        (goal, _) => goal.clone(),
    };
    judge.command = judge.command.on_ir();
    let on_ir = judge.run(&emitted.stdout)?;
    if !goal.is_met_by(&emitted.stdout, &on_ir)
        && in_another_tool(&goal, &emitted.stdout, &on_ir).is_none()
    {
        return Err(Problem::LostInIr.shown_by(run));
    }
    Ok(emitted.stdout)
}

impl Session<'_> {
    /// Goes over to `opt`, or else to `llc`, if that fails in the same way.
    pub(super) fn leave_clang(&mut self) -> Result<(), Halt> {
        let clang = self.judge.command.clone();
        let backend = Backend::new(&clang, &self.consult(&clang.printing_jobs())?);
        let pipeline = Pipeline::printed_by(&self.consult(&clang.printing_clangs_pipeline())?);
        // An `opt` of another release may not know each of clang's passes.
        let mut opts: Vec<_> =
            [pipeline.as_ref(), None].map(|it| backend.opt(it)).into_iter().flatten().collect();
        opts.dedup();
        for opt in opts {
            if self.adopt(opt)? {
                return Ok(());
            }
        }
        if let Some(llc) = backend.llc() {
            self.adopt_with_output(llc, &clang.emitting_ir(true))?;
        }
        Ok(())
    }
}
