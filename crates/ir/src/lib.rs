//! An LLVM module as flat pools addressed by typed 32-bit ids.
//!
//! A [`Module`] is read through small `Copy` handles ([`Function`], [`Block`], [`Instruction`],
//! [`Constant`] and so on) that borrow from it. This crate knows neither syntax nor scores.
//!
//! Depend on the `irscore` crate, which re-exports what is meant to be used.

#[macro_use]
mod macros;

mod error;
#[doc(hidden)]
pub mod fold;
mod location;
mod name;
mod opcode;
mod quoted;
#[doc(hidden)]
pub mod raw;
mod release;
#[doc(hidden)]
pub mod tables;
mod view;
mod vocabulary;

pub use error::{Error, ErrorKind};
pub use location::{Location, Note, Span, text_start};
pub use name::Name;
pub use opcode::{Flag, Flags, Opcode, Predicate, Qualifier, Qualifiers};
#[doc(hidden)]
pub use quoted::Quoted;
pub use release::{ParseReleaseError, Release};
#[doc(hidden)]
pub use tables::version::{Version, Versions};
pub use view::{
    Attachment, Block, Constant, ConstantKind, Function, Global, Instruction, Module,
    NamedMetadata, Node, NodeOperand, Operand, Parameter, Type, TypeKind, Value,
};
#[doc(hidden)]
pub use view::{AttributeSet, Attributes, DataLayout, KnownLayouts, TypeLayout};
pub use vocabulary::{
    Directive, DirectiveKind, FloatKind, Form, GlobalKind, Level, Linkage, NodeKind, Properties,
    Property,
};
