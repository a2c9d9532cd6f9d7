//! A handler that holds the bug cannot be removed, but the pads round it often can.

use irscore_ir::Opcode;

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "pads",
    summary: "Turn an exception handler into ordinary code",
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
    let is_pad =
        |opcode| matches!(opcode, Opcode::LandingPad | Opcode::CatchPad | Opcode::CleanupPad);
    let pads = survey.instructions().filter(|it| is_pad(it.opcode())).map(|it| survey.id(it));
    // Each takes the place of the normal way on, so they do not go together.
    Plan::new(pads.map(|it| Item::new(it).about(it.function())), |editor, pads| {
        editor.dissolve_pads(pads)
    })
}
