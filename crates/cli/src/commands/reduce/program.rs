//! What is said of a program that must stay defined, before and after it is reduced.

use std::io::{self, Write};
use std::sync::atomic::Ordering;

use irscore::run::{Limits, unchecked_promises};
use serde::Serialize;

use super::Args;
use super::goal::Goal;
use super::halt::{Halt, shorten};
use super::session::Session;
use super::wrong_code::{interpret, status};
use crate::diagnostic::Failure;
use crate::work::Reading;

/// How many lines of each output the summary shows, from the first that differs.
const SHOWN_LINES: usize = 6;

/// The result of a reduction, as a program. It serializes as a part of the JSON row.
#[derive(Default, Serialize)]
pub struct Program {
    /// What it must do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right: Option<Behaviour>,
    /// What it does once it is compiled.
    #[serde(skip_serializing_if = "Option::is_none")]
    wrong: Option<Behaviour>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unchecked: Vec<String>,
}

#[derive(Serialize)]
pub struct Behaviour {
    pub stdout: String,
    /// There is none if it does not end.
    status: Option<u8>,
}

impl Behaviour {
    fn new(stdout: &[u8], status: Option<u8>) -> Self {
        Self { stdout: String::from_utf8_lossy(stdout).into(), status }
    }

    pub fn ending(&self) -> String {
        self.status.map_or("no end".into(), |status| format!("status {status}"))
    }
}

impl Args {
    pub(super) fn keeps_defined(&self) -> bool {
        self.defined || self.wrong_code
    }

    /// Refuses an input that is not defined, with the line and the cause.
    pub(super) fn check_defined(&self, source: &[u8], reading: &Reading) -> Result<(), Halt> {
        let reading = Reading { code_spans: true, ..reading.clone() };
        let module = reading.ir(&self.file, source).result.map_err(Halt::Module)?;
        let failure = match irscore::run(&module, Limits::default()).map(|run| run.ending) {
            Ok(Ok(_)) => return Ok(()),
            Ok(Err(fault)) => Failure::of_fault(&fault, source),
            Err(error) => Failure::refusal(&error, source),
        };
        Err(Halt::Module(failure))
    }
}

impl Session<'_> {
    /// Looks at the result, which for wrong code takes one more run.
    pub fn examine(&mut self) -> Program {
        let (mut program, text) = (Program::default(), &self.keeper.text);
        let reading = self.args.rereading(self.start.llvm);
        if self.args.keeps_defined()
            && let Ok(module) = reading.ir(&self.args.file, text).result
        {
            program.unchecked = unchecked_promises(&module);
        }
        if matches!(self.judge.goal, Goal::WrongCode(_)) {
            // A reduction that was stopped has a result too. A second signal stops this.
            self.judge.runner.interrupted.store(false, Ordering::Relaxed);
            self.judge.runner.deadline = None;
            program.right = interpret(text, self.start.llvm)
                .map(|it| Behaviour::new(&it.stdout, it.ending.ok().map(|it| it.status())));
            program.wrong =
                self.judge.run(text).ok().map(|it| Behaviour::new(&it.stdout, status(it.ending)));
        }
        program
    }
}

impl Program {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        if let (Some(right), Some(wrong)) = (&self.right, &self.wrong) {
            let same =
                right.stdout.lines().zip(wrong.stdout.lines()).take_while(|(a, b)| a == b).count();
            writeln!(out)?;
            for (name, behaviour) in [("Right", right), ("Wrong", wrong)] {
                let output = match same {
                    _ if behaviour.stdout.is_empty() => ", and no output".into(),
                    _ if right.stdout == wrong.stdout => String::new(),
                    0 => ", and this output".into(),
                    _ => format!(", and this output after line {same}"),
                };
                writeln!(out, "{name}: {}{output}", behaviour.ending())?;
                let mut lines = behaviour.stdout.lines().skip(same).take(SHOWN_LINES);
                lines.try_for_each(|line| writeln!(out, "  {}", shorten(line)))?;
            }
        }
        if !self.unchecked.is_empty() {
            let promises = self.unchecked.join(", ");
            writeln!(
                out,
                "\nThe result is defined only if these hold, which irscore does not check: {promises}"
            )?;
        }
        Ok(())
    }
}
