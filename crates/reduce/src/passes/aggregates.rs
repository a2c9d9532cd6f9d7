//! An array or a struct becomes simpler wherever it is used.

use irscore_edit::Shape;
use irscore_ir::TypeKind;

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "aggregates",
    summary: "Shorten arrays, and replace an aggregate with its only element",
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
        let shapes = match (ty.kind(), ty.members().len()) {
            (TypeKind::Array(3..), _) => vec![Shape::Element, Shape::Length(2)],
            (TypeKind::Array(_), _) | (TypeKind::Struct, 1) => vec![Shape::Element],
            _ => Vec::new(),
        };
        // A struct that is spelled out needs no line of its own.
        let unnamed = ty.name().map(|_| Shape::Fields((0..ty.members().len()).collect()));
        survey.ladder(
            shapes
                .into_iter()
                .chain(unnamed)
                .map(move |it| Item::new((ty.id(), it)).about(ty.id())),
        )
    });
    Plan::new(items, |editor, steps| editor.reshape(&steps.iter().cloned().collect()))
}
