//! The files that a reduction writes. None of them may be one that it reads.

use std::path::{Path, PathBuf};

use irscore_harness::{Command, find_program, is_source};

use super::Args;
use super::bitcode::Assembler;
use crate::input::Input;
use crate::output::file::Destination;
use crate::output::plot;
use crate::status::Stop;

pub struct Files {
    pub result: Destination,
    /// Set if the result is to be bitcode.
    pub assembler: Option<Assembler>,
    /// Whether the result replaces the input.
    pub in_place: bool,
    pub log: Option<PathBuf>,
    pub report: Option<Destination>,
}

impl Args {
    pub(super) fn files(
        &self,
        source: &[u8],
        command: &Command,
        assembler: Option<&Assembler>,
    ) -> Result<Files, Stop> {
        let usage = |message: &str| Stop::Usage(message.into());
        let input = Input::new(&self.file);
        if self.in_place && (input.is_stdin() || !self.file.is_file()) {
            return Err(usage("--in-place needs a module that is a file of its own"));
        } else if self.in_place && is_source(&self.file) {
            return Err(usage("--in-place would replace the source with IR"));
        } else if self.log.iter().chain(&self.plot).any(|it| it.as_os_str() == "-") {
            return Err(usage("--log and --plot take files, not '-'"));
        }
        self.plot.as_deref().map_or(Ok(()), plot::check_path)?;

        let default = Path::new(if self.output_bitcode { "reduced.bc" } else { "reduced.ll" });
        let path =
            if self.in_place { &self.file } else { self.output.as_deref().unwrap_or(default) };
        let mut needed = command.paths();
        needed.extend(assembler.and_then(|it| find_program(it.0.as_os_str())));
        if !self.in_place {
            Destination::new(path, [input.file()]).map_err(|_| {
                usage("the result would replace the input; choose another -o, or use --in-place")
            })?;
        }
        let result = Destination::new(path, &needed)?;
        needed.extend([input.file().into(), path.into()]);
        for other in self.log.iter().chain(&self.plot) {
            Destination::new(other, &needed)?;
            needed.push(other.clone());
        }
        let report = self.report.as_ref().map(|it| Destination::new(it, &needed)).transpose()?;

        let is_bitcode = self.output_bitcode
            || path.extension().is_some_and(|it| it == "bc")
            || self.in_place && irscore::is_bitcode(source);
        let missing =
            || usage("bitcode is written by llvm-as; put one on the path, or use --assembler");
        let assembler = is_bitcode.then(|| assembler.cloned().ok_or_else(missing)).transpose()?;
        Ok(Files { result, assembler, in_place: self.in_place, log: self.log.clone(), report })
    }
}
