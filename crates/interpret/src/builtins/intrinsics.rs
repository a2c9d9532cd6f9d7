//! The table of intrinsics.

use std::cmp::Ordering::{Greater, Less};

use irscore_ir::tables::attribute::AttributeKind;
use irscore_ir::{ConstantKind, Opcode, Predicate, Property};
use rustc_apfloat::Round;

use super::integers::{self, Sign::*};
use super::{Builtin, Call, strings, variadic};
use crate::code::Transfer;
use crate::code::promise::alignment;
use crate::machine::{Machine, one};
use crate::memory::shape::{float_kind, unsupported_type};
use crate::memory::{Byte, Kind};
use crate::stop::{Result, Stop};
use crate::value::doubt::Cause;
use crate::value::float::{self, Function};
use crate::value::integer::Binary;
use crate::value::{Lane, Lanes, Pointer};

pub fn find(name: &str) -> Option<Builtin> {
    Some(match name {
        "smax" => |m, c| integers::pick(m, c, Predicate::Sgt),
        "smin" => |m, c| integers::pick(m, c, Predicate::Slt),
        "umax" => |m, c| integers::pick(m, c, Predicate::Ugt),
        "umin" => |m, c| integers::pick(m, c, Predicate::Ult),
        "abs" => integers::abs,
        "scmp" => |m, c| integers::order(m, c, Signed),
        "ucmp" => |m, c| integers::order(m, c, Unsigned),
        "ctpop" => |_, c| integers::count_ones(c),
        "ctlz" => |m, c| integers::count_zeros(m, c, |it, width| u64::from(width) - it.bits()),
        "cttz" => |m, c| {
            integers::count_zeros(m, c, |it, width| it.trailing_zeros().unwrap_or(width.into()))
        },
        "bswap" => |m, c| integers::reverse(m, c, 8),
        "bitreverse" => |m, c| integers::reverse(m, c, 1),
        "fshl" => |m, c| integers::funnel(m, c, Opcode::Shl),
        "fshr" => |m, c| integers::funnel(m, c, Opcode::LShr),
        "sadd.sat" => |m, c| integers::saturate(m, c, Signed, Opcode::Add),
        "uadd.sat" => |m, c| integers::saturate(m, c, Unsigned, Opcode::Add),
        "ssub.sat" => |m, c| integers::saturate(m, c, Signed, Opcode::Sub),
        "usub.sat" => |m, c| integers::saturate(m, c, Unsigned, Opcode::Sub),
        "sshl.sat" => |m, c| integers::saturate(m, c, Signed, Opcode::Shl),
        "ushl.sat" => |m, c| integers::saturate(m, c, Unsigned, Opcode::Shl),
        "sadd.with.overflow" => |m, c| integers::overflow(m, c, Signed, Opcode::Add),
        "uadd.with.overflow" => |m, c| integers::overflow(m, c, Unsigned, Opcode::Add),
        "ssub.with.overflow" => |m, c| integers::overflow(m, c, Signed, Opcode::Sub),
        "usub.with.overflow" => |m, c| integers::overflow(m, c, Unsigned, Opcode::Sub),
        "smul.with.overflow" => |m, c| integers::overflow(m, c, Signed, Opcode::Mul),
        "umul.with.overflow" => |m, c| integers::overflow(m, c, Unsigned, Opcode::Mul),

        "fabs" => |_, c| c.float(Function::Abs),
        "copysign" => |_, c| c.float(Function::CopySign),
        "sqrt" => |_, c| c.float(Function::Sqrt),
        "fma" => |_, c| c.float(Function::Fma),
        "fmuladd" => |_, c| c.float(Function::MulAdd),
        "floor" => |_, c| c.float(Function::Round(Round::TowardNegative)),
        "ceil" => |_, c| c.float(Function::Round(Round::TowardPositive)),
        "trunc" => |_, c| c.float(Function::Round(Round::TowardZero)),
        "round" => |_, c| c.float(Function::Round(Round::NearestTiesToAway)),
        "rint" | "nearbyint" | "roundeven" => {
            |_, c| c.float(Function::Round(Round::NearestTiesToEven))
        }
        "minnum" | "minimumnum" => |_, c| c.float(Function::Number(Less)),
        "maxnum" | "maximumnum" => |_, c| c.float(Function::Number(Greater)),
        "minimum" => |_, c| c.float(Function::Extreme(Less)),
        "maximum" => |_, c| c.float(Function::Extreme(Greater)),
        "fptosi.sat" => |m, c| to_integer(m, c, true),
        "fptoui.sat" => |m, c| to_integer(m, c, false),
        "is.fpclass" => |_, c| {
            let (kind, classes) = (float_kind(c.ty(0))?, c.get(1).require("the class")?);
            c.lanewise(|it| {
                Ok(float::is_in_class(kind, it[0], classes).map_or_else(Lane::unknown, Lane::from))
            })
        },

        "vector.reduce.add" => |m, c| integers::reduce(m, c, Opcode::Add),
        "vector.reduce.mul" => |m, c| integers::reduce(m, c, Opcode::Mul),
        "vector.reduce.and" => |m, c| integers::reduce(m, c, Opcode::And),
        "vector.reduce.or" => |m, c| integers::reduce(m, c, Opcode::Or),
        "vector.reduce.xor" => |m, c| integers::reduce(m, c, Opcode::Xor),
        "vector.reduce.smax" => |m, c| integers::pick_lane(m, c, Predicate::Sgt),
        "vector.reduce.smin" => |m, c| integers::pick_lane(m, c, Predicate::Slt),
        "vector.reduce.umax" => |m, c| integers::pick_lane(m, c, Predicate::Ugt),
        "vector.reduce.umin" => |m, c| integers::pick_lane(m, c, Predicate::Ult),
        "vector.reduce.fadd" => |_, c| reduce_floats(c, Function::Add),
        "vector.reduce.fmul" => |_, c| reduce_floats(c, Function::Mul),
        "vector.reduce.fmin" => |_, c| reduce_floats(c, Function::Number(Less)),
        "vector.reduce.fmax" => |_, c| reduce_floats(c, Function::Number(Greater)),
        "vector.reduce.fminimum" => |_, c| reduce_floats(c, Function::Extreme(Less)),
        "vector.reduce.fmaximum" => |_, c| reduce_floats(c, Function::Extreme(Greater)),
        "vector.reverse" | "experimental.vector.reverse" => {
            |_, c| Ok(c.arguments[0].iter().rev().cloned().collect())
        }
        "vector.extract" => |m, c| {
            let len = m.program.types.shape(c.instruction.ty())?.lanes;
            Ok(c.arguments[0]
                .iter()
                .skip(c.get(1).require("the index")? as usize)
                .take(len)
                .cloned()
                .collect())
        },
        "vector.insert" => |_, c| {
            let mut lanes = c.arguments[0].clone();
            let part = lanes.iter_mut().skip(c.get(2).require("the index")? as usize);
            part.zip(&c.arguments[1]).for_each(|(to, from)| to.clone_from(from));
            Ok(lanes)
        },
        "masked.load" | "masked.gather" => masked_load,
        "masked.store" | "masked.scatter" => masked_store,

        "memcpy" | "memcpy.inline" => |m, c| strings::copy(m, c).map(|_| Lanes::new()),
        "memmove" => |m, c| strings::copy_overlapping(m, c).map(|_| Lanes::new()),
        "memset" | "memset.inline" => |m, c| strings::fill(m, c).map(|_| Lanes::new()),
        "lifetime.start" => |m, c| set_lifetime(m, c, Kind::Stack, Cause::Unwritten),
        "lifetime.end" => |m, c| set_lifetime(m, c, Kind::Dormant, Cause::Lifetime),
        "stacksave" => |m, _| {
            let mark = m.memory.allocate(Kind::Stack, 0, alignment(1), Byte::Known(0))?;
            m.stack.push(mark.object);
            Ok(one(Lane::Address(mark)))
        },
        "stackrestore" => |m, c| {
            let mark = m.stack.binary_search(&c.get(0).pointer()?.object);
            m.release_stack(
                mark.map_err(|_| Stop::undefined("the stack was not saved at this pointer"))? + 1,
            );
            Ok(Lanes::new())
        },
        "va_start" => variadic::start,
        "va_copy" => variadic::copy,
        "ptrmask" => |m, c| {
            let and = Binary::new(Opcode::And, m.program.types.width(c.ty(1))?);
            c.lanewise(|it| and.apply(it[0], it[1]))
        },
        "load.relative" => load_relative,

        "assume" => |_, c| match c.get(0).require("the assumption")? {
            0 => Err(Stop::undefined("an assumption is false")),
            _ => Ok(Lanes::new()),
        },
        "is.constant" | "objectsize" => |_, _| Ok(one(Lane::unknown(Cause::Compiler))),
        "expect"
        | "expect.with.probability"
        | "ssa.copy"
        | "threadlocal.address"
        | "arithmetic.fence"
        | "launder.invariant.group"
        | "strip.invariant.group"
        | "annotation"
        | "ptr.annotation" => |_, c| Ok(c.arguments[0].clone()),
        "invariant.start" => |_, _| Ok(one(Lane::ZERO)),
        "dbg.declare"
        | "dbg.value"
        | "dbg.assign"
        | "dbg.label"
        | "donothing"
        | "sideeffect"
        | "prefetch"
        | "va_end"
        | "fake.use"
        | "var.annotation"
        | "invariant.end"
        | "pseudoprobe"
        | "experimental.noalias.scope.decl" => |_, _| Ok(Lanes::new()),
        _ => return None,
    })
}

fn to_integer<'m>(machine: &Machine<'m>, call: &Call<'_, 'm>, is_signed: bool) -> Result<Lanes> {
    let width = machine.program.types.width(call.instruction.ty())?;
    call.float(Function::ToInteger { is_signed, saturates: true, width })
}

/// Combines the lanes in order, from the start value if there is one.
fn reduce_floats(call: &Call<'_, '_>, function: Function) -> Result<Lanes> {
    let operation = call.float_operation(function)?;
    let lanes = call.arguments.iter().flatten().cloned();
    Ok(lanes.reduce(|a, b| operation.apply(&[&a, &b])).into_iter().collect())
}

fn set_lifetime(
    machine: &mut Machine<'_>,
    call: &Call<'_, '_>,
    kind: Kind,
    cause: Cause,
) -> Result<Lanes> {
    let lane = call.get(call.arguments.len() - 1);
    if lane.is_poison() {
        return Ok(Lanes::new());
    }
    let pointer = lane.pointer()?;
    match machine.memory.object_mut(pointer.object) {
        Some(object)
            if matches!(object.kind, Kind::Stack | Kind::Dormant) && pointer.offset == 0 =>
        {
            object.kind = kind;
            object.bytes.fill(Byte::unknown(cause));
            let size = object.bytes.len() as u64;
            machine.memory.spend(size);
            Ok(Lanes::new())
        }
        _ => Err(Stop::unsupported("a lifetime marker on what is not an 'alloca'")),
    }
}

/// The address of each lane that a masked access touches, and how to load or store it there.
///
/// `pointer` is the position of that argument. Before LLVM 22 the alignment follows it.
fn active_lanes<'m>(
    machine: &Machine<'m>,
    call: &Call<'_, 'm>,
    pointer: usize,
) -> Result<Vec<(usize, Pointer, Transfer)>> {
    let (types, vector) =
        (&machine.program.types, if pointer == 0 { call.instruction.ty() } else { call.ty(0) });
    let shape = types.shape(vector.element().unwrap_or(vector))?;
    if !shape.widest.is_multiple_of(8) {
        return Err(unsupported_type(vector));
    }
    let (align, mask) = match call.arguments.len() {
        4 => (call.get(pointer + 1).require("the alignment")?, pointer + 2),
        _ => {
            let attributes = call.instruction.attributes().parameter(pointer);
            (attributes.number(AttributeKind::Alignment).unwrap_or(1), pointer + 1)
        }
    };
    let mut lanes = Vec::new();
    for (index, is_active) in call.arguments[mask].iter().enumerate() {
        if is_active.require("the mask")? != 0 {
            let (lane, offset) = match call.ty(pointer).element() {
                Some(_) => (index, 0),
                None => (0, index as u64 * shape.size),
            };
            let address = call.arguments[pointer][lane].pointer()?.plus(offset);
            lanes.push((
                index,
                address,
                Transfer { shape: shape.clone(), align: alignment(align.max(1) | offset).bytes() },
            ));
        }
    }
    Ok(lanes)
}

fn masked_load<'m>(machine: &mut Machine<'m>, call: &Call<'_, 'm>) -> Result<Lanes> {
    let mut lanes = call.arguments[call.arguments.len() - 1].clone();
    for (index, pointer, transfer) in active_lanes(machine, call, 0)? {
        lanes[index] = machine.load(pointer, &transfer)?.remove(0);
    }
    Ok(lanes)
}

fn masked_store<'m>(machine: &mut Machine<'m>, call: &Call<'_, 'm>) -> Result<Lanes> {
    for (index, pointer, transfer) in active_lanes(machine, call, 1)? {
        machine.store(pointer, &transfer, &call.arguments[0][index..=index])?;
    }
    Ok(Lanes::new())
}

/// Reads a table of distances. Those are no numbers here, so the entry is found in the initializer.
fn load_relative<'m>(machine: &mut Machine<'m>, call: &Call<'_, 'm>) -> Result<Lanes> {
    let (table, offset) = (call.get(0).pointer()?, call.get(1).require("the offset")?);
    machine.memory.read(table.plus(offset), 4, 4)?;
    let target = || {
        let global = machine.program.global_at(table.object).filter(|_| table.offset == 0)?;
        let is_constant = global.properties().contains(Property::Constant);
        let mut entry = global
            .operands()
            .next()
            .filter(|_| is_constant)?
            .operands()
            .nth(offset as usize / 4)?;
        for opcode in [Opcode::Trunc, Opcode::Sub, Opcode::PtrToInt] {
            entry = entry
                .operands()
                .next()
                .filter(|_| entry.kind() == ConstantKind::Expression(opcode))?;
        }
        Some(entry)
    };
    let target = target().ok_or_else(|| Stop::unsupported("'llvm.load.relative' on this table"))?;
    machine.program.evaluate(target, &mut machine.memory)
}
