//! What holds for any bytes at all. The fuzzer includes this file too.

use irscore::ir::{Function, Instruction, Module, Value};
use irscore::{Cost, Location, Options, Report, Span};

/// Scores `source`, and panics unless the result is a sound report or a sound error.
pub fn check(source: &[u8], options: &Options) {
    let scored = irscore::score(source, options);
    match irscore::parse(source, options) {
        Ok(module) => {
            let report = Report::of(&module);
            check_sums(&module, &report);
            module.functions().for_each(|function| check_spans(function, source));
            for note in report.notes() {
                check_diagnostic(note.message(), note.location(), source);
            }
            assert_eq!(scored, Ok(report));
        }
        Err(error) => {
            check_diagnostic(error.message(), error.location(), source);
            assert_eq!(scored, Err(error));
        }
    }
}

/// Panics unless `source` is read the same when the cursor's shortcuts for one space never apply.
pub fn check_spacing(source: &[u8], options: &Options) {
    // A line break for each space outside quotes keeps every offset and name. Block comments hide quotes.
    let mut in_string = false;
    let mut in_comment = false;
    let broken = source.iter().map(|&byte| {
        in_comment = (in_comment || (byte == b';' && !in_string)) && !matches!(byte, b'\n' | b'\r');
        in_string ^= byte == b'"' && !in_comment;
        if byte == b' ' && !in_string && !in_comment { b'\n' } else { byte }
    });
    let outcome = |source: &[u8]| match irscore::parse(source, options) {
        Ok(module) => {
            let entries = irscore::explain(&module).map(|entry| (entry.span(), entry.cost()));
            let report = Report::of(&module);
            let code = module.functions().flat_map(|function| function.instructions());
            let nodes = module
                .nodes()
                .map(|it| (it.span(), it.kind(), it.is_distinct(), it.operands().len()));
            let ir: (Vec<_>, Vec<_>) = (code.map(describe).collect(), nodes.collect());
            // Only the printer shows every field of debug info. It keeps the spacing of unknown ones.
            let mut printed = Vec::new();
            _ = irscore::print(&module, &mut printed);
            Ok((
                String::from_utf8_lossy(&printed).replace('\n', " "),
                entries.collect::<Vec<_>>(),
                ir,
                report.residual_parts().clone(),
                report.is_exact(),
            ))
        }
        Err(error) => Err((error.kind(), error.location().span())),
    };
    // A Markdown fence is one only at the start of a line.
    let has = |mark: &[u8]| source.windows(mark.len()).any(|it| it == mark);
    if !has(b"/*") && !has(b"```") && !has(b"~~~") {
        assert_eq!(outcome(source), outcome(&broken.collect::<Vec<_>>()));
    }
}

/// What an instruction holds, without the ids that depend on the order of reading.
fn describe(it: Instruction<'_>) -> String {
    let types = [Some(it.ty()), it.type_argument()].map(|ty| ty.map(|ty| ty.to_string()));
    let operands = it.operands().map(|operand| match operand.value() {
        Value::Instruction(it) => (operand.span(), it.index()),
        Value::Block(it) => (operand.span(), it.index()),
        Value::Constant(it) => (operand.span(), it.bits().unwrap_or(0) as usize),
        _ => (operand.span(), 0),
    });
    let numbers =
        it.incoming_blocks().map(|it| it.index()).chain(it.indices().map(|it| it as usize));
    let attachments = it.attachments().map(|it| (it.kind(), it.node().span()));
    let lists: (Vec<_>, Vec<_>, Vec<_>) =
        (operands.collect(), numbers.collect(), attachments.collect());
    let words = (it.opcode(), it.flags(), it.qualifiers(), it.predicate(), it.attribute_count());
    format!("{words:?} {types:?} {lists:?}")
}

/// Panics unless reading `source` in parallel, in chunks of `size` bytes, changes nothing.
pub fn check_threads(source: &[u8], options: &Options, size: usize) {
    let parallel = options.clone().threads(2).chunk_size(size);
    assert_eq!(irscore::score(source, &parallel), irscore::score(source, options));
}

fn check_sums(module: &Module<'_>, report: &Report) {
    let total = report.score();
    assert_eq!(report.parts().iter().map(|(_, amount)| amount).sum::<u64>(), total);

    let functions: Vec<u64> = report.functions().iter().map(|it| it.score()).collect();
    assert_eq!(functions.iter().sum::<u64>() + report.module_level(), total);
    assert_eq!(module.functions().map(Cost::cost).collect::<Vec<_>>(), functions);

    let entries: Vec<_> = irscore::explain(module).collect();
    assert_eq!(entries.iter().map(|entry| entry.cost()).sum::<u64>(), total);
    for (part, amount) in report.parts().iter() {
        let terms = entries.iter().flat_map(|entry| entry.terms());
        let terms = terms.filter(|term| term.reason().part() == part);
        assert_eq!(terms.map(|term| term.cost()).sum::<u64>(), amount, "{part}");
    }
    entries.iter().for_each(|entry| assert_inside(entry.span(), whole(module.source())));
}

fn check_spans(function: Function<'_>, source: &[u8]) {
    assert_inside(function.span(), whole(source));
    assert_inside(function.header_span(), function.span());
    for block in function.blocks() {
        assert_inside(block.span(), function.span());
        assert!(block.terminator().opcode().is_terminator());
        for instruction in block.instructions() {
            assert_inside(instruction.span(), block.span());
            let operands = instruction.operands().filter_map(|operand| operand.span());
            operands.for_each(|operand| assert_inside(operand, instruction.span()));
        }
    }
}

fn check_diagnostic(message: &str, location: Location, source: &[u8]) {
    assert!((1..1000).contains(&message.len()), "a message of {} bytes", message.len());
    assert!(!message.contains(char::is_control), "{message:?}");
    assert_inside(location.span(), whole(source));
}

fn whole(source: &[u8]) -> Span {
    Span::new(0, source.len() as u32)
}

#[track_caller]
fn assert_inside(inner: Span, outer: Span) {
    let bounds = [outer.start(), inner.start(), inner.end(), outer.end()];
    assert!(bounds.is_sorted(), "{inner:?} is not inside {outer:?}");
}
