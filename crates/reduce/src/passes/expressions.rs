//! An expression gives way to a constant of its type that lies inside it.

use foldhash::HashSet;
use irscore_ir::{ConstantKind, Value};

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "expressions",
    summary: "Replace a constant expression with one of its operands",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 2.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Declarations,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let in_code = survey
        .operands()
        .filter_map(|it| if let Value::Constant(it) = it.value() { Some(it) } else { None });
    let mut pending: Vec<_> = in_code.chain(survey.initializers().map(|it| it.1)).collect();
    let (mut seen, mut items) = (HashSet::default(), Vec::new());
    while let Some(outer) = pending.pop() {
        if outer.kind() == ConstantKind::Packed
            || outer.operands().len() == 0
            || !seen.insert(outer.id())
        {
            continue;
        }
        pending.extend(outer.operands());
        if let ConstantKind::Expression(_) = outer.kind() {
            // Looking one level further takes a cast and its inverse together.
            let inside = outer.operands().chain(outer.operands().flat_map(|it| it.operands()));
            let inside =
                inside.filter(|it| it.ty() == outer.ty() && it.kind() != ConstantKind::Number);
            items.extend(inside.map(|it| Item::new((outer.id(), it.id())).about(outer.id())));
        }
    }
    Plan::new(items, |editor, pairs| editor.replace_constants(pairs.iter().copied().collect()))
}
