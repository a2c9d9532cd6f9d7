//! The options that say how to read a module, and reading inputs by them.

use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use irscore::ir::Module;
use irscore::{Note, Options, Release};

use super::{Outcome, Progress, batch};
use crate::diagnostic::{Diagnostic, Failure};
use crate::input::Input;

/// A module with more notes than this has the rest counted instead of shown.
const MAX_WARNINGS: usize = 10;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Reading {
    /// Read and score as this release's llvm-reduce does
    #[arg(long, env = unless_empty("IRSCORE_LLVM"), hide_env_values = true, value_name = "RELEASE")]
    #[arg(default_value = Release::default().name(), value_parser = release(), display_order = 90)]
    pub llvm: Release,

    /// Refuse an input whose score would not be exact
    #[arg(long, display_order = 91)]
    pub strict: bool,

    /// Use at most N threads [default: one for each core]
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true, display_order = 95)]
    pub threads: usize,

    /// Whether to record where each instruction and operand is written.
    #[arg(skip)]
    pub code_spans: bool,

    /// Whether the process exits after this module, which frees it faster than dropping does.
    #[arg(skip)]
    pub is_last: bool,
}

/// An environment variable that is empty counts as unset.
fn unless_empty(variable: &'static str) -> Option<&'static str> {
    std::env::var_os(variable).is_none_or(|value| !value.is_empty()).then_some(variable)
}

fn release() -> impl TypedValueParser<Value = Release> {
    PossibleValuesParser::new(Release::ALL.iter().map(|release| release.name()))
        .try_map(|name| name.parse::<Release>())
}

/// A module that has been read, as a command's work sees it.
pub struct Loaded<'m> {
    pub path: &'m Path,
    pub module: &'m Module<'m>,
    /// How many threads the work may use, where 0 means one for each core.
    pub threads: usize,
}

impl Reading {
    /// These options, as the command line spells them.
    pub const OPTIONS: &str = "--llvm --strict --threads";

    /// Runs `work` on each module of `inputs`, on any thread, and yields the outcomes in order.
    pub fn each<T: Send>(
        &self,
        inputs: Vec<Input>,
        work: impl Fn(Loaded<'_>) -> Result<T, Failure> + Sync,
    ) -> impl Iterator<Item = Outcome<T>> {
        let total = inputs.len();
        let outcomes = batch::run(inputs, self.threads, move |input, threads| {
            let reading = Self { threads, is_last: total == 1, ..self.clone() };
            let outcome = input.with_bytes(|source| Ok(reading.one(input.path(), source, &work)));
            outcome.unwrap_or_else(|failure| Outcome::new(input.path(), Err(failure)))
        });
        let counted = outcomes.zip(1..);
        counted.map(move |(it, done)| Outcome { progress: Some(Progress { done, total }), ..it })
    }

    /// Runs `work` on the module in `source`, which came from `path`.
    pub fn one<T>(
        &self,
        path: &Path,
        source: &[u8],
        work: impl FnOnce(Loaded<'_>) -> Result<T, Failure>,
    ) -> Outcome<T> {
        let module = match irscore::parse(source, &self.options()) {
            Ok(module) => module,
            Err(error) => return Outcome::new(path, Err(Failure::refusal(&error, source))),
        };
        let result = work(Loaded { path, module: &module, threads: self.threads });
        let warnings = warnings(module.notes(), source);
        if self.is_last {
            std::mem::forget(module);
        }
        Outcome { warnings, ..Outcome::new(path, result) }
    }

    /// The library's options.
    pub fn options(&self) -> Options {
        let options = Options::new().release(self.llvm).strict(self.strict);
        options.threads(self.threads).code_spans(self.code_spans)
    }
}

fn warnings(notes: &[Note], source: &[u8]) -> Vec<Diagnostic> {
    let (shown, hidden) = notes.split_at(notes.len().min(MAX_WARNINGS));
    let shown = shown.iter().map(|it| Diagnostic::located(it.message(), it.location(), source));
    let more = format!("{} more; --format json lists them all", hidden.len());
    shown.chain((!hidden.is_empty()).then(|| Diagnostic::new(more))).collect()
}
