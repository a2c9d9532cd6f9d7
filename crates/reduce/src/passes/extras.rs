//! Items that are attributes, flags, metadata, names and the like.

use std::collections::BTreeMap;

use irscore_edit::{Extra, ExtraKind, Owner};

use super::{Item, Survey};
use crate::references::globals;
use crate::step::Step;

impl Survey<'_, '_> {
    /// Every extra but the triple, without which a test case would depend on the reader's machine.
    fn extras(&self) -> impl Iterator<Item = Extra> {
        let editor = self.editor;
        let owners = globals(editor.module()).map(|it| Owner::from(editor.id(it)));
        let owners = owners.chain(self.instructions().map(|it| editor.id(it).into()));
        let extras =
            owners.chain([Owner::Module]).flat_map(|it| editor.extras(it).unwrap_or_default());
        extras.filter(|&it| {
            it.kind() != ExtraKind::Directive || editor.name_of(it) != "target triple"
        })
    }

    /// How likely a test is to need an extra, beside others.
    fn weight_of(&self, extra: Extra) -> f64 {
        match (extra.kind(), &*self.editor.name_of(extra)) {
            (_, "target-features" | "dbg" | "llvm.dbg.cu" | "Debug Info Version") => 30.0,
            (_, "target-cpu" | "target datalayout" | "volatile" | "atomic" | "tbaa") => 8.0,
            (ExtraKind::Element | ExtraKind::DebugRecords | ExtraKind::Bundle, _) => 8.0,
            (_, "llvm.module.flags" | "constant" | "linkage" | "noinline") => 4.0,
            _ => 1.0,
        }
    }

    fn by_kind(&self) -> Vec<Vec<Extra>> {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for extra in self.extras().filter(|it| it.kind() != ExtraKind::Name) {
            kinds.entry((extra.kind(), self.editor.name_of(extra))).or_default().push(extra);
        }
        let mut kinds: Vec<_> = kinds.into_values().collect();
        kinds.sort_by(|a, b| self.weight_of(a[0]).total_cmp(&self.weight_of(b[0])));
        kinds
    }

    /// All the extras that have one name, such as every `nsw`.
    pub(super) fn kinds_of_extra(&self) -> Vec<Item> {
        let item = |extras: Vec<Extra>| Item {
            weight: self.weight_of(extras[0]),
            steps: extras.into_iter().map(Step::RemoveExtra).collect(),
            subject: None,
            surroundings: 0,
        };
        self.by_kind().into_iter().map(item).collect()
    }

    pub(super) fn each_extra(&self) -> Vec<Item> {
        let extras = self.by_kind().into_iter().filter(|extras| extras.len() > 1).flatten();
        extras.map(|it| Step::RemoveExtra(it).into()).collect()
    }

    /// Those of locals and types, and then those of globals, which tests look for more often.
    pub(super) fn names(&self) -> Vec<Item> {
        let names = self.extras().filter(|it| it.kind() == ExtraKind::Name);
        let item = |extra| {
            let weight = if self.editor.name_of(extra) == "name" { 1.0 } else { 0.1 };
            Item { weight, ..Step::RemoveExtra(extra).into() }
        };
        let mut items: Vec<_> = names.map(item).collect();
        items.sort_by(|a, b| a.weight.total_cmp(&b.weight));
        items
    }
}
