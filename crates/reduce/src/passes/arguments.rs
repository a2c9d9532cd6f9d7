//! The arguments that a callee declares go with its parameters. These are the others.

use irscore_ir::raw::Marker;
use irscore_ir::{TypeKind, Value};

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "arguments",
    summary: "Remove arguments and results from indirect and variadic calls",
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
    let mut items = Vec::new();
    for call in survey.instructions().filter(|it| !it.detail().markers.contains(Marker::MustTail)) {
        let declared = match call.callee() {
            None | Some(Value::InlineAsm) => continue,
            Some(Value::Global(it)) if it.is_reserved() => continue,
            Some(Value::Global(it)) if Some(it.value_type()) == call.type_argument() => {
                Some(it.value_type().members().len())
            }
            Some(_) => None,
        };
        let id = survey.id(call);
        let has_own_result = declared.is_none() && call.ty().kind() != TypeKind::Void;
        items.extend(has_own_result.then(|| Item::new((id, None))));
        // Positions shift as arguments go, so an argument is known by its value.
        let others = call.arguments().skip(declared.unwrap_or(0));
        items.extend(others.map(|it| {
            Item::known_as((id, survey.replacement(it.value())), (id, Some(it.index())))
        }));
    }
    Plan::new(items, |editor, parts| editor.trim_calls(parts))
}
