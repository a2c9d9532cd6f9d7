//! The caller's side of a reduction.

use crate::Pass;

/// Says which candidates are interesting, and hears how the reduction goes.
pub trait Test {
    /// What ends the reduction early.
    type Error;

    /// Whether this text is interesting.
    ///
    /// # Errors
    ///
    /// Any error ends the reduction.
    fn run(&mut self, candidate: &[u8]) -> Result<bool, Self::Error>;

    /// Hears of a pass that is about to make candidates.
    fn begin(&mut self, pass: Pass) {
        _ = pass;
    }

    /// Is called between edits, so that a deadline or an interrupt need not wait for a run.
    ///
    /// # Errors
    ///
    /// As for [`Test::run`].
    fn poll(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Hears of each new best result.
    ///
    /// # Errors
    ///
    /// As for [`Test::run`].
    fn keep(&mut self, best: &[u8]) -> Result<(), Self::Error> {
        _ = best;
        Ok(())
    }
}
