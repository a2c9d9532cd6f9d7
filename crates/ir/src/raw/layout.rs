//! What a data layout says.

/// The parts of a data layout that reading and verifying need.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The address space of functions.
    pub program_space: u32,
    /// The address space of the stack.
    pub alloca_space: u32,
    /// The address space of variables.
    pub globals_space: u32,
    /// The address spaces that it describes, in order.
    pub pointers: Vec<PointerLayout>,
    /// The alignments that it gives to other types. A later one replaces an earlier.
    pub alignments: Vec<TypeAlignment>,
    /// The address spaces that have names, which they can from LLVM 22.
    pub named_spaces: foldhash::HashMap<Vec<u8>, u32>,
    /// The address spaces whose pointers are not integers.
    pub non_integral: Vec<u32>,
}

/// The pointers of one address space. Sizes are in bits.
#[derive(Clone, Debug)]
pub struct PointerLayout {
    /// The address space.
    pub space: u32,
    /// A pointer's size.
    pub bits: u32,
    /// Its required alignment.
    pub align_bits: u32,
    /// The size of an offset.
    pub index_bits: u32,
}

/// The alignment of one type. Sizes are in bits.
#[derive(Clone, Copy, Debug)]
pub struct TypeAlignment {
    /// The letter of its class: `i`, `f`, `v` or `a`.
    pub class: u8,
    /// Its size.
    pub bits: u32,
    /// Its required alignment.
    pub align_bits: u32,
    /// Its preferred alignment.
    pub preferred_bits: u32,
}

impl Layout {
    /// The size of a pointer into `space`, and of an offset from one.
    pub fn pointer_bits(&self, space: u32) -> (u32, u32) {
        let of = |space| self.pointers.binary_search_by_key(&space, |it| it.space).ok();
        of(space)
            .or(of(0))
            .map_or((64, 64), |at| (self.pointers[at].bits, self.pointers[at].index_bits))
    }
}
