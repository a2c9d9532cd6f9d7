//! Each function's instructions by opcode, in IR and in Machine IR.

use std::collections::BTreeMap;

use irscore::Name;
use irscore::analysis::InstructionCounter;
use irscore::ir::Function;

use super::Counts;
use crate::work::{Content, Loaded};

/// For each function in the order of the scores, its opcodes if it `is_counted`.
pub fn opcodes(loaded: &Loaded<'_>, is_counted: impl Fn(&Name<'_>) -> bool) -> Vec<Option<Counts>> {
    match loaded.content {
        Content::Ir(module) => {
            module.functions().map(|it| is_counted(it.name()).then(|| of_function(it))).collect()
        }
        Content::Mir(machine) => {
            let functions = machine.report.functions().iter();
            let mut all: Vec<_> =
                functions.map(|it| is_counted(it.name()).then(BTreeMap::new)).collect();
            machine.for_each_entry(|function, entry| {
                if let (Some(counts), Some(opcode)) = (&mut all[function], entry.opcode()) {
                    *counts.entry(opcode.to_owned()).or_default() += 1;
                }
            });
            all.into_iter().map(|counts| counts.map(Counts::from)).collect()
        }
    }
}

fn of_function(function: Function<'_>) -> Counts {
    let mut counter = InstructionCounter::new();
    counter.add_function(function);
    let used = counter.opcodes().filter(|&(_, count)| count > 0);
    used.map(|(opcode, count)| (opcode.name(), count)).collect()
}
