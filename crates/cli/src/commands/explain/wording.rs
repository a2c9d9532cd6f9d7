//! The terms of the score in words: `nsw`, `%x`, `initializer`.

use std::borrow::Cow;

use irscore::ir::{Operand, Value};
use irscore::{Entry, Reason, Span, Term};

use crate::escape;

/// An operand longer than this, such as a constant expression, is cut short.
const MAX_OPERAND: usize = 32;

/// What a term is charged for, escaped for a terminal.
pub fn subject(term: Term<'_>, entry: &Entry<'_>, source: &[u8]) -> Cow<'static, str> {
    match term.reason() {
        Reason::Function => match entry.function() {
            Some(function) if entry.span().is_empty() => {
                format!("implied declaration of @{}", brief(&function.name().to_bytes())).into()
            }
            _ => "function".into(),
        },
        Reason::Block => "block".into(),
        Reason::Opcode(opcode) => opcode.name().into(),
        Reason::Flag(flag) => flag.name().into(),
        Reason::Operand(operand) => match span(term) {
            Some(span) => brief(&source[span.range()]).into(),
            None => implied(operand).into(),
        },
        Reason::Attachment(attachment) => format!("!{}", brief(attachment.kind())).into(),
        Reason::Variable => "variable".into(),
        Reason::Initializer(_) => "initializer".into(),
        Reason::Target(_) => "target".into(),
        Reason::NamedMetadata => "named metadata".into(),
        other => other.part().name().into(),
    }
}

/// Where a term's operand is written.
pub fn span(term: Term<'_>) -> Option<Span> {
    match term.reason() {
        Reason::Operand(operand) => operand.span(),
        _ => None,
    }
}

/// An operand that LLVM's reader supplies, such as the size of a plain `alloca`.
fn implied(operand: Operand<'_>) -> String {
    match operand.value() {
        Value::Global(global) => format!("@{}", brief(&global.name().to_bytes())),
        _ => "implied operand".into(),
    }
}

/// The start of `text`, on one line.
pub fn brief(text: &[u8]) -> String {
    clipped(text, MAX_OPERAND)
}

/// `text` on one line, with single spaces, in at most `limit` characters.
pub fn clipped(text: &[u8], limit: usize) -> String {
    let enough = &text[..text.len().min(16 * limit)];
    let words = enough.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let line = words.map(escape::bytes).collect::<Vec<_>>().join(" ");
    if enough.len() == text.len() && line.chars().count() <= limit {
        return line;
    }
    line.chars().take(limit - 3).chain("...".chars()).collect()
}
