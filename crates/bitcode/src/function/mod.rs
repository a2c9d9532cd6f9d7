//! The block of one function: its blocks, and what follows its instructions.

mod call;
mod debug;
mod expand;
mod instruction;
mod memory;
mod operand;

use std::mem;

use irscore_bitstream::Block;
use irscore_builder::limits::MAX_LOCALS;
use irscore_builder::{Code, Operand, Result};
use irscore_ir::raw::{Attachment, Bundle, NodeId, PackedSlot, Slot, Text, TypeId};

use crate::module::blocks;
use crate::reader::{NOWHERE, Reader, Value};
use crate::record::{Fields, bytes, lookup, undefined, unknown_record};

const BLOCK_COUNT: u64 = 1;
const BUNDLE: u64 = 55;
const USERS_OF_BLOCK_ADDRESSES: u64 = 60;

const VALUE_NAME: u64 = 1;
const BLOCK_NAME: u64 = 2;
const ATTACHMENT: u64 = 11;

/// The function that is being read. Its lists are reused from one function to the next.
#[derive(Default)]
pub(crate) struct OpenFunction {
    /// Its position. There is none until the module's own records are over.
    pub position: Option<usize>,
    /// How many blocks it says that it has.
    block_count: u32,
    /// Whether a block lacks its terminator as yet.
    is_in_block: bool,
    /// The position of each instruction that has a record. Those that stand for constants have none.
    positions: Vec<u32>,
    /// For each [`Slot::Forward`], the number of the value and the type that it was used as.
    forwards: Vec<(u64, TypeId)>,
    expansions: expand::Expansions,
    /// The bundles of the next call, and their inputs.
    bundles: Vec<Bundle>,
    bundle_inputs: Vec<Operand>,
    last_location: Option<NodeId>,
    attachments: Vec<(u32, Attachment)>,
    /// Room for the operands of one instruction.
    operands: Vec<Operand>,
    /// The same for the blocks of a `phi`.
    incoming: Vec<PackedSlot>,
}

impl<'a> Reader<'a> {
    /// Reads the body of the function at `position`, which has type `ty`.
    pub fn body(&mut self, position: usize, ty: TypeId, block: Block<'a>) -> Result<Code> {
        let tables = &mut self.tables;
        let (values, compounds) = (tables.values.len(), tables.compounds.list.len());
        let compound_operands = tables.compounds.operands.len();
        let parameters = self.builder.types().signature(ty).map_or(&[][..], |it| it.1);
        let parameter = |(at, &ty)| Value::new(Slot::Argument(at), ty);
        tables.values.extend((0..).zip(parameters).map(parameter));
        self.builder.begin_body(ty);
        (self.function.block_count, self.function.last_location) = (0, None);
        self.function.position = Some(position);
        self.function.positions.clear();

        let mut code = Code::default();
        self.each_entry(
            block,
            #[inline(always)]
            |reader, record| reader.function_record(record.code, Fields(&record.operands)),
            |reader, inner| reader.function_block(inner, &mut code),
        )?;
        self.end_body(&mut code)?;

        self.end_function_metadata(&code.attachments)?;
        self.tables.values.truncate(values);
        self.tables.compounds.list.truncate(compounds);
        self.tables.compounds.operands.truncate(compound_operands);
        Ok(code)
    }

    #[inline(never)]
    fn function_block(&mut self, block: Block<'a>, code: &mut Code) -> Result<()> {
        match block.id() {
            blocks::CONSTANTS => {
                require!(self.function.forwards.is_empty(), "constants come after their uses");
                self.constants(block)?;
            }
            blocks::METADATA => self.metadata(block)?,
            blocks::ATTACHMENTS => self.attachments(block, code)?,
            blocks::VALUE_NAMES if self.builder.is_full() => self.local_names(block, code)?,
            blocks::VALUE_NAMES | blocks::USE_ORDERS => {}
            other => self.note_unknown("block", other),
        }
        Ok(())
    }

    #[inline(always)]
    fn function_record(&mut self, code: u64, mut fields: Fields) -> Result<()> {
        match code {
            BLOCK_COUNT => {
                let count = fields.next()?;
                let is_sound =
                    self.function.block_count == 0 && (1..MAX_LOCALS as u64).contains(&count);
                require!(is_sound, "a function cannot have {count} more blocks");
                self.function.block_count = count as u32;
                self.next_block();
            }
            debug::LOCATION | debug::SAME_LOCATION => self.location(code, fields)?,
            debug::FIRST_RECORD..=debug::LAST_RECORD => self.debug_record(code, fields)?,
            USERS_OF_BLOCK_ADDRESSES => {}
            _ if !self.function.is_in_block => return corrupt!("an instruction is in no block"),
            BUNDLE => self.bundle(fields)?,
            _ => {
                let ty = self.instruction(code, &mut fields)?;
                if !fields.is_empty() && instruction::has_fixed_length(code) {
                    self.note_long_record();
                }
                require!(self.function.bundles.is_empty(), "a bundle belongs to no call");
                let instructions = &self.builder.body().instructions;
                let position = instructions.len() - 1;
                self.function.positions.push(position as u32);
                if ty != TypeId::VOID {
                    self.tables.values.push(Value::new(Slot::Instruction(position as u32), ty));
                }
                if instructions[position].opcode.is_terminator() {
                    self.next_block();
                }
            }
        }
        Ok(())
    }

    /// Starts a block, unless all have been read.
    #[inline]
    fn next_block(&mut self) {
        let started = self.builder.body().blocks.len();
        self.function.is_in_block = started < self.function.block_count as usize;
        if self.function.is_in_block {
            self.builder.block(0);
        }
    }

    fn end_body(&mut self, code: &mut Code) -> Result<()> {
        let function = &self.function;
        require!(
            function.block_count > 0 && !function.is_in_block,
            "a function lacks a terminator"
        );
        for &(number, ty) in &function.forwards {
            let value = lookup(&self.tables.values, number, "value")?;
            self.builder.check_type(value.ty, ty, NOWHERE)?;
        }
        let detours = self.add_edge_blocks()?;
        self.name_expansions(code);
        let (forwards, values) = (&self.function.forwards, &self.tables.values);
        let resolve = |id: u32| values[forwards[id as usize].0 as usize].slot;
        code.body = self.builder.end_body(NOWHERE, resolve)?;
        self.function.forwards.clear();
        expand::redirect(&mut code.body, &detours);
        irscore_builder::attach_all(&mut code.body, &mut self.function.attachments)
    }

    fn attachments(&mut self, block: Block<'a>, code: &mut Code) -> Result<()> {
        self.each_record(block, |reader, record| {
            if record.code != ATTACHMENT {
                return unknown_record("attachment", record.code);
            }
            let (owner, pairs) = record.operands.as_rchunks();
            let position = |&number| lookup(&reader.function.positions, number, "instruction");
            let position = owner.first().map(position).transpose()?;
            for &pair in pairs {
                let attachment = reader.attachment(pair)?;
                match position {
                    Some(position) if !reader.admit(position as usize, attachment) => {}
                    Some(position) => reader.function.attachments.push((position, attachment)),
                    None => code.attachments.push(attachment),
                }
            }
            Ok(())
        })
    }

    fn local_names(&mut self, block: Block<'a>, code: &mut Code) -> Result<()> {
        self.each_record(block, |reader, record| {
            let mut fields = Fields(&record.operands);
            let number = fields.next()?;
            let local = match record.code {
                VALUE_NAME => lookup(&reader.tables.values, number, "value")?.slot,
                BLOCK_NAME if number < reader.builder.body().blocks.len() as u64 => {
                    Slot::Block(number as u32).pack()
                }
                BLOCK_NAME => return Err(undefined("block", number)),
                _ => return Ok(()),
            };
            require!(!fields.0.contains(&0), "a name holds a null character");
            let name = reader.builder.arena.text(bytes(fields.0).into());
            match local.unpack() {
                Slot::Block(_) | Slot::Instruction(_) => reader.builder.name_local(local, name),
                Slot::Argument(at) => {
                    let names = &mut code.parameter_names;
                    names.resize(names.len().max(at as usize + 1), Text::EMPTY);
                    names[at as usize] = name;
                }
                _ => return corrupt!("a function names a value that is not its own"),
            }
            Ok(())
        })
    }

    /// An empty list, which is to be put back so that no instruction allocates one.
    #[inline(always)]
    fn take_operands(&mut self) -> Vec<Operand> {
        let mut operands = mem::take(&mut self.function.operands);
        operands.clear();
        operands
    }
}
