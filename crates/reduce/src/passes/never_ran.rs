//! These steps keep the output, so they fail only where the compiler needs the code to go wrong.

use irscore_edit::{Ending, GlobalId, OperandId};
use irscore_interpret::{Seen, Trace};
use irscore_ir::{Block, Opcode, Operand, Value};

use super::prelude::*;
use crate::defined::out_of_reach;

pub(super) const PASS: Pass = Pass {
    name: "never-ran",
    summary: "In a defined program, remove the code that never ran",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.2, needs: 0.5 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Code,
    plan,
};

#[derive(Clone, Copy, Hash)]
enum Step {
    Edge(OperandId),
    Global(GlobalId),
}

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let mut steps = Vec::new();
    if let Some(trace) = survey.trace() {
        steps.extend(out_of_reach(survey.editor).into_iter().map(Step::Global));
        for block in survey.definitions().flat_map(|it| it.blocks()).filter(|&it| trace.has_run(it))
        {
            steps.extend(edges_not_taken(block, trace).map(|it| Step::Edge(survey.id(it))));
        }
    }
    Plan::of(steps, |editor, steps| {
        let (mut labels, mut globals) = (Vec::new(), Vec::new());
        for &step in steps {
            match step {
                Step::Edge(it) => labels.push(it),
                Step::Global(it) => globals.push(it),
            }
        }
        editor.remove_edges(&labels, Ending::Return)?;
        editor.remove_globals(&globals)
    })
}

fn edges_not_taken<'m>(block: Block<'m>, trace: &Trace) -> impl Iterator<Item = Operand<'m>> {
    let it = block.terminator();
    let condition = it.operand(0).filter(|_| it.opcode() == Opcode::Br).map(Operand::value);
    let is_always = match condition {
        Some(Value::Constant(it)) => it.bits().map(|bit| bit == 1),
        _ => condition.and_then(|it| trace.constant(it)).map(|it| it != [Seen::Number(0.into())]),
    };
    it.operands().filter(move |label| match label.value() {
        Value::Block(to) => !trace.has_run(to) || is_always == Some(label.index() == 2),
        _ => false,
    })
}
