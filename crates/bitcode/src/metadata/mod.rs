//! A block of metadata, of the module or of one function.

mod debug_info;
mod expression;
mod layouts;
mod lengths;
mod location;
mod older;
mod outline;

use std::mem;
use std::sync::Arc;

use foldhash::HashMap;
use irscore_bitstream::{Bits, Block, Record};
use irscore_builder::Result;
use irscore_ir::NodeKind;
use irscore_ir::raw::{
    Attachment, ConstantId, Entry, Id, Leaf, NamedMetadata, Node, NodeId, NodeValue, StringId, Text,
};
use irscore_ir::tables::debug_fields::Field;

use self::layouts::layout_of;
use crate::reader::{NOWHERE, Reader};
use crate::record::{Fields, bytes, lookup, undefined, unknown_record};

const ONE_STRING: u64 = 1;
const VALUE: u64 = 2;
const TUPLE: u64 = 3;
const NAME: u64 = 4;
const DISTINCT_TUPLE: u64 = 5;
const KIND: u64 = 6;
const LOCATION: u64 = 7;
const NAMED: u64 = 10;
const EXPRESSION: u64 = 29;
const STRINGS: u64 = 35;
const GLOBAL_ATTACHMENTS: u64 = 36;
const INDEX_OFFSET: u64 = 38;
const INDEX: u64 = 39;
const VALUE_LIST: u64 = 46;

/// Metadata that has a number.
#[derive(Clone, Copy)]
pub(crate) enum Item {
    String(Text),
    Constant(ConstantId),
    Node(NodeId),
    /// LLVM prints one in full at each use, so it is no node until then.
    Expression(Id<Leaf>),
    /// A parameter or an instruction. Its record has the number of its type, and then its own.
    Local(KeptRecord),
    /// A `DIArgList`. Its record has the number of each value as metadata.
    Values(KeptRecord),
}

const _: () = assert!(size_of::<Item>() == 8);

/// The position of a record's length in [`MetadataTable::kept_records`].
#[derive(Clone, Copy)]
pub(crate) struct KeptRecord(u32);

/// A file lists all kinds of attachment. A name is interned only if it is used, since much work is
/// spared for a module that lacks it.
#[derive(Clone)]
enum Kind {
    Unused(Vec<u8>),
    Used(StringId),
}

/// The metadata of the module, and after it that of one function.
#[derive(Clone, Default)]
pub(crate) struct MetadataTable {
    /// The module's, once it has all been read. Threads share them.
    shared: Arc<Vec<Item>>,
    own: Vec<Item>,
    /// The length and the operands of each record that is too large for an [`Item`].
    kept_records: Vec<u64>,
    /// How many of those numbers are the module's.
    kept_by_module: usize,
    /// How many nodes there are. Each gets the next number.
    pub node_count: u32,
    /// The kinds of attachment, by number.
    kinds: Vec<Option<Kind>>,
    /// The name `dbg`, once a location has needed it.
    dbg: Option<StringId>,
    /// How many weights each list of `branch_weights` has.
    pub weight_counts: HashMap<NodeId, usize>,
    locations: location::Locations,
    /// The entries that await metadata, by their position in the pool, and its number.
    forwards: Vec<(usize, u64)>,
}

impl MetadataTable {
    #[inline(always)]
    pub fn get(&self, number: u64) -> Option<&Item> {
        let number = usize::try_from(number).ok()?;
        self.shared.get(number).or_else(|| self.own.get(number - self.shared.len()))
    }

    #[inline(always)]
    pub fn item(&self, number: u64) -> Result<Item> {
        self.get(number).copied().ok_or_else(|| undefined("metadata", number))
    }

    /// The node that a [reference](Reader::reference) is to, if that has been read, as most have.
    #[inline(always)]
    fn earlier_node(&self, stored: u64) -> Option<NodeId> {
        if let &Item::Node(node) = self.get(stored.checked_sub(1)?)? { Some(node) } else { None }
    }

    #[inline(always)]
    fn keep(&mut self, operands: &[u64]) -> KeptRecord {
        let at = self.kept_records.len();
        self.kept_records.push(operands.len() as u64);
        self.kept_records.extend(operands);
        KeptRecord(at as u32)
    }

    #[inline]
    pub fn operands(&self, KeptRecord(at): KeptRecord) -> &[u64] {
        &self.kept_records[at as usize + 1..][..self.kept_records[at as usize] as usize]
    }

    /// Whatever comes after this belongs to a function.
    pub fn end_module(&mut self) {
        self.shared = Arc::new(mem::take(&mut self.own));
        self.kept_by_module = self.kept_records.len();
        self.forwards = Vec::new();
        self.locations.keep();
    }

    #[inline(always)]
    fn new_number(&mut self) -> Result<NodeId> {
        if !self.has_room_for(1) {
            return unreadable!("the module has too many nodes");
        }
        self.node_count += 1;
        Ok(NodeId::new(self.node_count as usize - 1))
    }

    pub fn has_room_for(&self, nodes: u64) -> bool {
        u64::from(self.node_count) + nodes < NodeId::FIRST_LOOSE as u64
    }
}

impl<'a> Reader<'a> {
    pub fn metadata(&mut self, block: Block<'a>) -> Result<()> {
        // These may refer to nodes that come later.
        let mut uses = Vec::new();
        self.each_record(block, |reader, record| {
            let item = match record.code {
                TUPLE => reader.tuple(false, &record.operands)?,
                DISTINCT_TUPLE => reader.tuple(true, &record.operands)?,
                LOCATION => Item::Node(reader.location_node(Fields(&record.operands))?),
                NAME | NAMED | GLOBAL_ATTACHMENTS => {
                    uses.push(record.clone());
                    return Ok(());
                }
                code if let Some(layout) = layout_of(code) => {
                    Item::Node(reader.debug_node(code, layout, &record.operands)?)
                }
                _ => return reader.other_metadata(record),
            };
            reader.tables.metadata.own.push(item);
            Ok(())
        })?;
        self.resolve_forwards()?;
        self.module_uses(&uses)
    }

    /// A record that neither is a node nor uses any.
    #[inline(always)]
    fn other_metadata(&mut self, record: &Record<'a>) -> Result<()> {
        let item = match record.code {
            VALUE => self.value_as_metadata(&record.operands)?,
            EXPRESSION => self.expression(Fields(&record.operands))?,
            VALUE_LIST => Item::Values(self.tables.metadata.keep(&record.operands)),
            ONE_STRING => Item::String(self.builder.arena.text(bytes(&record.operands).into())),
            STRINGS => return self.strings(record),
            KIND => return self.attachment_kind(Fields(&record.operands)),
            INDEX | INDEX_OFFSET => return Ok(()),
            code => return unknown_record("metadata", code),
        };
        self.tables.metadata.own.push(item);
        Ok(())
    }

    /// Forgets the metadata of a function that has these attachments.
    pub fn end_function_metadata(&mut self, attachments: &[Attachment]) -> Result<()> {
        let dbg = self.tables.metadata.locations.has_recent().then(|| self.dbg());
        let metadata = &mut self.tables.metadata;
        metadata.own.clear();
        metadata.kept_records.truncate(metadata.kept_by_module);
        // A location leads to one subprogram, so only functions without one can share it.
        if dbg.is_some_and(|dbg| attachments.iter().all(|it| it.kind != dbg)) {
            metadata.locations.keep_those_of(metadata.shared.len() as u64);
            return self.builder.require_order();
        }
        metadata.locations.forget();
        Ok(())
    }

    /// All the strings of a block: their lengths in six-bit chunks, and then their bytes.
    fn strings(&mut self, record: &Record<'a>) -> Result<()> {
        let [count, offset] = self.exactly(&record.operands)?;
        let parts = record.blob.and_then(|it| it.split_at_checked(offset.try_into().ok()?));
        let Some((lengths, mut rest)) = parts else { return corrupt!("the strings are missing") };
        let mut lengths = Bits::new(lengths, 0);
        for _ in 0..count {
            let len = usize::try_from(lengths.variable(6)).ok().filter(|_| lengths.check().is_ok());
            let Some(text) = len.and_then(|len| rest.split_off(..len)) else {
                return corrupt!("the strings are cut short");
            };
            self.tables.metadata.own.push(Item::String(self.builder.arena.text(text.into())));
        }
        Ok(())
    }

    fn attachment_kind(&mut self, mut fields: Fields) -> Result<()> {
        let at = usize::try_from(fields.next()?).unwrap_or(usize::MAX);
        require!(!fields.is_empty(), "a kind of attachment has no name");
        self.spend(at.saturating_sub(self.tables.metadata.kinds.len()).saturating_mul(8))?;
        let kinds = &mut self.tables.metadata.kinds;
        kinds.resize(kinds.len().max(at + 1), None);
        let is_new = kinds[at].replace(Kind::Unused(bytes(fields.0))).is_none();
        require!(is_new, "two kinds of attachment have the number {at}");
        Ok(())
    }

    /// The name `dbg`.
    #[inline]
    pub fn dbg(&mut self) -> StringId {
        let strings = &mut self.builder.arena.interned.strings;
        *self.tables.metadata.dbg.get_or_insert_with(|| strings.intern(b"dbg".into()))
    }

    #[inline]
    fn value_as_metadata(&mut self, fields: &[u64]) -> Result<Item> {
        let [type_number, number] = self.exactly(fields)?;
        let (ty, number) = (self.ty(type_number)?, number.min(u32::MAX.into()));
        let value = self.tables.values.get(number as usize).filter(|it| it.ty == ty);
        Ok(match value.and_then(|it| it.slot.constant()) {
            Some(constant) => Item::Constant(constant),
            None => Item::Local(self.tables.metadata.keep(&[type_number, number])),
        })
    }

    fn tuple(&mut self, distinct: bool, elements: &[u64]) -> Result<Item> {
        let first = self.builder.entries().len();
        self.push_elements(elements)?;
        self.count_weights(elements);
        self.add_node(Node { distinct, ..Node::new(NodeKind::Tuple) }, first).map(Item::Node)
    }

    #[inline(always)]
    fn push_elements(&mut self, elements: &[u64]) -> Result<()> {
        for &element in elements {
            let entry = match self.tables.metadata.earlier_node(element) {
                Some(node) => Entry::new(Field::Element, NodeValue::Node(node)),
                None => Entry::new(Field::Element, self.reference(element)?),
            };
            self.builder.entries().push(entry);
        }
        Ok(())
    }

    /// The value for the next entry, given as 0 for null or else as one more than its number.
    #[inline(never)]
    fn reference(&mut self, stored: u64) -> Result<NodeValue> {
        let Some(number) = stored.checked_sub(1) else { return Ok(NodeValue::Null) };
        if let Some(&item) = self.tables.metadata.get(number) {
            return self.node_value(item);
        }
        self.tables.metadata.forwards.push((self.builder.entries().len(), number));
        Ok(NodeValue::Node(NodeId::new(0)))
    }

    #[inline(always)]
    fn node_value(&mut self, item: Item) -> Result<NodeValue> {
        Ok(match item {
            Item::String(text) => NodeValue::String(text),
            Item::Constant(constant) => NodeValue::Constant(constant),
            Item::Node(node) => NodeValue::Node(node),
            Item::Expression(leaf) => NodeValue::Node(self.expression_node(leaf)?),
            Item::Local(_) | Item::Values(_) => {
                return corrupt!("a node holds a value that is no constant");
            }
        })
    }

    /// Adds the node whose entries were pushed from `first`.
    #[inline(always)]
    fn add_node(&mut self, node: Node, first: usize) -> Result<NodeId> {
        let id = self.tables.metadata.new_number()?;
        self.builder.arena.metadata.define(id.index() as u32, node, first);
        Ok(id)
    }

    #[inline(always)]
    fn resolve_forwards(&mut self) -> Result<()> {
        while let Some((position, number)) = self.tables.metadata.forwards.pop() {
            let value = self.node_value(self.tables.metadata.item(number)?)?;
            let entry = &mut self.builder.entries()[position];
            *entry = Entry::new(entry.field, value);
        }
        Ok(())
    }

    /// Named metadata, and the attachments of variables and declarations.
    fn module_uses(&mut self, records: &[Record<'a>]) -> Result<()> {
        let mut name = None;
        for Record { bit, code, operands, .. } in records {
            self.bit = *bit;
            require!(self.function.position.is_none(), "a function holds metadata of the module");
            match (*code, name.take()) {
                (NAME, None) if !operands.is_empty() => name = Some(bytes(operands).into()),
                (NAMED, Some(name)) => {
                    let nodes = operands.iter().map(|&it| self.node(it)).collect::<Result<_>>()?;
                    let named = NamedMetadata { name, span: NOWHERE, nodes };
                    self.builder.arena.metadata.named.push(named);
                }
                (GLOBAL_ATTACHMENTS, None) => self.global_attachments(operands)?,
                _ => return corrupt!("named metadata lacks its name or its nodes"),
            }
        }
        Ok(())
    }

    fn global_attachments(&mut self, fields: &[u64]) -> Result<()> {
        let (&[owner], pairs) = fields.as_rchunks() else {
            return corrupt!("attachments lack an owner");
        };
        let address = lookup(&self.tables.values, owner, "value")?.slot.constant();
        let Some(at) = address.and_then(|it| self.builder.arena.definition(it)) else {
            return corrupt!("attachments belong to no global");
        };
        for &pair in pairs {
            let attachment = self.attachment(pair)?;
            self.global_mut(at).attachments.push(attachment);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn attachment(&mut self, [kind, node]: [u64; 2]) -> Result<Attachment> {
        let found =
            usize::try_from(kind).ok().and_then(|at| self.tables.metadata.kinds.get_mut(at));
        let Some(Some(found)) = found else { return Err(undefined("kind of attachment", kind)) };
        let name = match found {
            Kind::Used(name) => *name,
            Kind::Unused(text) => {
                let name = self.builder.arena.interned.strings.intern(mem::take(text).into());
                *found = Kind::Used(name);
                name
            }
        };
        Ok(Attachment { kind: name, node: self.node(node)? })
    }

    #[inline(always)]
    fn node(&mut self, number: u64) -> Result<NodeId> {
        Ok(match self.tables.metadata.get(number) {
            Some(&Item::Node(node)) => node,
            Some(&Item::Expression(leaf)) => self.expression_node(leaf)?,
            Some(_) => return corrupt!("metadata {number} is no node"),
            None => return Err(undefined("metadata", number)),
        })
    }
}
