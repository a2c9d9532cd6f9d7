//! The options that say how to read a module, and reading inputs by them.

use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use irscore::ir::Module;
use irscore::{ErrorKind, Level, Member, Note, Options, Release, mir};

use super::{Content, Loaded, Machine, Outcome, Progress, batch, loaded};
use crate::diagnostic::{Diagnostic, Failure, Kind};
use crate::input::{Input, members};

/// A module with more notes than this has the rest counted instead of shown.
const MAX_WARNINGS: usize = 10;

/// A refused file up to this size is read again, to learn whether `--incomplete` would help.
const MAX_PIECE: usize = 4 << 20;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Reading {
    /// Read and score as this release's llvm-reduce does
    #[arg(long, env = unless_empty("IRSCORE_LLVM"), hide_env_values = true, value_name = "RELEASE")]
    #[arg(default_value = Release::default().name(), value_parser = release(), display_order = 90)]
    pub llvm: Release,

    /// Refuse an input whose score would not be exact
    #[arg(long, display_order = 91)]
    pub strict: bool,

    /// Read a pasted or dumped piece of a module, and make up or drop what it lacks
    #[arg(long, display_order = 93)]
    pub incomplete: bool,

    /// What the input is, where its content does not tell
    #[arg(long, value_name = "FORMAT", display_order = 94)]
    pub input_format: Option<InputFormat>,

    /// Use at most N threads [default: one for each core]
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true, display_order = 95)]
    pub threads: usize,

    /// How much of the module to keep.
    #[arg(skip = Level::Summary)]
    pub level: Level,

    /// Whether to record where each instruction and operand is written.
    #[arg(skip)]
    pub code_spans: bool,

    /// Whether the process exits after this module, which frees it faster than dropping does.
    #[arg(skip)]
    pub is_last: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum InputFormat {
    Ll,
    Bc,
    Mir,
}

/// An environment variable that is empty counts as unset.
fn unless_empty(variable: &'static str) -> Option<&'static str> {
    std::env::var_os(variable).is_none_or(|value| !value.is_empty()).then_some(variable)
}

fn release() -> impl TypedValueParser<Value = Release> {
    PossibleValuesParser::new(Release::ALL.iter().map(|release| release.name()))
        .try_map(|name| name.parse::<Release>())
}

impl Reading {
    /// These options, as the command line spells them.
    pub const OPTIONS: &str = "--llvm --strict --incomplete --input-format --threads";

    /// Runs `work` on each module of `inputs`, on any thread, and yields the outcomes in order.
    pub fn each<T: Send>(
        &self,
        inputs: Vec<Input>,
        work: impl Fn(Loaded<'_>) -> Result<T, Failure> + Sync,
    ) -> impl Iterator<Item = Outcome<T>> {
        self.each_file(inputs, work).flatten()
    }

    /// The same, with the outcomes of each input together.
    pub fn each_file<T: Send>(
        &self,
        inputs: Vec<Input>,
        work: impl Fn(Loaded<'_>) -> Result<T, Failure> + Sync,
    ) -> impl Iterator<Item = Vec<Outcome<T>>> {
        let total = inputs.len();
        let files = batch::run(inputs, self.threads, move |input, threads| {
            let reading = Self { threads, is_last: total == 1, ..self.clone() };
            let outcomes = input.with_bytes(|source| Ok(reading.all(input.path(), source, &work)));
            outcomes.unwrap_or_else(|failure| vec![Outcome::new(input.path(), Err(failure))])
        });
        files.zip(1..).map(move |(mut outcomes, done)| {
            outcomes.iter_mut().for_each(|it| it.progress = Some(Progress { done, total }));
            outcomes
        })
    }

    /// Runs `work` on each module in `source`, which came from `path`. There is an outcome at least.
    pub fn all<T: Send>(
        &self,
        path: &Path,
        source: &[u8],
        work: impl Fn(Loaded<'_>) -> Result<T, Failure> + Sync,
    ) -> Vec<Outcome<T>> {
        let members = members::inside(source);
        if members.is_empty() {
            return vec![self.one(path, source, work)];
        }
        // Either the members share out the threads, or the only one has them all.
        let threads = if members.len() > 1 { 1 } else { self.threads };
        let reading = Self { threads, is_last: false, ..self.clone() };
        let read = |it: &Member<'_>| reading.one(&members::path_of(path, it), &it.bitcode(), &work);
        batch::map(&members, self.threads, read)
    }

    /// Runs `work` on the only module in `source`, which came from `path`.
    pub fn one<T>(
        &self,
        path: &Path,
        source: &[u8],
        work: impl FnOnce(Loaded<'_>) -> Result<T, Failure>,
    ) -> Outcome<T> {
        let mut warnings = Vec::new();
        let lend = |content: Content<'_>| work(Loaded { path, content, threads: self.threads });
        let result = if self.is_mir(path, source) {
            self.machine(source, &mut warnings).and_then(|it| lend(Content::Mir(&it)))
        } else {
            self.module(path, source, &mut warnings).and_then(|module| {
                let result = lend(Content::Ir(&module));
                if self.is_last {
                    std::mem::forget(module);
                }
                result
            })
        };
        Outcome { warnings, ..Outcome::new(path, result) }
    }

    /// The module in `source`, for a command that keeps it and makes no sense of Machine IR.
    pub fn ir<'s>(&self, path: &Path, source: &'s [u8]) -> Outcome<Module<'s>> {
        let mut warnings = Vec::new();
        let is_mir = self.is_mir(path, source);
        let result =
            if is_mir { Err(loaded::not_ir()) } else { self.module(path, source, &mut warnings) };
        Outcome { warnings, ..Outcome::new(path, result) }
    }

    /// Content comes before the extension, so a `.mir` file that holds IR is read as IR.
    pub fn is_mir(&self, path: &Path, source: &[u8]) -> bool {
        let is_ir =
            || !source.trim_ascii().is_empty() && irscore::parse(source, &self.options()).is_ok();
        match self.input_format {
            Some(format) => format == InputFormat::Mir,
            None => {
                mir::is_mir(source) || path.extension().is_some_and(|it| it == "mir") && !is_ir()
            }
        }
    }

    fn machine<'s>(
        &self,
        source: &'s [u8],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Machine<'s>, Failure> {
        let options = mir::Options::new().release(self.llvm).strict(self.strict);
        let report = mir::score(source, &options.threads(self.threads));
        let report = report.map_err(|error| Failure::of_mir(&error, source))?;
        warnings.extend(of_notes(report.notes(), source));
        warnings.extend(
            self.incomplete.then(|| Diagnostic::new("--incomplete has no effect on Machine IR")),
        );
        Ok(Machine { source, report })
    }

    fn module<'s>(
        &self,
        path: &Path,
        source: &'s [u8],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Module<'s>, Failure> {
        match (self.input_format, irscore::is_bitcode(source)) {
            (Some(InputFormat::Ll), true) => Err(Failure::new(Kind::Malformed, "this is not text")),
            (Some(InputFormat::Bc), false) => {
                Err(Failure::new(Kind::Malformed, "this is not bitcode"))
            }
            _ => Ok(()),
        }?;
        let module = irscore::parse(source, &self.options())
            .map_err(|it| self.refusal(&it, path, source))?;
        warnings.extend(of_notes(module.notes(), source));
        warnings.extend(module.broken_debug_info().map(|note| Diagnostic::note(note, source)));
        Ok(module)
    }

    fn refusal(&self, error: &irscore::Error, path: &Path, source: &[u8]) -> Failure {
        let mut failure = Failure::refusal(error, source);
        if irscore::is_bitcode(source) {
            if let [first, _, ..] = &members::inside(source)[..] {
                let example = members::path_of(path, first);
                failure.diagnostic.help = Some(format!("name one, as in '{}'", example.display()));
            }
            return failure;
        }
        let may_be_piece =
            !self.incomplete && error.kind() == ErrorKind::Malformed && source.len() <= MAX_PIECE;
        if may_be_piece
            && irscore::parse(source, &self.options().incomplete(true).strict(false)).is_ok()
        {
            failure.diagnostic.help =
                Some("if this is a piece of a module, --incomplete reads it".into());
        }
        failure
    }

    /// The library's options.
    pub fn options(&self) -> Options {
        let options =
            Options::new().release(self.llvm).strict(self.strict).incomplete(self.incomplete);
        options.level(self.level).threads(self.threads).code_spans(self.code_spans)
    }
}

fn of_notes(notes: &[Note], source: &[u8]) -> Vec<Diagnostic> {
    let (shown, hidden) = notes.split_at(notes.len().min(MAX_WARNINGS));
    let shown = shown.iter().map(|it| Diagnostic::note(it, source));
    let more = format!("{} more; --format json lists them all", hidden.len());
    shown.chain((!hidden.is_empty()).then(|| Diagnostic::new(more))).collect()
}
