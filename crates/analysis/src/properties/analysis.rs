//! Measures the [`FunctionProperties`] as LLVM 22 and 23 do.

use irscore_ir::tables::attribute::AttributeKind;
use irscore_ir::tables::features;
use irscore_ir::{
    Block, Constant, ConstantKind, FloatKind, Function, Global, Instruction, Module, Opcode,
    Release, Type, TypeKind, Value, Version,
};

use super::{FunctionProperties, Thresholds, count_degree, loop_depth_and_count};
use crate::uses::for_each_constant_use;
use crate::{Cfg, GlobalUse};

/// Gives the [`FunctionProperties`] of a module's functions.
///
/// One of them, `Uses`, depends on the whole module, so make this once and ask it many times.
///
/// ```
/// # use irscore_analysis::{PropertyAnalysis, Thresholds};
/// # use irscore_parse::{Options, parse};
/// let module = parse(b"define void @f() { call void @f()  ret void }", &Options::new())?;
///
/// let analysis = PropertyAnalysis::new(&module, Thresholds::new());
/// let properties = analysis.of(module.functions().next().unwrap());
/// assert_eq!(properties.uses(), 2);
/// assert_eq!(properties.get("DirectCallsToDefinedFunctions"), Some(1));
/// # Ok::<(), irscore_parse::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PropertyAnalysis<'m> {
    /// By the function's index.
    functions: Vec<Summary<'m>>,
    thresholds: Thresholds,
}

/// What is known of a function without a look at its body.
#[derive(Clone, Debug)]
struct Summary<'m> {
    ty: Type<'m>,
    role: Role,
    uses: u64,
}

/// What a call of a function counts as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Definition,
    Declaration,
    Intrinsic,
    /// A debug or probe intrinsic, whose calls count for nothing.
    Marker,
}

impl Role {
    fn of(function: Function<'_>) -> Self {
        match function.name().reserved() {
            Some(b"dbg.addr" | b"dbg.assign" | b"dbg.declare" | b"dbg.label" | b"dbg.value")
            | Some(b"pseudoprobe") => Self::Marker,
            Some(_) => Self::Intrinsic,
            None if function.is_declaration() => Self::Declaration,
            None => Self::Definition,
        }
    }
}

impl<'m> PropertyAnalysis<'m> {
    /// Counts the uses of every function in `module`.
    pub fn new(module: &'m Module<'_>, thresholds: Thresholds) -> Self {
        let summaries = module.functions().map(|function| Summary {
            ty: function.as_global().value_type(),
            role: Role::of(function),
            uses: u64::from(!function.as_global().linkage().is_local()),
        });
        let mut functions: Vec<_> = summaries.collect();
        for_each_constant_use(module, |used, place| {
            if let Some(function) = used.as_global().and_then(Global::as_function) {
                functions[function.index()].uses += match place {
                    GlobalUse::Constant(user) => uses_per_operand(user),
                    _ => 1,
                };
            }
        });
        Self { functions, thresholds }
    }

    /// Measures `function`, which must be one of the module's. A declaration has only `Uses`.
    pub fn of(&self, function: Function<'m>) -> FunctionProperties {
        let cfg = Cfg::new(function);
        let (max_loop_depth, top_level_loop_count) = loop_depth_and_count(&cfg);
        let uses = self.functions[function.index()].uses;
        let blank = FunctionProperties::blank(function.release());
        let mut properties =
            FunctionProperties { uses, max_loop_depth, top_level_loop_count, ..blank };

        for block in function.blocks().filter(|&block| cfg.is_reachable(block)) {
            for instruction in block.instructions() {
                let role = self.role_of_callee(instruction);
                if role != Some(Role::Marker) {
                    properties.add_instruction(instruction, role, self.thresholds);
                }
            }
            properties.add_block(self.thresholds);
            properties.add_edges(block, &cfg);
        }
        properties
    }

    /// LLVM sees no called function unless the call has exactly that function's type.
    fn role_of_callee(&self, instruction: Instruction<'m>) -> Option<Role> {
        let Value::Global(callee) = instruction.callee()? else { return None };
        let summary = &self.functions[callee.as_function()?.index()];
        (instruction.type_argument() == Some(summary.ty)).then_some(summary.role)
    }
}

/// How many uses LLVM sees in each of the [`Constant::operands`] of `user`.
fn uses_per_operand(user: Constant<'_>) -> u64 {
    match user.ty().kind() {
        _ if user.kind() == ConstantKind::BlockAddress => 0,
        TypeKind::Vector(lanes) if user.splat().is_some() => lanes.into(),
        _ => 1,
    }
}

impl FunctionProperties {
    /// Every field that `release` has, at zero.
    #[doc(hidden)]
    pub fn blank(release: Release) -> Self {
        let no_return_call_count = release.version().has(features::NO_RETURN_COUNT).then_some(0);
        Self { no_return_call_count, ..Self::default() }
    }

    /// Call this after the block's instructions are added.
    fn add_block(&mut self, thresholds: Thresholds) {
        self.basic_block_count += 1;
        // LLVM tests the function's running total, where it means the size of the block.
        match self.total_instruction_count {
            total if total > thresholds.big_block => self.big_basic_blocks += 1,
            total if total > thresholds.medium_block => self.medium_basic_blocks += 1,
            _ => self.small_basic_blocks += 1,
        }
    }

    fn add_edges<'m>(&mut self, block: Block<'m>, cfg: &Cfg<'m>) {
        let outgoing = cfg.successors(block).len();
        let by_successors = [
            &mut self.basic_blocks_with_single_successor,
            &mut self.basic_blocks_with_two_successors,
            &mut self.basic_blocks_with_more_than_two_successors,
        ];
        count_degree(outgoing, by_successors);
        let by_predecessors = [
            &mut self.basic_blocks_with_single_predecessor,
            &mut self.basic_blocks_with_two_predecessors,
            &mut self.basic_blocks_with_more_than_two_predecessors,
        ];
        count_degree(cfg.predecessors(block).len(), by_predecessors);

        let outgoing = outgoing as u64;
        self.control_flow_edge_count += outgoing;
        if outgoing > 1 {
            let joins = cfg.successors(block).filter(|&to| cfg.predecessors(to).len() > 1);
            self.critical_edge_count += joins.count() as u64;
        }

        match block.terminator().opcode() {
            Opcode::Br => {
                self.branch_instruction_count += 1;
                self.branch_successor_count += outgoing;
                if outgoing > 1 {
                    self.conditional_branch_count += 1;
                    self.blocks_reached_from_conditional_instruction += outgoing;
                } else {
                    self.unconditional_branch_count += 1;
                }
            }
            Opcode::Switch => {
                self.switch_instruction_count += 1;
                self.switch_successor_count += outgoing;
                self.blocks_reached_from_conditional_instruction += outgoing;
            }
            _ => {}
        }
    }

    fn add_instruction(
        &mut self,
        instruction: Instruction<'_>,
        callee: Option<Role>,
        thresholds: Thresholds,
    ) {
        self.total_instruction_count += 1;
        self.direct_calls_to_defined_functions += u64::from(callee == Some(Role::Definition));
        match instruction.opcode() {
            Opcode::Load => self.load_inst_count += 1,
            Opcode::Store => self.store_inst_count += 1,
            Opcode::Call => {
                self.intrinsic_count += u64::from(callee == Some(Role::Intrinsic));
                self.add_call(instruction, thresholds);
            }
            opcode => self.cast_instruction_count += u64::from(opcode.is_cast()),
        }
        match instruction.ty().kind() {
            TypeKind::Float(FloatKind::Float) => self.floating_point_instruction_count += 1,
            TypeKind::Integer(_) => self.integer_instruction_count += 1,
            _ => {}
        }
        let version = instruction.function().release().version();
        for operand in instruction.operands().filter(|operand| !operand.is_case_value()) {
            *self.operand_count(operand.value(), version) += 1;
        }
    }

    fn operand_count(&mut self, value: Value<'_>, version: Version) -> &mut u64 {
        match value {
            Value::Instruction(_) => &mut self.instruction_operand_count,
            Value::Parameter(_) => &mut self.argument_operand_count,
            Value::Block(_) => &mut self.basic_block_operand_count,
            Value::Global(_) => &mut self.global_value_operand_count,
            Value::InlineAsm => &mut self.inline_asm_operand_count,
            Value::Constant(constant) => {
                let is_literal = |it: Constant<'_>| {
                    matches!(it.kind(), ConstantKind::Null | ConstantKind::Number)
                };
                let (literal, lane) =
                    (is_literal(constant), constant.ty().element().map(Type::kind));
                match constant.ty().kind() {
                    TypeKind::Vector(_) | TypeKind::ScalableVector(_)
                        if version.has(features::WHOLE_SPLATS)
                            && matches!(lane, Some(TypeKind::Float(_)))
                            && is_literal(constant.splat().unwrap_or(constant)) =>
                    {
                        &mut self.constant_fp_operand_count
                    }
                    TypeKind::Integer(_) if literal => &mut self.constant_int_operand_count,
                    TypeKind::Float(_) if literal => &mut self.constant_fp_operand_count,
                    _ => &mut self.constant_operand_count,
                }
            }
            _ => &mut self.unknown_operand_count,
        }
    }

    fn add_call(&mut self, call: Instruction<'_>, thresholds: Thresholds) {
        if let Some(count) = &mut self.no_return_call_count {
            let of_callee = match call.callee() {
                Some(Value::Global(it)) if it.as_function().is_some() => Some(it.attributes()),
                _ => None,
            };
            let mut lists = of_callee.into_iter().chain([call.attributes()]);
            *count += u64::from(lists.any(|it| it.function().has(AttributeKind::NoReturn)));
        }
        match call.callee() {
            Some(Value::Instruction(_) | Value::Parameter(_)) => self.indirect_call_count += 1,
            _ => self.direct_call_count += 1,
        }

        let result = call.ty();
        match result.kind() {
            TypeKind::Integer(_) => self.call_returns_integer_count += 1,
            TypeKind::Float(_) => self.call_returns_float_count += 1,
            TypeKind::Pointer(_) => self.call_returns_pointer_count += 1,
            TypeKind::Vector(_) | TypeKind::ScalableVector(_) => {
                match result.element().map(Type::kind) {
                    Some(TypeKind::Integer(_)) => self.call_returns_vector_int_count += 1,
                    Some(TypeKind::Float(_)) => self.call_returns_vector_float_count += 1,
                    Some(TypeKind::Pointer(_)) => self.call_returns_vector_pointer_count += 1,
                    _ => {}
                }
            }
            _ => {}
        }

        let arguments = call.arguments();
        let has_many = arguments.len() as u64 > thresholds.many_arguments;
        self.call_with_many_arguments_count += u64::from(has_many);
        let mut types = arguments.filter_map(|argument| argument.value().ty());
        let has_pointer = types.any(|ty| matches!(ty.kind(), TypeKind::Pointer(_)));
        self.call_with_pointer_argument_count += u64::from(has_pointer);
    }
}
