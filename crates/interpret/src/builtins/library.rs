//! The table of the C library, with its output and its heap.

use std::cmp::Ordering::{Greater, Less};

use rustc_apfloat::Round;

use super::{Builtin, Call, format, strings};
use crate::Ending;
use crate::code::promise::alignment;
use crate::machine::{Machine, one};
use crate::memory::{Byte, Kind};
use crate::stop::{Result, Stop};
use crate::value::bits::{Bits, ones, signed};
use crate::value::doubt::Cause;
use crate::value::float::Function;
use crate::value::{Lane, Lanes};

/// Each function with its signature, which [`super::has_signature`] explains.
pub fn find(name: &str) -> Option<(&'static str, Builtin)> {
    Some(match name {
        "printf" => ("ip.", |m, c| print_formatted(m, c, 0)),
        "fprintf" => {
            ("ipp.", |m, c| check_stream(m, c.get(0)).and_then(|()| print_formatted(m, c, 1)))
        }
        "sprintf" => ("ipp.", |m, c| write_formatted(m, c, 1, u64::MAX)),
        "snprintf" => ("ipzp.", |m, c| write_formatted(m, c, 2, c.get(1).require("the size")?)),
        "puts" => ("ip", |m, c| put_string(m, c, b"\n")),
        "fputs" => ("ipp", |m, c| check_stream(m, c.get(1)).and_then(|()| put_string(m, c, b""))),
        "putchar" => ("ii", put_character),
        "putc" | "fputc" => {
            ("iip", |m, c| check_stream(m, c.get(1)).and_then(|()| put_character(m, c)))
        }
        "fwrite" => ("zpzzp", write),
        "fflush" => ("ip", |_, _| Ok(one(Lane::ZERO))),

        "malloc" => ("pz", |m, c| {
            allocate(m, c.get(0).require("the size")?, None, Byte::unknown(Cause::Unwritten))
        }),
        "calloc" => ("pzz", |m, c| {
            let size = c.get(0).require("the count")?.saturating_mul(c.get(1).require("the size")?);
            allocate(m, size, None, Byte::Known(0))
        }),
        "aligned_alloc" => ("pzz", |m, c| {
            let align = Some(c.get(0).require("the alignment")?.max(1));
            allocate(m, c.get(1).require("the size")?, align, Byte::unknown(Cause::Unwritten))
        }),
        "realloc" => ("ppz", reallocate),
        "free" => ("vp", |m, c| free(m, c.get(0)).map(|_| Lanes::new())),

        "memcpy" => ("pppz", strings::copy),
        "memmove" => ("pppz", strings::copy_overlapping),
        "memset" => ("ppiz", strings::fill),
        "memcmp" | "bcmp" => ("ippz", |m, c| strings::compare(m, c, false)),
        "strcmp" => ("ipp", |m, c| strings::compare(m, c, true)),
        "strncmp" => ("ippz", |m, c| strings::compare(m, c, true)),
        "strlen" => ("zp", strings::length),
        "strnlen" => ("zpz", strings::length),
        "memchr" => ("ppiz", strings::find_byte),
        "strchr" => ("ppi", |m, c| {
            strings::find_character(m, c, |text, it| text.iter().position(|&byte| byte == it))
        }),
        "strrchr" => ("ppi", |m, c| {
            strings::find_character(m, c, |text, it| text.iter().rposition(|&byte| byte == it))
        }),
        "strstr" => ("ppp", strings::find_string),
        "strspn" => ("zpp", |m, c| strings::span(m, c, true)),
        "strcspn" => ("zpp", |m, c| strings::span(m, c, false)),
        "strcpy" => ("ppp", |m, c| strings::copy_string(m, c, 0).map(|_| c.arguments[0].clone())),
        "stpcpy" => ("ppp", |m, c| strings::copy_string(m, c, 0)),
        "strncpy" => ("pppz", strings::copy_padded),
        "strcat" => ("ppp", strings::append),
        "strncat" => ("pppz", strings::append),
        "strdup" => ("pp", |m, c| {
            let text = m.memory.string(c.get(0), u64::MAX)?;
            let copy = allocate(m, text.len() as u64 + 1, None, Byte::Known(0))?;
            m.memory.write_string(copy[0].pointer()?, &text).map(|()| copy)
        }),

        "exit" => ("vi", |_, c| Err(Stop::end(Ending::with_status(c.get(0))?))),
        "abort" => ("v", |_, _| Err(Stop::end(Ending::Abort))),
        "__assert_fail" => ("vppip", |_, _| Err(Stop::end(Ending::Abort))),
        "atexit" => ("ip", |m, c| {
            m.memory.reserve(crate::program::LANE_COST)?;
            m.exit_handlers.push(c.get(0).clone());
            Ok(one(Lane::ZERO))
        }),
        "abs" | "labs" | "llabs" => ("ll", abs),
        _ => return math(name).or_else(|| math(name.strip_suffix(['f', 'l'])?)),
    })
}

/// The functions of `math.h` that have one right result.
fn math(name: &str) -> Option<(&'static str, Builtin)> {
    Some(match name {
        "fabs" => ("ff", |_, c| c.float(Function::Abs)),
        "sqrt" => ("ff", |_, c| c.float(Function::Sqrt)),
        "floor" => ("ff", |_, c| c.float(Function::Round(Round::TowardNegative))),
        "ceil" => ("ff", |_, c| c.float(Function::Round(Round::TowardPositive))),
        "trunc" => ("ff", |_, c| c.float(Function::Round(Round::TowardZero))),
        "round" => ("ff", |_, c| c.float(Function::Round(Round::NearestTiesToAway))),
        "copysign" => ("fff", |_, c| c.float(Function::CopySign)),
        "fmod" => ("fff", |_, c| c.float(Function::Rem)),
        "fmin" => ("fff", |_, c| c.float(Function::Number(Less))),
        "fmax" => ("fff", |_, c| c.float(Function::Number(Greater))),
        "fma" => ("ffff", |_, c| c.float(Function::Fma)),
        _ => return None,
    })
}

fn abs<'m>(machine: &mut Machine<'m>, call: &Call<'_, 'm>) -> Result<Lanes> {
    let width = machine.program.types.width(call.ty(0))?;
    let number = signed(&call.get(0).require("the argument")?.into(), width);
    if number.bits() == width.into() {
        return Err(Stop::undefined("the least number has no absolute value"));
    }
    Ok(one(Lane::wrapping(number.magnitude().clone(), width)))
}

fn check_stream(machine: &Machine<'_>, stream: &Lane) -> Result<()> {
    let is_stdout = stream.pointer()?.object == machine.program.stdout.object;
    if is_stdout { Ok(()) } else { Err(Stop::undefined("the pointer is no stream")) }
}

fn print_formatted<'m>(
    machine: &mut Machine<'m>,
    call: &Call<'_, 'm>,
    format: usize,
) -> Result<Lanes> {
    let text = format::format(machine, call, format)?;
    machine.print(&text).map(|()| one(Lane::wrapping(text.len(), 32)))
}

fn write_formatted<'m>(
    machine: &mut Machine<'m>,
    call: &Call<'_, 'm>,
    format: usize,
    room: u64,
) -> Result<Lanes> {
    let text = format::format(machine, call, format)?;
    if room > 0 {
        let kept = (room - 1).min(text.len() as u64) as usize;
        machine.memory.write_string(call.get(0).pointer()?, &text[..kept])?;
    }
    Ok(one(Lane::wrapping(text.len(), 32)))
}

fn put_string(machine: &mut Machine<'_>, call: &Call<'_, '_>, end: &[u8]) -> Result<Lanes> {
    machine.print(&[&machine.memory.string(call.get(0), u64::MAX)?, end].concat())?;
    // C says only that the result is not negative.
    Ok(one(Bits::new(0.into(), ones(31), Some(Cause::Library.into())).into()))
}

fn put_character(machine: &mut Machine<'_>, call: &Call<'_, '_>) -> Result<Lanes> {
    let byte = call.get(0).require("the output")? as u8;
    machine.print(&[byte]).map(|()| one(Lane::Number(byte.into())))
}

fn write(machine: &mut Machine<'_>, call: &Call<'_, '_>) -> Result<Lanes> {
    check_stream(machine, call.get(3))?;
    let size = call.get(1).require("the size")?.saturating_mul(call.get(2).require("the count")?);
    if size == 0 {
        return Ok(one(Lane::ZERO));
    }
    let bytes = machine.memory.read(call.get(0).pointer()?, size, 1)?;
    let text: Vec<_> =
        bytes.iter().map(|byte| byte.require("the output")).collect::<Result<_>>()?;
    machine.print(&text).map(|()| call.arguments[2].clone())
}

fn allocate(machine: &mut Machine<'_>, size: u64, align: Option<u64>, fill: Byte) -> Result<Lanes> {
    // That of `max_align_t`: two words.
    let usual = u64::from(machine.program.types.layout.pointer_bits(0).0 / 4);
    let pointer =
        machine.memory.allocate(Kind::Heap, size, alignment(align.unwrap_or(usual)), fill)?;
    Ok(one(Lane::Address(pointer)))
}

/// Gives the bytes that were freed.
fn free(machine: &mut Machine<'_>, lane: &Lane) -> Result<Vec<Byte>> {
    if *lane == Lane::ZERO {
        return Ok(Vec::new());
    }
    let pointer = lane.pointer()?;
    match machine.memory.object(pointer.object).map(|object| &object.kind) {
        Some(Kind::Heap) if pointer.offset == 0 => {}
        Some(_) => return Err(Stop::undefined("what is freed did not come from 'malloc'")),
        None => return Err(Stop::undefined("the memory has already been freed")),
    }
    if !machine.may_free(pointer.object) {
        return Err(Stop::undefined("memory is freed within a 'nofree' function"));
    }
    machine.memory.write(pointer, 0, 1)?;
    Ok(machine.memory.release(pointer.object).map(|object| object.bytes).unwrap_or_default())
}

fn reallocate(machine: &mut Machine<'_>, call: &Call<'_, '_>) -> Result<Lanes> {
    let size = call.get(1).require("the size")?;
    if size == 0 && *call.get(0) != Lane::ZERO {
        return Err(Stop::undefined("'realloc' to a size of zero"));
    }
    let old = free(machine, call.get(0))?;
    let new = allocate(machine, size, None, Byte::unknown(Cause::Unwritten))?;
    let kept = size.min(old.len() as u64);
    machine.memory.write(new[0].pointer()?, kept, 1)?.copy_from_slice(&old[..kept as usize]);
    Ok(new)
}
