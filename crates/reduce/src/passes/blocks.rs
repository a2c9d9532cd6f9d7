//! An edge into a block that goes ends in a return, which keeps the code before it alive.

use irscore_analysis::Cfg;
use irscore_edit::Ending;
use irscore_ir::{Block, Function};

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "blocks",
    summary: "Remove blocks",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 2.0 },
        teaches: true,
        heeds: true,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let blocks = survey.definitions().flat_map(last_first).map(|it| survey.id(it));
    Plan::of(blocks, |editor, blocks| editor.remove_blocks(blocks, Ending::Return))
}

/// Each block but the entry, so ordered that losing the first few leaves the rest in reach.
fn last_first(function: Function<'_>) -> Vec<Block<'_>> {
    let cfg = Cfg::new(function);
    let unreachable = function.blocks().filter(|&it| !cfg.is_reachable(it));
    unreachable.chain(cfg.reverse_postorder().rev()).filter(|it| it.index() > 0).collect()
}
