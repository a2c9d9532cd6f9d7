//! Functions, variables, aliases and ifuncs.

use irscore_ir::raw::{
    Body, ConstantData, ConstantId, Definition, Function, Global, Parameter, SymbolId, TypeData,
    TypeId,
};
use irscore_ir::{Name, Quoted, Span};

use crate::{Builder, Result};

impl<'a> Builder<'a> {
    /// The symbol called `name`. If it is new, its address gets the type `pointer`.
    #[inline]
    pub fn symbol(&mut self, name: Name<'a>, pointer: TypeId, span: Span) -> SymbolId {
        let id = self.arena.interned.symbol(name, pointer);
        if id.index() == self.first_mentions.len() {
            self.first_mentions.push(span);
        }
        id
    }

    /// The address of the global that is used at `span` as a pointer of type `ty`.
    #[inline]
    pub fn address_of(&mut self, name: Name<'a>, ty: TypeId, span: Span) -> Result<ConstantId> {
        if !self.types().is_pointer(ty) {
            return self.not_a_value_of(ty, span);
        }
        let symbol = self.symbol(name, ty, span);
        let address = self.arena.interned.symbols[symbol.index()].address;
        self.check_type(self.type_of(address), ty, span).map(|()| address)
    }

    /// The symbol of a global that is about to be added, whose address has the type `pointer`.
    pub fn new_symbol(&mut self, name: Name<'a>, pointer: TypeId, span: Span) -> Result<SymbolId> {
        let id = self.symbol(name, pointer, span);
        let symbol = self.arena.interned.symbols[id.index()];
        ensure!(symbol.definition.is_none(), span, "redefinition of {}", self.quote_symbol(id));
        self.check_type(pointer, self.type_of(symbol.address), span).map(|()| id)
    }

    /// A global's name, for a message.
    pub fn quote_symbol(&self, symbol: SymbolId) -> Quoted<Vec<u8>> {
        Quoted([b"@", &*self.arena.interned.names[symbol].to_bytes()].concat())
    }

    /// Refuses a type that no variable can hold.
    pub fn check_variable_type(&self, ty: TypeId, span: Span) -> Result<()> {
        let is_valid =
            self.has_values(ty) && ![TypeId::LABEL, TypeId::METADATA, TypeId::TOKEN].contains(&ty);
        let is_valid = is_valid && self.types()[ty] != TypeData::X86Amx;
        ensure!(is_valid, span, "a variable cannot hold {}", self.quote_type(ty));
        Ok(())
    }

    /// Adds a variable, an alias or an ifunc, and gives its position.
    pub fn add_data(&mut self, global: Global) -> usize {
        let position = self.arena.data.len();
        self.interned().symbols[global.symbol.index()].definition =
            Some(Definition::Data(position as u32));
        self.arena.data.push(global);
        position
    }

    /// Adds a function, as yet without a body, and gives its position.
    pub fn add_function(&mut self, global: Global, parameters: Box<[Parameter]>) -> usize {
        let (position, header) = (self.arena.functions.len(), global.span);
        self.interned().symbols[global.symbol.index()].definition =
            Some(Definition::Function(position as u32));
        self.arena.functions.push(Function { global, header, parameters, body: Body::default() });
        position
    }

    /// Refuses a `dso_local_equivalent` of what has turned out to be no function.
    pub(crate) fn check_equivalents(&self) -> Result<()> {
        for constant in self.arena.interned.constants.table.items() {
            if let ConstantData::DsoLocalEquivalent(address) = constant.data
                && let Some(global) = self.arena.definition(address).map(|at| self.arena.global(at))
            {
                let (is_function, name) = (
                    self.types().signature(global.value_type).is_some(),
                    self.quote_symbol(global.symbol),
                );
                ensure!(
                    is_function,
                    global.span,
                    "{name} is no function, so it has no 'dso_local_equivalent'"
                );
            }
        }
        Ok(())
    }

    /// Where a symbol was first seen.
    pub(crate) fn first_mention(&self, symbol: SymbolId) -> Span {
        self.first_mentions[symbol.index()]
    }

    pub(crate) fn undefined_symbols(&self) -> impl Iterator<Item = SymbolId> {
        let symbols = self.arena.interned.symbols.iter().enumerate();
        symbols.filter(|(_, symbol)| symbol.definition.is_none()).map(|(at, _)| SymbolId::new(at))
    }

    /// What follows `llvm.` in a symbol's name.
    pub(crate) fn intrinsic_name(&self, symbol: SymbolId) -> Option<&[u8]> {
        self.arena.interned.names[symbol].reserved()
    }
}
