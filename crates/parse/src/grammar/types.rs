//! Types.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::io::Write;

use irscore_ir::raw::{NamedStruct, TypeData, TypeId};
use irscore_ir::{DirectiveKind, Name, Span};
use nom::sequence::{preceded, terminated};

use super::syntax::{self, AddressSpace};
use super::tokens::{any, token, unsigned};
use super::{Parser, UPCOMING};
use crate::draft::TypeName;
use crate::failure::Result;
use crate::lex::{Keyword, Kind, text};

/// The type that a keyword names, if it is one of those that every table starts with.
#[inline(always)]
fn common_type(keyword: Keyword) -> Option<TypeId> {
    // A `match` would jump where this loads.
    const TYPES: [TypeId; 8] = [
        TypeId::PTR,
        TypeId::LABEL,
        TypeId::VOID,
        TypeId::I1,
        TypeId::I8,
        TypeId::I16,
        TypeId::I32,
        TypeId::I64,
    ];
    TYPES.get(keyword as usize).copied()
}

/// A short signature, exactly: 16 bits for each type, after a bit that marks their start.
#[inline(always)]
fn signature_key(result: TypeId, parameters: &[TypeId]) -> Option<u128> {
    (parameters.len() < 7).then_some(())?;
    let mut key = 1u128;
    for ty in std::iter::once(&result).chain(parameters) {
        key = key << u16::BITS | u128::from(u16::try_from(ty.index()).ok()?);
    }
    Some(key)
}

impl<'a> Parser<'a> {
    /// Any type but `void`.
    #[inline(always)]
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        let ty = self.type_or_void()?;
        if ty == TypeId::VOID { self.misplaced_void() } else { Ok(ty) }
    }

    #[cold]
    fn misplaced_void(&self) -> Result<TypeId> {
        let start = self.tokens.consumed - Keyword::Void.name().len() as u32;
        malformed!(self.since(start), "only a function's result can be void")
    }

    #[inline(never)]
    pub(super) fn type_or_void(&mut self) -> Result<TypeId> {
        let (ty, is_ptr) = match self.peek() {
            Kind::Keyword(keyword) if let Some(ty) = common_type(keyword) => {
                self.skip();
                (ty, ty == TypeId::PTR)
            }
            _ => (self.other_type()?, false),
        };
        match self.peek() {
            Kind::Star | Kind::OpenParen | Kind::Keyword(Keyword::AddrSpace) => {
                self.type_suffixes(ty, is_ptr)
            }
            _ => Ok(ty),
        }
    }

    #[inline(never)]
    fn other_type(&mut self) -> Result<TypeId> {
        let span = self.here();
        let data = match self.peek() {
            Kind::LocalName | Kind::LocalNumber => return self.named_type(),
            Kind::OpenBrace | Kind::OpenAngle => return self.nested(Self::struct_or_vector_type),
            Kind::OpenBracket => return self.nested(Self::array_type),
            Kind::Keyword(Keyword::Target) => return self.nested(Self::target_type),
            Kind::IntegerType => TypeData::Integer(self.type_width()?),
            Kind::ByteType => {
                self.introduced(UPCOMING, span, "a byte type");
                TypeData::Byte(self.type_width()?)
            }
            Kind::FloatType(kind) => TypeData::Float(kind),
            Kind::Keyword(Keyword::Metadata) => TypeData::Metadata,
            Kind::Keyword(Keyword::Token) => TypeData::Token,
            Kind::Keyword(Keyword::X86Amx) => TypeData::X86Amx,
            Kind::Keyword(Keyword::X86Mmx) => {
                self.retired(19, span, "'x86_mmx'");
                TypeData::X86Mmx
            }
            _ => return self.expected("a type"),
        };
        self.skip();
        Ok(self.interned().types.intern(data))
    }

    fn type_width(&self) -> Result<u32> {
        match text::decimal(&self.tokens.text()[1..]) {
            Some(width @ 1..=0x80_0000) => Ok(width),
            _ => malformed!(self.here(), "a type's width must be from 1 to 2^23 bits"),
        }
    }

    /// Address spaces, the stars of typed pointers, and parameter lists.
    #[inline(never)]
    fn type_suffixes(&mut self, mut ty: TypeId, is_ptr: bool) -> Result<TypeId> {
        if is_ptr {
            ty = self.pointer_type(0)?;
            ensure!(!self.at(Kind::Star), self.here(), "'ptr*' is not a type; write 'ptr'");
        }
        loop {
            let span = self.here();
            ty = match self.peek() {
                Kind::OpenParen => self.nested(|parser| parser.function_type(ty))?,
                Kind::Star | Kind::Keyword(Keyword::AddrSpace) => {
                    let has_values = ![TypeId::VOID, TypeId::LABEL, TypeId::METADATA].contains(&ty);
                    ensure!(has_values, span, "there are no pointers to {}", self.quote_type(ty));
                    let pointer = self.pointer_type(0)?;
                    self.expect(Kind::Star)?;
                    pointer
                }
                _ => return Ok(ty),
            };
        }
    }

    /// The pointer into the address space that is written next, or else into `default`.
    #[inline(always)]
    pub(super) fn pointer_type(&mut self, default: u32) -> Result<TypeId> {
        if default == 0 && !self.at(Keyword::AddrSpace) {
            return Ok(TypeId::PTR);
        }
        self.other_pointer_type(default)
    }

    fn other_pointer_type(&mut self, default: u32) -> Result<TypeId> {
        let space = match self.run(nom::combinator::opt(syntax::address_space))? {
            None => default,
            Some(AddressSpace::Number(space)) => space,
            Some(AddressSpace::Alloca) => self.draft.target.alloca_space,
            Some(AddressSpace::Globals) => self.draft.target.globals_space,
            Some(AddressSpace::Program) => self.draft.target.program_space,
        };
        Ok(self.interned().types.intern(TypeData::Pointer(space)))
    }

    /// A type that can be held in an array or a struct.
    fn member_type(&mut self) -> Result<TypeId> {
        let start = self.offset();
        let ty = self.ty()?;
        use TypeData::{Function, Label, Metadata, Token};
        let is_valid = !matches!(self.types()[ty], Label | Metadata | Token | Function { .. });
        ensure!(is_valid, self.since(start), "an aggregate cannot hold {}", self.quote_type(ty));
        Ok(ty)
    }

    fn array_type(&mut self) -> Result<TypeId> {
        let length = terminated(unsigned("an array length"), token(Keyword::X));
        let len = self.run(preceded(token(Kind::OpenBracket), length))?;
        let element = self.member_type()?;
        self.expect(Kind::CloseBracket)?;
        Ok(self.interned().types.intern(TypeData::Array { len, element }))
    }

    fn struct_or_vector_type(&mut self) -> Result<TypeId> {
        let start = self.offset();
        let angled = self.eat(Kind::OpenAngle);
        let ty = if self.eat(Kind::OpenBrace) {
            let base = self.type_stack.len();
            self.list(Kind::CloseBrace, |parser| {
                parser.member_type().map(|field| parser.type_stack.push(field))
            })?;
            let ty = self.draft.arena.interned.types.structure(&self.type_stack[base..], angled);
            self.type_stack.truncate(base);
            ty
        } else {
            let (len, scalable) = self.run(syntax::vector_length)?;
            let element = self.ty()?;
            use TypeData::{Byte, Float, Integer, Pointer, Target};
            let fits = matches!(
                self.types()[element],
                Integer(_) | Byte(_) | Float(_) | Pointer(_) | Target { .. }
            );
            ensure!(fits, self.since(start), "a vector cannot hold {}", self.quote_type(element));
            ensure!(len > 0, self.since(start), "a vector needs at least one element");
            self.interned().types.intern(TypeData::Vector { len, scalable, element })
        };
        if angled {
            self.expect(Kind::CloseAngle)?;
        }
        Ok(ty)
    }

    fn function_type(&mut self, result: TypeId) -> Result<TypeId> {
        self.check_result_type(result, self.here())?;
        let base = self.type_stack.len();
        let variadic = self.parameter_list(|parser| parser.parameter_type().map(drop))?;
        Ok(self.pop_function_type(result, base, variadic))
    }

    /// `(a, b, ...)`. Gives whether it ends with the dots.
    #[inline(always)]
    pub(super) fn parameter_list(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<bool> {
        self.expect(Kind::OpenParen)?;
        let mut variadic = false;
        self.list(Kind::CloseParen, |parser| {
            variadic = parser.eat(Kind::Ellipsis);
            match variadic {
                true if parser.at(Kind::CloseParen) => Ok(()),
                true => parser.expected("')'"),
                false => item(parser),
            }
        })?;
        Ok(variadic)
    }

    /// Reads a parameter's type, and leaves it on the stack as well.
    #[inline(always)]
    pub(super) fn parameter_type(&mut self) -> Result<TypeId> {
        let start = self.offset();
        let ty = self.ty()?;
        let is_function = self.types().signature(ty).is_some();
        ensure!(!is_function, self.since(start), "a function cannot be passed; pass a 'ptr'");
        self.type_stack.push(ty);
        Ok(ty)
    }

    /// The function type whose parameters are on the stack from `base`, which it pops.
    pub(super) fn pop_function_type(
        &mut self,
        result: TypeId,
        base: usize,
        variadic: bool,
    ) -> TypeId {
        let types = &mut self.draft.arena.interned.types;
        let parameters = &self.type_stack[base..];
        let key = signature_key(result, parameters).filter(|_| !variadic);
        let ty = key.and_then(|key| self.recent.function_types.get(key)).unwrap_or_else(|| {
            let ty = types.function(result, parameters, variadic);
            key.map_or(ty, |key| self.recent.function_types.set(key, ty))
        });
        self.type_stack.truncate(base);
        ty
    }

    pub(super) fn check_result_type(&self, ty: TypeId, span: Span) -> Result<()> {
        use TypeData::{Function, Label, Metadata};
        let is_valid = !matches!(self.types()[ty], Label | Metadata | Function { .. });
        ensure!(is_valid, span, "a function cannot return {}", self.quote_type(ty));
        Ok(())
    }

    /// `target("name", i32, 1)`.
    fn target_type(&mut self) -> Result<TypeId> {
        self.skip();
        let name = self.run(preceded(token(Kind::OpenParen), any(Kind::String, "a string")))?;
        let mut name = Cow::Borrowed(name);
        let base = self.type_stack.len();
        while self.eat(Kind::Comma) {
            if self.at(Kind::Integer) || matches!(name, Cow::Owned(_)) {
                let integer: u32 = self.run(unsigned("an integer"))?;
                write!(name.to_mut(), ", {integer}").expect("a vector takes any write");
            } else {
                let parameter = self.type_or_void()?;
                self.type_stack.push(parameter);
            }
        }
        self.expect(Kind::CloseParen)?;
        let interned = &mut self.draft.arena.interned;
        let parameters = interned.types.lists.intern(&self.type_stack[base..]);
        self.type_stack.truncate(base);
        let name = interned.strings.intern(name);
        Ok(interned.types.intern(TypeData::Target { name, parameters }))
    }

    fn named_type(&mut self) -> Result<TypeId> {
        let span = self.here();
        let name = self.name()?;
        Ok(self.struct_named(name, span)?.ty)
    }

    /// What `name` stands for. One that is not yet defined can only turn out to be a struct.
    fn struct_named(&mut self, name: Name<'a>, span: Span) -> Result<&mut TypeName> {
        let may_add = self.require_order();
        Ok(match self.draft.type_names.entry(name) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                may_add?;
                let types = &mut self.draft.arena.interned.types;
                let ty = types.intern(TypeData::Named(types.named.len() as u32));
                types.named.push(NamedStruct { name: new.key().clone(), body: None });
                new.insert(TypeName { ty, undefined_use: Some(span) })
            }
        })
    }

    /// `%name = type ...`.
    pub(super) fn type_definition(&mut self) -> Result<DirectiveKind> {
        self.require_order()?;
        let span = self.here();
        let name = self.name()?;
        self.run((token(Kind::Equals), token(Keyword::Type)))?;
        let earlier = self.draft.type_names.get(&name).map(|it| it.undefined_use);
        ensure!(earlier != Some(None), span, "redefinition of type {}", self.quote(span));

        let is_struct = self.at(Kind::OpenBrace)
            || (self.at(Kind::OpenAngle) && self.tokens.advanced().next.kind == Kind::OpenBrace);
        let body = match self.eat(Keyword::Opaque) {
            true => None,
            false if is_struct => Some(self.struct_or_vector_type()?),
            false => {
                let alias = TypeName { ty: self.ty()?, undefined_use: None };
                let is_first_mention = self.draft.type_names.insert(name, alias).is_none();
                let name = self.quote(span);
                ensure!(is_first_mention, span, "{name} is no struct, so it cannot be used early");
                return Ok(DirectiveKind::Type);
            }
        };
        let named = self.struct_named(name, span)?;
        named.undefined_use = None;
        let ty = named.ty;
        if let TypeData::Named(index) = self.types()[ty] {
            self.interned().types.named[index as usize].body = body;
        }
        Ok(DirectiveKind::Type)
    }
}
