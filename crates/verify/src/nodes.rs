//! Reading tuples, and telling which of them LLVM would have made one.

use std::cell::RefCell;
use std::sync::LazyLock;

use foldhash::HashMap;
use irscore_ir::NodeKind;
use irscore_ir::raw::{ConstantId, Entry, NodeId, NodeValue, TypeId, deeper};
use irscore_ir::tables::debug_fields::Field;

use crate::checker::{Checker, Memo, Shared};
use crate::constants::Integer;
use crate::fault::{Check, Site, Subject};

/// The members of a node. One that is missing reads as null.
#[derive(Clone, Copy)]
pub(crate) struct Tuple<'m>(&'m [Entry]);

impl<'m> Tuple<'m> {
    pub fn len(self) -> usize {
        self.0.len()
    }

    pub fn get(self, index: usize) -> NodeValue {
        self.0.get(index).map_or(NodeValue::Null, |it| it.value())
    }

    pub fn iter(self) -> impl Iterator<Item = NodeValue> + use<'m> {
        self.0.iter().map(|it| it.value())
    }

    /// The members from `start` on.
    pub fn entries_from(self, start: usize) -> &'m [Entry] {
        self.0.get(start..).unwrap_or_default()
    }
}

/// A member of a tuple, by what makes it equal to another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity<'m> {
    Null,
    Node(NodeId),
    Constant(ConstantId),
    String(&'m [u8]),
    /// Debug info is not compared, so any two nodes of a kind may be the same.
    Kind(NodeKind),
}

/// The IR keeps a tuple that is written twice as two nodes, and LLVM as one.
#[derive(Default)]
pub(crate) struct Uniquing<'m> {
    representatives: Memo<NodeId, NodeId>,
    by_members: RefCell<HashMap<Vec<Identity<'m>>, NodeId>>,
}

impl<'m> Checker<'m> {
    /// The members of a tuple. Debug info reads as more nulls than any rule could accept, except
    /// for the kinds that LLVM gives fewer than two members.
    pub fn tuple(&self, id: NodeId) -> Tuple<'m> {
        static NULLS: LazyLock<[Entry; 7]> =
            LazyLock::new(|| [Entry::new(Field::Element, NodeValue::Null); 7]);
        let (node, entries) = self.arena.metadata.get(id);
        Tuple(match node.kind {
            NodeKind::Tuple => entries,
            NodeKind::Expression | NodeKind::ArgList | NodeKind::AssignId => &[],
            NodeKind::Location => &NULLS[..1],
            _ => &*NULLS,
        })
    }

    pub fn is_tuple(&self, id: NodeId) -> bool {
        self.arena.metadata.get(id).0.kind == NodeKind::Tuple
    }

    pub fn tuple_in(&self, value: NodeValue) -> Option<Tuple<'m>> {
        value.node().map(|id| self.tuple(id))
    }

    pub fn string_in(&self, value: NodeValue) -> Option<&'m [u8]> {
        if let NodeValue::String(text) = value { Some(self.arena.bytes(text)) } else { None }
    }

    pub fn constant_in(&self, value: NodeValue) -> Option<ConstantId> {
        if let NodeValue::Constant(id) = value { Some(id) } else { None }
    }

    pub fn integer_in(&self, value: NodeValue) -> Option<Integer> {
        self.integer(self.constant_in(value)?)
    }

    pub fn node_site(&self, id: NodeId) -> Site {
        Site { subject: Subject::Node(id), span: self.arena.metadata.get(id).0.span }
    }

    /// Checks a node once for each `role` that it plays, and names it if it fails.
    #[inline]
    pub fn check_node(
        &self,
        id: NodeId,
        role: &'static str,
        check: impl FnOnce(Tuple<'m>) -> Check,
    ) -> Check {
        self.check_node_for(id, role, TypeId::VOID, check)
    }

    /// The same for a check that depends on a type.
    #[inline]
    pub fn check_node_for(
        &self,
        id: NodeId,
        role: &'static str,
        ty: TypeId,
        check: impl FnOnce(Tuple<'m>) -> Check,
    ) -> Check {
        self.once(Shared::Node(id, role, ty), || {
            check(self.tuple(id)).map_err(|it| it.see(self.node_site(id), "this is the node"))
        })
    }

    /// Whether LLVM may take two values for the same metadata.
    pub fn is_same(&self, a: NodeValue, b: NodeValue) -> bool {
        a == b || self.identity(a, 0) == self.identity(b, 0)
    }

    fn identity(&self, value: NodeValue, depth: u32) -> Identity<'m> {
        match value {
            NodeValue::Node(id) if self.is_tuple(id) => {
                Identity::Node(self.representative(id, depth))
            }
            NodeValue::Node(id) => Identity::Kind(self.arena.metadata.get(id).0.kind),
            NodeValue::Constant(id) => Identity::Constant(id),
            NodeValue::String(text) => Identity::String(self.arena.bytes(text)),
            _ => Identity::Null,
        }
    }

    fn representative(&self, id: NodeId, depth: u32) -> NodeId {
        let (uniquing, tuple) = (&self.memos.uniquing, self.tuple(id));
        uniquing.representatives.get_cyclic(id, id, || {
            // A node that holds itself is distinct, whether or not it says so.
            if self.arena.metadata.get(id).0.distinct
                || tuple.iter().any(|it| it.node() == Some(id))
            {
                return id;
            }
            let members =
                deeper(depth, || tuple.iter().map(|it| self.identity(it, depth + 1)).collect());
            *uniquing.by_members.borrow_mut().entry(members).or_insert(id)
        })
    }
}
