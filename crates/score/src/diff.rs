//! What changed between two reports.

use foldhash::HashMap;
use irscore_ir::{Name, named_enum};

use crate::{FunctionScore, Part, Report, ResidualPart};

/// The change from one report to another. A negative delta means simpler.
#[derive(Clone, Copy, Debug)]
pub struct Diff<'r> {
    before: &'r Report,
    after: &'r Report,
}

fn delta(before: u64, after: u64) -> i64 {
    after.wrapping_sub(before).cast_signed()
}

impl<'r> Diff<'r> {
    /// Compares two reports, which should be of one release.
    pub fn new(before: &'r Report, after: &'r Report) -> Self {
        Self { before, after }
    }

    /// The first report.
    pub fn before(self) -> &'r Report {
        self.before
    }

    /// The second report.
    pub fn after(self) -> &'r Report {
        self.after
    }

    /// The change in score.
    pub fn delta(self) -> i64 {
        delta(self.before.score(), self.after.score())
    }

    /// The change in residual.
    pub fn residual_delta(self) -> i64 {
        delta(self.before.residual(), self.after.residual())
    }

    /// The change in each part of the score, zeros included.
    pub fn parts(self) -> impl Iterator<Item = (Part, i64)> {
        let after = self.after.parts();
        self.before.parts().iter().map(|(part, before)| (part, delta(before, after.get(part))))
    }

    /// The change in each part of the residual, zeros included.
    pub fn residual_parts(self) -> impl Iterator<Item = (ResidualPart, i64)> {
        let after = self.after.residual_parts();
        self.before
            .residual_parts()
            .iter()
            .map(|(part, before)| (part, delta(before, after.get(part))))
    }

    /// Every function, paired by name: those of `before` in its order, then the added ones.
    pub fn functions(self) -> Vec<FunctionDiff<'r>> {
        let (before, after) = (self.before.functions(), self.after.functions());
        // An undeclared intrinsic can stand for several functions under one name.
        let mut by_name: HashMap<&Name<'_>, Vec<usize>> = HashMap::default();
        for (index, function) in after.iter().enumerate().rev() {
            by_name.entry(function.name()).or_default().push(index);
        }
        let mut unpaired: Vec<_> = after.iter().map(Some).collect();
        let mut diffs = Vec::with_capacity(before.len());
        for function in before {
            let name = function.name();
            let after = by_name.get_mut(name).and_then(Vec::pop).and_then(|at| unpaired[at].take());
            diffs.push(FunctionDiff { name, before: Some(function), after });
        }
        let added = unpaired.into_iter().flatten();
        diffs.extend(added.map(|it| FunctionDiff {
            name: it.name(),
            before: None,
            after: Some(it),
        }));
        diffs
    }
}

/// One function's change.
#[derive(Clone, Copy, Debug)]
pub struct FunctionDiff<'r> {
    name: &'r Name<'static>,
    before: Option<&'r FunctionScore>,
    after: Option<&'r FunctionScore>,
}

named_enum! {
    /// What happened to a function.
    pub enum Change {
        /// It is only in the second module.
        Added = "added",
        /// It is only in the first.
        Removed = "removed",
        /// A part of its score differs, or its residual does.
        Changed = "changed",
        /// Its numbers are the same.
        Unchanged = "unchanged",
    }
}

impl<'r> FunctionDiff<'r> {
    /// The function's name.
    pub fn name(self) -> &'r Name<'static> {
        self.name
    }

    /// Its score in the first module, unless it was added.
    pub fn before(self) -> Option<&'r FunctionScore> {
        self.before
    }

    /// Its score in the second module, unless it was removed.
    pub fn after(self) -> Option<&'r FunctionScore> {
        self.after
    }

    /// The change in its score.
    pub fn delta(self) -> i64 {
        let score = |side: Option<&FunctionScore>| side.map_or(0, FunctionScore::score);
        delta(score(self.before), score(self.after))
    }

    /// What happened to it.
    pub fn change(self) -> Change {
        match (self.before, self.after) {
            (None, _) => Change::Added,
            (_, None) => Change::Removed,
            (Some(a), Some(b)) if a.parts() == b.parts() && a.residual() == b.residual() => {
                Change::Unchanged
            }
            _ => Change::Changed,
        }
    }
}
