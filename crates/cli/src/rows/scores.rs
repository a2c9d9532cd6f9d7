//! A module's scores, as every command that scores gives them and as a baseline saves them.

use std::path::{Path, PathBuf};

use irscore::analysis::InstructionCounter;
use irscore::{FunctionScore, Key, Name, Parts, Report};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Counts;
use crate::diagnostic::Diagnostic;
use crate::selection::Naming;
use crate::work::Loaded;

/// The row of `score --total`, which other rows extend.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Totals {
    #[serde(serialize_with = "lossy")]
    pub path: PathBuf,
    pub llvm: String,
    pub score: u64,
    pub exact: bool,
    pub residual: u64,
    pub bytes: u64,
    pub module_level: u64,
    pub parts: Counts,
    pub residual_parts: Counts,
    /// Why the score is not exact.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Diagnostic>,
}

/// The row of `score`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scores {
    #[serde(flatten)]
    pub totals: Totals,
    #[serde(default)]
    pub functions: Vec<FunctionScores>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FunctionScores {
    #[serde(serialize_with = "spelled", deserialize_with = "name")]
    pub name: Name<'static>,
    pub score: u64,
    pub residual: u64,
    pub declaration: bool,
    pub parts: Counts,
    /// Its instructions by opcode, if they were counted.
    #[serde(skip)]
    pub opcodes: Option<Counts>,
}

impl Totals {
    pub fn of(loaded: &Loaded<'_>) -> Self {
        Self::of_report(loaded.path, &Report::of(loaded.module))
    }

    pub fn of_report(path: &Path, report: &Report) -> Self {
        let residual_parts = report.residual_parts().iter().map(|(part, n)| (part.name(), n));
        Self {
            path: path.into(),
            llvm: report.release().name().into(),
            score: report.score(),
            exact: report.is_exact(),
            residual: report.residual(),
            bytes: report.bytes(),
            module_level: report.module_level(),
            parts: named(report.parts()),
            residual_parts: residual_parts.collect(),
            notes: report.notes().iter().map(Diagnostic::note).collect(),
        }
    }

    /// What to compare to learn which of two modules is simpler.
    pub fn key(&self) -> Key {
        Key::new(self.score, self.residual, self.bytes)
    }
}

impl Scores {
    pub fn of(loaded: &Loaded<'_>) -> Self {
        let report = Report::of(loaded.module);
        let function = |it: &FunctionScore| FunctionScores {
            name: it.name().clone(),
            score: it.score(),
            residual: it.residual(),
            declaration: it.is_declaration(),
            parts: named(it.parts()),
            opcodes: None,
        };
        let functions = report.functions().iter().map(function).collect();
        Self { totals: Totals::of_report(loaded.path, &report), functions }
    }

    /// The scores, with the opcodes of the functions that `--function` picks.
    pub fn with_opcodes(loaded: &Loaded<'_>, naming: &Naming) -> Self {
        let mut scores = Self::of(loaded);
        for (row, function) in scores.functions.iter_mut().zip(loaded.module.functions()) {
            if naming.is_filtering() && naming.matches(&row.name) {
                let mut counter = InstructionCounter::new();
                counter.add_function(function);
                let used = counter.opcodes().filter(|&(_, count)| count > 0);
                row.opcodes = Some(used.map(|(opcode, count)| (opcode.name(), count)).collect());
            }
        }
        scores
    }

    /// Whether the functions add up. A baseline may have been saved with `--total` or a filter.
    pub fn has_every_function(&self) -> bool {
        let sum: u128 = self.functions.iter().map(|it| u128::from(it.score)).sum();
        sum + u128::from(self.totals.module_level) == u128::from(self.totals.score)
    }
}

impl From<Totals> for Scores {
    fn from(totals: Totals) -> Self {
        Self { totals, functions: Vec::new() }
    }
}

fn named(parts: &Parts) -> Counts {
    parts.iter().map(|(part, amount)| (part.name(), amount)).collect()
}

fn lossy<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

fn spelled<S: Serializer>(name: &Name<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(name)
}

fn name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Name<'static>, D::Error> {
    let text = String::deserialize(deserializer)?;
    Ok(text.parse().map_or_else(|_| Name::from_text(text.into_bytes().into()), Name::from_number))
}
