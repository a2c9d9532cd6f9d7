//! Splits bitcode into modules, without reading them.

use std::borrow::Cow;

use irscore_bitstream::{Block, BlockInfo, Blocks, Entry, Record};
use irscore_ir::{Error, ErrorKind, Span};

const MAGIC: &[u8] = b"BC\xC0\xDE";
/// Of the header that Apple's targets put before a stream.
const WRAPPER_MAGIC: &[u8] = b"\xDE\xC0\x17\x0B";

const MODULE_BLOCK: u64 = 8;
const IDENTIFICATION_BLOCK: u64 = 13;
const STRING_TABLE_BLOCK: u64 = 23;

/// The outermost blocks that make one module.
#[derive(Clone)]
pub(crate) struct ModuleBlocks<'a> {
    /// The bitcode that it was found in.
    whole: &'a [u8],
    /// The part of that from which the blocks count their bits.
    stream: &'a [u8],
    pub identification: Option<Block<'a>>,
    pub module: Block<'a>,
    /// The names of its globals and comdats.
    pub names: &'a [u8],
    /// The bytes of the first two blocks, and of the one that holds the names.
    pieces: [&'a [u8]; 2],
}

impl<'a> ModuleBlocks<'a> {
    /// The offset in `source` of the blocks' first bit.
    pub fn first_bit(&self, source: &[u8]) -> u64 {
        bit_of(self.stream, source)
    }

    /// A file that holds this module and no other.
    pub fn file(&self, is_alone: bool) -> Cow<'a, [u8]> {
        let [module, names] = self.pieces;
        if is_alone { self.whole.into() } else { [MAGIC, module, names].concat().into() }
    }
}

pub(crate) fn has_magic(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(WRAPPER_MAGIC)
}

/// The modules in `whole`, which lies in `source` and [`has_magic`].
///
/// A linker joins the streams of its inputs end to end, so there may be several.
pub(crate) fn modules<'a>(source: &[u8], whole: &'a [u8]) -> Result<Vec<ModuleBlocks<'a>>, Error> {
    let (mut modules, mut rest) = (Vec::new(), whole);
    while has_magic(rest) {
        let refuse = |message| fault(bit_of(rest, source), message);
        let (stream, after) = match rest.starts_with(MAGIC) {
            true => (rest, None),
            false => unwrapped(rest).ok_or_else(|| refuse("the wrapper holds no whole stream"))?,
        };
        let len = add_modules(whole, stream, &mut modules)
            .map_err(|error| fault(bit_of(stream, source) + error.bit, error.message))?;
        rest = without_padding(after.unwrap_or(&stream[len..]));
    }
    match modules.is_empty() {
        true => Err(fault(bit_of(rest, source), "the bitcode ends before any module")),
        false => Ok(modules),
    }
}

/// The stream that a wrapper points to, and what follows it.
fn unwrapped(wrapper: &[u8]) -> Option<(&[u8], Option<&[u8]>)> {
    let &[_magic, _version, offset, len] = wrapper.as_chunks().0.first_chunk()?;
    let [offset, len] = [offset, len].map(|word| u32::from_le_bytes(word) as usize);
    let (stream, after) = wrapper.get(offset..)?.split_at_checked(len)?;
    stream.starts_with(MAGIC).then_some((stream, Some(after)))
}

fn without_padding(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().take_while(|byte| matches!(byte, 0 | b'\n')).count()..]
}

/// Adds the modules of the stream that `stream` starts with, and gives its length.
fn add_modules<'a>(
    whole: &'a [u8],
    stream: &'a [u8],
    modules: &mut Vec<ModuleBlocks<'a>>,
) -> Result<usize, irscore_bitstream::Error> {
    /// No block is this short, and LLVM overlooks whatever it is.
    const SLACK: usize = 8;
    let mut blocks = Blocks::new(stream, MAGIC.len());
    let (mut identified, mut first_nameless) = (None, modules.len());
    loop {
        let start = blocks.offset();
        let rest = without_padding(&stream[start..]);
        let is_over = rest.len() <= SLACK || has_magic(rest);
        let Some(block) = blocks.next().filter(|_| !is_over).transpose()? else { return Ok(start) };
        match block.id() {
            IDENTIFICATION_BLOCK => identified = Some((block, start)),
            MODULE_BLOCK => {
                let (identification, first) = identified.take().unzip();
                let pieces = [&stream[first.unwrap_or(start)..blocks.offset()], &[]];
                let (module, names) = (block, &[]);
                modules.push(ModuleBlocks { whole, stream, identification, module, names, pieces });
            }
            STRING_TABLE_BLOCK => {
                let (mut cursor, mut record) =
                    (block.enter(&BlockInfo::default()), Record::default());
                while record.blob.is_none() && !matches!(cursor.next(&mut record)?, Entry::End) {}
                for module in &mut modules[first_nameless..] {
                    module.names = record.blob.unwrap_or_default();
                    module.pieces[1] = &stream[start..blocks.offset()];
                }
                first_nameless = modules.len();
            }
            _ => {}
        }
    }
}

fn bit_of(part: &[u8], source: &[u8]) -> u64 {
    (part.as_ptr().addr() - source.as_ptr().addr()) as u64 * 8
}

fn fault(bit: u64, message: &str) -> Error {
    Error::new(ErrorKind::Malformed, Span::default(), message.into(), &[]).at_bit(bit)
}
