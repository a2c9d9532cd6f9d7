//! The addresses that nothing may take, and what the rules ask of a constant.

use irscore_ir::Version::*;
use irscore_ir::raw::{ConstantData, ConstantId, Function, Global, TypeData, deeper};
use irscore_ir::{Flag, GlobalKind, Opcode};

use crate::checker::{Checker, Shared, follow};
use crate::fault::Check;

/// What may lie between a pointer and the object that a rule looks for, besides casts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Through {
    Casts,
    Aliases,
    InBoundsOffsets,
}

impl<'m> Checker<'m> {
    /// Checks a constant that an instruction or a global uses.
    #[inline]
    pub fn check_constant(&self, id: ConstantId) -> Check {
        match self.constants[id].data {
            ConstantData::Null | ConstantData::Bits(_) => Ok(()),
            _ => self.check_constant_at(id, 0),
        }
    }

    fn check_constant_at(&self, id: ConstantId, depth: u32) -> Check {
        match self.constants[id].data {
            ConstantData::Global(_) => self.global_at(id).map_or(Ok(()), |it| self.check_use(it)),
            ConstantData::BlockAddress(function, key) => {
                let block = self.function_at(function).and_then(|it| it.body.addressed_block(key));
                require!(block != Some(0), "an entry block has no address");
                Ok(())
            }
            ConstantData::Packed(_) => Ok(()),
            _ if self.constants.operands(id).is_empty() => Ok(()),
            _ => self.once(Shared::Constant(id), || {
                if let ConstantData::Expression(it) = self.constants[id].data
                    && it.opcode == Opcode::PtrToAddr
                {
                    let pointer = self.constants.operands(id)[0];
                    self.check_address_width(self.constants[pointer].ty, self.constants[id].ty)?;
                }
                let mut operands = self.constants.operands(id).iter();
                deeper(depth, || operands.try_for_each(|&it| self.check_constant_at(it, depth + 1)))
            }),
        }
    }

    fn check_use(&self, global: &Global) -> Check {
        let Some(name) = self.reserved_name(global) else { return Ok(()) };
        match (global.kind, name) {
            (GlobalKind::Function, _) => {
                refuse!("the intrinsic {} can only be called", self.quote_global(global))
            }
            (
                GlobalKind::Variable,
                b"used" | b"compiler.used" | b"global_ctors" | b"global_dtors",
            ) if self.version >= V17 => {
                refuse!("{} is for the linker, and nothing may use it", self.quote_global(global))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub fn global_at(&self, address: ConstantId) -> Option<&'m Global> {
        Some(self.arena.global(self.arena.definition(address)?))
    }

    #[inline]
    pub fn function_at(&self, address: ConstantId) -> Option<&'m Function> {
        Some(&self.arena.functions[self.arena.function_at(address)?])
    }

    /// Whether `id` is an integer or a float that is spelled out.
    pub fn is_number(&self, id: ConstantId) -> bool {
        use ConstantData::{Bits, Null, WideBits};
        matches!(self.constants[id].data, Null | Bits(_) | WideBits(_))
            && self.types.width(self.constants[id].ty).is_some()
    }

    /// The value of a single integer that is spelled out.
    pub fn integer(&self, id: ConstantId) -> Option<Integer> {
        let TypeData::Integer(width) = self.types[self.constants[id].ty] else { return None };
        self.is_number(id).then(|| Integer {
            width,
            unsigned: self.arena.interned.unsigned(id).unwrap_or(u64::MAX),
            signed: self.constants.small(id),
        })
    }

    /// The pointer that `id` is derived from.
    pub fn strip_constant(&self, id: ConstantId, through: Through) -> Check<ConstantId> {
        Ok(follow(id, |id| Ok(self.base_of(id, through)))?.unwrap_or(id))
    }

    fn base_of(&self, id: ConstantId, through: Through) -> Option<ConstantId> {
        let ConstantData::Expression(expression) = self.constants[id].data else {
            let is_followed =
                |it: &&Global| through == Through::Aliases && it.kind == GlobalKind::Alias;
            return self.global_at(id).filter(is_followed)?.operands.first().copied();
        };
        let (&base, indices) = self.constants.operands(id).split_first()?;
        let is_transparent = match expression.opcode {
            Opcode::BitCast | Opcode::AddrSpaceCast => true,
            Opcode::GetElementPtr if through == Through::InBoundsOffsets => {
                expression.flags.contains(Flag::InBounds)
            }
            Opcode::GetElementPtr => indices.iter().all(|&it| self.is_null(it)),
            _ => false,
        };
        is_transparent.then_some(base)
    }

    pub fn is_null(&self, id: ConstantId) -> bool {
        self.constants[id].data == ConstantData::Null
    }
}

/// An integer constant.
#[derive(Clone, Copy)]
pub(crate) struct Integer {
    pub width: u32,
    /// Its value, or the greatest if it does not fit.
    pub unsigned: u64,
    /// Its value, if it fits.
    pub signed: Option<i64>,
}
