//! A block joins its only predecessor, or gives way to its successor if it only branches.

use irscore_analysis::Cfg;
use irscore_ir::{Block, Function};

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "merge",
    summary: "Merge blocks",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.3, needs: 0.5 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let blocks = survey.definitions().flat_map(mergeable).map(|it| survey.id(it));
    Plan::of(blocks, |editor, blocks| editor.merge_blocks(blocks))
}

pub(super) fn mergeable(function: Function<'_>) -> Vec<Block<'_>> {
    let cfg = Cfg::new(function);
    let has_one_way_in = |block| {
        let mut sources = cfg.predecessors(block);
        sources.next().is_some_and(|from| {
            sources.all(|it| it == from) && cfg.successors(from).all(|it| it == block)
        })
    };
    let only_branches = |block: Block<'_>| {
        block.instructions().len() == 1 && block.terminator().operands().len() == 1
    };
    function.blocks().skip(1).rev().filter(|&it| has_one_way_in(it) || only_branches(it)).collect()
}
