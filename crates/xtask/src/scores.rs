//! Records what LLVM makes of the fixtures, so that the tests need no LLVM.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;

use crate::oracle::{self, Answer};
use crate::project;

/// Rewrites `scores.tsv`, `functions.tsv` and `debug/edits.tsv` under `fixtures`.
pub fn regenerate() -> Result<()> {
    let fixtures = project::path("fixtures");
    let name = |file: &Path| file.strip_prefix(&fixtures).unwrap_or(file).display().to_string();
    let mut compiled = project::modules(&fixtures.join("compiled"))?;
    compiled.extend(project::modules(&fixtures.join("demo"))?);
    let files = [project::modules(&fixtures.join("cases"))?, compiled.clone()].concat();

    let mut header = String::from("case");
    let mut rows: Vec<String> = files.iter().map(|file| name(file)).collect();
    for release in oracle::RELEASES {
        write!(header, "\t{release}")?;
        for (row, answer) in rows.iter_mut().zip(oracle::score(release, &files)?) {
            write!(row, "\t{answer}")?;
        }
    }
    project::write("fixtures/scores.tsv", &format!("{header}\n{}\n", rows.join("\n")))?;

    let mut table = format!("case\tfunction\t{}\n", oracle::NEWEST);
    for (file, answer) in compiled.iter().zip(oracle::score(oracle::NEWEST, &compiled)?) {
        let Answer::Scored(_, functions) = answer else {
            anyhow::bail!("LLVM {} refuses {}: {answer}", oracle::NEWEST, name(file));
        };
        for function in functions {
            writeln!(table, "{}\t{}\t{}", name(file), function.name, function.score)?;
        }
    }
    project::write("fixtures/functions.tsv", &table)?;
    record_edits()
}

/// Each row has a part of `sound.ll`, what replaces it, a warning, and then the scores.
fn record_edits() -> Result<()> {
    const TABLE: &str = "fixtures/debug/edits.tsv";
    let (sound, table) = (project::read("fixtures/debug/sound.ll")?, project::read(TABLE)?);
    let rows: Vec<Vec<_>> = table.lines().map(|row| row.split('\t').take(3).collect()).collect();
    let modules: Vec<_> = rows[1..].iter().map(|row| sound.replacen(row[0], row[1], 1)).collect();
    let mut rows: Vec<_> = rows.iter().map(|row| row.join("\t")).collect();
    for (release, answers) in oracle::RELEASES.zip(oracle::score_everywhere(&modules)?) {
        write!(rows[0], "\t{release}")?;
        for (row, answer) in rows[1..].iter_mut().zip(answers) {
            write!(row, "\t{answer}")?;
        }
    }
    project::write(TABLE, &(rows.join("\n") + "\n"))
}
