//! All the extras that have one name go together, such as every `nsw`.

use irscore_edit::{Extra, ExtraKind};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::prelude::*;

pub(super) const PASS: Pass = Pass {
    name: "extras",
    summary: "Remove attributes, flags, metadata and the like, a kind at a time",
    policy: Policy {
        when: When::Always,
        goal: Goal::Remove { chance: 0.5, needs: 0.8 },
        teaches: false,
        heeds: false,
    },
    tidy: Tidy::Declarations,
    plan,
};

fn plan(survey: &Survey<'_, '_>) -> Plan {
    Plan::new(by_kind(survey), |editor, kinds| editor.remove_extras(&kinds.concat()))
}

pub(super) fn by_kind(survey: &Survey<'_, '_>) -> Vec<Item<Rc<[Extra]>>> {
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for extra in survey.extras().filter(|it| it.kind() != ExtraKind::Name) {
        kinds.entry((extra.kind(), survey.editor.name_of(extra))).or_default().push(extra);
    }
    let item = |((kind, name), extras): ((_, std::borrow::Cow<'_, str>), Vec<_>)| {
        Item::known_as((kind, &name), extras.into()).weight(weight_of(kind, &name))
    };
    by_weight(kinds.into_iter().map(item))
}

/// How likely a test is to need an extra, beside others. A CPU is shorter than its features, so
/// those are tried while it still stands for them.
fn weight_of(kind: ExtraKind, name: &str) -> f64 {
    match (kind, name) {
        (_, "target-cpu" | "dbg" | "llvm.dbg.cu" | "Debug Info Version") => 30.0,
        (_, "target-features" | "emissionKind") => 20.0,
        (_, "target datalayout" | "volatile" | "atomic" | "tbaa" | "tail") => 8.0,
        (ExtraKind::Element | ExtraKind::DebugRecords | ExtraKind::Bundle, _) => 8.0,
        (_, "llvm.module.flags" | "constant" | "linkage" | "noinline") => 4.0,
        _ => 1.0,
    }
}
