//! The numbers of metadata nodes: LLVM counts them depth first, from each use in turn.

use foldhash::HashSet;
use irscore_ir::NodeKind;
use irscore_ir::raw::{
    Arena, Body, ConstantData, ConstantId, Entry, Global, Metadata, Node, NodeId, NodeValue,
    PackedSlot, Slot,
};
use irscore_ir::tables::debug_fields::{Field, fields_of};

use super::{all_data, attachments_in, for_each_attachment};

const UNSEEN: u32 = 0;
/// The mark of a node that is written where it is used. Higher marks are numbers.
const INLINE: u32 = 1;
const FIRST_NUMBER: u32 = 2;

#[derive(Default)]
pub(crate) struct Nodes {
    marks: Vec<u32>,
    /// The nodes that have numbers, in that order.
    pub order: Vec<NodeId>,
    /// Whether any node holds a constant that could mention a struct.
    pub may_hold_structs: bool,
    /// The expressions that have no number, but that an edit has given a second use.
    shared: HashSet<NodeId>,
    pending: Vec<Entry>,
}

impl Nodes {
    pub fn new(arena: &Arena<'_>) -> Self {
        let nodes = Self::count(arena, HashSet::default());
        if nodes.shared.is_empty() { nodes } else { Self::count(arena, nodes.shared) }
    }

    fn count(arena: &Arena<'_>, shared: HashSet<NodeId>) -> Self {
        let metadata = &arena.metadata;
        let marks = vec![UNSEEN; metadata.rank_limit()];
        let mut nodes = Self { marks, shared, ..Self::default() };
        all_data(arena).for_each(|global| nodes.visit_global(arena, global));
        metadata.named.iter().flat_map(|it| &it.nodes).for_each(|&id| nodes.visit(arena, id));
        for function in &arena.functions {
            nodes.visit_global(arena, &function.global);
            nodes.visit_body(arena, &function.body);
        }
        // LLVM would drop what is left, but the residual counts it.
        let others = metadata.iter().filter(|&(id, node, _)| !is_inline(arena, id, node));
        others.for_each(|(id, ..)| nodes.visit(arena, id));
        for id in (0..metadata.loose.nodes.len()).map(NodeId::loose) {
            if nodes.marks[metadata.rank(id)] == UNSEEN && !metadata.get(id).0.is_removed {
                nodes.give_number(metadata, id);
            }
        }
        nodes
    }

    /// The number of a node, unless it is written where it is used.
    #[inline]
    pub fn number(&self, metadata: &Metadata<'_>, id: NodeId) -> Option<u32> {
        self.marks[metadata.rank(id)].checked_sub(FIRST_NUMBER)
    }

    fn give_number(&mut self, metadata: &Metadata<'_>, id: NodeId) {
        self.marks[metadata.rank(id)] = FIRST_NUMBER + self.order.len() as u32;
        self.order.push(id);
    }

    fn visit_global(&mut self, arena: &Arena<'_>, global: &Global) {
        for_each_attachment(arena, global.attachments.iter().copied(), |it| {
            self.visit(arena, it.node)
        });
    }

    fn visit_body(&mut self, arena: &Arena<'_>, body: &Body) {
        let mut records = body.records.iter().peekable();
        for index in 0..body.instructions.len() {
            while let Some(record) = records.next_if(|it| it.before as usize <= index) {
                body.record_operands(record).for_each(|held| self.visit_held(arena, held));
            }
            let slots = body.slots_of(index);
            if !body.metadata.is_empty() {
                for position in slots.iter().filter_map(|slot| slot.metadata()) {
                    self.visit_held(arena, body.metadata_at(position));
                }
            }
            for_each_attachment(arena, attachments_in(slots), |it| self.visit(arena, it.node));
        }
    }

    fn visit_held(&mut self, arena: &Arena<'_>, slots: &[PackedSlot]) {
        for slot in slots {
            if let Slot::Node(id) = slot.unpack() {
                self.visit(arena, id);
            }
        }
    }

    #[inline]
    fn visit(&mut self, arena: &Arena<'_>, id: NodeId) {
        if self.marks[arena.metadata.rank(id)] < FIRST_NUMBER {
            self.visit_new(arena, id);
        }
    }

    fn visit_new(&mut self, arena: &Arena<'_>, root: NodeId) {
        let metadata = &arena.metadata;
        self.pending.push(Entry::new(Field::Element, NodeValue::Node(root)));
        while let Some(next) = self.pending.pop() {
            let Some(id) = next.node().filter(|&id| self.marks[metadata.rank(id)] < FIRST_NUMBER)
            else {
                continue;
            };
            let (node, entries) = metadata.get(id);
            if is_inline(arena, id, node) && !self.shared.contains(&id) {
                if std::mem::replace(&mut self.marks[metadata.rank(id)], INLINE) == INLINE {
                    self.shared.insert(id);
                }
                continue;
            }
            self.give_number(metadata, id);
            push_operands(&mut self.pending, node.kind, entries, |value| match value {
                NodeValue::Node(id) => self.marks[metadata.rank(id)] < FIRST_NUMBER,
                NodeValue::Constant(id) => {
                    self.may_hold_structs |= !is_plain(arena, id);
                    false
                }
                _ => false,
            });
        }
    }
}

/// Whether a constant is a number or an address, which mentions no struct.
fn is_plain(arena: &Arena<'_>, id: ConstantId) -> bool {
    let constant = arena.interned.constants[id];
    match constant.data {
        ConstantData::Bits(_) | ConstantData::Global(_) => true,
        ConstantData::Null => arena.interned.types.width(constant.ty).is_some(),
        _ => false,
    }
}

/// LLVM writes every expression in place. One that was given a number keeps one all the same,
/// since the residual counts each copy.
fn is_inline(arena: &Arena<'_>, id: NodeId, node: &Node) -> bool {
    let has_number =
        || matches!(arena.source.get(node.span.range()), Some([b'!', b'0'..=b'9', ..]));
    node.kind == NodeKind::Expression
        && id.loose_position().is_some()
        && !node.distinct
        && !has_number()
}

/// Pushes the entries that are `wanted`, so that they come off `stack` in LLVM's order.
#[inline]
pub(super) fn push_operands(
    stack: &mut Vec<Entry>,
    kind: NodeKind,
    entries: &[Entry],
    mut wanted: impl FnMut(NodeValue) -> bool,
) {
    let first = stack.len();
    stack.extend(entries.iter().filter(|entry| wanted(entry.value())));
    let pushed = &mut stack[first..];
    if kind != NodeKind::Tuple && pushed.len() > 1 {
        let leading = leading_operands(kind);
        pushed.sort_by_key(|entry| match leading.iter().position(|&it| it == entry.field) {
            Some(position) => position,
            None => field_position(kind, entry.field).map_or(usize::MAX, |at| leading.len() + at),
        });
    }
    pushed.reverse();
}

/// The fields that LLVM stores first. The rest are stored in the order in which they are printed.
fn leading_operands(kind: NodeKind) -> &'static [Field] {
    use Field::*;
    match kind {
        NodeKind::Subprogram => &[File, Scope, Type, Unit, Declaration, RetainedNodes],
        NodeKind::DerivedType | NodeKind::CompositeType => &[File, Scope, Size, Offset],
        NodeKind::LexicalBlock | NodeKind::LexicalBlockFile => &[File],
        NodeKind::Module | NodeKind::SubrangeType => &[File],
        NodeKind::StringType => &[Size],
        _ => &[],
    }
}

/// The position of `field` among the fields of its kind, without a search.
#[inline]
pub(crate) fn field_position(kind: NodeKind, field: Field) -> Option<usize> {
    static POSITIONS: [[Option<u8>; Field::ALL.len()]; NodeKind::ALL.len()] = {
        let mut table = [[None; Field::ALL.len()]; NodeKind::ALL.len()];
        let mut kind = 0;
        while kind < table.len() {
            let (rules, mut at) = (fields_of(NodeKind::ALL[kind]), 0);
            while at < rules.len() {
                table[kind][rules[at].field as usize] = Some(at as u8);
                at += 1;
            }
            kind += 1;
        }
        table
    };
    POSITIONS[kind as usize][field as usize].map(usize::from)
}
