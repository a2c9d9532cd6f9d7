//! Records what each release's verifier says of the modules in the verifier's tests.

#[path = "../../verify/tests/rules/mod.rs"]
mod rules;

use anyhow::Result;

use crate::oracle::{self, Answer};
use crate::project;

const FOLDER: &str = "crates/verify/tests/rules";

/// Rewrites the verdicts in the files of these names, or in all, and lists those that change.
pub fn regenerate(names: &[&str]) -> Result<()> {
    for entry in std::fs::read_dir(project::path(FOLDER))? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        if file.strip_suffix(".txt").is_some_and(|it| names.is_empty() || names.contains(&it)) {
            record(&format!("{FOLDER}/{file}"))?;
        }
    }
    Ok(())
}

fn record(path: &str) -> Result<()> {
    let text = project::read(path)?;
    let rows = rules::rows(&text);
    let modules: Vec<_> = rows.iter().map(|row| row.module.clone()).collect();
    let answers = oracle::score_everywhere(&modules)?;
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    for (at, row) in rows.iter().enumerate() {
        let verdicts: String = answers.iter().map(|of_release| verdict(&of_release[at])).collect();
        if !verdicts.starts_with(row.verdicts) {
            println!("{} became {verdicts}: {}: {}", row.verdicts, row.title, row.fillings);
        }
        lines[row.line] = format!("> {verdicts}  {}", row.fillings).trim_end().to_owned();
    }
    project::write(path, &(lines.join("\n") + "\n"))
}

fn verdict(answer: &Answer) -> char {
    match answer {
        Answer::Scored(..) => '+',
        Answer::Syntax => '-',
        Answer::Invalid => 'x',
    }
}
