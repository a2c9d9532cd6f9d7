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
    #[pyo3(signature = (llvm, strict, incomplete, threads))]
    fn new(llvm: Option<&str>, strict: bool, incomplete: bool, threads: usize) -> PyResult<Self> {
        let release = llvm.map(str::parse::<Release>).transpose();
        let release = release.map_err(|error| PyValueError::new_err(format!("llvm: {error}")))?;
        let ir = release
            .map(|it| irscore::Options::new().release(it))
            .unwrap_or_default()
            .strict(strict)
            .threads(threads);
        let mir = release
            .map(|it| mir::Options::new().release(it))
            .unwrap_or_default()
            .strict(strict)
            .threads(threads);
        Ok(Self { ir: ir.incomplete(incomplete), mir })
    }
}
