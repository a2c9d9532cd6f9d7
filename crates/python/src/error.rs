//! The library's errors, as `irscore.Error`.

use irscore::edit::{EditError, EditErrorKind};
use irscore::run::{Fault, FaultKind};
use irscore::{Location, mir, remarks};
use pyo3::prelude::*;

pyo3::import_exception!(irscore._error, Error);

/// A line and a column.
pub type Place = (Option<u64>, Option<u64>);

pub const NOWHERE: Place = (None, None);

/// Bitcode has no lines, whatever a location says.
pub fn place(location: Location, source: &[u8]) -> Place {
    match irscore::is_bitcode(source) {
        true => NOWHERE,
        false => (Some(location.line().into()), Some(location.column().into())),
    }
}

pub fn new(
    kind: &'static str,
    message: impl ToString,
    (line, column): Place,
    bit: Option<u64>,
) -> PyErr {
    Error::new_err((kind, message.to_string(), line, column, bit))
}

pub fn of_ir(error: irscore::Error, source: &[u8]) -> PyErr {
    new(error.kind().name(), error.message(), place(error.location(), source), error.bit())
}

pub fn of_fault(fault: &Fault) -> PyErr {
    let kind = if fault.kind == FaultKind::Undefined { "undefined" } else { "unsupported" };
    match fault.backtrace.first().and_then(|position| position.location) {
        Some(at) => {
            new(kind, &fault.message, (Some(at.line().into()), Some(at.column().into())), None)
        }
        None => new(kind, fault, NOWHERE, None),
    }
}

pub fn of_mir(error: mir::Error, source: &[u8]) -> PyErr {
    new(error.kind().name(), error.message(), place(error.location(), source), None)
}

pub fn of_remarks(error: remarks::Error) -> PyErr {
    let kind = match error.kind() {
        remarks::ErrorKind::Malformed => "malformed",
        remarks::ErrorKind::Io => return std::io::Error::other(error).into(),
        _ => "unsupported",
    };
    let words: Vec<_> = [error.message()].into_iter().chain(error.detail()).collect();
    let place = error.position().map(|at| (at.line(), at.column() as u64)).unzip();
    new(kind, words.join(": "), place, None)
}

pub fn of_edit(error: EditError) -> PyErr {
    new(
        if error.kind() == EditErrorKind::Stale { "stale" } else { "refused" },
        error,
        NOWHERE,
        None,
    )
}

pub fn stale() -> PyErr {
    new("stale", "an edit has removed this from its module", NOWHERE, None)
}
