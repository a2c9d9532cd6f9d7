//! A variable's type follows its initializer, and its users need not change.

use irscore_edit::GlobalId;
use irscore_ir::raw::ConstantId;
use irscore_ir::{ConstantKind, TypeKind};

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "initializers",
    summary: "Keep some rows, fields or characters of an initializer, or one alone",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.3, needs: 1.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Declarations,
    plan,
};

#[derive(Clone, Copy, Hash, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    /// The element at this position goes.
    Drop(usize),
    /// This, the only element, becomes the initializer.
    Unwrap(ConstantId),
}

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let mut items = Vec::new();
    for (variable, value) in survey.initializers() {
        let is_spelled_out = matches!(value.kind(), ConstantKind::Aggregate | ConstantKind::Packed);
        if !is_spelled_out
            || matches!(value.ty().kind(), TypeKind::Vector(_) | TypeKind::ScalableVector(_))
        {
            continue;
        }
        // Positions shift as elements go, so an element is known by its value.
        let id = survey.id(variable);
        let drop = |(at, value): (usize, usize)| Item::known_as((id, value), (id, Step::Drop(at)));
        match (value.text(), value.operands().len()) {
            (Some(text), _) => items.extend(text.iter().map(|&it| it.into()).enumerate().map(drop)),
            (_, 1) => {
                items.extend(value.operands().map(|it| Item::new((id, Step::Unwrap(it.id())))))
            }
            _ => items.extend(value.operands().map(|it| it.index()).enumerate().map(drop)),
        }
    }
    Plan::new(items, |editor, steps: &[(GlobalId, Step)]| {
        steps.chunk_by(|a, b| a.0 == b.0).try_for_each(|own| match own[0] {
            (id, Step::Unwrap(only)) => editor.set_initializer(id, only),
            (id, _) => editor.retain_elements(id, |at| {
                own.binary_search_by_key(&Step::Drop(at), |it| it.1).is_err()
            }),
        })
    })
}
