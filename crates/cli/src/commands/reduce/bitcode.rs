//! Bitcode, made and read by the user's own tools.

use std::path::{Path, PathBuf};

use irscore_harness::{Command, Runner, Tool};

use super::halt::{Halt, Problem};

/// An `llvm-as`.
#[derive(Clone)]
pub struct Assembler(pub PathBuf);

impl Assembler {
    /// The one that is `named`, or else beside the test's `tool`, or else on the path.
    pub fn find(named: Option<&Path>, tool: Option<&Tool>) -> Option<Self> {
        let found = || tool.map_or_else(|| Tool::find("llvm-as"), |it| it.sibling("llvm-as"));
        named.map(PathBuf::from).or_else(|| Some(found()?.word().into())).map(Self)
    }

    pub fn tool(&self) -> Option<Tool> {
        Tool::find(&self.0)
    }

    /// The command that writes the bitcode to `output`.
    pub fn command_to(&self, output: &Path) -> Command {
        Command::new(&self.0, ["-o".as_ref(), output])
    }

    pub fn assemble(&self, runner: &Runner, text: &[u8]) -> Result<Vec<u8>, Halt> {
        let run = runner.run(&Command::filter(&self.0, &["-o", "-"]), "candidate.ll", text)?;
        if run.succeeded() { Ok(run.stdout) } else { Err(Problem::NotAssembled.shown_by(run)) }
    }

    /// The text of `bitcode` with the order of its uses, if the `llvm-dis` beside this can give it.
    pub fn disassemble(&self, runner: &Runner, bitcode: &[u8]) -> Result<Option<Vec<u8>>, Halt> {
        let tool = self.tool().map_or_else(|| Tool::find("llvm-dis"), |it| it.sibling("llvm-dis"));
        let Some(tool) = tool else { return Ok(None) };
        let command = Command::filter(tool.word(), &["-preserve-ll-uselistorder", "-o", "-"]);
        let run = runner.run(&command, "candidate.bc", bitcode)?;
        Ok(run.succeeded().then_some(run.stdout))
    }
}
