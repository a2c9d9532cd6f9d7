//! Types and their definitions.

use std::io;

use irscore_ir::Name;
use irscore_ir::raw::{TypeData, TypeId};

use crate::spelling::{Identifier, Quoted};
use crate::writer::{Piece, Writer};

/// An alias of a longer type is used as well as defined, or aliases of aliases could be vast.
const LONGEST_EXPANDED_ALIAS: usize = 1024;

/// ` addrspace(N)`.
pub(crate) struct AddressSpace(pub u32);

impl Piece for AddressSpace {
    fn put(self, writer: &mut Writer<'_>) {
        put!(writer, " addrspace(", self.0, ")");
    }
}

impl Piece for TypeId {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        match writer.type_texts[self.index()].clone() {
            text if text.is_empty() => writer.new_type(self),
            text => writer.repeat(text),
        }
    }
}

impl Writer<'_> {
    #[cold]
    fn new_type(&mut self, ty: TypeId) {
        self.type_texts[ty.index()] = self.remember(|it| it.structure(ty));
    }

    /// The parts of a type are not remembered, as that would take the square of its depth.
    fn part(&mut self, ty: TypeId) {
        match self.type_texts[ty.index()].clone() {
            text if text.is_empty() => self.nested(|it| it.structure(ty)),
            text => self.repeat(text),
        }
    }

    fn structure(&mut self, ty: TypeId) {
        let interned = &self.arena.interned;
        let types = &interned.types;
        match types[ty] {
            TypeData::Void => put!(self, "void"),
            TypeData::Label => put!(self, "label"),
            TypeData::Metadata => put!(self, "metadata"),
            TypeData::Token => put!(self, "token"),
            TypeData::X86Amx => put!(self, "x86_amx"),
            TypeData::X86Mmx => put!(self, "x86_mmx"),
            TypeData::Float(kind) => put!(self, kind.name()),
            TypeData::Integer(bits) => put!(self, "i", bits),
            TypeData::Byte(bits) => put!(self, "b", bits),
            TypeData::Pointer(space) => {
                put!(self, "ptr", (space != 0).then_some(AddressSpace(space)))
            }
            TypeData::Array { len, element } => {
                put!(self, "[", len, " x ");
                self.part(element);
                put!(self, "]");
            }
            TypeData::Vector { len, scalable, element } => {
                put!(self, "<", scalable.then_some("vscale x "), len, " x ");
                self.part(element);
                put!(self, ">");
            }
            TypeData::Struct { packed, fields } => {
                self.braced(packed, &types.lists[fields], Self::part);
            }
            TypeData::Named(index) => self.struct_name(index),
            TypeData::Function { result, parameters, variadic } => {
                let parameters = &types.lists[parameters];
                self.part(result);
                put!(self, " (");
                self.list(parameters.iter().copied(), Self::part);
                put!(self, variadic.then_some(ellipsis(parameters.len())), ")");
            }
            TypeData::Target { name, parameters, integers } => {
                put!(self, "target(", Quoted(&interned.strings[name]));
                for &parameter in &types.lists[parameters] {
                    put!(self, ", ");
                    self.part(parameter);
                }
                types.integers[integers].iter().for_each(|&integer| put!(self, ", ", integer));
                put!(self, ")");
            }
        }
    }

    /// The fields of a struct's type or of its value.
    pub fn braced<T: Copy>(&mut self, packed: bool, fields: &[T], write: fn(&mut Self, T)) {
        let space = (!fields.is_empty()).then_some(" ");
        put!(self, packed.then_some("<"), "{", space);
        self.list(fields.iter().copied(), write);
        put!(self, space, "}", packed.then_some(">"));
    }

    fn struct_name(&mut self, index: u32) {
        let name = &self.arena.interned.types.named[index as usize].name;
        self.type_name(name, self.numbering.structs.numbers[index as usize]);
    }

    fn type_name(&mut self, name: &Name<'_>, number: u32) {
        match name.text() {
            Some(text) => put!(self, "%", Identifier(text)),
            None => put!(self, "%", number),
        }
    }

    /// Defines the aliases, which unlike structs must come before their uses.
    pub fn type_aliases(&mut self) {
        let mut number = self.numbering.structs.unnamed_count;
        for (name, ty) in &self.arena.type_aliases {
            let name_text = self.remember(|it| it.type_name(name, number));
            number += u32::from(name.text().is_none());
            put!(self, " = type ", *ty, "\n");
            if self.type_texts[ty.index()].len() > LONGEST_EXPANDED_ALIAS {
                self.type_texts[ty.index()] = name_text;
            }
        }
    }

    pub fn type_definitions(&mut self, sink: &mut dyn io::Write) -> io::Result<()> {
        let order = self.numbering.structs.order.clone();
        put!(self, (!order.is_empty() || !self.aliases.is_empty()).then_some("\n"));
        self.repeat(self.aliases.clone());
        for index in order {
            self.struct_name(index);
            put!(self, " = type ");
            match self.arena.interned.types.named[index as usize].body {
                Some(body) => self.structure(body),
                None => put!(self, "opaque"),
            }
            self.end_line(sink)?;
        }
        Ok(())
    }
}

/// What ends a variadic list of this many items.
pub(crate) fn ellipsis(count: usize) -> &'static str {
    if count == 0 { "..." } else { ", ..." }
}
