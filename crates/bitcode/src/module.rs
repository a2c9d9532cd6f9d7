//! The module's block, from its first record to the finished module.

use std::mem;

use irscore_bitstream::{Block, BlockInfo};
use irscore_builder::{Builder, Options, Result};
use irscore_ir::raw::{AsmTarget, ModuleAsm};
use irscore_ir::tables::features;
use irscore_ir::{DirectiveKind, Error, Form, Module, NodeKind, Quoted};

use crate::attributes::Groups;
use crate::container::unsupported;
use crate::globals::{self, Globals};
use crate::reader::{NOWHERE, Reader, Tables};
use crate::record::bytes;
use crate::stream::ModuleBlocks;
use crate::upgrade::TagCheck;

/// The numbers of the blocks in a module.
pub(crate) mod blocks {
    pub const ATTRIBUTE_LISTS: u64 = 9;
    pub const ATTRIBUTE_GROUPS: u64 = 10;
    pub const CONSTANTS: u64 = 11;
    pub const FUNCTION: u64 = 12;
    pub const VALUE_NAMES: u64 = 14;
    pub const METADATA: u64 = 15;
    pub const ATTACHMENTS: u64 = 16;
    pub const TYPES: u64 = 17;
    pub const USE_ORDERS: u64 = 18;
    pub const THIN_LTO_SUMMARY: u64 = 20;
    pub const BUNDLE_TAGS: u64 = 21;
    pub const ATTACHMENT_KINDS: u64 = 22;
    pub const FULL_LTO_SUMMARY: u64 = 24;
    pub const SYNC_SCOPES: u64 = 26;
}

const VERSION: u64 = 1;
const TRIPLE: u64 = 2;
const DATA_LAYOUT: u64 = 3;
const ASM: u64 = 4;
const SECTION_NAME: u64 = 5;
const LIBRARY: u64 = 6;
const COLLECTOR_NAME: u64 = 11;
const COMDAT: u64 = 12;
const NAMES_OFFSET: u64 = 13;
const SOURCE_FILENAME: u64 = 16;
const HASH: u64 = 17;
const ASM_PROPERTY: u64 = 19;
const GUIDS: u64 = 20;

/// Reads the module in `blocks`, which lie in `source`.
pub(crate) fn read<'a>(
    source: &'a [u8],
    blocks: &ModuleBlocks<'a>,
    options: &Options,
    check: TagCheck,
) -> std::result::Result<Module<'a>, Error> {
    let mut reader = Reader::new(Builder::new(source, Form::Bitcode, options), Tables::default());
    let read = reader.module(blocks, options);
    let major = reader.builder.version().major();
    if reader.tables.types.is_empty() && reader.is_only_summary(blocks.module) {
        return Err(unsupported(
            "this is only a ThinLTO summary, with no IR; name the module itself",
        ));
    }
    read.and_then(|()| reader.finish(check)).map_err(|failure| {
        let error = reader.tables.producer.explain(failure.locate(&[]), major);
        error.at_bit(blocks.first_bit(source) + reader.bit)
    })
}

impl<'a> Reader<'a> {
    fn module(&mut self, blocks: &ModuleBlocks<'a>, options: &Options) -> Result<()> {
        if let Some(block) = blocks.identification {
            self.identification(block)?;
        }
        let (mut globals, mut groups) = (Globals::new(blocks), Groups::default());
        let mut bodies = Vec::new();
        self.each_entry(
            blocks.module,
            |reader, record| reader.module_record(record.code, &record.operands, &mut globals),
            |reader, block| match block.id() {
                blocks::FUNCTION => {
                    bodies.push(block);
                    Ok(())
                }
                _ => reader.module_block(block, &mut groups),
            },
        )?;
        self.give_operands(&globals)?;
        self.bodies(&globals.definitions, &bodies, options)?;

        // What is wrong from here on is wrong with the module as a whole.
        self.bit = blocks.module.bits().start;
        self.find_addressed_blocks()
    }

    /// An index, or what `-fthin-link-bitcode` writes, has a summary and no table of types.
    fn is_only_summary(&mut self, module: Block<'a>) -> bool {
        let (bit, mut ids) = (self.bit, Vec::new());
        let note_id = |_: &mut Self, block: Block<'a>| {
            ids.push(block.id());
            Ok(())
        };
        let is_whole = self.each_entry(module, |_, _| Ok(()), note_id).is_ok();
        self.bit = bit;
        is_whole && ids.contains(&blocks::THIN_LTO_SUMMARY) && !ids.contains(&blocks::TYPES)
    }

    /// Gives the module without what LLVM would not print, since nothing uses it any more.
    fn finish(&mut self, check: TagCheck) -> Result<Module<'a>> {
        self.upgrade_module(check)?;
        // With typed pointers, some structs were only ever pointed to. Other writers list them all.
        let may_have_unused_structs =
            !self.tables.pointer_parts.is_empty() || self.tables.producer.major().is_none();
        let has_debug_info =
            self.builder.arena.metadata.iter().any(|it| it.1.kind != NodeKind::Tuple);
        let may_be_upgraded = self.has_orphans
            || self.tables.producer.major() != Some(self.builder.version().major());
        // Checking debug info takes the most memory, so the tables go first.
        let (builder, producer, bit) =
            (mem::take(&mut self.builder), mem::take(&mut self.tables.producer), self.bit);
        *self = Self::default();
        (self.tables.producer, self.bit) = (producer, bit);

        let mut module = builder.finish()?;
        let arena = module.arena_mut();
        let may_be_stripped =
            has_debug_info && arena.metadata.named_nodes("llvm.dbg.cu").is_empty();
        if may_be_upgraded || may_be_stripped {
            for node in arena.unused_nodes() {
                arena.metadata.get_mut(node).0.is_removed = true;
            }
        }
        arena.directives.sort_by_key(|directive| directive.kind());
        if may_have_unused_structs {
            let unused = arena.unused_structs();
            unused.iter().for_each(|&at| arena.interned.types.named[at].is_removed = true);
            let first = arena.directives.partition_point(|it| it.kind() < DirectiveKind::Type);
            arena.directives.drain(first..first + unused.len());
        }
        Ok(module)
    }

    /// Reads any metadata that has waited. It must not see a definition that comes after it.
    pub fn catch_up(&mut self) -> Result<()> {
        let bit = self.bit;
        if let Some(block) = self.unread_metadata.take() {
            self.metadata(block)?;
        }
        self.bit = bit;
        Ok(())
    }

    fn module_block(&mut self, block: Block<'a>, groups: &mut Groups) -> Result<()> {
        use blocks::*;
        let is_skipped =
            matches!(block.id(), VALUE_NAMES | USE_ORDERS | THIN_LTO_SUMMARY | FULL_LTO_SUMMARY);
        if !is_skipped && !matches!(block.id(), BUNDLE_TAGS | SYNC_SCOPES) {
            self.catch_up()?;
        }
        let is_repeated = match block.id() {
            TYPES => !self.tables.types.is_empty(),
            ATTRIBUTE_GROUPS => !groups.is_empty(),
            ATTRIBUTE_LISTS => !self.tables.attribute_lists.is_empty(),
            BUNDLE_TAGS => !self.tables.bundle_tags.is_empty(),
            SYNC_SCOPES => !self.tables.sync_scopes.is_empty(),
            _ => false,
        };
        require!(!is_repeated, "a module cannot have block {} twice", block.id());
        match block.id() {
            BlockInfo::ID => {
                self.tables.abbreviations =
                    BlockInfo::read(block).or_else(|it| self.damaged(it))?;
            }
            TYPES => self.types(block)?,
            ATTRIBUTE_GROUPS => self.attribute_groups(block, groups)?,
            ATTRIBUTE_LISTS => self.attribute_lists(block, groups)?,
            CONSTANTS => self.constants(block)?,
            METADATA => self.unread_metadata = Some(block),
            ATTACHMENT_KINDS => self.metadata(block)?,
            BUNDLE_TAGS => self.each_record(block, |reader, record| {
                let tag = reader.intern_characters(&record.operands);
                reader.tables.bundle_tags.push(tag);
                Ok(())
            })?,
            SYNC_SCOPES => self.each_record(block, |reader, record| {
                let name = &record.operands;
                let scope = (!name.is_empty()).then(|| reader.intern_characters(name));
                reader.tables.sync_scopes.push(scope);
                Ok(())
            })?,
            _ if is_skipped => {}
            other => self.note_unknown("block", other),
        }
        Ok(())
    }

    /// A name, a zero and a value, which apply to the next `module asm`.
    fn asm_property(&mut self, text: &[u8], target: &mut AsmTarget<'a>) {
        let (name, value) = text.split_at(text.iter().take_while(|&&byte| byte != 0).count());
        self.builder.only_in(features::ASM_BLOCKS, NOWHERE, "a target in 'module asm'");
        match ModuleAsm::PROPERTIES.iter().position(|it| it.as_bytes() == name) {
            Some(at) => target[at] = value.get(1..).unwrap_or_default().to_vec().into(),
            None => self.note_unknown("property of 'module asm'", Quoted(name)),
        }
    }

    fn module_record(
        &mut self,
        code: u64,
        fields: &[u64],
        globals: &mut Globals<'a>,
    ) -> Result<()> {
        use globals::{ALIAS, FUNCTION, IFUNC, VARIABLE};
        if !matches!(code, HASH | GUIDS) {
            self.catch_up()?;
        }
        let has_functions = !self.builder.arena.functions.is_empty();
        let header = &mut self.builder.arena.header;
        match code {
            // Before this version, which came with LLVM 5, globals had their names elsewhere.
            VERSION if fields.starts_with(&[2]) => globals.has_version = true,
            VERSION => return unreadable!("only version 2 of a module's layout can be read"),
            TRIPLE | DATA_LAYOUT if has_functions => {
                return corrupt!("the target is named after the first function");
            }
            TRIPLE | DATA_LAYOUT | SOURCE_FILENAME if fields.is_empty() => {}
            TRIPLE => {
                header.triple = Some(bytes(fields).into());
                self.builder.directive(DirectiveKind::Triple, NOWHERE);
            }
            DATA_LAYOUT => self.builder.data_layout(bytes(fields).into(), NOWHERE)?,
            SOURCE_FILENAME => {
                header.source_filename = Some(bytes(fields).into());
                self.builder.directive(DirectiveKind::SourceFilename, NOWHERE);
            }
            ASM_PROPERTY => self.asm_property(&bytes(fields), &mut globals.asm_target),
            ASM => {
                let text = bytes(fields);
                let lines = text.split_inclusive(|&byte| byte == b'\n');
                let lines =
                    lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line).to_vec().into());
                self.builder.module_asm(
                    lines.collect(),
                    mem::take(&mut globals.asm_target),
                    NOWHERE,
                );
            }
            SECTION_NAME => globals.sections.push(self.intern_characters(fields)),
            COLLECTOR_NAME => globals.collectors.push(self.intern_characters(fields)),
            COMDAT => self.comdat(fields, globals)?,
            VARIABLE | FUNCTION | ALIAS | IFUNC => self.global(code, fields, globals)?,
            LIBRARY | NAMES_OFFSET | HASH | GUIDS => {}
            other => self.note_unknown("module record", other),
        }
        Ok(())
    }
}
