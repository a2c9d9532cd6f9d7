//! Finds the bitcode in objects, archives and universal files.

use std::borrow::Cow;
use std::fmt::{self, Display};

use foldhash::HashMap;
use irscore_ir::{Error, ErrorKind, Span};
use object::read::archive::ArchiveFile;
use object::read::macho::{FatArch, FatArch32, FatArch64, MachOFatFile};
use object::{FileKind, Object, ObjectSection, archive, macho};

use crate::stream::{self, ModuleBlocks};

/// Where `-fembed-bitcode` and rustc put a module in Mach-O, in XCOFF and elsewhere, and where fat
/// LTO does.
const SECTIONS: [&str; 4] = ["__bitcode", ".ipa", ".llvmbc", ".llvm.lto"];

/// Sections that hold modules in an archive format of their own, and the tools that unpack them.
const PACKED_SECTIONS: [(&str, &str); 2] =
    [("__bundle", "xar"), (".llvm.offloading", "llvm-offload-binary")];

const ELF_MAGIC: &[u8] = b"\x7FELF";
const WASM_MAGIC: &[u8] = b"\0asm";

/// One of the modules in a bitcode file, an object, an archive or a universal file.
///
/// No two members of a file agree in all of their architecture, name and index.
#[derive(Clone)]
pub struct Member<'a> {
    place: Place<'a>,
    index: Option<usize>,
    /// Whether its bitcode holds no other module.
    is_alone: bool,
    pub(crate) module: ModuleBlocks<'a>,
}

/// The slice of a universal file, and the member of an archive, that something is in.
#[derive(Clone, Copy, Default)]
struct Place<'a> {
    architecture: Option<&'static str>,
    name: Option<&'a [u8]>,
}

impl<'a> Member<'a> {
    /// The architecture of its slice, such as `arm64`, if it is in a universal Mach-O file.
    pub fn architecture(&self) -> Option<&'static str> {
        self.place.architecture
    }

    /// The name of the file in the archive that holds it. Outside an archive there is none.
    pub fn name(&self) -> Option<&'a [u8]> {
        self.place.name
    }

    /// Its position, from 0, among the modules of the same architecture and name, if there are
    /// several. An object can hold several modules, and an archive several objects of one name.
    pub fn index(&self) -> Option<usize> {
        self.index
    }

    /// The module as a bitcode file of its own. It is copied only if it shares a file with others.
    pub fn bitcode(&self) -> Cow<'a, [u8]> {
        self.module.file(self.is_alone)
    }
}

impl fmt::Debug for Member<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Member")
            .field("architecture", &self.architecture())
            .field("name", &self.name().map(String::from_utf8_lossy))
            .field("index", &self.index)
            .finish()
    }
}

/// Whether `source` starts as bitcode does, or as an object or an archive, which may hold some.
pub fn is_bitcode(source: &[u8]) -> bool {
    stream::has_magic(source) || describe(source).is_some()
}

fn is_archive(file: &[u8]) -> bool {
    [archive::MAGIC, archive::THIN_MAGIC, archive::AIX_BIG_MAGIC]
        .iter()
        .any(|it| file.starts_with(it))
}

/// What a message calls `file`, if it is of a kind that can hold bitcode.
fn describe(file: &[u8]) -> Option<&'static str> {
    Some(match FileKind::parse(file) {
        // `FileKind` knows no file of under 16 bytes, such as an empty archive.
        _ if is_archive(file) => "an archive",
        _ if file.starts_with(ELF_MAGIC) => "an ELF object file",
        _ if file.starts_with(WASM_MAGIC) => "a WebAssembly file",
        Ok(FileKind::MachOFat32 | FileKind::MachOFat64) => "a universal Mach-O file",
        Ok(FileKind::Pe32 | FileKind::Pe64) => "a Windows program or library",
        Ok(_) => "an object file",
        Err(_) => return None,
    })
}

/// The modules in a bitcode file, an object, an archive or a universal file, in order. There is at
/// least one.
///
/// What an archive or a universal file holds besides bitcode is passed over.
///
/// # Errors
///
/// If `source` is damaged, or holds no bitcode.
pub fn members(source: &[u8]) -> Result<Vec<Member<'_>>, Error> {
    let mut search = Search { source, found: Vec::new(), packed: None };
    search.file(source, Place::default())?;
    if !search.found.is_empty() {
        number_namesakes(&mut search.found);
        return Ok(search.found);
    }
    Err(unsupported(match (describe(source), search.packed) {
        (None, _) => "this is neither bitcode, an object nor an archive".into(),
        (Some(what), Some((section, tool))) => {
            format!("this is {what} with code packed in '{section}'; unpack that with `{tool}`")
        }
        (Some(what), None) => format!(
            "this is {what} with no LLVM IR in it; compile with `-flto` or `-fembed-bitcode`"
        ),
    }))
}

/// Gives an index to each member that its place does not tell from another.
fn number_namesakes(members: &mut [Member<'_>]) {
    let mut by_place: HashMap<_, Vec<_>> = HashMap::default();
    for member in members {
        // Names that differ only in bytes that are not UTF-8 are shown alike.
        let place = (member.architecture(), member.name().map(String::from_utf8_lossy));
        by_place.entry(place).or_default().push(&mut member.index);
    }
    for namesakes in by_place.into_values().filter(|it| it.len() > 1) {
        namesakes.into_iter().zip(0..).for_each(|(index, position)| *index = Some(position));
    }
}

/// A walk through the files that lie in `source`.
struct Search<'a> {
    source: &'a [u8],
    found: Vec<Member<'a>>,
    /// One of the [`PACKED_SECTIONS`] that was passed over.
    packed: Option<(&'static str, &'static str)>,
}

/// A file within another, and its place.
type Part<'a> = (&'a [u8], Place<'a>);

impl<'a> Search<'a> {
    /// An archive and a universal file may hold each other, but neither holds its own kind.
    fn file(&mut self, file: &'a [u8], place: Place<'a>) -> Result<(), Error> {
        use FileKind::{Archive, CoffImport, DyldCache, MachOFat32, MachOFat64};
        let parts = match FileKind::parse(file) {
            _ if stream::has_magic(file) => return self.bitcode(file, place),
            _ if is_archive(file) && place.name.is_none() => archived(file, place)?,
            Ok(MachOFat32) if place.architecture.is_none() => slices::<FatArch32>(file, place)?,
            Ok(MachOFat64) if place.architecture.is_none() => slices::<FatArch64>(file, place)?,
            Ok(Archive | MachOFat32 | MachOFat64 | CoffImport | DyldCache) | Err(_) => {
                return Ok(());
            }
            Ok(_) => return self.object(file, place),
        };
        // A table can list one long part many times, and each would be read again.
        if parts.iter().map(|(part, _)| part.len() as u64).sum::<u64>() > file.len() as u64 {
            return Err(damaged(file, "its parts overlap"));
        }
        parts.into_iter().try_for_each(|(part, place)| self.file(part, place))
    }

    fn object(&mut self, file: &'a [u8], place: Place<'a>) -> Result<(), Error> {
        let unread = |error| unsupported(format_args!("this object file cannot be read: {error}"));
        let object = object::File::parse(file).map_err(unread)?;
        for section in SECTIONS.iter().filter_map(|name| object.section_by_name(name)) {
            let contents = section.data().map_err(unread)?;
            if stream::has_magic(contents) {
                return self.bitcode(contents, place);
            }
        }
        let packed = PACKED_SECTIONS.into_iter().find(|it| object.section_by_name(it.0).is_some());
        self.packed = self.packed.or(packed);
        Ok(())
    }

    fn bitcode(&mut self, bitcode: &'a [u8], place: Place<'a>) -> Result<(), Error> {
        let modules = stream::modules(self.source, bitcode)?;
        let is_alone = modules.len() == 1;
        let member = |module| Member { place, index: None, is_alone, module };
        self.found.extend(modules.into_iter().map(member));
        Ok(())
    }
}

fn archived<'a>(file: &'a [u8], place: Place<'a>) -> Result<Vec<Part<'a>>, Error> {
    let archive = ArchiveFile::parse(file).map_err(|error| damaged(file, error))?;
    if archive.is_thin() {
        return Err(unsupported("this is a thin archive; name the files that it lists"));
    }
    let parts = archive.members().map(|member| {
        let member = member?;
        Ok((member.data(file)?, Place { name: Some(member.name()), ..place }))
    });
    parts.collect::<object::Result<_>>().map_err(|error| damaged(file, error))
}

fn slices<'a, A: FatArch>(file: &'a [u8], place: Place<'a>) -> Result<Vec<Part<'a>>, Error> {
    let part = |slice: &A| {
        Ok((slice.data(file)?, Place { architecture: Some(architecture(slice)), ..place }))
    };
    let parts =
        MachOFatFile::<A>::parse(file).and_then(|it| it.arches().iter().map(part).collect());
    parts.map_err(|error| damaged(file, error))
}

/// The name that `-arch` has for a slice.
fn architecture(slice: &impl FatArch) -> &'static str {
    match (slice.cputype(), slice.cpusubtype().id()) {
        (macho::CPU_TYPE_X86, _) => "i386",
        (macho::CPU_TYPE_X86_64, macho::CPU_SUBTYPE_X86_64_H) => "x86_64h",
        (macho::CPU_TYPE_X86_64, _) => "x86_64",
        (macho::CPU_TYPE_ARM, macho::CPU_SUBTYPE_ARM_V7) => "armv7",
        (macho::CPU_TYPE_ARM, macho::CPU_SUBTYPE_ARM_V7S) => "armv7s",
        (macho::CPU_TYPE_ARM, macho::CPU_SUBTYPE_ARM_V7K) => "armv7k",
        (macho::CPU_TYPE_ARM, _) => "arm",
        (macho::CPU_TYPE_ARM64, macho::CPU_SUBTYPE_ARM64E) => "arm64e",
        (macho::CPU_TYPE_ARM64, _) => "arm64",
        (macho::CPU_TYPE_ARM64_32, _) => "arm64_32",
        (macho::CPU_TYPE_POWERPC, _) => "ppc",
        (macho::CPU_TYPE_POWERPC64, _) => "ppc64",
        _ => "unknown",
    }
}

fn damaged(file: &[u8], cause: impl Display) -> Error {
    let what = if is_archive(file) { "archive" } else { "universal file" };
    Error::new(
        ErrorKind::Malformed,
        Span::default(),
        format!("this {what} is damaged: {cause}"),
        &[],
    )
}

/// A refusal of the input as a whole.
pub(crate) fn unsupported(message: impl Display) -> Error {
    Error::new(ErrorKind::Unsupported, Span::default(), message.to_string(), &[])
}
