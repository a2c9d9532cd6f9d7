//! The automaton that classifies a token which the grammar could not predict.

use logos::Logos;

use super::search;

/// What a token is. All words share one pattern: the grammar tells them apart by their text.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[logos(subpattern name = r"[-a-zA-Z$._][-a-zA-Z$._0-9]*")]
#[logos(subpattern hex = r"[0-9a-fA-F]")]
pub(crate) enum Kind {
    #[regex(r"[,=*|!()\[\]{}<>]")]
    #[token("...")]
    Punctuation,
    #[regex("[%@$](?&name)")]
    #[regex("[%@][0-9]+")]
    Name,
    #[regex(r"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*")]
    MetadataName,
    /// The number of a node, an attribute group or a summary, with its sigil.
    #[regex(r"[!#^][0-9]+")]
    Number,
    #[regex("#dbg_[a-z_]+")]
    DebugRecord,
    /// A block's label or a field's name, with its colon.
    #[regex("[-a-zA-Z$._0-9]+:")]
    Label,
    /// The automaton stops at the opening quote, since the closing one is quicker to search for.
    #[regex("[%@$]?\"")]
    String,
    #[regex("-?[0-9]+")]
    Integer,
    #[regex("[us]0x(?&hex)+", priority = 20)]
    HexInteger,
    #[regex(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?")]
    DecimalFloat,
    #[regex("0x[KLMHR]?(?&hex)+")]
    HexFloat,
    /// One of the spellings that came with LLVM 23.
    #[regex("f0x(?&hex)+", priority = 20)]
    #[regex(r"[-+]?0x(?&hex)+\.(?&hex)*[pP][-+]?[0-9]+")]
    #[regex(r"[-+](inf|qnan|s?nan\(0x(?&hex)+\))")]
    NewFloat,
    #[regex("[a-zA-Z_][a-zA-Z0-9_]*")]
    Word,
    /// The cursor skips a comment that is closed.
    #[token("/*")]
    UnclosedComment,
    UnclosedString,
    Invalid,
    End,
}

/// The kind and the length of the token that starts `text`.
#[inline(never)]
pub(super) fn first_token(text: &[u8]) -> (Kind, usize) {
    let mut lexer = Kind::lexer(text);
    let kind = lexer.next().map_or(Kind::End, |kind| kind.unwrap_or(Kind::Invalid));
    let opening = lexer.span().end;
    if kind != Kind::String {
        return (kind, opening);
    }
    let len = opening + search::run_before(&text[opening..], b'"') + 1;
    match text.get(len) {
        _ if len > text.len() => (Kind::UnclosedString, opening),
        _ if opening > 1 => (Kind::Name, len),
        Some(b':') => (Kind::Label, len + 1),
        _ => (Kind::String, len),
    }
}
