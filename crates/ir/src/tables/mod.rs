//! What each release knows, as rows that the readers, the printer and the verifier share.
//!
//! Nothing here is a stable interface.

pub mod attribute;
pub mod convention;
pub mod debug_classes;
mod debug_field_rows;
pub mod debug_fields;
pub mod debug_names;
pub mod features;
pub mod intrinsic;
pub mod version;
