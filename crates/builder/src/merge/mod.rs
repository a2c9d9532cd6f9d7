//! Lets several threads build one module.
//!
//! Each thread gets a fork of the builder, which knows the same types, constants and names by the
//! same ids. What it adds is then translated to the ids of the first, and moved there.

mod translation;

use std::ops::Range;

use irscore_ir::raw::{Arena, Definition, Entry, Function, map_on_threads};

pub(crate) use translation::Shared;
use translation::Translation;

use crate::{Builder, Code};

/// What one thread has built.
pub struct Share<'c, 'a> {
    /// Its builder.
    pub fork: Builder<'a>,
    /// The bodies that it read for functions that were already declared.
    pub codes: &'c mut [Code],
    /// The numbers of nodes that others have taken too. From their start, its own move to their end.
    pub taken: Range<u32>,
}

impl<'a> Builder<'a> {
    /// An empty builder that knows this one's types, constants and names by the same ids.
    pub fn fork(&self) -> Self {
        let Arena { source, form, ref interned, ref header, .. } = self.arena;
        let mut fork = Self::new(source, form, &self.options);
        (fork.arena.interned, fork.arena.header) = (interned.clone(), header.clone());
        fork.first_mentions = self.first_mentions.clone();
        fork.undefined_structs = self.undefined_structs.clone();
        (fork.shared, fork.is_out_of_order) = (Shared::of(interned), true);
        fork
    }

    /// A copy of this fork's tables, whose work the first builder can adopt in the same way.
    pub fn fork_again(&self) -> Self {
        Self { shared: self.shared, ..self.fork() }
    }

    /// Takes in what `forks` built, in the order of the spans, unless [`Self::adopt`] gives up.
    pub fn merge(&mut self, forks: Vec<Self>) -> Option<()> {
        let shares = forks.into_iter().map(|fork| Share { fork, codes: &mut [], taken: 0..0 });
        self.adopt(shares.collect())?;
        self.arena.functions.sort_by_cached_key(|it| it.global.span);
        self.arena.data.sort_by_key(|global| global.span);
        self.arena.directives.sort_by_key(|directive| directive.span());
        self.arena.metadata.named.sort_by_key(|named| named.span);
        self.arena.index_definitions();
        self.is_out_of_order = false;
        Some(())
    }

    /// Gives what each fork built this builder's ids, and takes over all but the codes. Gives up if
    /// two builders define one name, or disagree on its type.
    pub fn adopt(&mut self, mut shares: Vec<Share<'_, 'a>>) -> Option<()> {
        self.arena.helper_threads = shares.len();
        let (mut maps, mut loose_nodes) = (Vec::new(), self.arena.metadata.loose.nodes.len());
        for Share { fork, taken, .. } in &mut shares {
            maps.push(Translation::new(self, fork, loose_nodes, taken.clone())?);
            loose_nodes += fork.arena.metadata.loose.nodes.len();
            fork.arena.metadata.renumber(taken.len() as u32);
            fork.arena.metadata.seal();
        }
        translate_in_bulk(&mut shares, &maps);
        shares.into_iter().zip(&maps).try_for_each(|(share, map)| self.absorb(share.fork, map))
    }

    /// Translates the rest of a fork, and moves it all.
    fn absorb(&mut self, mut fork: Self, map: &Translation) -> Option<()> {
        self.node_numbers.absorb(&fork.node_numbers)?;
        fork.arena.data.iter_mut().for_each(|global| map.global(global));
        for global in fork.arena.functions.iter().map(|it| &it.global).chain(&fork.arena.data) {
            // Any definition will do until the globals are in order.
            let symbol = &mut self.arena.interned.symbols[global.symbol.index()];
            symbol.definition.replace(Definition::Data(0)).is_none().then_some(())?;
        }
        self.arena.functions.append(&mut fork.arena.functions);
        self.arena.data.append(&mut fork.arena.data);
        self.arena.directives.append(&mut fork.arena.directives);

        let (mine, theirs) = (&mut self.arena.metadata, &mut fork.arena.metadata);
        mine.adopt_numbered(theirs);
        for node in &theirs.loose.nodes {
            mine.loose.push(*node, theirs.loose.entries_of(node));
        }
        theirs
            .named
            .iter_mut()
            .flat_map(|named| &mut named.nodes)
            .for_each(|id| *id = map.node(*id));
        mine.named.append(&mut theirs.named);

        for (number, mut group) in fork.groups {
            if self.groups.get(&number).is_none_or(|other| other.start < group.start) {
                group.set = map.attribute_set(group.set);
                self.groups.insert(number, group);
            }
        }
        self.has_foreign_syntax |= fork.has_foreign_syntax;
        self.arena.has_newer_syntax |= fork.arena.has_newer_syntax;
        self.arena.skipped = self.arena.skipped.take().or(fork.arena.skipped.take());
        fork.first_newer_field.into_iter().for_each(|name| self.newer_field(name));
        fork.notes.into_iter().for_each(|(message, span)| self.note(span, message));
        Some(())
    }
}

/// Translates the code and the entries of nodes, which are nearly all that the forks hold.
fn translate_in_bulk(shares: &mut [Share<'_, '_>], maps: &[Translation]) {
    const FUNCTIONS_PER_PARCEL: usize = 64;
    const ENTRIES_PER_PARCEL: usize = 64 << 10;
    enum Parcel<'p> {
        Functions(&'p mut [Function]),
        Codes(&'p mut [Code]),
        Entries(&'p mut [Entry]),
    }
    let mut parcels = Vec::new();
    for (Share { fork, codes, .. }, map) in shares.iter_mut().zip(maps) {
        let Arena { functions, metadata, .. } = &mut fork.arena;
        let pools = metadata.numbered.iter_mut().chain([&mut metadata.loose]);
        let entries = pools.flat_map(|pool| pool.entries.chunks_mut(ENTRIES_PER_PARCEL));
        let all = (functions.chunks_mut(FUNCTIONS_PER_PARCEL).map(Parcel::Functions))
            .chain(codes.chunks_mut(FUNCTIONS_PER_PARCEL).map(Parcel::Codes))
            .chain(entries.map(Parcel::Entries));
        parcels.extend(all.map(|parcel| (parcel, map)));
    }
    map_on_threads(parcels.into_iter(), 1 + maps.len(), |(parcel, map)| match parcel {
        Parcel::Functions(functions) => functions.iter_mut().for_each(|it| map.function(it)),
        Parcel::Codes(codes) => codes.iter_mut().for_each(|it| map.code(it)),
        Parcel::Entries(entries) => entries.iter_mut().for_each(|it| *it = map.entry(*it)),
    });
}
