//! The blocks that only these edges led to go too.

use irscore_analysis::Cfg;
use irscore_edit::Ending;
use irscore_ir::{Opcode, Value};

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "edges",
    summary: "Remove arms of branches, cases of switches and unwind edges",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 2.0 },
        teaches: false,
        heeds: true,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let (mut side_ways, mut main_ways) = (Vec::new(), Vec::new());
    for function in survey.definitions() {
        let cfg = Cfg::new(function);
        for block in function.blocks() {
            let it = block.terminator();
            let is_branch = it.opcode() == Opcode::Br;
            let labels = it.operands().filter_map(|label| match label.value() {
                Value::Block(target) => Some((Item::new(survey.id(label)), target)),
                _ => None,
            });
            // The first label is the usual way on. A plain branch is worth losing if it may close a loop.
            let goes_on =
                it.operands().len() == 1 && block.successors().all(|it| it.index() > block.index());
            for (item, target) in labels.skip(usize::from(!is_branch || goes_on)) {
                match (is_branch, cfg.predecessors(target).len()) {
                    (false, _) => side_ways.push(item),
                    (true, 2..) => side_ways.push(item.about(survey.id(it))),
                    (true, _) => main_ways.push(item.about(survey.id(it))),
                }
            }
        }
    }
    // An arm that is the only way into a block takes that block with it, so it is needed more often.
    let items = side_ways.into_iter().chain(main_ways);
    Plan::new(items, |editor, labels| editor.remove_edges(labels, Ending::Return))
}
