//! Shrinking a module while a test finds it interesting.
//!
//! [`reduce`](crate::reduce()) is all that most callers need. A [`Reducer`] and a [`Test`] of your
//! own add hints, a choice of passes, progress, and tests that run side by side.

use std::fmt;

pub use irscore_reduce::{Outcome, Pass, PassStats, Reducer, Test};

use crate::ir::Module;

/// Why [`reduce`](crate::reduce()) has no final result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReduceError<E> {
    /// The module was not read at the full level, or does not verify.
    Module(crate::Error),
    /// The test does not find the module interesting, once that is printed.
    NotInteresting,
    /// The test gave an error.
    Test {
        /// The error.
        error: E,
        /// The best text so far.
        best: Vec<u8>,
    },
}

impl<E: fmt::Display> fmt::Display for ReduceError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Module(error) => error.fmt(f),
            Self::NotInteresting => f.write_str("the input is not interesting"),
            Self::Test { error, .. } => error.fmt(f),
        }
    }
}

impl<E: fmt::Debug + fmt::Display> std::error::Error for ReduceError<E> {}

struct Closure<F>(F);

impl<E, F: FnMut(&[u8]) -> Result<bool, E>> Test for Closure<F> {
    type Error = E;

    fn run(&mut self, candidate: &[u8]) -> Result<bool, E> {
        self.0(candidate)
    }
}

/// Gives the text of the smallest module found that `is_interesting`. Every candidate verifies.
///
/// ```
/// use irscore::{Level, Options};
///
/// let source = b"define i8 @f(i8 %x) { %y = add i8 %x, 2  %z = udiv i8 %y, %x  ret i8 %z }";
/// let module = irscore::parse(source, &Options::new().level(Level::Full))?;
///
/// let text = irscore::reduce(module, |text| str::from_utf8(text).map(|it| it.contains("udiv")))?;
/// assert_eq!(text, b"\ndefine void @f() {\n  %z = udiv i8 0, 0\n  ret void\n}\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// See [`ReduceError`].
pub fn reduce<E>(
    module: Module<'_>,
    is_interesting: impl FnMut(&[u8]) -> Result<bool, E>,
) -> Result<Vec<u8>, ReduceError<E>> {
    let mut reducer = Reducer::new(module).map_err(ReduceError::Module)?;
    let mut test = Closure(is_interesting);
    let ending = match test.run(reducer.best()) {
        Ok(false) => return Err(ReduceError::NotInteresting),
        first => first.and_then(|_| reducer.run(&mut test)),
    };
    let best = reducer.best().to_vec();
    match ending {
        Ok(_) => Ok(best),
        Err(error) => Err(ReduceError::Test { error, best }),
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/reduce.md")]
struct Manual;
