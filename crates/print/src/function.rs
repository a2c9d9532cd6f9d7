//! Functions, their blocks, and the values in them.

use std::io;

use foldhash::HashMap;
use irscore_ir::Property;
use irscore_ir::Version::*;
use irscore_ir::raw::{
    AttributeSetId, Body, ConstantData, Function, PackedSlot, Record, Slot, Text, UseOrder,
};
use irscore_ir::tables::intrinsic::Intrinsic;

use crate::attributes::{Group, Place};
use crate::constants::Typed;
use crate::order::{Locals, Predecessors};
use crate::spelling::Identifier;
use crate::types::{AddressSpace, ellipsis};
use crate::writer::{Piece, Writer};

/// Where the comment after a label starts.
const COMMENT_COLUMN: usize = 50;

/// A function, and what has been worked out about it.
pub(crate) struct Scope<'m> {
    pub function: &'m Function,
    locals: Locals,
    pub predecessors: Predecessors,
    /// For each token that a `gc.relocate` takes, the pointers that it picks from.
    pub live_pointers: HashMap<PackedSlot, &'m [PackedSlot]>,
}

impl Piece for Typed<PackedSlot> {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        match self.0.constant() {
            Some(constant) => put!(writer, Typed(constant)),
            None => {
                put!(writer, writer.arena.type_of(writer.scope().function, self.0), " ", self.0)
            }
        }
    }
}

/// An operand, or a slot of metadata.
impl Piece for PackedSlot {
    fn put(self, writer: &mut Writer<'_>) {
        let at = self.payload();
        match self.unpack() {
            Slot::Constant(constant) => put!(writer, constant),
            Slot::Instruction(_) => {
                let Scope { function, locals, .. } = writer.scope();
                let (names, number) = (&function.body.instruction_names, locals.instructions[at]);
                put!(writer, "%");
                writer.local_name(names, at, number);
            }
            Slot::Argument(_) => {
                let Scope { function, locals, .. } = writer.scope();
                let (name, number) = (function.parameters[at].name, locals.parameters[at]);
                put!(writer, "%");
                writer.local_name(&[name], 0, number);
            }
            Slot::Block(_) | Slot::IncomingBlock(_) => {
                put!(writer, "%");
                writer.block_name(at);
            }
            Slot::InlineAsm(id) => {
                let asm = writer.arena.interned.asm[id];
                put!(writer, "asm ");
                asm.options.iter().for_each(|option| put!(writer, option.name(), " "));
                put!(writer, asm.text, ", ", asm.constraints);
            }
            Slot::Metadata(_) => writer.held_metadata(writer.body().metadata_at(at)),
            Slot::Node(node) => put!(writer, node),
            Slot::Leaf(leaf) => put!(writer, writer.arena.interned.leaves[leaf]),
            Slot::Type(ty) => put!(writer, ty),
            Slot::Number(number) => put!(writer, number),
            slot => unreachable!("{slot:?} has no text of its own"),
        }
    }
}

impl<'m> Writer<'m> {
    /// Makes the locals of the function at `index` those that slots name.
    pub fn enter(&mut self, index: usize) {
        let function = &self.arena.functions[index];
        if !self.scope.as_ref().is_some_and(|it| std::ptr::eq(it.function, function)) {
            let (locals, predecessors) = (Locals::of(function), Predecessors::of(&function.body));
            self.scope =
                Some(Scope { function, locals, predecessors, live_pointers: HashMap::default() });
        }
    }

    #[inline]
    pub fn scope(&self) -> &Scope<'m> {
        self.scope.as_ref().expect("only a function has locals")
    }

    #[inline]
    pub fn body(&self) -> &'m Body {
        &self.scope().function.body
    }

    /// The name at this position of `names`, or `number` if there is none.
    #[inline]
    pub fn local_name(&mut self, names: &[Text], position: usize, number: u32) {
        match names.get(position) {
            Some(&name) if !name.is_empty() => put!(self, Identifier(self.arena.bytes(name))),
            _ => put!(self, number),
        }
    }

    fn block_name(&mut self, block: usize) {
        self.local_name(&self.body().block_names, block, self.scope().locals.blocks[block]);
    }

    /// The lines of comment above a function.
    pub fn function_comments(&mut self, function: &Function) {
        let set = self.arena.interned.attributes[function.global.attributes].function;
        if !self.comments {
            return;
        }
        if set != AttributeSetId::EMPTY {
            let line = self.out.len();
            put!(self, "; Function Attrs:");
            let bare = self.out.len();
            self.remembered_set(set, Place::Comment);
            if self.out.len() == bare { self.out.truncate(line) } else { put!(self, "\n") }
        }
        if self.version >= V21
            && let Some(name) = self.arena.interned.names[function.global.symbol].reserved()
            && Intrinsic::lookup(name, self.version).is_none()
        {
            put!(self, "; Unknown intrinsic\n");
        }
    }

    /// A function, without its comments or its last line break.
    pub fn function(&mut self, index: usize, sink: &mut dyn io::Write) -> io::Result<()> {
        self.header(index);
        let body = &self.arena.functions[index].body;
        if body.blocks.is_empty() {
            return Ok(());
        }
        put!(self, " {\n");
        let mut records = body.records.iter().peekable();
        for block in 0..body.blocks.len() {
            self.label(block);
            for instruction in body.instruction_range(block) {
                while let Some(record) = records.next_if(|it| it.before as usize <= instruction) {
                    self.record(record);
                    self.end_line(sink)?;
                }
                put!(self, "  ");
                self.instruction(instruction);
                self.end_line(sink)?;
            }
        }
        self.use_orders(body.rarities.as_ref().map_or(&[], |it| &it.use_orders), "  ");
        put!(self, "}");
        Ok(())
    }

    pub fn header(&mut self, index: usize) {
        let Function { global, parameters, body, .. } = &self.arena.functions[index];
        let (interned, traits) = (&self.arena.interned, global.traits());
        let (attributes, is_defined) = (&interned.attributes, !body.blocks.is_empty());
        let (result, _, variadic) =
            interned.types.signature(global.value_type).expect("a function has a signature");
        if is_defined {
            self.enter(index);
            put!(self, "define");
        } else {
            put!(self, "declare");
            self.global_attachments(global, " ");
        }
        self.linking(global);
        put!(self, traits.convention.map(|it| (" ", it)), attributes.of_result(global.attributes));
        put!(self, " ", result, " ", global.symbol, "(");
        self.list(parameters.iter().enumerate(), |it, (position, parameter)| {
            put!(it, parameter.ty, attributes.of_parameter(global.attributes, position));
            put!(it, is_defined.then(|| (" ", Slot::Argument(position as u32).pack())));
        });
        put!(self, variadic.then_some(ellipsis(parameters.len())), ")");
        self.properties(global, &[Property::UnnamedAddr, Property::LocalUnnamedAddr]);
        put!(self, self.code_space(self.address_space(global)));
        put!(self, Group(attributes[global.attributes].function));
        self.placement(global, " ");
        put!(self, traits.gc.map(|it| (" gc ", it)));
        for which in [Property::Prefix, Property::Prologue, Property::Personality] {
            put!(
                self,
                global.function_operand(which).map(|it| (" ", which.name(), (" ", Typed(it))))
            );
        }
        if is_defined {
            self.global_attachments(global, " ");
        }
    }

    /// The address space of a function or a callee, unless it goes without saying.
    #[inline]
    pub fn code_space(&self, space: u32) -> Option<AddressSpace> {
        (space != 0 || self.arena.header.layout.program_space != 0).then_some(AddressSpace(space))
    }

    fn label(&mut self, block: usize) {
        if block == 0 && self.body().block_names.first().is_none_or(|name| name.is_empty()) {
            return;
        }
        put!(self, (block > 0).then_some("\n"));
        let start = self.out.len();
        self.block_name(block);
        put!(self, ":");
        if block > 0 && self.comments {
            self.out.resize((start + COMMENT_COLUMN).max(self.out.len() + 1), b' ');
            let count = self.scope().predecessors.of_block(block).len();
            put!(self, if count == 0 { "; No predecessors!" } else { "; preds = " });
            self.list(0..count, |it, edge| {
                put!(it, Slot::Block(it.scope().predecessors.of_block(block)[edge]).pack());
            });
        }
        put!(self, "\n");
    }

    fn record(&mut self, record: &Record) {
        put!(self, "    #dbg_", record.kind.name(), "(");
        self.list(self.body().record_operands(record), Self::held_metadata);
        put!(self, ")");
    }

    /// A `metadata` argument, or an operand of a debug record.
    fn held_metadata(&mut self, slots: &[PackedSlot]) {
        match slots[0].unpack() {
            Slot::Node(_) | Slot::Leaf(_) => put!(self, slots[0]),
            Slot::Number(_) => {
                put!(self, "!DIArgList(");
                self.list(slots[1..].chunks(1), Self::held_metadata);
                put!(self, ")");
            }
            _ => put!(self, Typed(slots[0])),
        }
    }

    pub fn use_orders(&mut self, orders: &[UseOrder], indent: &str) {
        if !orders.is_empty() {
            put!(self, "\n", self.comments.then_some("; uselistorder directives\n"));
        }
        for order in orders {
            match order.value.constant().map(|it| self.arena.interned.constants[it].data) {
                Some(ConstantData::BlockAddress(function, key)) if order.is_of_block => {
                    put!(self, indent, "uselistorder_bb ");
                    self.addressed_block(function, key);
                }
                _ => put!(self, indent, "uselistorder ", Typed(order.value)),
            }
            put!(self, ", { ");
            self.list(&order.indices, |it, &index| put!(it, index));
            put!(self, " }\n");
        }
    }
}
