//! Simple constants, and putting one constant in the place of another all over the module.

use foldhash::{HashMap, HashSet};
use irscore_ir::fold::{AddressFacts, Definitions, FloatValue, Folder};
use irscore_ir::raw::{
    Arena, ConstantData, ConstantId, Definition, Entry, Expression, Function, Global, Interned,
    NodeValue, Slot, SymbolId, TypeData, TypeId, deeper,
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
    interned.names[symbol].text()?.strip_prefix(b"llvm.")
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

/// Rebuilds constants with others in the place of some globals.
struct Substitution {
    /// What stands in for a global may itself name such globals, but not in a circle.
    substitutes: HashMap<SymbolId, ConstantId>,
    done: HashMap<ConstantId, ConstantId>,
}

impl Substitution {
    fn apply(&mut self, arena: &mut Arena<'_>, id: ConstantId, depth: u32) -> ConstantId {
        let constants = &arena.interned.constants;
        let substitute = constants.symbol(id).and_then(|it| self.substitutes.get(&it)).copied();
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
                rebuild(arena, id, &new, new != old)
            }
        });
        self.done.insert(id, new);
        new
    }
}

/// The constant that is like `id`, but has these operands.
fn rebuild(
    arena: &mut Arena<'_>,
    id: ConstantId,
    operands: &[ConstantId],
    differ: bool,
) -> ConstantId {
    let constant = arena.interned.constants[id];
    let ty = constant.ty;
    match constant.data {
        ConstantData::BlockAddress(_, key) => {
            let function = arena.function_at(operands[0]).filter(|_| !differ);
            if function.is_some_and(|at| arena.functions[at].body.addressed_block(key).is_some()) {
                return id;
            }
            // The address of a block is never null, so LLVM too leaves a 1.
            let one = arena.interned.number(TypeId::I32, 1);
            fold(arena, |it| it.cast(Opcode::IntToPtr, one, ty))
        }
        _ if !differ => id,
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
        let mut substitution = Substitution { substitutes, done: HashMap::default() };
        let mut apply =
            |editor: &mut Self, id| substitution.apply(editor.module.arena_mut(), id, 0);
        let (functions, data) = self.users_of(symbols.iter().copied());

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
                self.replace_node(id, node, &new);
                emptied.extend(
                    matches!(new[..], [only] if only.value() == NodeValue::Null).then_some(id),
                );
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
