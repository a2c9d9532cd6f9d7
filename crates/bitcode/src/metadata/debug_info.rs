//! Nodes of debug info, with just the fields that LLVM prints.

use irscore_builder::Result;
use irscore_ir::NodeKind;
use irscore_ir::Version::*;
use irscore_ir::raw::{Entry, Node, NodeId, NodeValue, Text};
use irscore_ir::tables::debug_fields::{Field, Holds};
use num_bigint::BigInt;

use super::layouts::{Column, LOCATION, Layout, Printed, UNPACKED, layout_of};
use super::older::{self, zigzag};
use super::{Item, lengths};
use crate::reader::{NOWHERE, Reader};
use crate::record::{Fields, undefined, wide};

/// A record, padded with zeros, and then what is unpacked from it.
type Row = [u64; UNPACKED + 6];

/// Numbers of any width are too long for a [`Row`], which has their position here.
type WideNumbers = [NodeValue; 2];

const DERIVED_TYPE: u64 = 17;
const COMPOSITE_TYPE: u64 = 18;
const SUBROUTINE_TYPE: u64 = 19;
const SUBPROGRAM: u64 = 21;
const LEXICAL_BLOCK: u64 = 22;
const TEMPLATE_TYPE: u64 = 25;
const LOCAL_VARIABLE: u64 = 28;

const SUBPROGRAM_IS_VIRTUAL: u64 = 0b11;
const SUBPROGRAM_IS_DEFINITION: u64 = 8;
const SUBPROGRAM_IS_MAIN: u64 = 0x100;
/// Where that was among the flags that all nodes share.
const ONCE_MAIN: u64 = 1 << 21;
const FIXED_POINT_IS_RATIONAL: u64 = 2;
const ENCODING_SIGNED_FIXED: u64 = 0x0D;

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn debug_node(
        &mut self,
        code: u64,
        layout: &Layout,
        record: &[u64],
    ) -> Result<NodeId> {
        // With locations, these kinds are nearly all the nodes that compilers write.
        match code {
            DERIVED_TYPE => self.common_node::<DERIVED_TYPE>(record),
            COMPOSITE_TYPE => self.common_node::<COMPOSITE_TYPE>(record),
            SUBROUTINE_TYPE => self.common_node::<SUBROUTINE_TYPE>(record),
            SUBPROGRAM => self.common_node::<SUBPROGRAM>(record),
            LEXICAL_BLOCK => self.common_node::<LEXICAL_BLOCK>(record),
            TEMPLATE_TYPE => self.common_node::<TEMPLATE_TYPE>(record),
            LOCAL_VARIABLE => self.common_node::<LOCAL_VARIABLE>(record),
            _ => self.other_node(layout, record),
        }
    }

    #[inline(never)]
    fn common_node<const CODE: u64>(&mut self, record: &[u64]) -> Result<NodeId> {
        let layout = const { layout_of(CODE).unwrap() };
        let mut row = [0; _];
        self.unpack(layout.kind, record, &mut row, &mut [NodeValue::Null; _])?;
        self.unrolled_node(layout, &row)
    }

    #[inline(always)]
    pub(super) fn new_location(&mut self, row: &[u64; 8]) -> Result<NodeId> {
        self.unrolled_node(&LOCATION, row)
    }

    /// With the loop over the columns unrolled, each is a constant and gets code of its own.
    #[inline(always)]
    fn unrolled_node(&mut self, layout: &Layout, row: &[u64]) -> Result<NodeId> {
        let first = self.builder.entries().len();
        let mut node = Node { distinct: row[0] & 1 != 0, ..Node::new(layout.kind) };
        macro_rules! push {
            ($($at:literal)*) => {
                debug_assert!(layout.columns.len() <= [$($at),*].len());
                $(if let Some(column) = layout.columns.get($at) {
                    self.push_field(&mut node, column, row, &[NodeValue::Null; _])?;
                })*
            };
        }
        push!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24);
        self.add_node(node, first)
    }

    #[inline(never)]
    fn other_node(&mut self, layout: &Layout, record: &[u64]) -> Result<NodeId> {
        let (mut row, mut numbers) = ([0; _], [NodeValue::Null; _]);
        self.unpack(layout.kind, record, &mut row, &mut numbers)?;
        let first = self.builder.entries().len();
        let mut node = Node { distinct: row[0] & 1 != 0, ..Node::new(layout.kind) };
        for column in layout.columns {
            self.push_field(&mut node, column, &row, &numbers)?;
        }
        if let (NodeKind::Generic, [_, _, _, _, operands @ ..]) = (layout.kind, record) {
            self.push_elements(operands)?;
            node.field_count = node.field_count.max(operands.len().try_into().unwrap_or(u8::MAX));
        }
        self.add_node(node, first)
    }

    /// Copies a record into `row`, in the form that its layout describes.
    #[inline(always)]
    fn unpack(
        &mut self,
        kind: NodeKind,
        record: &[u64],
        row: &mut Row,
        numbers: &mut WideNumbers,
    ) -> Result<()> {
        let len = record.len();
        self.check_length(kind, len)?;
        for (at, number) in row[..UNPACKED].iter_mut().enumerate() {
            *number = record.get(at).copied().unwrap_or(0);
        }
        older::rearrange(kind, row, len);
        let flags = row[0];
        let unpacked: &[u64] = match kind {
            NodeKind::Subprogram if flags & 2 != 0 => {
                if row[11] & ONCE_MAIN != 0 {
                    (row[9], row[11]) = (row[9] | SUBPROGRAM_IS_MAIN, row[11] & !ONCE_MAIN);
                }
                row[0] |= u64::from(row[9] & SUBPROGRAM_IS_DEFINITION != 0);
                &[row[9] & SUBPROGRAM_IS_VIRTUAL | row[10]]
            }
            NodeKind::DerivedType => {
                // Apple's LLVM once kept other data there, so from 19 LLVM does not trust it.
                if len == 14 && row[13] != 0 && self.builder.version() >= V19 {
                    (row[13], self.has_orphans) = (0, true);
                }
                let (space, auth) = (row[12].wrapping_sub(1), row[14]);
                &[
                    space,
                    auth & 0xF,
                    auth >> 4 & 1,
                    auth >> 5 & 0xFFFF,
                    auth >> 21 & 1,
                    auth >> 22 & 1,
                ]
            }
            NodeKind::CompositeType => &[(len > 24 && row[24] != u32::MAX.into()).into()],
            NodeKind::Enumerator => {
                numbers[0] = match (flags & 4 != 0, flags & 2 == 0, zigzag(row[1])) {
                    (true, is_signed, _) => self.wide_number(row[1], &record[3..], is_signed)?,
                    (false, true, plain) => self.builder.arena.node_number(plain.into()),
                    (false, false, plain) => self.builder.arena.node_number((plain as u64).into()),
                };
                &[0, flags & 2]
            }
            // The lower bound was a plain number until version 2, and the count until version 1.
            NodeKind::Subrange if flags >> 1 < 2 => {
                let has_plain_count = flags >> 1 == 0;
                let bounds = [row[1].cast_signed(), zigzag(row[2])];
                *numbers = bounds.map(|it| self.builder.arena.node_number(it.into()));
                row[if has_plain_count { 1 } else { 2 }..5].fill(0);
                &[0, 1, has_plain_count.into(), 1]
            }
            NodeKind::File => {
                let has_text = |it: &Item| !matches!(it, Item::String(Text::EMPTY));
                let source = row[5].checked_sub(1).and_then(|it| self.tables.metadata.get(it));
                let has_source =
                    source.is_some_and(|it| has_text(it) || self.builder.version() >= V21);
                &[(row[3] != 0 && row[4] != 0).into(), has_source.into()]
            }
            NodeKind::CompileUnit => {
                row[0] = 1;
                &[!row[1] >> 63, row[1] >> 63]
            }
            NodeKind::Namespace => &[flags & 2],
            NodeKind::Label => &[flags & 2, (len > 6 && row[6] != u64::MAX).into()],
            // Earlier readers mix up the getter and the setter.
            NodeKind::ObjCProperty if self.builder.version() < V22 => {
                row.swap(4, 5);
                &[]
            }
            NodeKind::Generic => &[(len > 4).into()],
            NodeKind::FixedPointType => {
                let mut fields = Fields(record.get(9..).unwrap_or_default());
                for number in numbers {
                    let size = fields.next()?;
                    let (words, is_signed) =
                        (fields.take(size >> 32)?, row[5] == ENCODING_SIGNED_FIXED);
                    *number = self.wide_number(size & 0xFFFF_FFFF, words, is_signed)?;
                }
                let is_rational = row[7] == FIXED_POINT_IS_RATIONAL;
                row[8] *= u64::from(!is_rational);
                &[0, 1, is_rational.into(), fields.or_zero(), fields.or_zero(), fields.or_zero()]
            }
            NodeKind::Subrange if flags >> 1 == 2 => &[],
            NodeKind::GlobalVariable if matches!(flags >> 1, 1 | 2) => &[],
            NodeKind::Subprogram | NodeKind::Subrange | NodeKind::GlobalVariable => {
                return unreadable!("a '!{kind}' has a layout that we do not know");
            }
            _ => &[],
        };
        row[UNPACKED..][..unpacked.len()].copy_from_slice(unpacked);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn check_length(&mut self, kind: NodeKind, len: usize) -> Result<()> {
        let Some(since) = lengths::first_reader(kind, len) else {
            return corrupt!("a '!{kind}' cannot have {len} numbers");
        };
        if since == Later {
            self.note_skipped(format_args!("a '!{kind}' has an unknown field"));
        }
        if since > self.builder.version() {
            self.builder.introduced(since, NOWHERE, format_args!("a '!{kind}' of {len} numbers"));
        }
        Ok(())
    }

    /// Counts a field of `node` if LLVM prints it, and pushes its entry if that is kept.
    #[inline(always)]
    fn push_field(
        &mut self,
        node: &mut Node,
        column: &Column,
        row: &[u64],
        numbers: &WideNumbers,
    ) -> Result<()> {
        let stored = row[column.at as usize];
        let is_printed = match column.printed {
            Printed::Always => true,
            Printed::Unless(default) => stored != default.into(),
            Printed::With(at) => row[at as usize] != 0,
        };
        if !is_printed {
            return Ok(());
        }
        let value = match column.holds {
            Holds::Metadata => match self.tables.metadata.earlier_node(stored) {
                Some(id) => {
                    self.push_value(node, column, NodeValue::Node(id));
                    return Ok(());
                }
                None => self.reference(stored)?,
            },
            Holds::String => NodeValue::String(self.string(stored)?),
            Holds::Boolean => NodeValue::Number((stored != 0).into()),
            Holds::Unsigned(..=32) | Holds::Word(_) => NodeValue::Number((stored as u32).into()),
            Holds::Signed | Holds::Bound if column.at as usize >= UNPACKED => {
                numbers[stored as usize]
            }
            _ => self.rarer_value(node.kind, column, row[0], stored)?,
        };
        self.push_value(node, column, value);
        Ok(())
    }

    #[inline(always)]
    fn push_value(&mut self, node: &mut Node, column: &Column, value: NodeValue) {
        let is_set = match value {
            NodeValue::String(text) if column.holds == Holds::String => !text.is_empty(),
            _ => {
                column.holds == Holds::List
                    || !matches!(value, NodeValue::Null | NodeValue::Number(0))
            }
        };
        let is_optional = matches!(column.printed, Printed::Unless(0));
        if !is_set && is_optional && column.holds != Holds::Bound {
            return;
        }
        if column.since > self.builder.version() {
            self.note_newer_field(node.kind, column);
        }
        node.field_count += 1;
        node.set_fields |= u32::from(is_set) << column.bit;
        let is_metadata = is_set && matches!(column.holds, Holds::Metadata | Holds::List);
        if self.builder.is_full()
            || column.is_checked
            || is_metadata
            || matches!(value, NodeValue::Node(_))
        {
            self.builder.entries().push(Entry::new(column.field, value));
        }
    }

    #[cold]
    fn note_newer_field(&mut self, kind: NodeKind, Column { field, since, .. }: &Column) {
        let what = format_args!("the field '{field}' of '!{kind}'");
        self.builder.introduced(*since, NOWHERE, what);
    }

    #[inline(always)]
    fn string(&self, stored: u64) -> Result<Text> {
        let Some(number) = stored.checked_sub(1) else { return Ok(Text::EMPTY) };
        match self.tables.metadata.get(number) {
            Some(&Item::String(text)) => Ok(text),
            Some(_) => corrupt!("metadata {number} is no string"),
            None => Err(undefined("metadata", number)),
        }
    }

    fn rarer_value(
        &mut self,
        kind: NodeKind,
        column: &Column,
        flags: u64,
        stored: u64,
    ) -> Result<NodeValue> {
        // From LLVM 21, a flag says that sizes are stored as metadata.
        let size_is_metadata = if kind == NodeKind::CompositeType { 4 } else { 2 };
        let number: i128 = match column.holds {
            Holds::List => return Ok(NodeValue::Null),
            Holds::Signed => (stored as i32).into(),
            Holds::Bound => return self.bound(kind, column.field, stored),
            Holds::Size if flags & size_is_metadata != 0 => {
                return self.bound(kind, Field::Size, stored);
            }
            _ => stored.into(),
        };
        Ok(self.builder.arena.node_number(number))
    }

    /// Metadata that is printed as a bare number if it is a constant.
    fn bound(&mut self, kind: NodeKind, field: Field, stored: u64) -> Result<NodeValue> {
        let interned = &self.builder.arena.interned;
        let number = match (kind, stored.checked_sub(1).and_then(|it| self.tables.metadata.get(it)))
        {
            (NodeKind::GenericSubrange, Some(&Item::Expression(leaf))) => {
                self.signed_constant(leaf)
            }
            (_, Some(&Item::Constant(id)))
                if interned.types.is_integer(interned.constants[id].ty) =>
            {
                let number = match (kind, field) {
                    (_, Field::Size) => interned.unsigned(id).map(i128::from),
                    (NodeKind::GenericSubrange | NodeKind::SubrangeType, _) => None,
                    _ => interned.constants.small(id).map(i128::from),
                };
                number.map(|it| self.builder.arena.node_number(it))
            }
            _ => None,
        };
        number.map_or_else(|| self.reference(stored), Ok)
    }

    fn wide_number(&mut self, width: u64, words: &[u64], is_signed: bool) -> Result<NodeValue> {
        /// Writing a number in decimal takes time quadratic in its length.
        const WIDEST: u64 = 1 << 16;
        if !(1..=WIDEST).contains(&width) {
            return unreadable!("a number in debug info cannot be {width} bits wide");
        }
        self.spend(width as usize / 64)?;
        let mut number = wide(words) % (BigInt::from(1) << width);
        if is_signed && number.bit(width - 1) {
            number -= BigInt::from(1) << width;
        }
        let arena = &mut self.builder.arena;
        Ok(match i128::try_from(&number) {
            Ok(small) => arena.node_number(small),
            Err(_) => NodeValue::Verbatim(arena.text(number.to_string().into_bytes().into())),
        })
    }
}
