//! Tells how complex LLVM IR is, without LLVM.
//!
//! [`score`] gives the number that llvm-reduce's `computeIRComplexityScore` gives, for the module
//! and for each function:
//!
//! ```
//! use irscore::{Diff, Options};
//!
//! let before = b"define i32 @f(i32 %x) { %y = add nsw i32 %x, 1  ret i32 %y }";
//! let after = b"define i32 @f(i32 %x) { ret i32 0 }";
//!
//! let before = irscore::score(before, &Options::new())?;
//! let after = irscore::score(after, &Options::new())?;
//! assert_eq!((before.score(), after.score()), (22, 4));
//! assert_eq!(Diff::new(&before, &after).delta(), -18);
//! assert!(after.key() < before.key());
//! # Ok::<(), irscore::Error>(())
//! ```
//!
//! [`parse`] gives the [`ir`] itself, where everything has a span and a [`Cost`]:
//!
//! ```
//! use irscore::{Cost, Options, Release, Report};
//!
//! let source = b"define i32 @f(i32 %x) { %y = add nsw i32 %x, 1  ret i32 %y }";
//! let module = irscore::parse(source, &Options::new().release(Release::Llvm19))?;
//! assert_eq!(Report::of(&module).score(), 22);
//!
//! let instructions = module.functions().flat_map(|function| function.instructions());
//! let costliest = instructions.max_by_key(|instruction| instruction.cost()).unwrap();
//! assert_eq!(&source[costliest.span().range()], b"%y = add nsw i32 %x, 1");
//! # Ok::<(), irscore::Error>(())
//! ```
//!
//! Text that LLVM's parser refuses is an [`Error`], never a low score:
//!
//! ```
//! use irscore::{ErrorKind, Options};
//!
//! let error = irscore::score(b"define i32 @f() { ret i32 %y }", &Options::new()).unwrap_err();
//! assert_eq!(error.kind(), ErrorKind::Malformed);
//! assert_eq!(error.to_string(), "1:27: use of undefined value '%y'");
//! ```
//!
//! Every type is `Send` and `Sync`, and nothing here reads a file or prints.

pub mod edit;
mod print;
pub mod reduce;
mod release;
pub mod run;
mod verify;

pub use irscore_bitcode::{Member, is_bitcode, members};
pub use irscore_ir::{Form, Level, Location, Name, Note, ParseReleaseError, Release, Span};
#[doc(inline)]
pub use irscore_mir as mir;
pub use irscore_parse::{Error, ErrorKind, Options};
#[doc(inline)]
pub use irscore_remarks as remarks;
pub use irscore_score::{
    Change, Cost, Diff, Entry, FunctionDiff, FunctionScore, Key, Part, Parts, Reason, Report,
    ResidualPart, ResidualParts, Term, explain,
};
pub use print::{Printer, print};
pub use reduce::reduce;
pub use run::run;
pub use verify::{Place, Problem, Verdict, verify};

/// Control flow, dominators, loops, uses, function properties and instruction counts.
pub mod analysis {
    pub use irscore_analysis::*;
}

/// A parsed [`Module`](ir::Module), and the `Copy` handles that borrow from it.
pub mod ir {
    pub use irscore_ir::{
        Attachment, Block, Constant, ConstantKind, Directive, DirectiveKind, Flag, Flags,
        FloatKind, Function, Global, GlobalKind, Instruction, Linkage, Module, NamedMetadata, Node,
        NodeKind, NodeOperand, Opcode, Operand, Parameter, Predicate, Properties, Property,
        Qualifier, Qualifiers, Type, TypeKind, Value,
    };
}

/// Reads a module from text or bitcode, which it tells apart by their content.
///
/// Text need not be UTF-8, and may start with a byte order mark. Bitcode may be in an object or an
/// archive, if that holds one module; [`members`] lists those of any other.
///
/// This is parsing, not verifying: a module that only LLVM's verifier refuses is read.
///
/// # Errors
///
/// [`Malformed`](ErrorKind::Malformed) if LLVM's reader would refuse the input.
/// [`Unsupported`](ErrorKind::Unsupported) if it is another kind of file, if it is past a limit, or
/// if [`Options::strict`] is set and the module would have notes.
pub fn parse<'a>(source: &'a [u8], options: &Options) -> Result<ir::Module<'a>, Error> {
    release::read(source, options)
}

/// Reads a module and scores it.
///
/// # Errors
///
/// As for [`parse`].
pub fn score(source: &[u8], options: &Options) -> Result<Report, Error> {
    parse(source, &options.clone().code_spans(false)).map(|module| Report::of(&module))
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bitcode.md")]
struct BitcodeManual;
