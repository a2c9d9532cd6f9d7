//! The alignment that a data layout requires of a type.

use super::{Align, Layout, TypeData, TypeId, Types};

impl Layout {
    /// The required alignment of a number, a pointer or a vector of them.
    pub fn primitive_alignment(&self, types: &Types<'_>, ty: TypeId) -> Option<Align> {
        self.primitive_alignments(types, ty).map(|[required, _]| required)
    }

    /// Its required and its preferred alignment.
    pub(crate) fn primitive_alignments(&self, types: &Types<'_>, ty: TypeId) -> Option<[Align; 2]> {
        /// The sizes and alignments of integers, unless the layout has others.
        const INTEGERS: [(u64, [u32; 2]); 5] =
            [(1, [8, 8]), (8, [8, 8]), (16, [16, 16]), (32, [32, 32]), (64, [32, 64])];
        let pointer = |space| {
            let of = |space| self.pointers.iter().find(|it| it.space == space);
            of(space).or(of(0)).map_or((64, 64), |it| (it.bits, it.align_bits))
        };
        let scalar_bits = types.width(types.scalar(ty));
        let scalar_bits = scalar_bits.or(types.address_space(ty).map(|it| pointer(it).0))?;
        let bits = u64::from(scalar_bits) * types.shape(ty).map_or(1, |it| u64::from(it.0));
        let written = |class| {
            let rows = self.alignments.iter().rev().filter(move |it| it.class == class);
            rows.map(|it| (u64::from(it.bits), [it.align_bits, it.preferred_bits]))
        };
        let exact = |class| written(class).find(|it| it.0 == bits).map(|it| it.1);
        let align_bits = match types[ty] {
            TypeData::Pointer(space) => Some([pointer(space).1; 2]),
            TypeData::Vector { .. } => exact(b'v'),
            TypeData::Float(_) => exact(b'f'),
            // The narrowest integer that is wide enough decides, or else the widest.
            _ => (written(b'i').chain(INTEGERS))
                .min_by_key(|&(size, _)| (size < bits, size.abs_diff(bits)))
                .map(|it| it.1),
        };
        let [required, preferred] = (align_bits.map_or([bits; 2], |it| it.map(u64::from)))
            .map(|bits| Align::from_bytes(bits.div_ceil(8).next_power_of_two()));
        Some([required?, preferred?])
    }
}
