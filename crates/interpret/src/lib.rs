//! Runs a module, and says what it prints and whether that is its only possible behaviour.
//!
//! The bits of a value are each known or not, and a pointer is an object and an offset. No object
//! has an address. The program makes no system call, and touches nothing outside the interpreter.
//!
//! Depend on the `irscore` crate, which re-exports what is meant to be used.

mod builtins;
mod code;
mod machine;
mod memory;
mod outcome;
mod program;
mod sites;
mod stop;
mod trace;
mod unchecked;
mod value;

use irscore_ir::{Global, Module};

use crate::machine::Machine;
pub use crate::outcome::{Ending, Fault, FaultKind, Position, Run};
use crate::sites::Sites;
use crate::stop::Reason;
use crate::trace::Recorder;
pub use crate::trace::{Seen, Trace};
pub use crate::unchecked::{is_unchecked, unchecked_promises};
use crate::value::doubt::Site;

/// The most instructions in the backtrace of a fault.
const MAX_BACKTRACE: usize = 16;

/// How much a program may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most [steps](Run::steps). The default is a thousand million.
    pub steps: u64,
    /// The most bytes of memory and output. The default is 64 MiB, for which the interpreter
    /// itself needs eight times as much.
    pub memory: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 1_000_000_000, memory: 64 << 20 }
    }
}

/// Runs the `main` of a module that was read in full, and that verifies.
pub fn run(module: &Module<'_>, limits: Limits) -> Run {
    execute(module, limits, None).0
}

/// The same, and notes what each instruction did.
pub fn trace(module: &Module<'_>, limits: Limits) -> (Run, Trace) {
    let sites = Sites::new(module);
    let (run, recorder) = execute(module, limits, Some(Recorder::new(&sites)));
    let recorder = recorder.unwrap_or_else(|| Recorder::new(&sites));
    (run, Trace { sites, globals: trace::addresses(module), recorder })
}

/// Runs a program as far as its limits, and gives each variable that has changed with its lanes.
pub fn variables_after<'m>(module: &'m Module<'_>, limits: Limits) -> Vec<(Global<'m>, Vec<Seen>)> {
    let Ok(mut machine) = Machine::new(module, limits) else { return Vec::new() };
    let before: Vec<_> = module.globals().map(|variable| machine.content(variable)).collect();
    machine.run();
    let addresses = trace::addresses(module);
    let changed = |(variable, before)| {
        let lanes = machine.content(variable).filter(|now| Some(now) != Option::as_ref(&before))?;
        Some((variable, lanes.iter().map(|lane| trace::seen(lane, &addresses)).collect()))
    };
    module.globals().zip(before).filter_map(changed).collect()
}

fn execute(
    module: &Module<'_>,
    limits: Limits,
    recorder: Option<Recorder>,
) -> (Run, Option<Recorder>) {
    let mut machine = match Machine::new(module, limits) {
        Ok(machine) => machine,
        Err(stop) => {
            let ending = ending(*stop.0, &[], module);
            return (Run { stdout: Vec::new(), ending, steps: 0, memory: 0 }, None);
        }
    };
    machine.recorder = recorder;
    let reason = machine.run();
    let (ending, steps) = (ending(reason, &machine.backtrace(), module), machine.steps());
    (Run { stdout: machine.output, ending, steps, memory: machine.memory.peak }, machine.recorder)
}

fn ending(reason: Reason, backtrace: &[Site], module: &Module<'_>) -> Result<Ending, Fault> {
    let (kind, message, origin) = match reason {
        Reason::End(ending) => return Ok(ending),
        Reason::Fault { kind, message, origin } => (kind, message, origin),
    };
    let sites = Sites::new(module);
    let position = |&site: &Site| Some(Position::of(sites.instruction(module, site)?, module));
    let origin =
        origin.as_ref().filter(|&origin| backtrace.first() != Some(origin)).and_then(position);
    let backtrace = backtrace.iter().take(MAX_BACKTRACE).filter_map(position).collect();
    Err(Fault { kind, message, backtrace, origin })
}
