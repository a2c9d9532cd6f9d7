//! The promises that a run takes on trust.

use std::collections::BTreeSet;

use irscore_ir::tables::attribute::AttributeKind::{self, *};
use irscore_ir::{Attributes, Flag, Module, Value};

use crate::builtins::intrinsic_name;

/// The attributes that are not checked, or not once the pointer has been through memory.
const ATTRIBUTES: [AttributeKind; 11] = [
    NoAlias,
    NoCapture,
    Captures,
    Initializes,
    DeadOnReturn,
    Writable,
    Speculatable,
    NoCreateUndefOrPoison,
    ReadNone,
    ReadOnly,
    WriteOnly,
];

const METADATA: [&str; 9] = [
    "tbaa",
    "tbaa.struct",
    "alias.scope",
    "noalias",
    "invariant.load",
    "invariant.group",
    "llvm.access.group",
    "callees",
    "captures",
];

/// Whether the attribute, the flag or the kind of metadata with this name is taken on trust.
pub fn is_unchecked(name: &str) -> bool {
    let attributes = ATTRIBUTES.map(AttributeKind::name);
    attributes.contains(&name) || METADATA.contains(&name) || name == Flag::Reassociate.name()
}

/// The promises in a module's code that a run does not check, as they are spelled: `!tbaa`,
/// `noalias` and so on. If one of them is false, the program is undefined although it seems not.
pub fn unchecked_promises(module: &Module<'_>) -> Vec<String> {
    let mut names = BTreeSet::new();
    let attributes = |attributes: Attributes<'_>| -> Vec<_> {
        let is_present = |kind: &&AttributeKind| attributes.sets().any(|set| set.has(**kind));
        ATTRIBUTES.iter().filter(is_present).map(|kind| kind.name().to_owned()).collect()
    };
    // What is promised of a declaration is a promise of the C library, or of LLVM.
    for function in module.functions().filter(|function| !function.is_declaration()) {
        names.extend(attributes(function.as_global().attributes()));
        for instruction in function.instructions() {
            let kinds = instruction.attachments().filter_map(|it| str::from_utf8(it.kind()).ok());
            names.extend(
                kinds.filter(|kind| METADATA.contains(kind)).map(|kind| format!("!{kind}")),
            );
            if instruction.flags().contains(Flag::Reassociate) {
                names.insert(Flag::Reassociate.name().into());
            }
            let callee = match instruction.callee() {
                Some(Value::Global(callee)) => {
                    callee.as_function().filter(|it| it.is_declaration())
                }
                _ => None,
            };
            match callee.map(intrinsic_name) {
                None => names.extend(attributes(instruction.attributes())),
                Some(Some(b"invariant.start")) => _ = names.insert("llvm.invariant.start".into()),
                Some(_) if instruction.detail().bundles.is_some() => {
                    _ = names.insert("operand bundles".into())
                }
                Some(_) => {}
            }
        }
    }
    names.into_iter().collect()
}
