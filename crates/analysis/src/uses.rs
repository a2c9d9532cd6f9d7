//! Where values are used.

use irscore_ir::{Constant, ConstantKind, Function, Global, Instruction, Module, Operand, Value};

use crate::groups::Groups;

/// The operands that name each instruction, parameter and block of a function.
///
/// As in LLVM, neither metadata nor the incoming blocks of a `phi` are uses. A `blockaddress` is
/// among the [`GlobalUses`] of the function.
///
/// ```
/// # use irscore_analysis::LocalUses;
/// # use irscore_ir::Value;
/// # use irscore_parse::{Options, parse};
/// let source = b"define i32 @f(i32 %x) { %y = mul i32 %x, %x  ret i32 %y }";
/// let module = parse(source, &Options::new())?;
/// let function = module.functions().next().unwrap();
/// let x = Value::Parameter(function.parameters().next().unwrap());
///
/// let uses = LocalUses::new(function);
/// let places = uses.of(x).iter().filter_map(|operand| operand.span());
/// assert!(places.map(|span| span.range()).eq([37..39, 41..43]));
/// # Ok::<(), irscore_parse::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LocalUses<'m> {
    function: Function<'m>,
    /// By [`local_key`].
    uses: Groups<Operand<'m>>,
}

impl<'m> LocalUses<'m> {
    /// Finds the uses in every block of `function`, reachable or not.
    pub fn new(function: Function<'m>) -> Self {
        let operands = function.instructions().flat_map(Instruction::operands);
        let keyed = operands.filter_map(|it| Some((local_key(it.value())?.1 as u32, it)));
        let uses: Vec<_> = keyed.collect();
        let key_count =
            function.instructions().len() + function.parameters().len() + function.blocks().len();
        Self { function, uses: Groups::new(key_count, &uses) }
    }

    /// The uses of `value`, in source order. A value that is not the function's own has none.
    pub fn of(&self, value: Value<'m>) -> &[Operand<'m>] {
        match local_key(value) {
            Some((owner, key)) if owner == self.function => self.uses.get(key),
            _ => &[],
        }
    }
}

/// The function that `value` belongs to, and its number among that function's instructions,
/// parameters and blocks.
fn local_key(value: Value<'_>) -> Option<(Function<'_>, usize)> {
    match value {
        Value::Instruction(instruction) => Some((instruction.function(), instruction.index())),
        Value::Parameter(parameter) => {
            let function = parameter.function();
            Some((function, function.instructions().len() + parameter.index()))
        }
        Value::Block(block) => {
            let function = block.function();
            let before = function.instructions().len() + function.parameters().len();
            Some((function, before + block.index()))
        }
        _ => None,
    }
}

/// A place that names a global, or a constant built on one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GlobalUse<'m> {
    /// An instruction's operand.
    Operand(Operand<'m>),
    /// One of the [`Global::operands`] of this global: its initializer, say.
    Global(Global<'m>),
    /// One of the [`Constant::operands`] of this constant, which may itself be unused.
    /// [`GlobalUses::of_constant`] follows it further.
    Constant(Constant<'m>),
}

/// The places in a module that name each function, variable, alias and ifunc.
///
/// As in LLVM, metadata is no use, and equal constants are one however often they are written.
///
/// ```
/// # use irscore_analysis::{GlobalUse, GlobalUses};
/// # use irscore_parse::{Options, parse};
/// let source = b"@g = global i32 0  define ptr @f() { ret ptr @g }";
/// let module = parse(source, &Options::new())?;
///
/// let uses = GlobalUses::new(&module);
/// let [GlobalUse::Operand(operand)] = uses.of(module.globals().next().unwrap()) else { panic!() };
/// assert_eq!(operand.span().unwrap().range(), 45..47);
/// # Ok::<(), irscore_parse::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GlobalUses<'m> {
    /// By the index of the constant that is used.
    uses: Groups<GlobalUse<'m>>,
}

impl<'m> GlobalUses<'m> {
    /// Finds the uses everywhere in `module`.
    pub fn new(module: &'m Module<'_>) -> Self {
        let mut rests_on_global = Vec::with_capacity(module.constants().len());
        for constant in module.constants() {
            let inherits = constant.operands().any(|operand| rests_on_global[operand.index()]);
            rests_on_global.push(inherits || constant.kind() == ConstantKind::Global);
        }

        let mut uses = Vec::new();
        for_each_constant_use(module, |used, place| {
            if rests_on_global[used.index()] {
                uses.push((key(used) as u32, place));
            }
        });
        Self { uses: Groups::new(rests_on_global.len(), &uses) }
    }

    /// The direct uses of one of the module's globals: in instructions, in module order, then in
    /// globals, then in constants.
    pub fn of(&self, global: Global<'m>) -> &[GlobalUse<'m>] {
        self.of_constant(global.address())
    }

    /// The direct uses of one of the module's constants. Only those built on a global are tracked.
    pub fn of_constant(&self, constant: Constant<'m>) -> &[GlobalUse<'m>] {
        self.uses.get(key(constant))
    }
}

/// Names that the reader merged into one global share its address.
fn key(constant: Constant<'_>) -> usize {
    constant.as_global().map_or(constant, Global::address).index()
}

/// Calls `visit` with each constant that something has as an operand, and with that place.
pub(crate) fn for_each_constant_use<'m>(
    module: &'m Module<'_>,
    mut visit: impl FnMut(Constant<'m>, GlobalUse<'m>),
) {
    for instruction in module.functions().flat_map(Function::instructions) {
        for operand in instruction.operands() {
            match operand.value() {
                Value::Global(global) => visit(global.address(), GlobalUse::Operand(operand)),
                Value::Constant(constant) => visit(constant, GlobalUse::Operand(operand)),
                _ => {}
            }
        }
    }
    for global in module.globals().chain(module.functions().map(Function::as_global)) {
        global.operands().for_each(|used| visit(used, GlobalUse::Global(global)));
    }
    for constant in module.constants() {
        constant.operands().for_each(|used| visit(used, GlobalUse::Constant(constant)));
    }
}
