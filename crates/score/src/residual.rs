//! Counts what LLVM's score ignores, so that a reduction's progress shows when the score is flat.

use irscore_ir::{
    Constant, ConstantKind, DirectiveKind, Function, Global, GlobalKind, Instruction, Linkage,
    Module, Opcode, TypeKind,
};

use crate::formula;
use crate::{ResidualPart as Part, ResidualParts};

/// The sizes of one module's constants, from which the residual of its parts follows.
#[derive(Clone)]
pub(crate) struct Sizes {
    /// For each constant, how many constants are written inside it.
    sizes: Vec<u32>,
}

impl Sizes {
    pub(crate) fn new(module: &Module<'_>) -> Self {
        let mut measured = Self { sizes: Vec::with_capacity(module.constants().len()) };
        module.constants().for_each(|constant| measured.push(constant));
        measured
    }

    /// Takes in the module's next constant.
    #[inline]
    pub(crate) fn push(&mut self, constant: Constant<'_>) {
        let size = self.measure(constant);
        self.sizes.push(size.try_into().unwrap_or(u32::MAX));
    }

    /// Operands come before the constants made of them, so their sizes are known.
    fn measure(&self, constant: Constant<'_>) -> u64 {
        match (constant.kind(), constant.ty().kind()) {
            (ConstantKind::Packed, TypeKind::Array(len)) => len,
            _ => constant.operands().map(|operand| 1 + self.size(operand)).sum(),
        }
    }

    #[inline]
    pub(crate) fn size(&self, constant: Constant<'_>) -> u64 {
        self.sizes[constant.index()].into()
    }

    /// What lies outside the functions.
    pub(crate) fn module_level(&self, module: &Module<'_>) -> ResidualParts {
        let mut residual = ResidualParts::default();
        for directive in module.directives() {
            match directive.kind() {
                DirectiveKind::Type => residual.add(Part::NamedTypes, 1),
                // Its attributes count where they are used.
                DirectiveKind::AttributeGroup => {}
                _ => residual.add(Part::ModuleLines, 1),
            }
        }
        for global in module.globals() {
            self.global(global, &mut residual);
            if global.kind() == GlobalKind::Variable {
                residual.add(Part::CallAttributes, global.attribute_count() as u64);
            } else {
                residual.add(Part::ModuleLines, 1);
            }
        }
        let entries: usize = module.named_metadata().map(|named| named.nodes().len()).sum();
        let nodes: usize = module.nodes().map(|node| 1 + node.field_count()).sum();
        residual.add(Part::Metadata, (entries + nodes) as u64);
        residual
    }

    /// A function, apart from its instructions.
    pub(crate) fn header(&self, function: Function<'_>, residual: &mut ResidualParts) {
        self.global(function.as_global(), residual);
        residual.add(Part::Parameters, function.parameters().len() as u64);
        residual.add(Part::DebugRecords, function.debug_records().len() as u64);
    }

    fn global(&self, global: Global<'_>, residual: &mut ResidualParts) {
        let linkage = u64::from(global.linkage() != Linkage::External);
        residual.add(Part::GlobalProperties, linkage + global.properties().len() as u64);
        residual.add(Part::Constants, global.operands().map(|it| self.size(it)).sum());
        if global.kind() != GlobalKind::Variable {
            residual.add(Part::FunctionAttachments, global.attachments().len() as u64);
        }
    }

    /// An instruction, apart from its operands.
    #[inline]
    pub(crate) fn instruction(&self, instruction: Instruction<'_>, residual: &mut ResidualParts) {
        let (flags, opcode) = (instruction.flags(), instruction.opcode());
        if !flags.is_empty() {
            let uncounted = flags.difference(formula::counted_flags(instruction));
            residual.add(Part::UncountedFlags, uncounted.len() as u64);
        }
        residual.add(Part::Qualifiers, instruction.qualifiers().len() as u64);
        if opcode.is_call_like() {
            residual.add(Part::CallAttributes, instruction.attribute_count() as u64);
            residual.add(Part::Invokes, (opcode == Opcode::Invoke).into());
        } else if opcode == Opcode::Switch {
            residual.add(Part::CaseValues, formula::uncounted_operands(instruction).count() as u64);
        }
    }
}
