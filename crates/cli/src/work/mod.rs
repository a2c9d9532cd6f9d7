//! Reads inputs and computes something of each module. Nothing here prints.

mod batch;
mod loaded;
mod options;
mod reading;
mod verification;

use std::path::PathBuf;

use crate::diagnostic::{Diagnostic, Failure};

pub use batch::map;
pub use loaded::{Content, Loaded, Machine};
pub use options::Reading;
pub use verification::Findings;

/// What was made of a module, or why nothing was.
pub struct Outcome<T> {
    pub path: PathBuf,
    pub result: Result<T, Failure>,
    pub warnings: Vec<Diagnostic>,
    /// How far the batch has come, if it is part of one.
    pub progress: Option<Progress>,
}

/// A count of inputs.
#[derive(Clone, Copy)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

impl<T> Outcome<T> {
    /// An outcome without warnings.
    pub fn new(path: impl Into<PathBuf>, result: Result<T, Failure>) -> Self {
        Self { path: path.into(), result, warnings: Vec::new(), progress: None }
    }

    /// Goes on with the value, if there is one.
    pub fn and_then<U>(self, work: impl FnOnce(T) -> Result<U, Failure>) -> Outcome<U> {
        let Self { path, result, warnings, progress } = self;
        Outcome { path, result: result.and_then(work), warnings, progress }
    }
}
