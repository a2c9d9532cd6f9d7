//! Modules as text.

use std::io;

pub use irscore_print::Printer;

use crate::ir::Module;

/// Writes a module as its release has read it, laid out as that release's `llvm-dis` lays it out.
///
/// The text has the module's score and residual. A [`Printer`] gives the text of single parts.
///
/// ```
/// use irscore::{Level, Options, Printer};
///
/// let source = b"define i8 @f(i8) { add i8 %0, 255  ret i8 %2 }";
/// let module = irscore::parse(source, &Options::new().level(Level::Full))?;
///
/// let mut text = Vec::new();
/// irscore::print(&module, &mut text)?;
/// assert_eq!(text, b"\ndefine i8 @f(i8 %0) {\n  %2 = add i8 %0, -1\n  ret i8 %2\n}\n");
///
/// let add = module.function(0).unwrap().instruction(0).unwrap();
/// assert_eq!(Printer::new(&module)?.instruction(add), "%2 = add i8 %0, -1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As for [`Printer::write`]. If the module was not read at [`Level::Full`](crate::Level::Full),
/// the error is of the kind [`io::ErrorKind::InvalidInput`], and holds an [`Error`](crate::Error).
pub fn print(module: &Module<'_>, out: impl io::Write) -> io::Result<()> {
    let printer = Printer::new(module);
    printer.map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))?.write(out)
}
