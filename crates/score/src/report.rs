//! A module's scores, kept apart from the module.

use irscore_ir::raw::map_on_threads;
use irscore_ir::{Flags, Function, Module, Name, Note, Opcode, Release, Span};

use crate::class::Class;
use crate::formula::{self, Tally};
use crate::operands::Weights;
use crate::residual::Sizes;
use crate::{Part, Parts, Reason, ResidualPart, ResidualParts};

/// A module's score, by part and by function. It does not borrow from the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    release: Release,
    parts: Parts,
    residual: ResidualParts,
    module_level: u64,
    bytes: u64,
    functions: Vec<FunctionScore>,
    notes: Vec<Note>,
}

impl Report {
    /// Scores a module by the release that it was read as, on as many threads as read it.
    pub fn of(module: &Module<'_>) -> Self {
        let release = module.release();
        let sizes = Sizes::new(module);
        let (mut parts, mut residual) = module_share(module, &sizes);
        let module_level = parts.total();

        let (functions, in_functions) = score_functions(module, &sizes);
        functions.iter().for_each(|function| parts.add_all(&function.parts));
        residual.add_all(&in_functions);
        let (bytes, notes) = (module.source().len() as u64, module.notes().to_vec());
        Self { release, parts, residual, module_level, bytes, functions, notes }
    }

    /// The module's score: what llvm-reduce computes.
    pub fn score(&self) -> u64 {
        self.parts.total()
    }

    /// The score, by part of the formula.
    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    /// A count of what the score ignores.
    ///
    /// It does not depend on names, spacing or comments, and is irscore's own: LLVM has no such
    /// number.
    pub fn residual(&self) -> u64 {
        self.residual.total()
    }

    /// The residual, by what it counts.
    pub fn residual_parts(&self) -> &ResidualParts {
        &self.residual
    }

    /// Each function's score, declarations included, in module order.
    pub fn functions(&self) -> &[FunctionScore] {
        &self.functions
    }

    /// The share of the score that belongs to no function: globals and named metadata.
    pub fn module_level(&self) -> u64 {
        self.module_level
    }

    /// The size of the source.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The release whose score this is.
    pub fn release(&self) -> Release {
        self.release
    }

    /// Whether nothing was met that the release might read otherwise.
    pub fn is_exact(&self) -> bool {
        self.notes.is_empty()
    }

    /// Why the score is not exact, in source order.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// What to compare to learn which of two modules is simpler.
    pub fn key(&self) -> Key {
        Key::new(self.score(), self.residual(), self.bytes)
    }
}

/// Each function's score, and the sum of their residuals.
fn score_functions(module: &Module<'_>, sizes: &Sizes) -> (Vec<FunctionScore>, ResidualParts) {
    /// Small parcels let the threads finish together.
    const PARCELS_PER_THREAD: usize = 16;
    let weights = Weights::new(module, sizes);
    let (count, threads) = (module.functions().len(), module.threads());
    let parcel = count.div_ceil(if threads > 1 { threads * PARCELS_PER_THREAD } else { 1 }).max(1);
    let parcels = map_on_threads((0..count).step_by(parcel), threads, |first| {
        let mut residual = ResidualParts::default();
        let functions = (first..count.min(first + parcel)).filter_map(|at| module.function(at));
        let scores = functions.map(|it| FunctionScore::of(it, sizes, &weights, &mut residual));
        (scores.collect::<Vec<_>>(), residual)
    });
    let joined = parcels.into_iter().reduce(|(mut scores, mut residual), (more, its_residual)| {
        scores.extend(more);
        residual.add_all(&its_residual);
        (scores, residual)
    });
    joined.unwrap_or_default()
}

/// The score and the residual of the globals and the metadata.
pub(crate) fn module_share(module: &Module<'_>, sizes: &Sizes) -> (Parts, ResidualParts) {
    let mut parts = Parts::default();
    module.named_metadata().for_each(|_| formula::named_metadata(&mut parts));
    module.globals().for_each(|global| formula::global(global, module.release(), &mut parts));
    (parts, sizes.module_level(module))
}

/// The score and the residual of one function.
#[inline]
pub(crate) fn share_of(
    function: Function<'_>,
    sizes: &Sizes,
    weights: &Weights,
) -> (Parts, ResidualParts) {
    let (mut parts, mut residual) = (Parts::default(), ResidualParts::default());
    formula::header(function, &mut parts);
    sizes.header(function, &mut residual);
    function.blocks().for_each(|_| formula::label(&mut parts));
    let mut sums = weights.sums(function);
    for instruction in function.instructions() {
        formula::operation(instruction, &mut parts);
        sizes.instruction(instruction, &mut residual);
        if instruction.opcode() == Opcode::Switch {
            let uncounted = formula::uncounted_operands(instruction);
            let classes = uncounted.map(|operand| Class::of_value(operand.value()));
            sums.operands -= classes.map(formula::operand_cost).sum::<u64>();
        }
    }
    parts.add(Part::Operands, sums.operands);
    parts.add(Part::Attachments, sums.attachments);
    residual.add(ResidualPart::Constants, sums.constants);
    (parts, residual)
}

impl Tally<'_> for Parts {
    #[inline(always)]
    fn add(&mut self, reason: Reason<'_>, cost: u64) {
        self.add(reason.part(), cost);
    }

    #[inline(always)]
    fn add_flags(&mut self, flags: Flags) {
        self.add(Part::Flags, flags.len() as u64);
    }
}

/// One function's share of a [`Report`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionScore {
    name: Name<'static>,
    span: Span,
    is_declaration: bool,
    parts: Parts,
    residual: u64,
}

impl FunctionScore {
    fn of(
        function: Function<'_>,
        sizes: &Sizes,
        weights: &Weights,
        total_residual: &mut ResidualParts,
    ) -> Self {
        let (parts, residual) = share_of(function, sizes, weights);
        total_residual.add_all(&residual);
        Self {
            name: function.name().clone().into_owned(),
            span: function.span(),
            is_declaration: function.is_declaration(),
            parts,
            residual: residual.total(),
        }
    }

    /// The function's name.
    pub fn name(&self) -> &Name<'static> {
        &self.name
    }

    /// The function's text. It is empty for a declaration that LLVM's reader adds.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Whether the function has no body.
    pub fn is_declaration(&self) -> bool {
        self.is_declaration
    }

    /// The function's score.
    pub fn score(&self) -> u64 {
        self.parts.total()
    }

    /// The score, by part of the formula.
    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    /// The function's share of the residual.
    pub fn residual(&self) -> u64 {
        self.residual
    }
}

/// Orders modules from simplest to most complex: by score, then residual, then size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    score: u64,
    residual: u64,
    bytes: u64,
}

impl Key {
    /// The key with these three numbers, as [`Report::key`] would give it.
    pub fn new(score: u64, residual: u64, bytes: u64) -> Self {
        Self { score, residual, bytes }
    }

    /// The score.
    pub fn score(self) -> u64 {
        self.score
    }

    /// The residual.
    pub fn residual(self) -> u64 {
        self.residual
    }

    /// The size of the source.
    pub fn bytes(self) -> u64 {
        self.bytes
    }
}
