//! An explanation for people: each line with its cost, and the sum behind the cost under it.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::Range;

use irscore::Entry;

use super::{Explanation, Located, wording};
use crate::escape;
use crate::output::{Output, Screen, style, words};
use crate::selection::Naming;

/// A ranked entry longer than this, such as a `switch` or a string, is cut short.
const MAX_RANKED: usize = 200;

/// The source from top to bottom, or only the lines of the chosen functions.
pub fn listing(out: &mut Output, it: &Explanation<'_>) -> io::Result<()> {
    let mut page = Page::start(out, it)?;
    let mut regions = regions(it).into_iter().peekable();
    let mut entries = &it.entries[..];
    // The sum of an instruction that takes several lines waits for the last of them.
    let mut waiting: Option<(usize, String)> = None;
    let mut start = 0;
    for (line, number) in it.module.source().split_inclusive(|&byte| byte == b'\n').zip(1..) {
        let end = start + line.len();
        let (here, later) =
            entries.split_at(entries.iter().take_while(|it| it.line == number).count());
        while regions.next_if(|region| region.end <= start).is_some() {}
        let is_shown = !here.is_empty() || regions.peek().is_some_and(|region| region.start < end);
        if let Some((_, sum)) = waiting.take_if(|(until, _)| *until <= start || !here.is_empty()) {
            page.note(&sum)?;
        }
        if is_shown {
            let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_end();
            let here = || here.iter().map(|it| &it.entry);
            page.line(number, here().map(Entry::cost).sum(), &escape::source(line))?;
            if let Some(until) = here().map(|entry| entry.span().range().end).max() {
                let indent = escape::source(&line[..line.len() - line.trim_ascii_start().len()]);
                waiting = Some((
                    until,
                    format!("{indent}= {}", wording::sum(here(), it.module.source())),
                ));
            }
        }
        (start, entries) = (end, later);
    }
    waiting.iter().try_for_each(|(_, sum)| page.note(sum))?;
    page.finish(it)
}

/// The stretches of source to show, in order.
fn regions(it: &Explanation<'_>) -> Vec<Range<usize>> {
    let Some(chosen) = &it.chosen else {
        return std::iter::once(0..it.module.source().len()).collect();
    };
    let functions = it.module.functions().filter(|function| chosen[function.index()]);
    let mut spans: Vec<_> = functions.map(|function| function.span().range()).collect();
    spans.sort_by_key(|span| span.start);
    spans
}

/// The entries of `--top`, each with its function.
pub fn ranking(out: &mut Output, it: &Explanation<'_>, naming: &Naming) -> io::Result<()> {
    let mut page = Page::start(out, it)?;
    let source = it.module.source();
    for Located { line, entry } in &it.entries {
        page.line(*line, entry.cost(), &wording::clipped(text_of(entry, source), MAX_RANKED))?;
        page.note(&format!("= {}", wording::sum([entry], source)))?;
        if let Some(function) = entry.function() {
            let place = format!("in {}", naming.label(function.name()));
            page.note(&page.screen.fit(&place, page.margin()))?;
        }
    }
    page.finish(it)
}

/// An entry's text. A block or an implied declaration has none, and gets the rest of its line.
fn text_of<'s>(entry: &Entry<'_>, source: &'s [u8]) -> &'s [u8] {
    let span = entry.span().range();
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
        let lines = memchr::memchr_iter(b'\n', it.module.source()).count() as u64 + 1;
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
        let hidden = total - it.entries.iter().map(|it| it.entry.cost()).sum::<u64>();
        if hidden > 0 {
            self.row("", hidden, "not shown", [style::FAINT; 3])?;
        }
        let doubt = if it.totals.exact { "" } else { " (not exact)" };
        let title = format!("total by {}{doubt}", words::release_title(&it.totals.llvm));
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
