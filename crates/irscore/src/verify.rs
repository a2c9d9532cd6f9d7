//! The verdict of LLVM's verifier.

pub use irscore_verify::{Place, Problem, Verdict};

use crate::Error;
use crate::ir::Module;

/// Says whether the verifier of the module's release accepts it.
///
/// What cannot be checked passes. A [`Verdict`] has every problem, and warns of what passed so.
///
/// ```
/// use irscore::{ErrorKind, Level, Options};
///
/// let source = b"define i8 @f() { %a = add i8 %b, 1  %b = add i8 0, 1  ret i8 %a }";
/// let module = irscore::parse(source, &Options::new().level(Level::Full))?;
///
/// let error = irscore::verify(&module).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Invalid);
/// assert_eq!(error.to_string(), "1:18: '%b' is not defined on every path to this use");
/// # Ok::<(), irscore::Error>(())
/// ```
///
/// # Errors
///
/// The first problem, as [`Invalid`](crate::ErrorKind::Invalid). A module that was not read at
/// [`Level::Full`](crate::Level::Full) is [`Unsupported`](crate::ErrorKind::Unsupported).
pub fn verify(module: &Module<'_>) -> Result<(), Error> {
    irscore_verify::verify(module)
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/verifying.md")]
struct Manual;
