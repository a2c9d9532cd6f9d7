//! Bytes to tokens.

mod attribute;
pub(crate) mod scan;
pub(crate) mod search;
mod shortcut;
mod table;
pub(crate) mod text;
mod words;

use irscore_ir::{Flag, FloatKind, Linkage, Opcode, Predicate, Span};
use logos::Logos;

pub(crate) use attribute::{Argument, Attribute, Position};
pub(crate) use table::{WordTable, home_slot};
pub(crate) use words::{Keyword, Ordering, WORDS};

pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// What a token is. All words share one pattern and are told apart by a table, which is both
/// faster to run and far faster to compile than a pattern for each.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[logos(subpattern name = r"[-a-zA-Z$._][-a-zA-Z$._0-9]*")]
#[logos(subpattern hex = r"[0-9a-fA-F]")]
pub(crate) enum Kind {
    #[token(",")]
    Comma,
    #[token("=")]
    Equals,
    #[token("*")]
    Star,
    #[token("|")]
    Bar,
    #[token("!")]
    Bang,
    #[token("...")]
    Ellipsis,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("<")]
    OpenAngle,
    #[token(">")]
    CloseAngle,

    #[regex("%(?&name)")]
    LocalName,
    #[regex("%[0-9]+")]
    LocalNumber,
    #[regex("@(?&name)")]
    GlobalName,
    #[regex("@[0-9]+")]
    GlobalNumber,
    #[regex(r"\$(?&name)")]
    ComdatName,
    #[regex(r"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*")]
    MetadataName,
    #[regex("![0-9]+")]
    MetadataNumber,
    #[regex("#[0-9]+")]
    GroupNumber,
    #[regex("#dbg_[a-z_]+")]
    DebugRecord,
    #[regex(r"\^[0-9]+")]
    SummaryNumber,
    /// A block's label or a field's name, with its colon.
    #[regex("[-a-zA-Z$._0-9]+:")]
    Label,

    /// The start of a string or a quoted name, whose end is quicker to search for.
    #[regex("[%@$]?\"")]
    OpenQuote,
    String,
    #[regex("-?[0-9]+")]
    Integer,
    #[regex("[us]0x(?&hex)+", priority = 20)]
    HexInteger,
    #[regex(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?")]
    DecimalFloat,
    #[regex("0x[KLMHR]?(?&hex)+")]
    HexFloat,
    /// One of the spellings that are newer than LLVM 22.
    #[regex("f0x(?&hex)+", priority = 20)]
    #[regex(r"[-+]?0x(?&hex)+\.(?&hex)*[pP][-+]?[0-9]+")]
    #[regex(r"[-+](inf|qnan|s?nan\(0x(?&hex)+\))")]
    NewFloat,

    /// A word that is in no table.
    #[regex("[a-zA-Z_][a-zA-Z0-9_]*")]
    Word,
    Keyword(Keyword),
    Opcode(Opcode),
    Flag(Flag),
    Predicate(Predicate),
    Attribute(Attribute),
    Linkage(Linkage),
    Ordering(Ordering),
    FloatType(FloatKind),
    /// A named calling convention, and the release that brought it.
    CallingConvention(u8),
    /// `cc` with its number attached.
    NumberedConvention,
    /// One that is too rare to be a keyword.
    IntegerType,
    ByteType,

    /// Comments are skipped in a loop: logos would recurse on each in an unoptimised build.
    #[token(";")]
    #[token("/*")]
    OpenComment,
    UnclosedString,
    UnclosedComment,
    Invalid,
    End,
}

/// A token.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub span: Span,
    pub kind: Kind,
}

/// The first token at or after `offset`.
#[inline(always)]
pub(crate) fn token_at(source: &[u8], offset: u32) -> Token {
    let mut bounds = Bounds(0);
    let kind = next(source, offset, &mut bounds);
    Token { span: Span::new(bounds.0 as u32, (bounds.0 >> 32) as u32), kind }
}

/// A token's start and end in one word.
///
/// A returned [`Token`] would be stored field by field and loaded whole, which stalls the
/// processor once for every token.
struct Bounds(u64);

impl Bounds {
    #[inline(always)]
    fn set(&mut self, start: usize, (kind, len): (Kind, usize)) -> Kind {
        self.0 = start as u64 | ((start + len) as u64) << 32;
        kind
    }
}

/// Most tokens follow one space or none. This is kept small enough to need no stack frame.
#[inline(never)]
fn next(source: &[u8], offset: u32, bounds: &mut Bounds) -> Kind {
    let mut start = offset as usize;
    if let Some(window) = source.get(start..start + 1 + shortcut::WINDOW) {
        let gap = usize::from(window[0] == b' ');
        start += gap;
        if let Some(found) = shortcut::token(&window[gap..]) {
            return bounds.set(start, found);
        }
    }
    next_otherwise(source, start, bounds)
}

#[inline(never)]
fn next_otherwise(source: &[u8], offset: usize, bounds: &mut Bounds) -> Kind {
    let rest = &source[offset..];
    match *rest {
        [b'\n', b' ', b' ', b'!'..=b'~', ..] => next(source, offset as u32 + 2, bounds),
        [b'a'..=b'z', ..] if let Some(found) = shortcut::long_keyword(rest) => {
            bounds.set(offset, found)
        }
        [b'%' | b'@' | b'$', ..] if let Some(found) = shortcut::name(rest) => {
            bounds.set(offset, found)
        }
        [0..=b' ' | b';', ..] => after_space(source, offset, bounds),
        _ => lex(source, offset, bounds),
    }
}

#[inline(never)]
fn after_space(source: &[u8], offset: usize, bounds: &mut Bounds) -> Kind {
    let mut start = scan::skip_space(source, offset);
    if source.get(start) == Some(&b';') {
        start = scan::skip_space(source, start + search::line_length(&source[start..]));
    }
    match shortcut::token(&source[start..]).or_else(|| shortcut::name(&source[start..])) {
        Some(found) => bounds.set(start, found),
        None => lex(source, start, bounds),
    }
}

/// Runs the automaton. It has no callbacks, which would cost every token a call.
#[inline(never)]
fn lex(source: &[u8], mut start: usize, bounds: &mut Bounds) -> Kind {
    loop {
        let rest = &source[start..];
        let mut lexer = Kind::lexer(rest);
        let kind = lexer.next().map_or(Kind::End, |kind| kind.unwrap_or(Kind::Invalid));
        let len = lexer.span().end;
        let found = match kind {
            Kind::Word => words::classify(rest, len),
            Kind::OpenQuote => finish_quoted(rest, len),
            Kind::OpenComment => match comment_length(rest) {
                Some(len) => {
                    start = scan::skip_space(source, start + len);
                    continue;
                }
                None => (Kind::UnclosedComment, len),
            },
            _ => (kind, len),
        };
        return bounds.set(start, found);
    }
}

/// The token whose opening quote, with any sigil, is the first `opening` bytes of `text`.
#[inline(never)]
fn finish_quoted(text: &[u8], opening: usize) -> (Kind, usize) {
    let len = opening + search::run_before(&text[opening..], b'"') + 1;
    if len > text.len() {
        return (Kind::UnclosedString, opening);
    }
    match text[0] {
        b'%' => (Kind::LocalName, len),
        b'@' => (Kind::GlobalName, len),
        b'$' => (Kind::ComdatName, len),
        _ if text.get(len) == Some(&b':') => (Kind::Label, len + 1),
        _ => (Kind::String, len),
    }
}

/// The length of the comment that `text` starts with, if it is closed.
#[inline(never)]
fn comment_length(text: &[u8]) -> Option<usize> {
    if text[0] == b';' {
        return Some(search::line_length(text));
    }
    // As in LLVM, a star hides the next character, so `**/` closes nothing.
    let mut len = "/*".len();
    loop {
        len += search::run_before(text.get(len..)?, b'*') + 2;
        if *text.get(len - 1)? == b'/' {
            return Some(len);
        }
    }
}

impl Kind {
    /// How a token that has only one spelling is spelled.
    pub(crate) const fn spelling(self) -> &'static str {
        match self {
            Self::Comma => ",",
            Self::Equals => "=",
            Self::Star => "*",
            Self::Bar => "|",
            Self::Bang => "!",
            Self::OpenParen => "(",
            Self::CloseParen => ")",
            Self::OpenBracket => "[",
            Self::CloseBracket => "]",
            Self::OpenBrace => "{",
            Self::CloseBrace => "}",
            Self::OpenAngle => "<",
            Self::CloseAngle => ">",
            Self::Keyword(keyword) => keyword.name(),
            Self::Attribute(attribute) => attribute.name(),
            _ => "...",
        }
    }
}

impl From<Keyword> for Kind {
    #[inline]
    fn from(keyword: Keyword) -> Self {
        Self::Keyword(keyword)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> Vec<&str> {
        let next = |token: &Token| Some(token_at(source.as_bytes(), token.span.end()));
        std::iter::successors(Some(token_at(source.as_bytes(), 0)), next)
            .take_while(|token| token.kind != Kind::End)
            .map(|token| &source[token.span.range()])
            .collect()
    }

    #[test]
    fn tokens_may_touch() {
        assert_eq!(
            texts("i8undef,i1-1[4x%a.b]"),
            ["i8", "undef", ",", "i1", "-1", "[", "4", "x", "%a.b", "]"]
        );
    }

    #[test]
    fn anything_before_a_colon_is_a_label() {
        assert_eq!(texts("add: -1a.b: \"a b\": i32:"), ["add:", "-1a.b:", "\"a b\":", "i32:"]);
    }

    #[test]
    fn a_star_hides_the_next_character_of_a_comment() {
        assert_eq!(texts("a /* **/ b */ c ; d\re"), ["a", "c", "e"]);
    }
}
