//! Reads the bodies of functions, on several threads if they are many.
//!
//! Each thread takes one run of bodies, so that nodes get the numbers that one thread would give.
//! The first has a shorter run, since it builds the module's metadata before it.

use irscore_bitstream::Block;
use irscore_builder::{Builder, Code, Options, Result, Share};
use irscore_ir::raw::{TypeId, map_on_threads};

use crate::reader::Reader;

/// A thread with less to read does not earn its start and the merging of its work.
const BYTES_PER_THREAD: usize = 256 << 10;

/// For this many bytes of the module's nodes, the first thread takes one byte less of bodies than a
/// helper. Measured on optimised C++ with debug info.
const NODE_BYTES_PER_BODY_BYTE: usize = 2;

/// A body that is yet to be read.
#[derive(Clone, Copy)]
struct Unread<'a> {
    function: usize,
    ty: TypeId,
    block: Block<'a>,
}

/// A helper, and the bodies that it has read.
type Done<'a> = (Reader<'a>, Vec<Code>);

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

        let bytes = blocks.iter().map(Block::byte_len).sum::<usize>();
        let (threads, _) = options.share_out(bytes, bytes / BYTES_PER_THREAD);
        let nodes = self.unread_metadata.map_or(0, |block| self.node_bytes(block));
        let done = match &runs(&unread, bytes, nodes / NODE_BYTES_PER_BODY_BYTE, threads)[..] {
            [] | [_] => self.end_head().map(|()| 0)?,
            runs => self.read_on_threads(runs)?,
        };
        unread[done..].iter().try_for_each(|body| self.define(body))
    }

    fn end_head(&mut self) -> Result<()> {
        self.catch_up().map(|()| self.tables.metadata.end_module())
    }

    fn define(&mut self, body: &Unread<'a>) -> Result<()> {
        let code = self.body(body.function, body.ty, body.block)?;
        self.builder.define_code(body.function, code);
        Ok(())
    }

    /// Gives the number of bodies that were read. If a helper meets an error, or anything that
    /// depends on other bodies, those are only the first run.
    fn read_on_threads(&mut self, runs: &[&[Unread<'a>]]) -> Result<usize> {
        let (mut own, mut done) = (Ok(0), None);
        let (mut helper, metadata) = (Some(self.helper(self.builder.fork())), self.unread_metadata);
        let jobs: [&mut (dyn FnMut() + Send); _] = [
            &mut || {
                own = self.end_head().and_then(|()| {
                    let first_node = self.tables.metadata.node_count;
                    runs[0].iter().try_for_each(|body| self.define(body)).map(|()| first_node)
                })
            },
            &mut || done = helper.take().and_then(|it| it.help(metadata, &runs[1..]).ok()),
        ];
        map_on_threads(jobs.into_iter(), 2, |job| job());
        let (first_node, Some(done)) = (own?, done) else { return Ok(runs[0].len()) };

        let helpers = || done.iter().map(|(helper, _)| helper);
        let spent: usize = helpers().map(|it| it.full_allowance() - it.allowance).sum();
        let nodes: u64 = helpers().map(|it| u64::from(it.tables.metadata.node_count)).sum();
        if spent > self.allowance || !self.tables.metadata.has_room_for(nodes) {
            return Ok(runs[0].len());
        }
        self.allowance -= spent;
        let (helpers, mut codes): (Vec<_>, Vec<_>) = done.into_iter().unzip();
        let adopt = |(helper, codes): (Self, _)| {
            let taken = first_node..self.tables.metadata.node_count;
            self.access_tags.absorb(helper.access_tags, first_node, taken.len() as u32);
            self.tables.metadata.node_count += helper.tables.metadata.node_count - first_node;
            self.float_atomics.extend(helper.float_atomics);
            self.must_tail_calls.extend(helper.must_tail_calls);
            self.has_orphans |= helper.has_orphans;
            Share { fork: helper.builder, codes, taken }
        };
        let shares =
            helpers.into_iter().zip(codes.iter_mut().map(Vec::as_mut_slice)).map(adopt).collect();
        self.builder.adopt(shares).expect("only globals and numbers of text can clash");
        for (body, code) in runs[1..].iter().copied().flatten().zip(codes.into_iter().flatten()) {
            self.builder.define_code(body.function, code);
        }
        Ok(runs.iter().map(|run| run.len()).sum())
    }

    fn helper(&self, builder: Builder<'a>) -> Self {
        Self::new(builder, self.tables.clone())
    }

    /// Outlines the module's `metadata`, and then shares `runs` with forks of this fork.
    fn help(
        mut self,
        metadata: Option<Block<'a>>,
        runs: &[&[Unread<'a>]],
    ) -> Result<Vec<Done<'a>>> {
        metadata.map_or(Ok(()), |block| self.outline(block))?;
        self.end_head()?;
        self.allowance = self.full_allowance();
        let mut helpers: Vec<_> =
            runs.iter().skip(1).map(|_| self.helper(self.builder.fork_again())).collect();
        helpers.push(self);
        let read = |(mut helper, run): (Self, &&[Unread<'a>])| {
            let codes = run.iter().map(|it| helper.body(it.function, it.ty, it.block));
            codes.collect::<Result<_>>().map(|codes| (helper, codes))
        };
        map_on_threads(helpers.into_iter().zip(runs), runs.len(), read).into_iter().collect()
    }
}

/// Shares out `bodies`, which take `bytes`, so that the threads end together though the first has
/// `handicap` more to read. Only its run may be empty.
fn runs<'r, 'a>(
    mut bodies: &'r [Unread<'a>],
    mut bytes: usize,
    mut handicap: usize,
    threads: usize,
) -> Vec<&'r [Unread<'a>]> {
    let mut runs = Vec::new();
    for left in (1..=threads).rev() {
        let share = ((bytes + handicap) / left).saturating_sub(handicap);
        let (mut count, mut taken) = (0, 0);
        while let Some(body) = bodies.get(count)
            && taken + body.block.byte_len() / 2 <= share
        {
            (count, taken) = (count + 1, taken + body.block.byte_len());
        }
        if count > 0 || runs.is_empty() {
            runs.push(&bodies[..count]);
        }
        (bodies, bytes, handicap) = (&bodies[count..], bytes - taken, 0);
    }
    runs
}
