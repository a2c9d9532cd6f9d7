//! The log that `track` writes and `series --log` reads.
//!
//! It is JSON Lines: each row is a `score --total` row after a `version` and a `time`. Logs are kept
//! for good, so a key may be added, but changing or removing one takes a new version, and every
//! earlier version must stay readable.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{self, Path};
use std::time::SystemTime;

use irscore::Release;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Failure, Kind};
use crate::rows::{Language, Totals};

const VERSION: u64 = 1;

/// How every row that is written begins.
const OPENING: &[u8] = br#"{"version":1,"time":""#;

/// How much of a file is looked at to tell whether it is a log.
const SAMPLE: usize = 64 << 10;

/// Whether `text` is a log: it has a row early on, or nothing but what crashes left of rows.
fn is_log(text: &[u8]) -> bool {
    let is_row = |line: &[u8]| {
        let has_keys = |row: serde_json::Value| row["version"].is_u64() && row["llvm"].is_string();
        line.starts_with(OPENING) || serde_json::from_slice(line).is_ok_and(has_keys)
    };
    let is_torn = |line: &[u8]| OPENING.starts_with(line.split(|&b| b == 0).next().unwrap_or(line));
    let lines = || split(&text[..text.len().min(SAMPLE)], 1).map(|(line, _)| line);
    lines().next().is_none_or(opens_as_json) && (lines().any(is_row) || lines().all(is_torn))
}

/// A crash can leave zeros for a row.
fn opens_as_json(line: &[u8]) -> bool {
    matches!(line, [b'{' | 0, ..])
}

/// The lines that are not blank, and their numbers.
fn split(text: &[u8], first: u64) -> impl Iterator<Item = (&[u8], u64)> {
    let lines = text[irscore_ir::text_start(text)..].split(|&b| b == b'\n');
    lines.map(<[u8]>::trim_ascii).zip(first..).filter(|(line, _)| !line.is_empty())
}

/// Refuses a file that is not a log, given its start.
pub fn check(text: &[u8]) -> Result<(), Failure> {
    let refusal = || Failure::new(Kind::Malformed, "this is not a log that 'irscore track' wrote");
    is_log(text).then_some(()).ok_or_else(refusal)
}

/// The release of the first row of the log at `path`, if it has one.
pub fn release_of(path: &Path) -> Option<Release> {
    let mut start = Vec::new();
    path.is_file()
        .then(|| File::open(path).ok())??
        .take(SAMPLE as u64)
        .read_to_end(&mut start)
        .ok()?;
    let release = |line| if let Line::Row(row, _) = line { row.llvm.parse().ok() } else { None };
    lines(&start, 1).find_map(release)
}

/// The version of a row, whatever else it holds.
fn version_of(line: &[u8]) -> serde_json::Result<u64> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    serde_json::from_slice(line).map(|row: Versioned| row.version)
}

/// A log that is open for appending, perhaps in many processes at once.
pub struct Appender(File);

impl Appender {
    /// Opens or creates a log. A file that holds something else is refused, and left as it is.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::options().read(true).append(true).create(true).open(path)?;
        let mut start = Vec::new();
        (&file).take(file.metadata()?.len().min(SAMPLE as u64)).read_to_end(&mut start)?;
        if !is_log(&start) {
            return Err(io::Error::other("this is not a log of irscore's, so it is left as it is"));
        }
        Ok(Self(file))
    }

    /// Appends a row in one write, under a lock that the system lifts if the process is killed.
    /// `best_copy` is where the simplest file so far is kept, if anywhere.
    pub fn append(&mut self, totals: &Totals, best_copy: Option<&Path>) -> io::Result<()> {
        #[derive(Serialize)]
        struct Row<'a> {
            version: u64,
            time: String,
            #[serde(flatten)]
            totals: &'a Totals,
            #[serde(skip_serializing_if = "Option::is_none")]
            best_copy: Option<String>,
        }
        let best_copy = best_copy.map(path::absolute).transpose()?;
        let best_copy = best_copy.map(|path| path.to_string_lossy().into());
        self.0.lock()?;
        // Ending a torn row keeps it from taking this one with it.
        let mut text = if self.ends_in_torn_row()? { vec![b'\n'] } else { Vec::new() };
        // Taken under the lock, times are in the order of the rows.
        let time = humantime::format_rfc3339_millis(SystemTime::now()).to_string();
        serde_json::to_writer(&mut text, &Row { version: VERSION, time, totals, best_copy })?;
        text.push(b'\n');
        let written = self.0.write_all(&text);
        self.0.unlock().and(written)
    }

    fn ends_in_torn_row(&mut self) -> io::Result<bool> {
        let mut last = [b'\n'];
        if self.0.metadata()?.len() > 0 {
            self.0.seek(SeekFrom::End(-1))?;
            self.0.read_exact(&mut last)?;
        }
        Ok(last != [b'\n'])
    }
}

/// What is read of a row. Other keys are passed over.
#[derive(Deserialize)]
pub struct Row {
    #[serde(deserialize_with = "time")]
    pub time: SystemTime,
    pub path: String,
    pub llvm: String,
    pub score: u64,
    pub exact: bool,
    pub residual: u64,
    pub bytes: u64,
    #[serde(default)]
    pub input: Language,
    pub best_copy: Option<String>,
}

fn time<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<SystemTime, D::Error> {
    humantime::parse_rfc3339(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

/// One line of a log.
pub enum Line<'a> {
    /// A row, and its JSON.
    Row(Row, &'a [u8]),
    /// What a killed writer or a full disk left of a row.
    Torn(Diagnostic),
    /// A whole line that is no row, or a row of a later version.
    Bad(Failure),
}

/// The lines of a piece of a log, but for blank ones. The piece begins with line `first`.
pub fn lines(piece: &[u8], first: u64) -> impl Iterator<Item = Line<'_>> {
    split(piece, first).map(|(text, number)| line(text, number))
}

fn line(text: &[u8], number: u64) -> Line<'_> {
    let located =
        |message| Diagnostic { line: Some(number), column: Some(1), ..Diagnostic::new(message) };
    let bad = |kind, message| Line::Bad(Failure { kind, diagnostic: Box::new(located(message)) });
    if !opens_as_json(text) {
        return bad(Kind::Malformed, "expected a row of JSON".into());
    }
    let row = match version_of(text) {
        Ok(VERSION) => serde_json::from_slice(text),
        Ok(version) => {
            let message =
                format!("the row has format version {version}; this irscore reads {VERSION}");
            return bad(Kind::Unsupported, message);
        }
        Err(error) => Err(error),
    };
    match row {
        Ok(row) => Line::Row(row, text),
        Err(error) if error.is_data() => {
            let cause = error.to_string();
            let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
            bad(Kind::Malformed, format!("bad row: {cause:.100}"))
        }
        Err(_) => Line::Torn(located("passing over a torn row".into())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_cut_anywhere_is_torn() {
        let row = r#"{"version":1,"time":"2026-01-02T03:04:05.678Z","path":"é\"}.ll","llvm":"22","score":54,"exact":true,"residual":9,"bytes":212,"parts":{"flags":1}}"#;
        assert!(matches!(line(row.as_bytes(), 1), Line::Row(Row { score: 54, .. }, _)));
        for end in 1..row.len() {
            assert!(matches!(line(&row.as_bytes()[..end], 1), Line::Torn(_)), "cut at {end}");
            assert!(is_log(&row.as_bytes()[..end]), "cut at {end}");
        }
    }

    #[test]
    fn other_json_is_no_log() {
        for text in ["{\n  \"name\": \"a\"\n}\n", "{}", r#"{"version":1}"#, r#"{"llvm":"22"}"#] {
            assert!(!is_log(text.as_bytes()), "{text}");
        }
        assert!(is_log(br#"{"llvm": "22", "version": 2}"#) && is_log(b"\0\0\n") && is_log(b""));
    }
}
