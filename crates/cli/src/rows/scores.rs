//! A module's scores, as every command that scores gives them and as a baseline saves them.

use std::path::{Path, PathBuf};

use irscore::{FunctionScore, Key, Name, Parts, Release, Report, mir};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Counts, opcodes};
use crate::diagnostic::Diagnostic;
use crate::selection::Naming;
use crate::status::Stop;
use crate::work::{Content, Loaded};

/// Which of llvm-reduce's two scores a module has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    Ir,
    Mir,
}

impl Language {
    fn is_ir(&self) -> bool {
        *self == Self::Ir
    }
}

/// The language of the scores that a command has compared so far.
#[derive(Clone, Copy, Default)]
pub struct Scale(Option<Language>);

impl Scale {
    /// Refuses a module that does not compare with the earlier ones. An empty file suits any.
    pub fn admit(&mut self, language: Language, bytes: u64) -> Result<(), Stop> {
        if bytes > 0 && *self.0.get_or_insert(language) != language {
            let message =
                "cannot compare Machine IR with LLVM IR: their scores are on different scales";
            return Err(Stop::Usage(message.into()));
        }
        Ok(())
    }

    pub fn language(self) -> Language {
        self.0.unwrap_or_default()
    }
}

/// The row of `score --total`, which other rows extend.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Totals {
    #[serde(serialize_with = "lossy")]
    pub path: PathBuf,
    pub llvm: String,
    #[serde(default, skip_serializing_if = "Language::is_ir")]
    pub input: Language,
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
        match loaded.content {
            Content::Ir(module) => {
                Self::of_report(loaded.path, &Report::of(module), module.source())
            }
            Content::Mir(machine) => Self::of_mir(loaded.path, &machine.report),
        }
    }

    pub fn of_report(path: &Path, report: &Report, source: &[u8]) -> Self {
        let residual_parts = report.residual_parts().iter().map(|(part, n)| (part.name(), n));
        Self {
            path: path.into(),
            llvm: report.release().name().into(),
            input: Language::Ir,
            score: report.score(),
            exact: report.is_exact(),
            residual: report.residual(),
            bytes: report.bytes(),
            module_level: report.module_level(),
            parts: named(report.parts()),
            residual_parts: residual_parts.collect(),
            notes: Diagnostic::notes(report.notes(), source),
        }
    }

    fn of_mir(path: &Path, report: &mir::Report) -> Self {
        Self {
            path: path.into(),
            llvm: report.release().name().into(),
            input: Language::Mir,
            score: report.score(),
            exact: report.is_exact(),
            residual: report.residual(),
            bytes: report.bytes(),
            module_level: 0,
            parts: named_mir(report.parts()),
            residual_parts: report.residual_parts().iter().map(|(it, n)| (it.name(), n)).collect(),
            notes: Diagnostic::notes(report.notes(), &[]),
        }
    }

    /// What to compare to learn which of two modules is simpler.
    /// The release that it was read as. A saved row can name one that this build does not know.
    pub fn release(&self) -> Option<Release> {
        self.llvm.parse().ok()
    }

    pub fn key(&self) -> Key {
        Key::new(self.score, self.residual, self.bytes)
    }
}

impl Scores {
    pub fn of(loaded: &Loaded<'_>) -> Self {
        match loaded.content {
            Content::Ir(module) => {
                Self::of_report(loaded.path, &Report::of(module), module.source())
            }
            Content::Mir(machine) => Self::of_mir(loaded.path, &machine.report),
        }
    }

    fn of_report(path: &Path, report: &Report, source: &[u8]) -> Self {
        let function = |it: &FunctionScore| FunctionScores {
            name: it.name().clone(),
            score: it.score(),
            residual: it.residual(),
            declaration: it.is_declaration(),
            parts: named(it.parts()),
            opcodes: None,
        };
        let functions = report.functions().iter().map(function).collect();
        Self { totals: Totals::of_report(path, report, source), functions }
    }

    fn of_mir(path: &Path, report: &mir::Report) -> Self {
        let function = |it: &mir::FunctionScore| FunctionScores {
            name: it.name().clone(),
            score: it.score(),
            residual: it.residual(),
            declaration: false,
            parts: named_mir(it.parts()),
            opcodes: None,
        };
        let functions = report.functions().iter().map(function).collect();
        Self { totals: Totals::of_mir(path, report), functions }
    }

    /// The scores, with the opcodes of the functions that `--function` picks.
    pub fn with_opcodes(loaded: &Loaded<'_>, naming: &Naming) -> Self {
        let mut scores = Self::of(loaded);
        if naming.is_filtering() {
            let counted = opcodes(loaded, |name| naming.matches(name));
            scores.functions.iter_mut().zip(counted).for_each(|(it, opcodes)| it.opcodes = opcodes);
        }
        scores
    }

    /// Whether the functions add up. A baseline may have been saved with `--total` or a filter.
    pub fn has_every_function(&self) -> bool {
        let sum: u128 = self.functions.iter().map(|it| u128::from(it.score)).sum();
        sum + u128::from(self.totals.module_level) == u128::from(self.totals.score)
    }
}

fn named(parts: &Parts) -> Counts {
    parts.iter().map(|(part, amount)| (part.name(), amount)).collect()
}

fn named_mir(parts: &mir::Parts) -> Counts {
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
