//! Types.

use std::fmt;

use crate::raw::{Arena, Interned, TypeData, TypeId};
use crate::{FloatKind, Name};

/// A type. Equal types are one and the same, and it displays as LLVM writes it.
#[derive(Clone, Copy)]
pub struct Type<'m> {
    pub(super) arena: &'m Arena<'m>,
    pub(super) id: TypeId,
}

identified_by!(Type, |ty| ty.arena, ty.id);

/// The outermost shape of a [`Type`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TypeKind {
    /// `void`.
    Void,
    /// `label`.
    Label,
    /// `metadata`.
    Metadata,
    /// `token`.
    Token,
    /// An integer of this many bits.
    Integer(u32),
    /// A byte type of this many bits.
    Byte(u32),
    /// A floating-point number.
    Float(FloatKind),
    /// A pointer into this address space. Typed pointers are read as `ptr`.
    Pointer(u32),
    /// An array of this length.
    Array(u64),
    /// A vector of this length.
    Vector(u32),
    /// A vector of `vscale` times this length.
    ScalableVector(u32),
    /// A struct, named or not.
    Struct,
    /// A function's type.
    Function,
    /// A target extension type, `x86_amx` or `x86_mmx`.
    Target,
}

impl<'m> Type<'m> {
    #[inline]
    pub(super) fn new(arena: &'m Arena<'m>, id: TypeId) -> Self {
        Self { arena, id }
    }

    #[inline]
    fn data(self) -> &'m TypeData {
        &self.arena.interned.types[self.id]
    }

    /// Its outermost shape.
    #[inline]
    pub fn kind(self) -> TypeKind {
        match *self.data() {
            TypeData::Void => TypeKind::Void,
            TypeData::Label => TypeKind::Label,
            TypeData::Metadata => TypeKind::Metadata,
            TypeData::Token => TypeKind::Token,
            TypeData::Integer(bits) => TypeKind::Integer(bits),
            TypeData::Byte(bits) => TypeKind::Byte(bits),
            TypeData::Float(kind) => TypeKind::Float(kind),
            TypeData::Pointer(space) => TypeKind::Pointer(space),
            TypeData::Array { len, .. } => TypeKind::Array(len),
            TypeData::Vector { len, scalable: false, .. } => TypeKind::Vector(len),
            TypeData::Vector { len, scalable: true, .. } => TypeKind::ScalableVector(len),
            TypeData::Struct { .. } | TypeData::Named(_) => TypeKind::Struct,
            TypeData::Function { .. } => TypeKind::Function,
            TypeData::Target { .. } | TypeData::X86Amx | TypeData::X86Mmx => TypeKind::Target,
        }
    }

    /// The element type of an array or a vector.
    #[inline]
    pub fn element(self) -> Option<Type<'m>> {
        match *self.data() {
            TypeData::Array { element, .. } | TypeData::Vector { element, .. } => {
                Some(Self::new(self.arena, element))
            }
            _ => None,
        }
    }

    /// The result of a function type.
    pub fn result(self) -> Option<Type<'m>> {
        let (result, ..) = self.arena.interned.types.signature(self.id)?;
        Some(Self::new(self.arena, result))
    }

    /// The fields of a struct, or the parameters of a function type.
    pub fn members(self) -> impl ExactSizeIterator<Item = Type<'m>> {
        let types = &self.arena.interned.types;
        let parameters = types.signature(self.id).map(|(_, parameters, _)| parameters);
        let members = parameters.or_else(|| types.fields(self.id)).unwrap_or_default();
        members.iter().map(move |&id| Self::new(self.arena, id))
    }

    /// The name of a named struct.
    pub fn name(self) -> Option<&'m Name<'m>> {
        match *self.data() {
            TypeData::Named(index) => Some(&self.arena.interned.types.named[index as usize].name),
            _ => None,
        }
    }
}

/// A type of more than a few hundred parts is cut short with `...`.
impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.arena.interned.type_text(self.id, 256))
    }
}

impl Interned<'_> {
    /// `ty` as LLVM writes it, cut short after `budget` parts: aliases can make it vast.
    pub fn type_text(&self, ty: TypeId, budget: usize) -> String {
        let mut printer = Printer { interned: self, budget };
        printer.text(ty)
    }
}

struct Printer<'i> {
    interned: &'i Interned<'i>,
    budget: usize,
}

impl Printer<'_> {
    fn text(&mut self, ty: TypeId) -> String {
        let Some(budget) = self.budget.checked_sub(1) else { return "...".into() };
        self.budget = budget;
        let Interned { types, strings, .. } = self.interned;
        match types[ty] {
            TypeData::Void => "void".into(),
            TypeData::Label => "label".into(),
            TypeData::Metadata => "metadata".into(),
            TypeData::Token => "token".into(),
            TypeData::X86Amx => "x86_amx".into(),
            TypeData::X86Mmx => "x86_mmx".into(),
            TypeData::Float(kind) => kind.name().into(),
            TypeData::Integer(bits) => format!("i{bits}"),
            TypeData::Byte(bits) => format!("b{bits}"),
            TypeData::Pointer(0) => "ptr".into(),
            TypeData::Pointer(space) => format!("ptr addrspace({space})"),
            TypeData::Array { len, element } => format!("[{len} x {}]", self.text(element)),
            TypeData::Vector { len, scalable, element } => {
                let vscale = if scalable { "vscale x " } else { "" };
                format!("<{vscale}{len} x {}>", self.text(element))
            }
            TypeData::Struct { packed, fields } => {
                let braced = match self.list(&types.lists[fields]).join(", ") {
                    fields if fields.is_empty() => "{}".into(),
                    fields => format!("{{ {fields} }}"),
                };
                if packed { format!("<{braced}>") } else { braced }
            }
            TypeData::Named(index) => format!("%{}", types.named[index as usize].name),
            TypeData::Function { result, parameters, variadic } => {
                let result = self.text(result);
                let mut parameters = self.list(&types.lists[parameters]);
                parameters.extend(variadic.then(|| "...".into()));
                format!("{result} ({})", parameters.join(", "))
            }
            TypeData::Target { name, parameters, integers } => {
                let mut arguments =
                    vec![format!("\"{}\"", String::from_utf8_lossy(&strings[name]))];
                arguments.extend(self.list(&types.lists[parameters]));
                arguments.extend(types.integers[integers].iter().map(u32::to_string));
                format!("target({})", arguments.join(", "))
            }
        }
    }

    fn list(&mut self, types: &[TypeId]) -> Vec<String> {
        let mut texts = Vec::new();
        for &ty in types {
            let spent = self.budget == 0;
            texts.push(self.text(ty));
            if spent {
                break;
            }
        }
        texts
    }
}
