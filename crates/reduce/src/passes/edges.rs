//! The blocks that only these edges led to go too.

use irscore_edit::Ending;
use irscore_ir::{Function, Opcode, Value};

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
    let mut items = Vec::new();
    for block in survey.definitions().flat_map(Function::blocks) {
        let it = block.terminator();
        let labels = it.operands().filter(|it| matches!(it.value(), Value::Block(_)));
        let labels = labels.map(|label| Item::new(survey.id(label)));
        match it.opcode() {
            // Its only arm is worth losing if that may close a loop.
            Opcode::Br
                if it.operands().len() == 1
                    && block.successors().all(|it| it.index() > block.index()) => {}
            Opcode::Br => items.extend(labels.map(|label| label.about(survey.id(it)))),
            // The first label of the others is the usual way on.
            _ => items.extend(labels.skip(1)),
        }
    }
    Plan::new(items, |editor, labels| editor.remove_edges(labels, Ending::Return))
}
