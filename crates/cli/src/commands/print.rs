//! `irscore print`: a module as the chosen release has read it, as text.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use irscore::edit::{EditError, Editor};
use irscore::ir::Module;
use irscore::{Form, Level};

use crate::diagnostic::{Failure, Kind};
use crate::escape;
use crate::input::Input;
use crate::output::file::Destination;
use crate::output::{Format, Output};
use crate::selection::Naming;
use crate::status::Stop;
use crate::work::Reading;

const EXAMPLES: &str = "\
Examples:
  irscore print crash.bc -o crash.ll                 Bitcode as text
  irscore print a.ll --function '^f$' --strip-debug  Cut down for a report
  irscore print --incomplete piece.ll                A piece, made whole";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("function", |it| it.help("Keep only the bodies of functions that match, and what they need")))]
// A module's names are never demangled.
#[command(mut_arg("no_demangle", |it| it.hide(true)))]
pub struct Args {
    /// A file, or - for standard input
    file: PathBuf,

    /// Write to this file, unless the run fails
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Leave out the debug info
    #[arg(long)]
    strip_debug: bool,

    #[command(flatten)]
    naming: Naming,

    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<(), Stop> {
        // Printing may wait on a pager for as long as it likes, so the file is not mapped.
        let input = Input::new(&self.file);
        let read = if self.output.is_some() { Input::read_some } else { Input::read };
        let source = match read(&input) {
            Ok(source) => source,
            Err(failure) => return Ok(out.fail(&self.file, &failure, Format::Text)?),
        };
        // Text may be tidied in place, but nothing else could be made again from what is printed.
        let needed = irscore::is_bitcode(&source).then(|| input.file());
        let destination = Destination::new(self.output.as_deref().unwrap_or("-".as_ref()), needed)?;
        let reading = Reading { level: Level::Full, ..self.reading.clone() };
        let outcome = reading.ir(&self.file, &source).and_then(|it| self.edit(it, &source));
        let Some(module) = out.accept(outcome, Format::Text)? else { return Ok(()) };
        match self.write(&module, &destination, out) {
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                let failure = Failure::new(Kind::Unsupported, error.to_string());
                Ok(out.fail(&self.file, &failure, Format::Text)?)
            }
            written => Ok(written?),
        }
    }

    fn edit<'s>(&self, module: Module<'s>, source: &[u8]) -> Result<Module<'s>, Failure> {
        if !self.naming.is_filtering() && !self.strip_debug {
            return Ok(module);
        }
        let refused = |error: EditError| Failure::new(Kind::Unsupported, error.to_string());
        let mut editor = Editor::new(module).map_err(|error| Failure::refusal(&error, source))?;
        if self.naming.is_filtering() {
            let bodies = editor.module().functions().filter(|it| !it.is_declaration());
            let kept: Vec<_> = bodies
                .filter(|it| self.naming.matches(it.name()))
                .map(|it| editor.id(it))
                .collect();
            if kept.is_empty() {
                return Err(Failure::new(Kind::Io, "no function with a body matches --function"));
            }
            editor.extract_functions(&kept).map_err(refused)?;
        }
        if self.strip_debug {
            editor.strip_debug_info().map_err(refused)?;
        }
        Ok(editor.into_module())
    }

    fn write(&self, module: &Module<'_>, to: &Destination, out: &mut Output) -> io::Result<()> {
        if to.is_stdout() {
            return text(&self.file, module, out.by_ref());
        }
        let mut bytes = Vec::new();
        text(&self.file, module, &mut bytes)?;
        to.deliver(&bytes, out)
    }
}

/// Writes the text of a module that was read from `path`. Like llvm-dis, it says where bitcode is from.
pub fn text(path: &Path, module: &Module<'_>, mut out: impl Write) -> io::Result<()> {
    if module.form() == Form::Bitcode {
        let name = if path.as_os_str() == "-" { "<stdin>".into() } else { escape::path(path) };
        writeln!(out, "; ModuleID = '{name}'")?;
    }
    irscore::print(module, out)
}
