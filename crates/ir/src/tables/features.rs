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

// Instructions and attributes.

/// `nuw` and `nusw` on a `getelementptr`.
pub const ADDRESS_WRAP_FLAGS: Versions = since(V19);
/// A struct of floats of one type counts as a float, for fast-math flags and `nofpclass`.
pub const FLOAT_STRUCTS: Versions = since(V20);
/// Arithmetic on a vector of floats in an `atomicrmw`.
pub const ATOMIC_FLOAT_VECTORS: Versions = since(V19);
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
