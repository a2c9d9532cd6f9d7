//! Shrinking a module while a test finds it interesting.
//!
//! [`reduce`](crate::reduce()) is all that most callers need. A [`Reducer`] and a [`Test`] of your
//! own add hints, a choice of passes, progress, and tests that run side by side.

use std::fmt;

pub use irscore_reduce::{Outcome, Pass, PassStats, Reducer, Test};

use crate::ir::Module;
use crate::run::{Fault, Limits};
use crate::{Level, Options};

/// Why [`reduce`](crate::reduce()) has no final result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReduceError<E> {
    /// The module was not read at the full level, or does not verify.
    Module(crate::Error),
    /// The program has no one defined behaviour, or cannot be run.
    NotDefined(Fault),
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
            Self::NotDefined(fault) => fault.fmt(f),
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
    finish(Reducer::new(module).map_err(ReduceError::Module)?, is_interesting)
}

/// The same for a program, which has one defined behaviour in every candidate.
///
/// # Errors
///
/// See [`ReduceError`].
pub fn defined<E>(
    module: Module<'_>,
    is_interesting: impl FnMut(&[u8]) -> Result<bool, E>,
) -> Result<Vec<u8>, ReduceError<E>> {
    let mut reducer = Reducer::new(module).map_err(ReduceError::Module)?;
    reducer.keep_defined().map_err(ReduceError::NotDefined)?;
    finish(reducer, is_interesting)
}

/// Gives the text of the smallest defined program found that a compiler gets wrong.
///
/// `compile_and_run` gives a candidate's standard output and its exit status, with 128 added to a
/// signal's number. If the compiler fails, it gives nothing.
///
/// ```
/// use irscore::{Level, Options};
///
/// let source = b"define i32 @main() { %a = add i32 2, 3  %b = srem i32 %a, 3  ret i32 %b }";
/// let module = irscore::parse(source, &Options::new().level(Level::Full))?;
///
/// // This stands for a compiler that makes a program with `srem` exit with 99.
/// let compile_and_run = |text: &[u8]| {
///     str::from_utf8(text).map(|it| it.contains("srem").then_some((Vec::new(), 99)))
/// };
/// let text = irscore::reduce::wrong_code(module, compile_and_run)?;
/// assert!(String::from_utf8(text)?.contains("srem i32 0, 1"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// See [`ReduceError`].
pub fn wrong_code<E>(
    module: Module<'_>,
    mut compile_and_run: impl FnMut(&[u8]) -> Result<Option<(Vec<u8>, u8)>, E>,
) -> Result<Vec<u8>, ReduceError<E>> {
    let options = Options::new().level(Level::Full).release(module.release());
    defined(module, |candidate| {
        let Some((stdout, status)) = compile_and_run(candidate)? else { return Ok(false) };
        let run =
            crate::parse(candidate, &options).and_then(|it| crate::run(&it, Limits::default()));
        Ok(run.is_ok_and(|run| run.rules_out(&stdout, status)))
    })
}

fn finish<E>(
    mut reducer: Reducer<'_>,
    is_interesting: impl FnMut(&[u8]) -> Result<bool, E>,
) -> Result<Vec<u8>, ReduceError<E>> {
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
