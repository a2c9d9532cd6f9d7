//! Maps a large file, and notices if another process changes it meanwhile.
//!
//! Reducers rewrite files all the time. A rewrite shows in the file's size or time stamp afterwards.
//! Touching a page that a truncation took away raises SIGBUS, which ends the run as an I/O error.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::time::SystemTime;

use memmap2::Mmap;

/// A file's contents, mapped into memory.
pub struct Mapping<'f> {
    file: &'f File,
    stamp: (u64, SystemTime),
    map: Mmap,
}

impl<'f> Mapping<'f> {
    pub fn new(file: &'f File) -> io::Result<Self> {
        #[cfg(unix)]
        exit_on_bus_error();
        let stamp = stamp(file)?;
        // SAFETY: no mapping of a shared file can rule out that the bytes change. The readers index
        // them with bounds checks, and `check_unchanged` discards what was made of changed bytes.
        let map = unsafe { Mmap::map(file) }?;
        Ok(Self { file, stamp, map })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.map
    }

    /// Fails if the file was written since it was mapped.
    pub fn check_unchanged(self) -> io::Result<()> {
        if stamp(self.file)? == self.stamp {
            Ok(())
        } else {
            Err(io::Error::other("the file changed while it was being read"))
        }
    }
}

fn stamp(file: &File) -> io::Result<(u64, SystemTime)> {
    let metadata = file.metadata()?;
    Ok((metadata.len(), metadata.modified()?))
}

#[cfg(unix)]
fn exit_on_bus_error() {
    extern "C" fn handle(_signal: libc::c_int) {
        const MESSAGE: &str = "irscore: a file changed while it was being read\n";
        // SAFETY: both calls are allowed in a signal handler, and the pointer and length agree.
        unsafe {
            libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
            libc::_exit(crate::status::Status::Trouble as libc::c_int);
        }
    }
    // SAFETY: the handler has the signature that `signal` expects, and never returns.
    unsafe { libc::signal(libc::SIGBUS, handle as *const () as libc::sighandler_t) };
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_file_cut_short_within_its_last_page_is_noticed() {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(b"@a = global i8 0\n@b = global i8 0\n").unwrap();
        assert!(Mapping::new(&file).unwrap().check_unchanged().is_ok());

        let mapping = Mapping::new(&file).unwrap();
        file.set_len(17).unwrap();
        assert!(mapping.check_unchanged().is_err());
    }
}
