//! Declarations of intrinsics: their attributes, their names, and which of them exist.

use foldhash::{HashMap, HashSet};
use irscore_ir::Version::*;
use irscore_ir::raw::{
    AttributeListId, Call, Constant, ConstantData, ConstantId, Function, Slot, SymbolId, TypeData,
    TypeId,
};
use irscore_ir::tables::features;
use irscore_ir::tables::intrinsic::{self, Intrinsic};
use irscore_ir::{Name, Span};

use super::calls::{self, CallEdit, Redirect, Redirects};
use super::declare::Declaration;
use super::lowered::Lowering;
use super::old_forms::{self, Change, Remake};
use super::retired::Recipe;
use super::{amdgpu, debug_calls, lifetime};
use crate::{Builder, Result};

const PREFIX: &[u8] = b"llvm.";

/// A function that is called `llvm.something`, as it is declared or else as it is called.
#[derive(Clone, Copy)]
struct Written {
    symbol: SymbolId,
    ty: TypeId,
    span: Span,
    /// Its position among the functions, unless it is undeclared.
    position: Option<usize>,
}

/// What becomes of something [`Written`].
enum Upgrade {
    /// It stays, with LLVM's attributes if it has any for it.
    Keep(Option<AttributeListId>),
    /// It gives way to a successor, or to none, and its calls are edited.
    Replace(Option<Declaration>, CallEdit),
}

/// Brings every intrinsic and its calls to the form that the release leaves them in.
pub(super) fn settle(builder: &mut Builder<'_>) -> Result<()> {
    let has_records = builder.arena.functions.iter().any(|it| !it.body.records.is_empty());
    let all = [undeclared(builder)?, declared(builder)].concat();
    // llvm-reduce 19 and 20 keep the form that the input has.
    let uses_records =
        builder.version() >= V21 || (builder.has(features::DEBUG_RECORDS) && has_records);
    let mut planner = Planner { builder, uses_records, called: None, names: HashMap::default() };
    let mut leaving = Vec::new();
    for written in all {
        match (planner.upgrade(written)?, written.position) {
            (Upgrade::Replace(successor, edit), _) => leaving.push((written, successor, edit)),
            (Upgrade::Keep(attributes), Some(position)) => {
                let global = &mut planner.builder.arena.functions[position].global;
                global.attributes = attributes.unwrap_or(global.attributes);
            }
            (Upgrade::Keep(attributes), None) => {
                let Written { symbol, ty, span, .. } = written;
                let name = planner.builder.arena.interned.names[symbol].to_bytes().into_owned();
                let attributes = attributes.unwrap_or(AttributeListId::EMPTY);
                let declaration = Declaration { name, ty, attributes, convention: None, span };
                leaving.push((written, Some(declaration), CallEdit::None));
            }
        }
    }
    if leaving.is_empty() { Ok(()) } else { replace(builder, leaving, has_records) }
}

fn replace(
    builder: &mut Builder<'_>,
    leaving: Vec<(Written, Option<Declaration>, CallEdit)>,
    has_records: bool,
) -> Result<()> {
    // Names can be swapped, so all the old declarations give theirs up before any new one comes.
    let arena = &mut builder.arena;
    for (Written { symbol, .. }, ..) in &leaving {
        arena.interned.symbols[symbol.index()].definition = None;
        arena.interned.names.replace(*symbol, Name::from_text(b"".into()));
    }
    let symbols = &arena.interned.symbols;
    arena.functions.retain(|it| symbols[it.global.symbol.index()].definition.is_some());
    arena.index_definitions();

    let (mut redirects, mut first_upgraded) = (Redirects::default(), None);
    for (written, successor, edit) in leaving {
        if written.position.is_some() {
            first_upgraded.get_or_insert(builder.arena.functions.len());
        }
        let callee = successor.map(|it| (it.declare(builder), it.ty));
        let interned = builder.interned();
        let old = interned.symbols[written.symbol.index()].address;
        redirects.insert(old, written.ty, Redirect { callee, edit });
        // Whatever else holds the old address now holds that of the successor.
        let data = callee.map_or(ConstantData::Poison, |(new, _)| interned.constants[new].data);
        interned.constants.table.replace(old, Constant { data, ..interned.constants[old] });
    }
    calls::redirect(builder, &redirects, has_records)?;
    let added = first_upgraded.map_or(&[][..], |first| &builder.arena.functions[first..]);
    builder.arena.successors = added.iter().map(|it| it.global.symbol).collect();
    Ok(())
}

fn declared(builder: &Builder<'_>) -> Vec<Written> {
    let functions = builder.arena.functions.iter().enumerate();
    functions
        .filter(|(_, it)| {
            it.body.blocks.is_empty() && builder.intrinsic_name(it.global.symbol).is_some()
        })
        .map(|(position, Function { global, .. })| Written {
            symbol: global.symbol,
            ty: global.value_type,
            span: global.span,
            position: Some(position),
        })
        .collect()
}

/// One for each type with which an undeclared intrinsic is called, in the order of the names.
fn undeclared(builder: &Builder<'_>) -> Result<Vec<Written>> {
    let mut uncalled: HashSet<_> = builder.undefined_symbols().collect();
    if uncalled.is_empty() {
        return Ok(Vec::new());
    }
    let (all, mut seen, mut found) = (uncalled.clone(), HashSet::default(), Vec::new());
    if let Some(symbol) = first_used_as_value(builder, &all) {
        return builder.undefined("value", builder.first_mention(symbol));
    }
    let is_new =
        |(symbol, call): &(_, Call)| all.contains(symbol) && seen.insert((*symbol, call.ty));
    for (symbol, call) in direct_calls(builder).filter(is_new) {
        let (is_first_type, mention) = (uncalled.remove(&symbol), builder.first_mention(symbol));
        if !(builder.has(features::UNDECLARED_INTRINSICS)
            || builder.version() == V18 && is_first_type)
        {
            return builder.undefined("value", mention);
        }
        let span = Span::new(mention.start(), mention.start());
        found.push(Written { symbol, ty: call.ty, span, position: None });
    }
    found.sort_by_key(|it| builder.intrinsic_name(it.symbol));
    match uncalled.into_iter().map(|symbol| builder.first_mention(symbol)).min() {
        Some(span) => builder.undefined("value", span),
        None => Ok(found),
    }
}

/// One of `symbols` that a global, a constant or an instruction uses other than as a callee.
fn first_used_as_value(builder: &Builder<'_>, symbols: &HashSet<SymbolId>) -> Option<SymbolId> {
    let (arena, constants) = (&builder.arena, &builder.arena.interned.constants);
    let globals = arena.functions.iter().map(|it| &it.global).chain(&arena.data);
    let all = (0..constants.table.items().len()).map(ConstantId::new);
    let held = globals.flat_map(|it| &it.operands).chain(all.flat_map(|it| constants.operands(it)));
    let operands = arena.functions.iter().flat_map(|Function { body, .. }| {
        (0..body.instructions.len()).flat_map(|index| {
            let operands = body.operands_of(index);
            &operands[..operands.len() - usize::from(body.call(index).is_some())]
        })
    });
    let used = held.copied().chain(operands.filter_map(|it| it.constant()));
    used.filter_map(|it| constants.symbol(it)).find(|it| symbols.contains(it))
}

fn direct_calls(builder: &Builder<'_>) -> impl Iterator<Item = (SymbolId, Call)> {
    let calls = builder.arena.functions.iter().flat_map(|it| calls::all(&it.body));
    calls.filter_map(|call| match call.callee {
        Slot::Constant(callee) => Some((builder.arena.interned.constants.symbol(callee)?, call)),
        _ => None,
    })
}

/// Decides what becomes of each intrinsic.
struct Planner<'p, 'a> {
    builder: &'p mut Builder<'a>,
    uses_records: bool,
    /// Everything that is called directly, gathered when it is first asked for.
    called: Option<HashSet<SymbolId>>,
    /// The first name that is written for each overload whose full name cannot be made.
    names: HashMap<(Intrinsic, TypeId), Vec<u8>>,
}

impl Planner<'_, '_> {
    fn upgrade(&mut self, written: Written) -> Result<Upgrade> {
        let version = self.builder.version();
        let old_name = self.builder.intrinsic_name(written.symbol).unwrap_or_default().to_vec();
        let new_name = old_forms::new_name(&old_name, version);
        let name = new_name.as_deref().unwrap_or(&old_name);
        let intrinsic = Intrinsic::lookup(name, version);
        let arity = self.builder.types().signature(written.ty).map_or(0, |it| it.1.len());
        let change_of = |name| old_forms::change(name, arity, version);
        let change = intrinsic.and_then(|it| change_of(it.name)).or_else(|| change_of(name));
        let is_address = version >= V17 && old_name == b"dbg.addr";

        let is_old = new_name.is_some() || change.is_some();
        if written.position.is_none()
            && version.has(features::UNDECLARED_ARE_NOT_UPGRADED)
            && is_old
        {
            let name = self.builder.quote_symbol(written.symbol);
            self.builder.introduced(V22, written.span, format_args!("an undeclared old {name}"));
        }
        if change == Some(Change::Delete) {
            return Ok(Upgrade::Replace(None, CallEdit::Change(Change::Delete)));
        }
        if let Some(kind) = debug_calls::record_kind(name).filter(|_| self.uses_records) {
            return Ok(Upgrade::Replace(None, CallEdit::IntoRecord { kind, is_address }));
        }
        if let (Some(Change::DropSize), Some(intrinsic)) = (change, intrinsic) {
            let first =
                lifetime::first_declaration(self.builder, intrinsic, written.ty, written.span);
            return Ok(Upgrade::Replace(first, CallEdit::Lifetime(intrinsic, written.span)));
        }

        let found = intrinsic.and_then(|it| self.successor(written, it, change, name));
        if found.is_none()
            && let Some(upgrade) = self.retire(written, name)
        {
            return Ok(upgrade);
        }
        let is_renamed =
            found.as_ref().is_some_and(|(new, _)| new.name[PREFIX.len()..] != old_name);
        let remake = intrinsic
            .filter(|_| is_renamed)
            .and_then(|it| old_forms::on_renaming(it.name, version));
        let may_be_retired = intrinsic::may_be_retired(name, found.is_some(), version)
            || remake == Some(Remake::Unknown);
        let is_unknown = found.is_none() && !may_be_retired;
        if is_unknown && written.position.is_none() && version.has(features::UNDECLARED_INTRINSICS)
        {
            return self.refuse_undeclared(written, intrinsic.is_some());
        }
        // Nothing can call an intrinsic with the wrong signature, unless it is an old form.
        if may_be_retired || (is_unknown && intrinsic.is_some() && self.is_called(written.symbol)) {
            let name = self.builder.quote_symbol(written.symbol);
            let message =
                format!("LLVM {version} does not know {name} in this form, and may rewrite it");
            self.builder.note(written.span, message);
        }
        Ok(match found {
            Some((new, _)) if is_address => Upgrade::Replace(Some(new), CallEdit::Dereference),
            Some((new, CallEdit::None)) if !is_renamed => Upgrade::Keep(Some(new.attributes)),
            Some((new, CallEdit::None)) => {
                // Mending a suffix leaves the calling convention alone.
                let old = written.position.filter(|_| new_name.is_none());
                let convention =
                    old.and_then(|at| self.builder.arena.functions[at].global.traits().convention);
                let edit = remake
                    .filter(|&it| it != Remake::Unknown)
                    .map_or(CallEdit::None, CallEdit::Remake);
                Upgrade::Replace(Some(Declaration { convention, ..new }), edit)
            }
            Some((new, edit)) => Upgrade::Replace(Some(new), edit),
            // LLVM makes up a declaration with the right type. Ours has only as many attributes.
            None if let Some(intrinsic) = intrinsic.filter(|_| {
                new_name.is_some() && version.has(features::ATTRIBUTES_BY_NAME_ALONE)
            }) =>
            {
                let interned = self.builder.interned();
                let list = intrinsic.attributes(interned, written.ty);
                let list = interned.attributes[list];
                Upgrade::Keep(Some(
                    interned.attributes.counted(list.function, list.positional_count),
                ))
            }
            // From 21 a wrong signature keeps its written attributes.
            None => Upgrade::Keep(
                (intrinsic.filter(|_| version.has(features::ATTRIBUTES_BY_NAME_ALONE)))
                    .map(|it| it.attributes(self.builder.interned(), written.ty)),
            ),
        })
    }

    /// The upgrade of an intrinsic that the release no longer has in this form, if it is modelled.
    fn retire(&mut self, written: Written, name: &[u8]) -> Option<Upgrade> {
        let version = self.builder.version();
        if written.position.is_none() && version.has(features::UNDECLARED_ARE_NOT_UPGRADED) {
            return None;
        }
        if let Some(operation) = amdgpu::atomic_operation(name, version) {
            return Some(Upgrade::Replace(None, CallEdit::IntoAtomic(operation)));
        }
        if let Some(lowering) = Lowering::of(name, version) {
            return Some(Upgrade::Replace(None, CallEdit::Lower(lowering)));
        }
        let recipe = Recipe::of(name, version)?;
        let ty = recipe.function_type(&mut self.builder.interned().types, written.ty)?;
        if recipe.is_declared_at_once() && ty == written.ty {
            // Only its name is old, and LLVM overlooks that.
            return Some(Upgrade::Keep(None));
        }
        let intrinsic = recipe.successor(name, version)?;
        let new = Declaration::of(self.builder, intrinsic, ty, written.span, Vec::new)?;
        let is_declared = recipe.is_declared_at_once() || self.is_called(written.symbol);
        Some(Upgrade::Replace(is_declared.then_some(new), CallEdit::Follow(recipe)))
    }

    fn refuse_undeclared<T>(&self, written: Written, is_known: bool) -> Result<T> {
        let span = self.builder.first_mention(written.symbol);
        if !is_known {
            return self.builder.undefined("value", span);
        }
        let name = self.builder.quote_symbol(written.symbol);
        malformed!(span, "{name} cannot be called as {}", self.builder.quote_type(written.ty))
    }

    fn is_called(&mut self, symbol: SymbolId) -> bool {
        let all = || direct_calls(self.builder).map(|(callee, _)| callee).collect();
        self.called.get_or_insert_with(all).contains(&symbol)
    }

    /// The declaration of `intrinsic` that takes the place of `written`, if the types suit it.
    fn successor(
        &mut self,
        written: Written,
        intrinsic: Intrinsic,
        change: Option<Change>,
        name: &[u8],
    ) -> Option<(Declaration, CallEdit)> {
        let types = &mut self.builder.interned().types;
        let (mut result, parameters, variadic) = types.signature(written.ty)?;
        let mut parameters = parameters.to_vec();
        match change {
            Some(Change::AlignPointers) => _ = parameters.remove(3),
            Some(Change::AlignMasked(at)) => _ = parameters.remove(at),
            Some(Change::DropOffset) => _ = parameters.remove(1),
            Some(Change::Append(more)) => parameters.extend(more),
            _ => {}
        }
        // `coro.end` lost its result after it gained an argument.
        if change.is_some() && intrinsic.returns_void() {
            result = TypeId::VOID;
        }
        let mut edit = change.map_or(CallEdit::None, CallEdit::Change);
        if intrinsic.returns_struct() {
            let TypeData::Struct { fields, .. } = types.unnamed(result) else { return None };
            let literal = types.intern(TypeData::Struct { packed: false, fields });
            if literal != result {
                (result, edit) = (literal, CallEdit::Repack);
            }
        }
        let ty = types.function(result, &parameters, variadic);
        let first_name =
            || self.names.entry((intrinsic, ty)).or_insert_with(|| [PREFIX, name].concat()).clone();
        Some((Declaration::of(self.builder, intrinsic, ty, written.span, first_name)?, edit))
    }
}
