//! Items that are whole globals, or their parameters.

use foldhash::HashSet;
use irscore_ir::{Function, Global, Value};

use super::{Item, Pass, Survey, weight_of};
use crate::liveness::UseCounts;
use crate::references::{globals, is_declaration};
use crate::step::Step;

/// A larger function is the likelier culprit, but not in proportion.
fn odds_by_size(global: Global<'_>) -> f64 {
    (global.as_function().map_or(0, |it| it.instructions().len()) as f64 + 1.0).sqrt()
}

/// `items`, with weights that add up to `share`.
fn sharing(mut items: Vec<Item>, share: f64) -> Vec<Item> {
    let total = weight_of(&items);
    items.iter_mut().for_each(|it| it.weight *= share / total);
    items
}

impl Survey<'_, '_> {
    pub(super) fn debug_info(&self) -> Vec<Item> {
        vec![Step::StripDebugInfo.into()]
    }

    /// The functions that may be all that the test needs, with the suspects last.
    pub(super) fn functions_by_odds(&self, only_roots: bool) -> Vec<Item> {
        let functions = self.editor.module().functions().filter(|it| !it.is_declaration());
        let item = |function: Function<'_>| {
            let id = self.editor.id(function).into();
            let is_listed = !only_roots || self.references.users_of(id).is_empty();
            is_listed.then(|| {
                (
                    id,
                    Item { weight: odds_by_size(function.as_global()), ..Step::Declare(id).into() },
                )
            })
        };
        let (suspects, others): (Vec<_>, Vec<_>) =
            functions.filter_map(item).partition(|(id, _)| self.suspects.contains(id));
        let ranks = [(others, 1.0), (suspects, 1.0)];
        ranks
            .into_iter()
            .flat_map(|(items, share)| sharing(items.into_iter().map(|it| it.1).collect(), share))
            .collect()
    }

    /// The definitions, from the least likely to be needed to the most.
    pub(super) fn definitions(&self) -> Vec<Item> {
        let (editor, references) = (self.editor, self.references);
        let item = |global: Global<'_>| {
            let id = editor.id(global);
            let [users, named] = [references.users_of(id), references.named_by(id)];
            let surroundings = u64::from(users.is_empty()) * 2 + u64::from(named.is_empty());
            Item { weight: odds_by_size(global), surroundings, ..Step::Declare(id).into() }
        };
        let is_listed =
            |&it: &Global<'_>| !is_declaration(it) || references.users_of(editor.id(it)).is_empty();
        let listed = globals(editor.module()).filter(is_listed).map(|it| (it, item(it)));
        let (needed, open): (Vec<_>, Vec<_>) =
            listed.partition(|(_, item)| self.memory.is_needed(Pass::Definitions, item));

        // What a needed global leads to, or is named by, is often needed too.
        let needed: Vec<_> = needed.iter().map(|&(global, _)| editor.id(global)).collect();
        let near = needed.iter().flat_map(|&it| [references.named_by(it), references.users_of(it)]);
        let near: HashSet<_> = near.flatten().copied().collect();
        let shares =
            if needed.is_empty() { [0.1, 1.0, 0.0, 0.0, 8.0] } else { [0.03, 0.1, 0.3, 1.0, 8.0] };
        let reached = references.reached_from(needed, |_| true);
        let mut ranks: [Vec<Item>; 5] = Default::default();
        for (global, item) in open {
            let (id, has_code) =
                (editor.id(global), global.as_function().is_some_and(|it| !it.is_declaration()));
            let rank = match () {
                () if self.suspects.contains(&id) && !is_declaration(global) => 4,
                () if near.contains(&id) => 3,
                () if reached.contains(&id) => 2,
                () => has_code.into(),
            };
            ranks[rank].push(item);
        }
        ranks.into_iter().zip(shares).flat_map(|(items, share)| sharing(items, share)).collect()
    }

    /// The parameters, those with no use first.
    pub(super) fn parameters(&self) -> Vec<Item> {
        let mut items = Vec::new();
        for function in self.editor.module().functions() {
            if function.name().text().is_some_and(|name| name.starts_with(b"llvm.")) {
                continue;
            }
            let counts = UseCounts::of(function).parameters;
            items.extend(function.parameters().map(|it| {
                let uses = counts[it.index()];
                let weight = if uses == 0 { 0.1 } else { 1.0 };
                Item {
                    weight,
                    surroundings: uses.min(1).into(),
                    ..Step::RemoveParameter(self.editor.id(it)).into()
                }
            }));
        }
        items.sort_by(|a, b| a.weight.total_cmp(&b.weight));
        items
    }

    /// The calls that are the only use of a definition.
    pub(super) fn only_calls(&self) -> Vec<Item> {
        let editor = self.editor;
        let calls = self.instructions().filter(|&it| match it.callee() {
            Some(Value::Global(callee)) => {
                self.references.users_of(editor.id(callee)).len() == 1
                    && editor.is_inlinable(editor.id(it))
            }
            _ => false,
        });
        calls.map(|it| Step::Inline(editor.id(it)).into()).collect()
    }
}
