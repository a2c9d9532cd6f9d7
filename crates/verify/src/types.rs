//! What the rules ask of a type, worked out once from its parts.

use irscore_ir::Version;
use irscore_ir::Version::*;
use irscore_ir::raw::{TypeData, TypeId, deeper};
use irscore_ir::tables::features;

use crate::checker::Checker;
use crate::fault::Check;

#[derive(Clone, Copy, Default)]
pub(crate) struct TypeFacts {
    pub is_sized: bool,
    /// Whether its size is a multiple of `vscale`.
    pub is_scalable: bool,
    /// Whether it holds a target type that no variable may hold.
    pub bars_globals: bool,
    /// Whether it holds a target type that may not lie on the stack.
    pub bars_locals: bool,
    /// Its bytes, without padding.
    pub least_bytes: u64,
    /// The alignment that its vectors give it. Nothing else can give a vast one.
    pub vector_align: u64,
}

impl Checker<'_> {
    /// Whether `ty` is a number or a pointer, to which no rule about types objects.
    #[inline]
    pub fn is_plain(&self, ty: TypeId) -> bool {
        matches!(self.types[ty], TypeData::Integer(_) | TypeData::Pointer(_) | TypeData::Float(_))
    }

    /// Whether values of `ty` take a known room in memory.
    #[inline]
    pub fn is_sized(&self, ty: TypeId) -> bool {
        self.is_plain(ty) || self.facts(ty).is_sized
    }

    pub fn facts(&self, ty: TypeId) -> TypeFacts {
        self.facts_at(ty, 0)
    }

    /// The size of a number, a pointer or a vector of them, if `vscale` is 1.
    pub fn bits(&self, ty: TypeId) -> Option<u64> {
        let pointer =
            || Some(self.arena.header.layout.pointer_bits(self.types.address_space(ty)?).0);
        let lane = self.types.width(self.types.scalar(ty)).or_else(pointer)?;
        Some(u64::from(lane) * self.lanes(ty))
    }

    /// The width of a number, or of a vector's numbers, or else 0.
    pub fn lane_width(&self, ty: TypeId) -> u32 {
        self.types.width(self.types.scalar(ty)).unwrap_or(0)
    }

    /// A vector's length if `vscale` is 1, or else 1.
    pub fn lanes(&self, ty: TypeId) -> u64 {
        self.types.shape(ty).map_or(1, |(len, _)| len.into())
    }

    /// The size of an offset from a pointer of this type.
    pub fn index_bits(&self, pointer: TypeId) -> u32 {
        self.arena.header.layout.pointer_bits(self.types.address_space(pointer).unwrap_or(0)).1
    }

    /// Checks the types of a `ptrtoaddr`.
    pub fn check_address_width(&self, pointer: TypeId, result: TypeId) -> Check {
        let bits = self.index_bits(pointer);
        require!(
            self.lane_width(result) == bits,
            "'ptrtoaddr' must give the {bits} bits of an address"
        );
        Ok(())
    }

    /// Whether `ty` is a token, or a target type that is as restricted.
    #[inline]
    pub fn is_token_like(&self, ty: TypeId) -> bool {
        match self.types[ty] {
            TypeData::Target { name, .. } => {
                let name = self.string(name);
                self.version >= V22 && name.starts_with(b"dx.") && name != b"dx.Padding"
            }
            data => data == TypeData::Token,
        }
    }

    /// Whether a `bitcast` between the two would keep every bit.
    pub fn casts_losslessly(&self, from: TypeId, to: TypeId) -> bool {
        let size = |ty| {
            let (_, scalable) = self.types.shape(ty)?;
            Some((self.lanes(ty) * u64::from(self.lane_width(ty)), scalable))
        };
        let suits_register = |register, vector| match self.types[register] {
            TypeData::X86Mmx => size(vector) == Some((64, false)),
            TypeData::X86Amx => size(vector) == Some((8192, false)),
            _ => false,
        };
        from == to
            || size(from).is_some_and(|it| Some(it) == size(to))
            || suits_register(from, to)
            || suits_register(to, from)
    }

    fn facts_at(&self, ty: TypeId, depth: u32) -> TypeFacts {
        // A struct that holds itself has no size.
        self.memos.types.get_cyclic(ty, TypeFacts::default(), || {
            deeper(depth, || self.derive_facts(ty, depth + 1))
        })
    }

    fn derive_facts(&self, ty: TypeId, depth: u32) -> TypeFacts {
        let least_bytes = self.bits(ty).unwrap_or(0).div_ceil(8);
        let plain = TypeFacts { is_sized: true, least_bytes, ..TypeFacts::default() };
        match self.types.unnamed(ty) {
            TypeData::Void
            | TypeData::Label
            | TypeData::Metadata
            | TypeData::Token
            | TypeData::Named(_)
            | TypeData::Function { .. } => TypeFacts::default(),
            TypeData::Vector { scalable, .. } => {
                let align = self.arena.header.layout.primitive_alignment(self.types, ty);
                let vector_align = align.map_or(least_bytes, |it| it.bytes());
                TypeFacts { is_scalable: scalable, vector_align, ..plain }
            }
            TypeData::Array { len, element } => {
                let element = self.facts_at(element, depth);
                TypeFacts { least_bytes: element.least_bytes.saturating_mul(len), ..element }
            }
            TypeData::Struct { packed, fields } => {
                let facts = self.struct_facts(&self.types.lists[fields], depth);
                TypeFacts { vector_align: if packed { 0 } else { facts.vector_align }, ..facts }
            }
            TypeData::Target { name, .. } => target_facts(self.string(name), self.version),
            _ => plain,
        }
    }

    fn struct_facts(&self, fields: &[TypeId], depth: u32) -> TypeFacts {
        let mut all = TypeFacts { is_sized: true, ..TypeFacts::default() };
        for field in fields.iter().map(|&field| self.facts_at(field, depth)) {
            all.is_sized &= field.is_sized;
            all.is_scalable |= field.is_scalable;
            all.bars_globals |= field.bars_globals;
            all.bars_locals |= field.bars_locals;
            all.least_bytes = all.least_bytes.saturating_add(field.least_bytes);
            all.vector_align = all.vector_align.max(field.vector_align);
        }
        if all.is_scalable {
            let is_same_vector = |&it: &TypeId| it == fields[0] && self.types.shape(it).is_some();
            all.is_sized &= self.version.has(features::SIZED_SCALABLE_STRUCTS)
                && fields.iter().all(is_same_vector);
        }
        all
    }
}

/// What a release knows of the target type called `name`. One that it does not know has no size.
fn target_facts(name: &[u8], version: Version) -> TypeFacts {
    let (is_sized, is_scalable, suits_globals, suits_locals) = match name {
        b"spirv.IntegralConstant" | b"spirv.Literal" if version >= V21 => {
            (false, false, false, false)
        }
        b"spirv.Padding" | b"dx.Padding" if version >= V22 => (true, false, true, false),
        _ if name.starts_with(b"spirv.") => (true, false, true, true),
        b"aarch64.svcount" if version >= V17 => (true, true, false, true),
        b"riscv.vector.tuple" if version >= V20 => (true, true, false, true),
        _ if name.starts_with(b"dx.") && version >= V20 => (true, false, true, true),
        b"amdgcn.named.barrier" if version >= V20 => (true, false, true, false),
        b"llvm.test.vectorelement" if version >= V21 => (true, false, false, true),
        b"wasm.externref" | b"wasm.funcref" if version >= V23 => (true, false, true, true),
        _ => (false, false, false, false),
    };
    let (bars_globals, bars_locals) = (!suits_globals, !suits_locals);
    TypeFacts { is_sized, is_scalable, bars_globals, bars_locals, ..TypeFacts::default() }
}
