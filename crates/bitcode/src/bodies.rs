//! Reads the bodies of functions, on several threads if they are many.
//!
//! Each thread takes one run of bodies, so that nodes get the numbers that one thread would give.

use irscore_bitstream::Block;
use irscore_builder::{Code, Options, Result};
use irscore_ir::raw::{TypeId, map_on_threads};

use crate::reader::Reader;

/// A thread with less to read does not earn its start and the merging of its work.
const BYTES_PER_THREAD: usize = 256 << 10;

/// A body that is yet to be read.
#[derive(Clone, Copy)]
struct Unread<'a> {
    function: usize,
    ty: TypeId,
    block: Block<'a>,
}

impl<'a> Reader<'a> {
    /// Reads `blocks` as the bodies of the functions at these positions.
    pub fn bodies(
        &mut self,
        functions: &[usize],
        blocks: &[Block<'a>],
        options: &Options,
    ) -> Result<()> {
        let (wanted, found) = (functions.len(), blocks.len());
        require!(wanted == found, "{wanted} functions are defined, but {found} have a body");
        let unread = functions.iter().zip(blocks).map(|(&function, &block)| Unread {
            function,
            ty: self.builder.arena.functions[function].global.value_type,
            block,
        });
        let unread: Vec<_> = unread.collect();
        self.tables.metadata.end_module();

        let bytes = blocks.iter().map(size).sum::<usize>();
        let (threads, _) = options.share_out(bytes, bytes / BYTES_PER_THREAD);
        let mut read = 0;
        let mut run_of = |body: &Unread| {
            read += size(&body.block);
            (read - size(&body.block) / 2) / (bytes / threads + 1)
        };
        let runs: Vec<_> = unread.iter().map(&mut run_of).collect();
        let mut rest = &unread[..];
        let runs = runs.chunk_by(|a, b| a == b).filter_map(|run| rest.split_off(..run.len()));
        let runs: Vec<_> = runs.collect();
        let done = if runs.len() > 1 { self.read_on_threads(&runs)? } else { 0 };
        unread[done..].iter().try_for_each(|body| self.define(body))
    }

    fn define(&mut self, body: &Unread<'a>) -> Result<()> {
        let code = self.body(body.function, body.ty, body.block)?;
        self.builder.define_code(body.function, code);
        Ok(())
    }

    /// Gives the number of bodies that were read. If a helper meets an error, or anything that
    /// depends on other bodies, those are only the first run.
    fn read_on_threads(&mut self, runs: &[&[Unread<'a>]]) -> Result<usize> {
        let (first_node, allowance) = (self.tables.metadata.node_count, self.allowance);
        let fork = |_| {
            let mut helper = Reader::new(self.builder.fork(), self.tables.clone());
            helper.allowance = allowance;
            helper
        };
        let mut helpers: Vec<_> = runs[1..].iter().map(fork).collect();
        let readers: Vec<_> = [&mut *self].into_iter().chain(&mut helpers).zip(runs).collect();
        let mut results = map_on_threads(readers.into_iter(), runs.len(), |(reader, run)| {
            run.iter()
                .map(|it| reader.body(it.function, it.ty, it.block))
                .collect::<Result<Vec<Code>>>()
        });
        for (body, code) in runs[0].iter().zip(results.remove(0)?) {
            self.builder.define_code(body.function, code);
        }
        let spent: usize = helpers.iter().map(|it| allowance - it.allowance).sum();
        let nodes: u64 = helpers.iter().map(|it| u64::from(it.tables.metadata.node_count)).sum();
        let fits = spent <= self.allowance && self.tables.metadata.has_room_for(nodes);
        let results = results.into_iter().collect::<Result<Vec<_>>>();
        let Some(results) = results.ok().filter(|_| fits) else { return Ok(runs[0].len()) };

        self.allowance -= spent;
        for ((helper, mut codes), run) in helpers.into_iter().zip(results).zip(&runs[1..]) {
            let count = &mut self.tables.metadata.node_count;
            self.builder.adopt_codes(helper.builder, &mut codes, first_node..*count, runs.len());
            self.access_tags.absorb(helper.access_tags, first_node, *count - first_node);
            *count += helper.tables.metadata.node_count - first_node;
            self.float_atomics.extend(helper.float_atomics);
            self.must_tail_calls.extend(helper.must_tail_calls);
            self.has_orphans |= helper.has_orphans;
            for (body, code) in run.iter().zip(codes) {
                self.builder.define_code(body.function, code);
            }
        }
        Ok(runs.iter().map(|run| run.len()).sum())
    }
}

/// In bytes.
fn size(block: &Block) -> usize {
    ((block.bits().end - block.bits().start) / 8) as usize
}
