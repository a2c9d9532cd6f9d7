//! `va_list`, which clang's code takes apart as the target's ABI lays it out.

use irscore_ir::TypeKind;

use super::Call;
use crate::code::promise::alignment;
use crate::machine::Machine;
use crate::memory::shape::encode;
use crate::memory::{Byte, Kind};
use crate::stop::{Result, Stop};
use crate::value::doubt::Cause;
use crate::value::{Lane, Lanes};

/// The bytes of the list on x86-64 outside Windows: the offsets of the next integer and the next
/// float among the saved registers, the next argument on the stack, and the saved registers.
const LIST_SIZE: u64 = 24;

/// Those offsets once all registers are used up. So the code takes each argument from the stack.
const NO_REGISTERS: u64 = 176 << 32 | 48;

/// The least size and alignment of an argument on the stack.
const SLOT: u64 = 8;

fn check_target(machine: &Machine<'_>) -> Result<()> {
    let triple = String::from_utf8_lossy(machine.program.module.triple());
    let is_known = triple.starts_with("x86_64") && !triple.contains("windows");
    if is_known && machine.program.types.layout.pointer_bits(0).0 == 64 {
        return Ok(());
    }
    Err(Stop::unsupported("a variadic function, except for x86-64 outside Windows"))
}

pub fn start<'m>(machine: &mut Machine<'m>, call: &Call<'_, 'm>) -> Result<Lanes> {
    check_target(machine)?;
    let unwritten = Byte::unknown(Cause::Unwritten);
    let (outer, arguments) =
        machine.outer_call().ok_or_else(|| Stop::unsupported("a variadic 'main'"))?;
    let described = outer.instruction.arguments().zip(&outer.contract.parameters);
    let mut bytes = Vec::new();
    for ((operand, parameter), lanes) in
        described.zip(arguments).skip(outer.contract.ty.members().len())
    {
        let (types, ty) =
            (&machine.program.types, operand.value().ty().unwrap_or(outer.contract.ty));
        let align = match (parameter.copy, ty.kind()) {
            (Some((_, align)), _) => align.bytes(),
            (_, TypeKind::Integer(65..)) => 16,
            _ => types.layout(ty)?.align,
        };
        let start = bytes.len().next_multiple_of(align.clamp(SLOT, 64) as usize);
        bytes.resize(start, unwritten);
        if let Some((size, _)) = parameter.copy {
            bytes.extend(machine.memory.read(lanes[0].pointer()?, size, 1)?);
        } else {
            let shape = types.shape(ty)?;
            bytes.resize(start + shape.size as usize, unwritten);
            shape.encode(lanes, &mut bytes[start..], false);
        }
    }
    bytes.resize(bytes.len().next_multiple_of(SLOT as usize), unwritten);
    let size = bytes.len() as u64;
    let area = machine.memory.allocate(Kind::Stack, size, alignment(64), unwritten)?;
    machine.stack.push(area.object);
    machine.memory.write(area, size, 1)?.copy_from_slice(&bytes);

    let list = machine.memory.write(call.get(0).pointer()?, LIST_SIZE, 1)?;
    let fields = [Lane::Number(NO_REGISTERS), Lane::Address(area), Lane::ZERO];
    list.chunks_mut(8).zip(&fields).for_each(|(bytes, field)| encode(field, 64, bytes, false));
    Ok(Lanes::new())
}

pub fn copy<'m>(machine: &mut Machine<'m>, call: &Call<'_, 'm>) -> Result<Lanes> {
    check_target(machine)?;
    let list = machine.memory.read(call.get(1).pointer()?, LIST_SIZE, 1)?.to_vec();
    machine.memory.write(call.get(0).pointer()?, LIST_SIZE, 1)?.copy_from_slice(&list);
    Ok(Lanes::new())
}
