//! A chain or a circle of variables loses a link.

use irscore_edit::{Replacement, ValueId};
use irscore_ir::Global;

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "pointers",
    summary: "Replace a variable with the one that it points to",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 2.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Declarations,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let editor = survey.editor;
    let links =
        survey.initializers().filter(|it| !is_unused(editor, it.0)).filter_map(|(old, _)| {
            let suits = |&new: &_| {
                editor.get(new).is_some_and(|new: Global<'_>| {
                    !new.is_reserved() && new.address().ty() == old.address().ty()
                })
            };
            Some((survey.id(old), editor.named_by(survey.id(old)).find(suits)?))
        });
    // One link may lead to the next, so they do not go together.
    Plan::new(links.map(|it| Item::new(it).about(())), |editor, links| {
        let (old, new) = links[0];
        editor.replace_values(&[(old.into(), Replacement::Value(ValueId::Global(new)))])?;
        editor.remove_globals(&[old])
    })
}
