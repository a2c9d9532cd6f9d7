//! What waits for the end of the input.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use irscore_debug_info::{DebugFault, Effect, strip_unless_usable};
use irscore_ir::{Form, Location, Module, Note, Span};

use crate::limits::{MAX_IDS, MAX_LOOSE_NODES, MAX_NOTES};
use crate::{Builder, Failure, Result, upgrade, use_orders};

impl<'a> Builder<'a> {
    /// Gives the module as the release's reader leaves it.
    pub fn finish(mut self) -> Result<Module<'a>> {
        self.check_size()?;
        self.check_definitions()?;
        self.check_structs_end()?;
        self.check_equivalents()?;
        self.arena.metadata.seal();
        self.merge_named_metadata();
        self.merge_groups()?;
        use_orders::check(&mut self)?;
        upgrade::apply(&mut self)?;
        self.note_newer_field();
        if let Some(DebugFault { span, message, effect }) =
            strip_unless_usable(&mut self.arena, self.has_foreign_syntax)
        {
            ensure!(effect != Effect::Refuses, span, "{message}");
            if !self.is_full() && self.arena.form == Form::Text {
                return Err(Failure::of_summary());
            }
            self.note(
                span,
                format!("{message}, so what LLVM does with the debug info is not known"),
            );
        }
        use_orders::drop_stale(&mut self.arena);
        self.into_module()
    }

    fn check_size(&self) -> Result<()> {
        let interned = &self.arena.interned;
        let counts = [
            interned.types.table.items().len(),
            interned.constants.table.items().len(),
            interned.strings.items().len(),
            interned.attributes.lists.items().len(),
            interned.leaves.items().len(),
        ];
        let loose_nodes = self.arena.metadata.loose.nodes.len();
        if counts.iter().any(|&count| count >= MAX_IDS) || loose_nodes >= MAX_LOOSE_NODES {
            return unsupported!(
                Span::default(),
                "the module has too many distinct types, constants or nodes"
            );
        }
        Ok(())
    }

    /// The first use of a type, a comdat or a global that has no definition, and which it is.
    /// An intrinsic needs none.
    pub fn first_undefined(&self) -> Option<(Span, &'static str)> {
        let types = self.undefined_structs.iter().flatten().map(|&span| (span, "type"));
        let comdats = self.arena.comdats.iter().filter(|it| it.selection.is_none());
        let globals = self.undefined_symbols().filter(|&it| self.intrinsic_name(it).is_none());
        let globals = globals.map(|symbol| (self.first_mention(symbol), "value"));
        types.chain(comdats.map(|it| (it.span, "comdat in"))).chain(globals).min()
    }

    fn check_definitions(&self) -> Result<()> {
        ensure!(!self.has_undefined_nodes(), Span::default(), "use of undefined metadata");
        self.first_undefined().map_or(Ok(()), |(span, what)| self.undefined(what, span))
    }

    /// A name that is defined again gains the new nodes.
    fn merge_named_metadata(&mut self) {
        let mut positions = HashMap::<_, usize>::default();
        let merged = &mut self.arena.metadata.named;
        for named in std::mem::take(merged) {
            match positions.entry(named.name.clone()) {
                Entry::Occupied(first) => merged[*first.get()].nodes.extend(named.nodes),
                Entry::Vacant(new) => {
                    new.insert(merged.len());
                    merged.push(named);
                }
            }
        }
    }

    fn into_module(self) -> Result<Module<'a>> {
        let mut arena = self.arena;
        let mut notes: Vec<_> =
            self.notes.into_iter().map(|(message, span)| (span, message)).collect();
        notes.sort_unstable();
        notes.truncate(MAX_NOTES);
        if let Some((span, message)) = notes.first().filter(|_| self.options.strict) {
            return unsupported!(*span, "{message}");
        }
        let locate = |(span, message)| Note::new(Location::of(span, arena.source), message);
        arena.notes = notes.into_iter().map(locate).collect();
        Ok(Module::from_arena(arena))
    }
}
