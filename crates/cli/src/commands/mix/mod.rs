//! `irscore mix`: `llvm-remarkutil instruction-mix`, and the same table for IR.

mod filter;
mod posix;
mod report;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use irscore::Name;
use irscore::remarks::{self, InstructionMix, Reader, Remark};

use self::filter::Filter;
use self::report::{Counted, Source};
use crate::diagnostic::{Diagnostic, Failure};
use crate::flag::Flag;
use crate::input::{Input, Stream};
use crate::output::{Format, Output, file};
use crate::rows;
use crate::selection::Naming;
use crate::status::{Status, Stop};
use crate::work::{Loaded, Outcome, Reading};

const EXAMPLES: &str = "\
Examples:
  llc a.ll -pass-remarks-output=a.yaml -pass-remarks-filter=asm-printer
  irscore mix a.yaml                 The machine instructions that llc chose
  irscore mix a.yaml --filter=main   The same for one function
  irscore mix a.ll                   The opcodes of the IR itself";

const HOW_TO_PRODUCE: &str = "no InstructionMix remarks; make them with 'llc \
    -pass-remarks-output=FILE -pass-remarks-filter=asm-printer' or 'clang -S \
    -fsave-optimization-record -foptimization-record-passes=asm-printer'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("function", |it| it.help("Count only functions whose name, mangled or demangled, matches")))]
// No function is named in the report.
#[command(mut_arg("no_demangle", |it| it.hide(true)))]
pub struct Args {
    /// Remarks in YAML or bitstream form, IR or MIR; - is standard input
    #[arg(default_value = "-", value_name = "FILE")]
    path: PathBuf,

    /// Count only the function with this symbol
    #[arg(long, value_name = "NAME", num_args = 0..=1)]
    filter: Option<OsString>,

    /// Count only functions whose symbol matches, in POSIX extended syntax
    #[arg(long, value_name = "REGEX", num_args = 0..=1)]
    rfilter: Option<String>,

    #[command(flatten)]
    naming: Naming,

    /// Show only the N commonest instructions
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// Print one of llvm-remarkutil's layouts [default: human]
    #[arg(long = "report_style", alias = "report-style", value_name = "STYLE")]
    report_style: Option<Style>,

    /// Print as irscore's other commands do
    #[arg(long, value_enum, default_value_t, conflicts_with = "report_style")]
    format: Format,

    /// What the input is; auto tells by content
    #[arg(long, value_enum, default_value_t)]
    parser: Parser,

    /// Write to this file, unless the run fails
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten, next_help_heading = "For IR")]
    reading: Reading,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Style {
    Human,
    Csv,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Parser {
    #[default]
    Auto,
    Yaml,
    Bitstream,
}

/// Adds a dash to the long options that LLVM's tools also take with one.
pub fn respell_options(words: &mut [OsString]) {
    let [_, command, rest @ ..] = words else { return };
    if command != "mix" {
        return;
    }
    for word in rest.iter_mut().take_while(|word| *word != "--") {
        let name = word.as_encoded_bytes().split(|&byte| byte == b'=').next();
        if matches!(name, Some(b"-filter" | b"-rfilter" | b"-report_style" | b"-parser")) {
            *word = OsString::from_iter(["-".as_ref(), word.as_os_str()]);
        }
    }
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<(), Stop> {
        let input = Input::new(&self.path);
        if let Some(path) = self.destination() {
            file::Destination::new(path, [input.file()])?;
        }
        let stream = match input.stream() {
            Ok(stream) => stream,
            Err(error) => {
                let is_ir =
                    self.path.extension().is_some_and(|it| it == "ll" || it == "bc" || it == "mir");
                let source = if is_ir { Source::Ir } else { Source::Remarks };
                return Ok(self.fail(output, source, &self.path, &error.into())?);
            }
        };
        let format = match self.parser {
            Parser::Auto if self.reading.input_format.is_some() || self.is_mir(&stream) => None,
            Parser::Auto => remarks::Format::detect(stream.start()),
            Parser::Yaml => Some(remarks::Format::Yaml),
            Parser::Bitstream => Some(remarks::Format::Bitstream),
        };
        let source = match format {
            Some(_) => Source::Remarks,
            None if self.is_mir(&stream) => Source::Mir,
            None => Source::Ir,
        };

        let filter = match Filter::new(self.filter.as_deref(), self.rfilter.as_deref()) {
            Ok(filter) => filter,
            Err(message) if source != Source::Remarks => return Err(Stop::Usage(message)),
            Err(message) => {
                output.raise(Status::False);
                return Ok(output.complain(message)?);
            }
        };
        let is_counted =
            |name: &Name<'_>| filter.matches(&name.to_bytes()) && self.naming.matches(name);
        let outcomes = match format {
            Some(format) => {
                output.ignore(Flag::READING, "on remarks")?;
                let reader = Reader::with_format(stream, format).follow_sections();
                count_remarks(&self.path, reader, is_counted).map(|outcome| vec![outcome])
            }
            None => stream.with_bytes(|source| {
                let reading = Reading { is_last: true, ..self.reading.clone() };
                Ok(reading.all(&self.path, source, |it| Ok(count_opcodes(&it, is_counted))))
            }),
        };
        let mut mix = InstructionMix::new();
        for outcome in outcomes.unwrap_or_else(|it| vec![Outcome::new(&self.path, Err(it))]) {
            outcome.warnings.iter().try_for_each(|warning| output.warn(&outcome.path, warning))?;
            match outcome.result {
                Ok(part) => part.rows().into_iter().for_each(|(name, count)| mix.add(name, count)),
                Err(failure) => return Ok(self.fail(output, source, &outcome.path, &failure)?),
            }
        }
        self.print(output, &Counted { input: &input, source, mix, top: self.top })?;
        super::check_matched(&self.naming, output)
    }

    fn is_mir(&self, stream: &Stream<'_>) -> bool {
        self.reading.is_mir(&self.path, stream.start())
    }

    fn print(&self, output: &mut Output, report: &Counted<'_>) -> io::Result<()> {
        let mut text = Vec::new();
        self.format.write(&mut text, report, true, |out| match self.report_style {
            Some(Style::Csv) => report.unquoted_csv(out),
            Some(Style::Human) | None => report.human(out),
        })?;
        match self.destination() {
            None => output.write_all(&text),
            Some(path) => file::replace(path, &text)
                .or_else(|error| self.fail(output, report.source, path, &error.into())),
        }
    }

    fn destination(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| path.as_os_str() != "-")
    }

    /// With IR a failure has its usual exit code. With remarks it has llvm-remarkutil's.
    fn fail(
        &self,
        output: &mut Output,
        source: Source,
        path: &Path,
        failure: &Failure,
    ) -> io::Result<()> {
        output.raise(if source == Source::Remarks { Status::False } else { failure.status() });
        output.report(path, failure, self.format)
    }
}

fn count_remarks(
    path: &Path,
    mut reader: Reader<Stream<'_>>,
    filter: impl Fn(&Name<'_>) -> bool,
) -> Result<Outcome<InstructionMix>, Failure> {
    let (mut mix, mut remark) = (InstructionMix::new(), Remark::default());
    // A function's remarks come in a run, one for each block.
    let mut last_verdict: Option<(Vec<u8>, bool)> = None;
    while reader.read_into(&mut remark)? {
        if remark.name() != InstructionMix::REMARK_NAME {
            continue;
        }
        let function = remark.function().as_bytes();
        let &mut (_, is_counted) = match &mut last_verdict {
            Some(verdict) if verdict.0 == function => verdict,
            stale => stale.insert((function.to_vec(), filter(&Name::from_text(function.into())))),
        };
        if is_counted {
            mix.add_remark(&remark);
        }
    }
    let advice = match mix.rows()[..] {
        _ if last_verdict.is_none() => Some(HOW_TO_PRODUCE),
        [(b"", _)] => Some("LLVM 19 and earlier name instructions only when they write assembly"),
        _ => None,
    };
    let warnings = advice.into_iter().map(Diagnostic::new).collect();
    Ok(Outcome { warnings, ..Outcome::new(path, Ok(mix)) })
}

fn count_opcodes(loaded: &Loaded<'_>, filter: impl Fn(&Name<'_>) -> bool) -> InstructionMix {
    let mut mix = InstructionMix::new();
    for function in rows::opcodes(loaded, filter).iter().flatten() {
        function.iter().for_each(|(opcode, count)| mix.add(opcode.as_bytes(), count));
    }
    mix
}
