//! The score of a module that changes, kept by scoring again only what changed.

use irscore_ir::Module;
use irscore_ir::raw::{Definition, Id, SymbolId};

use crate::operands::Weights;
use crate::report::{module_share, share_of};
use crate::residual::Sizes;
use crate::{Key, Parts, Report, ResidualParts};

/// The numbers of a [`Report`] for a module that is being edited.
///
/// It has no size and no spans, since there is no text until the module is printed. It equals a
/// `Report` that has the same numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RunningReport {
    parts: Parts,
    residual: ResidualParts,
    module_level: u64,
}

impl RunningReport {
    /// The module's score: what llvm-reduce computes.
    pub fn score(&self) -> u64 {
        self.parts.total()
    }

    /// The score, by part of the formula.
    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    /// A count of what the score ignores.
    pub fn residual(&self) -> u64 {
        self.residual.total()
    }

    /// The residual, by what it counts.
    pub fn residual_parts(&self) -> &ResidualParts {
        &self.residual
    }

    /// The share of the score that belongs to no function.
    pub fn module_level(&self) -> u64 {
        self.module_level
    }

    /// What to compare with other modules, if this one prints as this many bytes.
    pub fn key(&self, bytes: usize) -> Key {
        Key::new(self.score(), self.residual(), bytes as u64)
    }

    fn exchange(&mut self, share: &mut Share, new: Share) {
        self.parts.add_all(&new.0);
        self.parts.subtract_all(&share.0);
        self.residual.add_all(&new.1);
        self.residual.subtract_all(&share.1);
        *share = new;
    }
}

impl PartialEq<Report> for RunningReport {
    fn eq(&self, other: &Report) -> bool {
        (&self.parts, &self.residual, self.module_level)
            == (other.parts(), other.residual_parts(), other.module_level())
    }
}

type Share = (Parts, ResidualParts);

/// Keeps a [`RunningReport`] true, if it is told of each change. Not a stable interface.
#[doc(hidden)]
#[derive(Clone)]
pub struct Scorekeeper {
    report: RunningReport,
    sizes: Sizes,
    weights: Weights,
    /// How many constants `sizes` and `weights` know. Edits only ever add to the table.
    constant_count: usize,
    /// By symbol, which stays the same when functions move.
    functions: Vec<Share>,
    outside_functions: Share,
}

impl Scorekeeper {
    /// Scores all of `module`.
    pub fn new(module: &Module<'_>) -> Self {
        let (arena, sizes) = (module.arena(), Sizes::new(module));
        let mut keeper = Self {
            report: RunningReport::default(),
            weights: Weights::new(module, &sizes),
            sizes,
            constant_count: module.constants().len(),
            functions: vec![Share::default(); arena.interned.symbols.len()],
            outside_functions: Share::default(),
        };
        arena.functions.iter().for_each(|it| keeper.rescore_function(module, it.global.symbol));
        keeper.rescore_outside_functions(module);
        keeper
    }

    /// The numbers as they stand.
    pub fn report(&self) -> &RunningReport {
        &self.report
    }

    /// Takes in that the function called `symbol` has changed, come or gone.
    pub fn rescore_function(&mut self, module: &Module<'_>, symbol: SymbolId) {
        self.learn_constants(module);
        let function = match module.arena().interned.symbols[symbol.index()].definition {
            Some(Definition::Function(position)) => module.function(position as usize),
            _ => None,
        };
        let new = function.map(|it| share_of(it, &self.sizes, &self.weights));
        self.functions.resize(module.arena().interned.symbols.len(), Share::default());
        self.report.exchange(&mut self.functions[symbol.index()], new.unwrap_or_default());
    }

    /// Takes in that something other than a function has changed.
    pub fn rescore_outside_functions(&mut self, module: &Module<'_>) {
        self.learn_constants(module);
        let new = module_share(module, &self.sizes);
        self.report.module_level = new.0.total();
        self.report.exchange(&mut self.outside_functions, new);
    }

    fn learn_constants(&mut self, module: &Module<'_>) {
        let known = std::mem::replace(&mut self.constant_count, module.constants().len());
        for constant in (known..self.constant_count).map(|at| module.constant_at(Id::new(at))) {
            self.sizes.push(constant);
            self.weights.push(constant, &self.sizes);
        }
    }
}
