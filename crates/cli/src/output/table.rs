//! Tables for people: columns of numbers, and then one of text.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::Style;
use tabwriter::{Alignment, TabWriter};

use super::words::percent;
use super::{Output, Screen, style};
use crate::rows::delta;

/// A number, or something as short, and its style.
#[derive(Clone, Default)]
pub struct Cell {
    text: String,
    style: Style,
}

impl Cell {
    pub fn new(value: impl Display) -> Self {
        Self { text: value.to_string(), style: style::PLAIN }
    }

    /// A value, or a dash for none.
    pub fn optional(value: Option<impl Display>) -> Self {
        value.map_or_else(|| Self::new("-").styled(style::FAINT), Self::new)
    }

    /// A change in complexity, with its sign and its colour.
    pub fn change(delta: i64) -> Self {
        let cell = if delta == 0 { Self::new(0) } else { Self::new(format_args!("{delta:+}")) };
        cell.styled(style::of_change(delta))
    }

    /// Two numbers and the change between them, where a missing one counts as 0.
    pub fn before_and_after([before, after]: [Option<u64>; 2]) -> [Self; 3] {
        let change = Self::change(delta(before.unwrap_or(0), after.unwrap_or(0)));
        [Self::optional(before), Self::optional(after), change]
    }

    /// `part` as a share of `whole`.
    pub fn share(part: u64, whole: u64) -> Self {
        Self::optional((whole > 0).then(|| percent(part, whole)))
    }

    pub fn styled(self, style: Style) -> Self {
        Self { style, ..self }
    }
}

/// A row's last column. It is shortened to fit a terminal; its remark is not.
#[derive(Clone)]
pub struct Label {
    text: String,
    style: Style,
    remark: String,
}

impl Label {
    /// `text` must already be escaped.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), style: style::PLAIN, remark: String::new() }
    }

    pub fn styled(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Adds a word in parentheses if `applies`.
    pub fn remark_if(mut self, applies: bool, remark: &str) -> Self {
        if applies {
            self.remark += &format!(" ({remark})");
        }
        self
    }
}

/// A table with `N` right-aligned columns before the labels.
#[derive(Default)]
pub struct Table<const N: usize> {
    rows: Vec<([Cell; N], Label)>,
    least_width: usize,
}

impl<const N: usize> Table<N> {
    /// `title` heads the labels, and must already be escaped.
    pub fn new(headings: [&str; N], title: impl Into<String>) -> Self {
        let mut table = Self::default();
        table.section(headings, title);
        table
    }

    /// Widens the columns, so that a table that is written in pieces stays in line.
    pub fn least_width(self, least_width: usize) -> Self {
        Self { least_width, ..self }
    }

    /// Starts afresh after a blank line, in columns of the same widths.
    pub fn section(&mut self, headings: [&str; N], title: impl Into<String>) {
        if !self.rows.is_empty() {
            self.row(std::array::from_fn(|_| Cell::default()), Label::new(""));
        }
        let headings = headings.map(|heading| Cell::new(heading).styled(style::STRONG));
        self.row(headings, Label::new(title).styled(style::STRONG));
    }

    pub fn row(&mut self, cells: [Cell; N], label: Label) {
        self.rows.push((cells, label));
    }

    /// Labels are not padded, so a long one costs the other rows nothing.
    pub fn write(&self, out: &mut Output) -> io::Result<()> {
        let screen = out.screen();
        for (numbers, (_, label)) in self.columns(screen)?.lines().zip(&self.rows) {
            let used = console::measure_text_width(numbers) + label.remark.len();
            let text = screen.paint(label.style, screen.fit(&label.text, used));
            let line = format!("{numbers}{text}{}", screen.paint(style::FAINT, &label.remark));
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }

    fn columns(&self, screen: Screen) -> io::Result<String> {
        let columns = TabWriter::new(Vec::new()).alignment(Alignment::Right);
        let mut columns = columns.minwidth(self.least_width).ansi(true);
        for (cells, _) in &self.rows {
            for cell in cells {
                write!(columns, "{}\t", screen.paint(cell.style, &cell.text))?;
            }
            writeln!(columns)?;
        }
        let text = columns.into_inner().map_err(|error| error.error().kind())?;
        String::from_utf8(text).map_err(io::Error::other)
    }
}
