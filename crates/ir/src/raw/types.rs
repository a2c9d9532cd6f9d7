//! The table of types.

use std::ops::Index;

use super::{Id, Interner, ListId, Lists, StringId, TypeId};
use crate::{FloatKind, Name};

/// A type's structure. Equal structures have one id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the variants are LangRef's types")]
pub enum TypeData {
    Void,
    Label,
    Metadata,
    Token,
    X86Amx,
    X86Mmx,
    Float(FloatKind),
    Integer(u32),
    Byte(u32),
    /// A pointer into this address space.
    Pointer(u32),
    Array {
        len: u64,
        element: TypeId,
    },
    Vector {
        len: u32,
        scalable: bool,
        element: TypeId,
    },
    Struct {
        packed: bool,
        fields: ListId<TypeData>,
    },
    /// The struct at this position of [`Types::named`].
    Named(u32),
    Function {
        result: TypeId,
        parameters: ListId<TypeData>,
        variadic: bool,
    },
    /// A target extension type.
    Target {
        name: StringId,
        parameters: ListId<TypeData>,
        integers: Id<[u32]>,
    },
}

/// A struct that is identified by its name, not its fields.
#[derive(Clone, Debug)]
pub struct NamedStruct<'a> {
    /// Its name.
    pub name: Name<'a>,
    /// The literal struct with the same fields. An opaque struct has none.
    pub body: Option<TypeId>,
    /// Whether an edit has taken it out of the module. Nothing uses it then.
    pub is_removed: bool,
}

/// Every type that a module mentions.
#[derive(Clone)]
pub struct Types<'a> {
    /// The types. Each comes after those it is made of.
    pub table: Interner<TypeData>,
    /// Fields and parameters.
    pub lists: Lists<TypeId>,
    /// The integer parameters of target types.
    pub integers: Lists<u32>,
    /// The named structs, in the order in which they are first mentioned.
    pub named: Vec<NamedStruct<'a>>,
}

macro_rules! common_types {
    ($($NAME:ident = $data:expr,)*) => {
        #[expect(clippy::upper_case_acronyms)]
        enum Common { $($NAME,)* }

        impl TypeId {
            $(
                #[doc = concat!("`", stringify!($data), "`, which every table starts with.")]
                pub const $NAME: Self = Self::new(Common::$NAME as usize);
            )*
        }

        impl Default for Types<'_> {
            fn default() -> Self {
                let mut table = Interner::default();
                $(table.intern($data);)*
                Self { table, lists: Lists::default(), integers: Lists::default(), named: Vec::new() }
            }
        }
    };
}

common_types! {
    VOID = TypeData::Void,
    LABEL = TypeData::Label,
    METADATA = TypeData::Metadata,
    TOKEN = TypeData::Token,
    PTR = TypeData::Pointer(0),
    I1 = TypeData::Integer(1),
    I8 = TypeData::Integer(8),
    I16 = TypeData::Integer(16),
    I32 = TypeData::Integer(32),
    I64 = TypeData::Integer(64),
    FLOAT = TypeData::Float(FloatKind::Float),
    DOUBLE = TypeData::Float(FloatKind::Double),
}

impl TypeId {
    /// Whether it is one of the pointer, integer and float types that every table starts with.
    #[inline(always)]
    pub fn is_common_value(self) -> bool {
        (Self::PTR..=Self::DOUBLE).contains(&self)
    }
}

impl Types<'_> {
    /// The id of `data`.
    #[inline]
    pub fn intern(&mut self, data: TypeData) -> TypeId {
        self.table.intern(data)
    }

    /// The literal struct of `fields`.
    pub fn structure(&mut self, fields: &[TypeId], packed: bool) -> TypeId {
        let fields = self.lists.intern(fields);
        self.intern(TypeData::Struct { packed, fields })
    }

    /// The type of functions from `parameters` to `result`.
    #[inline]
    pub fn function(&mut self, result: TypeId, parameters: &[TypeId], variadic: bool) -> TypeId {
        let parameters = self.lists.intern(parameters);
        self.intern(TypeData::Function { result, parameters, variadic })
    }

    /// A function type's result, its parameters, and whether it takes more.
    #[inline]
    pub fn signature(&self, ty: TypeId) -> Option<(TypeId, &[TypeId], bool)> {
        match self[ty] {
            TypeData::Function { result, parameters, variadic } => {
                Some((result, &self.lists[parameters], variadic))
            }
            _ => None,
        }
    }

    /// The structure of `ty`, seen through the name of a struct that has a body.
    #[inline]
    pub fn unnamed(&self, ty: TypeId) -> TypeData {
        match self[ty] {
            TypeData::Named(index) => self[self.named[index as usize].body.unwrap_or(ty)],
            data => data,
        }
    }

    /// The fields of a struct, named or not.
    pub fn fields(&self, ty: TypeId) -> Option<&[TypeId]> {
        match self.unnamed(ty) {
            TypeData::Struct { fields, .. } => Some(&self.lists[fields]),
            _ => None,
        }
    }

    /// The type of the member at `index` of a struct or an array.
    pub fn member(&self, ty: TypeId, index: u64) -> Option<TypeId> {
        match self[ty] {
            TypeData::Array { len, element } => (index < len).then_some(element),
            _ => self.fields(ty)?.get(usize::try_from(index).ok()?).copied(),
        }
    }

    /// A vector's element type, or else `ty` itself.
    #[inline]
    pub fn scalar(&self, ty: TypeId) -> TypeId {
        match self[ty] {
            TypeData::Vector { element, .. } => element,
            _ => ty,
        }
    }

    /// A vector's length, and whether it is scalable.
    #[inline]
    pub fn shape(&self, ty: TypeId) -> Option<(u32, bool)> {
        match self[ty] {
            TypeData::Vector { len, scalable, .. } => Some((len, scalable)),
            _ => None,
        }
    }

    /// `element`, or a vector of it if `model` is a vector.
    #[inline]
    pub fn shaped_like(&mut self, model: TypeId, element: TypeId) -> TypeId {
        match self.shape(model) {
            Some((len, scalable)) => self.intern(TypeData::Vector { len, scalable, element }),
            None => element,
        }
    }

    /// The width of an integer, byte or floating-point type.
    #[inline]
    pub fn width(&self, ty: TypeId) -> Option<u32> {
        match self[ty] {
            TypeData::Integer(bits) | TypeData::Byte(bits) => Some(bits),
            TypeData::Float(kind) => Some(kind.bits()),
            _ => None,
        }
    }

    /// Whether `ty` is a single integer.
    #[inline]
    pub fn is_integer(&self, ty: TypeId) -> bool {
        (TypeId::I1..=TypeId::I64).contains(&ty) || matches!(self[ty], TypeData::Integer(_))
    }

    /// Whether `ty` is an integer or a vector of them.
    #[inline]
    pub fn is_integral(&self, ty: TypeId) -> bool {
        matches!(self[self.scalar(ty)], TypeData::Integer(_))
    }

    /// Whether `ty` is a floating-point type or a vector of them.
    #[inline]
    pub fn is_floating(&self, ty: TypeId) -> bool {
        matches!(self[self.scalar(ty)], TypeData::Float(_))
    }

    /// The address space of a pointer or a vector of them.
    #[inline]
    pub fn address_space(&self, ty: TypeId) -> Option<u32> {
        match self[self.scalar(ty)] {
            TypeData::Pointer(space) => Some(space),
            _ => None,
        }
    }

    /// Whether `ty` is a single pointer.
    #[inline]
    pub fn is_pointer(&self, ty: TypeId) -> bool {
        matches!(self[ty], TypeData::Pointer(_))
    }
}

impl Index<TypeId> for Types<'_> {
    type Output = TypeData;

    #[inline]
    fn index(&self, id: TypeId) -> &TypeData {
        &self.table[id]
    }
}
