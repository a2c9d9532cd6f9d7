//! Changes types all over the module, so that a change follows every value that it reaches.

mod code;
mod constants;

use foldhash::HashMap;
use irscore_ir::raw::{
    AttributeListId, AttributeValue, ConstantId, Global, Interned, TypeData, TypeId, deeper,
};
use irscore_ir::tables::intrinsic::Intrinsic;

use crate::Editor;
use crate::error::{Result, require};

/// A named struct that changes is spelled out in its place, unless its text would be this long.
const LONGEST_STRUCT: usize = 1000;

/// What becomes of a type.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// An integer gets this many bits.
    Width(u32),
    /// An array or a vector keeps this many elements, from the first.
    Length(u32),
    /// A struct keeps the fields at these positions, which are sorted, and loses its name.
    Fields(Vec<usize>),
    /// An aggregate or a vector gives way to its first element.
    Element,
}

struct Reshaper<'s> {
    shapes: &'s HashMap<TypeId, Shape>,
    types: HashMap<TypeId, TypeId>,
    constants: HashMap<ConstantId, ConstantId>,
    /// For the address of each intrinsic whose type is touched, the one to call, if there is any.
    intrinsics: HashMap<ConstantId, Option<ConstantId>>,
    depth: u32,
}

impl Editor<'_> {
    /// Gives each of these types its new shape, wherever it is used.
    #[doc(hidden)]
    pub fn reshape(&mut self, shapes: &HashMap<TypeId, Shape>) -> Result {
        let (types, constants, intrinsics) = Default::default();
        let mut reshaper = Reshaper { shapes, types, constants, intrinsics, depth: 0 };
        self.operation(|editor| {
            let mut functions = Vec::new();
            for position in 0..editor.arena().functions.len() {
                match editor.is_reserved(editor.arena().functions[position].global.symbol) {
                    true => reshaper.intrinsic(editor, position)?,
                    false => functions.push((position, ())),
                }
            }
            for position in 0..editor.arena().data.len() {
                let mut global = editor.arena().data[position].clone();
                if !editor.is_reserved(global.symbol) {
                    reshaper.global(editor, &mut global)?;
                    editor.replace_datum(position, global);
                }
            }
            editor.edit_functions(functions, |draft, editor, _| {
                reshaper.global(editor, &mut draft.global)?;
                reshaper.function(editor.module.arena_mut(), draft)
            })
        })
    }
}

impl Reshaper<'_> {
    /// Declares the overload that suits the intrinsic's new type. The old one stays, unused.
    fn intrinsic(&mut self, editor: &mut Editor<'_>, position: usize) -> Result {
        let (old, version) =
            (editor.arena().functions[position].global.clone(), editor.arena().release.version());
        let interned = editor.interned();
        let (address, value_type) =
            (interned.symbols[old.symbol.index()].address, self.ty(interned, old.value_type)?);
        if value_type == old.value_type {
            return Ok(());
        }
        let intrinsic =
            interned.names[old.symbol].reserved().and_then(|it| Intrinsic::lookup(it, version));
        let overload = intrinsic.and_then(|it| {
            let name = it.full_name(interned, &it.overloads(&interned.types, value_type)?)?;
            Some((
                name,
                Global { value_type, attributes: it.attributes(interned, value_type), ..old },
            ))
        });
        let symbol = overload.map(|(name, model)| editor.declare(name, &model));
        self.intrinsics
            .insert(address, symbol.map(|it| editor.arena().interned.symbols[it.index()].address));
        Ok(())
    }

    fn global(&mut self, editor: &mut Editor<'_>, global: &mut Global) -> Result {
        let arena = editor.module.arena_mut();
        global.value_type = self.ty(&mut arena.interned, global.value_type)?;
        global.attributes = self.attributes(&mut arena.interned, global.attributes)?;
        global.operands.iter_mut().try_for_each(|it| self.constant(arena, *it).map(|new| *it = new))
    }

    fn ty(&mut self, interned: &mut Interned<'_>, old: TypeId) -> Result<TypeId> {
        if let Some(&new) = self.types.get(&old) {
            return Ok(new);
        }
        let new = self.nested(|it| it.new_type(interned, old))?;
        let is_spelled_out = new != old && matches!(interned.types[old], TypeData::Named(_));
        let fits =
            !is_spelled_out || interned.type_text(new, LONGEST_STRUCT).len() < LONGEST_STRUCT;
        require(fits, "a struct is too large to be spelled out")?;
        self.types.insert(old, new);
        Ok(new)
    }

    fn new_type(&mut self, interned: &mut Interned<'_>, old: TypeId) -> Result<TypeId> {
        use TypeData::*;
        let shape = self.shapes.get(&old);
        let length = if let Some(&Shape::Length(len)) = shape { Some(len) } else { None };
        let data = match (interned.types.unnamed(old), shape) {
            (Integer(_), Some(&Shape::Width(bits))) => Integer(bits),
            (Array { element, .. } | Vector { element, .. }, Some(Shape::Element)) => {
                return self.ty(interned, element);
            }
            (Array { len, element }, _) => {
                Array { len: length.map_or(len, u64::from), element: self.ty(interned, element)? }
            }
            (Vector { len, scalable, element }, _) => Vector {
                len: length.unwrap_or(len),
                scalable,
                element: self.ty(interned, element)?,
            },
            (Struct { packed, fields }, _) => {
                let fields = interned.types.lists[fields].to_vec();
                let new = self.all_types(interned, self.kept(old, &fields))?;
                return Ok(match shape {
                    Some(Shape::Element) => new[0],
                    None if new == fields => old,
                    _ => interned.types.structure(&new, packed),
                });
            }
            (Function { result, parameters, variadic }, _) => {
                let parameters =
                    self.all_types(interned, interned.types.lists[parameters].to_vec())?;
                let result = self.ty(interned, result)?;
                return Ok(interned.types.function(result, &parameters, variadic));
            }
            _ => return Ok(old),
        };
        Ok(interned.types.intern(data))
    }

    fn all_types(&mut self, interned: &mut Interned<'_>, old: Vec<TypeId>) -> Result<Vec<TypeId>> {
        old.into_iter().map(|ty| self.ty(interned, ty)).collect()
    }

    /// Those of the members of an `outer` that it keeps.
    fn kept<T: Copy>(&self, outer: TypeId, members: &[T]) -> Vec<T> {
        match self.shapes.get(&outer) {
            Some(Shape::Fields(kept)) => kept.iter().map(|&at| members[at]).collect(),
            Some(&Shape::Length(len)) => members[..len as usize].to_vec(),
            Some(Shape::Element) => members[..1].to_vec(),
            _ => members.to_vec(),
        }
    }

    /// The new position of a member of an `outer`, unless that gives way to its element.
    fn index(&self, outer: TypeId, old: u64) -> Result<Option<u64>> {
        Ok(match self.shapes.get(&outer) {
            Some(Shape::Fields(kept)) => {
                let new = kept.binary_search(&(old as usize));
                require(new.is_ok(), "a field that would go is in use")?;
                new.ok().map(|at| at as u64)
            }
            Some(&Shape::Length(len)) => Some(old % u64::from(len)),
            Some(Shape::Element) => None,
            _ => Some(old),
        })
    }

    /// Attributes follow the types that they name. A range goes if its type changes.
    fn attributes(
        &mut self,
        interned: &mut Interned<'_>,
        list: AttributeListId,
    ) -> Result<AttributeListId> {
        let mut sets = interned.attributes.positions_of(list).to_vec();
        for set in &mut sets {
            let mut new = Vec::new();
            let old = interned.attributes.sets[*set].to_vec();
            for mut attribute in old {
                match &mut attribute.value {
                    AttributeValue::Type(ty) => *ty = self.ty(interned, *ty)?,
                    AttributeValue::Range(first, _)
                        if self.shapes.contains_key(&interned.constants[*first].ty) =>
                    {
                        continue;
                    }
                    _ => {}
                }
                new.push(attribute);
            }
            *set = interned.attributes.set(&mut new);
        }
        Ok(interned.attributes.list(interned.attributes[list].function, &sets))
    }

    /// Types and constants nest as deeply as a module likes.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = deeper(self.depth, || work(self));
        self.depth -= 1;
        result
    }
}
