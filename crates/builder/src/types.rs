//! Types that are made of others.

use irscore_ir::Version::*;
use irscore_ir::raw::{NamedStruct, StringId, TypeData, TypeId};
use irscore_ir::tables::features;
use irscore_ir::{DirectiveKind, Name, Span};

use crate::{Builder, Result};

impl<'a> Builder<'a> {
    /// The pointer into an address space.
    #[inline(always)]
    pub fn pointer_type(&mut self, space: u32) -> TypeId {
        if space == 0 {
            TypeId::PTR
        } else {
            self.interned().types.intern(TypeData::Pointer(space))
        }
    }

    /// Refuses a type that no array or struct can hold.
    pub fn check_member_type(&self, ty: TypeId, span: Span) -> Result<()> {
        use TypeData::{Function, Label, Metadata, Token, Void};
        let is_valid =
            !matches!(self.types()[ty], Void | Label | Metadata | Token | Function { .. });
        ensure!(is_valid, span, "an aggregate cannot hold {}", self.quote_type(ty));
        Ok(())
    }

    /// An array type.
    pub fn array_type(&mut self, len: u64, element: TypeId, span: Span) -> Result<TypeId> {
        self.check_member_type(element, span)?;
        ensure!(self.types()[element] != TypeData::X86Amx, span, "an array cannot hold 'x86_amx'");
        if matches!(self.types().shape(element), Some((_, true))) {
            self.introduced(V18, span, "an array of scalable vectors");
        }
        Ok(self.interned().types.intern(TypeData::Array { len, element }))
    }

    /// A vector type, given its length and whether that scales.
    pub fn vector_type(
        &mut self,
        (len, scalable): (u32, bool),
        element: TypeId,
        span: Span,
    ) -> Result<TypeId> {
        use TypeData::{Byte, Float, Integer, Pointer, Target};
        let fits = matches!(
            self.types()[element],
            Integer(_) | Byte(_) | Float(_) | Pointer(_) | Target { .. }
        );
        ensure!(fits, span, "a vector cannot hold {}", self.quote_type(element));
        ensure!(len > 0, span, "a vector needs at least one element");
        Ok(self.interned().types.intern(TypeData::Vector { len, scalable, element }))
    }

    /// A target type. From LLVM 20, some that it knows must have certain parameters.
    pub fn target_type(
        &mut self,
        name: StringId,
        types: &[TypeId],
        integers: &[u32],
        span: Span,
    ) -> Result<TypeId> {
        let wanted = match &*self.arena.interned.strings[name] {
            _ if self.version() < V20 => None,
            b"aarch64.svcount" => Some((0, 0)),
            b"riscv.vector.tuple" => Some((1, 1)),
            b"amdgcn.named.barrier" => Some((0, 1)),
            _ => None,
        };
        if let Some((a, b)) = wanted.filter(|&it| it != (types.len(), integers.len())) {
            return malformed!(span, "this target type takes {a} types and {b} integers");
        }
        let table = &mut self.interned().types;
        let (parameters, integers) = (table.lists.intern(types), table.integers.intern(integers));
        Ok(table.intern(TypeData::Target { name, parameters, integers }))
    }

    /// Refuses a type that no function can return.
    #[inline]
    pub fn check_result_type(&self, ty: TypeId, span: Span) -> Result<()> {
        use TypeData::{Function, Label, Metadata};
        let is_valid = !matches!(self.types()[ty], Label | Metadata | Function { .. });
        ensure!(is_valid, span, "a function cannot return {}", self.quote_type(ty));
        Ok(())
    }

    /// Refuses a type that no parameter can have.
    #[inline]
    pub fn check_parameter_type(&self, ty: TypeId, span: Span) -> Result<()> {
        ensure!(
            self.has_values(ty),
            span,
            "{} cannot be passed; pass a 'ptr'",
            self.quote_type(ty)
        );
        Ok(())
    }

    /// A function type, whose result and parameters have been checked.
    #[inline(always)]
    pub fn function_type(
        &mut self,
        result: TypeId,
        parameters: &[TypeId],
        variadic: bool,
    ) -> TypeId {
        let key = signature_key(result, parameters).filter(|_| !variadic);
        match key.and_then(|key| self.recent_signatures.get(key)) {
            Some(ty) => ty,
            None => self.new_function_type(key, result, parameters, variadic),
        }
    }

    #[inline(never)]
    fn new_function_type(
        &mut self,
        key: Option<u128>,
        result: TypeId,
        parameters: &[TypeId],
        variadic: bool,
    ) -> TypeId {
        let ty = self.arena.interned.types.function(result, parameters, variadic);
        key.map_or(ty, |key| self.recent_signatures.set(key, ty))
    }

    /// A new named struct, which is first used at `span` and is yet to be defined.
    pub fn declare_struct(&mut self, name: Name<'a>, span: Span) -> Result<TypeId> {
        self.require_order()?;
        self.undefined_structs.push(Some(span));
        let types = &mut self.arena.interned.types;
        types.named.push(NamedStruct { name, body: None, is_removed: false });
        Ok(types.intern(TypeData::Named(types.named.len() as u32 - 1)))
    }

    /// Whether `ty` is a named struct that is yet to be defined.
    pub fn is_undefined_struct(&self, ty: TypeId) -> bool {
        self.first_use_of_undefined(ty).is_some()
    }

    fn first_use_of_undefined(&self, ty: TypeId) -> Option<Span> {
        let TypeData::Named(index) = self.types()[ty] else { return None };
        self.undefined_structs[index as usize]
    }

    /// Gives a named struct the fields of the literal struct `body`, or leaves it opaque.
    pub fn define_struct(&mut self, ty: TypeId, body: Option<TypeId>, span: Span) -> Result<()> {
        self.require_order()?;
        if let TypeData::Named(index) = self.types()[ty] {
            self.undefined_structs[index as usize] = None;
            self.defined_structs.push((ty, span));
            self.interned().types.named[index as usize].body = body;
        }
        self.directive(DirectiveKind::Type, span);
        Ok(())
    }

    /// From LLVM 20, refuses a struct that contains itself.
    pub(crate) fn check_structs_end(&self) -> Result<()> {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            NotYet,
            Open,
            Done,
        }
        let types = self.types();
        if self.version() < V20 || types.named.is_empty() {
            return Ok(());
        }
        let mut visits = vec![Visit::NotYet; types.table.items().len()];
        for &(root, span) in &self.defined_structs {
            let mut pending = vec![(root, Visit::Open)];
            while let Some((ty, visit)) = pending.pop() {
                match (visit, visits[ty.index()]) {
                    (Visit::Open, Visit::Done) => {}
                    (Visit::Open, Visit::Open) => {
                        return malformed!(
                            span,
                            "this has no end: {} contains itself",
                            self.quote_type(ty)
                        );
                    }
                    (Visit::Open, Visit::NotYet) => {
                        visits[ty.index()] = Visit::Open;
                        pending.push((ty, Visit::Done));
                        pending.extend(self.members(ty).iter().map(|&it| (it, Visit::Open)));
                    }
                    _ => visits[ty.index()] = Visit::Done,
                }
            }
        }
        Ok(())
    }

    /// The types that an array or a struct holds.
    fn members(&self, ty: TypeId) -> &[TypeId] {
        match &self.types()[ty] {
            TypeData::Array { element, .. } => std::slice::from_ref(element),
            _ => self.types().fields(ty).unwrap_or_default(),
        }
    }

    /// Refuses a type whose values take no known room in memory.
    #[inline(always)]
    pub fn check_sized(&mut self, ty: TypeId, span: Span) -> Result<()> {
        if self.sized_types.get(ty.index()) == Some(&true) {
            Ok(())
        } else {
            self.learn_size(ty, span)
        }
    }

    /// Walks the parts of `ty`, each before what holds it.
    #[inline(never)]
    fn learn_size(&mut self, ty: TypeId, span: Span) -> Result<()> {
        use TypeData::{Array, Function, Label, Metadata, Named, Struct, Token, Void};
        let types = &self.arena.interned.types;
        self.sized_types.resize(types.table.items().len(), false);
        let (mut entered, mut pending) = (foldhash::HashSet::default(), vec![(ty, false)]);
        while let Some((part, is_done)) = pending.pop() {
            self.sized_types[part.index()] |= is_done;
            if self.sized_types[part.index()] {
                continue;
            }
            ensure!(entered.insert(part), span, "{} contains itself", self.quote_type(part));
            pending.push((part, true));
            match types.unnamed(part) {
                Array { element, .. } => pending.push((element, false)),
                Struct { fields, .. } => {
                    // Scalable vectors can be in a struct only if they are all of it, and alike.
                    let all = &types.lists[fields];
                    let scales = all.iter().any(|&it| matches!(types.shape(it), Some((_, true))));
                    let is_sized = !scales
                        || (self.arena.release.version().has(features::SIZED_SCALABLE_STRUCTS)
                            && all.iter().all(|&it| it == all[0]));
                    ensure!(is_sized, span, "{} has no size", self.quote_type(part));
                    pending.extend(types.lists[fields].iter().map(|&it| (it, false)))
                }
                _ if self.options.incomplete && self.is_undefined_struct(part) => {}
                _ if let Some(first_use) = self.first_use_of_undefined(part) => {
                    let name = self.quote_type(part);
                    return malformed!(
                        first_use,
                        "use of undefined type {name} where its size is needed"
                    );
                }
                Void | Label | Metadata | Token | Named(_) | Function { .. } => {
                    return malformed!(span, "{} has no size", self.quote_type(part));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// A short signature, exactly: 16 bits for each type, after a bit that marks their start.
#[inline(always)]
fn signature_key(result: TypeId, parameters: &[TypeId]) -> Option<u128> {
    (parameters.len() < 7).then_some(())?;
    let append = |key: u128, ty: &TypeId| {
        Some(key << u16::BITS | u128::from(u16::try_from(ty.index()).ok()?))
    };
    parameters.iter().try_fold(append(1, &result)?, append)
}
