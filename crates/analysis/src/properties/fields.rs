//! The fields of LLVM's `FunctionPropertiesInfo`.

properties! {
    /// What LLVM 22's `print<func-properties>` prints with detailed properties on, quirks and all.
    /// A [`PropertyAnalysis`](super::PropertyAnalysis) makes it.
    ///
    /// Only reachable blocks count, but an edge from an unreachable one is an incoming edge. Debug
    /// and probe calls are passed over. A "call" is the `call` opcode alone.
    pub struct FunctionProperties {
        /// blocks.
        basic_block_count = "BasicBlockCount",
        /// edges that leave a conditional `br` or a `switch`.
        blocks_reached_from_conditional_instruction = "BlocksReachedFromConditionalInstruction",
        /// operands in the module that name the function, and one more unless it is local.
        uses = "Uses",
        /// `call`, `invoke` or `callbr` of a definition, with its own type.
        direct_calls_to_defined_functions = "DirectCallsToDefinedFunctions",
        /// `load` instructions.
        load_inst_count = "LoadInstCount",
        /// `store` instructions.
        store_inst_count = "StoreInstCount",
        /// the deepest nesting of natural loops.
        max_loop_depth = "MaxLoopDepth",
        /// natural loops that are inside no other.
        top_level_loop_count = "TopLevelLoopCount",
        /// instructions.
        total_instruction_count = "TotalInstructionCount",
        /// blocks with one outgoing edge.
        basic_blocks_with_single_successor = "BasicBlocksWithSingleSuccessor",
        /// blocks with two outgoing edges.
        basic_blocks_with_two_successors = "BasicBlocksWithTwoSuccessors",
        /// blocks with more outgoing edges.
        basic_blocks_with_more_than_two_successors = "BasicBlocksWithMoreThanTwoSuccessors",
        /// blocks with one incoming edge.
        basic_blocks_with_single_predecessor = "BasicBlocksWithSinglePredecessor",
        /// blocks with two incoming edges.
        basic_blocks_with_two_predecessors = "BasicBlocksWithTwoPredecessors",
        /// blocks with more incoming edges.
        basic_blocks_with_more_than_two_predecessors = "BasicBlocksWithMoreThanTwoPredecessors",
        /// blocks by whose end the *running total* of instructions is over the big threshold.
        big_basic_blocks = "BigBasicBlocks",
        /// other blocks by whose end it is over the medium threshold.
        medium_basic_blocks = "MediumBasicBlocks",
        /// the remaining blocks.
        small_basic_blocks = "SmallBasicBlocks",
        /// casts.
        cast_instruction_count = "CastInstructionCount",
        /// instructions whose result is exactly `float`.
        floating_point_instruction_count = "FloatingPointInstructionCount",
        /// instructions whose result is a scalar integer.
        integer_instruction_count = "IntegerInstructionCount",
        /// operands that are scalar integer literals, other than case values.
        constant_int_operand_count = "ConstantIntOperandCount",
        /// operands that are scalar floating-point literals.
        constant_fp_operand_count = "ConstantFPOperandCount",
        /// operands that are any other constant but a global.
        constant_operand_count = "ConstantOperandCount",
        /// operands that are results of instructions.
        instruction_operand_count = "InstructionOperandCount",
        /// operands that are labels.
        basic_block_operand_count = "BasicBlockOperandCount",
        /// operands that are globals.
        global_value_operand_count = "GlobalValueOperandCount",
        /// operands that are inline assembly.
        inline_asm_operand_count = "InlineAsmOperandCount",
        /// operands that are parameters.
        argument_operand_count = "ArgumentOperandCount",
        /// `metadata` arguments.
        unknown_operand_count = "UnknownOperandCount",
        /// edges from a block with several outgoing to one with several incoming.
        critical_edge_count = "CriticalEdgeCount",
        /// edges.
        control_flow_edge_count = "ControlFlowEdgeCount",
        /// `br` instructions without a condition.
        unconditional_branch_count = "UnconditionalBranchCount",
        /// `br` instructions with one.
        conditional_branch_count = "ConditionalBranchCount",
        /// `br` instructions.
        branch_instruction_count = "BranchInstructionCount",
        /// edges that leave a `br`.
        branch_successor_count = "BranchSuccessorCount",
        /// `switch` instructions.
        switch_instruction_count = "SwitchInstructionCount",
        /// edges that leave a `switch`.
        switch_successor_count = "SwitchSuccessorCount",
        /// calls of a function whose name begins with `llvm.`.
        intrinsic_count = "IntrinsicCount",
        /// calls of any constant, or of inline assembly.
        direct_call_count = "DirectCallCount",
        /// other calls.
        indirect_call_count = "IndirectCallCount",
        /// calls that return a scalar integer.
        call_returns_integer_count = "CallReturnsIntegerCount",
        /// calls that return a floating-point scalar of any width.
        call_returns_float_count = "CallReturnsFloatCount",
        /// calls that return a pointer.
        call_returns_pointer_count = "CallReturnsPointerCount",
        /// calls that return a vector of integers.
        call_returns_vector_int_count = "CallReturnsVectorIntCount",
        /// calls that return a vector of floating-point numbers.
        call_returns_vector_float_count = "CallReturnsVectorFloatCount",
        /// calls that return a vector of pointers.
        call_returns_vector_pointer_count = "CallReturnsVectorPointerCount",
        /// calls with more arguments than the threshold.
        call_with_many_arguments_count = "CallWithManyArgumentsCount",
        /// calls with a pointer among their arguments.
        call_with_pointer_argument_count = "CallWithPointerArgumentCount",
    }
    [
        /// from LLVM 23, calls that are `noreturn`, or whose callee is.
        no_return_call_count = "NoReturnCallCount" at 39
    ]
}

impl FunctionProperties {
    /// The fields that LLVM prints without detailed properties. [`Self::NAMES`] begins with them.
    pub const BASIC_NAMES: &'static [&'static str] = Self::NAMES.split_at(9).0;
}
