//! The rows of `props` and `counts`: some numbers for each function, or for a whole module.

use std::io;

use irscore::{Name, Note, Release};
use serde::Serialize;

use crate::input::Input;
use crate::output::csv::{self, Field, fields};
use crate::output::{Output, json};
use crate::summary;

/// What the rows of one input have in common.
pub struct Rows<'a> {
    input: &'a Input,
    release: Release,
    is_exact: bool,
    /// There can be as many notes as functions, so only the first row has them.
    unwritten_notes: &'a [Note],
}

impl<'a> Rows<'a> {
    pub fn new(input: &'a Input, release: Release, notes: &'a [Note]) -> Self {
        Self { input, release, is_exact: notes.is_empty(), unwritten_notes: notes }
    }

    /// Writes a row with the keys of `numbers`. A module's has no name.
    pub fn json(
        &mut self,
        out: &mut Output,
        name: Option<&Name<'_>>,
        numbers: impl Serialize,
    ) -> io::Result<()> {
        #[derive(Serialize)]
        struct Row<P, T, N> {
            path: P,
            llvm: &'static str,
            exact: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            name: Option<String>,
            #[serde(flatten)]
            numbers: T,
            #[serde(skip_serializing_if = "Option::is_none")]
            notes: Option<N>,
        }
        let row = Row {
            path: self.input.name(),
            llvm: self.release.name(),
            exact: self.is_exact,
            name: name.map(Name::to_string),
            numbers,
            notes: summary::notes(std::mem::take(&mut self.unwritten_notes)),
        };
        json::row(out, &row)
    }

    /// Writes the first line of a CSV file whose numbers have these names.
    pub fn csv_header(
        out: &mut Output,
        names: impl Iterator<Item = &'static str>,
    ) -> io::Result<()> {
        csv::row(out, ["path", "llvm", "exact", "name"].into_iter().chain(names))
    }

    pub fn csv(
        &self,
        out: &mut Output,
        name: Option<&Name<'_>>,
        numbers: impl Iterator<Item = u64>,
    ) -> io::Result<()> {
        let name = name.map(Name::to_string);
        let keys = fields![self.input.name(), self.release.name(), self.is_exact, name];
        csv::row(out, keys.into_iter().chain(numbers.map(Field::from)))
    }
}
