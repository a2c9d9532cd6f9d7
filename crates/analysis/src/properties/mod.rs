//! Function properties: LLVM's, and those that LLVM review D109661 proposed.

/// Derives a struct of counts, its accessors and its printed names from one list.
///
/// A field in brackets is one that only later releases have, with its position there. A second
/// list, of opcodes as LLVM's source names them, adds a count for each.
macro_rules! properties {
    (
        $(#[$meta:meta])*
        pub struct $Set:ident { $($(#[$field_meta:meta])* $field:ident = $name:literal,)* }
        $([$(#[$later_meta:meta])* $later:ident = $later_name:literal at $position:literal])?
        $($opcodes:ident { $($Opcode:ident)* })?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        pub struct $Set {
            $(pub(super) $field: u64,)*
            $(pub(super) $later: Option<u64>,)?
            $($opcodes: InstructionCounter,)?
        }

        impl $Set {
            /// The names of the fields, in the order that LLVM prints them.
            pub const NAMES: &'static [&'static str] =
                &[$($name,)* $($(concat!(stringify!($Opcode), "InstCount"),)*)?];

            /// Each field's name and value, in the order of [`Self::NAMES`]. One that only the
            /// module's release has is among them.
            pub fn fields(&self) -> impl ExactSizeIterator<Item = (&'static str, u64)> + use<> {
                let mut all = Vec::with_capacity(Self::NAMES.len() + 1);
                all.extend(Self::NAMES.iter().copied().zip([
                    $(self.$field,)*
                    $($(opcode_named!($Opcode).map_or(0, |it| self.$opcodes.opcode(it)),)*)?
                ]));
                $(self.$later.into_iter().for_each(|it| all.insert($position, ($later_name, it)));)?
                all.into_iter()
            }

            $(
                #[doc = concat!("`", $later_name, "`:")]
                $(#[$later_meta])*
                pub fn $later(&self) -> Option<u64> {
                    self.$later
                }
            )?

            /// The value of the field that has this name.
            pub fn get(&self, name: &str) -> Option<u64> {
                self.fields().find(|&(field, _)| field == name).map(|(_, value)| value)
            }

            $(
                #[doc = concat!("`", $name, "`:")]
                $(#[$field_meta])*
                pub fn $field(&self) -> u64 {
                    self.$field
                }
            )*
        }
    };
}

/// The opcode that LLVM's source calls `$name`. No text holds the two that are for passes' own use.
macro_rules! opcode_named {
    (PHI) => {
        Some(Opcode::Phi)
    };
    (UserOp1) => {
        None
    };
    (UserOp2) => {
        None
    };
    ($name:ident) => {
        Some(Opcode::$name)
    };
}

mod analysis;
mod fields;
mod proposal;

pub use analysis::PropertyAnalysis;
pub use fields::FunctionProperties;
pub use proposal::ProposalProperties;

use crate::{Cfg, Loop, Loops};

/// Where a block stops being small or medium, and a call's arguments become many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Thresholds {
    big_block: u64,
    medium_block: u64,
    many_arguments: u64,
}

impl Thresholds {
    /// LLVM's defaults: 500, 15 and 4.
    pub const fn new() -> Self {
        Self { big_block: 500, medium_block: 15, many_arguments: 4 }
    }

    /// Sets LLVM's `-big-basic-block-instruction-threshold`.
    pub const fn big_block(self, instructions: u64) -> Self {
        Self { big_block: instructions, ..self }
    }

    /// Sets LLVM's `-medium-basic-block-instruction-threshold`.
    pub const fn medium_block(self, instructions: u64) -> Self {
        Self { medium_block: instructions, ..self }
    }

    /// Sets LLVM's `-call-with-many-arguments-threshold`.
    pub const fn many_arguments(self, arguments: u64) -> Self {
        Self { many_arguments: arguments, ..self }
    }
}

impl Default for Thresholds {
    fn default() -> Self {
        Self::new()
    }
}

/// Files a block under one, two or more edges. A block with none goes nowhere.
fn count_degree(edges: usize, [one, two, more]: [&mut u64; 3]) {
    match edges {
        0 => {}
        1 => *one += 1,
        2 => *two += 1,
        _ => *more += 1,
    }
}

/// The greatest depth of a loop, and the number of loops at the top level.
fn loop_depth_and_count(cfg: &Cfg<'_>) -> (u64, u64) {
    // Every cycle has an edge that leads back up the text, and most functions have no such edge.
    let mut blocks = cfg.function().blocks();
    if blocks.all(|block| cfg.successors(block).all(|to| to.index() > block.index())) {
        return (0, 0);
    }
    let loops = Loops::new(cfg);
    (loops.iter().map(Loop::depth).max().unwrap_or(0) as u64, loops.top_level().count() as u64)
}
