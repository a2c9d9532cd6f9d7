//! A history for people: a table, sparklines and what to make of them.

use std::cmp::Ordering::{Equal, Less};
use std::io::{self, Write};

use irscore::Key;

use super::history::{History, Row, Step};
use crate::escape;
use crate::output::table::{Cell, Label, Table};
use crate::output::{Output, style, words};

const SPARKLINE_WIDTH: usize = 68;

/// A row for each step. If it `continues`, more rows may be written under these.
pub fn table(
    out: &mut Output,
    history: &History,
    rows: &[Row<'_>],
    continues: bool,
) -> io::Result<()> {
    let mut table = Table::default().least_width(if continues { 9 } else { 0 });
    for &row @ Row { step, is_best, previous } in rows {
        if previous.is_none() {
            table
                .section(["step", "score", "change", "residual", "bytes"], history.release_title());
        }
        let emphasis = if is_best { style::STRONG } else { style::PLAIN };
        let number = |value: u64| Cell::new(value).styled(emphasis);
        let cells = [
            number(step.number as u64),
            number(step.key.score()),
            row.delta().map(Cell::change).unwrap_or_default(),
            number(step.key.residual()),
            number(step.key.bytes()),
        ];
        let label = Label::new(label(step, history)).styled(emphasis);
        let best = if continues { "best so far" } else { "best" };
        table.row(cells, label.remark_if(!step.is_exact, "not exact").remark_if(is_best, best));
    }
    table.write(out)
}

/// The path, after the time since the first step if there is one.
fn label(step: &Step, history: &History) -> String {
    let path = escape::path(&step.path);
    let Some(tenths) = history.elapsed(step).map(|it| it.as_millis() / 100) else {
        return path.into();
    };
    format!("{:02}:{:02}.{}  {path}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

/// The sparklines, and what to make of them.
pub fn summary(out: &mut Output, history: &History) -> io::Result<()> {
    let Some(headline) = history.headline() else { return Ok(()) };
    let bars = |value: fn(Key) -> u64| {
        sparkline(&history.steps().iter().map(|step| value(step.key)).collect::<Vec<_>>())
    };
    writeln!(out, "\nscore     {}\nresidual  {}", bars(Key::score), bars(Key::residual))?;
    writeln!(out, "{}", out.screen().paint(style::STRONG, headline))?;
    observations(history).iter().try_for_each(|line| writeln!(out, "{line}"))
}

fn observations(history: &History) -> Vec<String> {
    let [mut by_score, mut by_residual, mut flat, mut worse] = [0; 4];
    for pair in history.steps().windows(2) {
        let (before, after) = (pair[0].key, pair[1].key);
        match (after.score().cmp(&before.score()), after.residual().cmp(&before.residual())) {
            (Less, _) => by_score += 1,
            (Equal, Less) => by_residual += 1,
            (Equal, Equal) => flat += 1,
            _ => worse += 1,
        }
    }
    let mut lines = Vec::new();
    if history.steps().len() > 1 {
        let by_score = words::count(by_score, "step");
        lines.push(format!(
            "{by_score} lowered the score, {by_residual} only the residual; {flat} flat, {worse} worse"
        ));
    }
    if let Some((last, best)) = history.steps().last().zip(history.best())
        && last.key > best.key
    {
        lines.push(format!("the last step is worse than step {}", best.number));
    }
    if !history.failures().is_empty() {
        lines.push(format!("passed over {}", words::count(history.failures().len(), "bad input")));
    }
    lines
}

/// A bar for each score, or for the first of each few. The last bar is always the last score.
fn sparkline(scores: &[u64]) -> String {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let least = scores.iter().copied().min().unwrap_or(0);
    let range = scores.iter().map(|score| score - least).max().unwrap_or(0).max(1);
    let width = scores.len().min(SPARKLINE_WIDTH);
    let sample = |bar: usize| scores[bar * (scores.len() - 1) / (width - 1).max(1)];
    let height = |score: u64| ((score - least) as f64 / range as f64 * 7.0).round() as usize;
    (0..width).map(|bar| BARS[height(sample(bar))]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sparkline_spans_the_scores_and_fits_a_line() {
        assert_eq!(sparkline(&[80, 50, 10, 20]), "█▅▁▂");
        assert_eq!(sparkline(&[5]), "▁");
        let long = sparkline(&(0..1000).rev().collect::<Vec<_>>());
        assert!(
            long.chars().count() == SPARKLINE_WIDTH && long.starts_with('█') && long.ends_with('▁')
        );
    }
}
