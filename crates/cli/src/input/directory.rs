//! Lists the files that a directory stands for.

use std::cmp::Ordering;
use std::path::Path;

use glob::{MatchOptions, Pattern};
use walkdir::WalkDir;

use super::Input;
use crate::diagnostic::{Failure, Kind};

/// Which files a command reads, unless `--glob` says: those with the endings of the first group
/// that the directory has any of.
pub type Endings = &'static [&'static [&'static str]];

pub const MODULES: Endings = &[&[".ll"], &[".bc"], &[".mir"]];
pub const REMARKS: Endings = &[&[".opt.yaml", ".opt.bitstream"], &[".yaml", ".bitstream"]];

#[derive(Debug, Default, clap::Args)]
pub struct Globs {
    /// Which files a directory stands for, by name or by the path below it
    #[arg(long, value_name = "PATTERN", value_parser = Pattern::new, display_order = 80)]
    glob: Vec<Pattern>,
}

impl Globs {
    /// The chosen files under `root` in natural order. There is a failing input for each directory
    /// that cannot be listed, and for `root` if nothing is found.
    pub fn files_under(&self, root: &Path, endings: Endings) -> Vec<Input> {
        let (files, mut found) = walk(root);
        let those = |is_chosen: &dyn Fn(&Path) -> bool| -> Vec<Input> {
            let chosen = files.iter().filter(|file| is_chosen(file.path()));
            // Opening a named pipe would block. A dangling link is kept, to be reported.
            let chosen = chosen.filter(|it| it.file_type().is_file() || is_file_or_gone(it.path()));
            chosen.map(|file| Input::new(file.path())).collect()
        };
        if self.glob.is_empty() {
            let mut groups = endings.iter().map(|group| those(&|path| ends_in(path, group)));
            found.extend(groups.find(|group| !group.is_empty()).unwrap_or_default());
        } else {
            found.extend(those(&|path| self.matches(path.strip_prefix(root).unwrap_or(path))));
        }
        if found.is_empty() {
            let message = match (&self.glob[..], &endings.concat()[..]) {
                ([], [most @ .., last]) => {
                    format!("the directory holds no {} or {last} file", most.join(", "))
                }
                _ => "the directory holds no file that matches --glob".into(),
            };
            found.push(Input::failing(root, Failure::new(Kind::Io, message)));
        }
        found.sort_by(|a, b| natural_order(a.path(), b.path()));
        found
    }

    fn matches(&self, below: &Path) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let names = [below.as_os_str(), below.file_name().unwrap_or_default()];
        let matches = |name: &str| self.glob.iter().any(|it| it.matches_with(name, options));
        names.iter().any(|name| matches(&name.to_string_lossy()))
    }
}

/// What is under `root`, and what could not be listed. Links to directories are not followed.
fn walk(root: &Path) -> (Vec<walkdir::DirEntry>, Vec<Input>) {
    let (mut entries, mut unlisted) = (Vec::new(), Vec::new());
    for entry in WalkDir::new(root) {
        match entry {
            Ok(entry) => entries.push(entry),
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                let cause = error.into_io_error().unwrap_or(std::io::ErrorKind::Other.into());
                unlisted.push(Input::failing(path, cause.into()));
            }
        }
    }
    (entries, unlisted)
}

fn is_file_or_gone(path: &Path) -> bool {
    path.metadata().ok().is_none_or(|target| target.is_file())
}

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    endings.iter().any(|ending| name.len() > ending.len() && name.ends_with(ending.as_bytes()))
}

/// Orders paths as people do, with `9.ll` before `10.ll`.
///
/// Rows and step numbers follow this order, so it may not change, and alphanumeric-sort's differs:
/// it puts `a-g.ll` before `a.ll` and `a2.ll`.
pub fn natural_order(a: &Path, b: &Path) -> Ordering {
    let (a, b) = (a.as_os_str().as_encoded_bytes(), b.as_os_str().as_encoded_bytes());
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

/// A separator sorts first, which keeps a directory's files together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Piece<'a> {
    Separator,
    /// Before a number, so that `a.ll` precedes `a1.ll`.
    Dot,
    Number {
        length: usize,
        digits: &'a [u8],
    },
    Byte(u8),
}

fn pieces(path: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    path.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|chunk| match chunk[0] {
        b'0'..=b'9' => {
            let digits = &chunk[chunk.iter().take_while(|&&digit| digit == b'0').count()..];
            Piece::Number { length: digits.len(), digits }
        }
        b'.' => Piece::Dot,
        byte if std::path::is_separator(byte.into()) => Piece::Separator,
        byte => Piece::Byte(byte),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value_however_long() {
        let huge = "123456789012345678901234567890.ll";
        let sorted = [
            "09.ll", "9.ll", "10.ll", huge, "a/2.ll", "a/10.ll", "a.ll", "a1.ll", "a-g.ll", "b.ll",
        ];
        let mut paths = sorted;
        paths.reverse();
        paths.sort_by(|a, b| natural_order(Path::new(a), Path::new(b)));
        assert_eq!(paths, sorted);
    }
}
