//! The named parts that a score and a residual are sums of.

use irscore_ir::{breakdown, named_enum};

named_enum! {
    /// A part of the score.
    pub enum Part {
        /// 1 for each entry of `stack` and `fixedStack`.
        StackObjects = "stack_objects",
        /// 1 for each virtual register with a preferred register.
        RegisterHints = "register_hints",
        /// 2 for each block.
        Blocks = "blocks",
        /// 4 for each instruction, and 5 for a phi or inline asm.
        Instructions = "instructions",
        /// 1 for each instruction that has flags or opens a bundle.
        Flags = "flags",
        /// 1 to 4 for each operand.
        Operands = "operands",
    }
}

named_enum! {
    /// A part of the residual: something that LLVM's score ignores.
    pub enum ResidualPart {
        /// Memory operands.
        MemoryOperands = "memory_operands",
        /// The live-in registers of functions and of blocks.
        LiveIns = "live_ins",
        /// The successors that blocks list.
        Successors = "successors",
        /// Debug locations of instructions.
        DebugLocations = "debug_locations",
        /// What else follows an instruction's operands: symbols, markers and numbers.
        Trailers = "trailers",
        /// Entries of `registers`.
        Registers = "registers",
        /// The instructions inside bundles, and their operands.
        BundledInstructions = "bundled_instructions",
        /// `IMPLICIT_DEF` and `G_IMPLICIT_DEF`, and their operands.
        ImplicitDefs = "implicit_defs",
        /// The lines of the IR section, apart from blank lines and comments.
        IrLines = "ir_lines",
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
