//! The words that stand for numbers in debug info, such as `DW_TAG_member`.

use crate::Version::{self, *};

/// A family of words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`Family::prefix` says what each is")]
pub enum Family {
    Tag,
    Operation,
    Encoding,
    Language,
    LanguageName,
    Dialect,
    Virtuality,
    Convention,
    EnumKind,
    MacroKind,
    /// Several can be joined by `|`.
    Flags,
    /// Several can be joined by `|`.
    SubprogramFlags,
    Checksum,
    Emission,
    NameTable,
    FixedPoint,
}

impl Family {
    /// What each of its words starts with, if they share anything.
    pub const fn prefix(self) -> Option<&'static str> {
        Some(match self {
            Self::Tag => "DW_TAG_",
            Self::Operation => "DW_OP_",
            Self::Encoding => "DW_ATE_",
            Self::Language => "DW_LANG_",
            Self::LanguageName => "DW_LNAME_",
            Self::Dialect => "DW_LLVM_LANG_DIALECT_",
            Self::Virtuality => "DW_VIRTUALITY_",
            Self::Convention => "DW_CC_",
            Self::EnumKind => "DW_APPLE_ENUM_KIND_",
            Self::MacroKind => "DW_MACINFO_",
            Self::Flags => "DIFlag",
            Self::SubprogramFlags => "DISPFlag",
            Self::Checksum => "CSK_",
            Self::Emission | Self::NameTable | Self::FixedPoint => return None,
        })
    }
}

/// What a word stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DebugName {
    /// Its family.
    pub family: Family,
    /// The first release that has it.
    pub since: Version,
    /// Its number.
    pub value: u32,
}

include!("debug_name_rows.rs");
