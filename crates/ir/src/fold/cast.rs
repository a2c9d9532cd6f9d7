//! Conversions.

use std::cmp::Ordering;

use super::Folder;
use crate::Opcode;
use crate::Version::*;
use crate::raw::{ConstantData, ConstantId, TypeData, TypeId};

impl Folder<'_, '_> {
    /// Converts `value` to the type `to`.
    pub fn cast(&mut self, opcode: Opcode, value: ConstantId, to: TypeId) -> ConstantId {
        self.fold_cast(opcode, value, to).unwrap_or_else(|| self.keep(opcode, to, &[value]))
    }

    fn fold_cast(&mut self, opcode: Opcode, value: ConstantId, to: TypeId) -> Option<ConstantId> {
        use Opcode::{AddrSpaceCast, BitCast, SExt, SIToFP, Trunc, UIToFP, ZExt};
        let from = self.ty(value);
        if opcode == BitCast && from == to {
            return Some(value);
        }
        let types = &self.interned.types;
        let is_register = matches!(types[to], TypeData::X86Amx | TypeData::X86Mmx);
        let (from_shape, to_shape) = (types.shape(from), types.shape(to));
        match self.data(value) {
            ConstantData::Undef if matches!(opcode, ZExt | SExt | UIToFP | SIToFP) => {
                return Some(self.make(to, ConstantData::Null));
            }
            data @ (ConstantData::Undef | ConstantData::Poison) => {
                return Some(self.make(to, data));
            }
            _ if is_register => return None,
            ConstantData::Null if opcode != AddrSpaceCast => {
                return Some(self.make(to, ConstantData::Null));
            }
            _ => {}
        }
        if let Some(merged) = self.cast_of_expression(opcode, value, to) {
            return Some(merged);
        }
        // Before 21, LLVM looks only into vectors that are spelled out. A scalable splat is not.
        let is_opaque =
            matches!(self.data(value), ConstantData::Null | ConstantData::Expression(_))
                || matches!(from_shape, Some((_, true)));
        match (from_shape, to_shape) {
            (None, None) => match opcode {
                BitCast if self.interned.types.is_pointer(to) => None,
                Trunc | SExt | BitCast => {
                    let bits = self.bits(value)?.signed;
                    Some(self.interned.big_number(to, bits))
                }
                ZExt => {
                    let bits = self.bits(value)?.unsigned;
                    Some(self.interned.big_number(to, bits))
                }
                _ => self.convert_float(opcode, value, to),
            },
            _ if is_opaque && self.version < V21 => None,
            _ if from_shape == to_shape => {
                let element = self.interned.types.scalar(to);
                self.lane_by_lane(to, [value], |folder, [lane]| folder.cast(opcode, lane, element))
            }
            (_, None) if self.version < V20 => None,
            _ if self.is_uniform(value, -1) => Some(self.uniform(to, -1)),
            (Some((1, false)), None) if self.is_whole_splat(value) => {
                let lane = self.splatted(value)?;
                Some(self.cast(opcode, lane, to))
            }
            // A number is first made a vector of one lane.
            (None, Some(_)) if !is_opaque => {
                let lane = TypeData::Vector { len: 1, scalable: false, element: from };
                let lane = self.interned.types.intern(lane);
                let vector = self.interned.splat(lane, value);
                Some(self.cast(opcode, vector, to))
            }
            _ => None,
        }
    }

    /// Replaces two casts in a row by one, where LLVM does so without a data layout.
    fn cast_of_expression(
        &mut self,
        second: Opcode,
        value: ConstantId,
        to: TypeId,
    ) -> Option<ConstantId> {
        use Opcode::{AddrSpaceCast, BitCast, IntToPtr, PtrToInt, SExt, Trunc, ZExt};
        let (first, operands) = self.expression(value)?;
        let (first, source) = (first.opcode, operands[0]);
        let types = &self.interned.types;
        let from = self.ty(source);
        let width = |ty| types.width(types.scalar(ty));
        let assumes_64_bit_pointers = self.version < V22;
        let merged = match (first, second) {
            (AddrSpaceCast, AddrSpaceCast) if from == to => BitCast,
            (AddrSpaceCast | BitCast | Trunc | ZExt | SExt, _) if first == second => first,
            (PtrToInt, Trunc) | (ZExt, SExt) => first,
            (ZExt, IntToPtr) => IntToPtr,
            (ZExt | SExt, Trunc) => match width(from).cmp(&width(to)) {
                Ordering::Less => first,
                Ordering::Equal => BitCast,
                Ordering::Greater => Trunc,
            },
            (PtrToInt, IntToPtr) if assumes_64_bit_pointers && from == to => {
                (width(self.ty(value)) == Some(64)).then_some(BitCast)?
            }
            (IntToPtr, PtrToInt) if assumes_64_bit_pointers && from == to => {
                (width(from)? <= 64).then_some(BitCast)?
            }
            // These releases pick whole bytes out of shifts and masks.
            (Opcode::And | Opcode::Or | Opcode::Shl | Opcode::LShr, Trunc)
                if self.version < V19 =>
            {
                return self.doubt();
            }
            _ => return None,
        };
        Some(self.cast(merged, source, to))
    }
}
