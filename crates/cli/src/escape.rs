//! Keeps users' text from acting on the terminal.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

/// Spells out control characters, the marks that reorder text, and bytes that are not UTF-8.
pub fn bytes(text: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(text)
        && !text.contains(is_unsafe)
    {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            _ = match u32::from(character) {
                _ if !is_unsafe(character) => escaped.write_char(character),
                code @ ..0x80 => write!(escaped, "\\x{code:02x}"),
                code => write!(escaped, "\\u{{{code:x}}}"),
            };
        }
        chunk.invalid().iter().for_each(|byte| _ = write!(escaped, "\\x{byte:02x}"));
    }
    escaped.into()
}

/// [`bytes`] for a path.
pub fn path(path: &Path) -> Cow<'_, str> {
    bytes(path.as_os_str().as_encoded_bytes())
}

/// [`bytes`] for part of a source line, where a tab is only spacing.
pub fn source(text: &[u8]) -> Cow<'_, str> {
    if !text.contains(&b'\t') {
        return bytes(text);
    }
    text.split(|&byte| byte == b'\t').map(bytes).collect::<Vec<_>>().join("  ").into()
}

fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_could_act_on_a_terminal_is_spelled_out() {
        assert_eq!(bytes("caf\u{e9} \\".as_bytes()), "caf\u{e9} \\");
        assert_eq!(bytes(b"\x1b[2J\n\xff"), r"\x1b[2J\x0a\xff");
        assert_eq!(bytes("\u{9b}\u{202e}".as_bytes()), r"\u{9b}\u{202e}");
    }
}
