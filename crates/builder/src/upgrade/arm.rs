//! The branch protection of an Arm module, which LLVM 22 copies from its flags to its definitions.

use irscore_ir::Version::*;
use irscore_ir::raw::{Arena, AttributeValue};

use super::sets::{self, SetChanger};
use super::{integer, module_flags};
use crate::Result;

/// The last three say whether, where and with which key return addresses are signed.
const FLAGS: [&str; 6] = [
    "branch-target-enforcement",
    "branch-protection-pauth-lr",
    "guarded-control-stack",
    "sign-return-address",
    "sign-return-address-all",
    "sign-return-address-with-bkey",
];

/// The value of a flag that has been copied.
const COPIED: u64 = 2;

pub(super) fn copy_branch_protection(arena: &mut Arena<'_>) -> Result<()> {
    let triple = arena.header.triple.as_deref().unwrap_or_default();
    let is_arm = ["arm", "thumb", "aarch64", "xscale"].map(str::as_bytes);
    if arena.release.version() < V22 || !is_arm.iter().any(|name| triple.starts_with(name)) {
        return Ok(());
    }
    let mut on = [None; FLAGS.len()];
    for (flag, name, entries) in module_flags::all(arena) {
        let Some(at) = FLAGS.iter().position(|it| it.as_bytes() == name) else { continue };
        match integer(arena, entries[module_flags::VALUE]) {
            Some(COPIED) => return Ok(()),
            value => on[at] = (value == Some(1)).then_some(flag),
        }
    }
    let [.., signs, signs_all, uses_b_key] = on.map(|flag| flag.is_some());
    let interned = &mut arena.interned;
    let switches = [0, 1, 2].map(|at| (sets::key(interned, FLAGS[at]), on[at].is_some()));
    let signing = [
        ("sign-return-address", if signs_all { "all" } else { "non-leaf" }),
        ("sign-return-address-key", if uses_b_key { "b_key" } else { "a_key" }),
    ]
    .map(|(name, value)| (sets::key(interned, name), sets::value(interned, value)));

    let mut changer = SetChanger::new(arena);
    for position in 0..arena.functions.len() {
        let function = &arena.functions[position];
        if function.body.blocks.is_empty() {
            continue;
        }
        let set = arena.interned.attributes[function.global.attributes].function;
        let written = |key| sets::text(&arena.interned, set, key);
        let mut settings = Vec::new();
        for (key, value) in signing {
            if signs && written(key).is_none() {
                settings.push((key, Some(value)));
            } else if !signs && written(signing[0].0) == Some(b"none") {
                settings.push((key, None));
            }
        }
        for (key, is_on) in switches {
            match (written(key), is_on) {
                (Some(b"false"), _) => settings.push((key, None)),
                (Some(b"true"), _) | (None, true) => {
                    settings.push((key, Some(AttributeValue::None)));
                }
                _ => {}
            }
        }
        if !settings.is_empty() {
            changer.change_function(arena, position, settings)?;
        }
    }
    for &flag in on[..if signs { FLAGS.len() } else { switches.len() }].iter().flatten() {
        module_flags::set_number(arena, flag, module_flags::BEHAVIOUR, module_flags::MIN);
        module_flags::set_number(arena, flag, module_flags::VALUE, COPIED);
    }
    Ok(())
}
