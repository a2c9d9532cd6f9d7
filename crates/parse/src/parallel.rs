//! Reads one large module on several threads.
//!
//! The head of the module, with its types and variables, is read first. The rest is cut at lines
//! that look like the start of a function or a metadata node. Each thread reads chunks into its
//! own fork of the builder, and the forks are merged. A cut is only a guess, since a string can hold
//! such a line: it is proved by the chunk before it ending exactly there.
//!
//! If anything at all goes wrong, the caller reads the module again on one thread. So results and
//! errors cannot depend on the number of threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use irscore_ir::raw::map_on_threads;

use crate::Options;
use crate::grammar::Parser;

/// A thread earns its start and its merge only with this much text to read.
const MIN_BYTES_PER_THREAD: usize = 512 << 10;

pub(crate) struct Plan {
    /// Chunk `n` runs from `cuts[n]` to `cuts[n + 1]`.
    cuts: Vec<u32>,
    threads: usize,
    next_chunk: AtomicUsize,
}

impl Plan {
    /// How to share out the text from `start`, if that is worth doing.
    pub(crate) fn new(source: &[u8], start: u32, options: &Options) -> Option<Self> {
        let (head, rest) = (start as usize, source.len() - start as usize);
        // Each thread copies what the head defined, so a large head must not be copied often.
        let worthwhile = (rest / MIN_BYTES_PER_THREAD).min(1 + rest / (2 * head + 1));
        let (threads, chunk_size) =
            Some(options.share_out(rest, worthwhile)).filter(|it| it.0 > 1)?;
        let next_cut = |&cut: &usize| likely_entity(source, cut.saturating_add(chunk_size));
        let cuts = std::iter::successors(Some(head), next_cut).chain([source.len()]);
        let cuts: Vec<_> = cuts.map(|cut| cut as u32).collect();
        let threads = threads.min(cuts.len() - 1);
        (threads > 1).then_some(Self { cuts, threads, next_chunk: 0.into() })
    }

    /// Reads the rest of the module whose head `parser` has read.
    pub(crate) fn read<'a>(&self, parser: Parser<'a>) -> Option<Parser<'a>> {
        let forks: Vec<_> = (1..self.threads).map(|_| parser.fork()).collect();
        let parsers: Vec<_> = std::iter::once(parser).chain(forks).collect();
        let mut parsers =
            map_on_threads(parsers.into_iter(), self.threads, |it| self.read_chunks(it))
                .into_iter();
        parsers.next()??.merge(parsers.collect::<Option<_>>()?)
    }

    fn read_chunks<'a>(&self, mut parser: Parser<'a>) -> Option<Parser<'a>> {
        parser.builder.expect_text(parser.builder.arena.source.len() / self.threads);
        loop {
            let chunk = self.next_chunk.fetch_add(1, Ordering::Relaxed);
            let Some(&[start, end]) = self.cuts.get(chunk..chunk + 2) else {
                return Some(parser);
            };
            parser.seek(start);
            if parser.entities_before(end).is_err() || parser.offset() != end {
                // Leave the other threads nothing to start on.
                self.next_chunk.store(self.cuts.len(), Ordering::Relaxed);
                return None;
            }
        }
    }
}

/// The first line after `offset` that looks like the start of a definition or a node.
fn likely_entity(source: &[u8], offset: usize) -> Option<usize> {
    let line_starts = memchr::memchr_iter(b'\n', source.get(offset..)?).map(|at| offset + at + 1);
    line_starts.into_iter().find(|&start| {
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
        plan.read(parser).is_some_and(|parser| parser.finish().is_ok())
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
