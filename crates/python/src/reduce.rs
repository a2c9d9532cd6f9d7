//! Reduction with a Python callable for its test.

use irscore::Level;
use irscore::reduce::ReduceError;
use pyo3::prelude::*;

use crate::error::{self, NOWHERE};
use crate::options::Options;

#[pyfunction]
pub fn reduce(
    py: Python<'_>,
    source: &[u8],
    is_interesting: Py<PyAny>,
    options: &Options,
) -> PyResult<String> {
    let test = |candidate: &[u8]| {
        Python::attach(|py| {
            // A callable written in C would never notice Ctrl-C.
            py.check_signals()?;
            is_interesting.bind(py).call1((String::from_utf8_lossy(candidate),))?.is_truthy()
        })
    };
    let ending = py.detach(|| {
        let module = irscore::parse(source, &options.ir.clone().level(Level::Full));
        irscore::reduce(module.map_err(ReduceError::Module)?, test)
    });
    match ending {
        Ok(best) => Ok(String::from_utf8_lossy(&best).into_owned()),
        Err(ReduceError::Module(error)) => Err(error::of_ir(error, source)),
        Err(ReduceError::Test { error, best }) => {
            // An exception that takes no attributes must still come out as itself.
            _ = error.value(py).setattr("best", String::from_utf8_lossy(&best));
            Err(error)
        }
        Err(other) => Err(error::new("uninteresting", other, NOWHERE, None)),
    }
}
