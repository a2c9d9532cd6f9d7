//! Reads LLVM textual IR, as one LLVM release's parser would.
//!
//! The productions in `grammar` take tokens through the cursor of `lex`, and call the builder of
//! `irscore-builder`. `parallel` shares a large module out among threads. This crate knows neither
//! scores nor files.
//!
//! Depend on the `irscore` crate, which re-exports it.

#[macro_use]
extern crate irscore_builder;

/// A `for` loop over a slice, for constants.
macro_rules! for_each {
    ($item:pat in $list:expr => $body:expr) => {
        let mut rest: &[_] = $list;
        while let [$item, others @ ..] = rest {
            $body;
            rest = others;
        }
    };
}

mod grammar;
mod lex;
mod parallel;
mod sniff;

pub use irscore_builder::Options;
use irscore_builder::limits::MAX_SOURCE_BYTES;
use irscore_builder::{Builder, LaterGlobals, Result};
pub use irscore_ir::{Error, ErrorKind};
use irscore_ir::{Form, Level, Module, Span};

use grammar::Parser;

/// Reads a module. The text need not be UTF-8, and may start with a byte order mark.
///
/// This is parsing, not verifying: a module that only LLVM's verifier refuses is read.
///
/// # Errors
///
/// [`Malformed`](ErrorKind::Malformed) if LLVM's parser would refuse the text.
/// [`Unsupported`](ErrorKind::Unsupported) if it is another kind of file, if it is past a limit, or
/// if [`Options::strict`] is set and the module would have notes.
pub fn parse<'a>(source: &'a [u8], options: &Options) -> std::result::Result<Module<'a>, Error> {
    read(source, options).map_err(|failure| match sniff::foreign_format(source) {
        Some(message) => Error::new(ErrorKind::Unsupported, Span::default(), message, source),
        None => sniff::blame_paste(failure.locate(source), source),
    })
}

fn read<'a>(source: &'a [u8], options: &Options) -> Result<Module<'a>> {
    if source.len() > MAX_SOURCE_BYTES {
        return unsupported!(Span::default(), "the input is 4 GiB or more");
    }
    let mut parser = read_head(source, options, LaterGlobals::default())?;
    if let Some(plan) = parallel::Plan::new(source, parser.offset(), options) {
        // Whatever goes wrong, reading again in order finds the error that one thread would.
        if let Some(module) = read_on_threads(&plan, parser) {
            return Ok(module);
        }
        parser = read_head(source, options, LaterGlobals::default())?;
    }
    parser.builder.expect_text(source.len());
    parser.entities_before(source.len() as u32)?;
    if let Some(later) = parser.builder.globals_for_rereading() {
        parser = read_head(source, options, later)?;
        parser.entities_before(source.len() as u32)?;
    }
    parser.finish().or_else(|failure| match failure.needs_full_level() {
        true => read(source, &options.clone().level(Level::Full)),
        false => Err(failure),
    })
}

#[inline(never)]
fn read_on_threads<'a>(plan: &parallel::Plan, head: Box<Parser<'a>>) -> Option<Module<'a>> {
    plan.read(*head).filter(|it| it.builder.globals_for_rereading().is_none())?.finish().ok()
}

/// A parser is large, and a small module pays for every page of the stack that a copy touches.
#[inline(never)]
fn read_head<'a>(
    source: &'a [u8],
    options: &Options,
    later: LaterGlobals<'a>,
) -> Result<Box<Parser<'a>>> {
    let mut builder = Builder::new(source, Form::Text, options);
    builder.know_globals(later);
    let mut parser = Box::new(Parser::new(builder, irscore_ir::text_start(source) as u32));
    parser.head()?;
    Ok(parser)
}
