//! Colour, and the width of the terminal.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io::{self, IsTerminal};

use anstream::AutoStream;
use anstream::stream::RawStream;
use anstyle::Style;
use clap::ColorChoice;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The styles of reports and diagnostics.
pub mod style {
    use anstyle::{AnsiColor, Style};

    pub const PLAIN: Style = Style::new();
    pub const STRONG: Style = Style::new().bold();
    pub const FAINT: Style = Style::new().dimmed();
    pub const SIMPLER: Style = AnsiColor::Green.on_default();
    pub const MORE_COMPLEX: Style = AnsiColor::Red.on_default();
    pub const ERROR: Style = AnsiColor::Red.on_default().bold();
    pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();

    /// The style of a change in complexity.
    pub fn of_change(delta: i64) -> Style {
        match delta {
            ..0 => SIMPLER,
            0 => PLAIN,
            1.. => MORE_COMPLEX,
        }
    }
}

/// How to dress text for one stream.
#[derive(Clone, Copy, Debug, Default)]
pub struct Screen {
    pub(super) color: bool,
    /// There is none unless the stream is a terminal.
    width: Option<usize>,
}

impl Screen {
    pub(super) fn of_stdout(choice: ColorChoice) -> Self {
        let size = || console::Term::stdout().size_checked();
        let width = io::stdout().is_terminal().then(size).flatten().map(|(_, width)| width.into());
        Self { color: has_color(choice, io::stdout()), width }
    }

    pub(super) fn of_stderr(choice: ColorChoice) -> Self {
        Self { color: has_color(choice, io::stderr()), width: None }
    }

    /// `text` in `style`, if there is colour.
    pub fn paint(self, style: Style, text: impl AsRef<str>) -> impl Display {
        let style = if self.color && !text.as_ref().is_empty() { style } else { style::PLAIN };
        fmt::from_fn(move |f| write!(f, "{style}{}{style:#}", text.as_ref()))
    }

    /// Shortens `text` so that it fits on a terminal's line beside `used` other columns. It loses
    /// its middle, since paths and C++ names tend to differ at their ends.
    pub fn fit(self, text: &str, used: usize) -> Cow<'_, str> {
        const LEAST: usize = 20;
        let Some(width) = self.width else { return text.into() };
        let room = width.saturating_sub(used).max(LEAST);
        if text.width() <= room {
            return text.into();
        }
        let head = length_within(text.chars(), room / 2);
        let tail = length_within(text.chars().rev(), room - room / 2 - 1);
        format!("{}…{}", &text[..head], &text[text.len() - tail..]).into()
    }
}

/// The length in bytes of as many characters as fit in `columns`.
fn length_within(characters: impl Iterator<Item = char>, columns: usize) -> usize {
    let mut used = 0;
    let fits = |character: &char| {
        used += character.width().unwrap_or(0);
        used <= columns
    };
    characters.take_while(fits).map(char::len_utf8).sum()
}

/// `auto` heeds `NO_COLOR`, `CLICOLOR`, `CLICOLOR_FORCE` and `TERM`.
fn has_color(choice: ColorChoice, stream: impl RawStream) -> bool {
    match choice {
        ColorChoice::Always => true,
        ColorChoice::Never => false,
        ColorChoice::Auto => {
            AutoStream::auto(stream).current_choice() == anstream::ColorChoice::AlwaysAnsi
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_terminal_shortens_text() {
        let text = "abcdefghijklmnopqrstuvwxyz";
        let terminal = Screen { color: false, width: Some(30) };
        assert_eq!(terminal.fit(text, 4), text);
        assert_eq!(terminal.fit(text, 9), "abcdefghij…qrstuvwxyz");
        assert_eq!(terminal.fit(&"漢".repeat(20), 9), "漢漢漢漢漢…漢漢漢漢漢");
        assert_eq!(Screen::default().fit(text, 1000), text);
    }
}
