//! Scores, differences and verdicts. Each struct becomes the `dict` of a dataclass's fields.

use irscore::{Diff, FunctionScore, Level, Name, Note, Problem, Verdict, mir};
use pyo3::prelude::*;

use crate::error::{self, NOWHERE};
use crate::options::Options;

type Parts<T = u64> = Vec<(&'static str, T)>;

/// A message, a line and a column.
type Diagnostic = (String, Option<u64>, Option<u64>);

#[derive(IntoPyObject)]
pub struct Report {
    input: &'static str,
    llvm: &'static str,
    score: u64,
    residual: u64,
    bytes: u64,
    exact: bool,
    parts: Parts,
    residual_parts: Parts,
    /// A name, a score, a residual, and whether it is a declaration.
    functions: Vec<(String, u64, u64, bool)>,
    notes: Vec<Diagnostic>,
}

/// The two sorts of report have the same methods.
macro_rules! report {
    ($input:literal, $report:expr, $source:expr, $is_declaration:expr) => {{
        let (report, is_declaration) = ($report, $is_declaration);
        let functions = report.functions().iter();
        Report {
            input: $input,
            llvm: report.release().name(),
            score: report.score(),
            residual: report.residual(),
            bytes: report.bytes(),
            exact: report.is_exact(),
            parts: report.parts().iter().map(|(part, cost)| (part.name(), cost)).collect(),
            residual_parts: report.residual_parts().iter().map(|(it, n)| (it.name(), n)).collect(),
            functions: functions
                .map(|it| (name(it.name()), it.score(), it.residual(), is_declaration(it)))
                .collect(),
            notes: report.notes().iter().map(|it| note(it, $source)).collect(),
        }
    }};
}

pub fn name(name: &Name<'_>) -> String {
    String::from_utf8_lossy(&name.to_bytes()).into_owned()
}

fn note(note: &Note, source: &[u8]) -> Diagnostic {
    let (line, column) = error::place(note.location(), source);
    (note.message().into(), line, column)
}

fn score_ir(source: &[u8], options: &Options) -> PyResult<irscore::Report> {
    irscore::score(source, &options.ir).map_err(|it| error::of_ir(it, source))
}

#[pyfunction]
pub fn score(py: Python<'_>, source: &[u8], options: &Options) -> PyResult<Report> {
    py.detach(|| {
        if !mir::is_mir(source) {
            return Ok(report!(
                "ir",
                score_ir(source, options)?,
                source,
                FunctionScore::is_declaration
            ));
        }
        let report = mir::score(source, &options.mir).map_err(|it| error::of_mir(it, source))?;
        Ok(report!("mir", report, source, |_| false))
    })
}

#[derive(IntoPyObject)]
pub struct Difference {
    delta: i64,
    residual_delta: i64,
    parts: Parts<i64>,
    functions: Vec<FunctionDifference>,
}

#[derive(IntoPyObject)]
struct FunctionDifference {
    name: String,
    change: &'static str,
    before: Option<u64>,
    after: Option<u64>,
    delta: i64,
}

#[pyfunction]
pub fn diff(
    py: Python<'_>,
    before: &[u8],
    after: &[u8],
    options: &Options,
) -> PyResult<Difference> {
    py.detach(|| {
        let mut reports = [score_ir(before, options)?, score_ir(after, options)?];
        let release = reports[0].release().max(reports[1].release());
        let as_one = options.ir.clone().release(release);
        for (report, source) in
            reports.iter_mut().zip([before, after]).filter(|it| it.0.release() != release)
        {
            *report = irscore::score(source, &as_one).map_err(|it| error::of_ir(it, source))?;
        }
        let [before, after] = reports;
        let diff = Diff::new(&before, &after);
        let functions = diff.functions().into_iter().map(|it| FunctionDifference {
            name: name(it.name()),
            change: it.change().name(),
            before: it.before().map(FunctionScore::score),
            after: it.after().map(FunctionScore::score),
            delta: it.delta(),
        });
        Ok(Difference {
            delta: diff.delta(),
            residual_delta: diff.residual_delta(),
            parts: diff.parts().map(|(part, delta)| (part.name(), delta)).collect(),
            functions: functions.collect(),
        })
    })
}

/// Each problem, and the words for where it is.
#[pyfunction]
pub fn verify(
    py: Python<'_>,
    source: &[u8],
    options: &Options,
) -> PyResult<Vec<(Diagnostic, String)>> {
    let describe = |problem: &Problem| {
        let place = problem.place();
        let (line, column) = place.location().map_or(NOWHERE, |at| error::place(at, source));
        ((problem.message().into(), line, column), place.description().into())
    };
    py.detach(|| {
        let module = irscore::parse(source, &options.ir.clone().level(Level::Full));
        let verdict = module.and_then(|module| Verdict::of(&module));
        Ok(verdict
            .map_err(|it| error::of_ir(it, source))?
            .problems()
            .iter()
            .map(describe)
            .collect())
    })
}
