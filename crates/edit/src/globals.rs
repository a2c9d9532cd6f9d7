//! Removing globals, and taking their definitions away.

use foldhash::{HashMap, HashSet};
use irscore_ir::raw::{
    Body, ConstantData, ConstantId, Definition, DllStorage, Function, Global, NodeId, Parameter,
    SymbolId, Text, Traits, TypeData,
};
use irscore_ir::{GlobalKind, Linkage, Name, Properties, Property, Span};

use crate::constants::{self, reserved_name};
use crate::error::Result;
use crate::ids::{Numbering, Serial, Serials};
use crate::journal::Change;
use crate::references::for_each_global;
use crate::{Editor, FunctionId, GlobalId};

/// # Globals
///
/// ```
/// # use irscore::edit::Editor;
/// # let options = irscore::Options::new().level(irscore::Level::Full);
/// let source = b"@g = global i32 7
///     @llvm.used = appending global [1 x ptr] [ptr @g]
///     define ptr @f() { ret ptr @g }";
/// let mut editor = Editor::new(irscore::parse(source, &options)?)?;
/// let g = editor.id(editor.module().globals().next().unwrap());
///
/// editor.remove_globals(&[g])?;
/// assert_eq!(editor.text()?.trim_ascii(), b"define ptr @f() {\n  ret ptr null\n}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Editor<'_> {
    /// Removes functions, variables, aliases and ifuncs.
    ///
    /// Their direct calls go too, and so do their aliases and their entries in `llvm.used` and its
    /// kin. Every other use becomes null.
    pub fn remove_globals(&mut self, globals: &[GlobalId]) -> Result {
        if globals.is_empty() {
            return Ok(());
        }
        let mut doomed: HashSet<_> = self.symbols(globals)?.into_iter().collect();
        doomed.extend(self.aliases_of(doomed.iter().copied()));
        self.operation(|editor| {
            let interned = editor.interned();
            let zeros = doomed.iter().map(|&symbol| {
                let ty = interned.constants[interned.symbols[symbol.index()].address].ty;
                (symbol, constants::zero(interned, ty))
            });
            let zeros = zeros.collect();
            editor.take_out(&doomed);
            editor.remove_calls_of(&doomed)?;
            editor.substitute(&Vec::from_iter(doomed), zeros)
        })
    }

    /// Takes the bodies from functions, and the initializers from variables.
    ///
    /// An alias or an ifunc cannot be declared, nor stand for a declaration. It goes, and its uses
    /// name its target instead. `llvm.used` and its kin go too.
    pub fn make_declarations(&mut self, globals: &[GlobalId]) -> Result {
        let mut symbols = self.symbols(globals)?;
        symbols.extend(self.aliases_of(symbols.iter().copied()));
        self.operation(|editor| {
            let (mut targets, mut lists, mut addressed) =
                (HashMap::default(), Vec::new(), Vec::new());
            for symbol in symbols {
                match editor.definition(symbol) {
                    Some(Definition::Function(at)) => {
                        let has_addresses =
                            editor.arena().functions[at as usize].body.rarities.is_some();
                        addressed.extend(has_addresses.then_some(symbol));
                        editor.declare_function(at as usize);
                    }
                    Some(Definition::Data(at)) => {
                        let global = &editor.arena().data[at as usize];
                        if global.kind != GlobalKind::Variable {
                            targets.insert(symbol, global.operands[0]);
                        } else if global.linkage == Linkage::Appending && editor.is_reserved(symbol)
                        {
                            lists.push(editor.global_id(symbol));
                        } else if !global.operands.is_empty() {
                            editor.replace_datum(at as usize, declaration(global));
                        }
                    }
                    None => {}
                }
            }
            editor.take_out(&targets.keys().copied().collect());
            addressed.extend(targets.keys());
            editor.substitute(&addressed, targets)?;
            editor.remove_globals(&lists)
        })
    }

    /// Keeps the bodies of these functions and declares what they name, as llvm-extract does.
    /// Everything else goes.
    pub fn extract_functions(&mut self, functions: &[FunctionId]) -> Result {
        let kept: Vec<_> = functions.iter().map(|&it| it.into()).collect();
        let symbols: HashSet<_> = self.symbols(&kept)?.into_iter().collect();
        let others = self.all_globals().map(|it| it.symbol).filter(|it| !symbols.contains(it));
        let others: Vec<_> = others.map(|symbol| self.global_id(symbol)).collect();
        self.operation(|editor| {
            editor.make_declarations(&others)?;
            editor.remove_globals(&editor.globals_unreached_from(kept))?;
            editor.sweep()
        })
    }

    /// Declares a function that is like `model`, unless a global of this name is there.
    pub(crate) fn declare(&mut self, name: Vec<u8>, model: &Global) -> SymbolId {
        let interned = self.interned();
        let pointer = interned.constants[interned.symbols[model.symbol.index()].address].ty;
        let symbol = interned.symbol(Name::from_text(name.into()), pointer);
        let types = interned.types.signature(model.value_type).map_or(&[][..], |it| it.1);
        let parameter = |&ty| Parameter { ty, name: Text::EMPTY, span: Span::default() };
        let parameters = types.iter().map(parameter).collect();
        if self.definition(symbol).is_none() {
            let global = Global { symbol, span: Span::default(), ..declaration(model) };
            let new =
                Function { global, header: Span::default(), parameters, body: Body::default() };
            self.make(Change::PutIn(vec![(self.arena().functions.len(), new)], Vec::new()));
        }
        symbol
    }

    fn symbols(&self, globals: &[GlobalId]) -> Result<Vec<SymbolId>> {
        globals.iter().map(|&id| self.find(id).map(|_| id.symbol)).collect()
    }

    pub(crate) fn all_globals(&self) -> impl Iterator<Item = &Global> {
        self.arena().data.iter().chain(self.arena().functions.iter().map(|it| &it.global))
    }

    pub(crate) fn is_reserved(&self, symbol: SymbolId) -> bool {
        reserved_name(&self.arena().interned, symbol).is_some()
    }

    /// The aliases and ifuncs that rest on one of `symbols`, however indirectly.
    fn aliases_of(&self, symbols: impl Iterator<Item = SymbolId>) -> Vec<SymbolId> {
        let mut pending: Vec<_> = symbols.collect();
        let (mut seen, mut found) = (HashSet::from_iter(pending.iter().copied()), Vec::new());
        while !pending.is_empty() {
            for global in self
                .positions_of_users(std::mem::take(&mut pending))
                .1
                .iter()
                .map(|&at| &self.arena().data[at])
            {
                let mut rests_on_one = false;
                if global.kind != GlobalKind::Variable {
                    for_each_global(self.arena(), [global.operands[0]], |it| {
                        rests_on_one |= seen.contains(&it)
                    });
                }
                pending
                    .extend((rests_on_one && seen.insert(global.symbol)).then_some(global.symbol));
            }
            found.extend(&pending);
        }
        found
    }

    fn declare_function(&mut self, position: usize) {
        let old = &self.arena().functions[position];
        if old.body.blocks.is_empty() {
            return;
        }
        let mut global = declaration(&old.global);
        global.attachments.clear();
        let mut parameters = old.parameters.clone();
        parameters.iter_mut().for_each(|it| it.name = Text::EMPTY);
        let old_serials = self.serials_of(global.symbol);
        let serials = Serials {
            version: Serial::fresh(),
            signature: old_serials.signature,
            parameters: Numbering::clone(&old_serials.parameters),
            ..Serials::default()
        };
        let new = Function { global, header: old.header, parameters, body: Body::default() };
        self.replace_function(position, new, serials);
    }

    pub(crate) fn remove_calls_of(&mut self, callees: &HashSet<SymbolId>) -> Result {
        let (mut calls, constants) = (Vec::new(), &self.arena().interned.constants);
        for function in self
            .positions_of_users(callees.iter().copied())
            .0
            .iter()
            .filter_map(|&at| self.module().function(at))
        {
            let callee = |at| constants.symbol(function.body().call(at)?.callee.pack().constant()?);
            let own = function
                .instructions()
                .filter(|it| callee(it.index()).is_some_and(|it| callees.contains(&it)));
            calls.extend(own.map(|it| self.id(it)));
        }
        self.remove_instructions(&calls)
    }

    /// Drops the entries of `llvm.used`, `llvm.global_ctors` and their kin whose global is gone.
    pub(crate) fn drop_dead_entries(&mut self, list: &mut Global) {
        if !self.is_reserved(list.symbol) {
            return;
        }
        let arena = self.arena();
        let is_live = |entry: &ConstantId| {
            let constants = &arena.interned.constants;
            let subject = match (constants[*entry].data, constants.operands(*entry)) {
                (ConstantData::Aggregate(_), &[_priority, function, _key]) => function,
                _ => *entry,
            };
            let mut is_live = false;
            for_each_global(arena, [subject], |_| is_live = true);
            is_live
        };
        let entries = arena.interned.constants.operands(list.operands[0]);
        let entries: Vec<_> = entries.iter().copied().filter(is_live).collect();
        self.set_list(list, &entries);
    }

    /// Makes an array as long as these entries are.
    pub(crate) fn set_list(&mut self, list: &mut Global, entries: &[ConstantId]) {
        let types = &mut self.interned().types;
        let TypeData::Array { element, .. } = types[list.value_type] else { return };
        let ty = types.intern(TypeData::Array { len: entries.len() as u64, element });
        list.value_type = ty;
        list.operands[0] = constants::fold(self.module.arena_mut(), |it| it.aggregate(ty, entries));
    }

    /// Removes those of `llvm.used` and its kin that have no entries left.
    pub(crate) fn remove_empty_lists(&mut self) -> Result {
        let lists = self.arena().data.iter().filter(|it| it.linkage == Linkage::Appending);
        let is_empty = |it: &&Global| {
            matches!(self.arena().interned.types[it.value_type], TypeData::Array { len: 0, .. })
        };
        let empty = lists.filter(is_empty).map(|it| it.symbol).filter(|&it| self.is_reserved(it));
        self.remove_globals(&empty.map(|symbol| self.global_id(symbol)).collect::<Vec<_>>())
    }

    /// Takes `!associated` from the globals for which it is one of these nodes.
    pub(crate) fn drop_associations(&mut self, nodes: &HashSet<NodeId>) -> Result {
        let holders = self
            .all_globals()
            .filter(|it| it.attachments.iter().any(|it| nodes.contains(&it.node)));
        let holders: Vec<_> = holders.map(|it| self.global_id(it.symbol)).collect();
        let extras = holders.iter().flat_map(|&it| self.extras(it.into()).unwrap_or_default());
        let associations: Vec<_> = extras.filter(|&it| self.name_of(it) == "associated").collect();
        self.remove_extras(&associations)
    }
}

/// A global without its definition, and without what only a definition can have.
fn declaration(global: &Global) -> Global {
    let mut new =
        Global { linkage: Linkage::External, comdat: None, operands: Vec::new(), ..global.clone() };
    let operands = Properties::of(&[Property::Prefix, Property::Prologue, Property::Personality]);
    new.properties = new.properties.difference(operands);
    let dll_storage = global.traits().dll_storage.filter(|&it| it == DllStorage::Import);
    new.set_traits(Traits { dll_storage, ..global.traits() });
    new
}
