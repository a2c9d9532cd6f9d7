//! Finds the bitcode in objects and archives.

use std::borrow::Cow;
use std::fmt::{self, Display};

use irscore_ir::{Error, ErrorKind, Span};
use object::read::archive::ArchiveFile;
use object::{FileKind, Object, ObjectSection, archive};

use crate::stream::{self, ModuleBlocks};

/// Where `-fembed-bitcode` puts a module, in Mach-O and elsewhere, and where fat LTO does.
const SECTIONS: [&str; 3] = ["__bitcode", ".llvmbc", ".llvm.lto"];

const ELF_MAGIC: &[u8] = b"\x7FELF";

/// One of the modules in a bitcode file, an object or an archive.
#[derive(Clone)]
pub struct Member<'a> {
    name: Option<&'a [u8]>,
    index: Option<usize>,
    pub(crate) module: ModuleBlocks<'a>,
}

impl<'a> Member<'a> {
    /// The name of the file in the archive that holds it. Outside an archive there is none.
    pub fn name(&self) -> Option<&'a [u8]> {
        self.name
    }

    /// Its position, from 0, among the modules of its file or object, if that has several.
    pub fn index(&self) -> Option<usize> {
        self.index
    }

    /// The module as a bitcode file of its own. It is copied only if it shares a file with others.
    pub fn bitcode(&self) -> Cow<'a, [u8]> {
        self.module.file(self.index.is_none())
    }
}

impl fmt::Debug for Member<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.name.map(String::from_utf8_lossy);
        f.debug_struct("Member").field("name", &name).field("index", &self.index).finish()
    }
}

/// Whether `source` starts as bitcode does, or as an object or an archive, which may hold some.
pub fn is_bitcode(source: &[u8]) -> bool {
    stream::has_magic(source)
        || is_archive(source)
        || source.starts_with(ELF_MAGIC)
        || FileKind::parse(source).is_ok()
}

fn is_archive(source: &[u8]) -> bool {
    source.starts_with(&archive::MAGIC) || source.starts_with(&archive::THIN_MAGIC)
}

/// The modules in a bitcode file, an object or an archive, in order. There is at least one.
///
/// What an archive holds besides bitcode is passed over.
///
/// # Errors
///
/// If `source` is damaged, or holds no bitcode.
pub fn members(source: &[u8]) -> Result<Vec<Member<'_>>, Error> {
    let mut found = Vec::new();
    if is_archive(source) {
        let archive = ArchiveFile::parse(source).map_err(damaged_archive)?;
        if archive.is_thin() {
            return Err(unsupported("this is a thin archive; name the files that it lists"));
        }
        for member in archive.members() {
            let member = member.map_err(damaged_archive)?;
            let file = member.data(source).map_err(damaged_archive)?;
            add_modules(source, file, Some(member.name()), &mut found)?;
        }
    } else {
        add_modules(source, source, None, &mut found)?;
    }
    if !found.is_empty() {
        return Ok(found);
    }
    if !is_bitcode(source) {
        return Err(unsupported("this is neither bitcode, an object nor an archive"));
    }
    let object =
        if source.starts_with(ELF_MAGIC) { "an ELF object file" } else { "an object file" };
    let what = if is_archive(source) { "an archive" } else { object };
    Err(unsupported(format_args!(
        "this is {what} with no LLVM IR in it; compile with `-flto` or `-fembed-bitcode`"
    )))
}

/// Adds the modules of `file`, which lies in `source`.
fn add_modules<'a>(
    source: &[u8],
    file: &'a [u8],
    name: Option<&'a [u8]>,
    found: &mut Vec<Member<'a>>,
) -> Result<(), Error> {
    let bitcode = if stream::has_magic(file) { Some(file) } else { embedded(file)? };
    let Some(bitcode) = bitcode else { return Ok(()) };
    let modules = stream::modules(source, bitcode)?;
    let are_several = modules.len() > 1;
    let member = |(at, module)| Member { name, index: are_several.then_some(at), module };
    found.extend(modules.into_iter().enumerate().map(member));
    Ok(())
}

/// The bitcode in `file`, if that is an object with some.
fn embedded(file: &[u8]) -> Result<Option<&[u8]>, Error> {
    use FileKind::{Coff, CoffBig, Elf32, Elf64, MachO32, MachO64};
    if !matches!(FileKind::parse(file), Ok(Coff | CoffBig | Elf32 | Elf64 | MachO32 | MachO64)) {
        return Ok(None);
    }
    let damaged = |error| unsupported(format_args!("this object file cannot be read: {error}"));
    let object = object::File::parse(file).map_err(damaged)?;
    for section in SECTIONS.iter().filter_map(|name| object.section_by_name(name)) {
        let contents = section.data().map_err(damaged)?;
        if stream::has_magic(contents) {
            return Ok(Some(contents));
        }
    }
    Ok(None)
}

fn damaged_archive(error: object::Error) -> Error {
    let message = format!("this archive is damaged: {error}");
    Error::new(ErrorKind::Malformed, Span::default(), message, &[])
}

/// A refusal of the input as a whole.
pub(crate) fn unsupported(message: impl Display) -> Error {
    Error::new(ErrorKind::Unsupported, Span::default(), message.to_string(), &[])
}
