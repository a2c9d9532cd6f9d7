//! The full name of an overload of an intrinsic.

use super::Intrinsic;
use crate::FloatKind;
use crate::raw::{Interned, TypeData, TypeId};

/// One type with a long name can be in the name of every declaration. This also bounds recursion.
const LONGEST: usize = 1024;

impl Intrinsic {
    /// The full name for these [overloads](Self::overloads), such as `llvm.memcpy.p0.p0.i64`.
    ///
    /// There is none if it is very long, or if a type is a numbered struct, which LLVM names by
    /// the order of its uses.
    pub fn full_name(self, interned: &Interned<'_>, overloads: &[TypeId]) -> Option<Vec<u8>> {
        let mut mangler = Mangler { interned, name: [b"llvm.", self.name].concat() };
        overloads.iter().try_for_each(|&ty| mangler.enclosed(".", &[ty], ""))?;
        Some(mangler.name)
    }
}

struct Mangler<'i> {
    interned: &'i Interned<'i>,
    name: Vec<u8>,
}

impl Mangler<'_> {
    fn push(&mut self, text: impl AsRef<[u8]>) -> Option<()> {
        let text = text.as_ref();
        (self.name.len() + text.len() <= LONGEST).then(|| self.name.extend(text))
    }

    fn enclosed(&mut self, open: &str, types: &[TypeId], close: &str) -> Option<()> {
        self.push(open)?;
        types.iter().try_for_each(|&ty| self.ty(ty))?;
        self.push(close)
    }

    fn ty(&mut self, ty: TypeId) -> Option<()> {
        let Interned { types, strings, .. } = self.interned;
        match types[ty] {
            TypeData::Integer(bits) => self.push(format!("i{bits}")),
            TypeData::Byte(bits) => self.push(format!("b{bits}")),
            TypeData::Pointer(space) => self.push(format!("p{space}")),
            TypeData::Float(FloatKind::BFloat) => self.push("bf16"),
            TypeData::Float(FloatKind::PpcFp128) => self.push("ppcf128"),
            TypeData::Float(kind) => self.push(format!("f{}", kind.bits())),
            TypeData::Void => self.push("isVoid"),
            TypeData::Metadata => self.push("Metadata"),
            TypeData::X86Mmx => self.push("x86mmx"),
            TypeData::X86Amx => self.push("x86amx"),
            TypeData::Array { len, element } => self.enclosed(&format!("a{len}"), &[element], ""),
            TypeData::Vector { len, scalable, element } => {
                let prefix = if scalable { "nx" } else { "" };
                self.enclosed(&format!("{prefix}v{len}"), &[element], "")
            }
            TypeData::Struct { fields, .. } => self.enclosed("sl_", &types.lists[fields], "s"),
            TypeData::Named(index) => {
                let name = types.named[index as usize].name.text()?;
                [b"s_", name, b"s"].into_iter().try_for_each(|part| self.push(part))
            }
            TypeData::Target { name, parameters, integers } => {
                self.push("t")?;
                self.push(&strings[name])?;
                types.lists[parameters].iter().try_for_each(|&ty| self.enclosed("_", &[ty], ""))?;
                types.integers[integers].iter().try_for_each(|it| self.push(format!("_{it}")))?;
                self.push("t")
            }
            TypeData::Label | TypeData::Token | TypeData::Function { .. } => None,
        }
    }
}
