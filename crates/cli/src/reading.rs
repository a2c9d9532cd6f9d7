//! The options that say how to read IR, and reading an input by them.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use irscore::ir::Module;
use irscore::{Options, Release, Report};

use crate::batch::{self, Turn};
use crate::diagnostic::{Diagnostic, Failure};
use crate::input::Input;
use crate::output::{Format, Output};
use crate::status::Stop;

#[derive(Debug, clap::Args)]
pub struct Reading {
    /// Read and score as this release's llvm-reduce does
    #[arg(long, env = release_variable(), hide_env_values = true, value_name = "RELEASE")]
    #[arg(default_value = Release::default().name(), value_parser = release(), display_order = 90)]
    pub llvm: Release,

    /// Refuse an input whose score would not be exact
    #[arg(long, display_order = 91)]
    strict: bool,

    /// Use at most N threads [default: one for each core]
    #[arg(long, value_name = "N", display_order = 92)]
    threads: Option<usize>,
}

/// The environment variable that picks the release. If it is empty, it counts as unset.
pub fn release_variable() -> Option<&'static str> {
    Some("IRSCORE_LLVM").filter(|name| std::env::var_os(name).is_none_or(|value| !value.is_empty()))
}

fn release() -> impl TypedValueParser<Value = Release> {
    PossibleValuesParser::new(Release::ALL.iter().map(|release| release.name()))
        .try_map(|name| name.parse::<Release>())
}

/// What was made of an input and the warnings about it, or why nothing was.
/// [`Output::accept`] unwraps it.
pub type Outcome<T> = Result<(T, Vec<Diagnostic>), Failure>;

impl Reading {
    /// A file with more notes than this has the rest counted instead of shown.
    const MAX_WARNINGS: usize = 10;

    /// With every other option at its default.
    pub fn by(release: Release) -> Self {
        Self { llvm: release, strict: false, threads: None }
    }

    /// The limit on threads, where 0 means one for each core.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or(0)
    }

    /// The library's options, without code spans.
    pub fn options(&self, turn: Turn) -> Options {
        let options = Options::new().release(self.llvm).strict(self.strict);
        options.threads(turn.threads).code_spans(false)
    }

    /// Parses an input and lends the module to `work`.
    pub fn with_module<T>(
        &self,
        input: &Input,
        turn: Turn,
        work: impl FnOnce(&Module<'_>) -> T,
    ) -> Outcome<T> {
        input.with_bytes(|source| Self::parse(source, &self.options(turn), turn, work))
    }

    /// As [`Self::with_module`], for a caller that has its own bytes or options.
    pub fn parse<T>(
        source: &[u8],
        options: &Options,
        turn: Turn,
        work: impl FnOnce(&Module<'_>) -> T,
    ) -> Outcome<T> {
        let module =
            irscore::parse(source, options).map_err(|error| Failure::refusal(&error, source))?;
        let (shown, hidden) = module.notes().split_at(module.notes().len().min(Self::MAX_WARNINGS));
        let mut warnings: Vec<_> =
            shown.iter().map(|note| Diagnostic::note(note, source)).collect();
        if !hidden.is_empty() {
            let message = format!("{} more; --format json lists them all", hidden.len());
            warnings.push(Diagnostic::new(message));
        }
        let value = work(&module);
        if turn.is_last {
            // The process is about to exit, which frees memory faster than dropping does.
            std::mem::forget(module);
        }
        Ok((value, warnings))
    }

    /// Runs `work` on each input's module, on any thread, and then `print` in input order.
    /// Warnings and bad inputs are reported; for a bad input `print` gets `None`.
    pub fn for_each<'i, T: Send>(
        &self,
        inputs: &'i [Input],
        format: Format,
        output: &mut Output,
        work: impl Fn(&Input, &Module<'_>) -> T + Sync,
        mut print: impl FnMut(&mut Output, &'i Input, Option<T>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let work =
            |input: &Input, turn| self.with_module(input, turn, |module| work(input, module));
        batch::run(inputs, self.threads(), output, work, |output, input, outcome| {
            let value = output.accept(input, outcome, format)?;
            print(output, input, value)
        })
    }

    /// [`Self::for_each`] with each module's report.
    pub fn for_each_report<'i>(
        &self,
        inputs: &'i [Input],
        format: Format,
        output: &mut Output,
        print: impl FnMut(&mut Output, &'i Input, Option<Report>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.for_each(inputs, format, output, |_, module| Report::of(module), print)
    }
}
