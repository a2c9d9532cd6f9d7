//! The extras of functions, variables, aliases and ifuncs.

use std::collections::BTreeMap;

use foldhash::HashSet;
use irscore_ir::raw::{ConstantData, Definition, Function, Global, Interned, SymbolId};
use irscore_ir::{Linkage, Opcode, Properties, Property};

use super::{What, attributes};
use crate::draft::{Draft, is_pad};
use crate::error::Result;
use crate::{Editor, constants, names};

impl Editor<'_> {
    pub(super) fn global_extras(&self, symbol: SymbolId) -> Vec<What> {
        let (arena, mut all) = (self.arena(), Vec::new());
        let Some(definition) = self.definition(symbol) else { return all };
        let (global, interned) = (arena.global(definition), &arena.interned);
        let function = match definition {
            Definition::Function(at) => Some(&arena.functions[at as usize]),
            Definition::Data(_) => None,
        };
        let initializer = global.operands.first().filter(|_| function.is_none());
        let aggregate = initializer.filter(|&&it| {
            matches!(
                interned.constants[it].data,
                ConstantData::Aggregate(_) | ConstantData::Packed(_)
            )
        });
        let elements = aggregate.map_or(&[][..], |&it| interned.constants.operands(it));
        if self.is_reserved(symbol) {
            all.extend(global.properties.iter().filter(|_| function.is_some()).map(What::Property));
            all.extend(elements.iter().map(|&entry| What::ListEntry(entry)));
            return all;
        }

        all.extend((global.linkage != Linkage::External).then_some(What::Linkage));
        let is_of_gc = |&it: &SymbolId| {
            let name = constants::reserved_name(interned, it).unwrap_or_default();
            name.starts_with(b"gc") || name.starts_with(b"experimental.gc.")
        };
        let is_needed = |it| match it {
            Property::Personality => function.is_some_and(handles_exceptions),
            Property::Gc => self.references.named_by(symbol).iter().any(is_of_gc),
            _ => false,
        };
        all.extend(global.properties.iter().filter(|&it| !is_needed(it)).map(What::Property));
        all.extend(attributes::list(
            interned,
            global.attributes,
            self.serials_of(symbol).signature,
        ));
        all.extend(global.attachments.iter().map(|it| What::Attachment(it.kind)));
        all.dedup();
        let elements = (0..)
            .zip(elements)
            .filter(|&(_, &it)| interned.constants[it].data != ConstantData::Null);
        all.extend(elements.map(|(at, _)| What::Element(at)));
        all.extend(names::is_long(&interned.names[symbol]).then_some(What::GlobalName));
        all.extend(function.is_some_and(has_local_names).then_some(What::LocalNames));
        all.extend(function.filter(|it| !it.body.use_orders().is_empty()).map(|_| What::UseOrders));
        all
    }

    pub(super) fn take_from_function(&mut self, draft: &mut Draft, lost: &HashSet<What>) {
        for &what in lost {
            match what {
                What::UseOrders => draft.use_orders.clear(),
                What::LocalNames => draft.forget_names(),
                What::Attachment(kind) if *self.arena().interned.strings[kind] == *b"dbg" => {
                    draft.strip_debug_info(self.arena());
                }
                _ => {}
            }
        }
        take_from_global(&mut draft.global, lost, self.interned());
    }

    /// Takes extras from the variables, aliases and ifuncs at these positions.
    pub(super) fn take_from_data(&mut self, all: BTreeMap<u32, HashSet<What>>) -> Result {
        let mut has_shortened = false;
        for (position, lost) in all {
            let mut global = self.arena().data[position as usize].clone();
            take_from_global(&mut global, &lost, self.interned());
            if let Some(&initializer) = global.operands.first() {
                let interned = self.interned();
                let old = interned.constants.operands(initializer).to_vec();
                let kept = old.iter().filter(|&&it| !lost.contains(&What::ListEntry(it)));
                let new =
                    (0..).zip(kept).map(|(at, &it)| match lost.contains(&What::Element(at)) {
                        true => constants::zero(interned, interned.constants[it].ty),
                        false => it,
                    });
                let new: Vec<_> = new.collect();
                if new.len() < old.len() {
                    self.set_list(&mut global, &new);
                    has_shortened = true;
                } else if new != old {
                    let ty = global.value_type;
                    global.operands[0] =
                        constants::fold(self.module.arena_mut(), |it| it.aggregate(ty, &new));
                }
            }
            self.replace_datum(position as usize, global);
        }
        if has_shortened { self.remove_empty_lists() } else { Ok(()) }
    }
}

fn handles_exceptions(function: &Function) -> bool {
    function.body.instructions.iter().any(|it| is_pad(it.opcode) || it.opcode == Opcode::Resume)
}

fn has_local_names(function: &Function) -> bool {
    let body = &function.body;
    let addressed = body.rarities.iter().flat_map(|it| &it.addressed_blocks);
    let addressed: HashSet<_> = addressed.map(|&(_, block)| block).collect();
    let blocks = (0..).zip(&body.block_names).filter(|(at, _)| !addressed.contains(at));
    let parameters = function.parameters.iter().map(|it| &it.name);
    parameters.chain(blocks.map(|it| it.1)).chain(&body.instruction_names).any(|it| !it.is_empty())
}

fn take_from_global(global: &mut Global, lost: &HashSet<What>, interned: &mut Interned<'_>) {
    global.attributes = attributes::without(interned, global.attributes, lost);
    global.attachments.retain(|it| !lost.contains(&What::Attachment(it.kind)));
    if lost.contains(&What::Linkage) {
        global.linkage = Linkage::External;
    }
    let mut traits = global.traits();
    for property in global.properties.iter().filter(|&it| lost.contains(&What::Property(it))) {
        use Property::*;
        match property {
            Align => global.align = None,
            Comdat => global.comdat = None,
            Visibility => traits.visibility = None,
            DllStorage => traits.dll_storage = None,
            ThreadLocal => traits.thread_local = None,
            Section => traits.section = None,
            Partition => traits.partition = None,
            CodeModel => traits.code_model = None,
            Sanitizer => traits.sanitizers = Default::default(),
            CallingConvention => traits.convention = None,
            Gc => traits.gc = None,
            Prefix | Prologue | Personality => {
                let all = global.properties.intersection(Properties::of(&[
                    Prefix,
                    Prologue,
                    Personality,
                ]));
                global.operands.remove(all.iter().take_while(|&it| it != property).count());
            }
            _ => {}
        }
        global.properties = global.properties.difference(Properties::of(&[property]));
    }
    global.set_traits(traits);
}
