//! Instructions that address, read or write memory.

use std::hint::cold_path;

use irscore_builder::{Operand, Result};
use irscore_ir::raw::{Align, AtomicOperation, Detail, Marker, Markers, Ordering, TypeId};
use irscore_ir::{Opcode, Version};

use super::Opening;
use crate::grammar::Parser;
use crate::grammar::combinators::one_of;

impl Parser<'_> {
    #[inline(never)]
    pub(super) fn alloca(&mut self, opening: Opening) -> Result<TypeId> {
        let markers = self.marker(Marker::InAlloca, Markers::EMPTY);
        let markers = self.marker(Marker::SwiftError, markers);
        let ty = self.ty()?;
        if markers.is_empty()
            && let align @ Some(_) = self.printed_alignment()
        {
            let detail = Detail { align, ..Detail::default() };
            return self.builder.alloca(self.head_of(opening), ty, None, TypeId::PTR, &detail);
        }
        let mut detail = Detail { markers, ..Detail::default() };
        let (mut size, mut more) = (None, self.continues());
        let mut is_aligned = more && self.eat("align");
        if more && !is_aligned && !self.at("addrspace") {
            (size, more) = (Some(self.any_operand()?), self.continues());
            is_aligned = more && self.eat("align");
        }
        if is_aligned {
            (detail.align, more) = (Some(self.alignment_value()?), self.continues());
        }
        if more && !self.at("addrspace") {
            return self.expected("'align', 'addrspace' or metadata");
        }
        let pointer = if more { self.pointer_type(0)? } else { TypeId::PTR };
        self.builder.alloca(self.head_of(opening), ty, size, pointer, &detail)
    }

    #[inline(never)]
    pub(super) fn load(&mut self, opening: Opening) -> Result<TypeId> {
        self.with_access_markers(
            #[inline(always)]
            |parser, is_atomic, markers| {
                let ty = parser.type_inlined()?;
                let (pointer, detail) =
                    (parser.next_pointer()?, parser.access(is_atomic, markers)?);
                parser.builder.load(parser.head_of(opening), ty, pointer, &detail)
            },
        )
    }

    #[inline(never)]
    pub(super) fn store(&mut self, opening: Opening) -> Result<TypeId> {
        self.with_access_markers(
            #[inline(always)]
            |parser, is_atomic, markers| {
                let value = parser.typed_operand()?;
                let (pointer, detail) =
                    (parser.next_pointer()?, parser.access(is_atomic, markers)?);
                parser.builder.store(parser.head_of(opening), value, pointer, &detail)
            },
        )
    }

    /// Takes `atomic volatile`, and has `rest` read on. Most accesses have neither, and get a copy
    /// of `rest` from which all that concerns them is optimised away.
    #[inline(always)]
    fn with_access_markers(
        &mut self,
        rest: impl Fn(&mut Self, bool, Markers) -> Result<TypeId>,
    ) -> Result<TypeId> {
        if !matches!(self.peek(), b'a' | b'v' | b'e') {
            return rest(self, false, Markers::EMPTY);
        }
        cold_path();
        let (is_atomic, markers) = (self.eat("atomic"), self.volatility(Markers::EMPTY));
        rest(self, is_atomic, markers)
    }

    /// A comma, and an operand that is nearly always a `ptr`.
    #[inline(always)]
    fn next_pointer(&mut self) -> Result<Operand> {
        let mut ty = TypeId::PTR;
        if !self.input.eat_up_to_sigil(", ptr %") {
            cold_path();
            self.expect(",")?;
            ty = self.ty()?;
        }
        self.operand(ty)
    }

    #[inline(always)]
    fn volatility(&mut self, markers: Markers) -> Markers {
        let (markers, start) = (self.marker(Marker::Volatile, markers), self.offset());
        let all = self.marker(Marker::Elementwise, markers);
        if all != markers {
            self.introduced(Version::Later, start);
        }
        all
    }

    /// What follows the operands of an access: `acquire, align 4`.
    #[inline(always)]
    fn access(&mut self, is_atomic: bool, markers: Markers) -> Result<Detail> {
        let mut detail = if is_atomic { self.scoped_ordering()? } else { Detail::default() };
        detail.markers = markers;
        self.access_alignment(&mut detail).map(|()| detail)
    }

    #[inline(always)]
    fn access_alignment(&mut self, detail: &mut Detail) -> Result<()> {
        if let Some(align) = self.printed_alignment() {
            detail.align = Some(align);
            return Ok(());
        }
        while self.continues() {
            self.expect("align")?;
            detail.align = Some(self.alignment_value()?);
        }
        Ok(())
    }

    /// Takes `, align 8` if only attachments follow it.
    #[inline(always)]
    fn printed_alignment(&mut self) -> Option<Align> {
        let (bytes, rest) = self.input.lookahead()?.skip(", align ")?.three_digits()?;
        let align = Align::from_bytes(bytes.into())?;
        if rest.skip(", !").is_some() {
            self.input.catch_up(rest, "");
        } else {
            let start = self.offset();
            self.input.catch_up(rest, "\n  ");
            if !rest.ends_word() || self.at(",") {
                self.input.skip_to(start);
                return None;
            }
        }
        Some(align)
    }

    /// `syncscope("agent") acquire`.
    fn scoped_ordering(&mut self) -> Result<Detail> {
        let mut scope = None;
        if self.eat("syncscope") {
            self.expect("(")?;
            scope = Some(self.interned_string()?);
            self.expect(")")?;
        }
        Ok(Detail { scope, ordering: Some(self.ordering()?), ..Detail::default() })
    }

    fn ordering(&mut self) -> Result<Ordering> {
        self.run(one_of("an atomic ordering", Ordering::ALL, Ordering::name))
    }

    /// `fence`, `cmpxchg` or `atomicrmw`.
    #[inline(never)]
    pub(super) fn atomic(&mut self, opening: Opening) -> Result<TypeId> {
        if opening.opcode == Opcode::Fence {
            let detail = self.scoped_ordering()?;
            return self.builder.fence(self.head_of(opening), &detail);
        }
        if opening.opcode == Opcode::AtomicRMW {
            let markers = self.marker(Marker::Volatile, Markers::EMPTY);
            let markers = self.marker(Marker::Elementwise, markers);
            let operation = Some(self.run(one_of(
                "an atomic operation",
                AtomicOperation::ALL,
                AtomicOperation::name,
            ))?);
            let (pointer, value) = (self.any_operand()?, self.next_operand()?);
            let detail = Detail { operation, ..self.access(true, markers)? };
            return self.builder.atomic_update(self.head_of(opening), pointer, value, &detail);
        }
        let markers = self.marker(Marker::Weak, Markers::EMPTY);
        let markers = self.volatility(markers);
        let operands = [self.any_operand()?, self.next_operand()?, self.next_operand()?];
        let mut detail = Detail { markers, ..self.scoped_ordering()? };
        detail.failure_ordering = Some(self.ordering()?);
        self.access_alignment(&mut detail)?;
        self.builder.compare_exchange(self.head_of(opening), operands, &detail)
    }

    #[inline(never)]
    pub(super) fn element_pointer(&mut self, mut opening: Opening) -> Result<TypeId> {
        opening.flags = self.address_flags()?;
        let ty = self.ty()?;
        let base = self.next_pointer()?;
        self.stacks.operands.clear();
        while self.continues() {
            let ty = self.type_inlined()?;
            let index = self.operand(ty)?;
            self.stacks.operands.push(index);
        }
        self.builder.element_pointer(self.head_of(opening), ty, base, &self.stacks.operands)
    }
}
