//! The intrinsics on integers.

use irscore_ir::{Opcode, Predicate};
use num_bigint::BigInt;
use num_traits::{Signed as _, Zero};

use super::Call;
use crate::machine::Machine;
use crate::stop::Result;
use crate::value::bits::{ones, regroup, select, signed};
use crate::value::doubt::{Cause, Doubt};
use crate::value::integer::{Binary, Compare};
use crate::value::{Lane, Lanes};

/// How the bits of the operands are read.
#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    fn read(self, lane: &Lane, width: u32) -> Result<BigInt, Doubt> {
        lane.known().map(|bits| if self == Self::Signed { signed(&bits, width) } else { bits })
    }

    /// The nearest number that fits.
    fn clamp(self, number: BigInt, width: u32) -> BigInt {
        match self {
            Self::Signed => number.clamp(!ones(width - 1), ones(width - 1)),
            Self::Unsigned => number.clamp(BigInt::ZERO, ones(width)),
        }
    }
}

fn width<'m>(machine: &Machine<'m>, call: &Call<'_, 'm>) -> Result<u32> {
    machine.program.types.width(call.ty(0))
}

/// Applies `function` to each lane. Where it needs bits that are unknown, so is its result.
fn where_known(
    call: &Call<'_, '_>,
    function: impl Fn(&[&Lane]) -> Result<Lane, Doubt>,
) -> Result<Lanes> {
    call.lanewise(|lanes| {
        Ok(function(lanes).unwrap_or_else(|doubt| {
            Lane::unknown(
                Doubt::worst([Some(doubt), Doubt::among(lanes.iter().copied())]).unwrap_or(doubt),
            )
        }))
    })
}

fn choose(machine: &Machine<'_>, compare: Compare, a: &Lane, b: &Lane) -> Lane {
    select(&machine.memory.compare(compare, a, b), a, b)
}

/// The first operand where `predicate` holds, or else the second.
pub fn pick<'m>(machine: &Machine<'m>, call: &Call<'_, 'm>, predicate: Predicate) -> Result<Lanes> {
    let compare = Compare::new(predicate, width(machine, call)?);
    call.lanewise(|it| Ok(choose(machine, compare, it[0], it[1])))
}

pub fn pick_lane<'m>(
    machine: &Machine<'m>,
    call: &Call<'_, 'm>,
    predicate: Predicate,
) -> Result<Lanes> {
    let compare = Compare::new(predicate, width(machine, call)?);
    let lanes = call.arguments[0].iter().cloned();
    Ok(lanes.reduce(|a, b| choose(machine, compare, &a, &b)).into_iter().collect())
}

pub fn reduce<'m>(machine: &Machine<'m>, call: &Call<'_, 'm>, opcode: Opcode) -> Result<Lanes> {
    let binary = Binary::new(opcode, width(machine, call)?);
    let rest = &call.arguments[0][1..];
    rest.iter().try_fold(call.get(0).clone(), |a, b| binary.apply(&a, b)).map(crate::machine::one)
}

pub fn abs<'m>(machine: &mut Machine<'m>, call: &Call<'_, 'm>) -> Result<Lanes> {
    let (width, is_strict) = (width(machine, call)?, *call.get(1) != Lane::ZERO);
    where_known(call, |it| match Sign::Signed.read(it[0], width) {
        Ok(number) if is_strict && number.bits() == width.into() => Err(Cause::Flag.into()),
        Err(doubt) if is_strict => Err(doubt.poisoned()),
        number => Ok(Lane::wrapping(number?.abs(), width)),
    })
}

pub fn order<'m>(machine: &Machine<'m>, call: &Call<'_, 'm>, sign: Sign) -> Result<Lanes> {
    let (from, to) = (width(machine, call)?, machine.program.types.width(call.instruction.ty())?);
    where_known(call, |it| {
        Ok(Lane::wrapping(sign.read(it[0], from)?.cmp(&sign.read(it[1], from)?) as i8, to))
    })
}

pub fn count_ones(call: &Call<'_, '_>) -> Result<Lanes> {
    where_known(call, |it| Ok(Lane::Number(it[0].known()?.magnitude().count_ones())))
}

pub fn count_zeros<'m>(
    machine: &Machine<'m>,
    call: &Call<'_, 'm>,
    count: fn(&BigInt, u32) -> u64,
) -> Result<Lanes> {
    let (width, is_strict) = (width(machine, call)?, *call.get(1) != Lane::ZERO);
    where_known(call, |it| match it[0].known() {
        Ok(number) if is_strict && number.is_zero() => Err(Cause::Flag.into()),
        Err(doubt) if is_strict => Err(doubt.poisoned()),
        number => Ok(Lane::Number(count(&number?, width))),
    })
}

/// Reverses the order of the groups of `group` bits.
pub fn reverse<'m>(machine: &Machine<'m>, call: &Call<'_, 'm>, group: u32) -> Result<Lanes> {
    let width = width(machine, call)?;
    call.lanewise(|it| {
        let groups = regroup(std::slice::from_ref(it[0]), width, group, false);
        Ok(regroup(&groups, group, width, true).remove(0))
    })
}

/// Shifts the two operands as one number, and gives the half that the bits move into.
pub fn funnel<'m>(machine: &Machine<'m>, call: &Call<'_, 'm>, direction: Opcode) -> Result<Lanes> {
    let width = width(machine, call)?;
    where_known(call, |it| {
        let by = u32::try_from(it[2].known()? % width).unwrap_or_default();
        let down = if direction == Opcode::Shl { width - by } else { by };
        let whole = regroup(&[it[1].clone(), it[0].clone()], width, 2 * width, false);
        Ok(whole[0].bits(2 * width).rearrange(|bits| (bits >> down) & ones(width)))
    })
}

/// The result of an operation, however large.
fn unbounded(lanes: &[&Lane], sign: Sign, opcode: Opcode, width: u32) -> Result<BigInt, Doubt> {
    let (a, b) = (sign.read(lanes[0], width)?, sign.read(lanes[1], width));
    Ok(match opcode {
        Opcode::Add => a + b?,
        Opcode::Sub => a - b?,
        Opcode::Mul => a * b?,
        _ => {
            a << u32::try_from(b.map_err(Doubt::poisoned)?)
                .ok()
                .filter(|&by| by < width)
                .ok_or(Cause::Shift)?
        }
    })
}

pub fn saturate<'m>(
    machine: &Machine<'m>,
    call: &Call<'_, 'm>,
    sign: Sign,
    opcode: Opcode,
) -> Result<Lanes> {
    let width = width(machine, call)?;
    where_known(call, |it| {
        Ok(Lane::wrapping(sign.clamp(unbounded(it, sign, opcode, width)?, width), width))
    })
}

/// The results that wrap, and then whether each did.
pub fn overflow<'m>(
    machine: &Machine<'m>,
    call: &Call<'_, 'm>,
    sign: Sign,
    opcode: Opcode,
) -> Result<Lanes> {
    let width = width(machine, call)?;
    let mut lanes = call.lanewise(|it| Binary::new(opcode, width).apply(it[0], it[1]))?;
    lanes.extend(where_known(call, |it| {
        let number = unbounded(it, sign, opcode, width)?;
        Ok((sign.clamp(number.clone(), width) != number).into())
    })?);
    Ok(lanes)
}
