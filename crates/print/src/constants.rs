//! Constants.

use irscore_ir::Version::*;
use irscore_ir::raw::{
    Constant, ConstantData, ConstantId, Expression, InRange, StringId, SymbolId, TypeData, TypeId,
};
use irscore_ir::tables::version::since;
use irscore_ir::{FloatKind, Opcode};
use num_bigint::BigInt;

use crate::order::Locals;
use crate::spelling::{Identifier, Quoted};
use crate::writer::{Piece, Writer};

/// A value after its type.
pub(crate) struct Typed<T>(pub T);

/// The mask of a `shufflevector`, after its type.
pub(crate) struct Mask(pub ConstantId);

impl Piece for Typed<ConstantId> {
    fn put(self, writer: &mut Writer<'_>) {
        put!(writer, writer.arena.interned.constants[self.0].ty, " ", self.0);
    }
}

impl Piece for SymbolId {
    fn put(self, writer: &mut Writer<'_>) {
        match writer.arena.interned.names[self].text() {
            Some(text) => put!(writer, "@", Identifier(text)),
            None => put!(writer, "@", writer.numbering.globals.get(&self).copied()),
        }
    }
}

impl Piece for ConstantId {
    fn put(self, writer: &mut Writer<'_>) {
        let interned = &writer.arena.interned;
        let Constant { ty, data } = interned.constants[self];
        match (data, interned.types[ty]) {
            (ConstantData::Global(symbol), _) => put!(writer, symbol),
            (ConstantData::Undef, _) => put!(writer, "undef"),
            (ConstantData::Poison, _) => put!(writer, "poison"),
            (_, TypeData::Float(kind)) if is_number(data) => writer.float_constant(self, kind),
            (ConstantData::Null, TypeData::Integer(1)) => put!(writer, "false"),
            (ConstantData::Null, TypeData::Integer(_) | TypeData::Byte(_)) => put!(writer, "0"),
            (ConstantData::Null, TypeData::Pointer(_)) => put!(writer, "null"),
            (ConstantData::Null, TypeData::Token) => put!(writer, "none"),
            (ConstantData::Null, TypeData::Vector { element, .. })
                if writer.version >= V23 && interned.types.is_pointer(element) =>
            {
                put!(writer, "splat (", element, " null)");
            }
            (ConstantData::Null, _) => put!(writer, "zeroinitializer"),
            (ConstantData::Bits(_), TypeData::Integer(1)) => put!(writer, "true"),
            (ConstantData::Bits(bits), _) => put!(writer, bits),
            _ => writer.nested(|it| it.compound(ty, data)),
        }
    }
}

impl Piece for Mask {
    fn put(self, writer: &mut Writer<'_>) {
        let interned = &writer.arena.interned;
        let Constant { ty, data } = interned.constants[self.0];
        let lanes = interned.constants.operands(self.0);
        let undefined = if writer.version < V17 { "undef" } else { "poison" };
        let is_undefined = |&id: &ConstantId| {
            matches!(interned.constants[id].data, ConstantData::Undef | ConstantData::Poison)
        };
        put!(writer, ty, " ");
        match (data, interned.types.shape(ty)) {
            (ConstantData::Splat(lane), Some((len, false))) => writer.spelled_out_splat(len, lane),
            _ if is_undefined(&self.0) => put!(writer, undefined),
            (ConstantData::Aggregate(_), _) if lanes.iter().all(is_undefined) => {
                put!(writer, undefined);
            }
            (ConstantData::Aggregate(_), _) => {
                put!(writer, "<");
                writer.list(lanes, |it, lane| match is_undefined(lane) {
                    true => put!(it, "i32 ", undefined),
                    false => put!(it, Typed(*lane)),
                });
                put!(writer, ">");
            }
            _ => put!(writer, self.0),
        }
    }
}

fn is_number(data: ConstantData) -> bool {
    matches!(data, ConstantData::Null | ConstantData::Bits(_) | ConstantData::WideBits(_))
}

impl Writer<'_> {
    fn float_constant(&mut self, id: ConstantId, kind: FloatKind) {
        if let Some(text) = self.float_texts.get(&id) {
            return self.repeat(text.clone());
        }
        let bits = match self.arena.interned.constants[id].data {
            ConstantData::Bits(bits) => bits.into(),
            ConstantData::WideBits(bytes) => self.wide(bytes).try_into().unwrap_or(0i128),
            _ => 0,
        };
        let text = self.remember(|it| it.float(kind, bits.cast_unsigned()));
        self.float_texts.insert(id, text);
    }

    fn wide(&self, bytes: StringId) -> BigInt {
        BigInt::from_signed_bytes_le(&self.arena.interned.strings[bytes])
    }

    fn typed_list(&mut self, constants: &[ConstantId]) {
        self.list(constants, |it, &constant| put!(it, Typed(constant)));
    }

    fn compound(&mut self, ty: TypeId, data: ConstantData) {
        let interned = &self.arena.interned;
        let lists = &interned.constants.lists;
        match data {
            ConstantData::WideBits(bytes) => put!(self, self.wide(bytes).to_string().as_str()),
            ConstantData::Text(text) => put!(self, "c", Quoted(&interned.strings[text])),
            ConstantData::Splat(lane) => self.splat(ty, lane),
            ConstantData::Packed(list) if self.is_string(ty) => {
                let byte = |&id| interned.constants.small(id).unwrap_or(0) as u8;
                put!(self, "c", Quoted(&lists[list].iter().map(byte).collect::<Vec<_>>()));
            }
            ConstantData::Packed(list) | ConstantData::Aggregate(list) => {
                self.aggregate(ty, &lists[list]);
            }
            ConstantData::Expression(expression) => self.expression(ty, expression),
            ConstantData::BlockAddress(function, key) => {
                put!(self, "blockaddress(");
                self.addressed_block(function, key);
                put!(self, ")");
            }
            ConstantData::DsoLocalEquivalent(global) => put!(self, "dso_local_equivalent ", global),
            ConstantData::NoCfi(global) => put!(self, "no_cfi ", global),
            ConstantData::PtrAuth(list) => {
                put!(self, "ptrauth (");
                self.typed_list(&lists[list]);
                put!(self, ")");
            }
            _ => unreachable!("{data:?} has no parts"),
        }
    }

    fn is_string(&self, ty: TypeId) -> bool {
        let types = &self.arena.interned.types;
        types.member(ty, 0).is_some_and(|it| types.width(it) == Some(8))
    }

    fn aggregate(&mut self, ty: TypeId, elements: &[ConstantId]) {
        let (open, close) = match self.arena.interned.types.unnamed(ty) {
            TypeData::Struct { packed, .. } => {
                return self.braced(packed, elements, |it, field| put!(it, Typed(field)));
            }
            TypeData::Vector { .. } => ("<", ">"),
            _ => ("[", "]"),
        };
        put!(self, open);
        self.typed_list(elements);
        put!(self, close);
    }

    /// LLVM reads `splat` from 18, and writes it from 20, for numbers alone.
    fn splat(&mut self, ty: TypeId, lane: ConstantId) {
        let interned = &self.arena.interned;
        let Constant { ty: lane_type, data } = interned.constants[lane];
        let is_short = is_number(data) && interned.types.width(lane_type).is_some();
        match interned.types.shape(ty) {
            _ if is_short && self.may_write("splat", since(V20)) => {
                put!(self, "splat (", Typed(lane), ")");
            }
            Some((len, true)) => {
                put!(self, "shufflevector (", ty, " insertelement (", ty, " poison, ", Typed(lane));
                put!(
                    self,
                    ", i64 0), ",
                    ty,
                    " poison, <vscale x ",
                    len,
                    " x i32> zeroinitializer)"
                );
            }
            shape => self.spelled_out_splat(shape.map_or(1, |(len, _)| len), lane),
        }
    }

    fn spelled_out_splat(&mut self, len: u32, lane: ConstantId) {
        // More lanes than the source has bytes were never written out, and would not fit a line.
        if len as usize > self.arena.source.len().max(1 << 16) {
            return put!(self, "splat (", Typed(lane), ")");
        }
        put!(self, "<");
        self.list(0..len, |it, _| put!(it, Typed(lane)));
        put!(self, ">");
    }

    fn expression(&mut self, ty: TypeId, expression: Expression) {
        let Expression { opcode, flags, predicate, element_type, operands, in_range } = expression;
        let lists = &self.arena.interned.constants.lists;
        put!(self, opcode.name(), flags, predicate.map(|it| (" ", it.name())));
        if let Some(InRange::Offsets(bounds)) = in_range {
            put!(self, " inrange(", lists[bounds][0], ", ", lists[bounds][1], ")");
        }
        put!(self, " (", (opcode == Opcode::GetElementPtr).then_some((element_type, ", ")));
        self.list((0u32..).zip(&lists[operands]), |it, (position, &operand)| {
            let is_marked = position > 0 && in_range == Some(InRange::Index(position - 1));
            match (opcode, position) {
                (Opcode::ShuffleVector, 2) => put!(it, Mask(operand)),
                _ => put!(it, is_marked.then_some("inrange "), Typed(operand)),
            }
        });
        put!(self, opcode.is_cast().then_some((" to ", ty)), ")");
    }

    /// A function and one of its blocks, as a `blockaddress` names them.
    pub fn addressed_block(&mut self, address: ConstantId, key: StringId) {
        let arena = self.arena;
        put!(self, address, ", %");
        let found = arena.function_at(address).and_then(|index| {
            Some((index, arena.functions[index].body.addressed_block(key)? as usize))
        });
        let Some((index, block)) = found else {
            return put!(self, Identifier(&arena.interned.strings[key]));
        };
        let function = &arena.functions[index];
        let locals = self.addressed.entry(index).or_insert_with(|| Locals::of(function));
        let number = locals.blocks[block];
        self.local_name(&function.body.block_names, block, number);
    }
}
