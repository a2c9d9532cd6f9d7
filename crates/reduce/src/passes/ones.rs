//! One often works where zero lets the optimiser fold the bug away.

use irscore_edit::Replacement;
use irscore_ir::{Type, TypeKind};
use irscore_score::Cost;

use super::operands::replacing;
use super::prelude::*;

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
    let is_number = |it: Type<'_>| {
        matches!(it.element().unwrap_or(it).kind(), TypeKind::Integer(_))
            && !matches!(it.kind(), TypeKind::Array(_))
    };
    replacing(survey, Replacement::One, |it| {
        it.cost() > COST && it.value().ty().is_some_and(is_number)
    })
}
