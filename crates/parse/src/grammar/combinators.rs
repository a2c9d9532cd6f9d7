//! nom parsers of single tokens, and the error that they give.

use std::borrow::Cow;
use std::fmt;

use irscore_builder::Result;
use irscore_ir::Quoted;
use nom::combinator::{cut, opt};
use nom::error::{ErrorKind, ParseError};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::lex::{Cursor, Kind, text};

/// A token that a parser could not take. Backtracking makes many, so it does not allocate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mismatch {
    pub offset: u32,
    pub wanted: Wanted,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Wanted {
    Token(&'static str),
    Thing(&'static str),
}

impl Mismatch {
    #[cold]
    pub(super) fn refuse<T>(self, source: &[u8]) -> Result<T> {
        let (found, wanted) = (Cursor::new(source, self.offset), self.wanted);
        let span = found.here();
        match found.token() {
            (Kind::UnclosedString, _) => malformed!(span, "the file ends inside this string"),
            (Kind::UnclosedComment, _) => malformed!(span, "the file ends inside this comment"),
            (Kind::Invalid, text) if !text.is_ascii() => {
                malformed!(span, "only quotes and comments can hold what is not ASCII")
            }
            (Kind::End, _) => malformed!(span, "expected {wanted}, found the end of the file"),
            (_, text) => malformed!(span, "expected {wanted}, found {}", Quoted(text)),
        }
    }
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Token(spelling) => write!(f, "'{spelling}'"),
            Self::Thing(thing) => f.write_str(thing),
        }
    }
}

impl ParseError<Cursor<'_>> for Mismatch {
    fn from_error_kind(input: Cursor<'_>, _: ErrorKind) -> Self {
        Self { offset: input.offset(), wanted: Wanted::Thing("something else") }
    }

    fn append(_: Cursor<'_>, _: ErrorKind, innermost: Self) -> Self {
        innermost
    }
}

pub(super) type Parsed<'a, T> = IResult<Cursor<'a>, T, Mismatch>;

/// A nom parser over a [`Cursor`].
pub(super) trait Syntax<'a, T>: Parser<Cursor<'a>, Output = T, Error = Mismatch> {}

impl<'a, T, P: Parser<Cursor<'a>, Output = T, Error = Mismatch>> Syntax<'a, T> for P {}

/// One token, of which `pick` gives the value and the length.
#[inline(always)]
pub(super) fn take<'a, T>(
    wanted: Wanted,
    pick: impl Fn(&Cursor<'a>) -> Option<(T, usize)>,
) -> impl Syntax<'a, T> {
    move |mut input: Cursor<'a>| match pick(&input) {
        Some((value, len)) => {
            input.advance_far(len);
            Ok((input, value))
        }
        None => Err(nom::Err::Error(Mismatch { offset: input.offset(), wanted })),
    }
}

/// The token that is spelled so.
#[inline(always)]
pub(super) fn token<'a>(spelling: &'static str) -> impl Syntax<'a, ()> {
    take(Wanted::Token(spelling), move |input| input.at(spelling).then_some(((), spelling.len())))
}

/// Whether that token is next.
#[inline(always)]
pub(super) fn flag<'a>(spelling: &'static str) -> impl Syntax<'a, bool> {
    opt(token(spelling)).map(|found| found.is_some())
}

/// One token that `pick` makes something of, given its kind and text.
pub(super) fn select<'a, T>(
    wanted: &'static str,
    pick: impl Fn(Kind, &'a [u8]) -> Option<T>,
) -> impl Syntax<'a, T> {
    take(Wanted::Thing(wanted), move |input| {
        let (kind, text) = input.token();
        Some((pick(kind, text)?, text.len()))
    })
}

/// The one of `all` whose `name` is the next word.
#[inline(always)]
pub(super) fn one_of<'a, T: Copy>(
    wanted: &'static str,
    all: &'static [T],
    name: impl Fn(T) -> &'static str,
) -> impl Syntax<'a, T> {
    take(Wanted::Thing(wanted), move |input| {
        // Most of these words are optional, and the first letter shows that they are absent.
        all.iter().find(|&&it| name(it).as_bytes().first() == Some(&input.peek()))?;
        let word = input.word_text();
        Some((all.iter().copied().find(|&it| name(it).as_bytes() == word)?, word.len()))
    })
}

/// An unsigned integer that fits in `T`.
pub(super) fn unsigned<'a, T: TryFrom<u64>>(wanted: &'static str) -> impl Syntax<'a, T> {
    take(Wanted::Thing(wanted), unsigned_at)
}

/// The value and the length of the unsigned integer that is next, if it fits in `T`.
#[inline(always)]
fn unsigned_at<T: TryFrom<u64>>(input: &Cursor<'_>) -> Option<(T, usize)> {
    let (value, len) = input.decimal().or_else(|| match input.token() {
        (Kind::HexInteger, text @ [b'u', _, _, digits @ ..]) => {
            Some((text::hexadecimal(digits)?.try_into().ok()?, text.len()))
        }
        _ => None,
    })?;
    Some((value.try_into().ok()?, len))
}

/// A string's plain bytes.
pub(super) fn string(mut input: Cursor<'_>) -> Parsed<'_, Cow<'_, [u8]>> {
    let mismatch = Mismatch { offset: input.offset(), wanted: Wanted::Thing("a string") };
    let inside = input.string().ok_or(nom::Err::Error(mismatch))?;
    Ok((input, text::unescape(inside)))
}

/// `(inner)`. Once the parenthesis is open there is no going back.
#[inline(always)]
pub(super) fn parenthesised<'a, T>(inner: impl Syntax<'a, T>) -> impl Syntax<'a, T> {
    delimited(token("("), cut(inner), cut(token(")")))
}

/// Nothing, or `introducer` and then certainly `rest`.
#[inline(always)]
pub(super) fn introduced_by<'a, T>(
    introducer: &'static str,
    rest: impl Syntax<'a, T>,
) -> impl Syntax<'a, Option<T>> {
    opt(preceded(token(introducer), cut(rest)))
}

/// One or more of `item`, parted by commas.
pub(super) fn commas<'a, T>(mut item: impl Syntax<'a, T>) -> impl Syntax<'a, Vec<T>> {
    move |mut input: Cursor<'a>| {
        let mut items = Vec::new();
        while items.is_empty() || input.eat(",") {
            let (rest, value) = item.parse(input)?;
            input = rest;
            items.push(value);
        }
        Ok((input, items))
    }
}

/// Any tokens in parentheses, which may nest.
pub(super) fn anything_in_parentheses(input: Cursor<'_>) -> Parsed<'_, ()> {
    let (mut input, ()) = token("(").parse(input)?;
    let mut depth = 1usize;
    while depth > 0 {
        // The automaton looks for a label's colon to the end of a run such as `-1-1-1`, each time.
        let before = input.source[input.offset() as usize - 1];
        let is_run = input.peek() == b'-' && before.is_ascii_alphanumeric();
        let step = select("')'", move |kind, text| match (kind, text) {
            (Kind::End | Kind::Invalid | Kind::UnclosedString | Kind::UnclosedComment, _) => None,
            (_, b"(") => Some(depth + 1),
            (_, b")") => Some(depth - 1),
            _ => (!is_run).then_some(depth),
        });
        (input, depth) = cut(step).parse(input)?;
    }
    Ok((input, ()))
}
