//! Rewrites the calls of intrinsics that have been replaced.

use foldhash::HashMap;
use irscore_ir::raw::{
    Align, AtomicOperation, AttributeListId, Body, Call, ConstantData, ConstantId, Detached,
    Instruction, RecordKind, Slot, TypeId, rebuild,
};
use irscore_ir::tables::intrinsic::Intrinsic;
use irscore_ir::{Opcode, Span};

use super::lowered::Lowering;
use super::old_forms::{Change, Remake};
use super::retired::Recipe;
use super::rewriter::{Callee, Rewriter, Shared};
use crate::{Builder, Result};

/// What happens to a call, besides getting a new callee.
#[derive(Clone, Copy)]
pub(super) enum CallEdit {
    None,
    Change(Change),
    Remake(Remake),
    /// It is a `dbg.addr`, which becomes a `dbg.value` of what is at the address.
    Dereference,
    /// It becomes a debug record.
    IntoRecord {
        kind: RecordKind,
        is_address: bool,
    },
    /// It returns a literal struct, whose fields are moved one by one into the old named one.
    Repack,
    /// It marks a lifetime. Its successor is declared, at the span, only if a call survives.
    Lifetime(Intrinsic, Span),
    /// It becomes a call of another intrinsic, with other arguments.
    Follow(&'static Recipe),
    /// It becomes an `atomicrmw`.
    IntoAtomic(AtomicOperation),
    /// It becomes other instructions.
    Lower(Lowering),
}

#[derive(Clone, Copy)]
pub(super) struct Redirect {
    pub callee: Option<Callee>,
    pub edit: CallEdit,
}

/// For each old callee, what happens to the calls of each type.
#[derive(Default)]
pub(super) struct Redirects(HashMap<ConstantId, HashMap<TypeId, Redirect>>);

impl Redirects {
    pub(super) fn insert(&mut self, callee: ConstantId, ty: TypeId, redirect: Redirect) {
        self.0.entry(callee).or_default().insert(ty, redirect);
    }

    fn of(&self, call: Call) -> Option<&HashMap<TypeId, Redirect>> {
        self.0.get(&call.callee.pack().constant()?)
    }
}

/// Every `call`, `invoke` and `callbr`.
pub(super) fn all(body: &Body) -> impl Iterator<Item = Call> {
    (0..body.instructions.len()).filter_map(|index| body.call(index))
}

/// Edits each call that has a redirect.
pub(super) fn redirect(
    builder: &mut Builder<'_>,
    redirects: &Redirects,
    has_records: bool,
) -> Result<()> {
    let location = builder.arena.interned.strings.find(&b"dbg"[..].into());
    let mut shared = Shared { location, ..Shared::default() };
    for position in 0..builder.arena.functions.len() {
        let function = &mut builder.arena.functions[position];
        if !all(&function.body).any(|call| redirects.of(call).is_some()) {
            continue;
        }
        let (old, header) = (std::mem::take(&mut function.body), function.header);
        shared.origins = HashMap::default();
        let new = rebuild(&old, |out, index| {
            let Some((call, by_type)) =
                old.call(index).and_then(|it| Some((it, redirects.of(it)?)))
            else {
                return out.keep(index);
            };
            let mut rewriter = Rewriter { builder, out, shared: &mut shared, index, call, header };
            if by_type.get(&call.ty).and_then(|&it| rewriter.rewrite(it)).is_none() {
                let message = "LLVM may rewrite this function's unusual call of an old intrinsic";
                builder.note(header, message.into());
                out.keep(index);
            }
        });
        let is_mixed = has_records && new.records.len() > old.records.len();
        ensure!(!is_mixed, header, "this function has debug calls, in a module with debug records");
        builder.arena.functions[position].body = new;
    }
    Ok(())
}

impl Rewriter<'_, '_, '_> {
    fn rewrite(&mut self, Redirect { callee, edit }: Redirect) -> Option<()> {
        let Instruction { opcode, ty, .. } = self.out.old.instructions[self.index];
        let may_vanish = (opcode == Opcode::Call && ty == TypeId::VOID).then_some(());
        if let CallEdit::IntoRecord { kind, is_address } = edit {
            return may_vanish.map(|()| self.record(kind, is_address));
        }
        let mut old = self.out.copy(self.index);
        if let CallEdit::None = edit {
            let at = self.out.old.operands_of(self.index).len() - 1;
            old.slots[at].0 = Slot::Constant(callee?.0);
            self.out.emit(&old);
            return Some(());
        }
        (opcode == Opcode::Call).then_some(())?;
        let mut arguments = old.slots[..self.call.argument_count].to_vec();
        let mut attributes = AttributeListId::EMPTY;
        match edit {
            CallEdit::None | CallEdit::IntoRecord { .. } | CallEdit::Change(Change::DropSize) => {
                return None;
            }
            CallEdit::Change(Change::Delete) => return may_vanish,
            CallEdit::Lifetime(marker, span) => {
                return may_vanish.and_then(|()| self.lifetime(&old, marker, span));
            }
            CallEdit::Follow(recipe) => return self.follow(&old, callee?, recipe),
            CallEdit::IntoAtomic(operation) => return self.atomic(&old, operation),
            CallEdit::Lower(lowering) => return self.lower(&old, lowering),
            CallEdit::Remake(Remake::WithFalse) => {
                arguments[1].0 = Slot::Constant(self.builder.number(TypeId::I1, 0));
            }
            CallEdit::Remake(_) => {}
            CallEdit::Repack => return self.repack(&old, callee?),
            CallEdit::Change(Change::AlignMasked(at)) => return self.masked(&old, callee?, at),
            CallEdit::Change(Change::DropOffset) => {
                if self.number(arguments.remove(1).0) != Some(0) {
                    return may_vanish;
                }
            }
            CallEdit::Dereference => {
                let expression = self.dereferenced(*self.metadata_argument(2)?.last()?);
                let new = self.new_call(&old, callee?, arguments, attributes);
                self.out.emit(&new);
                self.out.replace_last_metadata(expression);
                return Some(());
            }
            CallEdit::Change(Change::Append(types)) => {
                let constants = &mut self.builder.interned().constants;
                let nulls = types.iter().map(|&ty| constants.intern(ty, ConstantData::Null));
                arguments.extend(nulls.map(|null| (Slot::Constant(null), Span::default())));
            }
            CallEdit::Change(Change::AlignPointers) => {
                let align = Align::from_bytes(self.number(arguments.remove(3).0)?);
                attributes = self.aligned_pointers(callee?.1, align);
            }
        }
        let mut new = self.new_call(&old, callee?, arguments, attributes);
        if let CallEdit::Remake(Remake::KeepingMetadata) = edit {
            new.slots.truncate(new.first_attachment());
            new.slots.extend(&old.slots[old.first_attachment()..]);
        }
        self.out.emit(&new);
        Some(())
    }

    /// Emits the call with a literal result, and then builds its old one.
    fn repack(&mut self, old: &Detached, callee: Callee) -> Option<()> {
        let (named, arguments) = (old.instruction.ty, &old.slots[..self.call.argument_count]);
        let fields = self.builder.types().fields(named)?.to_vec();
        let call = self.new_call(old, callee, arguments.to_vec(), self.call.attributes);
        let literal = self.out.emit(&call);
        let poison = self.builder.interned().constants.intern(named, ConstantData::Poison);
        let mut emit = |opcode, ty, slots: &[Slot]| {
            let slots = slots.iter().map(|&slot| (slot, Span::default())).collect();
            let new = self.new_instruction(old, opcode, ty, slots);
            self.out.emit(&new)
        };
        let mut built = Slot::Constant(poison);
        for (index, ty) in (0..).zip(fields) {
            let field = emit(Opcode::ExtractValue, ty, &[literal, Slot::Number(index)]);
            built = emit(Opcode::InsertValue, named, &[built, field, Slot::Number(index)]);
        }
        self.out.forget_name();
        Some(())
    }
}
