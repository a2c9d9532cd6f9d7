//! What a failed gate says: the changes that moved the total most.

use std::io::{self, Write};
use std::path::PathBuf;

use irscore::Name;

use crate::escape;
use crate::output::table::{Cell, Label, Table};
use crate::output::{Output, style, words};
use crate::rows::{Difference, Matching, Scores};
use crate::selection::Naming;

/// How many changes are listed.
const MAX_CULPRITS: usize = 10;

/// A function, or the rest of a file, whose score changed.
pub struct Culprit {
    file: Option<PathBuf>,
    function: Option<Name<'static>>,
    scores: [Option<u64>; 2],
    delta: i64,
}

impl Culprit {
    /// What changed in one pair of modules.
    pub fn all(file: Option<PathBuf>, difference: &Difference) -> impl Iterator<Item = Self> {
        let functions = difference.functions(Matching::Demangled);
        let rest = |it: &Scores| {
            if functions.is_empty() { it.totals.score } else { it.totals.module_level }
        };
        let rest = (None, difference.sides(rest), difference.delta(rest));
        let functions = functions.into_iter().map(|it| (Some(it.name), it.scores(), it.delta()));
        let changed = functions.chain([rest]).filter(|(.., delta)| *delta != 0);
        changed.map(move |(name, scores, delta)| Self {
            file: file.clone(),
            function: name.cloned(),
            scores,
            delta,
        })
    }

    /// Lists the largest changes that go the way of the total's.
    pub fn write(
        out: &mut Output,
        mut all: Vec<Self>,
        [before, after]: [u64; 2],
    ) -> io::Result<()> {
        let direction = if after < before { -1 } else { 1 };
        all.retain(|it| it.delta.signum() == direction);
        all.sort_by_key(|it| std::cmp::Reverse(it.delta.unsigned_abs()));
        if all.is_empty() {
            return Ok(());
        }
        let title = if direction > 0 { "what grew most" } else { "what shrank most" };
        let mut table = Table::new(["before", "after", "change"], title);
        for it in all.iter().take(MAX_CULPRITS) {
            let file = it.file.as_deref().map(|path| escape::path(path).into_owned());
            let function = it.function.as_ref().map(|name| Naming::default().label(name));
            let label = file.into_iter().chain(function).reduce(|file, it| format!("{file}: {it}"));
            table.row(
                Cell::before_and_after(it.scores),
                Label::new(label.unwrap_or("the module".into())),
            );
        }
        let total = Label::new(format!("total: {}", words::verdict(before, after)));
        table.row(Cell::before_and_after([Some(before), Some(after)]), total.styled(style::STRONG));
        writeln!(out)?;
        table.write(out)
    }
}
