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
}

/// `path:line:column: message`, which editors can follow, and then the source line.
pub fn render(path: &Path, what: &Diagnostic, severity: Severity, screen: Screen) -> String {
    let (prefix, color, level) = match severity {
        Severity::Error => ("", style::ERROR, Level::ERROR),
        Severity::Warning => ("warning: ", style::WARNING, Level::WARNING),
    };
    let numbers: String = what.line.iter().chain(&what.column).map(|it| format!(":{it}")).collect();
    let place = screen.paint(style::STRONG, format!("{}{numbers}", escape::path(path)));
    let message =
        screen.paint(color, format!("{prefix}{}", escape::bytes(what.message.as_bytes())));
    let (Some(line), Some(excerpt)) = (what.line, &what.excerpt) else {
        return format!("{place}: {message}\n");
    };
    let mark = AnnotationKind::Primary.span(excerpt.marked.clone());
    let snippet = Snippet::source(&excerpt.text).line_start(line as usize).annotation(mark);
    let renderer = if screen.color { Renderer::styled() } else { Renderer::plain() };
    let source = renderer.term_width(WIDTH).render(&[Group::with_level(level).element(snippet)]);
    format!("{place}: {message}\n{source}\n")
}
