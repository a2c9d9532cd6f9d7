//! Reads the two command lines that scripts run thousands of times, without clap.
//!
//! On a small file, building clap's tables takes longer than scoring. At the first surprise the line
//! is left to clap, and a test holds every line that is taken here to clap's reading of it.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use clap::ValueEnum;
use irscore::Release;

use crate::commands::{Command, score, test};
use crate::reading::{self, Reading};

/// `score [--total] [--llvm N] PATH...` or `test [--fine] [--llvm N] A OP B`.
pub fn recognise(words: &[OsString]) -> Option<Command> {
    let [_, command, rest @ ..] = words else { return None };
    match command.to_str()? {
        "score" => {
            let (total, reading, operands) = options(rest, "--total")?;
            let paths = operands.iter().map(|word| path(word)).collect::<Option<Vec<_>>>()?;
            (!paths.is_empty()).then(|| Command::Score(score::Args::plain(paths, total, reading)))
        }
        "test" => {
            let (fine, reading, [a, op, b]) = options(rest, "--fine")? else { return None };
            let op = test::Operator::from_str(op.to_str()?, false).ok()?;
            Some(Command::Test(test::Args { a: path(a)?, op, b: path(b)?, fine, reading }))
        }
        _ => None,
    }
}

/// Reads the options at the front. Gives whether `switch` is among them, and the words after them.
fn options<'w>(mut words: &'w [OsString], switch: &str) -> Option<(bool, Reading, &'w [OsString])> {
    let (mut is_on, mut named) = (false, None);
    loop {
        match words {
            [word, rest @ ..] if word == switch => (is_on, words) = (true, rest),
            [word, name, rest @ ..] if word == "--llvm" => {
                (named, words) = (Some(release(name)?), rest)
            }
            _ => break,
        }
    }
    let release = match (named, reading::release_variable().and_then(env::var_os)) {
        (None, Some(name)) => release(&name)?,
        _ => named.unwrap_or_default(),
    };
    Some((is_on, Reading::by(release), words))
}

fn release(name: &OsStr) -> Option<Release> {
    Release::ALL.iter().copied().find(|release| release.name() == name)
}

fn path(word: &OsStr) -> Option<PathBuf> {
    (!matches!(word.as_encoded_bytes(), [] | [b'-', _, ..])).then(|| word.into())
}

#[cfg(test)]
mod tests {
    use clap::{ColorChoice, Parser};

    use super::*;
    use crate::arguments::Arguments;

    fn describe(command: &Command) -> String {
        match command {
            Command::Score(args) => format!("{args:?}"),
            Command::Test(args) => format!("{args:?}"),
            _ => panic!("no other command has a shortcut"),
        }
    }

    #[test]
    fn clap_reads_every_line_that_is_taken_in_the_same_way() {
        const WORDS: [&str; 11] =
            ["--total", "--fine", "--llvm", "19", "a.ll", "-", "", "-le", "-LE", "--", "help"];
        let mut lines = vec![vec!["irscore", "score"], vec!["irscore", "test"]];
        let mut taken = 0;
        for _ in 0..5 {
            let longer = |line: &Vec<_>| WORDS.map(|word| [&line[..], &[word]].concat());
            lines = lines.iter().flat_map(longer).collect();
            for line in &lines {
                let words: Vec<_> = line.iter().map(OsString::from).collect();
                let Some(command) = recognise(&words) else { continue };
                let by_clap = Arguments::try_parse_from(words).unwrap();
                assert_eq!(describe(&command), describe(&by_clap.command), "{line:?}");
                assert_eq!(by_clap.color, ColorChoice::default());
                taken += 1;
            }
        }
        assert!(taken > 1000);
    }
}
