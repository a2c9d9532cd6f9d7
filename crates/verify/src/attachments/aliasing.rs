//! Alias scopes and access groups.

use irscore_ir::raw::{NodeId, NodeValue};

use crate::checker::Checker;
use crate::fault::Check;
use crate::nodes::Tuple;

impl Checker<'_> {
    pub fn check_scope_list(&self, list: NodeId) -> Check {
        self.check_node(list, "scopes", |list| {
            list.iter().try_for_each(|scope| match scope {
                NodeValue::Node(id) => self.check_node(id, "scope", |it| self.check_scope(id, it)),
                _ => refuse!("a list of alias scopes must hold nodes"),
            })
        })
    }

    fn check_scope(&self, id: NodeId, scope: Tuple<'_>) -> Check {
        let Some(domain) = scope.get(1).node().filter(|_| self.is_labelled(id, scope, 2)) else {
            refuse!("an alias scope must hold itself or a string, its domain, and at most a string")
        };
        self.check_node(domain, "domain", |tuple| {
            require!(
                self.is_labelled(domain, tuple, 1),
                "the domain of an alias scope must hold itself or a string, and at most a string"
            );
            Ok(())
        })
    }

    /// Whether a node starts with its identity, and has at most a description after `len` members.
    fn is_labelled(&self, id: NodeId, tuple: Tuple<'_>, len: usize) -> bool {
        let is_string = |at| self.string_in(tuple.get(at)).is_some();
        (tuple.get(0).node() == Some(id) || is_string(0))
            && (tuple.len() == len || tuple.len() == len + 1 && is_string(len))
    }

    pub(super) fn check_access_groups(&self, node: NodeId) -> Check {
        let is_group = |id| self.tuple(id).len() == 0 && self.arena.metadata.get(id).0.distinct;
        self.check_node(node, "groups", |list| {
            require!(
                list.iter().all(|it| it.node().is_some_and(is_group)),
                "an access group must be distinct and empty"
            );
            Ok(())
        })
    }
}
