//! Gives things short names.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use irscore_ir::raw::{SymbolId, Text};
use irscore_ir::{GlobalKind, Name};

use crate::draft::Draft;
use crate::error::Result;
use crate::{Editor, ExtraKind, Owner};

/// A name that is no longer than this is left alone.
const SHORT: usize = 3;

impl Editor<'_> {
    /// Calls globals `@f0` or `@g0` and types `%T0`, and gives local values numbers for names.
    ///
    /// To rename some of them, remove those [`Editor::extras`] that are [`ExtraKind::Name`]s.
    pub fn shorten_names(&mut self) -> Result {
        let globals = self.all_globals().map(|it| Owner::Global(self.global_id(it.symbol)));
        let extras = globals.chain([Owner::Module]).map(|owner| self.extras(owner));
        let mut names = extras.collect::<Result<Vec<_>>>()?.concat();
        names.retain(|extra| extra.kind() == ExtraKind::Name);
        self.remove_extras(&names)
    }

    /// A comdat that has the name of its global is renamed with it.
    pub(crate) fn rename_globals(&mut self, symbols: &[SymbolId]) {
        let arena = self.arena();
        let globals = self.all_globals().map(|it| arena.interned.names[it.symbol].to_bytes());
        let taken = globals.chain(arena.comdats.iter().map(|it| Cow::Borrowed(&*it.name)));
        let taken = taken.filter(|name| name.len() <= 12).map(Cow::into_owned).collect();
        let (mut functions, mut data) = (unused_names('f', &taken), unused_names('g', &taken));
        let mut renamed = HashMap::default();
        for &symbol in symbols {
            let Some(definition) = self.definition(symbol) else { continue };
            let is_function = self.arena().global(definition).kind == GlobalKind::Function;
            let new = if is_function { functions() } else { data() };
            let names = &mut self.interned().names;
            let old = names[symbol].clone();
            names.replace(symbol, Name::from_text(new.clone().into()));
            renamed.insert(old.to_bytes().into_owned(), new);
            self.on_undo(move |arena| arena.interned.names.replace(symbol, old));
        }
        self.update(
            |arena| &mut arena.comdats,
            |comdats| {
                for comdat in comdats {
                    if let Some(new) = renamed.remove(&*comdat.name) {
                        comdat.name = new.into();
                    }
                }
            },
        );
    }

    pub(crate) fn rename_types(&mut self) {
        let arena = self.arena();
        let structs = arena.interned.types.named.iter().filter(|it| !it.is_removed);
        let names = structs.map(|it| &it.name).chain(arena.type_aliases.iter().map(|it| &it.0));
        let taken = names.map(|it| it.to_bytes().into_owned()).collect();
        let mut next = unused_names('T', &taken);
        self.update(
            |arena| &mut arena.interned.types.named,
            |named| {
                for it in named.iter_mut().filter(|it| !it.is_removed && is_long(&it.name)) {
                    it.name = Name::from_text(next().into());
                }
            },
        );
    }
}

/// Whether a name is neither short, nor one of those that are given here.
pub(crate) fn is_long(name: &Name<'_>) -> bool {
    name.text().is_some_and(|text| text.len() > SHORT && !text[1..].iter().all(u8::is_ascii_digit))
}

fn unused_names(letter: char, taken: &HashSet<Vec<u8>>) -> impl FnMut() -> Vec<u8> {
    let names = (0u64..).map(move |number| format!("{letter}{number}").into_bytes());
    let mut names = names.filter(|name| !taken.contains(name));
    move || names.next().unwrap_or_default()
}

impl Draft {
    /// A block whose address is taken keeps its name: later functions cannot use its number.
    pub fn forget_names(&mut self) {
        self.parameters.iter_mut().for_each(|it| it.raw.name = Text::EMPTY);
        let addressed: HashSet<_> = self.addressed_blocks.iter().map(|&(_, block)| block).collect();
        let blocks = (0..).zip(&mut self.blocks).filter(|(at, _)| !addressed.contains(at));
        blocks.for_each(|(_, it)| it.name = Text::EMPTY);
        self.instructions.iter_mut().for_each(|it| it.name = Text::EMPTY);
    }
}
