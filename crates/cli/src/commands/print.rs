//! `irscore print`: a module as the chosen release has read it, as text.

use std::io::{self, Write};
use std::path::PathBuf;

use irscore::Level;
use irscore::ir::Module;

use crate::diagnostic::{Failure, Kind};
use crate::input::Input;
use crate::output::{Format, Output, file};
use crate::status::Stop;
use crate::work::Reading;

const EXAMPLES: &str = "\
Examples:
  irscore print old.ll -o new.ll       As LLVM 22 upgrades and lays it out
  irscore print --incomplete piece.ll  A pasted function, made into a module";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file, or - for standard input
    file: PathBuf,

    /// Write to this file, unless the run fails
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<(), Stop> {
        // Printing may wait on a pager for as long as it likes, so the file is not mapped.
        let source = match Input::new(&self.file).read() {
            Ok(source) => source,
            Err(failure) => return Ok(out.fail(&self.file, &failure, Format::Text)?),
        };
        let reading = Reading { level: Level::Full, ..self.reading.clone() };
        let Some(module) = out.accept(reading.ir(&self.file, &source), Format::Text)? else {
            return Ok(());
        };
        match self.write(&module, out) {
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                let failure = Failure::new(Kind::Unsupported, error.to_string());
                Ok(out.fail(&self.file, &failure, Format::Text)?)
            }
            written => Ok(written?),
        }
    }

    fn write(&self, module: &Module<'_>, out: &mut Output) -> io::Result<()> {
        let Some(path) = self.output.as_ref().filter(|path| path.as_os_str() != "-") else {
            return irscore::print(module, out.by_ref());
        };
        let mut text = Vec::new();
        irscore::print(module, &mut text)?;
        file::replace(path, &text).or_else(|error| out.fail(path, &error.into(), Format::Text))
    }
}
