//! The differences between releases that several places test, and the versions that have each.
//!
//! A difference that only one place tests is a comparison there.

use super::version::Version::*;
use super::version::{Versions, between, since, until};

// Types and constants.

/// The type `x86_mmx`.
pub const X86_MMX: Versions = until(V19);
/// A struct of scalable vectors that are all alike has a size.
pub const SIZED_SCALABLE_STRUCTS: Versions = since(V17);
/// `inrange` marks an index of a `getelementptr`.
pub const INRANGE_INDEX: Versions = until(V18);
/// Numbers and their like keep no list of their uses.
pub const DATA_WITHOUT_USES: Versions = since(V21);
/// The types `bN`.
pub const BYTE_TYPES: Versions = since(V23);
/// A float is written in its own type: rounded to it, by name, or as `f0x` and its bits.
pub const TYPED_FLOATS: Versions = since(V23);
/// A splat of floats or bytes is one constant, as a number is, and has no operands.
pub const WHOLE_SPLATS: Versions = since(V23);

// Instructions and attributes.

/// `nuw` and `nusw` on a `getelementptr`.
pub const ADDRESS_WRAP_FLAGS: Versions = since(V19);
/// A struct of floats of one type counts as a float, for fast-math flags and `nofpclass`.
pub const FLOAT_STRUCTS: Versions = since(V20);
/// Arithmetic on a vector of floats in an `atomicrmw`.
pub const ATOMIC_FLOAT_VECTORS: Versions = since(V19);
/// Arithmetic on a vector of integers in an `atomicrmw`, and `elementwise`.
pub const ATOMIC_INTEGER_VECTORS: Versions = since(V23);
/// A `bitcast` may stand between a `musttail` call and its `ret`.
pub const TAIL_CALL_CASTS: Versions = until(V22);
/// `prefalign` on a function.
pub const PREFERRED_ALIGNMENT: Versions = since(V23);
/// `dead_on_return` may have a size.
pub const DEAD_SIZES: Versions = since(V23);
/// `target_mem` in `memory` stands for all of a target's locations.
pub const JOINT_TARGET_MEMORY: Versions = since(V23);
/// `module asm` takes several strings, and may name a processor and its features.
pub const ASM_BLOCKS: Versions = since(V23);
/// Module flags say that constructors are signed, in place of `ptrauth` in their list.
pub const SIGNED_CONSTRUCTOR_FLAGS: Versions = since(V23);
/// Metadata as an input of an operand bundle.
pub const METADATA_IN_BUNDLES: Versions = since(V20);
/// `nocapture` is read as `captures(none)`.
pub const NOCAPTURE_UPGRADE: Versions = since(V21);
/// `branch_weights` may say where they come from, before the weights.
pub const WEIGHT_ORIGINS: Versions = since(V19);

// Intrinsics.

/// An intrinsic needs no declaration, however many overloads are called.
pub const UNDECLARED_INTRINSICS: Versions = since(V19);
/// An intrinsic that has no declaration must be in its current form.
pub const UNDECLARED_ARE_NOT_UPGRADED: Versions = between(V19, V21);
/// A declaration with the wrong signature still gets the intrinsic's attributes.
pub const ATTRIBUTES_BY_NAME_ALONE: Versions = until(V20);

// Debug info.

/// Debug records, such as `#dbg_value`.
pub const DEBUG_RECORDS: Versions = since(V19);
/// `#dbg_declare_value`.
pub const DECLARE_VALUE_RECORDS: Versions = since(V22);
/// A subprogram lists what is imported in it among its `retainedNodes`.
pub const RETAINED_IMPORTS: Versions = since(V17);
/// It also lists its own types and static variables there, and its unit does not.
pub const RETAINED_LOCALS: Versions = since(V23);
/// Machine IR writes the flags of inline asm as words, and not as numbers.
pub const NAMED_ASM_FLAGS: Versions = since(V23);
/// The detailed function properties have `NoReturnCallCount`.
pub const NO_RETURN_COUNT: Versions = since(V23);
/// A subprogram may have no `type`.
pub const UNTYPED_SUBPROGRAMS: Versions = until(V22);
