//! The rows of `props` and `counts`: some numbers for each function, or for a whole module.

use std::path::{Path, PathBuf};

use irscore::ir::Module;
use irscore::{Name, Release};
use serde::Serialize;

use super::{Record, Report, json, record};
use crate::diagnostic::Diagnostic;

/// The numbers of one row.
pub trait Numbers {
    /// Their keys in JSON.
    fn object(&self) -> impl Serialize {
        json::Object(|| self.named())
    }

    /// Each with the name of its column in CSV.
    fn named(&self) -> impl Iterator<Item = (&'static str, u64)>;
}

/// One module's rows.
pub struct Measures<T> {
    pub path: PathBuf,
    release: Release,
    notes: Vec<Diagnostic>,
    columns: Vec<&'static str>,
    /// A row for the whole module has no name.
    pub rows: Vec<(Option<Name<'static>>, T)>,
}

impl<T> Measures<T> {
    pub fn new(
        path: &Path,
        module: &Module<'_>,
        columns: Vec<&'static str>,
        rows: Vec<(Option<Name<'static>>, T)>,
    ) -> Self {
        let notes = Diagnostic::notes(module.notes(), module.source());
        Self { path: path.into(), release: module.release(), notes, columns, rows }
    }
}

impl<T: Numbers> Report for Measures<T> {
    fn objects(&self) -> impl IntoIterator<Item = impl Serialize> {
        #[derive(Serialize)]
        struct Row<'a, N> {
            path: String,
            llvm: &'static str,
            exact: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            name: Option<String>,
            #[serde(flatten)]
            numbers: N,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            notes: &'a [Diagnostic],
        }
        let mut notes = &self.notes[..];
        self.rows.iter().map(move |(name, numbers)| Row {
            path: self.path.display().to_string(),
            llvm: self.release.name(),
            exact: self.notes.is_empty(),
            name: name.as_ref().map(Name::to_string),
            numbers: numbers.object(),
            // There can be as many notes as functions, so only the first row has them.
            notes: std::mem::take(&mut notes),
        })
    }

    fn columns(&self) -> impl IntoIterator<Item = &str> {
        ["path", "llvm", "exact", "name"].into_iter().chain(self.columns.iter().copied())
    }

    fn records(&self) -> impl Iterator<Item = Record> {
        self.rows.iter().map(|(name, numbers)| {
            let (path, name) = (self.path.to_string_lossy(), name.as_ref().map(Name::to_string));
            let mut record = record![path, self.release.name(), self.notes.is_empty(), name];
            record.extend(numbers.named().map(|(_, number)| number.into()));
            record
        })
    }
}
