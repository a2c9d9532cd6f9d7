//! For a test that needs some of the data layout.

use irscore_ir::Module;

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "layout",
    summary: "Remove parts of the data layout",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.3, needs: 1.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Nothing,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    // The parts that choose address spaces say what the rest of the text means.
    let free = parts(survey.module()).filter(|it| !matches!(it, [] | [b'A' | b'G' | b'P', ..]));
    Plan::of(free.map(Vec::from), |editor, lost| {
        let kept = parts(editor.module()).filter(|part| !lost.iter().any(|it| it == part));
        editor.set_data_layout(kept.collect::<Vec<_>>().join(&b'-'))
    })
}

fn parts<'m>(module: &'m Module<'_>) -> impl Iterator<Item = &'m [u8]> {
    module.arena().header.data_layout.iter().flat_map(|it| it.split(|&byte| byte == b'-'))
}
