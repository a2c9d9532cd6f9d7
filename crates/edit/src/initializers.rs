//! Takes aggregate constants apart, and gives variables initializers of other types.

use irscore_ir::raw::{Arena, ConstantData, ConstantId, Definition, Interned, TypeData, TypeId};

use crate::constants::fold;
use crate::error::Result;
use crate::{EditError, Editor, GlobalId};

#[doc(hidden)]
impl Editor<'_> {
    /// Keeps those elements of a variable's initializer whose position `stays`. The variable's type
    /// follows, and its users are left as they are.
    pub fn retain_elements(&mut self, variable: GlobalId, stays: impl Fn(usize) -> bool) -> Result {
        let (_, old) = self.initializer(variable)?;
        let interned = self.interned();
        let all = elements(interned, old).into_iter().enumerate();
        let kept: Vec<_> = all.filter(|&(at, _)| stays(at)).map(|it| it.1).collect();
        let ty = match interned.types.unnamed(interned.constants[old].ty) {
            TypeData::Array { element, .. } => {
                interned.types.intern(TypeData::Array { len: kept.len() as u64, element })
            }
            TypeData::Struct { packed, .. } => {
                let fields: Vec<_> = kept.iter().map(|&it| interned.constants[it].ty).collect();
                interned.types.structure(&fields, packed)
            }
            _ => return Err(EditError::refused("its initializer is no array and no struct")),
        };
        let new = aggregate(self.module.arena_mut(), ty, &kept);
        self.set_initializer(variable, new)
    }

    /// The struct, array or vector of these elements.
    pub fn aggregate(&mut self, ty: TypeId, elements: &[ConstantId]) -> ConstantId {
        aggregate(self.module.arena_mut(), ty, elements)
    }

    /// Gives a variable another initializer, and that one's type.
    pub fn set_initializer(&mut self, variable: GlobalId, new: ConstantId) -> Result {
        let (position, _) = self.initializer(variable)?;
        let mut global = self.arena().data[position].clone();
        (global.value_type, global.operands[0]) = (self.arena().interned.constants[new].ty, new);
        self.operation(|editor| {
            editor.replace_datum(position, global);
            Ok(())
        })
    }

    /// The position of a variable, and its initializer.
    fn initializer(&self, variable: GlobalId) -> Result<(usize, ConstantId)> {
        let initializer = self.find(variable)?.initializer();
        match (self.definition(variable.symbol), initializer) {
            (Some(Definition::Data(position)), Some(it)) => Ok((position as usize, it.id())),
            _ => Err(EditError::refused("it has no initializer")),
        }
    }
}

/// The elements of a struct, an array or a fixed vector that spells them out.
pub(crate) fn elements(interned: &mut Interned<'_>, id: ConstantId) -> Vec<ConstantId> {
    let constant = interned.constants[id];
    match (constant.data, interned.types.shape(constant.ty)) {
        (ConstantData::Text(text), _) => {
            let bytes = interned.strings[text].to_vec().into_iter();
            bytes.map(|byte| interned.number(TypeId::I8, byte.cast_signed().into())).collect()
        }
        (ConstantData::Splat(lane), Some((len, false))) => vec![lane; len as usize],
        (ConstantData::Packed(list) | ConstantData::Aggregate(list), _) => {
            interned.constants.lists[list].to_vec()
        }
        _ => Vec::new(),
    }
}

/// The inverse of [`elements`]. An array of bytes is a string, which is shorter to write.
pub(crate) fn aggregate(arena: &mut Arena<'_>, ty: TypeId, elements: &[ConstantId]) -> ConstantId {
    let interned = &mut arena.interned;
    if matches!(interned.types[ty], TypeData::Array { element, .. } if element == TypeId::I8)
        && let Some(bytes) = elements
            .iter()
            .map(|&it| Some(interned.constants.small(it)? as u8))
            .collect::<Option<Vec<_>>>()
        && bytes.iter().any(|&byte| byte != 0)
    {
        let text = interned.strings.intern(bytes.into());
        return interned.constants.intern(ty, ConstantData::Text(text));
    }
    fold(arena, |it| it.aggregate(ty, elements))
}
