//! Running a program, to learn what it must print.

pub use irscore_interpret::{Ending, Fault, FaultKind, Limits, Position, Run, unchecked_promises};

use crate::Error;
use crate::ir::Module;

/// Interprets the module's `main`, and says whether the program has one defined behaviour.
///
/// ```
/// use irscore::run::Limits;
/// use irscore::{Level, Options};
///
/// let source = b"define i32 @main() { %x = udiv i32 1, 0  ret i32 %x }";
/// let module = irscore::parse(source, &Options::new().level(Level::Full).code_spans(true))?;
///
/// let run = irscore::run(&module, Limits::default())?;
/// assert_eq!(run.ending.unwrap_err().to_string(), "1:22: division by zero");
/// # Ok::<(), irscore::Error>(())
/// ```
///
/// # Errors
///
/// As for [`verify`](crate::verify). What goes wrong in the program is the [`Run::ending`].
pub fn run(module: &Module<'_>, limits: Limits) -> Result<Run, Error> {
    crate::verify(module).map(|()| irscore_interpret::run(module, limits))
}
