//! A file's scores.

use irscore_ir::{Name, Note, Release, Span};

use crate::formula::Tally;
use crate::{Parts, Reason, ResidualPart, ResidualParts};

/// The score of a file of Machine IR, by part and by function. It does not borrow from the source.
///
/// It is on another scale than the score of IR.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub(crate) release: Release,
    pub(crate) parts: Parts,
    pub(crate) residual: ResidualParts,
    pub(crate) bytes: u64,
    pub(crate) functions: Vec<FunctionScore>,
    pub(crate) notes: Vec<Note>,
}

impl Report {
    /// The file's score: what llvm-reduce computes. It is the sum over the functions.
    pub fn score(&self) -> u64 {
        self.parts.total()
    }

    /// The score, by part of the formula.
    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    /// A count of what the score ignores. It is irscore's own: LLVM has no such number.
    pub fn residual(&self) -> u64 {
        self.residual.total()
    }

    /// The residual, by what it counts.
    pub fn residual_parts(&self) -> &ResidualParts {
        &self.residual
    }

    /// Each machine function's score, in the order of the IR section, or else of the documents.
    pub fn functions(&self) -> &[FunctionScore] {
        &self.functions
    }

    /// The size of the source.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The release that the file was read as.
    pub fn release(&self) -> Release {
        self.release
    }

    /// Whether nothing was met that the release is known not to read.
    pub fn is_exact(&self) -> bool {
        self.notes.is_empty()
    }

    /// Why the score is not exact: the first thing that the release does not read.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// What to compare to learn which of two files is simpler: score, residual and size.
    pub fn key(&self) -> (u64, u64, u64) {
        (self.score(), self.residual(), self.bytes)
    }
}

/// One function's share of a [`Report`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionScore {
    pub(crate) name: Name<'static>,
    pub(crate) span: Span,
    pub(crate) sums: Sums,
}

impl FunctionScore {
    /// The function's name.
    pub fn name(&self) -> &Name<'static> {
        &self.name
    }

    /// The function's document, from its first key.
    pub fn span(&self) -> Span {
        self.span
    }

    /// The function's score.
    pub fn score(&self) -> u64 {
        self.sums.parts.total()
    }

    /// The score, by part of the formula.
    pub fn parts(&self) -> &Parts {
        &self.sums.parts
    }

    /// The function's share of the residual.
    pub fn residual(&self) -> u64 {
        self.sums.residual.total()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sums {
    pub parts: Parts,
    pub residual: ResidualParts,
}

impl Tally for Sums {
    #[inline(always)]
    fn add(&mut self, reason: Reason, cost: u64) {
        self.parts.add(reason.part(), cost);
    }

    #[inline(always)]
    fn add_residual(&mut self, part: ResidualPart, count: u64) {
        self.residual.add(part, count);
    }
}
