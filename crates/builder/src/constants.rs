//! Constants, checked and then folded.

use std::borrow::Cow;
use std::iter::successors;

use irscore_ir::Version::*;
use irscore_ir::fold::Folder;
use irscore_ir::raw::{ConstantData, ConstantId, InRange, TypeData, TypeId};
use irscore_ir::{Flags, Opcode, Predicate, Span, Version};

use crate::known_globals::KnownGlobals;
use crate::limits::MAX_CHAIN;
use crate::{Builder, Operand, Result};

/// An operation on constants, apart from its operands.
#[derive(Clone, Copy)]
pub struct Expression {
    /// The operation.
    pub opcode: Opcode,
    /// Its flags.
    pub flags: Flags,
    /// The condition of a comparison.
    pub predicate: Option<Predicate>,
    /// The type that a cast gives, or that a `getelementptr` steps over.
    pub ty: TypeId,
    /// The `inrange` of a `getelementptr`.
    pub in_range: Option<InRange>,
}

impl Expression {
    /// An operation with nothing optional.
    pub fn new(opcode: Opcode) -> Self {
        Self { opcode, flags: Flags::EMPTY, predicate: None, ty: TypeId::VOID, in_range: None }
    }

    /// The last release in which `opcode` is a constant expression, if any modelled one has it.
    pub fn last_release(opcode: Opcode) -> Option<Version> {
        use Opcode::*;
        Some(match opcode {
            Select => V16,
            And | Or | LShr | AShr | ZExt | SExt => V17,
            FPTrunc | FPExt | FPToUI | FPToSI | UIToFP | SIToFP => V17,
            ICmp | FCmp | Shl => V18,
            Mul => V20,
            Add | Sub | Xor | GetElementPtr | ExtractElement | InsertElement | ShuffleVector => {
                Later
            }
            Trunc | PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast => Later,
            _ => return None,
        })
    }
}

impl<'a> Builder<'a> {
    /// The type of a constant.
    #[inline(always)]
    pub fn type_of(&self, constant: ConstantId) -> TypeId {
        self.arena.interned.constants[constant].ty
    }

    /// An integer, or the bits of a float, truncated to `ty`.
    #[inline(always)]
    pub fn number(&mut self, ty: TypeId, value: i64) -> ConstantId {
        let key = (ty.index() as u128) << u64::BITS | u128::from(value.cast_unsigned());
        self.recent_numbers.get(key).unwrap_or_else(|| self.new_number(key, ty, value))
    }

    #[inline(never)]
    fn new_number(&mut self, key: u128, ty: TypeId, value: i64) -> ConstantId {
        let constant = self.interned().number(ty, value);
        self.recent_numbers.set(key, constant)
    }

    /// The null, undef or poison value of `ty`.
    pub fn uniform(&mut self, ty: TypeId, data: ConstantData, span: Span) -> Result<ConstantId> {
        if !self.has_values(ty) || ty == TypeId::LABEL || ty == TypeId::METADATA {
            return self.not_a_value_of(ty, span);
        }
        if let (TypeData::Target { name, .. }, ConstantData::Null) = (self.types()[ty], data) {
            match &*self.arena.interned.strings[name] {
                b"aarch64.svcount" => self.introduced(V18, span, "a zero of this type"),
                b"riscv.vector.tuple" => self.introduced(V20, span, "a zero of this type"),
                b"wasm.externref" | b"wasm.funcref" => {
                    self.introduced(V23, span, "a zero of this type")
                }
                b"spirv.Image" => self.retired(V17, span, "a zero of this type"),
                b"spirv.Padding" => self.retired(V21, span, "a zero of this type"),
                name if name.starts_with(b"spirv.") => {}
                _ => return self.not_a_value_of(ty, span),
            }
        }
        Ok(self.interned().constants.intern(ty, data))
    }

    /// The array of these bytes. It holds `b8`s if the type that is `wanted` does, or else `i8`s.
    pub fn string(&mut self, bytes: Cow<'a, [u8]>, wanted: TypeId) -> ConstantId {
        let interned = self.interned();
        let element = match interned.types[wanted] {
            TypeData::Array { element, .. } if interned.types[element] == TypeData::Byte(8) => {
                element
            }
            _ => TypeId::I8,
        };
        let ty = TypeData::Array { len: bytes.len() as u64, element };
        let ty = interned.types.intern(ty);
        let data = match bytes.iter().all(|&byte| byte == 0) {
            true => ConstantData::Null,
            false => ConstantData::Text(interned.strings.intern(bytes)),
        };
        interned.constants.intern(ty, data)
    }

    /// The struct, array or fixed vector of type `ty` with these elements.
    pub fn aggregate(
        &mut self,
        ty: TypeId,
        elements: &[ConstantId],
        span: Span,
    ) -> Result<ConstantId> {
        let types = self.types();
        let len = match types.unnamed(ty) {
            TypeData::Array { len, .. } => len,
            TypeData::Vector { len, scalable: false, .. } => len.into(),
            TypeData::Struct { fields, .. } => types.lists[fields].len() as u64,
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
        let is_empty_array = matches!(types[ty], TypeData::Array { len: 0, .. });
        self.fold(span, |it| {
            if is_empty_array { it.empty_array(ty) } else { it.aggregate(ty, elements) }
        })
    }

    /// The vector of type `ty` with `element` in every lane.
    pub fn splat(&mut self, ty: TypeId, element: ConstantId, span: Span) -> Result<ConstantId> {
        if self.types().shape(ty).is_none() || self.types().scalar(ty) != self.type_of(element) {
            return self.not_a_value_of(ty, span);
        }
        self.fold(span, |it| it.splat(ty, element))
    }

    /// `ptrauth` of a pointer and a key, and up to three more operands.
    pub fn signed_pointer(&mut self, operands: &[ConstantId], span: Span) -> Result<ConstantId> {
        self.introduced(V19, span, "'ptrauth'");
        if operands.len() == 5 {
            self.introduced(V22, span, "a fifth operand of 'ptrauth'");
        }
        let suits = |(at, &operand): (usize, &ConstantId)| match (at, self.type_of(operand)) {
            (1, ty) => ty == TypeId::I32 && self.arena.interned.constants.small(operand).is_some(),
            (2, ty) => ty == TypeId::I64 && self.arena.interned.constants.small(operand).is_some(),
            (_, ty) => self.types().is_pointer(ty),
        };
        let is_valid = (2..=5).contains(&operands.len()) && operands.iter().enumerate().all(suits);
        ensure!(is_valid, span, "the operands do not suit 'ptrauth'");
        let ty = self.type_of(operands[0]);
        let constants = &mut self.interned().constants;
        let operands = constants.lists.intern(operands);
        Ok(constants.intern(ty, ConstantData::PtrAuth(operands)))
    }

    /// An operation on constants, folded.
    pub fn expression(
        &mut self,
        it: Expression,
        operands: &[ConstantId],
        span: Span,
    ) -> Result<ConstantId> {
        let Expression { opcode, flags, predicate, ty, in_range } = it;
        let typed: Vec<_> = operands.iter().map(|&id| self.constant_operand(id, span)).collect();
        match (opcode, operands) {
            (Opcode::GetElementPtr, [_, ..]) => {
                let result = self.address_type(ty, typed[0], &typed[1..])?;
                let mut layers =
                    successors(Some(ty), |&it| self.types().member(it, 0)).take(MAX_CHAIN);
                if layers.any(|it| matches!(self.types().shape(it), Some((_, true)))) {
                    self.retired(V21, span, "a constant 'getelementptr' over a scalable vector");
                }
                self.fold(span, |it| it.element_pointer(result, ty, flags, in_range, operands))
            }
            (_, &[value]) if opcode.is_cast() => {
                self.check_cast(opcode, typed[0].ty, ty, span)?;
                self.fold(span, |it| it.cast(opcode, value, ty))
            }
            _ if opcode.is_binary() || predicate.is_some() => {
                let is_pair = matches!(typed[..], [a, b] if a.ty == b.ty);
                ensure!(is_pair, span, "'{opcode}' takes two operands of one type");
                self.check_arithmetic(opcode, typed[0].ty, span)?;
                let pair = [operands[0], operands[1]];
                self.fold(span, |it| match predicate {
                    Some(predicate) => it.compare(opcode, predicate, pair),
                    None => it.binary(opcode, flags, pair),
                })
            }
            _ => {
                let result = self.lane_operation_type(opcode, &typed, span)?;
                if opcode == Opcode::Select {
                    self.doubt_early_select(operands, span);
                }
                self.fold(span, |it| match (opcode, operands) {
                    (Opcode::Select, &[a, b, c]) => it.select([a, b, c]),
                    (Opcode::InsertElement, &[a, b, c]) => it.insert_element([a, b, c]),
                    (_, &[a, b, c]) => it.shuffle(result, [a, b, c]),
                    _ => it.extract_element(operands[0], operands[1]),
                })
            }
        }
    }

    /// LLVM 16 cannot compare a global before its definition, and so drops a `select`'s poison arm
    /// even if the condition, which we have folded, picks it.
    fn doubt_early_select(&mut self, operands: &[ConstantId], span: Span) {
        let is_poison =
            |&id: &ConstantId| self.arena.interned.constants[id].data == ConstantData::Poison;
        if !self.later_globals.is_empty() && operands[1..].iter().any(is_poison) {
            self.note(span, "LLVM may fold this 'select' before it knows its condition".into());
        }
    }

    /// A constant as an operand.
    #[inline(always)]
    pub fn constant_operand(&self, constant: ConstantId, span: Span) -> Operand {
        Operand {
            slot: irscore_ir::raw::Slot::Constant(constant).pack(),
            ty: self.type_of(constant),
            span,
        }
    }

    /// Refuses the value at `span` for not having the type `ty`.
    #[cold]
    pub fn not_a_value_of<T>(&self, ty: TypeId, span: Span) -> Result<T> {
        malformed!(span, "{} is not a value of type {}", self.quote(span), self.quote_type(ty))
    }

    fn fold(
        &mut self,
        span: Span,
        build: impl FnOnce(&mut Folder<'_, 'a>) -> ConstantId,
    ) -> Result<ConstantId> {
        let arena = &mut self.arena;
        let known = KnownGlobals::new(&arena.functions, &arena.data, &self.later_globals);
        let mut folder = Folder::new(&mut arena.interned, arena.release, &known);
        let constant = build(&mut folder);
        let is_unsure = folder.is_unsure();
        if known.were_consulted() {
            self.require_order()?;
        }
        if is_unsure {
            self.note(span, "LLVM may fold this constant expression further".into());
        }
        Ok(constant)
    }
}
