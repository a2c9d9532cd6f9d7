//! The verifier's verdict on a module, with each problem at its place.

use irscore::ir::Module;
use irscore::{Form, Place, Problem, Verdict};

use super::Reading;
use crate::diagnostic::{Diagnostic, Failure, Kind};

/// What the verifier found, in source order.
pub struct Findings {
    /// Why LLVM refuses the module.
    pub problems: Vec<Failure>,
    /// What could not be checked.
    pub doubts: Vec<Diagnostic>,
}

impl Reading {
    /// Verifies a module that was read in full. Of each kind, the first `limit` findings are given.
    pub fn findings(&self, module: &Module<'_>, limit: usize) -> Result<Findings, Failure> {
        let source = module.source();
        let refused = |error| Failure::refusal(&error, source);
        let mut verdict = Verdict::of(module).map_err(refused)?;
        // Recording every instruction's line is left until there is something to say about one.
        let lacks_line = verdict
            .problems()
            .iter()
            .chain(verdict.warnings())
            .any(|it| it.place().location().is_none());
        if lacks_line && module.form() == Form::Text && !self.code_spans {
            let located = irscore::parse(source, &self.options().code_spans(true));
            verdict = located.and_then(|module| Verdict::of(&module)).map_err(refused)?;
        }
        let problems = verdict.problems().iter().take(limit).map(|it| describe(it, source));
        Ok(Findings {
            problems: problems
                .map(|it| Failure { kind: Kind::Invalid, diagnostic: it.into() })
                .collect(),
            doubts: verdict.warnings().iter().take(limit).map(|it| describe(it, source)).collect(),
        })
    }
}

fn describe(problem: &Problem, source: &[u8]) -> Diagnostic {
    let at = |place: &Place, message: &str| match place.location() {
        Some(location) => Diagnostic::located(message, location, source),
        None => Diagnostic::new(format!("{}: {message}", place.description())),
    };
    let related = problem.related().map(|(place, what)| at(place, what).into());
    Diagnostic { related, ..at(problem.place(), problem.message()) }
}
