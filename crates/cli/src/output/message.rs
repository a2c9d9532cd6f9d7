//! An error or a warning as it is printed.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Screen, style};
use crate::diagnostic::Diagnostic;
use crate::escape;

/// A longer source line is shown in part.
const WIDTH: usize = 120;

/// Whether a [`Diagnostic`] cost the input its result.
#[derive(Clone, Copy)]
pub enum Severity {
    Error,
    Warning,
    /// It belongs to the one before.
    Note,
}

/// `path:line:column: message`, which editors can follow, and then the source line.
pub fn render(path: &Path, what: &Diagnostic, severity: Severity, screen: Screen) -> String {
    let (prefix, color, level) = match severity {
        Severity::Error => ("", style::ERROR, Level::ERROR),
        Severity::Warning => ("warning: ", style::WARNING, Level::WARNING),
        Severity::Note => ("note: ", style::PLAIN, Level::NOTE),
    };
    let mut place = escape::path(path).into_owned();
    place.extend(what.line.iter().chain(&what.column).map(|number| format!(":{number}")));
    place.extend(what.bit.map(|bit| format!(": bit {bit}")));
    let message = format!("{prefix}{}", escape::bytes(what.message.as_bytes()));
    let mut text =
        format!("{}: {}\n", screen.paint(style::STRONG, place), screen.paint(color, message));

    let snippet = what.line.zip(what.excerpt.as_ref()).map(|(line, excerpt)| {
        let mark = AnnotationKind::Primary.span(excerpt.marked.clone());
        Snippet::source(&excerpt.text).line_start(line as usize).annotation(mark)
    });
    let help = what.help.as_ref().map(|help| Level::HELP.message(escape::bytes(help.as_bytes())));
    let details = Group::with_level(level).elements(snippet).elements(help);
    if !details.is_empty() {
        let renderer = if screen.color { Renderer::styled() } else { Renderer::plain() };
        text.extend([&renderer.term_width(WIDTH).render(&[details]), "\n"]);
    }
    text.extend(what.related.iter().map(|it| render(path, it, Severity::Note, screen)));
    text
}
