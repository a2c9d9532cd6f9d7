//! Paths for the modules inside a file: `lib.a(x.o)` in an archive, `x.o(arm64)` in a universal
//! file, and `two.bc[1]` among several.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use irscore::Member;

use crate::diagnostic::{Failure, Kind};

const OPENERS: [char; 2] = ['(', '['];

/// The modules in `contents` that have paths of their own. A file that is one module has none, and
/// nor has a damaged one.
pub fn inside(contents: &[u8]) -> Vec<Member<'_>> {
    let members = irscore::is_bitcode(contents).then(|| irscore::members(contents).ok());
    let mut members = members.flatten().unwrap_or_default();
    members.retain(|member| path_of("".as_ref(), member) != Path::new(""));
    members
}

/// The path of `member`, which is in `file`.
pub fn path_of(file: &Path, member: &Member<'_>) -> PathBuf {
    let mut path = file.as_os_str().to_owned();
    for name in member.architecture().map(str::as_bytes).into_iter().chain(member.name()) {
        _ = write!(path, "({})", String::from_utf8_lossy(name));
    }
    if let Some(index) = member.index() {
        _ = write!(path, "[{index}]");
    }
    path.into()
}

/// The files that `path` would name a module of.
pub fn containers(path: &Path) -> impl Iterator<Item = &Path> {
    let text = path.to_str().filter(|text| text.ends_with([')', ']'])).unwrap_or_default();
    text.match_indices(OPENERS).map(|(end, _)| Path::new(&text[..end]))
}

/// What `path` adds to `file`, if it names one of its modules.
pub fn suffix<'p>(path: &'p Path, file: &Path) -> Option<&'p Path> {
    let rest = path.to_str()?.strip_prefix(file.to_str()?)?;
    rest.starts_with(OPENERS).then_some(rest.as_ref())
}

/// The bitcode of the module at `path`, given the contents of the `file` that it is in.
pub fn extract(path: &Path, file: &Path, contents: &[u8]) -> Result<Vec<u8>, Failure> {
    let members = irscore::members(contents).map_err(|it| Failure::refusal(&it, contents))?;
    if let Some(member) = members.iter().find(|member| path_of(file, member) == path) {
        return Ok(member.bitcode().into_owned());
    }
    let within = members.iter().map(|it| path_of(file, it)).find(|it| suffix(it, path).is_some());
    let message = match within {
        Some(first) => format!("name one of its modules, as in '{}'", first.display()),
        None => "there is no such module; 'irscore score --total' lists them".into(),
    };
    Err(Failure::new(Kind::Io, message))
}
