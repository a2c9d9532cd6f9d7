//! Changes to the parameters and the results of functions, and to their calls.

use foldhash::HashMap;
use irscore_ir::raw::{
    AttributeKey, AttributeListId, AttributeSetId, Interned, Marker, Slot, SymbolId, TypeId,
};
use irscore_ir::tables::attribute::AttributeKind;
use irscore_ir::{Flags, Function, Opcode};

use crate::draft::{Draft, Instruction};
use crate::error::{Result, require};
use crate::extras::retain_attributes;
use crate::ids::Serial;
use crate::{Editor, Ending, FunctionId, InstructionId, ParameterId, constants};

/// How the type of a function has changed.
pub(crate) struct NewSignature {
    old_type: TypeId,
    new_type: TypeId,
    /// For each old parameter, whether it stays.
    kept: Vec<bool>,
    added: Vec<TypeId>,
    /// The type of the result, if that is another.
    result: Option<TypeId>,
}

/// # Signatures
///
/// Each direct call follows the function that it calls.
///
/// ```
/// # use irscore::edit::Editor;
/// # let options = irscore::Options::new().level(irscore::Level::Full);
/// let source = b"declare i32 @g(i32, i8)  define i32 @f() { %x = call i32 @g(i32 1, i8 2)  ret i32 %x }";
/// let mut editor = Editor::new(irscore::parse(source, &options)?)?;
/// let first = editor.id(editor.module().function(0).unwrap().parameters().next().unwrap());
///
/// editor.remove_parameters(&[first])?;
/// editor.remove_results(&[first.function()])?;
/// assert!(editor.text()?.ends_with(b"call void @g(i8 2)\n  ret i32 0\n}\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Editor<'_> {
    /// Removes parameters of functions other than intrinsics. Their uses become zero.
    pub fn remove_parameters(&mut self, parameters: &[ParameterId]) -> Result {
        let doomed = self.locate(parameters, |it| Ok((changeable(it.function())?, it.index())))?;
        self.edit_functions(doomed, |draft, _, doomed| {
            doomed.into_iter().for_each(|at| draft.parameters[at].is_removed = true);
            Ok(())
        })
    }

    /// Makes functions other than intrinsics return nothing. The uses of their calls become zero.
    pub fn remove_results(&mut self, functions: &[FunctionId]) -> Result {
        let functions = self.locate(functions, |it| Ok((changeable(it)?, ())))?;
        self.edit_functions(functions, |draft, editor, _| {
            draft.set_result(TypeId::VOID, editor.interned());
            Ok(())
        })
    }

    /// Makes an instruction's value the result of its function, which returns right after it.
    ///
    /// If that changes the type of the result, other returns and the uses of calls get zero.
    pub fn make_result(&mut self, instruction: InstructionId) -> Result {
        let it = self.find(instruction)?;
        let (function, block, at) = (it.function().index(), it.block().index(), it.index());
        let ty = self.arena().functions[function].body.instructions[at].ty;
        let suits = self.is_plain(ty) && !it.opcode().is_terminator();
        require(suits, "only a plain value that is no terminator's can be returned")?;
        self.edit_functions([(function, ())], |draft, editor, _| {
            draft.set_result(ty, editor.interned());
            let last = draft.blocks[block].terminator();
            require(!draft.instructions[last].is_pad(), "a block of phis and a pad cannot return")?;
            let later = draft.instructions[at + 1..last].iter_mut();
            later
                .filter(|it| it.opcode != Opcode::Phi && !it.is_pad())
                .for_each(|it| it.is_removed = true);
            draft.ending = Ending::Return;
            draft.replace_terminator(block, None, editor.interned());
            let ret = draft.blocks[block].terminator();
            draft.instructions[ret].operands = vec![Slot::Instruction(at as u32)];
            Ok(())
        })
    }

    /// Takes from each call the argument at this position, or else its result. The callee stays as
    /// it is, so this is for arguments that it does not declare.
    #[doc(hidden)]
    pub fn trim_calls(&mut self, parts: &[(InstructionId, Option<usize>)]) -> Result {
        let parts = self.locate_each(parts, |it, &part| {
            require(it.opcode().is_call_like(), "it is no call").map(|()| (it.index(), part))
        })?;
        self.edit_functions(parts, |draft, editor, mut parts| {
            let mut signatures = Vec::new();
            parts.sort_unstable();
            for own in parts.chunk_by(|a, b| a.0 == b.0) {
                let (at, call) = (own[0].0, &draft.instructions[own[0].0]);
                let stays = |part| own.binary_search(&(at, part)).is_err();
                let kept = (0..call.argument_count()).map(Some).map(stays).collect();
                let result = if stays(None) { call.ty } else { TypeId::VOID };
                let new = |ty| NewSignature::new(ty, kept, Vec::new(), result, editor.interned());
                signatures.extend(call.named_type().and_then(new).map(|it| (at, it)));
            }
            draft.change_calls(signatures.iter().map(|(at, it)| (*at, it)), editor.interned());
            Ok(())
        })
    }

    /// Brings the direct calls of functions in line with their new signatures.
    pub(crate) fn mend_calls(&mut self, signatures: &HashMap<SymbolId, NewSignature>) -> Result {
        let mut calls = Vec::new();
        for position in self.positions_of_users(signatures.keys().copied()).0 {
            let (body, constants) =
                (&self.arena().functions[position].body, &self.arena().interned.constants);
            calls.extend((0..body.instructions.len()).filter_map(|at| {
                let call = body.call(at)?;
                let signature =
                    signatures.get(&constants.symbol(call.callee.pack().constant()?)?)?;
                (call.ty == signature.old_type).then_some((position, (at, signature)))
            }));
        }
        self.edit_functions(calls, |draft, editor, calls| {
            draft.change_calls(calls, editor.interned());
            Ok(())
        })
    }
}

/// The position of a function whose type is the module's to choose.
fn changeable(function: Function<'_>) -> Result<usize> {
    require(!function.as_global().is_reserved(), "the type of an intrinsic is fixed")
        .map(|()| function.index())
}

impl Draft {
    fn set_result(&mut self, ty: TypeId, interned: &mut Interned<'_>) {
        if std::mem::replace(&mut self.result, ty) != ty {
            let zero = (ty != TypeId::VOID).then(|| Slot::Constant(constants::zero(interned, ty)));
            for ret in self.instructions.iter_mut().filter(|it| it.opcode == Opcode::Ret) {
                (ret.operands, ret.layout) = (zero.into_iter().collect(), Serial::fresh());
            }
        }
    }

    /// Gives the function the type that its parameters and its result now have, if that is new.
    pub fn settle_signature(&mut self, interned: &mut Interned<'_>) -> Option<NewSignature> {
        let old_type = self.global.value_type;
        let (old, new) = self.parameters.split_at(interned.types.signature(old_type)?.1.len());
        let kept = old.iter().map(|it| !it.is_removed).collect();
        let added = new.iter().map(|it| it.raw.ty).collect();
        let signature = NewSignature::new(old_type, kept, added, self.result, interned)?;
        if signature.new_type == old_type && new.is_empty() {
            return None;
        }
        self.global.value_type = signature.new_type;
        self.global.attributes = signature.attributes(self.global.attributes, interned);
        // It names parameters by their positions.
        self.global.attachments.retain(|it| *interned.strings[it.kind] != *b"callback");
        self.signature = Serial::fresh();

        // A `musttail` call must match its caller, and one through a pointer is free to follow it.
        let follows = |it: &Instruction| {
            let callee =
                it.callee().and_then(|it| interned.constants.symbol(it.pack().constant()?));
            it.detail.markers.contains(Marker::MustTail)
                && callee.is_none()
                && it.named_type() == Some(old_type)
        };
        let calls = (0..self.instructions.len()).filter(|&at| follows(&self.instructions[at]));
        self.change_calls(calls.map(|at| (at, &signature)).collect::<Vec<_>>(), interned);
        Some(signature)
    }

    /// Gives the calls at these positions new signatures. The uses of a lost result become zero.
    pub fn change_calls<'s>(
        &mut self,
        calls: impl IntoIterator<Item = (usize, &'s NewSignature)>,
        interned: &mut Interned<'_>,
    ) {
        let mut lost_results = HashMap::default();
        for (at, signature) in calls {
            let call = &mut self.instructions[at];
            if signature.result.is_some() && call.ty != TypeId::VOID {
                let zero = Slot::Constant(constants::zero(interned, call.ty));
                lost_results.insert(Slot::Instruction(at as u32), zero);
            }
            signature.apply_to_call(call, interned);
        }
        if !lost_results.is_empty() {
            self.replace_values(|value| lost_results.get(&value).copied());
        }
    }
}

impl NewSignature {
    /// The function type `old_type` with the parameters that are `kept`, then those that are `added`.
    pub fn new(
        old_type: TypeId,
        kept: Vec<bool>,
        added: Vec<TypeId>,
        result: TypeId,
        interned: &mut Interned<'_>,
    ) -> Option<Self> {
        let (old_result, parameters, is_variadic) = interned.types.signature(old_type)?;
        let changed = (old_result != result).then_some(result);
        // A call of a variadic function has more arguments than its type has parameters.
        let stay = parameters.iter().zip(&kept).filter(|it| *it.1).map(|it| it.0);
        let parameters: Vec<_> = stay.chain(&added).copied().collect();
        let new_type = interned.types.function(result, &parameters, is_variadic);
        Some(Self { old_type, new_type, kept, added, result: changed })
    }

    /// Rearranges a list that has an item for each argument, and so at least for each parameter.
    fn rearrange<T: Copy>(&self, old: &[T], added: impl Iterator<Item = T>) -> Vec<T> {
        let (fixed, rest) = old.split_at(self.kept.len());
        let kept = fixed.iter().zip(&self.kept).filter(|(_, stays)| **stays).map(|(it, _)| *it);
        kept.chain(added).chain(rest.iter().copied()).collect()
    }

    fn attributes(&self, list: AttributeListId, interned: &mut Interned<'_>) -> AttributeListId {
        use AttributeKind::*;
        let list = retain_attributes(interned, list, |position, key| match key {
            AttributeKey::Keyword(AllocSize | AllocKind) => false,
            AttributeKey::Keyword(Returned | StructRet) => self.result.is_none(),
            _ => position != 1 || self.result.is_none(),
        });
        let attributes = &mut interned.attributes;
        let mut sets = attributes.positions_of(list).to_vec();
        sets.resize(sets.len().max(1 + self.kept.len()), AttributeSetId::EMPTY);
        let parameters =
            self.rearrange(&sets[1..], self.added.iter().map(|_| AttributeSetId::EMPTY));
        sets.splice(1.., parameters);
        attributes.list(attributes[list].function, &sets)
    }

    fn apply_to_call(&self, call: &mut Instruction, interned: &mut Interned<'_>) {
        let others = call.operands.len() - call.argument_count();
        let zeros = self.added.iter().map(|&ty| Slot::Constant(constants::zero(interned, ty)));
        call.operands = self.rearrange(&call.operands, zeros);
        call.facts =
            vec![Slot::Number((call.operands.len() - others) as u32), Slot::Type(self.new_type)];
        call.attributes = self.attributes(call.attributes, interned);
        call.layout = Serial::fresh();
        if let Some(result) = self.result {
            (call.ty, call.flags, call.name) = (result, Flags::EMPTY, Default::default());
            call.retain_attachments(interned, |kind| kind == b"dbg");
        }
    }
}
