//! Generates the table of the words in debug info, from each release's headers.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::Result;

use crate::{oracle, project};

const TABLE: &str = "crates/ir/src/tables/debug_name_rows.rs";

/// Each macro that lists words, what those start with, and their family.
const LISTS: &[(&str, &str, &str)] = &[
    ("HANDLE_DW_APPLE_ENUM_KIND", "DW_APPLE_ENUM_KIND_", "EnumKind"),
    ("HANDLE_DW_ATE", "DW_ATE_", "Encoding"),
    ("HANDLE_DW_CC", "DW_CC_", "Convention"),
    ("HANDLE_DW_LANG", "DW_LANG_", "Language"),
    ("HANDLE_DW_LLVM_LANG_DIALECT", "DW_LLVM_LANG_DIALECT_", "Dialect"),
    ("HANDLE_DW_LNAME", "DW_LNAME_", "LanguageName"),
    ("HANDLE_DW_OP", "DW_OP_", "Operation"),
    ("HANDLE_DW_TAG", "DW_TAG_", "Tag"),
    ("HANDLE_DW_VIRTUALITY", "DW_VIRTUALITY_", "Virtuality"),
    ("HANDLE_DI_FLAG", "DIFlag", "Flags"),
    ("HANDLE_DISP_FLAG", "DISPFlag", "SubprogramFlags"),
];

/// Each enum whose members are words, and their family.
const ENUMS: &[(&str, &str)] = &[
    ("enum ChecksumKind", "Checksum"),
    ("enum DebugEmissionKind", "Emission"),
    ("enum class DebugNameTableKind", "NameTable"),
    ("enum FixedPointKind", "FixedPoint"),
    ("enum LocationAtom", "Operation"),
    ("enum MacinfoRecordType", "MacroKind"),
];

/// A family, a number and a word.
type Word = (&'static str, u32, String);

/// Rewrites the table.
pub fn regenerate() -> Result<()> {
    project::write(TABLE, &table()?)
}

/// Whether the table is what [`regenerate`] would write.
pub fn is_current() -> Result<bool> {
    Ok(project::read(TABLE)? == table()?)
}

fn table() -> Result<String> {
    let mut rows = BTreeMap::new();
    for release in oracle::RELEASES {
        let header = |name| oracle::header(release, name);
        let lists = header("BinaryFormat/Dwarf.def")? + &header("IR/DebugInfoFlags.def")?;
        let enums = header("BinaryFormat/Dwarf.h")? + &header("IR/DebugInfoMetadata.h")?;
        let members = ENUMS.iter().flat_map(|&(head, family)| members(&enums, head, family));
        for (family, value, word) in lists.lines().filter_map(listed).chain(members) {
            rows.entry(word).or_insert((family, value, release));
        }
    }
    let mut rows: Vec<_> = rows.iter().map(|(word, row)| (row.0, row.1, word, row.2)).collect();
    rows.sort();
    let mut text = "// Written by `cargo xtask debug-names`.\n\n".to_owned();
    text += "/// Every word, by family and then by number.\n";
    text += "pub const DEBUG_NAMES: &[(&str, DebugName)] = &[\n";
    for (family, value, word, since) in rows {
        let fields = format!("family: Family::{family}, since: V{since}, value: {value}");
        writeln!(text, "    ({word:?}, DebugName {{ {fields} }}),")?;
    }
    Ok(text + "];\n")
}

/// The word that a line such as `HANDLE_DW_TAG(0x01, array_type, ...)` defines.
fn listed(line: &str) -> Option<Word> {
    let (handler, arguments) = line.split_once('(')?;
    let &(_, prefix, family) = LISTS.iter().find(|row| row.0 == handler)?;
    let mut arguments = arguments.split(',');
    let (value, name) = (number(arguments.next()?)?, arguments.next()?.split(')').next()?.trim());
    // LLVM reads a flag that is zero as one that it does not know.
    (name != "Largest" && name != "Zero").then(|| (family, value, format!("{prefix}{name}")))
}

/// The members of the enum that starts with `head`, but for those that mark its bounds.
fn members(header: &str, head: &str, family: &'static str) -> Vec<Word> {
    let body = header.split_once(head).and_then(|(_, rest)| rest.split_once("};"));
    let lines = body.map_or("", |(body, _)| body).lines().skip(1);
    let mut next = 0;
    let member = |line: &str| {
        let line = line.split("//").next()?.trim().trim_end_matches(',');
        line.starts_with(char::is_uppercase).then_some(())?;
        let (name, value) = match line.split_once(" = ") {
            Some((name, value)) => (name, number(value)?),
            None => (line, next),
        };
        next = value + 1;
        let name = name.trim_start_matches("FixedPoint");
        (!name.ends_with("_user")).then(|| (family, value, name.to_owned()))
    };
    lines.filter_map(member).collect()
}

/// The value of `0x1f`, `2u` or `(1 << 2) | (1 << 5)`.
fn number(text: &str) -> Option<u32> {
    let literal = |text: &str| {
        let text = text.trim_matches([' ', '(', ')', 'u']);
        text.strip_prefix("0x").map_or(text.parse(), |hex| u32::from_str_radix(hex, 16)).ok()
    };
    text.split('|').try_fold(0, |all, term| {
        let (value, shift) = term.split_once("<<").unwrap_or((term, "0"));
        Some(all | literal(value)? << literal(shift)?)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_read_from_lists_and_enums() {
        let flag = listed("HANDLE_DI_FLAG((1 << 2) | (1u << 5), Both) // Two bits.");
        assert_eq!(flag, Some(("Flags", 36, "DIFlagBoth".into())));
        let header = "enum E {\n  A = 0x2, // First.\n  B,\n  X_user = 9,\n  Last = B\n};";
        assert_eq!(members(header, "enum E", "F"), [("F", 2, "A".into()), ("F", 3, "B".into())]);
    }
}
