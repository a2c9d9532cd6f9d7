//! The operations that work lane by lane, in instructions and in constant expressions.

use irscore_ir::{Constant, Flags, Opcode, Predicate, Type, TypeKind};

use crate::memory::Memory;
use crate::memory::address::{ElementPointer, Step};
use crate::memory::shape::{Types, float_kind, unsupported_type};
use crate::stop::{Result, Stop};
use crate::value::float::{FloatOperation, Function};
use crate::value::integer::{Binary, Compare, Resize};
use crate::value::{Lane, bits};

pub enum Operation {
    Binary(Binary),
    Compare(Compare),
    Resize(Resize),
    /// With this many operands.
    Float(FloatOperation, usize),
    ElementPointer(ElementPointer),
    Select,
    Freeze,
    Copy,
}

/// What an instruction and a constant expression have in common.
pub struct Expression<'m> {
    pub opcode: Opcode,
    pub flags: Flags,
    pub predicate: Option<Predicate>,
    pub ty: Type<'m>,
    /// What a `getelementptr` steps over.
    pub element_type: Option<Type<'m>>,
    /// The type of each operand, and its value if it is a constant.
    pub operands: Vec<(Type<'m>, Option<Constant<'m>>)>,
}

impl Operation {
    pub fn of<'m>(expression: &Expression<'m>, types: &Types<'m>) -> Result<Self> {
        use Opcode::*;
        let &Expression { opcode, flags, ty, ref operands, .. } = expression;
        let from = operands.first().map_or(ty, |operand| operand.0);
        let predicate = expression.predicate.unwrap_or(Predicate::Eq);
        let float = |function, ty| {
            Ok(Self::Float(
                FloatOperation { function, flags, kind: float_kind(ty)? },
                operands.len(),
            ))
        };
        let is_signed = matches!(opcode, SExt | FPToSI | SIToFP);
        match opcode {
            FAdd => float(Function::Add, ty),
            FSub => float(Function::Sub, ty),
            FMul => float(Function::Mul, ty),
            FDiv => float(Function::Div, ty),
            FRem => float(Function::Rem, ty),
            FNeg => float(Function::Negate, ty),
            FCmp => float(Function::Compare(predicate), from),
            FPTrunc | FPExt => float(Function::Convert(float_kind(ty)?), from),
            FPToSI | FPToUI => float(
                Function::ToInteger { is_signed, saturates: false, width: types.width(ty)? },
                from,
            ),
            SIToFP | UIToFP => {
                float(Function::FromInteger { is_signed, width: types.width(from)? }, ty)
            }
            _ if opcode.is_binary() => {
                Ok(Self::Binary(Binary { opcode, flags, width: types.width(ty)? }))
            }
            ICmp => Ok(Self::Compare(Compare { predicate, flags, width: types.width(from)? })),
            Trunc | ZExt | SExt | PtrToInt | PtrToAddr | IntToPtr => {
                let (from, to) = (types.width(from)?, types.width(ty)?);
                Ok(Self::Resize(Resize { is_signed, flags, from, to }))
            }
            BitCast if types.width(from)? == types.width(ty)? => Ok(Self::Copy),
            GetElementPtr => element_pointer(expression, types).map(Self::ElementPointer),
            Select => Ok(Self::Select),
            Freeze => Ok(Self::Freeze),
            _ => Err(Stop::unsupported(format_args!("'{opcode}'"))),
        }
    }

    #[inline(always)]
    pub fn apply<'l>(&self, memory: &Memory, operand: impl Fn(usize) -> &'l Lane) -> Result<Lane> {
        let first = operand(0);
        Ok(match self {
            Self::Binary(binary) => match (first, operand(1)) {
                (Lane::Address(a), Lane::Address(b))
                    if binary.opcode == Opcode::Sub
                        && binary.flags.is_empty()
                        && a.object != b.object =>
                {
                    memory.distance(*a, *b)
                }
                (left, right) => binary.apply(left, right)?,
            },
            Self::Compare(compare) => match (first, operand(1)) {
                (a @ Lane::Address(_), b) | (a, b @ Lane::Address(_)) => {
                    memory.compare(*compare, a, b)
                }
                (left, right) => compare.apply(left, right),
            },
            Self::Resize(resize) => resize.apply(first),
            Self::Float(float, 1) => float.apply(&[first]),
            Self::Float(float, _) => float.apply(&[first, operand(1)]),
            Self::ElementPointer(pointer) => pointer.apply(memory, operand),
            Self::Select => bits::select(first, operand(1), operand(2)),
            Self::Freeze => bits::freeze(first),
            Self::Copy => first.clone(),
        })
    }
}

fn element_pointer<'m>(expression: &Expression<'m>, types: &Types<'m>) -> Result<ElementPointer> {
    let &Expression { flags, ty, ref operands, .. } = expression;
    let (TypeKind::Pointer(space), Some(mut within)) =
        (ty.element().unwrap_or(ty).kind(), expression.element_type)
    else {
        return Err(unsupported_type(ty));
    };
    let width = types.layout.pointer_bits(space).1;
    let steps = operands[1..].iter().enumerate().map(|(position, &(index_type, index))| {
        let outer = within;
        if position > 0 && outer.kind() == TypeKind::Struct {
            let field = index.and_then(|it| it.splat().unwrap_or(it).bits()).unwrap_or(0) as usize;
            within = outer.members().nth(field).ok_or_else(|| unsupported_type(outer))?;
            return Ok(Step::Field(types.layout(outer)?.offsets[field]));
        }
        within = outer.element().filter(|_| position > 0).unwrap_or(outer);
        let from = types.width(index_type)?;
        let resize = Resize { is_signed: true, flags: Flags::EMPTY, from, to: width };
        Ok(Step::Elements(types.layout(within)?.size, resize))
    });
    Ok(ElementPointer { flags, width, steps: steps.collect::<Result<_>>()? })
}
