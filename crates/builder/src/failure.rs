//! A refusal on its way out of a reader.

use std::fmt;

use irscore_ir::{Error, ErrorKind, Span};

/// What a step of reading gives.
pub type Result<T> = std::result::Result<T, Failure>;

/// An [`Error`] without its line and column, which only the last one needs. One pointer wide.
#[derive(Debug)]
pub struct Failure(Box<Cause>);

#[derive(Debug)]
struct Cause {
    kind: ErrorKind,
    span: Span,
    message: String,
    needs_full_level: bool,
}

impl Failure {
    /// A refusal of what is at `span`.
    #[cold]
    #[inline(never)]
    pub fn new(kind: ErrorKind, span: Span, message: fmt::Arguments<'_>) -> Self {
        Self(Box::new(Cause { kind, span, message: message.to_string(), needs_full_level: false }))
    }

    /// Gives up on a summary that lacks something which the score depends on.
    pub(crate) fn of_summary() -> Self {
        let mut failure = Self::new(ErrorKind::Unsupported, Span::default(), format_args!(""));
        failure.0.needs_full_level = true;
        failure
    }

    /// Whether the input is not at fault, and is to be read again with everything kept.
    pub fn needs_full_level(&self) -> bool {
        self.0.needs_full_level
    }

    /// Finds its line and column.
    pub fn locate(self, source: &[u8]) -> Error {
        let Cause { kind, span, message, .. } = *self.0;
        Error::new(kind, span, message, source)
    }
}

/// Makes the `Err` for input that LLVM's reader refuses.
#[macro_export]
macro_rules! malformed {
    ($span:expr, $($message:tt)*) => {
        Err($crate::Failure::new(
            ::irscore_ir::ErrorKind::Malformed,
            $span,
            format_args!($($message)*),
        ))
    };
}

/// Makes the `Err` for input that is past a limit.
#[macro_export]
macro_rules! unsupported {
    ($span:expr, $($message:tt)*) => {
        Err($crate::Failure::new(
            ::irscore_ir::ErrorKind::Unsupported,
            $span,
            format_args!($($message)*),
        ))
    };
}

/// Returns early with [`malformed!`] unless a condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $span:expr, $($message:tt)*) => {
        if !$condition {
            return $crate::malformed!($span, $($message)*);
        }
    };
}
