//! All vectors of one length change together, since casts and comparisons tie them.

use irscore_edit::Shape;
use irscore_ir::TypeKind;
use irscore_ir::raw::TypeId;
use std::collections::BTreeMap;

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "lanes",
    summary: "Give vectors fewer lanes, or make them scalars",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 2.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let mut by_length = BTreeMap::<_, Vec<_>>::new();
    for ty in survey.types() {
        if let TypeKind::Vector(len) = ty.kind() {
            by_length.entry(len).or_default().push(ty.id());
        }
    }
    let all = |len, shape: Shape| by_length[&len].iter().map(move |&ty| (ty, shape.clone()));
    let mut items = Vec::new();
    // A bitcast or a shuffle between two lengths needs them to keep their ratio.
    if let Some(&shortest) = by_length.keys().next().filter(|&&it| it >= 4 && by_length.len() > 1) {
        let scaled =
            by_length.keys().flat_map(|&len| all(len, Shape::Length(len / (shortest / 2))));
        items.push(Item::new(scaled.collect()));
    }
    for &len in by_length.keys() {
        let shorter = [2, 4, 8, 16].into_iter().filter(|&it| it < len).map(Shape::Length);
        let shapes = shorter.chain((len <= 2).then_some(Shape::Element));
        items.extend(survey.ladder(shapes.map(|shape| Item::new(all(len, shape).collect()))));
    }
    Plan::new(items.into_iter().map(|it| it.about(())), |editor, steps: &[Vec<(TypeId, Shape)>]| {
        editor.reshape(&steps.concat().into_iter().collect())
    })
}
