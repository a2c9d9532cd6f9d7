//! The functions of `string.h`, and the intrinsics that copy and fill memory.

use std::cmp::Ordering;

use super::Call;
use crate::machine::{Machine, one};
use crate::memory::Byte;
use crate::memory::shape::encode;
use crate::stop::{Result, Stop};
use crate::value::bits::{Bits, ones};
use crate::value::doubt::Cause;
use crate::value::{Lane, Lanes, Pointer};

/// The size that is the argument at `index`, or no limit if there is no such argument.
fn limit(call: &Call<'_, '_>, index: usize) -> Result<u64> {
    call.arguments.get(index).map_or(Ok(u64::MAX), |size| size[0].require("the size"))
}

fn check_apart(to: Pointer, from: Pointer, size: u64) -> Result<()> {
    if to.object == from.object && to.offset.abs_diff(from.offset) < size {
        return Err(Stop::undefined("the source and the destination of the copy overlap"));
    }
    Ok(())
}

/// A pointer to the byte at `position` in the first argument, or null.
fn found(call: &Call<'_, '_>, position: Option<usize>) -> Result<Lanes> {
    let start = call.get(0).pointer()?;
    Ok(one(position.map_or(Lane::ZERO, |it| Lane::Address(start.plus(it as u64)))))
}

pub fn copy(machine: &mut Machine<'_>, call: &Call<'_, '_>) -> Result<Lanes> {
    // LLVM allows a copy onto itself, which clang makes of `a = a`.
    if let (Lane::Address(to), Lane::Address(from)) = (call.get(0), call.get(1))
        && to.offset != from.offset
    {
        check_apart(*to, *from, limit(call, 2)?)?;
    }
    copy_overlapping(machine, call)
}

pub fn copy_overlapping(machine: &mut Machine<'_>, call: &Call<'_, '_>) -> Result<Lanes> {
    if let size @ 1.. = limit(call, 2)? {
        let bytes = machine.memory.read(call.get(1).pointer()?, size, 1)?.to_vec();
        machine.memory.write(call.get(0).pointer()?, size, 1)?.copy_from_slice(&bytes);
    }
    Ok(call.arguments[0].clone())
}

pub fn fill(machine: &mut Machine<'_>, call: &Call<'_, '_>) -> Result<Lanes> {
    if let size @ 1.. = limit(call, 2)? {
        let mut byte = [Byte::Known(0)];
        encode(&call.get(1).bits(32).rearrange(|bits| bits & ones(8)), 8, &mut byte, false);
        machine.memory.write(call.get(0).pointer()?, size, 1)?.fill(byte[0]);
    }
    Ok(call.arguments[0].clone())
}

pub fn compare(machine: &Machine<'_>, call: &Call<'_, '_>, ends_at_nul: bool) -> Result<Lanes> {
    let (memory, size) = (&machine.memory, limit(call, 2)?);
    let mut order = Ordering::Equal;
    for index in 0..size {
        let (a, b) = (call.get(0).pointer()?, call.get(1).pointer()?);
        if index == 0 && !ends_at_nul {
            memory.read(a, size, 1).and(memory.read(b, size, 1))?;
        }
        let byte = memory.byte(a, index)?;
        order = byte.cmp(&memory.byte(b, index)?);
        if order.is_ne() || ends_at_nul && byte == 0 {
            break;
        }
    }
    Ok(one(match order {
        Ordering::Equal => Lane::ZERO,
        // C gives only the sign.
        _ => Bits::nonzero(order.is_lt(), 32, Cause::Library).into(),
    }))
}

pub fn length(machine: &mut Machine<'_>, call: &Call<'_, '_>) -> Result<Lanes> {
    Ok(one(Lane::Number(machine.memory.string(call.get(0), limit(call, 1)?)?.len() as u64)))
}

pub fn find_byte(machine: &mut Machine<'_>, call: &Call<'_, '_>) -> Result<Lanes> {
    let (start, sought) = (call.get(0).pointer()?, call.get(1).require("the character")? as u8);
    for index in 0..limit(call, 2)? {
        if machine.memory.byte(start, index)? == sought {
            return found(call, Some(index as usize));
        }
    }
    found(call, None)
}

pub fn find_character(
    machine: &Machine<'_>,
    call: &Call<'_, '_>,
    find: fn(&[u8], u8) -> Option<usize>,
) -> Result<Lanes> {
    let mut text = machine.memory.string(call.get(0), u64::MAX)?;
    text.push(0);
    found(call, find(&text, call.get(1).require("the character")? as u8))
}

fn two_strings(machine: &Machine<'_>, call: &Call<'_, '_>) -> Result<(Vec<u8>, Vec<u8>)> {
    let string = |index| machine.memory.string(call.get(index), u64::MAX);
    Ok((string(0)?, string(1)?))
}

pub fn find_string(machine: &mut Machine<'_>, call: &Call<'_, '_>) -> Result<Lanes> {
    let (text, sought) = two_strings(machine, call)?;
    found(call, memchr::memmem::find(&text, &sought))
}

/// The length of the start of a string whose characters are all in a set, or all outside it.
pub fn span(machine: &Machine<'_>, call: &Call<'_, '_>, are_members: bool) -> Result<Lanes> {
    let (text, members) = two_strings(machine, call)?;
    let mut set = [false; 256];
    members.into_iter().for_each(|byte| set[usize::from(byte)] = true);
    let start = text.into_iter().take_while(|&byte| set[usize::from(byte)] == are_members);
    Ok(one(Lane::Number(start.count() as u64)))
}

/// Copies the second string to `offset` in the first, and gives the end of the copy.
pub fn copy_string(machine: &mut Machine<'_>, call: &Call<'_, '_>, offset: u64) -> Result<Lanes> {
    let (to, text) =
        (call.get(0).pointer()?.plus(offset), machine.memory.string(call.get(1), limit(call, 2)?)?);
    check_apart(to, call.get(1).pointer()?, text.len() as u64 + 1)?;
    machine.memory.write_string(to, &text)?;
    Ok(one(Lane::Address(to.plus(text.len() as u64))))
}

pub fn append(machine: &mut Machine<'_>, call: &Call<'_, '_>) -> Result<Lanes> {
    let len = machine.memory.string(call.get(0), u64::MAX)?.len();
    copy_string(machine, call, len as u64).map(|_| call.arguments[0].clone())
}

pub fn copy_padded(machine: &mut Machine<'_>, call: &Call<'_, '_>) -> Result<Lanes> {
    let (to, size) = (call.get(0).pointer()?, limit(call, 2)?);
    let text = machine.memory.string(call.get(1), size)?;
    check_apart(to, call.get(1).pointer()?, text.len() as u64)?;
    let padded = text.into_iter().chain(std::iter::repeat(0));
    machine
        .memory
        .write(to, size, 1)?
        .iter_mut()
        .zip(padded)
        .for_each(|(to, it)| *to = Byte::Known(it));
    Ok(call.arguments[0].clone())
}
