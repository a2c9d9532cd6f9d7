//! Poison is for what zero cannot stand for: an address, or a lane that nobody reads.

use irscore_edit::Replacement;
use irscore_ir::{Opcode, TypeKind, Value};

use super::operands::replacing;
use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "poison",
    summary: "Make addresses and vectors poison",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.6, needs: f64::INFINITY },
        teaches: false,
        heeds: true,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    replacing(survey, Replacement::Poison, |it| {
        let (value, opcode) = (it.value(), it.instruction().opcode());
        let is_address = value.ty().is_some_and(|it| matches!(it.kind(), TypeKind::Pointer(_)));
        let is_filler = matches!(
            opcode,
            Opcode::Phi | Opcode::ShuffleVector | Opcode::InsertElement | Opcode::InsertValue
        );
        matches!(value, Value::Instruction(_) | Value::Parameter(_)) && (is_address || is_filler)
    })
}
