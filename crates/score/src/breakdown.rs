//! The named parts that a score and a residual are sums of.

use irscore_ir::{breakdown, named_enum};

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

breakdown! {
    /// A score, split by [`Part`].
    pub struct Parts of Part;
}

breakdown! {
    /// A [residual](crate::Report::residual), split by [`ResidualPart`].
    pub struct ResidualParts of ResidualPart;
}
