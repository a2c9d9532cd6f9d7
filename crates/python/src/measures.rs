//! Function properties, instruction counts and remarks.

use irscore::analysis::{InstructionCounter, PropertyAnalysis, Thresholds};
use irscore::ir::Module;
use irscore::remarks::{self as library, Reader, Text};
use pyo3::prelude::*;

use crate::error;
use crate::options::Options;
use crate::scores::name;

/// Each definition's name, and its named values.
type Rows = Vec<(String, Vec<(&'static str, u64)>)>;

fn measure(
    py: Python<'_>,
    source: &[u8],
    options: &Options,
    rows: fn(&Module<'_>) -> Rows,
) -> PyResult<Rows> {
    let options = options.ir.clone().code_spans(false);
    let rows = py.detach(|| irscore::parse(source, &options).map(|module| rows(&module)));
    rows.map_err(|it| error::of_ir(it, source))
}

#[pyfunction]
pub fn properties(py: Python<'_>, source: &[u8], options: &Options) -> PyResult<Rows> {
    measure(py, source, options, |module| {
        let analysis = PropertyAnalysis::new(module, Thresholds::new());
        let row = |function| analysis.of(function).fields().collect();
        let definitions = module.functions().filter(|it| !it.is_declaration());
        definitions.map(|function| (name(function.name()), row(function))).collect()
    })
}

#[pyfunction]
pub fn counts(py: Python<'_>, source: &[u8], options: &Options) -> PyResult<Rows> {
    measure(py, source, options, |module| {
        let row = |function| {
            let mut counter = InstructionCounter::new();
            counter.add_function(function);
            let totals = [("blocks", counter.blocks()), ("instructions", counter.instructions())];
            totals
                .into_iter()
                .chain(counter.opcodes().map(|(it, count)| (it.name(), count)))
                .collect()
        };
        let definitions = module.functions().filter(|it| !it.is_declaration());
        definitions.map(|function| (name(function.name()), row(function))).collect()
    })
}

#[derive(IntoPyObject)]
pub struct Remark {
    kind: &'static str,
    pass_name: String,
    name: String,
    function: String,
    file: Option<String>,
    line: Option<u32>,
    column: Option<u32>,
    hotness: Option<u64>,
    message: String,
    args: Vec<(String, String)>,
}

#[pyfunction]
pub fn remarks(py: Python<'_>, source: &[u8]) -> PyResult<Vec<Remark>> {
    let text = |text: Text<'_>| text.to_string_lossy().into_owned();
    let plain = |it: library::Remark| Remark {
        kind: it.kind().name(),
        pass_name: text(it.pass()),
        name: text(it.name()),
        function: text(it.function()),
        file: it.location().map(|at| text(at.file())),
        line: it.location().map(|at| at.line()),
        column: it.location().map(|at| at.column()),
        hotness: it.hotness(),
        message: String::from_utf8_lossy(&it.message()).into_owned(),
        args: it.arguments().map(|it| (text(it.key()), text(it.value()))).collect(),
    };
    py.detach(|| Reader::new(source).map(|it| it.map(plain).map_err(error::of_remarks)).collect())
}
