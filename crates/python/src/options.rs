//! The keywords that say how to read a module.

use irscore::{Release, mir};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pyclass(frozen, module = "irscore._native")]
pub struct Options {
    pub ir: irscore::Options,
    pub mir: mir::Options,
}

#[pymethods]
impl Options {
    #[new]
    fn new(llvm: &str, strict: bool, incomplete: bool, threads: usize) -> PyResult<Self> {
        let release: Release =
            llvm.parse().map_err(|error| PyValueError::new_err(format!("llvm: {error}")))?;
        let ir = irscore::Options::new().release(release).strict(strict).threads(threads);
        let mir = mir::Options::new().release(release).strict(strict).threads(threads);
        Ok(Self { ir: ir.incomplete(incomplete), mir })
    }
}
