//! `call`, `invoke` and `callbr`.

use irscore_builder::{CallSite, Head, Operand, Result};
use irscore_ir::Opcode;
use irscore_ir::raw::{
    AttributeListId, Bundle, Detail, Marker, Markers, PackedSlot, TypeData, TypeId,
};
use irscore_ir::tables::features;

use super::instruction::plain;
use crate::globals::written_convention;
use crate::reader::{NOWHERE, Reader, Value};
use crate::record::{Fields, lookup};

// The bits beside a call's convention.
const TAIL: u64 = 1;
const MUST_TAIL: u64 = 1 << 14;
const HAS_TYPE: u64 = 1 << 15;
const NO_TAIL: u64 = 1 << 16;
const HAS_FLAGS: u64 = 1 << 17;
const INVOKE_HAS_TYPE: u64 = 1 << 13;
const CONVENTION: u64 = 0x3FF;

/// In a bundle, what precedes an input that is metadata.
const METADATA_INPUT: u64 = 1 << 31;

/// What a record says before the type of its callee.
struct Opening<'r> {
    head: Head,
    attributes: u64,
    convention: u64,
    markers: Markers,
    has_type: bool,
    destinations: [&'r [u64]; 2],
}

impl Reader<'_> {
    pub(super) fn call(&mut self, fields: &mut Fields) -> Result<TypeId> {
        let [attributes, bits] = fields.array()?;
        let flags = if bits & HAS_FLAGS != 0 { fields.next()? } else { 0 };
        let markers = match bits {
            _ if bits & NO_TAIL != 0 => Markers::of(&[Marker::NoTail]),
            _ if bits & MUST_TAIL != 0 => {
                if !self.builder.has(features::TAIL_CALL_CASTS) {
                    let position = self.builder.body().instructions.len() as u32;
                    self.must_tail_calls.extend(self.function.position.map(|it| (it, position)));
                }
                Markers::of(&[Marker::MustTail])
            }
            _ => Markers::EMPTY.with(Marker::Tail, bits & TAIL != 0),
        };
        let (head, has_type) = (self.head(Opcode::Call, flags), bits & HAS_TYPE != 0);
        let (convention, destinations) = (bits >> 1, [&[][..]; 2]);
        self.site(Opening { head, attributes, convention, markers, has_type, destinations }, fields)
    }

    pub(super) fn invoke(&mut self, fields: &mut Fields) -> Result<TypeId> {
        let ([attributes, convention], destinations) = (fields.array()?, [fields.take(2)?, &[]]);
        let (head, markers) = (plain(Opcode::Invoke), Markers::EMPTY);
        let has_type = convention & INVOKE_HAS_TYPE != 0;
        self.site(Opening { head, attributes, convention, markers, has_type, destinations }, fields)
    }

    pub(super) fn call_branch(&mut self, fields: &mut Fields) -> Result<TypeId> {
        let [attributes, bits] = fields.array()?;
        let destinations = [fields.take(1)?, fields.counted()?];
        let (head, markers) = (plain(Opcode::CallBr), Markers::EMPTY);
        let (convention, has_type) = (bits >> 1, bits & HAS_TYPE != 0);
        self.site(Opening { head, attributes, convention, markers, has_type, destinations }, fields)
    }

    #[inline(always)]
    fn site(&mut self, opening: Opening, fields: &mut Fields) -> Result<TypeId> {
        let Opening { head, attributes, convention, markers, has_type, destinations } = opening;
        require!(has_type, "a call does not state its type");
        let type_number = fields.next()?;
        let (ty, callee) = (self.ty(type_number)?, self.operand(fields)?);
        require!(self.builder.types().is_pointer(callee.ty), "a callee is no pointer");
        let mut operands = self.take_operands();
        let actual = self.arguments(head.opcode, ty, fields, &mut operands)?;
        let attributes = match self.attribute_list(attributes) {
            list if list == AttributeListId::EMPTY => list,
            list => self.suited(list, actual)?,
        };
        let convention = written_convention(convention & CONVENTION);
        let detail = Detail { markers, convention, ..Detail::default() };
        let mut site = CallSite { callee, ty, argument_count: operands.len(), attributes, detail };
        if !self.tables.pointer_parts.is_empty() {
            self.add_element_type(&mut site, type_number)?;
        }
        if head.opcode == Opcode::CallBr {
            self.upgrade_label_arguments(&mut site, &mut operands, destinations[1].len())?;
        }
        let function = &mut self.function;
        if !function.bundles.is_empty() {
            let bundles = &mut self.builder.interned().details.bundles;
            site.detail.bundles = Some(bundles.intern(&function.bundles));
            operands.append(&mut function.bundle_inputs);
            function.bundles.clear();
        }
        for labels in destinations {
            self.push_labels(labels, &mut operands)?;
        }
        let result = self.builder.call(head, &site, &operands)?;
        self.function.operands = operands;
        Ok(result)
    }

    /// Adds the arguments for a function of type `ty`, and gives the type that takes just those.
    #[inline(always)]
    fn arguments(
        &mut self,
        opcode: Opcode,
        ty: TypeId,
        fields: &mut Fields,
        arguments: &mut Vec<Operand>,
    ) -> Result<TypeId> {
        let TypeData::Function { result, parameters, variadic } = self.builder.types()[ty] else {
            return corrupt!("a call cannot have type {}", self.builder.quote_type(ty));
        };
        // The types are copied first, since reading an operand can add to their table.
        let unread = |&ty| Value { slot: PackedSlot::NOTHING, ty }.operand();
        arguments.extend(self.builder.types().lists[parameters].iter().map(unread));
        for argument in arguments.iter_mut() {
            *argument = match argument.ty {
                it if it == TypeId::LABEL && opcode == Opcode::Call => {
                    self.label(fields.next()?)?
                }
                parameter => self.operand_of(parameter, fields)?,
            };
        }
        if fields.is_empty() {
            return Ok(ty);
        }
        require!(variadic, "a call has too many arguments");
        self.push_rest(fields, arguments)?;
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty).collect();
        Ok(self.builder.function_type(result, &types, false))
    }

    /// A bundle of the next call.
    pub(super) fn bundle(&mut self, mut fields: Fields) -> Result<()> {
        let tag = lookup(&self.tables.bundle_tags, fields.next()?, "bundle tag")?;
        let mut len = 0;
        while let [first, rest @ ..] = fields.0 {
            let input = if *first == METADATA_INPUT {
                self.builder.only_in(
                    features::METADATA_IN_BUNDLES,
                    NOWHERE,
                    "metadata in a bundle",
                );
                fields.0 = rest;
                self.operand_of(TypeId::METADATA, &mut fields)?
            } else {
                self.operand(&mut fields)?
            };
            self.function.bundle_inputs.push(input);
            len += 1;
        }
        self.function.bundles.push(Bundle { tag, len });
        Ok(())
    }
}
