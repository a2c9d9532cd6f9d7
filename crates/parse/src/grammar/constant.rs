//! Constants, other than numbers and expressions.

use irscore_ir::fold::Folder;
use irscore_ir::raw::{ConstantData, ConstantId, TypeData, TypeId};
use irscore_ir::{Name, Predicate, Span};

use super::Parser;
use crate::draft::{BlockReference, Draft, KnownGlobals};
use crate::failure::Result;
use crate::lex::{Keyword, Kind};

impl<'a> Parser<'a> {
    /// A type, and a constant of that type.
    pub(super) fn typed_constant(&mut self) -> Result<ConstantId> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    /// A constant of type `ty`.
    pub(super) fn constant(&mut self, ty: TypeId) -> Result<ConstantId> {
        let span = self.here();
        let (data, suits) = match self.peek() {
            Kind::Integer | Kind::HexInteger => return self.integer_literal(ty),
            Kind::GlobalName | Kind::GlobalNumber => return self.global_address(ty),
            Kind::DecimalFloat | Kind::HexFloat | Kind::NewFloat => return self.float_literal(ty),
            Kind::Predicate(Predicate::True) => (ConstantData::Bits(-1), ty == TypeId::I1),
            Kind::Predicate(Predicate::False) => (ConstantData::Null, ty == TypeId::I1),
            Kind::Keyword(Keyword::Null) => (ConstantData::Null, self.types().is_pointer(ty)),
            Kind::Keyword(Keyword::None) => (ConstantData::Null, ty == TypeId::TOKEN),
            Kind::Keyword(Keyword::ZeroInitializer) => (ConstantData::Null, self.has_constants(ty)),
            Kind::Keyword(Keyword::Undef) => (ConstantData::Undef, self.has_constants(ty)),
            Kind::Keyword(Keyword::Poison) => (ConstantData::Poison, self.has_constants(ty)),
            _ => {
                let constant = self.nested(|parser| parser.compound_constant(ty))?;
                self.check_type(self.type_of(constant), ty, self.since(span.start()))?;
                return Ok(constant);
            }
        };
        if !suits {
            return self.not_a_value_of(ty, span);
        }
        self.skip();
        Ok(self.interned().constants.intern(ty, data))
    }

    fn has_constants(&self, ty: TypeId) -> bool {
        self.has_values(ty) && ty != TypeId::LABEL && ty != TypeId::METADATA
    }

    #[inline]
    pub(super) fn type_of(&self, constant: ConstantId) -> TypeId {
        self.draft.arena.interned.constants[constant].ty
    }

    /// A constant that is made of others. The caller checks that it has the type `ty`.
    #[inline(never)]
    fn compound_constant(&mut self, ty: TypeId) -> Result<ConstantId> {
        match self.peek() {
            Kind::Opcode(opcode) => self.expression(opcode),
            Kind::OpenBrace | Kind::OpenBracket | Kind::OpenAngle => self.aggregate(ty),
            Kind::Keyword(Keyword::C) => self.string_literal(),
            Kind::Keyword(Keyword::Splat) => self.splat(ty),
            Kind::Keyword(Keyword::BlockAddress) => self.block_address(ty),
            Kind::Keyword(Keyword::PtrAuth) => self.signed_pointer(),
            Kind::Keyword(Keyword::NoCfi) => self.wrapped_global(ty, ConstantData::NoCfi),
            Kind::Keyword(Keyword::DsoLocalEquivalent) => {
                self.wrapped_global(ty, ConstantData::DsoLocalEquivalent)
            }
            Kind::LocalName | Kind::LocalNumber => self.expected("a constant"),
            _ => self.expected("a value"),
        }
    }

    /// `@name`, as a value of type `ty`.
    fn global_address(&mut self, ty: TypeId) -> Result<ConstantId> {
        let span = self.here();
        if !matches!(self.peek(), Kind::GlobalName | Kind::GlobalNumber) {
            return self.expected("the name of a global");
        }
        if !self.types().is_pointer(ty) {
            return self.not_a_value_of(ty, span);
        }
        let name = self.name()?;
        self.address_of(name, ty, span)
    }

    /// The address of the global that is used at `span` as a pointer of type `ty`.
    #[inline(always)]
    pub(super) fn address_of(
        &mut self,
        name: Name<'a>,
        ty: TypeId,
        span: Span,
    ) -> Result<ConstantId> {
        let symbol = self.draft.symbol(name, ty, span);
        let address = self.interned().symbols[symbol.index()].address;
        self.check_type(self.type_of(address), ty, span)?;
        Ok(address)
    }

    /// Reads typed constants up to `close` onto the stack, and gives where they start.
    pub(super) fn push_constants(&mut self, close: Kind) -> Result<usize> {
        let base = self.constant_stack.len();
        self.list(close, |parser| {
            parser.typed_constant().map(|it| parser.constant_stack.push(it))
        })?;
        Ok(base)
    }

    fn aggregate(&mut self, ty: TypeId) -> Result<ConstantId> {
        let start = self.offset();
        let angled = self.eat(Kind::OpenAngle);
        let close = match self.peek() {
            Kind::OpenBrace => Kind::CloseBrace,
            _ if angled => Kind::CloseAngle,
            _ => Kind::CloseBracket,
        };
        if close != Kind::CloseAngle {
            self.skip();
        }
        let base = self.push_constants(close)?;
        if angled && close == Kind::CloseBrace {
            self.expect(Kind::CloseAngle)?;
        }
        let span = self.since(start);
        self.check_members(ty, (angled, close), &self.constant_stack[base..], span)?;
        let is_empty_array = close == Kind::CloseBracket && base == self.constant_stack.len();
        self.fold(base, span, |folder, elements| match is_empty_array {
            true => folder.empty_array(ty),
            false => folder.aggregate(ty, elements),
        })
    }

    /// Checks the brackets and elements of an aggregate against its type.
    fn check_members(
        &self,
        ty: TypeId,
        brackets: (bool, Kind),
        elements: &[ConstantId],
        span: Span,
    ) -> Result<()> {
        let types = self.types();
        let len = match (types.unnamed(ty), brackets) {
            (TypeData::Array { len, .. }, (_, Kind::CloseBracket)) => len,
            (TypeData::Vector { len, scalable: false, .. }, (_, Kind::CloseAngle)) => len.into(),
            (TypeData::Struct { packed, fields }, (angled, Kind::CloseBrace))
                if packed == angled =>
            {
                types.lists[fields].len() as u64
            }
            _ => return self.not_a_value_of(ty, span),
        };
        let count = elements.len() as u64;
        ensure!(count == len, span, "{} has {len} elements, not {count}", self.quote_type(ty));
        for (index, &element) in (0..).zip(elements) {
            let (found, wanted) =
                (self.type_of(element), types.member(ty, index).unwrap_or(types.scalar(ty)));
            ensure!(
                found == wanted,
                span,
                "element {index} has type {}, but {} is expected",
                self.quote_type(found),
                self.quote_type(wanted)
            );
        }
        Ok(())
    }

    /// `splat (i32 1)`.
    fn splat(&mut self, ty: TypeId) -> Result<ConstantId> {
        let keyword = self.here();
        self.introduced(18, keyword, "'splat'");
        self.skip();
        self.expect(Kind::OpenParen)?;
        let element = self.typed_constant()?;
        self.expect(Kind::CloseParen)?;
        if self.types().shape(ty).is_none() || self.types().scalar(ty) != self.type_of(element) {
            return self.not_a_value_of(ty, self.since(keyword.start()));
        }
        Ok(self.interned().splat(ty, element))
    }

    /// `blockaddress(@f, %block)`.
    fn block_address(&mut self, ty: TypeId) -> Result<ConstantId> {
        self.skip();
        self.expect(Kind::OpenParen)?;
        let function = self.global_address(ty)?;
        self.expect(Kind::Comma)?;
        let span = self.here();
        if !matches!(self.peek(), Kind::LocalName | Kind::LocalNumber) {
            return self.expected("a block");
        }
        let label = self.name()?;
        self.expect(Kind::CloseParen)?;
        let interned = self.interned();
        let text = interned.strings.intern(label.to_bytes().into_owned().into());
        let address = interned.constants.intern(ty, ConstantData::BlockAddress(function, text));
        self.draft.block_references.push(BlockReference { function, label, span });
        Ok(address)
    }

    /// `no_cfi @f` or `dso_local_equivalent @f`.
    fn wrapped_global(
        &mut self,
        ty: TypeId,
        wrap: fn(ConstantId) -> ConstantData,
    ) -> Result<ConstantId> {
        self.skip();
        let global = self.global_address(ty)?;
        Ok(self.interned().constants.intern(ty, wrap(global)))
    }

    /// `ptrauth (ptr @f, i32 0)`, with up to three more operands.
    fn signed_pointer(&mut self) -> Result<ConstantId> {
        let keyword = self.here();
        self.introduced(19, keyword, "'ptrauth'");
        self.skip();
        self.expect(Kind::OpenParen)?;
        let base = self.push_constants(Kind::CloseParen)?;
        let operands = self.constant_stack.split_off(base);
        let is_valid = (2..=5).contains(&operands.len())
            && self.types().is_pointer(self.type_of(operands[0]))
            && self.type_of(operands[1]) == TypeId::I32;
        ensure!(is_valid, self.since(keyword.start()), "the operands do not suit 'ptrauth'");
        let ty = self.type_of(operands[0]);
        let constants = &mut self.interned().constants;
        let operands = constants.lists.intern(&operands);
        Ok(constants.intern(ty, ConstantData::PtrAuth(operands)))
    }

    /// Builds a constant from those on the stack from `base`, which it pops.
    pub(super) fn fold(
        &mut self,
        base: usize,
        span: Span,
        build: impl FnOnce(&mut Folder<'_, 'a>, &[ConstantId]) -> ConstantId,
    ) -> Result<ConstantId> {
        let Draft { arena, functions, foresight, .. } = &mut self.draft;
        let defined = KnownGlobals::new(functions, &arena.data, foresight);
        let mut folder = Folder::new(&mut arena.interned, arena.release, &defined);
        let constant = build(&mut folder, &self.constant_stack[base..]);
        let (is_unsure, depends_on_order) = (folder.is_unsure(), defined.were_consulted());
        self.constant_stack.truncate(base);
        if depends_on_order {
            self.require_order()?;
        }
        if is_unsure {
            self.draft.notes.add(span, "LLVM may fold this constant expression further".into());
        }
        Ok(constant)
    }
}
