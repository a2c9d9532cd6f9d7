//! The sizes, alignments and offsets of types. Not a stable interface.

use std::cell::RefCell;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Module, Type};
use crate::raw::{Arena, TypeData, TypeId, deeper};

/// Where a module's data layout puts things. It remembers each type that it was asked about.
pub struct DataLayout<'m> {
    arena: &'m Arena<'m>,
    known: RefCell<HashMap<TypeId, Option<TypeLayout>>>,
}

/// How a type lies in memory. All figures are in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeLayout {
    /// The distance between two elements of an array.
    pub size: u64,
    /// What a store writes, which for `i24` or `x86_fp80` is less than the size.
    pub store_size: u64,
    /// The alignment of a load or a store that gives none.
    pub align: u64,
    /// The alignment of a variable that gives none.
    pub preferred_align: u64,
    /// Where each field of a struct starts.
    pub offsets: Arc<[u64]>,
}

impl Module<'_> {
    /// Its data layout, or LLVM's default one.
    #[doc(hidden)]
    pub fn data_layout(&self) -> DataLayout<'_> {
        DataLayout::new(self.arena())
    }
}

/// The layouts that have been worked out for a module that is still being read.
#[derive(Default)]
pub struct KnownLayouts(HashMap<TypeId, Option<TypeLayout>>);

impl KnownLayouts {
    /// As [`DataLayout::of`], for a type of `arena`.
    pub fn of(&mut self, arena: &Arena<'_>, ty: TypeId) -> Option<TypeLayout> {
        let layout = DataLayout { arena, known: std::mem::take(&mut self.0).into() };
        let found = layout.remembered(ty, 0);
        self.0 = layout.known.into_inner();
        found
    }
}

impl<'m> DataLayout<'m> {
    /// That of a module's pools.
    pub fn new(arena: &'m Arena<'m>) -> Self {
        Self { arena, known: RefCell::default() }
    }

    /// The [size](TypeLayout::size) of the type with this id.
    pub fn size_of(&self, ty: TypeId) -> Option<u64> {
        self.remembered(ty, 0).map(|layout| layout.size)
    }

    /// The layout of `ty`, if it has a fixed size that fits in 64 bits.
    pub fn of(&self, ty: Type<'_>) -> Option<TypeLayout> {
        self.remembered(ty.id, 0)
    }

    /// Whether the highest byte of a number comes first.
    pub fn is_big_endian(&self) -> bool {
        let text = self.arena.header.data_layout.as_deref().unwrap_or_default();
        text.rsplit(|&byte| byte == b'-').find(|it| matches!(it, [b'e' | b'E'])) == Some(b"E")
    }

    /// The bits of a pointer into `space`, and of an offset from one.
    pub fn pointer_bits(&self, space: u32) -> (u32, u32) {
        self.arena.header.layout.pointer_bits(space)
    }

    /// The bits of a number or a pointer, or of one lane of a vector.
    pub fn lane_bits(&self, ty: Type<'_>) -> Option<u32> {
        self.lane_bits_of(ty.id)
    }

    fn lane_bits_of(&self, ty: TypeId) -> Option<u32> {
        let types = &self.arena.interned.types;
        let pointer = || Some(self.pointer_bits(types.address_space(ty)?).0);
        types.width(types.scalar(ty)).or_else(pointer)
    }

    fn remembered(&self, ty: TypeId, depth: u32) -> Option<TypeLayout> {
        if let Some(layout) = self.known.borrow().get(&ty) {
            return layout.clone();
        }
        // A struct that contains itself finds this.
        self.known.borrow_mut().insert(ty, None);
        let layout = deeper(depth, || self.derive(ty, depth + 1));
        self.known.borrow_mut().insert(ty, layout.clone());
        layout
    }

    fn derive(&self, ty: TypeId, depth: u32) -> Option<TypeLayout> {
        let (types, layout) = (&self.arena.interned.types, &self.arena.header.layout);
        match types.unnamed(ty) {
            TypeData::Struct { packed, fields } => {
                self.structure(&types.lists[fields], packed, depth)
            }
            TypeData::Array { len, element } => {
                let element = self.remembered(element, depth)?;
                let size = element.size.checked_mul(len)?;
                Some(TypeLayout { size, store_size: size, offsets: Arc::default(), ..element })
            }
            TypeData::Vector { scalable: true, .. } => None,
            _ => {
                let lanes = u64::from(types.shape(ty).map_or(1, |(len, _)| len));
                let store_size = (lanes * u64::from(self.lane_bits_of(ty)?)).div_ceil(8);
                let [align, preferred_align] =
                    layout.primitive_alignments(types, ty)?.map(|it| it.bytes());
                let size = store_size.next_multiple_of(align);
                Some(TypeLayout {
                    size,
                    store_size,
                    align,
                    preferred_align,
                    offsets: Arc::default(),
                })
            }
        }
    }

    fn structure(&self, fields: &[TypeId], packed: bool, depth: u32) -> Option<TypeLayout> {
        let (mut end, mut align, mut offsets) = (0_u64, 1, Vec::new());
        for &field in fields {
            let field = self.remembered(field, depth)?;
            let field_align = if packed { 1 } else { field.align };
            let offset = end.checked_next_multiple_of(field_align)?;
            offsets.push(offset);
            (end, align) = (offset.checked_add(field.size)?, align.max(field_align));
        }
        let store_size = end.checked_next_multiple_of(align)?;
        let written = self.arena.header.layout.alignments.iter().rfind(|it| it.class == b'a');
        let (least, preferred) = written.map_or((0, 64), |it| (it.align_bits, it.preferred_bits));
        let align = if packed { 1 } else { align.max(u64::from(least / 8)) };
        Some(TypeLayout {
            size: store_size.checked_next_multiple_of(align)?,
            store_size,
            align,
            preferred_align: align.max(u64::from(preferred / 8)),
            offsets: offsets.into(),
        })
    }
}
