//! The rows of `props` and `counts`: some numbers for each function, or for a whole module.

use std::io;
use std::path::{Path, PathBuf};

use irscore::ir::Module;
use irscore::{Name, Release};
use serde::Serialize;

use super::csv::{self, Field, fields};
use super::{Output, json};
use crate::diagnostic::Diagnostic;

/// One module's rows, where `T` holds a row's numbers.
pub struct Measures<T> {
    pub path: PathBuf,
    release: Release,
    notes: Vec<Diagnostic>,
    /// A row for the whole module has no name.
    pub rows: Vec<(Option<Name<'static>>, T)>,
}

impl<T> Measures<T> {
    pub fn new(path: &Path, module: &Module<'_>, rows: Vec<(Option<Name<'static>>, T)>) -> Self {
        let notes = Diagnostic::notes(module.notes(), module.source());
        Self { path: path.into(), release: module.release(), notes, rows }
    }

    /// Writes each row with the keys that `numbers` gives it.
    pub fn json<'m, N: Serialize>(
        &'m self,
        out: &mut Output,
        numbers: impl Fn(&'m T) -> N,
    ) -> io::Result<()> {
        #[derive(Serialize)]
        struct Row<'a, N> {
            path: &'a str,
            llvm: &'static str,
            exact: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            name: Option<String>,
            #[serde(flatten)]
            numbers: N,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            notes: &'a [Diagnostic],
        }
        let (path, mut notes) = (&*self.path.to_string_lossy(), &self.notes[..]);
        self.rows.iter().try_for_each(|(name, row)| {
            let (llvm, exact) = (self.release.name(), self.notes.is_empty());
            // There can be as many notes as functions, so only the first row has them.
            let (name, notes) = (name.as_ref().map(Name::to_string), std::mem::take(&mut notes));
            json::row(out, &Row { path, llvm, exact, name, numbers: numbers(row), notes })
        })
    }

    /// Writes each row with its `numbers`, which are in the order of `columns`.
    pub fn csv<'m, N: Iterator<Item = u64>>(
        &'m self,
        out: &mut Output,
        columns: impl Iterator<Item = &'static str>,
        numbers: impl Fn(&'m T) -> N,
    ) -> io::Result<()> {
        out.csv_header(["path", "llvm", "exact", "name"].into_iter().chain(columns))?;
        self.rows.iter().try_for_each(|(name, row)| {
            let (path, name) = (self.path.to_string_lossy(), name.as_ref().map(Name::to_string));
            let keys = fields![path, self.release.name(), self.notes.is_empty(), name];
            csv::row(out, keys.into_iter().chain(numbers(row).map(Field::from)))
        })
    }
}
