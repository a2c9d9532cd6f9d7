//! The verdict of a release's verifier on a module that its reader accepts.
//!
//! Each rule is a short check, with the releases that have it. What the builder has already
//! refused is not checked again, and a rule that cannot be decided passes with a warning.
//!
//! Depend on the `irscore` crate, which re-exports what is meant to be used.

#[macro_use]
mod fault;

mod attachments;
mod attributes;
mod checker;
mod code;
mod constants;
mod intrinsics;
mod module;
mod nodes;
mod problem;
mod triple;
mod types;

use irscore_ir::raw::{Arena, Function, NodeId, map_on_threads};
use irscore_ir::{Error, ErrorKind, Level, Module, Span};

use crate::checker::Checker;
use crate::fault::Finding;
pub use crate::problem::{Place, Problem};

/// Says whether the verifier of the module's release accepts it.
///
/// # Errors
///
/// The first problem, as [`ErrorKind::Invalid`]. A module that was not read at [`Level::Full`] is
/// [`ErrorKind::Unsupported`].
pub fn verify(module: &Module<'_>) -> Result<(), Error> {
    first_problem(module.arena(), examine(module)?).map_err(|it| it.to_error(module.source()))
}

/// All that the verifier has to say of a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    problems: Vec<Problem>,
    warnings: Vec<Problem>,
}

impl Verdict {
    /// Verifies `module` as its release does, on as many threads as read it.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Unsupported`] if the module was not read at [`Level::Full`].
    pub fn of(module: &Module<'_>) -> Result<Self, Error> {
        let (doubts, faults) = examine(module)?.into_iter().partition(|it| it.fault.is_doubt());
        let describe = |findings| problem::describe(module.arena(), findings);
        Ok(Self { problems: describe(faults), warnings: describe(doubts) })
    }

    /// Whether there is no problem.
    pub fn is_valid(&self) -> bool {
        self.problems.is_empty()
    }

    /// Why LLVM refuses the module, in source order.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// What could not be checked and so passed, in source order.
    ///
    /// The module's own [notes](Module::notes) are not repeated.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}

/// Checks the header and the body of one function, which need not be stored in `arena`.
#[doc(hidden)]
pub fn check_function(arena: &Arena<'_>, function: &Function) -> Result<(), Problem> {
    first_problem(arena, Checker::run(arena, |checker| checker.check_function(function)))
}

/// Checks all that [`check_function`] does not, except for debug info, which reaches into every
/// function and is left to [`irscore_debug_info::check_debug_info`].
#[doc(hidden)]
pub fn check_module_level(arena: &Arena<'_>) -> Result<(), Problem> {
    first_problem(arena, Checker::run(arena, |checker| checker.check_module_level()))
}

/// Whether these nodes pass as `!tbaa`, which decides if the bitcode reader keeps any. A summary
/// has all that this needs.
#[doc(hidden)]
pub fn are_access_tags_sound(arena: &Arena<'_>, tags: &[NodeId]) -> bool {
    let findings = Checker::run(arena, |checker| {
        for &tag in tags {
            checker.report(checker.check_written_access_tag(tag), || checker.node_site(tag));
        }
    });
    findings.iter().all(|it| it.fault.is_doubt())
}

fn examine(module: &Module<'_>) -> Result<Vec<Finding>, Error> {
    /// More shares would even out the load, but each checks again what functions share.
    const SHARES_PER_HELPER: usize = 4;
    let arena = module.arena();
    if arena.level != Level::Full {
        let message = "only a module that was read at the level 'full' can be verified";
        return Err(Error::new(ErrorKind::Unsupported, Span::default(), message.into(), b""));
    }
    let share = arena.functions.len().div_ceil(1 + SHARES_PER_HELPER * arena.helper_threads);
    let shares = map_on_threads(arena.functions.chunks(share.max(1)), module.threads(), |share| {
        Checker::run(arena, |checker| share.iter().for_each(|it| checker.check_function(it)))
    });
    let mut findings = Checker::run(arena, |checker| {
        checker.check_module_level();
        checker.check_debug_info();
    });
    findings.extend(shares.into_iter().flatten());
    Ok(findings)
}

fn first_problem(arena: &Arena<'_>, findings: Vec<Finding>) -> Result<(), Problem> {
    let faults = findings.into_iter().filter(|it| !it.fault.is_doubt());
    let first = faults.min_by_key(|it| it.site.order());
    problem::describe(arena, Vec::from_iter(first)).pop().map_or(Ok(()), Err)
}
