//! Names the cause when a file is not textual IR at all, or was damaged on its way here.

use irscore_ir::{Error, Span};

/// What `source` is and what to do about it, if it is of a known other kind.
///
/// No module starts with any of these, so they matter only once parsing has failed.
pub(crate) fn foreign_format(source: &[u8]) -> Option<String> {
    let compressed = |format: &str, tool: &str| {
        format!("this is {format}-compressed; try `{tool} -dc FILE | irscore -`")
    };
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let recode = |encoding: &str| {
        format!("this is {encoding} text; try `iconv -f {encoding} -t UTF-8 FILE | irscore -`")
    };
    Some(match *source {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => recode("UTF-32"),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => recode("UTF-16"),
        [a, 0, b, 0, ..] if is_text(a) && is_text(b) => recode("UTF-16LE"),
        [0, a, 0, b, ..] if is_text(a) && is_text(b) => recode("UTF-16BE"),
        [0x1F, 0x8B, ..] => compressed("gzip", "gzip"),
        [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => compressed("xz", "xz"),
        [0x28, 0xB5, 0x2F, 0xFD, ..] => compressed("zstd", "zstd"),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => compressed("bzip2", "bzip2"),
        [0x04, 0x22, 0x4D, 0x18, ..] => compressed("lz4", "lz4"),
        [b'P', b'K', 3, 4, ..] => "this is a compressed zip archive; unpack it first".into(),
        [b'R', b'M', b'R', b'K', ..] => REMARKS.into(),
        _ => return yaml_format(source).map(Into::into),
    })
}

/// Names the real cause of `error` if its line shows where the text was copied from.
pub(crate) fn blame_paste(error: Error, source: &[u8]) -> Error {
    let at = error.location().span().start() as usize;
    let line_end = memchr::memchr(b'\n', &source[at..]).map_or(source.len(), |len| at + len);
    let line_start = memchr::memrchr(b'\n', &source[..at]).map_or(0, |at| at + 1);
    let line = &source[line_start..line_end];
    let colour = memchr::memmem::find(line, b"\x1B[").map(|it| (line_start + it, COLOUR));
    let (span, message) = match colour.or_else(|| Some((fence(source)?, FENCE))) {
        Some((start, cause)) => (Span::new(start as u32, start as u32 + 1), cause.into()),
        None if follows_demangled_name(line, at - line_start) => {
            (error.location().span(), format!("{}; {DEMANGLED}", error.message()))
        }
        None => return error,
    };
    Error::new(error.kind(), span, message, source)
}

const COLOUR: &str = "this is a terminal's colour code; save the text without colour";
const FENCE: &str = "this is a Markdown fence; save only the IR between the fences";
const DEMANGLED: &str = "the name looks demangled, so copy the IR with demangling turned off";

/// Where the first line starts that opens or closes a block of code in Markdown.
fn fence(source: &[u8]) -> Option<usize> {
    let starts = memchr::memchr_iter(b'\n', source).map(|at| at + 1);
    [irscore_ir::text_start(source)].into_iter().chain(starts).find(|&at| {
        let indent = source[at..].iter().take_while(|it| matches!(it, b' ' | b'\t')).count();
        matches!(source[at + indent..], [b'`', b'`', b'`', ..] | [b'~', b'~', b'~', ..])
    })
}

/// Whether the last name before `column` is written as in C++, as Compiler Explorer shows it.
fn follows_demangled_name(line: &[u8], column: usize) -> bool {
    let before = &line[..line.len().min(column + 1)];
    let Some(sigil) = before.iter().rposition(|it| b"@$".contains(it)) else { return false };
    let is_plain = |it: &&u8| it.is_ascii_alphanumeric() || b"_.-".contains(it);
    let after = &line[sigil + 1..];
    let after = &after[after.iter().take_while(is_plain).count()..];
    let has = |text: &str| memchr::memmem::find(after, text.as_bytes()).is_some();
    match after {
        [b':', b':', ..] | [b'<' | b'[', ..] => true,
        _ if after.starts_with(b" for ") || after.starts_with(b" name for ") => true,
        // The parameters of the source come before those of the IR.
        _ => [")(", ") const(", ")::", ") = comdat"].into_iter().any(has),
    }
}

const REMARKS: &str = "these are optimization remarks, not LLVM IR; try `irscore remarks FILE`";

/// MIR and remarks are both YAML, and tests in MIR start with `#` comments.
fn yaml_format(source: &[u8]) -> Option<&'static str> {
    let text = &source[irscore_ir::text_start(source)..];
    let mut lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(b"#"))?;
    match first.strip_prefix(b"---")?.trim_ascii_start() {
        [b'!', ..] => Some(REMARKS),
        [] | [b'|' | b'#', ..] => Some("this is Machine IR (MIR), which has a different score"),
        _ => None,
    }
}
