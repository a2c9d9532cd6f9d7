//! A callee goes once its last call has.

use irscore_ir::Value;

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "inline",
    summary: "Inline a function into its only caller",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 0.5 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let calls = survey.instructions().filter_map(|call| {
        let Value::Global(callee) = call.callee()? else { return None };
        let (call, callee) = (survey.id(call), survey.id(callee));
        let is_only_caller = survey.editor.users_of(callee).eq([call.function().into()]);
        (is_only_caller && survey.editor.is_inlinable(call)).then_some((call, callee))
    });
    Plan::of(calls, |editor, steps| {
        let (calls, mut callees): (Vec<_>, Vec<_>) = steps.iter().copied().unzip();
        editor.inline_calls(&calls)?;
        callees.retain(|&it| editor.users_of(it).next().is_none());
        editor.remove_globals(&callees)
    })
}
