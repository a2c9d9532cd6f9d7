//! `irscore._native`, the native half of the Python package. There is no Rust API: use `irscore`.
//!
//! Functions take `bytes`, and give plain data that the Python half makes into dataclasses. Only a
//! module and the handles into it are classes here. `irscore/_native.pyi` has all their types.

mod arguments;
mod error;
mod handles;
mod measures;
mod module;
mod options;
mod reduce;
mod run;
mod scores;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::handles::{Block, Extra, Function, Global, Instruction, Operand, Parameter};
    #[pymodule_export]
    use crate::measures::{counts, properties, remarks};
    #[pymodule_export]
    use crate::module::{Checkpoint, Module, parse};
    #[pymodule_export]
    use crate::options::Options;
    #[pymodule_export]
    use crate::reduce::{reduce, reduce_wrong_code};
    #[pymodule_export]
    use crate::run::interpret;
    #[pymodule_export]
    use crate::scores::{diff, score, verify};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command, as the whole work of the process.
    #[pyfunction]
    fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| irscore_cli::run(arguments))
    }
}
