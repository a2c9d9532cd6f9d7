//! Reduction with a Python callable for its test.

use irscore::Level;
use irscore::ir::Module;
use irscore::reduce::ReduceError;
use pyo3::prelude::*;

use crate::error::{self, NOWHERE};
use crate::options::Options;

#[pyfunction]
pub fn reduce(
    py: Python<'_>,
    source: &[u8],
    is_interesting: Py<PyAny>,
    defined: bool,
    options: &Options,
) -> PyResult<String> {
    let test =
        |candidate: &[u8]| Python::attach(|py| call(py, &is_interesting, candidate)?.is_truthy());
    run(py, source, options, |module| match defined {
        true => irscore::reduce::defined(module, test),
        false => irscore::reduce(module, test),
    })
}

#[pyfunction]
pub fn reduce_wrong_code(
    py: Python<'_>,
    source: &[u8],
    compile_and_run: Py<PyAny>,
    options: &Options,
) -> PyResult<String> {
    let test =
        |candidate: &[u8]| Python::attach(|py| call(py, &compile_and_run, candidate)?.extract());
    run(py, source, options, |module| irscore::reduce::wrong_code(module, test))
}

fn call<'py>(py: Python<'py>, test: &Py<PyAny>, candidate: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    // A callable written in C would never notice Ctrl-C.
    py.check_signals()?;
    test.bind(py).call1((String::from_utf8_lossy(candidate),))
}

fn run(
    py: Python<'_>,
    source: &[u8],
    options: &Options,
    reduce: impl FnOnce(Module<'_>) -> Result<Vec<u8>, ReduceError<PyErr>> + Send,
) -> PyResult<String> {
    let ending = py.detach(|| {
        let module =
            irscore::parse(source, &options.ir.clone().level(Level::Full).code_spans(true));
        reduce(module.map_err(ReduceError::Module)?)
    });
    match ending {
        Ok(best) => Ok(String::from_utf8_lossy(&best).into_owned()),
        Err(ReduceError::Module(error)) => Err(error::of_ir(error, source)),
        Err(ReduceError::NotDefined(fault)) => Err(error::of_fault(&fault)),
        Err(ReduceError::Test { error, best }) => {
            // An exception that takes no attributes must still come out as itself.
            _ = error.value(py).setattr("best", String::from_utf8_lossy(&best));
            Err(error)
        }
        Err(other) => Err(error::new("uninteresting", other, NOWHERE, None)),
    }
}
