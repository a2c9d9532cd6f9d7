//! Lets several threads build one module.
//!
//! Each thread gets a fork of the builder, which knows the same types, constants and names by the
//! same ids. What it adds is then translated to the ids of the first, and moved there.

mod codes;
mod translation;

use irscore_ir::raw::{Arena, Definition, map_on_threads};

pub(crate) use translation::Shared;
use translation::Translation;

use crate::Builder;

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

    /// Takes in what `forks` built, in the order of the spans. Gives up if two builders define one
    /// name, or disagree on its type.
    pub fn merge(&mut self, forks: Vec<Self>) -> Option<()> {
        self.arena.helper_threads = forks.len();
        for mut fork in forks {
            let map = Translation::new(self, &fork)?;
            translate_in_bulk(&mut fork.arena, &map, 1 + self.arena.helper_threads);
            self.absorb(fork, &map)?;
        }
        self.arena.functions.sort_by_cached_key(|it| it.global.span);
        self.arena.data.sort_by_key(|global| global.span);
        self.arena.directives.sort_by_key(|directive| directive.span());
        self.arena.metadata.named.sort_by_key(|named| named.span);
        self.arena.index_definitions();
        self.is_out_of_order = false;
        Some(())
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

/// Translates the functions and the entries of nodes, which are nearly all that a fork holds.
fn translate_in_bulk(fork: &mut Arena<'_>, map: &Translation, threads: usize) {
    const FUNCTIONS_PER_PARCEL: usize = 128;
    const ENTRIES_PER_PARCEL: usize = 64 << 10;
    fork.metadata.seal();
    let pools = fork.metadata.numbered.iter_mut().chain([&mut fork.metadata.loose]);
    let entries = pools.flat_map(|pool| pool.entries.chunks_mut(ENTRIES_PER_PARCEL));
    let functions = fork.functions.chunks_mut(FUNCTIONS_PER_PARCEL).map(|it| (it, &mut [][..]));
    let parcels: Vec<_> = functions.chain(entries.map(|it| (&mut [][..], it))).collect();
    map_on_threads(parcels.into_iter(), threads, |(functions, entries)| {
        functions.iter_mut().for_each(|it| map.function(it));
        entries.iter_mut().for_each(|it| *it = map.entry(*it));
    });
}
