//! One often works where zero lets the optimiser fold the bug away.

use irscore_edit::Replacement;
use irscore_ir::TypeKind;
use irscore_score::Cost;

use super::operands::replacing;
use super::prelude::*;
use crate::survey::lane_kind;

pub(super) const PASS: Pass = Pass {
    name: "ones",
    summary: "Make operands one",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.6, needs: f64::INFINITY },
        teaches: false,
        heeds: true,
    },
    tidy: Tidy::Code,
    plan,
};

/// What the integer one costs as an operand.
const COST: u64 = 2;

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let is_number = |it| matches!(lane_kind(it), TypeKind::Integer(_));
    replacing(survey, Replacement::One, |it| {
        it.cost() > COST && it.value().ty().is_some_and(is_number)
    })
}
