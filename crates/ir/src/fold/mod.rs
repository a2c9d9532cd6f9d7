//! Builds constants in LLVM's canonical form, folding expressions as its reader does.
//!
//! Every difference between the releases' folders lives under this module. Operands must already
//! have suitable types. Nothing here is a stable interface.

mod address;
mod aggregate;
mod arithmetic;
mod cast;
mod compare;
mod element_pointer;
mod float;
mod number;

pub use address::AddressFacts;
pub use float::FloatValue;

use crate::raw::{ConstantData, ConstantId, Expression, Interned, SymbolId, TypeId};
use crate::tables::features;
use crate::{Flags, Opcode, Release, Version};

/// Folding lane by lane stops at vectors longer than this: a short `splat` can name billions.
const MAX_LANES: u32 = 256;

/// A fold can set off others on its operands. Following a long chain for each expression that is
/// built on it would be quadratic, and would need a deep stack.
const MAX_DEPTH: u32 = 12;

/// The builder of constants.
pub struct Folder<'f, 'a> {
    interned: &'f mut Interned<'a>,
    version: Version,
    defined: &'f dyn Definitions,
    unsure: bool,
    depth: u32,
}

/// The module's globals, on which a few folds of LLVM 18 and earlier depend.
pub trait Definitions {
    /// What is known of the global that `symbol` names.
    fn facts(&self, interned: &Interned<'_>, symbol: SymbolId) -> Option<AddressFacts>;
}

impl<'f, 'a> Folder<'f, 'a> {
    /// A builder that folds as `release` does.
    #[inline]
    pub fn new(
        interned: &'f mut Interned<'a>,
        release: Release,
        defined: &'f dyn Definitions,
    ) -> Self {
        Self { interned, version: release.version(), defined, unsure: false, depth: 0 }
    }

    /// Whether something was left unfolded that LLVM may fold.
    pub fn is_unsure(&self) -> bool {
        self.unsure
    }

    fn data(&self, id: ConstantId) -> ConstantData {
        self.interned.constants[id].data
    }

    fn ty(&self, id: ConstantId) -> TypeId {
        self.interned.constants[id].ty
    }

    fn make(&mut self, ty: TypeId, data: ConstantData) -> ConstantId {
        self.interned.constants.intern(ty, data)
    }

    fn is_null(&self, id: ConstantId) -> bool {
        self.data(id) == ConstantData::Null
    }

    /// Whether `id` is a single integer whose value is known.
    fn is_number(&self, id: ConstantId) -> bool {
        use ConstantData::{Bits, Null, WideBits};
        self.interned.types.is_integer(self.ty(id))
            && matches!(self.data(id), Null | Bits(_) | WideBits(_))
    }

    fn is_scalable(&self, id: ConstantId) -> bool {
        matches!(self.interned.types.shape(self.ty(id)), Some((_, true)))
    }

    /// To LLVM, a scalable splat is a `shufflevector`.
    fn is_expression(&self, id: ConstantId) -> bool {
        match self.data(id) {
            ConstantData::Splat(_) => self.is_scalable(id) && !self.is_whole_splat(id),
            data => matches!(data, ConstantData::Expression(_)),
        }
    }

    /// Whether LLVM takes `id` for one number, although it is a vector.
    fn is_whole_splat(&self, id: ConstantId) -> bool {
        self.version.has(features::WHOLE_SPLATS)
            && matches!(self.data(id), ConstantData::Splat(lane) if self.interned.is_float_or_byte(lane))
    }

    fn is_poison(&self, id: ConstantId) -> bool {
        self.data(id) == ConstantData::Poison
    }

    /// As in LLVM, poison is a kind of undef.
    fn is_undefined(&self, id: ConstantId) -> bool {
        matches!(self.data(id), ConstantData::Undef | ConstantData::Poison)
    }

    /// The operation and operands of an expression that did not fold.
    fn expression(&self, id: ConstantId) -> Option<(Expression, &[ConstantId])> {
        match self.data(id) {
            ConstantData::Expression(it) => Some((it, &self.interned.constants.lists[it.operands])),
            _ => None,
        }
    }

    /// An operation with nothing optional, for callers to refine.
    fn operation(&mut self, opcode: Opcode, operands: &[ConstantId]) -> Expression {
        let operands = self.interned.constants.lists.intern(operands);
        let element_type = TypeId::VOID;
        Expression {
            opcode,
            flags: Flags::EMPTY,
            predicate: None,
            element_type,
            operands,
            in_range: None,
        }
    }

    /// Keeps an operation unfolded.
    fn keep(&mut self, opcode: Opcode, ty: TypeId, operands: &[ConstantId]) -> ConstantId {
        let expression = self.operation(opcode, operands);
        self.make(ty, ConstantData::Expression(expression))
    }

    /// Runs a fold that may set off others, unless too many are under way.
    fn nested(&mut self, fold: impl FnOnce(&mut Self) -> Option<ConstantId>) -> Option<ConstantId> {
        if self.depth == MAX_DEPTH {
            return self.doubt();
        }
        self.depth += 1;
        let folded = fold(self);
        self.depth -= 1;
        folded
    }

    /// Declines to fold what LLVM may fold.
    fn doubt<T>(&mut self) -> Option<T> {
        self.unsure = true;
        None
    }
}
