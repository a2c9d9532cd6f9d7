//! Words as a POSIX shell reads them.

use std::ffi::OsStr;

/// A line that a shell splits into `words` again. It is safe to show on a terminal.
pub fn join(words: &[impl AsRef<OsStr>]) -> String {
    words.iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

/// One word of such a line.
pub fn quote(word: &OsStr) -> String {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "%+,-./:=@_".contains(it);
    // Rust escapes all that a terminal would not simply show.
    let is_shown = |it: char| "\n\t\\'\"".contains(it) || it.escape_debug().len() == 1;
    match word.to_str() {
        Some(text) if !text.is_empty() && text.chars().all(is_plain) => text.into(),
        Some(text) if text.chars().all(is_shown) => format!("'{}'", text.replace('\'', r"'\''")),
        _ => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_shell_would_act_on_is_quoted() {
        assert_eq!(join(&["opt", "-passes=a,b", "", "a(b)"]), "opt -passes=a,b '' 'a(b)'");
        assert_eq!(join(&["it's\n$x", "\x1b[2J'"]), "'it'\\''s\n$x' $'\\x1b[2J\\''");
    }
}
