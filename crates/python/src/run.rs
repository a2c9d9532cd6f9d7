//! Running a program.

use irscore::Level;
use irscore::run::Limits;
use pyo3::prelude::*;

use crate::error;
use crate::options::Options;

/// Gives the output, the status and the steps.
#[pyfunction]
pub fn interpret(
    py: Python<'_>,
    source: &[u8],
    max_steps: Option<u64>,
    options: &Options,
) -> PyResult<(Vec<u8>, u8, u64)> {
    let mut limits = Limits::default();
    limits.steps = max_steps.unwrap_or(limits.steps);
    let run = py.detach(|| {
        let options = options.ir.clone().level(Level::Full).code_spans(true);
        irscore::run(&irscore::parse(source, &options)?, limits)
    });
    let run = run.map_err(|error| error::of_ir(error, source))?;
    let ending = run.ending.map_err(|fault| error::of_fault(&fault))?;
    Ok((run.stdout, ending.status(), run.steps))
}
