//! A `musttail` call stays one only if its caller and its callee change together.

use irscore_ir::raw::Marker;
use irscore_ir::{Function, TypeKind, Value};

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "musttail",
    summary: "Remove a parameter or the result from both ends of a musttail call",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.4, needs: 2.0 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Code,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    let calls = survey.instructions().filter(|it| it.detail().markers.contains(Marker::MustTail));
    let mut steps = Vec::new();
    for call in calls {
        let Some(Value::Global(callee)) = call.callee() else { continue };
        let Some(callee) = callee.as_function().filter(|_| !callee.is_reserved()) else { continue };
        let ends = [call.function(), callee];
        if call.ty().kind() != TypeKind::Void {
            steps.push((ends.map(|it| survey.id(it)).to_vec(), Vec::new()));
        }
        let [own, other] = ends.map(Function::parameters);
        steps.extend(own.zip(other).map(|(a, b)| (Vec::new(), vec![survey.id(a), survey.id(b)])));
    }
    Plan::of(steps, |editor, steps| {
        let (results, parameters): (Vec<_>, Vec<_>) = steps.iter().cloned().unzip();
        editor.remove_parameters(&parameters.concat())?;
        editor.remove_results(&results.concat())
    })
}
