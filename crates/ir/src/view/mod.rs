//! The handles through which a module is read. Each is `Copy` and borrows from the module.

/// Makes a handle equal to itself alone, and prints it by that identity.
macro_rules! identified_by {
    ($Handle:ident, |$handle:ident| $arena:expr, $key:expr) => {
        impl<'m> $Handle<'m> {
            fn identity(self) -> (usize, impl Eq + std::hash::Hash + std::fmt::Debug + use<'m>) {
                let $handle = self;
                (std::ptr::from_ref($arena).addr(), $key)
            }
        }

        impl PartialEq for $Handle<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.identity() == other.identity()
            }
        }

        impl Eq for $Handle<'_> {}

        impl std::hash::Hash for $Handle<'_> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.identity().hash(state);
            }
        }

        impl std::fmt::Debug for $Handle<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_tuple(stringify!($Handle)).field(&self.identity().1).finish()
            }
        }
    };
}

mod attributes;
mod constant;
mod details;
mod function;
mod global;
mod instruction;
mod layout;
mod lookup;
mod metadata;
mod module;
mod ty;

#[doc(hidden)]
pub use attributes::{AttributeSet, Attributes};
pub use constant::{Constant, ConstantKind};
pub use function::{Block, Function, Parameter};
pub use global::Global;
pub use instruction::{Instruction, Operand, Value};
#[doc(hidden)]
pub use layout::{DataLayout, KnownLayouts, TypeLayout};
pub use metadata::{Attachment, NamedMetadata, Node, NodeOperand};
pub use module::Module;
pub use ty::{Type, TypeKind};
