//! Modules whose scores are known without irscore: worked out by the formula, or recorded from LLVM.

use std::fs;

use crate::harness::root;

/// Scores 22: function 1, block 1, `add` 1 + 1 + 7 + 2, `ret` 1 + 8.
pub const ADD: &str = "define i32 @f(i32 %x) {\n  %y = add nsw i32 %x, 1\n  ret i32 %y\n}\n";

/// Scores as [`ADD`] does. Its linkage adds 1 to the residual.
pub const INTERNAL_ADD: &str =
    "define internal i32 @f(i32 %x) {\n  %y = add nsw i32 %x, 1\n  ret i32 %y\n}\n";

/// Scores 4: function 1, block 1, `ret` 1 + 1.
pub const RETURN: &str = "define i32 @f(i32 %x) {\n  ret i32 0\n}\n";

/// Uses an undefined value at 2:11.
pub const BROKEN: &str = "define i32 @f() {\n  ret i32 %y\n}\n";

/// No release knows its attribute, so it has no exact score.
pub const INEXACT: &str = "declare void @f() #0\nattributes #0 = { nounwind newfangled }\n";

/// The start of a compressed file, which is not supported.
pub const GZIP: &[u8] = b"\x1f\x8b\x08\0";

pub const BEFORE: &str = "fixtures/demo/before.ll";
pub const AFTER: &str = "fixtures/demo/after.ll";

/// Scores `count`: 1 for each variable.
pub fn variables(count: usize) -> String {
    (0..count).map(|number| format!("@g{number} = global i8 0\n")).collect()
}

/// LLVM's score of a fixture.
pub fn recorded_score(path: &str, release: &str) -> u64 {
    let column = table("scores.tsv")[0].iter().position(|name| name == release).unwrap();
    rows_about("scores.tsv", path)[0][column].parse().unwrap()
}

/// LLVM 22's score of each function of a fixture, in module order.
pub fn recorded_functions(path: &str) -> Vec<(String, u64)> {
    let rows = rows_about("functions.tsv", path).into_iter();
    rows.map(|row| (row[1].clone(), row[2].parse().unwrap())).collect()
}

fn rows_about(name: &str, path: &str) -> Vec<Vec<String>> {
    table(name).into_iter().filter(|row| Some(&*row[0]) == path.strip_prefix("fixtures/")).collect()
}

fn table(name: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(root().join("fixtures").join(name)).unwrap();
    text.lines().map(|line| line.split('\t').map(String::from).collect()).collect()
}
