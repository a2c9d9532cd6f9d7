//! Takes in the bodies that a fork read for functions that were already declared.

use std::ops::Range;

use irscore_ir::raw::map_on_threads;

use super::translate_in_bulk;
use super::translation::Translation;
use crate::{Builder, Code};

impl Builder<'_> {
    /// A copy of this fork's tables, whose work the first builder can adopt in the same way.
    pub fn fork_again(&self) -> Self {
        Self { shared: self.shared, ..self.fork() }
    }

    /// Gives `codes` and the nodes of `fork` this builder's ids, and takes over those nodes.
    ///
    /// Both builders have numbered nodes from the start of `taken`, so those of the fork now follow
    /// its end. The fork has made no symbols.
    pub fn adopt_codes(
        &mut self,
        mut fork: Self,
        codes: &mut [Code],
        taken: Range<u32>,
        threads: usize,
    ) {
        const CODES_PER_PARCEL: usize = 128;
        let mut map = Translation::new(self, &fork).expect("only symbols can disagree");
        fork.arena.metadata.renumber(taken.len() as u32);
        map.taken_numbers = taken;
        translate_in_bulk(&mut fork.arena, &map, threads);
        map_on_threads(codes.chunks_mut(CODES_PER_PARCEL), threads, |parcel| {
            for code in parcel {
                map.body(&mut code.body);
                map.attachments(&mut code.attachments);
                code.parameter_names.iter_mut().for_each(|name| *name = map.text(*name));
            }
        });
        self.arena.helper_threads += 1;
        self.absorb(fork, &map).expect("only globals and numbers of text can clash");
    }
}
