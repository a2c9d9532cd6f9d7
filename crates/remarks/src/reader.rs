//! One iterator over both formats.

use std::fs::File;
use std::io::Read;
use std::iter::FusedIterator;
use std::{fmt, mem};

use crate::section::{self, Following};
use crate::yaml::{Strings, Tags};
use crate::{Error, ErrorKind, Remark, bitstream, yaml};

/// The ways in which LLVM writes remarks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A YAML document for each remark: the default.
    Yaml,
    /// The binary form, from `-fsave-optimization-record=bitstream`.
    Bitstream,
}

impl Format {
    /// Tells the format from the start of a file, or `None` if it holds something else, such as IR.
    ///
    /// `start` should reach a few bytes past any leading white space. An empty file is YAML, since
    /// that is what a compiler with no remarks to make leaves behind.
    pub fn detect(start: &[u8]) -> Option<Self> {
        if start.starts_with(bitstream::MAGIC) {
            return Some(Self::Bitstream);
        }
        if start.starts_with(section::YAML_MAGIC) {
            return Some(Self::Yaml);
        }
        match irscore_yaml::without_bom(start).trim_ascii_start() {
            [] | [b'#', ..] | [b'-', b'-', b'-', ..] => Some(Self::Yaml),
            _ => None,
        }
    }
}

/// Iterates over the remarks in a file. The first error is the last item.
///
/// YAML is streamed, so memory follows the largest remark and not the file. A bitstream is read
/// whole, as its strings may come last. The reader does its own buffering.
pub struct Reader<R> {
    state: State<R>,
    tags: Tags,
    following: Following,
}

enum State<R> {
    Unopened(R, Option<Format>),
    Yaml(Box<yaml::Reader<R>>),
    ExternalYaml(Box<yaml::Reader<File>>),
    Bitstream(Box<bitstream::Reader>),
    Finished,
}

impl<R: Read> Reader<R> {
    /// Reads either format, telling them apart by content.
    pub fn new(input: R) -> Self {
        Self {
            state: State::Unopened(input, None),
            tags: Tags::Known,
            following: Following::Refused,
        }
    }

    /// Reads one format, and takes the other for malformed.
    pub fn with_format(input: R, format: Format) -> Self {
        Self {
            state: State::Unopened(input, Some(format)),
            tags: Tags::Known,
            following: Following::Refused,
        }
    }

    /// If the input is the `__remarks` section of a Mach-O object, reads the file that it names, as
    /// LLVM's tools do. Without this no file is ever opened, and a section is an error.
    #[must_use]
    pub fn follow_sections(mut self) -> Self {
        self.following = Following::Allowed;
        self
    }

    /// Whether the remarks read so far came from another file than the input.
    #[doc(hidden)]
    pub fn has_followed(&self) -> bool {
        self.following == Following::Done
    }

    /// Takes a YAML tag that LLVM does not write for [`Kind::Unknown`](crate::Kind::Unknown)
    /// instead of an error. [`Remark::tag`] has its text.
    #[must_use]
    #[doc(hidden)]
    pub fn accept_any_tag(mut self) -> Self {
        self.tags = Tags::Any;
        self
    }

    /// Reads the next remark over `remark`, and returns whether there was one. If not, `remark` is
    /// left empty.
    ///
    /// This reuses the remark's memory, which makes it faster than iterating.
    ///
    /// ```
    /// # use irscore_remarks::{Reader, Remark};
    /// let yaml = "--- !Passed\nPass: licm\nName: Hoisted\nFunction: f\n";
    /// let mut reader = Reader::new(yaml.as_bytes());
    /// let mut remark = Remark::default();
    /// while reader.read_into(&mut remark)? {
    ///     assert_eq!(remark.pass(), "licm");
    /// }
    /// # Ok::<(), irscore_remarks::Error>(())
    /// ```
    pub fn read_into(&mut self, remark: &mut Remark) -> Result<bool, Error> {
        remark.fields.clear();
        let found = self.advance(remark);
        if !matches!(found, Ok(true)) {
            self.state = State::Finished;
            remark.fields.clear();
        }
        found
    }

    fn advance(&mut self, remark: &mut Remark) -> Result<bool, Error> {
        self.state = match mem::replace(&mut self.state, State::Finished) {
            State::Unopened(input, format) => open(input, format, &mut self.following)?,
            opened => opened,
        };
        match &mut self.state {
            State::Yaml(reader) => reader.read_into(remark, self.tags),
            State::ExternalYaml(reader) => reader.read_into(remark, self.tags),
            State::Bitstream(reader) => reader.read_into(remark),
            State::Unopened(..) | State::Finished => Ok(false),
        }
    }
}

fn open<R: Read>(
    mut input: R,
    format: Option<Format>,
    following: &mut Following,
) -> Result<State<R>, Error> {
    let mut bytes = Vec::new();
    input.by_ref().take(16).read_to_end(&mut bytes).map_err(Error::io)?;
    if bytes.is_empty() {
        return Ok(State::Finished);
    }
    let detected = Format::detect(&bytes);
    if let Some(error) = other_input(&bytes).filter(|_| detected.is_none()) {
        return Err(error);
    }
    Ok(match format.or(detected).unwrap_or(Format::Yaml) {
        Format::Yaml if bytes.starts_with(section::YAML_MAGIC) => {
            input.read_to_end(&mut bytes).map_err(Error::io)?;
            let (table, path) = section::split_yaml(&bytes)?;
            let (start, rest) = following.open(path, Format::Yaml)?;
            let strings = (!table.is_empty()).then(|| Strings::new(table));
            State::ExternalYaml(Box::new(yaml::Reader::new(start, rest, strings)))
        }
        Format::Yaml => State::Yaml(Box::new(yaml::Reader::new(bytes, input, None))),
        Format::Bitstream => {
            bitstream::check_magic(&bytes)?;
            input.read_to_end(&mut bytes).map_err(Error::io)?;
            State::Bitstream(Box::new(bitstream::Reader::new(bytes, following)?))
        }
    })
}

/// Names an input that is no text, of which a syntax error would say nothing useful.
fn other_input(start: &[u8]) -> Option<Error> {
    const BESIDE: &str =
        "-fsave-optimization-record writes them beside the output, as NAME.opt.yaml";
    let (what, advice) = match start {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => ("UTF-16 text", "save it as UTF-8"),
        [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..] => ("bitcode", BESIDE),
        [0x1F, 0x8B, ..] | [0x28, 0xB5, 0x2F, 0xFD, ..] | [0xFD, b'7', b'z', ..] => {
            ("a compressed file", "decompress it first")
        }
        _ if start.starts_with(b"!<arch>") => ("an archive", BESIDE),
        // The header of every object format has a zero byte.
        _ if start.contains(&0) => ("an object file or other binary data", BESIDE),
        _ => return None,
    };
    let message = format!("expected remarks, found {what}");
    Some(Error::new(ErrorKind::Malformed, message).with_detail(advice))
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Remark, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut remark = Remark::default();
        self.read_into(&mut remark).map(|found| found.then_some(remark)).transpose()
    }
}

impl<R: Read> FusedIterator for Reader<R> {}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}
