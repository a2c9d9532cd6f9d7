//! A constraint takes its argument or its result with it.

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "asm",
    summary: "Remove lines, constraints and options of inline asm",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.3, needs: 1.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let items = survey.instructions().flat_map(|call| {
        let id = survey.id(call);
        // Positions shift as parts go, so a part is known by its text.
        survey
            .editor
            .asm_parts(call)
            .into_iter()
            .map(move |(part, text)| Item::known_as((id, text), (id, part)))
    });
    Plan::new(items, |editor, parts| editor.trim_asm(parts))
}
