//! Makes a piece of a module whole, by declaring or dropping what it uses but does not define.

use foldhash::{HashMap, HashSet};
use irscore_ir::raw::{
    Body, ConstantId, Global, Node, NodeId, PackedSlot, Parameter, Selection, Slot, Text, TypeData,
    TypeId, rebuild,
};
use irscore_ir::tables::features;
use irscore_ir::tables::intrinsic::Intrinsic;
use irscore_ir::{DirectiveKind, GlobalKind, NodeKind, Opcode, Property, Span};

use crate::{Builder, Operand};

/// A missing struct is made up with at most this many fields.
const MOST_FIELDS: u64 = 1 << 12;

/// For each missing struct, how many indices at most go on into each of its fields.
pub(crate) type FieldDepths = HashMap<TypeId, HashMap<u64, usize>>;

impl Builder<'_> {
    /// If the options allow a piece of a module, declares or drops what is missing from it.
    pub fn complete(&mut self) {
        if !self.options.incomplete {
            return;
        }
        let first = self.first_undefined().map(|(span, _)| span);
        let lacks_nodes = self.has_undefined_nodes();
        let declares = self.declare_missing_globals();
        if lacks_nodes {
            self.drop_missing_nodes();
        }
        self.define_missing_structs();
        for at in 0..self.arena.comdats.len() {
            if self.arena.comdats[at].selection.is_none() {
                self.arena.comdats[at].selection = Some(Selection::Any);
                self.directive(DirectiveKind::Comdat, Span::default());
            }
        }
        if first.is_some() || lacks_nodes || declares || self.names_undefined_group() {
            let message = "this is a piece of a module, and what it lacks was made up or dropped";
            self.note(first.unwrap_or_default(), message.into());
        }
    }

    /// Whether `indices` go into a struct that is missing from a piece, which then gets the field.
    pub(crate) fn indexes_missing_struct(&mut self, ty: TypeId, indices: &[Operand]) -> bool {
        let field = indices[0].slot.constant().filter(|_| indices[0].ty == TypeId::I32);
        let field = field.and_then(|it| self.arena.interned.unsigned(it));
        let is_missing = self.options.incomplete && self.is_undefined_struct(ty);
        let Some(field) = field.filter(|&it| is_missing && it < MOST_FIELDS) else { return false };
        let depth = self.field_depths.entry(ty).or_default().entry(field).or_default();
        *depth = (indices.len() - 1).max(*depth);
        true
    }

    /// A field is a byte, in as many arrays as there are indices into it: an array takes any index.
    fn define_missing_structs(&mut self) {
        for index in 0..self.undefined_structs.len() {
            if self.undefined_structs[index].take().is_none() {
                continue;
            }
            let types = &mut self.arena.interned.types;
            let depths = self.field_depths.remove(&types.intern(TypeData::Named(index as u32)));
            let depths = depths.unwrap_or_default();
            let field = |at| {
                let arrays = 0..depths.get(&at).copied().unwrap_or(0);
                arrays.fold(TypeId::I8, |element, _| {
                    types.intern(TypeData::Array { len: 1, element })
                })
            };
            let fields: Vec<_> =
                (0..=depths.keys().copied().max().unwrap_or(0)).map(field).collect();
            types.named[index].body = Some(types.structure(&fields, false));
            self.directive(DirectiveKind::Type, Span::default());
        }
    }

    /// What is called is a function, as is a personality. Gives whether anything was declared.
    fn declare_missing_globals(&mut self) -> bool {
        let any_function = self.arena.interned.types.function(TypeId::I32, &[], true);
        let mut called = HashMap::<ConstantId, TypeId>::default();
        for function in &self.arena.functions {
            for call in
                (0..function.body.instructions.len()).filter_map(|at| function.body.call(at))
            {
                if let Slot::Constant(callee) = call.callee {
                    called.entry(callee).or_insert(call.ty);
                }
            }
            if let Some(personality) = function.global.function_operand(Property::Personality) {
                called.entry(personality).or_insert(any_function);
            }
        }
        // From 19 on, LLVM itself declares the intrinsics that it knows, as long as a call stays.
        let is_known = |name| Intrinsic::lookup(name, self.version()).is_some();
        let implies = self.has(features::UNDECLARED_INTRINSICS) && !self.has_undefined_nodes();
        let is_implied = |it| implies && self.intrinsic_name(it).is_some_and(is_known);
        let mut missing: Vec<_> = self.undefined_symbols().filter(|&it| !is_implied(it)).collect();
        missing.sort_by_key(|&symbol| self.first_mention(symbol));
        for &symbol in &missing {
            let start = self.first_mention(symbol).start();
            let span = Span::new(start, start);
            let Some(&ty) = called.get(&self.arena.interned.symbols[symbol.index()].address) else {
                self.add_data(Global::new(symbol, GlobalKind::Variable, TypeId::I8, span));
                continue;
            };
            let types = self.types().signature(ty).map_or(&[][..], |it| it.1);
            let parameters =
                types.iter().map(|&ty| Parameter { ty, name: Text::EMPTY, span }).collect();
            self.add_function(Global::new(symbol, GlobalKind::Function, ty, span), parameters);
        }
        !missing.is_empty()
    }

    /// Drops the missing nodes, those that lead to one, and whatever names any of them.
    fn drop_missing_nodes(&mut self) {
        let mut pending = self.define_missing_nodes(Node::new(NodeKind::Tuple));
        let metadata = &mut self.arena.metadata;
        metadata.seal();
        let mut users = HashMap::<NodeId, Vec<NodeId>>::default();
        for (user, _, entries) in metadata.iter() {
            entries
                .iter()
                .filter_map(|it| it.node())
                .for_each(|it| users.entry(it).or_default().push(user));
        }
        let mut gone = HashSet::default();
        while let Some(id) = pending.pop() {
            gone.insert(id);
            metadata.get_mut(id).0.is_removed = true;
            pending.extend(users.remove(&id).unwrap_or_default());
        }
        metadata.named.iter_mut().for_each(|named| named.nodes.retain(|it| !gone.contains(it)));
        let mut stand_in = None;
        let mut stand_in =
            || *stand_in.get_or_insert_with(|| metadata.add_loose(Node::new(NodeKind::Tuple), &[]));
        for function in &mut self.arena.functions {
            function.body = without_nodes(&mut function.body, &gone, &mut stand_in);
        }
        let functions = self.arena.functions.iter_mut().map(|it| &mut it.global);
        for global in functions.chain(&mut self.arena.data) {
            global.attachments.retain(|it| !gone.contains(&it.node));
        }
    }
}

/// `body` without the records, attachments and calls that name a node that is `gone`. A call that
/// has a result stays, and names the `stand_in` instead.
fn without_nodes(
    body: &mut Body,
    gone: &HashSet<NodeId>,
    mut stand_in: impl FnMut() -> NodeId,
) -> Body {
    let is_gone = |slot: &PackedSlot| matches!(slot.unpack(), Slot::Node(id) if gone.contains(&id));
    let mut records = std::mem::take(&mut body.records);
    records.retain(|record| !body.record_operands(record).flatten().any(is_gone));
    body.records = records;
    let names_gone = |slot: &PackedSlot| {
        slot.is_like(Slot::Metadata(0)) && is_gone(&body.metadata[slot.payload()])
    };
    let mut new = rebuild(body, |new, index| {
        let mut it = new.copy(index);
        let is_plain_call =
            it.instruction.opcode == Opcode::Call && it.instruction.ty == TypeId::VOID;
        if !is_plain_call || !body.operands_of(index).iter().any(names_gone) {
            it.retain_attachments(|attachment| !gone.contains(&attachment.node));
            new.emit(&it);
        }
    });
    new.metadata
        .iter_mut()
        .filter(|slot| is_gone(slot))
        .for_each(|slot| *slot = Slot::Node(stand_in()).pack());
    new
}
