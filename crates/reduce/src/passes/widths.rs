//! An integer becomes one that people write, and `i32` if it can.

use irscore_edit::Shape;
use irscore_ir::TypeKind;

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "widths",
    summary: "Make integers narrower",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.4, needs: 2.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let items = survey.types().into_iter().flat_map(|ty| {
        let widths: &[u32] = match ty.kind() {
            TypeKind::Integer(2..=7) => &[8],
            TypeKind::Integer(9..=15 | 17..=31 | 64) => &[32],
            TypeKind::Integer(33..) => &[32, 64],
            _ => &[],
        };
        survey.ladder(
            widths.iter().map(move |&it| Item::new((ty.id(), Shape::Width(it))).about(ty.id())),
        )
    });
    Plan::new(items, |editor, steps| editor.reshape(&steps.iter().cloned().collect()))
}
