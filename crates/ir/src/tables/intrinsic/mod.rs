//! The intrinsics that each release knows.

use crate::Version;

mod attributes;
mod name;
mod retired;
mod signature;

pub use retired::{after, may_be_retired};

/// Written by `cargo xtask intrinsics`, which describes the format. It is searched in place, so
/// it costs nothing until it is used.
static TABLE: &[u8] = include_bytes!("table.tsv");

/// No intrinsic's own name is nearly this long, though its suffixes can be.
const LONGEST_NAME: usize = 128;

/// Whether `name`, without `llvm.`, is one of the intrinsics that debug records replace.
pub fn is_debug_call(name: &[u8]) -> bool {
    matches!(name, b"dbg.value" | b"dbg.declare" | b"dbg.assign" | b"dbg.label" | b"dbg.addr")
}

/// What one release knows of an intrinsic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Intrinsic {
    /// Its name, without `llvm.` or type suffixes.
    pub name: &'static [u8],
    /// The name of the line that has its attributes.
    list: &'static [u8],
    signature: &'static [u8],
}

impl Intrinsic {
    /// The intrinsic that `name`, without `llvm.`, stands for in the release `version`.
    pub fn lookup(name: &[u8], version: Version) -> Option<Self> {
        let dots = (0..name.len().min(LONGEST_NAME)).rev().filter(|&at| name[at] == b'.');
        let letter = usize::from(name.first()?.checked_sub(b'a')?);
        let family = &TABLE[LETTER_STARTS.get(letter).copied()?..*LETTER_STARTS.get(letter + 1)?];
        let mut prefixes = [name.len()].into_iter().chain(dots).map(|len| &name[..len]);
        let longest = prefixes.find_map(|prefix| Self::exactly(family, prefix, version))?;
        (longest.name == name || longest.is_overloaded()).then_some(longest)
    }

    fn exactly(lines: &'static [u8], name: &[u8], version: Version) -> Option<Self> {
        let (name, mut fields) = line(lines, name)?;
        fields.find_map(|field| {
            let mut parts = field.splitn(4, |&byte| byte == b'-' || byte == b' ');
            let releases = decimal(parts.next()?)?..=decimal(parts.next()?)?;
            let (list, signature) = (parts.next()?, parts.next()?);
            releases.contains(&version.major()).then_some(Self { name, list, signature })
        })
    }

    /// Whether its full name has a suffix for some of its types.
    pub fn is_overloaded(self) -> bool {
        self.signature.iter().any(|letter| b"TIFVPOU".contains(letter))
    }

    /// Whether it returns nothing.
    pub fn returns_void(self) -> bool {
        self.signature.starts_with(b"v(")
    }

    /// Whether it returns several values, which must then be a literal struct.
    pub fn returns_struct(self) -> bool {
        self.signature.starts_with(b"{")
    }
}

/// The line for `name`: that name, and the other fields.
fn line(
    lines: &'static [u8],
    name: &[u8],
) -> Option<(&'static [u8], impl Iterator<Item = &'static [u8]> + use<>)> {
    let line = lines[lines_before(lines, name)..].split(|&byte| byte == b'\n').next()?;
    let mut fields = line.split(|&byte| byte == b'\t');
    Some((fields.next().filter(|&found| found == name)?, fields))
}

fn decimal<T: std::str::FromStr>(digits: &[u8]) -> Option<T> {
    str::from_utf8(digits).ok()?.parse().ok()
}

/// Where the names with each first letter start, and where the last ones end. Each part of the
/// table that a search touches costs a page fault, which a small module would notice.
static LETTER_STARTS: [usize; 27] = {
    let (mut starts, mut letter) = ([0; _], 0);
    while letter < 27 {
        starts[letter] = lines_before(TABLE, &[b'a' + letter as u8]);
        letter += 1;
    }
    starts
};

/// The length of the part of `lines` whose names sort before `name`.
const fn lines_before(lines: &[u8], name: &[u8]) -> usize {
    let (mut low, mut high) = (0, lines.len());
    while low < high {
        let mut start = low.midpoint(high);
        while start > low && lines[start - 1] != b'\n' {
            start -= 1;
        }
        let mut at = start;
        while at - start < name.len() && lines[at] != b'\t' && lines[at] == name[at - start] {
            at += 1;
        }
        if at - start == name.len() || (lines[at] != b'\t' && lines[at] > name[at - start]) {
            high = start;
        } else {
            while lines[at] != b'\n' {
                at += 1;
            }
            low = at + 1;
        }
    }
    low
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_is_found_in_the_first_release_that_has_it() {
        for line in str::from_utf8(TABLE).unwrap().lines().filter(|it| !it.starts_with('#')) {
            let (name, facts) = line.split_once('\t').unwrap();
            let first = *Version::ALL.iter().find(|it| facts.starts_with(it.name())).unwrap();
            let found = Intrinsic::lookup(name.as_bytes(), first);
            assert_eq!(found.map(|it| it.name), Some(name.as_bytes()), "{name}");
            assert!(name.len() < LONGEST_NAME);
        }
    }

    #[test]
    fn only_an_overloaded_intrinsic_takes_a_suffix() {
        let name =
            |written: &str| Intrinsic::lookup(written.as_bytes(), Version::V22).map(|it| it.name);
        assert_eq!(name("memcpy.inline.p0.p0.i64"), Some(&b"memcpy.inline"[..]));
        assert_eq!(name("trap.i32"), None);
        assert_eq!(name(""), None);
    }
}
