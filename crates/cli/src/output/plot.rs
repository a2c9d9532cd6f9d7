//! Scores over steps or time, as a self-contained SVG.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use super::Output;
use super::file::Destination;
use crate::escape;
use crate::status::Stop;

/// How the title of every plot begins, by which one is known again.
const TITLE: &str = "Complexity score by";

const WIDTH: u32 = 760;
const FONT: &str = "sans-serif";
const INK: RGBColor = RGBColor(0x42, 0x4a, 0x53);
const GRID: RGBColor = RGBColor(0xe4, 0xe8, 0xec);
const COLORS: [RGBColor; 2] = [RGBColor(0x09, 0x69, 0xda), RGBColor(0xbc, 0x4c, 0x00)];

/// On a linear axis, the end of a reduction that shrinks this many times would be a flat line.
const LOG_FROM: u64 = 30;

type Area<'s> = DrawingArea<SVGBackend<'s>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;

/// Charts one above the other, which share the horizontal axis.
pub struct Plot {
    /// Whose scores these are, as in "LLVM 22".
    pub release: String,
    /// The line under the title. It must already be escaped for a terminal.
    pub headline: String,
    /// What the horizontal axis counts.
    pub across: &'static str,
    pub panels: Vec<Panel>,
}

/// One chart: a value that holds from each point to the next.
pub struct Panel {
    pub name: &'static str,
    pub points: Vec<(f64, u64)>,
    /// Points to ring, each with its label.
    pub marks: Vec<((f64, u64), String)>,
}

/// Whether a plot to `path` takes the place of the report.
pub fn is_stdout(path: &Path) -> bool {
    Destination::unguarded(path).is_stdout()
}

/// Refuses a `--plot` that would replace anything but a plot, as when its name was forgotten.
pub fn check_path(path: &Path) -> Result<(), Stop> {
    let mut start = Vec::new();
    if Destination::unguarded(path).file().is_some_and(Path::is_file) {
        _ = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start));
    }
    let is_plot = String::from_utf8_lossy(&start).contains(&format!("<title>{TITLE}"));
    let is_module = path.extension().is_some_and(|it| it == "ll" || it == "bc" || it == "mir");
    if is_module || !(start.is_empty() || is_plot) {
        let path = escape::path(path);
        return Err(Stop::Usage(format!("--plot replaces only a plot, which {path} is not")));
    }
    Ok(())
}

impl Plot {
    /// Writes the plot to a path that has passed [`check_path`], or for `-` to standard output.
    pub fn write(&self, path: &Path, out: &mut Output) -> io::Result<()> {
        let svg = self.svg().map_err(io::Error::other)?;
        Destination::unguarded(path).deliver(svg.as_bytes(), out)
    }

    fn svg(&self) -> Result<String, DrawingAreaErrorKind<io::Error>> {
        let (mut svg, title) = (String::new(), format!("{TITLE} {}", self.release));
        let height = 170 + 150 * self.panels.len() as u32;
        {
            let page = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
            page.fill(&WHITE)?;
            page.draw_text(&title, &(FONT, 20, FontStyle::Bold).into_font().color(&INK), (80, 14))?;
            page.draw_text(&self.headline, &(FONT, 16).into_font().color(&INK), (80, 38))?;
            let breaks = (1..self.panels.len() as i32).map(|above| 70 + 150 * above);
            let charts = page.margin(60, 0, 16, 28);
            let areas = charts.split_by_breakpoints::<i32, i32, _, _>([], Vec::from_iter(breaks));
            areas.iter().enumerate().try_for_each(|(index, area)| self.panel(area, index))?;
            page.present()?;
        }
        // plotters has no call for the title that screen readers speak.
        Ok(svg.replacen('>', &format!(" role=\"img\">\n<title>{title}</title>"), 1))
    }

    fn panel(&self, area: &Area<'_>, index: usize) -> Drawn {
        let values = || self.panels[index].points.iter().map(|point| point.1);
        let (least, most) = (values().min().unwrap_or(0), values().max().unwrap_or(0));
        let top = most.max(1) as f64 * 1.1;
        if most / least.max(1) < LOG_FROM {
            return self.chart(area, index, 0.0..top, "");
        }
        let bottom = least.max(1) as f64 / 2.0;
        self.chart(area, index, (bottom..top).log_scale(), " (log scale)")
    }

    fn chart<Y>(&self, area: &Area<'_>, index: usize, up: Y, scale: &str) -> Drawn
    where
        Y: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    {
        let (panel, color) = (&self.panels[index], COLORS[index % COLORS.len()]);
        let end = panel.points.iter().map(|point| point.0).fold(1.0, f64::max);
        let is_lowest = index + 1 == self.panels.len();
        let mut chart = ChartBuilder::on(area)
            .margin_top(12)
            .y_label_area_size(64)
            .x_label_area_size(if is_lowest { 50 } else { 8 })
            .build_cartesian_2d(0.0..end, up)?;
        let font = (FONT, 15).into_font().color(&INK);
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(INK)
            .label_style(font.clone())
            .x_labels(if is_lowest { (end as usize + 1).min(10) } else { 0 })
            .y_labels(5)
            .x_label_formatter(&abbreviated)
            .y_label_formatter(&abbreviated)
            .x_desc(if is_lowest { self.across } else { "" })
            .y_desc(format!("{}{scale}", panel.name))
            .draw()?;

        // Zero has no logarithm, so it is drawn on the axis.
        let bottom = chart.y_range().start;
        let place = |(x, y): (f64, u64)| (x, (y as f64).max(bottom));
        let corners = panel.points.windows(2).flat_map(|it| [(it[1].0, it[0].1), it[1]]);
        let line = panel.points.first().copied().into_iter().chain(corners).map(place);
        chart.draw_series(LineSeries::new(line, color.stroke_width(2)))?;
        chart.draw_series(panel.marks.iter().map(|(point, label)| {
            use plotters::style::text_anchor::{HPos, Pos, VPos};
            let side = if point.0 > end * 0.8 { HPos::Right } else { HPos::Left };
            EmptyElement::at(place(*point))
                + Circle::new((0, 0), 4, color.filled())
                + Text::new(label.clone(), (0, -8), font.pos(Pos::new(side, VPos::Bottom)))
        }))?;
        Ok(())
    }
}

/// A tick's label, with `k` or `M` for trailing zeros.
fn abbreviated(&tick: &f64) -> String {
    match tick {
        1e6.. if tick % 1e5 == 0.0 => format!("{}M", tick / 1e6),
        1e3.. if tick % 1e2 == 0.0 => format!("{}k", tick / 1e3),
        _ => format!("{}", (tick * 10.0).round() / 10.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_short() {
        let labels = [0.5, 500.0, 1500.0, 2e4, 2.5e6].each_ref().map(abbreviated);
        assert_eq!(labels, ["0.5", "500", "1.5k", "20k", "2.5M"]);
    }

    #[test]
    fn any_values_and_any_words_can_be_drawn() {
        for values in [&[0][..], &[0, 31], &[u64::MAX], &[0, u64::MAX], &[]] {
            let points = values.iter().map(|&value| (0.0, value)).collect();
            let panels = vec![Panel { name: "score", points, marks: Vec::new() }];
            let plot =
                Plot { release: "LLVM 22".into(), headline: "<a>".into(), across: "step", panels };
            let svg = plot.svg().unwrap();
            assert!(svg.contains("&lt;a&gt;") && !svg.contains("NaN"), "{svg}");
        }
    }
}
