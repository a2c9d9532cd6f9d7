//! What a check gives when it fails, before that has a line and a column.

use std::sync::Arc;

use irscore_ir::raw::{Global, NodeId, SymbolId};
use irscore_ir::{Opcode, Span};

/// The outcome of a check.
pub(crate) type Check<T = ()> = Result<T, Fault>;

/// Fails the check with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::fault::Fault::new(format_args!($($message)*)))
    };
}

/// Fails the check unless a condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            refuse!($($message)*);
        }
    };
}

/// A broken rule. It is cheap to clone, since all who share a faulty thing share its fault.
#[derive(Clone)]
pub(crate) struct Fault(Arc<Details>);

#[derive(Clone)]
struct Details {
    message: String,
    related: Option<(Site, &'static str)>,
    is_doubt: bool,
}

impl Fault {
    #[cold]
    pub fn new(message: std::fmt::Arguments<'_>) -> Self {
        Self(Arc::new(Details { message: message.to_string(), related: None, is_doubt: false }))
    }

    /// Makes it a warning: the rule may be broken, but only LLVM can tell.
    #[cold]
    pub fn into_doubt(mut self) -> Self {
        Arc::make_mut(&mut self.0).is_doubt = true;
        self
    }

    /// Adds a second place, unless it has one.
    #[cold]
    pub fn see(mut self, site: Site, remark: &'static str) -> Self {
        if self.0.related.is_none() {
            Arc::make_mut(&mut self.0).related = Some((site, remark));
        }
        self
    }

    pub fn is_doubt(&self) -> bool {
        self.0.is_doubt
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn related(&self) -> Option<(Site, &'static str)> {
        self.0.related
    }
}

/// A part of a module, and its text if it has any.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub subject: Subject,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Global(SymbolId),
    Instruction { function: SymbolId, block_start: u32, index: usize, opcode: Opcode },
    Node(NodeId),
    NamedMetadata(&'static str),
    DebugInfo,
}

impl Site {
    pub fn global(global: &Global, span: Span) -> Self {
        Self { subject: Subject::Global(global.symbol), span }
    }

    /// Sorts sites as the source has them, even if instructions have no spans.
    pub fn order(self) -> u32 {
        match self.subject {
            Subject::Instruction { block_start, .. } => block_start.max(self.span.start()),
            _ => self.span.start(),
        }
    }
}

/// A fault, and where it is.
pub(crate) struct Finding {
    pub site: Site,
    pub fault: Fault,
}
