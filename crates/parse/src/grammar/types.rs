//! Types.

use irscore_builder::Result;
use irscore_ir::raw::{TypeData, TypeId};
use irscore_ir::tables::features;
use irscore_ir::{DirectiveKind, FloatKind, Name, Span};

use super::{Parser, syntax};
use crate::lex::{COMMON_TYPES, Word};

impl<'a> Parser<'a> {
    /// Any type but `void`.
    #[inline(never)]
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        self.type_inlined()
    }

    /// The same, for the few productions that every instruction runs.
    #[inline(always)]
    pub(super) fn type_inlined(&mut self) -> Result<TypeId> {
        self.input.eat_type(&COMMON_TYPES).map_or_else(|| self.recent_type(), Ok)
    }

    /// A module spells the same few arrays and structs over and over.
    #[inline(never)]
    fn recent_type(&mut self) -> Result<TypeId> {
        self.input.eat_type(&self.recent_types).map_or_else(|| self.other_type_but_void(), Ok)
    }

    #[inline(never)]
    fn other_type_but_void(&mut self) -> Result<TypeId> {
        let (start, ty) = (self.offset(), self.other_type()?);
        ensure!(ty != TypeId::VOID, self.since(start), "only a function's result can be void");
        Ok(ty)
    }

    /// The type of a result.
    #[inline(always)]
    pub(super) fn type_or_void(&mut self) -> Result<TypeId> {
        if self.input.eat_up_to_sigil("void @") {
            Ok(TypeId::VOID)
        } else {
            self.other_type_or_void()
        }
    }

    #[inline(never)]
    fn other_type_or_void(&mut self) -> Result<TypeId> {
        let known =
            self.input.eat_type(&COMMON_TYPES).or_else(|| self.input.eat_type(&self.recent_types));
        known.map_or_else(|| self.other_type(), Ok)
    }

    #[inline(always)]
    fn other_type(&mut self) -> Result<TypeId> {
        let is_ptr = self.at("ptr");
        let ty = match self.peek() {
            b'[' | b'{' | b'<' => self.bracketed_type()?,
            _ => self.rare_type()?,
        };
        if matches!(self.peek(), b'*' | b'(') || self.at("addrspace") {
            self.type_suffixes(ty, is_ptr)
        } else {
            Ok(ty)
        }
    }

    /// An array, a struct or a vector.
    #[inline(never)]
    fn bracketed_type(&mut self) -> Result<TypeId> {
        let start = self.offset();
        let ty =
            self.nested(if self.at("[") { Self::array_type } else { Self::struct_or_vector_type })?;
        self.recent_types.set(self.text_since(start), ty);
        Ok(ty)
    }

    #[inline(never)]
    fn rare_type(&mut self) -> Result<TypeId> {
        let start = self.offset();
        let data = match self.peek() {
            b'%' => return self.named_type(),
            _ if let (Word::Type(index), len) = self.input.word() => {
                self.input.advance_far(len);
                return Ok(TypeId::new(index.into()));
            }
            b'i' if let Some(width) = self.type_width()? => TypeData::Integer(width),
            b'b' if let Some(width) = self.type_width()? => {
                self.builder.only_in(features::BYTE_TYPES, self.since(start), "a byte type");
                TypeData::Byte(width)
            }
            _ if let Some(&kind) = FloatKind::ALL.iter().find(|it| self.input.eat(it.name())) => {
                TypeData::Float(kind)
            }
            _ if self.eat("target") => return self.nested(Self::target_type),
            _ if self.eat("x86_amx") => TypeData::X86Amx,
            _ if self.eat("x86_mmx") => {
                self.builder.only_in(features::X86_MMX, self.since(start), "'x86_mmx'");
                TypeData::X86Mmx
            }
            _ => return self.expected("a type"),
        };
        Ok(self.builder.interned().types.intern(data))
    }

    /// Takes a letter and a number, which can run into the next word, as in `i8undef`.
    fn type_width(&mut self) -> Result<Option<u32>> {
        let start = self.offset();
        let Some(width) = self.sigil_number()? else { return Ok(None) };
        let is_valid = (1..=1 << 23).contains(&width);
        ensure!(is_valid, self.since(start), "a type's width must be from 1 to 2^23 bits");
        Ok(Some(width))
    }

    /// Address spaces, the stars of typed pointers, and parameter lists.
    #[inline(never)]
    fn type_suffixes(&mut self, mut ty: TypeId, is_ptr: bool) -> Result<TypeId> {
        if is_ptr {
            ty = self.pointer_type(0)?;
            ensure!(!self.at("*"), self.input.here(), "'ptr*' is not a type; write 'ptr'");
        }
        loop {
            if self.at("(") {
                ty = self.nested(|parser| parser.function_type(ty))?;
            } else if self.at("*") || self.at("addrspace") {
                let has_values = ![TypeId::VOID, TypeId::LABEL, TypeId::METADATA].contains(&ty);
                ensure!(
                    has_values,
                    self.input.here(),
                    "there are no pointers to {}",
                    self.builder.quote_type(ty)
                );
                ty = self.pointer_type(0)?;
                self.expect("*")?;
            } else {
                return Ok(ty);
            }
        }
    }

    /// The pointer into the address space that is written next, or else into `default`.
    #[inline(always)]
    pub(super) fn pointer_type(&mut self, default: u32) -> Result<TypeId> {
        let space = if self.eat_rare("addrspace") { self.address_space()? } else { default };
        Ok(self.builder.pointer_type(space))
    }

    /// `(1)`, or a name from the data layout in place of the number.
    fn address_space(&mut self) -> Result<u32> {
        self.expect("(")?;
        let start = self.offset();
        let space = if self.at("\"") {
            let (name, layout) = (self.string()?, &self.builder.arena.header.layout);
            match &*name {
                b"A" => Some(layout.alloca_space),
                b"G" => Some(layout.globals_space),
                b"P" => Some(layout.program_space),
                name => layout.named_spaces.get(name).copied(),
            }
        } else {
            Some(self.unsigned("an address space")?).filter(|&space| space < 1 << 24)
        };
        let span = self.since(start);
        self.expect(")")?;
        space.map_or_else(
            || malformed!(span, "there is no address space {}", self.builder.quote(span)),
            Ok,
        )
    }

    fn array_type(&mut self) -> Result<TypeId> {
        self.expect("[")?;
        let len = self.unsigned("an array length")?;
        self.expect("x")?;
        let start = self.offset();
        let element = self.ty()?;
        let ty = self.builder.array_type(len, element, self.since(start))?;
        self.expect("]").map(|()| ty)
    }

    fn struct_or_vector_type(&mut self) -> Result<TypeId> {
        let start = self.offset();
        let angled = self.eat("<");
        let ty = if self.eat("{") {
            let base = self.stacks.types.len();
            self.list("}", |parser| {
                let start = parser.offset();
                let field = parser.ty()?;
                parser.stacks.types.push(field);
                parser.builder.check_member_type(field, parser.since(start))
            })?;
            let ty = self.builder.interned().types.structure(&self.stacks.types[base..], angled);
            self.stacks.types.truncate(base);
            ty
        } else {
            let (shape, element) = (self.run(syntax::vector_length)?, self.ty()?);
            self.builder.vector_type(shape, element, self.since(start))?
        };
        angled.then(|| self.expect(">")).transpose().map(|_| ty)
    }

    fn function_type(&mut self, result: TypeId) -> Result<TypeId> {
        self.builder.check_result_type(result, Span::new(self.offset(), self.offset() + 1))?;
        let base = self.stacks.types.len();
        let variadic = self.parameter_list(|_, _, _| Ok(()))?;
        Ok(self.pop_function_type(result, base, variadic))
    }

    /// `(i8 a, i8 b, ...)`. Pushes each type, and has `rest` read what follows it, given the type
    /// and its offset. Gives whether the list ends with the dots.
    #[inline(always)]
    pub(super) fn parameter_list(
        &mut self,
        mut rest: impl FnMut(&mut Self, TypeId, u32) -> Result<()>,
    ) -> Result<bool> {
        self.expect("(")?;
        let mut variadic = false;
        self.list(")", |parser| {
            variadic = parser.eat_rare("...");
            if variadic {
                return if parser.at(")") { Ok(()) } else { parser.expected("')'") };
            }
            let start = parser.offset();
            let ty = parser.type_inlined()?;
            parser.builder.check_parameter_type(ty, parser.since(start))?;
            parser.stacks.types.push(ty);
            rest(parser, ty, start)
        })?;
        Ok(variadic)
    }

    /// The function type whose parameters are on the stack from `base`, which it pops.
    #[inline]
    pub(super) fn pop_function_type(
        &mut self,
        result: TypeId,
        base: usize,
        variadic: bool,
    ) -> TypeId {
        let ty = self.builder.function_type(result, &self.stacks.types[base..], variadic);
        self.stacks.types.truncate(base);
        ty
    }

    /// `("name", i32, 1)`, after `target`.
    fn target_type(&mut self) -> Result<TypeId> {
        let start = self.offset();
        self.expect("(")?;
        let name = self.interned_string()?;
        let (mut parameters, mut integers) = (Vec::new(), Vec::new());
        while self.eat(",") {
            if self.peek().is_ascii_digit() || !integers.is_empty() {
                integers.push(self.unsigned("an integer")?);
            } else {
                parameters.push(self.type_or_void()?);
            }
        }
        self.expect(")")?;
        self.builder.target_type(name, &parameters, &integers, self.since(start))
    }

    fn named_type(&mut self) -> Result<TypeId> {
        let start = self.offset();
        let name = self.name(b'%', "a type")?;
        self.type_named(name, self.since(start))
    }

    /// What `name` stands for. One that is not yet defined can only turn out to be a struct.
    fn type_named(&mut self, name: Name<'a>, span: Span) -> Result<TypeId> {
        if let Some(&ty) = self.type_names.get(&name) {
            return Ok(ty);
        }
        let ty = self.builder.declare_struct(name.clone(), span)?;
        self.type_names.insert(name, ty);
        Ok(ty)
    }

    /// `%name = type ...`.
    pub(super) fn type_definition(&mut self) -> Result<()> {
        self.builder.require_order()?;
        let start = self.offset();
        let name = self.name(b'%', "a type's name")?;
        let (span, quoted) = (self.since(start), self.builder.quote(self.since(start)));
        self.expect("=")?;
        self.expect("type")?;
        let is_new =
            self.type_names.get(&name).is_none_or(|&ty| self.builder.is_undefined_struct(ty));
        ensure!(is_new, span, "redefinition of type {quoted}");

        let mut ahead = self.input;
        ahead.eat("<");
        if ahead.at("{") || self.at("opaque") {
            let ty = self.type_named(name, span)?;
            let body = if self.eat("opaque") { None } else { Some(self.struct_or_vector_type()?) };
            return self.builder.define_struct(ty, body, self.since(start));
        }
        let ty = self.ty()?;
        let is_first_mention = self.type_names.insert(name.clone(), ty).is_none();
        ensure!(is_first_mention, span, "{quoted} is no struct, so it cannot be used early");
        self.builder.arena.type_aliases.push((name, ty));
        self.builder.directive(DirectiveKind::Type, self.since(start));
        Ok(())
    }
}
