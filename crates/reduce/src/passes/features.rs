//! A feature goes from all functions at once, since the inliner compares their lists.

use irscore_ir::Function;
use std::collections::BTreeSet;

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "features",
    summary: "Remove target features one by one",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.3, needs: 1.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Nothing,
    plan,
};

const KEY: &str = "target-features";

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let all: BTreeSet<_> = survey.module().functions().flat_map(features).map(Vec::from).collect();
    // Those that are turned off come first. They are off by default.
    Plan::of(all.into_iter().rev(), |editor, lost| {
        let stays = |feature: &&[u8]| !lost.iter().any(|it| it == feature);
        let changed = editor.module().functions().filter(|&it| !features(it).all(|it| stays(&it)));
        let lists = changed
            .map(|it| (editor.id(it), features(it).filter(stays).collect::<Vec<_>>().join(&b',')));
        editor.set_attribute(KEY, &lists.collect::<Vec<_>>())
    })
}

fn features(function: Function<'_>) -> impl Iterator<Item = &[u8]> {
    let list = function.as_global().attributes().function().string(KEY);
    list.into_iter().flat_map(|it| it.split(|&byte| byte == b','))
}
