//! Reads inputs as text, bitcode or Machine IR, and lends each module to a command's work.

use std::path::Path;

use irscore::ir::Module;
use irscore::{ErrorKind, Member, Note, mir};

use super::options::InputFormat;
use super::{Content, Loaded, Machine, Outcome, Progress, Reading, batch, loaded};
use crate::diagnostic::{Diagnostic, Failure, Kind};
use crate::input::{Input, members};

/// A module with more notes than this has the rest counted instead of shown.
const MAX_WARNINGS: usize = 10;

/// A refused file up to this size is read again, to learn whether `--incomplete` would help.
const MAX_PIECE: usize = 4 << 20;

impl Reading {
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
        let options = self
            .llvm
            .map(|it| mir::Options::new().release(it))
            .unwrap_or_default()
            .strict(self.strict);
        let report = mir::score(source, &options.threads(self.threads));
        let report = report.map_err(|error| Failure::of_mir(&error, source))?;
        warnings.extend(of_notes(report.notes(), source));
        warnings.extend(
            self.incomplete.then(|| Diagnostic::new("--incomplete has no effect on Machine IR")),
        );
        let unverified =
            "Machine IR cannot be verified without its target; only its syntax is checked";
        warnings.extend(self.verify.then(|| Diagnostic::new(unverified)));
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
        warnings.extend(module.broken_debug_info().map(|note| Diagnostic {
            help: Some("LLVM strips broken debug info, so the module is read without it".into()),
            ..Diagnostic::note(note, source)
        }));
        if self.verify {
            let findings = self.findings(&module, MAX_WARNINGS)?;
            warnings.extend(findings.doubts);
            findings.problems.into_iter().next().map_or(Ok(()), Err)?;
        }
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
}

fn of_notes(notes: &[Note], source: &[u8]) -> Vec<Diagnostic> {
    let (shown, hidden) = notes.split_at(notes.len().min(MAX_WARNINGS));
    let shown = shown.iter().map(|it| Diagnostic::note(it, source));
    let more = format!("{} more; --format json lists them all", hidden.len());
    shown.chain((!hidden.is_empty()).then(|| Diagnostic::new(more))).collect()
}
