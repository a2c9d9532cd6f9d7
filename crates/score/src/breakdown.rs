//! The named parts that a score and a residual are sums of.

use std::fmt;

use irscore_ir::named_enum;

named_enum! {
    /// A part of the score.
    pub enum Part {
        /// 1 for each definition or declaration.
        Functions = "functions",
        /// 1 for each attribute of a function, its result or its parameters.
        Attributes = "attributes",
        /// 1 for each block.
        Blocks = "blocks",
        /// 1 for each instruction.
        Instructions = "instructions",
        /// 1 for each flag that counts.
        Flags = "flags",
        /// 1 for each operand, and its class.
        Operands = "operands",
        /// 1 for each piece of metadata on an instruction or a variable.
        Attachments = "attachments",
        /// 1 for each variable, and the class of each initializer, alias and ifunc.
        Globals = "globals",
        /// 1 for each named list of metadata.
        NamedMetadata = "named_metadata",
    }
}

named_enum! {
    /// A part of the residual: something that LLVM's score ignores.
    pub enum ResidualPart {
        /// Attributes of call sites and of variables.
        CallAttributes = "call_attributes",
        /// Parameters.
        Parameters = "parameters",
        /// Debug records.
        DebugRecords = "debug_records",
        /// Metadata nodes, their fields, and the entries of named metadata.
        Metadata = "metadata",
        /// Metadata on functions and ifuncs.
        FunctionAttachments = "function_attachments",
        /// The elements of aggregates and the operands of expressions, at each use.
        Constants = "constants",
        /// Flags that the release does not count.
        UncountedFlags = "uncounted_flags",
        /// The case values of a `switch`, where they are no operands.
        CaseValues = "case_values",
        /// `invoke` instructions, each of which scores like the `call` and `br` that can replace it.
        Invokes = "invokes",
        /// What instructions spell out: alignment, `volatile`, `atomic`, `tail` and the like.
        Qualifiers = "qualifiers",
        /// What globals spell out: linkage, section, comdat, personality and the like.
        GlobalProperties = "global_properties",
        /// Named types.
        NamedTypes = "named_types",
        /// Header lines, lines of module asm, comdats, aliases and ifuncs.
        ModuleLines = "module_lines",
    }
}

macro_rules! breakdown {
    ($(#[$meta:meta])* pub struct $Sum:ident of $Part:ident;) => {
        $(#[$meta])*
        #[derive(Clone, Default, PartialEq, Eq, Hash)]
        pub struct $Sum([u64; $Part::ALL.len()]);

        impl $Sum {
            /// The sum of the parts.
            pub fn total(&self) -> u64 {
                self.0.iter().sum()
            }

            /// One part.
            pub fn get(&self, part: $Part) -> u64 {
                self.0[part as usize]
            }

            /// Every part, zeros included.
            pub fn iter(&self) -> impl ExactSizeIterator<Item = ($Part, u64)> + '_ {
                $Part::ALL.iter().map(|&part| (part, self.get(part)))
            }

            #[inline]
            pub(crate) fn add(&mut self, part: $Part, amount: u64) {
                self.0[part as usize] += amount;
            }

            pub(crate) fn add_all(&mut self, other: &Self) {
                other.iter().for_each(|(part, amount)| self.add(part, amount));
            }
        }

        impl fmt::Debug for $Sum {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_map().entries(self.iter()).finish()
            }
        }
    };
}

breakdown! {
    /// A score, split by [`Part`].
    pub struct Parts of Part;
}

breakdown! {
    /// A [residual](crate::Report::residual), split by [`ResidualPart`].
    pub struct ResidualParts of ResidualPart;
}
