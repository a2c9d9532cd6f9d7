//! What a pass may look at.

use std::collections::BTreeMap;

use foldhash::HashSet;
use irscore_edit::{Editor, Extra, ExtraKind, Handle, Owner, Replacement};
use irscore_interpret::Trace;
use irscore_ir::Opcode::*;
use irscore_ir::{Constant, Function, Global, Instruction, Module, Operand, Type, TypeKind, Value};
use irscore_search::Key;

use crate::defined::is_main;
use crate::guard::Guard;
use crate::plan::Item;

pub(crate) struct Survey<'s, 'a> {
    pub editor: &'s Editor<'a>,
    /// The words of the failure's message.
    pub hints: &'s HashSet<Vec<u8>>,
    pub has_failed: &'s dyn Fn(Key) -> bool,
    /// There is one if the module is a program that must stay defined.
    pub guard: Option<&'s Guard>,
}

/// The variables and their kin, and then the functions.
pub(crate) fn globals<'m>(module: &'m Module<'_>) -> impl Iterator<Item = Global<'m>> {
    module.globals().chain(module.functions().map(Function::as_global))
}

pub(crate) fn is_declaration(global: Global<'_>) -> bool {
    global.as_function().map_or(global.operands().len() == 0, Function::is_declaration)
}

/// What kind of type the lanes of a vector have, or else `ty` itself.
pub(crate) fn lane_kind(ty: Type<'_>) -> TypeKind {
    let is_vector = matches!(ty.kind(), TypeKind::Vector(_) | TypeKind::ScalableVector(_));
    ty.element().filter(|_| is_vector).unwrap_or(ty).kind()
}

pub(crate) fn is_unused(editor: &Editor<'_>, global: Global<'_>) -> bool {
    editor.users_of(editor.id(global)).next().is_none()
}

/// Whether nothing calls the function, not even the system, so that its type is free to change.
pub(crate) fn is_uncalled(editor: &Editor<'_>, function: Function<'_>) -> bool {
    is_unused(editor, function.as_global()) && !is_main(function.as_global())
}

impl<'s, 'a> Survey<'s, 'a> {
    pub fn id<H: Handle>(&self, handle: H) -> H::Id {
        self.editor.id(handle)
    }

    /// What puts `value` in the place of another.
    pub fn replacement(&self, value: Value<'_>) -> Option<Replacement> {
        Some(match value {
            Value::Instruction(it) => Replacement::Value(self.id(it).into()),
            Value::Parameter(it) => Replacement::Value(self.id(it).into()),
            Value::Global(it) => Replacement::Value(self.id(it).into()),
            Value::Constant(it) => Replacement::Constant(it.id()),
            _ => return None,
        })
    }

    pub fn has_failed<Step>(&self, item: &Item<Step>) -> bool {
        (self.has_failed)(item.facts.key)
    }

    /// Alternatives from the boldest down, as far as the first that has not failed.
    pub fn ladder<Step>(
        &self,
        rungs: impl IntoIterator<Item = Item<Step>>,
    ) -> impl Iterator<Item = Item<Step>> {
        let mut is_open = true;
        rungs.into_iter().take_while(move |it| std::mem::replace(&mut is_open, self.has_failed(it)))
    }

    /// Whether the failure's message names it.
    pub fn is_suspect(&self, global: Global<'_>) -> bool {
        global.name().text().is_some_and(|name| self.hints.contains(name))
    }

    pub fn module(&self) -> &'s Module<'a> {
        self.editor.module()
    }

    /// What a run shows, if the module is such a program.
    pub fn trace(&self) -> Option<&'s Trace> {
        self.guard.map(|guard| guard.trace(self.module()))
    }

    pub fn definitions(&self) -> impl Iterator<Item = Function<'s>> {
        self.module().functions().filter(|it| !it.is_declaration())
    }

    /// The variables whose initializers are the module's to choose.
    pub fn initializers(&self) -> impl Iterator<Item = (Global<'s>, Constant<'s>)> {
        let variables = self.module().globals().filter(|it| !it.is_reserved());
        variables.filter_map(|it| Some((it, it.initializer()?)))
    }

    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'s>> {
        self.definitions().flat_map(Function::instructions)
    }

    /// The operands that can take another value.
    pub fn operands(&self) -> impl Iterator<Item = Operand<'s>> {
        let all = self.instructions().flat_map(|it| it.operands());
        all.filter(|&it| self.editor.is_replaceable(self.id(it)))
    }

    /// The types of values, variables and memory, and all their parts.
    pub fn types(&self) -> Vec<Type<'s>> {
        let of_code = self.instructions().flat_map(|it| {
            let types = it.operands().filter_map(|it| it.value().ty());
            // The type of an index or a count says nothing of the program.
            let has_indices = matches!(
                it.opcode(),
                GetElementPtr | Alloca | Call | ExtractElement | InsertElement
            );
            let types =
                types.filter(move |it| !has_indices || !matches!(it.kind(), TypeKind::Integer(_)));
            types.chain([it.ty()]).chain(it.type_argument())
        });
        let of_globals =
            globals(self.module()).filter(|it| !it.is_reserved()).map(Global::value_type);
        let (mut pending, mut all) = (Vec::new(), BTreeMap::new());
        for root in of_globals.chain(of_code) {
            pending.push(root);
            while let Some(ty) = pending.pop() {
                if all.insert(ty.id(), ty).is_none() {
                    pending.extend(ty.members().chain(ty.element()).chain(ty.result()));
                }
            }
        }
        all.into_values().collect()
    }

    /// Every extra but the triple, without which a test case would depend on the reader's machine.
    pub fn extras(&self) -> impl Iterator<Item = Extra> {
        let editor = self.editor;
        let owners = globals(self.module()).map(|it| Owner::from(editor.id(it)));
        let owners = owners.chain(self.instructions().map(|it| editor.id(it).into()));
        let extras =
            owners.chain([Owner::Module]).flat_map(|it| editor.extras(it).unwrap_or_default());
        extras.filter(|&it| {
            it.kind() != ExtraKind::Directive || editor.name_of(it) != "target triple"
        })
    }
}
