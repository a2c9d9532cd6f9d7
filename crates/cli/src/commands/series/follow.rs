//! `--follow`: prints a log's rows as they are written.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::thread;
use std::time::Duration;

use super::Args;
use super::history::History;
use crate::diagnostic::Failure;
use crate::log;
use crate::output::{Format, Output};
use crate::status::Stop;

const PAUSE: Duration = Duration::from_millis(200);

/// Ends only when the log cannot be read, or the output written.
pub fn run(args: &Args, path: &Path, out: &mut Output) -> Result<(), Stop> {
    if args.plots_only() || path.as_os_str() == "-" {
        return Err(Stop::Usage("with --follow, --log and --plot take files, not '-'".into()));
    }
    if !path.exists() {
        out.caution("waiting for the log to be made")?;
    }
    let (mut history, mut offset, mut line) = (History::new(args.format), 0, 1);
    loop {
        let piece = match whole_lines(path, offset) {
            Ok(piece) => piece,
            Err(failure) => return Ok(out.fail(path, &failure, Format::Text)?),
        };
        if !piece.is_empty() {
            let first = history.len();
            history.add_log(path, &piece, line, out)?;
            offset += piece.len() as u64;
            line += memchr::memchr_iter(b'\n', &piece).count() as u64;
            args.draw(&history, out)?;
            args.rows(out, &history, first)?;
            out.flush()?;
        }
        thread::sleep(PAUSE);
    }
}

/// What the log holds past `offset`, less a row that is still being written.
fn whole_lines(path: &Path, offset: u64) -> Result<Vec<u8>, Failure> {
    let mut file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound && offset == 0 => {
            return Ok(Vec::new());
        }
        file => file?,
    };
    if file.metadata()?.len() < offset {
        return Err(io::Error::other("the log has been cut short").into());
    }
    let mut piece = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.read_to_end(&mut piece)?;
    if offset == 0 {
        log::check(&piece)?;
    }
    piece.truncate(memchr::memrchr(b'\n', &piece).map_or(0, |end| end + 1));
    Ok(piece)
}
