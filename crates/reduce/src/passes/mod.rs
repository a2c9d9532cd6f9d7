//! The passes: what each proposes, and how the search should treat that.

mod code;
mod extras;
mod globals;

use foldhash::HashSet;
use irscore_edit::{Editor, GlobalId, InstructionId};
use irscore_ir::named_enum;

use crate::memory::{Manner, Memory};
use crate::references::References;
use crate::step::Step;

named_enum! {
    /// One kind of step that a reducer tries. They run in this order.
    pub enum Pass {
        DebugInfo = "debug-info",
        Unused = "unused",
        Function = "function",
        CallTree = "call-tree",
        Definitions = "definitions",
        Blocks = "blocks",
        Statements = "statements",
        Values = "values",
        Edges = "edges",
        Merge = "merge",
        Results = "results",
        Forward = "forward",
        Inline = "inline",
        Users = "users",
        Parameters = "parameters",
        Operands = "operands",
        Ones = "ones",
        Extras = "extras",
        EachExtra = "each-extra",
        Names = "names",
    }
}

/// Steps that are taken or left together.
pub(crate) struct Item {
    pub steps: Vec<Step>,
    /// How likely the test is to need it, beside the other items of its pass.
    pub weight: f64,
    /// Items with one subject are alternatives.
    pub subject: Option<InstructionId>,
    /// When this changes, an item that was needed is tried again.
    pub surroundings: u64,
}

impl From<Step> for Item {
    fn from(step: Step) -> Self {
        Self { steps: vec![step], weight: 1.0, subject: None, surroundings: 0 }
    }
}

pub(crate) fn weight_of(items: &[Item]) -> f64 {
    items.iter().map(|it| it.weight).sum()
}

/// What a pass may look at.
pub(crate) struct Survey<'s, 'a> {
    pub editor: &'s Editor<'a>,
    pub references: &'s References,
    pub memory: &'s Memory,
    pub suspects: &'s HashSet<GlobalId>,
}

impl Pass {
    /// What it tries, in a few words.
    pub fn summary(self) -> &'static str {
        match self {
            Self::DebugInfo => "Strip all debug info",
            Self::Unused => "Remove the metadata, types and comdats that nothing uses",
            Self::Function => "Keep the body of one function alone",
            Self::CallTree => "Keep one function and all that it leads to",
            Self::Definitions => "Remove functions and variables, or make them declarations",
            Self::Blocks => "Remove blocks",
            Self::Statements => "Remove stores, calls and results, with what they used",
            Self::Values => "Turn values into parameters, or into zero",
            Self::Edges => "Remove arms of branches, cases of switches and unwind edges",
            Self::Merge => "Merge blocks",
            Self::Results => "Return a value as soon as it is computed",
            Self::Forward => "Skip an instruction, or a store and its load",
            Self::Inline => "Inline a function into its only caller",
            Self::Users => "Remove stores, calls and results, but leave what they used",
            Self::Parameters => "Remove parameters",
            Self::Operands => "Make operands zero",
            Self::Ones => "Make operands one",
            Self::Extras => "Remove attributes, flags, metadata and the like, a kind at a time",
            Self::EachExtra => "Remove those one by one",
            Self::Names => "Shorten names",
        }
    }

    pub(crate) fn list(self, survey: &Survey<'_, '_>) -> Vec<Item> {
        match self {
            Self::DebugInfo => survey.debug_info(),
            Self::Unused => vec![Step::Sweep.into()],
            Self::Function => survey.functions_by_odds(false),
            Self::CallTree => survey.functions_by_odds(true),
            Self::Definitions => survey.definitions(),
            Self::Blocks => survey.blocks(Step::RemoveBlock),
            Self::Statements | Self::Users => survey.statements(),
            Self::Values => survey.values(),
            Self::Edges => survey.edges(),
            Self::Merge => survey.blocks(Step::Merge),
            Self::Results => survey.results(),
            Self::Forward => survey.shortcuts(),
            Self::Inline => survey.only_calls(),
            Self::Parameters => survey.parameters(),
            Self::Operands => survey.zeros(),
            Self::Ones => survey.ones(),
            Self::Extras => survey.kinds_of_extra(),
            Self::EachExtra => survey.each_extra(),
            Self::Names => survey.names(),
        }
    }

    /// How many of its `count` items a test is likely to need.
    pub(crate) fn expected_needs(self, count: usize) -> f64 {
        let (most, share) = match self {
            Self::Definitions => (1.4, 0.6),
            Self::Blocks => (2.0, 0.5),
            Self::Statements => (2.0, 0.5),
            Self::Values => (3.0, 0.5),
            Self::Edges | Self::Results | Self::EachExtra => (2.0, 0.5),
            Self::Forward => (4.0, 0.5),
            Self::Parameters => (2.0, 0.4),
            Self::Operands | Self::Ones | Self::Users => (f64::MAX, 0.6),
            Self::Extras => (0.8, 0.5),
            _ => (0.5, 0.5),
        };
        most.min(share * count as f64)
    }

    /// Whether a step also takes what only its subject used.
    pub(crate) fn tidies(self) -> bool {
        self != Self::Users
    }

    /// Whether it looks for the one item to keep, where other passes look for all that can go.
    pub(crate) fn isolates(self) -> bool {
        matches!(self, Self::Function | Self::CallTree)
    }

    /// The lessons that its failures add to. An edge or a zero can fail without the lost code being needed.
    pub(crate) fn teaches(self) -> Option<Manner> {
        match self {
            Self::Blocks | Self::Statements | Self::Values => Some(Manner::Dropped),
            Self::Results => Some(Manner::Returned),
            _ => None,
        }
    }

    /// The lessons that can spare it a run.
    pub(crate) fn heeds(self) -> Option<Manner> {
        match self {
            Self::Edges | Self::Operands | Self::Ones | Self::Users => Some(Manner::Dropped),
            _ => self.teaches(),
        }
    }
}
