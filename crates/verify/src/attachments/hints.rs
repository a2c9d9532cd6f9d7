//! What the inliner and front ends note on calls and accesses.

use foldhash::HashSet;
use irscore_ir::raw::{NodeId, NodeValue};

use crate::checker::Checker;
use crate::code::{Code, Instruction};
use crate::constants::Through;
use crate::fault::Check;
use crate::nodes::Tuple;

impl<'m> Code<'_, 'm> {
    /// `!mem.cache_hint` pairs the positions of pointers with their hints.
    pub(super) fn check_cache_hints(&self, at: Instruction<'m>, node: NodeId) -> Check {
        const RULE: &str =
            "'!mem.cache_hint' must pair positions of pointer operands, in order, with nodes";
        let operands = self.call_at(at.index).map_or(at.operands, |call| call.arguments);
        let (pairs, []) = self.tuple(node).entries_from(0).as_chunks() else { refuse!("{RULE}") };
        let mut least = 0;
        for [position, hints] in pairs {
            let position =
                self.integer_in(position.value()).and_then(|it| usize::try_from(it.signed?).ok());
            let is_pointer = |&at: &usize| {
                at >= least
                    && operands
                        .get(at)
                        .is_some_and(|&it| self.types.address_space(self.type_of(it)).is_some())
            };
            let (Some(position), Some(hints)) = (position.filter(is_pointer), hints.node()) else {
                refuse!("{RULE}")
            };
            self.check_node(hints, "cache hints", |it| self.check_hints(it))?;
            least = position + 1;
        }
        Ok(())
    }
}

impl Checker<'_> {
    fn check_hints(&self, hints: Tuple<'_>) -> Check {
        let (pairs, rest) = hints.entries_from(0).as_chunks();
        let mut keys = HashSet::default();
        let are_sound = pairs.iter().all(|[key, value]| {
            self.string_in(key.value()).is_some_and(|key| keys.insert(key))
                && (self.string_in(value.value()).is_some()
                    || self.integer_in(value.value()).is_some())
        });
        require!(
            are_sound && rest.is_empty(),
            "cache hints must pair different names with strings or integers"
        );
        Ok(())
    }

    pub(super) fn check_inline_history(&self, history: Tuple<'_>) -> Check {
        for member in history.iter().filter(|&it| it != NodeValue::Null) {
            let callee =
                self.constant_in(member).map(|it| self.strip_constant(it, Through::Aliases));
            require!(
                callee.transpose()?.and_then(|it| self.function_at(it)).is_some(),
                "'!inline_history' must hold functions or nulls"
            );
        }
        Ok(())
    }
}
