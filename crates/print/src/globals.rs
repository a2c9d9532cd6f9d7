//! Variables, aliases and ifuncs, and what functions share with them.

use irscore_ir::raw::{ConstantData, Global, StringId, ThreadModel};
use irscore_ir::{GlobalKind, Linkage, Opcode, Property};

use crate::attributes::Group;
use crate::constants::Typed;
use crate::spelling::{Identifier, Quoted};
use crate::types::AddressSpace;
use crate::writer::{Piece, Writer};

/// A stored string, between quotes.
impl Piece for StringId {
    fn put(self, writer: &mut Writer<'_>) {
        put!(writer, Quoted(&writer.arena.interned.strings[self]));
    }
}

impl Writer<'_> {
    /// A variable, an alias or an ifunc.
    pub fn data(&mut self, global: &Global) {
        let (traits, operand) = (global.traits(), global.operands.first().copied());
        put!(self, global.symbol, " =");
        put!(
            self,
            (operand.is_none() && global.linkage == Linkage::External).then_some(" external")
        );
        self.linking(global);
        match traits.thread_local {
            Some(ThreadModel::GeneralDynamic) => put!(self, " thread_local"),
            model => put!(self, model.map(|it| (" thread_local(", it.name(), ")"))),
        }
        self.properties(global, &[Property::UnnamedAddr, Property::LocalUnnamedAddr]);
        if global.kind == GlobalKind::Variable {
            let space = self.address_space(global);
            put!(self, (space != 0).then_some(AddressSpace(space)));
            self.properties(global, &[Property::ExternallyInitialized, Property::Constant]);
            put!(self, (!global.properties.contains(Property::Constant)).then_some(" global"));
            put!(self, " ", global.value_type, operand.map(|it| (" ", it)));
        } else {
            put!(self, " ", global.kind.name(), " ", global.value_type, ", ");
            match operand.map(|it| self.arena.interned.constants[it].data) {
                Some(ConstantData::Expression(it)) if implies_type(it.opcode) => {
                    put!(self, operand)
                }
                _ => put!(self, operand.map(Typed)),
            }
        }
        self.placement(global, ", ");
        self.global_attachments(global, ", ");
        put!(self, Group(self.arena.interned.attributes[global.attributes].function));
    }

    /// The linkage and the words that follow it in every global, each after a space.
    pub fn linking(&mut self, global: &Global) {
        let traits = global.traits();
        put!(self, (global.linkage != Linkage::External).then(|| (" ", global.linkage.name())));
        self.properties(global, &[Property::DsoLocal]);
        put!(self, traits.visibility.map(|it| (" ", it.name())));
        put!(self, traits.dll_storage.map(|it| (" ", it.name())));
    }

    /// Those of `words` that the global has, each after a space.
    pub fn properties(&mut self, global: &Global, words: &[Property]) {
        for &word in words {
            put!(self, global.properties.contains(word).then(|| (" ", word.name())));
        }
    }

    /// From the section to the alignment, each after `separator`.
    pub fn placement(&mut self, global: &Global, separator: &str) {
        let traits = global.traits();
        put!(self, traits.section.map(|it| (separator, "section ", it)));
        put!(self, traits.partition.map(|it| (separator, "partition ", it)));
        put!(
            self,
            traits.code_model.map(|it| (separator, "code_model ", Quoted(it.name().as_bytes())))
        );
        traits.sanitizers.iter().for_each(|it| put!(self, separator, it.name()));
        if let Some(comdat) = global.comdat {
            let name = &*self.arena.comdats[comdat.index()].name;
            let is_implied = self.arena.interned.names[global.symbol].text() == Some(name);
            put!(self, separator, "comdat", (!is_implied).then_some(("($", Identifier(name), ")")));
        }
        put!(self, global.align.map(|it| (separator, "align ", it.bytes())));
        put!(self, traits.preferred_align.map(|it| (separator, ("prefalign(", it.bytes(), ")"))));
    }

    pub fn global_attachments(&mut self, global: &Global, separator: &str) {
        self.attachments(global.attachments.iter().copied(), separator);
    }

    pub fn address_space(&self, global: &Global) -> u32 {
        let interned = &self.arena.interned;
        let address = interned.symbols[global.symbol.index()].address;
        interned.types.address_space(interned.constants[address].ty).unwrap_or(0)
    }
}

/// Whether an alias to such an expression is written without the expression's type.
fn implies_type(opcode: Opcode) -> bool {
    use Opcode::{AddrSpaceCast, BitCast, GetElementPtr, IntToPtr};
    matches!(opcode, AddrSpaceCast | BitCast | GetElementPtr | IntToPtr)
}
