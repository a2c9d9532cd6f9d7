//! The `__remarks` section of a Mach-O object, which names the file that has the remarks, and may
//! hold their strings.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;

use crate::{Error, ErrorKind, Format};

/// How a section for YAML remarks starts. One for a bitstream is a bitstream.
pub(crate) const YAML_MAGIC: &[u8] = b"REMARKS\0";

/// Whether the file that a section names is read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Following {
    Refused,
    Allowed,
    Done,
}

impl Following {
    /// Opens the file at `path`, which must hold remarks in `format`. Returns its start and the rest.
    pub fn open(&mut self, path: &[u8], format: Format) -> Result<(Vec<u8>, File), Error> {
        let path = path_from(path);
        let error = |kind, detail: String| {
            let message = format!("this file only points to the remarks in {path:?}");
            Error::new(kind, message).with_detail(detail)
        };
        if std::mem::replace(self, Self::Done) != Self::Allowed {
            return Err(error(ErrorKind::Unsupported, "read that file instead".into()));
        }
        let open = || {
            // A pipe or a device might never end.
            if !fs::metadata(&path)?.is_file() {
                return Err(io::Error::other("not a regular file"));
            }
            let (mut start, mut file) = (Vec::new(), File::open(&path)?);
            file.by_ref().take(4096).read_to_end(&mut start)?;
            Ok((start, file))
        };
        let (start, file) = open().map_err(|cause| error(ErrorKind::Io, cause.to_string()))?;
        if Format::detect(&start) != Some(format) && !start.is_empty() {
            return Err(error(ErrorKind::Malformed, "that file holds something else".into()));
        }
        Ok((start, file))
    }
}

#[cfg(unix)]
fn path_from(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
fn path_from(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// The string table and the path in a section for YAML. Only `yaml-strtab` has any strings.
pub(crate) fn split_yaml(section: &[u8]) -> Result<(&[u8], &[u8]), Error> {
    let split = || {
        let (version, rest) = section[YAML_MAGIC.len()..].split_first_chunk()?;
        let (len, rest) = rest.split_first_chunk()?;
        let (table, path) = rest.split_at_checked(u64::from_le_bytes(*len).try_into().ok()?)?;
        Some((u64::from_le_bytes(*version), table, path.strip_suffix(b"\0")?))
    };
    match split() {
        Some((0, table, path)) => Ok((table, path)),
        Some((version, ..)) => {
            Err(Error::new(ErrorKind::Unsupported, format!("unknown remark version {version}")))
        }
        None => Err(Error::new(ErrorKind::Malformed, "the remarks section is cut short")),
    }
}
