//! The diff of two modules, for people.

use std::io;

use irscore::Change;

use super::{Args, COLUMNS};
use crate::escape;
use crate::output::table::{Cell, Label, Table};
use crate::output::{Output, style, words};
use crate::rows::{Counts, Difference, FunctionChange, delta};

/// Their totals, and then the parts, the functions and the opcodes that changed.
pub fn write(
    out: &mut Output,
    args: &Args,
    difference: &Difference,
    functions: Vec<FunctionChange<'_>>,
) -> io::Result<()> {
    let [Some(before), Some(after)] = difference.sides(|it| &it.totals) else { return Ok(()) };
    let mut table =
        Table::new(["score", "residual", "bytes"], words::scale(&before.llvm, before.input));
    let [earlier, later] = [before, after].map(|side| {
        let numbers = [side.score, side.residual, side.bytes];
        let label = Label::new(escape::path(&side.path)).remark_if(!side.exact, "not exact");
        table.row(numbers.map(Cell::new), label);
        numbers
    });
    let deltas = [0, 1, 2].map(|column| delta(earlier[column], later[column]));
    let verdict = Label::new(words::verdict(before.score, after.score));
    table.row(deltas.map(Cell::change), verdict.styled(style::of_change(deltas[0]).bold()));

    add_parts(&mut table, "part of the score", &before.parts, &after.parts);
    if before.score == after.score {
        let title = "part of the residual, which the score ignores";
        add_parts(&mut table, title, &before.residual_parts, &after.residual_parts);
    }
    add_functions(&mut table, args, functions, [before.module_level, after.module_level]);
    table.write(out)
}

fn add_parts(table: &mut Table<3>, title: &str, before: &Counts, after: &Counts) {
    let changed = largest_first(before.beside(after));
    if !changed.is_empty() {
        table.section(COLUMNS, title);
    }
    for (name, cells) in changed {
        table.row(cells, Label::new(escape::bytes(name.as_bytes()).replace('_', " ")));
    }
}

/// The numbers that changed, the largest change first.
fn largest_first(mut numbers: Vec<(&str, u64, u64)>) -> Vec<(&str, [Cell; 3])> {
    numbers.retain(|(_, before, after)| before != after);
    numbers.sort_by_key(|&(_, before, after)| std::cmp::Reverse(before.abs_diff(after)));
    let row = |(name, before, after)| (name, Cell::before_and_after([Some(before), Some(after)]));
    numbers.into_iter().map(row).collect()
}

/// Adds the functions that changed, and what it takes for the columns to sum to the totals.
fn add_functions(
    table: &mut Table<3>,
    args: &Args,
    mut functions: Vec<FunctionChange<'_>>,
    module_level: [u64; 2],
) {
    let sum = |functions: &[FunctionChange<'_>], side: usize| -> u64 {
        functions.iter().filter_map(|it| it.scores()[side]).sum()
    };
    let (count, sums) = (functions.len(), [sum(&functions, 0), sum(&functions, 1)]);
    functions.retain(|&function| is_worth_a_row(function));
    if functions.is_empty() && module_level[0] == module_level[1] {
        return;
    }
    table.section(COLUMNS, "function");
    let (changed, shown) = (functions.len(), args.choose(functions));
    for &function in &shown {
        let label = function_label(function, args.selection.naming.label(function.name));
        table.row(Cell::before_and_after(function.scores()), label);
    }
    if count > shown.len() {
        let noun = if changed == shown.len() { "unchanged function" } else { "other function" };
        let label = Label::new(words::count(count - shown.len(), noun)).styled(style::FAINT);
        table.row(Cell::before_and_after([0, 1].map(|it| Some(sums[it] - sum(&shown, it)))), label);
    }
    if module_level != [0, 0] {
        let label = Label::new("module level").styled(style::FAINT);
        table.row(Cell::before_and_after(module_level.map(Some)), label);
    }
    for function in shown {
        if let Some(opcodes) = function.opcodes() {
            add_opcodes(table, &args.selection.naming.label(function.name), opcodes);
        }
    }
}

/// One opcode can give way to another and leave the numbers as they were.
pub fn is_worth_a_row(function: FunctionChange<'_>) -> bool {
    function.change() != Change::Unchanged || function.opcodes().is_some_and(|it| !it.is_empty())
}

/// The label of a function's row, in which it is called `name`.
pub fn function_label(function: FunctionChange<'_>, name: String) -> Label {
    let (change, residual) = (function.change(), function.residual_delta());
    Label::new(name)
        .remark_if(matches!(change, Change::Added | Change::Removed), change.name())
        .remark_if(function.delta() == 0 && residual != 0, &format!("residual {residual:+}"))
}

/// Adds the opcodes that came and went in the function called `name`.
pub fn add_opcodes(table: &mut Table<3>, name: &str, opcodes: Vec<(&str, u64, u64)>) {
    if !opcodes.is_empty() {
        table.section(COLUMNS, format!("instructions in {name}"));
    }
    for (opcode, cells) in largest_first(opcodes) {
        table.row(cells, Label::new(escape::bytes(opcode.as_bytes())));
    }
}
