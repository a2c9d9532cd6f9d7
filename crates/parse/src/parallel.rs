//! Reads one large module on several threads.
//!
//! The head of the module, with its types and variables, is read first. The rest is cut at lines
//! that look like the start of a function or a metadata node. Each thread reads chunks into its
//! own fork of the builder, and the forks are merged. A cut is only a guess, since a string can hold
//! such a line: it is proved by the chunk before it ending exactly there.
//!
//! If anything at all goes wrong, the caller reads the module again on one thread. So results and
//! errors cannot depend on the number of threads.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use irscore_ir::raw::map_on_threads;

use crate::Options;
use crate::grammar::Parser;

/// A thread earns its start and its merge only with this much text to read.
const MIN_BYTES_PER_THREAD: usize = 512 << 10;

pub(crate) struct Plan {
    /// Where the head ends. From there the text is divided into windows of this size, and the first
    /// line in each that looks right is a cut.
    start: usize,
    window: usize,
    threads: usize,
    next_window: AtomicUsize,
    has_failed: AtomicBool,
}

impl Plan {
    /// How to share out the text from `start`, if that is worth doing.
    pub(crate) fn new(source: &[u8], start: u32, options: &Options) -> Option<Self> {
        let (start, rest) = (start as usize, source.len() - start as usize);
        // Each thread copies what the head defined, so a large head must not be copied often.
        let worthwhile = (rest / MIN_BYTES_PER_THREAD).min(1 + rest / (2 * start + 1));
        let (threads, chunk_size) = options.share_out(rest, worthwhile);
        let (window, next_window, has_failed) =
            (chunk_size.clamp(1, rest + 1), 0.into(), false.into());
        let threads = threads.min(rest.div_ceil(window));
        (threads > 1).then_some(Self { start, window, threads, next_window, has_failed })
    }

    /// Reads the rest of the module whose head `parser` has read.
    pub(crate) fn read<'a>(&self, parser: Parser<'a>) -> Option<Parser<'a>> {
        // Further threads make their own copies, of one that stays as it is.
        let (second, spare) = (parser.fork(), (self.threads > 2).then(|| parser.fork()));
        let mut parsers = vec![Some(parser), Some(second)];
        parsers.resize_with(self.threads, || None);
        let read = |parser: Option<Parser<'a>>| {
            let outcome = self.read_chunks(parser.or_else(|| spare.as_ref().map(Parser::fork))?);
            self.has_failed.fetch_or(outcome.is_none(), Ordering::Relaxed);
            outcome
        };
        let mut parsers = map_on_threads(parsers.into_iter(), self.threads, read).into_iter();
        parsers.next()??.merge(parsers.collect::<Option<_>>()?)
    }

    fn read_chunks<'a>(&self, mut parser: Parser<'a>) -> Option<Parser<'a>> {
        let source = parser.builder.arena.source;
        parser.builder.expect_text(source.len() / self.threads);
        while !self.has_failed.load(Ordering::Relaxed) {
            let first = self.start + self.window * self.next_window.fetch_add(1, Ordering::Relaxed);
            if first >= source.len() {
                return Some(parser);
            }
            let after = source.len().min(first + self.window);
            let start = if first == self.start { Some(first) } else { cut(source, first..after) };
            if let Some(start) = start {
                let end = cut(source, after..source.len()).unwrap_or(source.len()) as u32;
                parser.seek(start as u32);
                (parser.entities_before(end).is_ok() && parser.offset() == end).then_some(())?;
            }
        }
        None
    }
}

/// The first line after a line end in `range` that looks like the start of a definition or a node.
fn cut(source: &[u8], range: Range<usize>) -> Option<usize> {
    let mut starts =
        memchr::memchr_iter(b'\n', &source[range.clone()]).map(|at| range.start + at + 1);
    starts.find(|&start| {
        let line = &source[start..];
        line.starts_with(b"define ") || matches!(line, [b'!', b'0'..=b'9', ..])
    })
}

/// A failure here only costs time, so no test of results would notice one.
#[cfg(test)]
mod tests {
    use super::*;

    fn reads_in_parallel(source: &str) -> bool {
        let (source, options) = (source.as_bytes(), Options::new().threads(3).chunk_size(1));
        let Ok(parser) = crate::read_head(source, &options, Default::default()) else {
            return false;
        };
        let plan = Plan::new(source, parser.offset(), &options).expect("there are several chunks");
        plan.read(*parser).is_some_and(|parser| parser.finish().is_ok())
    }

    #[test]
    fn a_module_as_llvm_prints_it_is_read_in_parallel() {
        let function = |n| format!("define %t @f{n}() {{\n  ret %t {{ ptr @f0 }}, !a !{n}\n}}\n");
        let node = |n| format!("!{n} = !{{!0, !{{i{} 1}}}}\n", n + 1);
        let rest: String = (0..500).map(function).chain((0..500).map(node)).collect();
        assert!(reads_in_parallel(&format!("%t = type {{ ptr }}\n{rest}")));
    }

    #[test]
    fn a_cut_inside_a_string_is_noticed() {
        assert!(!reads_in_parallel("!0 = !{!\"\n!1 = !{}\n;\"}\n"));
    }
}
