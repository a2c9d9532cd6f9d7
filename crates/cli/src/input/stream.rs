//! Inputs that are read a piece at a time, and so may be of any size.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};

use super::{Input, read_all};
use crate::diagnostic::Failure;

/// An input whose first bytes have been read, to tell what it holds.
pub struct Stream<'i> {
    input: &'i Input,
    bytes: io::Chain<Cursor<Vec<u8>>, Box<dyn Read>>,
}

/// An input that can be read more than once.
pub trait Rewindable: Read + Seek {}

impl<T: Read + Seek> Rewindable for T {}

impl Input {
    pub fn stream(&self) -> io::Result<Stream<'_>> {
        let mut rest = self.reader()?;
        let mut start = Vec::new();
        while !tells_its_kind(&start) {
            let more = start.len().max(4096) as u64;
            if rest.by_ref().take(more).read_to_end(&mut start)? < more as usize {
                // A terminal would wait for a second end of input.
                rest = Box::new(io::empty());
                break;
            }
        }
        Ok(Stream { input: self, bytes: Cursor::new(start).chain(rest) })
    }

    /// Opens a file, or copies a pipe: to memory if it is short, else to a temporary file.
    pub fn rewindable(&self) -> Result<Box<dyn Rewindable>, Failure> {
        self.fault.clone().map_or(Ok(()), Err)?;
        if self.is_regular_file() {
            return Ok(Box::new(File::open(&self.path)?));
        }
        let mut copy = tempfile::spooled_tempfile(4 << 20);
        io::copy(&mut self.reader()?, &mut copy)?;
        copy.rewind()?;
        Ok(Box::new(copy))
    }

    fn reader(&self) -> io::Result<Box<dyn Read>> {
        if self.container().is_some() {
            let bitcode = self.read().map_err(|it| io::Error::other(it.diagnostic.message))?;
            return Ok(Box::new(Cursor::new(bitcode)));
        }
        Ok(if self.is_stdin() { Box::new(io::stdin()) } else { Box::new(File::open(&self.path)?) })
    }

    fn is_regular_file(&self) -> bool {
        !self.is_stdin() && self.path.is_file()
    }
}

/// Whether a few words have followed any white space, comments and empty documents of YAML.
fn tells_its_kind(start: &[u8]) -> bool {
    let lines =
        start[irscore_ir::text_start(start)..].split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let said = lines.filter(|&line| !matches!(line, [b'#', ..] | b"---" | b"..."));
    said.map(<[u8]>::len).sum::<usize>() >= 256
}

impl Stream<'_> {
    /// The input's first bytes, enough to tell what it holds.
    pub fn start(&self) -> &[u8] {
        self.bytes.get_ref().0.get_ref()
    }

    /// As [`Input::with_bytes`], for a stream from which nothing has been read.
    pub fn with_bytes<T>(
        self,
        work: impl FnOnce(&[u8]) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        if self.input.is_regular_file() {
            return self.input.with_bytes(work);
        }
        work(&read_all(self.bytes, 0)?)
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.bytes.read(buffer)
    }
}
