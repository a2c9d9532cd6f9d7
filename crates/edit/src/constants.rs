//! Simple constants, and putting one constant in the place of another all over the module.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use irscore_ir::fold::{AddressFacts, Definitions, FloatValue, Folder};
use irscore_ir::raw::{
    Arena, Constant, ConstantData, ConstantId, Definition, Entry, Expression, Function, Global,
    Interned, NodeValue, Slot, SymbolId, TypeData, TypeId, deeper,
};
use irscore_ir::{FloatKind, Linkage, NodeKind, Opcode};

use crate::Editor;
use crate::error::Result;
use crate::references::constants_of;

/// The simplest value of a type. A target's own types need not have a zero.
pub(crate) fn zero(interned: &mut Interned<'_>, ty: TypeId) -> ConstantId {
    let is_opaque = matches!(interned.types[ty], TypeData::Target { .. } | TypeData::X86Mmx);
    interned.constants.intern(ty, if is_opaque { ConstantData::Poison } else { ConstantData::Null })
}

/// The number one, or a vector of it.
pub(crate) fn one(interned: &mut Interned<'_>, ty: TypeId) -> Option<ConstantId> {
    let scalar = interned.types.scalar(ty);
    let one = match interned.types[scalar] {
        TypeData::Integer(_) => interned.number(scalar, 1),
        TypeData::Float(kind) => {
            let one = FloatValue::from_bits(FloatKind::Double, 1f64.to_bits().into());
            interned.big_number(scalar, one.to_bits(kind).0.into())
        }
        _ => return None,
    };
    Some(if scalar == ty { one } else { interned.splat(ty, one) })
}

/// What follows `llvm.` in the name of a global.
pub(crate) fn reserved_name<'i>(interned: &'i Interned<'_>, symbol: SymbolId) -> Option<&'i [u8]> {
    interned.names[symbol].reserved()
}

/// The same for a callee.
pub(crate) fn intrinsic_name<'i>(interned: &'i Interned<'_>, callee: Slot) -> Option<&'i [u8]> {
    reserved_name(interned, interned.constants.symbol(callee.pack().constant()?)?)
}

struct Globals<'g>(&'g [Function], &'g [Global]);

impl Definitions for Globals<'_> {
    fn facts(&self, interned: &Interned<'_>, symbol: SymbolId) -> Option<AddressFacts> {
        let global = match interned.symbols[symbol.index()].definition? {
            Definition::Function(at) => &self.0[at as usize].global,
            Definition::Data(at) => &self.1[at as usize],
        };
        Some(AddressFacts::of(global, &interned.types))
    }
}

/// Builds a constant as the reader would, so that it reads back the same.
pub(crate) fn fold(
    arena: &mut Arena<'_>,
    build: impl FnOnce(&mut Folder<'_, '_>) -> ConstantId,
) -> ConstantId {
    let globals = Globals(&arena.functions, &arena.data);
    build(&mut Folder::new(&mut arena.interned, arena.release, &globals))
}

/// Rebuilds constants with others in the place of some.
struct Substitution {
    /// What stands in for one may itself hold such constants, but not in a circle.
    substitutes: HashMap<ConstantId, ConstantId>,
    done: HashMap<ConstantId, ConstantId>,
}

impl Substitution {
    fn apply(&mut self, arena: &mut Arena<'_>, id: ConstantId, depth: u32) -> ConstantId {
        let constants = &arena.interned.constants;
        // After an upgrade, more than one constant can be the address of a global.
        let address = constants.symbol(id).map(|it| arena.interned.symbols[it.index()].address);
        let substitute = self.substitutes.get(&address.unwrap_or(id)).copied();
        let is_packed = matches!(constants[id].data, ConstantData::Packed(_));
        if substitute.is_none() && (is_packed || constants.operands(id).is_empty()) {
            return id;
        }
        if let Some(&done) = self.done.get(&id) {
            return done;
        }
        let old = constants.operands(id).to_vec();
        let new = deeper(depth, || match substitute {
            Some(substitute) => self.apply(arena, substitute, depth + 1),
            None => {
                let new: Vec<_> = old.iter().map(|&it| self.apply(arena, it, depth + 1)).collect();
                let constant = arena.interned.constants[id];
                rebuild(arena, constant, &new, new != old)
            }
        });
        self.done.insert(id, new);
        new
    }
}

/// The constant that is like `constant`, but has these operands.
pub(crate) fn rebuild(
    arena: &mut Arena<'_>,
    constant: Constant,
    operands: &[ConstantId],
    differ: bool,
) -> ConstantId {
    let ty = constant.ty;
    match constant.data {
        ConstantData::BlockAddress(_, key) => {
            let function = arena.function_at(operands[0]).filter(|_| !differ);
            if function.is_some_and(|at| arena.functions[at].body.addressed_block(key).is_some()) {
                return arena.interned.constants.intern(ty, constant.data);
            }
            // The address of a block is never null, so LLVM too leaves a 1.
            let one = arena.interned.number(TypeId::I32, 1);
            fold(arena, |it| it.cast(Opcode::IntToPtr, one, ty))
        }
        _ if !differ => arena.interned.constants.intern(ty, constant.data),
        ConstantData::Splat(_) => arena.interned.splat(ty, operands[0]),
        ConstantData::Aggregate(_) => fold(arena, |it| it.aggregate(ty, operands)),
        ConstantData::PtrAuth(_) => {
            let constants = &mut arena.interned.constants;
            let operands = constants.lists.intern(operands);
            constants.intern(ty, ConstantData::PtrAuth(operands))
        }
        ConstantData::Expression(Expression {
            opcode,
            flags,
            predicate,
            element_type,
            in_range,
            ..
        }) => fold(arena, |it| match (opcode, predicate, operands) {
            (Opcode::GetElementPtr, ..) => {
                it.element_pointer(ty, element_type, flags, in_range, operands)
            }
            (_, Some(predicate), &[a, b]) => it.compare(opcode, predicate, [a, b]),
            (Opcode::ExtractElement, _, &[a, b]) => it.extract_element(a, b),
            (Opcode::InsertElement, _, &[a, b, c]) => it.insert_element([a, b, c]),
            (Opcode::Select, _, &[a, b, c]) => it.select([a, b, c]),
            (_, _, &[a, b, c]) => it.shuffle(ty, [a, b, c]),
            (_, _, &[a, b]) => it.binary(opcode, flags, [a, b]),
            _ => it.cast(opcode, operands[0], ty),
        }),
        // What wraps a global gives way to what stands in for that.
        _ => operands[0],
    }
}

impl Editor<'_> {
    /// Puts its substitute in the place of each global, wherever one of `symbols` is named. The
    /// addresses of blocks that are gone are replaced there too.
    pub(crate) fn substitute(
        &mut self,
        symbols: &[SymbolId],
        substitutes: HashMap<SymbolId, ConstantId>,
    ) -> Result {
        if symbols.is_empty() {
            return Ok(());
        }
        let address = |symbol: SymbolId| self.arena().interned.symbols[symbol.index()].address;
        let substitutes = substitutes.into_iter().map(|(old, new)| (address(old), new)).collect();
        self.substitute_in(self.positions_of_users(symbols.iter().copied()), substitutes)
    }

    /// Puts its substitute in the place of each constant, wherever that is. It must not be a number.
    #[doc(hidden)]
    pub fn replace_constants(&mut self, substitutes: HashMap<ConstantId, ConstantId>) -> Result {
        let all =
            ((0..self.arena().functions.len()).collect(), (0..self.arena().data.len()).collect());
        self.operation(|editor| editor.substitute_in(all, substitutes))
    }

    /// Builds a constant as the reader would.
    #[doc(hidden)]
    pub fn fold(&mut self, build: impl FnOnce(&mut Folder<'_, '_>) -> ConstantId) -> ConstantId {
        fold(self.module.arena_mut(), build)
    }

    /// Substitutes in the functions and the other globals at these positions, and in all nodes.
    fn substitute_in(
        &mut self,
        (functions, data): (BTreeSet<usize>, BTreeSet<usize>),
        substitutes: HashMap<ConstantId, ConstantId>,
    ) -> Result {
        let mut substitution = Substitution { substitutes, done: HashMap::default() };
        let mut apply =
            |editor: &mut Self, id| substitution.apply(editor.module.arena_mut(), id, 0);

        let mut has_shortened = false;
        for position in data {
            let mut global = self.arena().data[position].clone();
            global.operands.iter_mut().for_each(|it| *it = apply(self, *it));
            if global.operands != self.arena().data[position].operands {
                if global.linkage == Linkage::Appending {
                    self.drop_dead_entries(&mut global);
                    has_shortened = true;
                }
                self.replace_datum(position, global);
            }
        }
        let mut emptied = HashSet::default();
        for id in self.references.nodes.clone() {
            let (&node, old) = self.arena().metadata.get(id);
            let old = old.to_vec();
            let mut substitute = |entry: &Entry| match entry.value() {
                NodeValue::Constant(old) if !node.is_removed => {
                    let new = apply(self, old);
                    let constants = &self.arena().interned.constants;
                    let is_gone =
                        constants.symbol(old).is_some() && constants.symbol(new).is_none();
                    let is_hole = is_gone && node.kind == NodeKind::Tuple;
                    Entry::new(
                        entry.field,
                        if is_hole { NodeValue::Null } else { NodeValue::Constant(new) },
                    )
                }
                _ => *entry,
            };
            let new: Vec<_> = old.iter().map(&mut substitute).collect();
            if new != old {
                emptied.extend(
                    matches!(new[..], [only] if only.value() == NodeValue::Null).then_some(id),
                );
                self.rewrite_node(id, new);
            }
        }
        if !emptied.is_empty() {
            self.drop_associations(&emptied)?;
        }
        let functions = functions.into_iter().filter(|&position| {
            let constants: Vec<_> = constants_of(&self.arena().functions[position]).collect();
            constants.into_iter().any(|it| apply(self, it) != it)
        });
        let functions: Vec<_> = functions.map(|position| (position, ())).collect();
        self.edit_functions(functions, |draft, editor, _| {
            draft.global.operands.iter_mut().for_each(|it| *it = apply(editor, *it));
            let constants = draft.instructions.iter().flat_map(|it| &it.operands);
            let constants = constants.filter_map(|it| it.pack().constant());
            let changing: HashSet<_> =
                constants.filter(|&it| apply(editor, it) != it).map(Slot::Constant).collect();
            draft.remove_markers_of(|it| changing.contains(&it), editor.interned());
            draft.replace_values(|it| Some(Slot::Constant(apply(editor, it.pack().constant()?))));
            Ok(())
        })?;
        if has_shortened { self.remove_empty_lists() } else { Ok(()) }
    }
}
