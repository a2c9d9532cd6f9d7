//! An explanation for people: each line with its cost, and the sum behind the cost under it.

use std::fmt::Display;
use std::io::{self, Write};
use std::slice;

use irscore::Span;

use super::{Explanation, wording};
use crate::escape;
use crate::output::{Output, Screen, style, words};
use crate::selection::Naming;

/// A ranked entry longer than this, such as a `switch` or a string, is cut short.
const MAX_RANKED: usize = 200;

/// The source from top to bottom, or only the lines of the chosen functions.
pub fn listing(out: &mut Output, it: &Explanation<'_>) -> io::Result<()> {
    let mut page = Page::start(out, it)?;
    let (source, mut items) = (it.items.source, &it.items.list[..]);
    let mut regions = it.regions.iter().peekable();
    // The sum of an instruction that takes several lines waits for the last of them.
    let mut waiting: Option<(usize, String)> = None;
    let mut start = irscore_ir::text_start(source);
    for (line, number) in source[start..].split_inclusive(|&byte| byte == b'\n').zip(1..) {
        let end = start + line.len();
        let (here, later) = items.split_at(items.iter().take_while(|it| it.line == number).count());
        while regions.next_if(|region| region.end <= start).is_some() {}
        let is_shown = !here.is_empty() || regions.peek().is_some_and(|region| region.start < end);
        if let Some((_, sum)) = waiting.take_if(|(until, _)| *until <= start || !here.is_empty()) {
            page.note(&sum)?;
        }
        if is_shown {
            let line = line.trim_ascii_end();
            page.line(number, here.iter().map(|item| item.cost).sum(), &escape::source(line))?;
            if let Some(until) = here.iter().map(|item| item.span.range().end).max() {
                let indent = escape::source(&line[..line.len() - line.trim_ascii_start().len()]);
                waiting = Some((until, format!("{indent}= {}", it.items.sum(here))));
            }
        }
        (start, items) = (end, later);
    }
    waiting.iter().try_for_each(|(_, sum)| page.note(sum))?;
    page.finish(it)
}

/// The entries of `--top`, each with its function.
pub fn ranking(out: &mut Output, it: &Explanation<'_>, naming: &Naming) -> io::Result<()> {
    let mut page = Page::start(out, it)?;
    for item in &it.items.list {
        let text = wording::clipped(text_of(item.span, it.items.source), MAX_RANKED);
        page.line(item.line, item.cost, &text)?;
        page.note(&format!("= {}", it.items.sum(slice::from_ref(item))))?;
        if let Some(function) = it.items.function_of(item) {
            let name = wording::clipped(naming.label(function).as_bytes(), 2 * MAX_RANKED);
            let place = format!("in {name}");
            page.note(&page.screen.fit(&place, page.margin()))?;
        }
    }
    page.finish(it)
}

/// An entry's text. A block or an implied declaration has none, and gets the rest of its line.
fn text_of(span: Span, source: &[u8]) -> &[u8] {
    let span = span.range();
    if !span.is_empty() {
        return &source[span];
    }
    let rest = &source[span.start..source.len().min(span.start + 2 * MAX_RANKED)];
    &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())]
}

/// Rows of a line number, a cost and text. Its columns are sized in advance, so it can stream.
struct Page<'o> {
    out: &'o mut Output,
    screen: Screen,
    widths: [usize; 2],
}

impl<'o> Page<'o> {
    fn start(out: &'o mut Output, it: &Explanation<'_>) -> io::Result<Self> {
        let lines = memchr::memchr_iter(b'\n', it.items.source).count() as u64 + 1;
        let widths = [lines, it.totals.score].map(|most| most.to_string().len().max(4));
        let mut page = Self { screen: out.screen(), out, widths };
        page.row("line", "cost", &escape::path(&it.totals.path), [style::STRONG; 3])?;
        Ok(page)
    }

    fn margin(&self) -> usize {
        self.widths.iter().map(|width| width + 2).sum()
    }

    fn line(&mut self, number: usize, cost: u64, text: &str) -> io::Result<()> {
        let cost = if cost > 0 { cost.to_string() } else { String::new() };
        let text = self.screen.fit(text, self.margin());
        self.row(number, cost, &text, [style::FAINT, style::STRONG, style::PLAIN])
    }

    fn note(&mut self, text: &str) -> io::Result<()> {
        self.row("", "", text, [style::PLAIN, style::PLAIN, style::FAINT])
    }

    fn finish(mut self, it: &Explanation<'_>) -> io::Result<()> {
        let total = it.totals.score;
        let hidden = total.saturating_sub(it.items.list.iter().map(|item| item.cost).sum());
        if hidden > 0 {
            self.row("", hidden, "not shown", [style::FAINT; 3])?;
        }
        let doubt = if it.totals.exact { "" } else { " (not exact)" };
        let title = format!("total by {}{doubt}", words::scale(&it.totals.llvm, it.totals.input));
        self.row("", total, &title, [style::STRONG; 3])
    }

    fn row(
        &mut self,
        number: impl Display,
        cost: impl Display,
        text: &str,
        styles: [anstyle::Style; 3],
    ) -> io::Result<()> {
        let [number_width, cost_width] = self.widths;
        let (number, cost) = (format!("{number:>number_width$}"), format!("{cost:>cost_width$}"));
        let paint = |column: usize, text| self.screen.paint(styles[column], text);
        if text.is_empty() && cost.trim().is_empty() {
            return writeln!(self.out, "{}", paint(0, &*number));
        }
        writeln!(self.out, "{}  {}  {}", paint(0, &*number), paint(1, &*cost), paint(2, text))
    }
}
