//! A personality or an initializer may need some pointer, and not this one.

use foldhash::HashSet;
use irscore_ir::Value;

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "declarations",
    summary: "Make a declaration null, if no instruction names it",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 1.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Declarations,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let operands = survey.instructions().flat_map(|it| it.operands());
    let named: HashSet<_> =
        operands.map(|it| it.value()).filter(|it| matches!(it, Value::Global(_))).collect();
    let declared =
        globals(survey.module()).filter(|&it| is_declaration(it) && !is_unused(survey.editor, it));
    let steps = declared.filter(|&it| !named.contains(&Value::Global(it))).map(|it| survey.id(it));
    Plan::of(steps, |editor, globals| editor.remove_globals(globals))
}
