//! The rules for units, files, subprograms and other scopes, beyond what the field table says.

#![expect(non_upper_case_globals, reason = "words are spelled as in IR")]

use irscore_ir::NodeKind;
use irscore_ir::Version::*;
use irscore_ir::raw::NodeValue;
use irscore_ir::tables::debug_classes::Class;
use irscore_ir::tables::debug_fields::Field;
use irscore_ir::tables::features;

use crate::dwarf::*;
use crate::fault::{Check, Subject};
use crate::index::Mark;
use crate::item::Item;
use crate::nodes::Memory;
use crate::{locals, types};

pub(crate) fn unit(it: Item<'_>, memory: &mut Memory) -> Check {
    let is_named = it.follow(Field::File).is_some_and(|file| file.is_set(Field::Filename));
    it.require(is_named, "has a file with no name")?;
    memory.is_in_fortran = matches!(
        it.number(Field::Language),
        Some(
            DW_LANG_Fortran77
                | DW_LANG_Fortran90
                | DW_LANG_Fortran95
                | DW_LANG_Fortran03
                | DW_LANG_Fortran08
                | DW_LANG_Fortran18
        )
    );
    locals::none_in_unit(it, memory)?;
    it.require(it.index.is_marked(it.id, Mark::LISTED), "is in use, but missing from !llvm.dbg.cu")
}

pub(crate) fn file(it: Item<'_>) -> Check {
    let digit_count = match it.number(Field::Checksumkind) {
        Some(CSK_MD5) => 32,
        Some(CSK_SHA1) => 40,
        Some(CSK_SHA256) => 64,
        _ => return Ok(()),
    };
    let digits = match it.get(Field::Checksum) {
        NodeValue::String(text) => it.index.arena.bytes(text),
        _ => &[],
    };
    let is_sound = digits.len() == digit_count && digits.iter().all(u8::is_ascii_hexdigit);
    it.require(is_sound, "has a checksum that is not as many hexadecimal digits as its kind has")
}

pub(crate) fn subprogram(it: Item<'_>, memory: &mut Memory) -> Check {
    it.require(it.is_set(Field::File) || !it.is_set(Field::Line), "has a line, but no file")?;
    let flags = it.flags();
    types::passing(it, flags)?;
    if it.is_set(Field::RetainedNodes) {
        locals::retained(it, memory)?;
    }
    let may_be_untyped = it.index.version.has(features::UNTYPED_SUBPROGRAMS);
    it.require(may_be_untyped || it.is_set(Field::Type), "has no 'type'")?;
    if it.index.class(it.id) == Class::DECLARATION {
        it.require(!it.is_set(Field::Unit), "is a declaration, but has a 'unit'")?;
        let has_declaration = it.index.version >= V17 && it.is_set(Field::Declaration);
        it.require(!has_declaration, "is a declaration, but has a 'declaration'")?;
        it.require(
            flags & DIFlagAllCallsDescribed == 0,
            "is a declaration, but has DIFlagAllCallsDescribed",
        )
    } else {
        it.require(it.is_set(Field::Unit), "is a definition with no 'unit'")?;
        embedded_source(it)
    }
}

/// Up to LLVM 17, either all the files of a unit's code embed their source or none does.
fn embedded_source(it: Item<'_>) -> Check {
    let embeds = |it: Item<'_>| Some(it.follow(Field::File)?.is_set(Field::Source));
    if it.index.version < V18
        && let Some((own, of_unit)) = embeds(it).zip(it.follow(Field::Unit).and_then(embeds))
    {
        it.require(own == of_unit, "and its unit disagree on whether files embed their source")?;
    }
    Ok(())
}

pub(crate) fn block(it: Item<'_>) -> Check {
    it.require(it.is_set(Field::Line) || !it.is_set(Field::Column), "has a column, but no line")
}

pub(crate) fn module(it: Item<'_>) -> Check {
    it.require(it.is_set(Field::Name), "has no name")
}

pub(crate) fn import(it: Item<'_>) -> Check {
    it.require_tag(|tag| matches!(tag, DW_TAG_imported_module | DW_TAG_imported_declaration))
}

pub(crate) fn macros(it: Item<'_>) -> Check {
    let is_file = it.node.kind == NodeKind::MacroFile;
    let suits = it.number(Field::Type).is_none_or(|kind| match kind {
        DW_MACINFO_define | DW_MACINFO_undef => !is_file,
        _ => kind == DW_MACINFO_start_file && is_file,
    });
    it.require(suits, "has a 'type' that does not suit it")?;
    it.require(is_file || it.is_set(Field::Name), "has no name")
}
