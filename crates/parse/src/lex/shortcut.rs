//! Recognises the commonest tokens without starting the automaton, which for them
//! costs more than running it. The tests hold every shortcut to the automaton's answer.

use super::words::WORDS;
use super::{Kind, scan, search};

/// A shortcut looks at this many bytes, and is not taken if fewer are left.
pub(super) const WINDOW: usize = 9;

static PUNCTUATION: [Option<Kind>; 256] = {
    use Kind::*;
    let mut table = [None; 256];
    let mut kinds: &[Kind] = &[Comma, Equals, OpenParen, CloseParen, OpenBracket, CloseBracket];
    while let [kind, others @ ..] = kinds {
        table[kind.spelling().as_bytes()[0] as usize] = Some(*kind);
        kinds = others;
    }
    table
};

/// The kind and length of the token that starts `text`, if it is punctuation, a numbered local or
/// node, or a keyword of up to seven letters.
#[inline(always)]
pub(super) fn token(text: &[u8]) -> Option<(Kind, usize)> {
    let text = text.get(..WINDOW)?;
    let first = text[0];
    if first >= b'a' {
        // Of the bytes below the hyphen, a label can run on through only the dollar.
        let (word, len) = scan::short_run(scan::word_at(text, 0)?, b'-')?;
        return WORDS.get_short(word).filter(|_| text[len] != b'$').map(|kind| (kind, len));
    }
    if let Some(kind) = PUNCTUATION[usize::from(first)] {
        return Some((kind, 1));
    }
    let kind = match first {
        b'%' => Kind::LocalNumber,
        b'!' => Kind::MetadataNumber,
        _ => return None,
    };
    Some((kind, 1 + scan::short_digit_run(text, 1)?))
}

/// The same for a keyword of eight to fifteen letters, such as `getelementptr`.
#[inline(always)]
pub(super) fn long_keyword(text: &[u8]) -> Option<(Kind, usize)> {
    let (head, rest) = (scan::word_at(text, 0)?, scan::word_at(text, 8)?);
    let (tail, len) = scan::short_run(rest, b'-')?;
    WORDS.get_long(head, tail).filter(|_| text[8 + len] != b'$').map(|kind| (kind, 8 + len))
}

/// The same for a sigil and an unquoted name, which in C++ can run to hundreds of bytes.
#[inline(always)]
pub(super) fn name(text: &[u8]) -> Option<(Kind, usize)> {
    let kind = match text.first()? {
        b'%' => Kind::LocalName,
        b'@' => Kind::GlobalName,
        b'$' => Kind::ComdatName,
        _ => return None,
    };
    let len = 1 + search::plain_name(&text[1..])?;
    // A dollar can also start a label.
    (text.get(len) != Some(&b':')).then_some((kind, len))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lex::{Bounds, lex};

    #[test]
    fn names_end_where_the_automaton_ends_them() {
        for byte in 0..=u8::MAX {
            for source in [[b'%', byte, b' ', b' '], [b'%', b'a', byte, b' ']] {
                let mut bounds = Bounds(0);
                let is_name = lex(&source, 0, &mut bounds) == Kind::LocalName;
                let len = is_name.then(|| (bounds.0 >> 32) as usize - 1);
                assert_eq!(search::plain_name(&source[1..]), len, "{source:?}");
            }
        }
    }

    #[test]
    fn shortcuts_agree_with_the_automaton() {
        let stems = [
            "",
            "%",
            "%7",
            "%a",
            "$",
            "$a",
            "@a.long-name_of$16",
            "!1234567",
            "!123456",
            "x",
            "i3",
            "i32",
            "to",
            "ptr",
            "noundef",
            "inbounds",
            "getelementptr",
            "dereferenceable",
        ];
        let mut taken = 0;
        for (stem, rest) in stems.iter().flat_map(|stem| [(stem, ":       "), (stem, "        ")]) {
            for next in 0..=u8::MAX {
                let source = [stem.as_bytes(), &[next], rest.as_bytes()].concat();
                if let Some(found) = token(&source).or(long_keyword(&source)).or(name(&source)) {
                    let mut bounds = Bounds(0);
                    let kind = lex(&source, 0, &mut bounds);
                    assert_eq!((kind, (bounds.0 >> 32) as usize), found, "{source:?}");
                    taken += 1;
                }
            }
        }
        assert!(taken > 1000);
    }
}
