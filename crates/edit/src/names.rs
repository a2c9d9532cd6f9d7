//! Gives things short names.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use irscore_ir::raw::{Arena, SymbolId, Text, TypeId};
use irscore_ir::{GlobalKind, Name};

use crate::draft::Draft;
use crate::error::Result;
use crate::journal::Risk;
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

    /// Gives a short name to each value, block and type that has only a number.
    #[doc(hidden)]
    pub fn name_numbered(&mut self) -> Result {
        let defined = self.module().functions().filter(|it| !it.is_declaration());
        let defined: Vec<_> = defined.map(|it| (it.index(), ())).collect();
        self.operation(|editor| {
            editor.rename_types(|name| name.text().is_none());
            editor.edit_functions(defined, |draft, editor, _| {
                draft.name_numbered(editor.module.arena_mut());
                Ok(())
            })
        })
    }

    /// A comdat that has the name of its global is renamed with it.
    pub(crate) fn rename_globals(&mut self, symbols: &[SymbolId]) {
        let arena = self.arena();
        let globals = self.all_globals().map(|it| arena.interned.names[it.symbol].to_bytes());
        let taken = globals.chain(arena.comdats.iter().map(|it| Cow::Borrowed(&*it.name)));
        let taken = taken.filter(|name| name.len() <= 12).map(Cow::into_owned).collect();
        let (mut functions, mut data) = (unused_names('f', &taken), unused_names('g', &taken));
        let (mut others, mut renamed) = (Vec::new(), HashMap::default());
        for &symbol in symbols {
            let Some(definition) = self.definition(symbol) else { continue };
            let is_function = arena.global(definition).kind == GlobalKind::Function;
            let new = if is_function { functions() } else { data() };
            others.push((symbol, Name::from_text(new.clone().into())));
            renamed.insert(arena.interned.names[symbol].to_bytes().into_owned(), new);
        }
        self.toggle(Risk::Nothing, move |arena| {
            for (symbol, name) in &mut others {
                *name = arena.interned.names.replace(*symbol, name.clone());
            }
        });
        self.update(
            Risk::Nothing,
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

    pub(crate) fn rename_types(&mut self, goes: fn(&Name<'_>) -> bool) {
        let arena = self.arena();
        let structs = arena.interned.types.named.iter().filter(|it| !it.is_removed);
        let names = structs.map(|it| &it.name).chain(arena.type_aliases.iter().map(|it| &it.0));
        let taken = names.map(|it| it.to_bytes().into_owned()).collect();
        let mut next = unused_names('T', &taken);
        self.update(
            Risk::Nothing,
            |arena| &mut arena.interned.types.named,
            |named| {
                for it in named.iter_mut().filter(|it| !it.is_removed && goes(&it.name)) {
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
    /// The entry needs no label, unless a phi names it.
    fn name_numbered(&mut self, arena: &mut Arena<'_>) {
        let is_entry_named = self.instructions.iter().any(|it| it.incoming().any(|it| it.1 == 0));
        let results = self.instructions.iter_mut().filter(|it| it.ty != TypeId::VOID);
        let parameters = self.parameters.iter_mut().map(|it| &mut it.raw.name);
        let values: Vec<_> = parameters.chain(results.map(|it| &mut it.name)).collect();
        let blocks: Vec<_> = self.blocks.iter_mut().map(|it| &mut it.name).collect();
        let taken: HashSet<_> =
            values.iter().chain(&blocks).map(|it| arena.bytes(**it).to_vec()).collect();

        let mut give = |places: Vec<&mut Text>, names: &mut dyn Iterator<Item = String>| {
            let names = names.map(String::into_bytes).filter(|it| !taken.contains(it));
            let unnamed = places.into_iter().filter(|it| it.is_empty());
            unnamed.zip(names).for_each(|(place, name)| *place = arena.text(name.into()));
        };
        give(values, &mut ('a'..='z').map(String::from).chain((0u64..).map(|it| format!("v{it}"))));
        let skipped = usize::from(!is_entry_named);
        give(
            blocks.into_iter().skip(skipped).collect(),
            &mut (skipped..).map(|it| format!("b{it}")),
        );
    }

    /// A block whose address is taken keeps its name: later functions cannot use its number.
    pub fn forget_names(&mut self) {
        self.parameters.iter_mut().for_each(|it| it.raw.name = Text::EMPTY);
        let addressed: HashSet<_> = self.addressed_blocks.iter().map(|&(_, block)| block).collect();
        let blocks = (0..).zip(&mut self.blocks).filter(|(at, _)| !addressed.contains(at));
        blocks.for_each(|(_, it)| it.name = Text::EMPTY);
        self.instructions.iter_mut().for_each(|it| it.name = Text::EMPTY);
    }
}
