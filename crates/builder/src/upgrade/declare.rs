//! Adds the declarations that LLVM's reader makes up.

use irscore_ir::raw::{
    AttributeListId, ConstantId, Definition, Global, Parameter, Text, Traits, TypeId,
};
use irscore_ir::tables::convention::Convention;
use irscore_ir::tables::intrinsic::Intrinsic;
use irscore_ir::{GlobalKind, Name, Span};

use crate::Builder;

/// A declaration as LLVM makes it.
#[derive(Clone)]
pub(super) struct Declaration {
    pub name: Vec<u8>,
    pub ty: TypeId,
    pub attributes: AttributeListId,
    pub convention: Option<Convention>,
    pub span: Span,
}

impl Declaration {
    /// That of `intrinsic` with the function type `ty`, if that suits it. If no full name can be
    /// made, it has the one that `fallback` gives.
    pub(super) fn of(
        builder: &mut Builder<'_>,
        intrinsic: Intrinsic,
        ty: TypeId,
        span: Span,
        fallback: impl FnOnce() -> Vec<u8>,
    ) -> Option<Self> {
        let interned = builder.interned();
        let overloads = intrinsic.overloads(&interned.types, ty)?;
        let name = intrinsic.full_name(interned, &overloads).unwrap_or_else(fallback);
        Some(Self {
            name,
            ty,
            attributes: intrinsic.attributes(interned, ty),
            convention: None,
            span,
        })
    }

    /// The address of the function with this name and type, which is added if there is none.
    pub(super) fn declare(&self, builder: &mut Builder<'_>) -> ConstantId {
        let &Self { ty, attributes, convention, span, .. } = self;
        let pointer = builder.pointer_type(builder.arena.header.layout.program_space);
        let mut name = self.name.clone();
        loop {
            let id = builder.symbol(Name::from_text(name.into()), pointer, span);
            let symbol = builder.arena.interned.symbols[id.index()];
            match symbol.definition {
                None => {
                    let types = builder.types().signature(ty).map_or(&[][..], |it| it.1);
                    let unwritten = Span::new(span.start(), span.start());
                    let parameter = |&ty| Parameter { ty, name: Text::EMPTY, span: unwritten };
                    let parameters = types.iter().map(parameter).collect();
                    let mut global = Global::new(id, GlobalKind::Function, ty, span);
                    global.set_traits(Traits { convention, ..Traits::default() });
                    builder.add_function(Global { attributes, ..global }, parameters);
                    return symbol.address;
                }
                Some(at @ Definition::Function(_)) if builder.arena.global(at).value_type == ty => {
                    return symbol.address;
                }
                // Something else has the name, and both stay.
                Some(_) => {
                    name = builder.arena.interned.names[id].to_bytes().into_owned();
                    name.extend(format!(".{}", ty.index()).bytes());
                }
            }
        }
    }
}
