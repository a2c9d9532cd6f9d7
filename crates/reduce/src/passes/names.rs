//! Those of locals and types come first, since tests look for those of globals more often.

use irscore_edit::ExtraKind;

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "names",
    summary: "Shorten names",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 0.5 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Nothing,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let names = survey.extras().filter(|it| it.kind() == ExtraKind::Name);
    let item =
        |it| Item::new(it).weight(if survey.editor.name_of(it) == "name" { 1.0 } else { 0.1 });
    Plan::new(by_weight(names.map(item)), |editor, names| editor.remove_extras(names))
}
