//! Where a bug depends on the shape of the graph, two merges can work though neither does alone.

use super::merge::mergeable;
use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "chains",
    summary: "Merge a chain of blocks all at once",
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
    let mut chains = Vec::new();
    for blocks in survey.definitions().map(mergeable) {
        let runs = blocks.chunk_by(|later, earlier| earlier.successors().any(|it| it == *later));
        let runs = runs.filter(|run| run.len() > 1);
        chains.extend(runs.map(|run| run.iter().map(|&it| survey.id(it)).collect::<Vec<_>>()));
    }
    Plan::of(chains, |editor, chains| editor.merge_blocks(&chains.concat()))
}
