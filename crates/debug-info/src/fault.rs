//! What is wrong with a module's debug info, and what LLVM does about it.

use std::fmt::Display;

use irscore_ir::Span;

/// The outcome of a check.
pub(crate) type Check = Result<(), Box<DebugFault>>;

/// A fault in debug info.
#[derive(Clone, Debug)]
pub struct DebugFault {
    /// The text of the node, the instruction, the record or the global. Empty in bitcode.
    pub span: Span,
    /// What is at fault and why. It needs no source text to be understood.
    pub message: String,
    /// What LLVM does about it.
    pub effect: Effect,
}

/// What LLVM's reader does about a [`DebugFault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It strips the debug info. If the fault outlasts that, the module is invalid.
    Strips,
    /// It refuses the module.
    Refuses,
    /// There is no telling. It may keep the debug info or strip it, and it may crash or hang.
    Unknown,
}

/// Something that can be at fault.
pub(crate) trait Subject: Copy {
    /// Its text, and how a message starts that is about it.
    fn describe(self) -> (Span, String);

    #[cold]
    #[inline(never)]
    fn fail(self, effect: Effect, complaint: impl Display) -> Check {
        let (span, subject) = self.describe();
        Err(Box::new(DebugFault { span, message: format!("{subject} {complaint}"), effect }))
    }

    /// Fails unless a rule holds whose breach makes LLVM strip debug info.
    #[inline(always)]
    fn require(self, holds: bool, complaint: &str) -> Check {
        if holds { Ok(()) } else { self.fail(Effect::Strips, complaint) }
    }
}
