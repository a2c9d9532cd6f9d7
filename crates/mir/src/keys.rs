//! The words that LLVM knows on every target, and the releases that read each.

use irscore_ir::Version::*;
use irscore_ir::tables::version::{ALWAYS, since, until};
use irscore_ir::{Release, Versions};

use crate::error::Fault;

/// For what LLVM prints and cannot read back.
const NEVER: Versions = since(Later);

/// The keys of a mapping, in the order in which LLVM prints them. There are at most 64.
pub(crate) type Keys = [(&'static str, Versions)];

#[rustfmt::skip]
pub(crate) const FUNCTION: &Keys = &[
    ("name", ALWAYS), ("alignment", ALWAYS), ("exposesReturnsTwice", ALWAYS), ("legalized", ALWAYS),
    ("regBankSelected", ALWAYS), ("selected", ALWAYS), ("failedISel", ALWAYS),
    ("tracksRegLiveness", ALWAYS), ("hasWinCFI", ALWAYS), ("noPhis", since(V20)),
    ("isSSA", since(V20)), ("noVRegs", since(V20)), ("hasFakeUses", since(V20)),
    ("callsEHReturn", ALWAYS), ("callsUnwindInit", ALWAYS), ("hasEHCatchret", until(V20)),
    ("hasEHContTarget", since(V21)), ("hasEHScopes", ALWAYS), ("hasEHFunclets", ALWAYS),
    ("isOutlined", since(V17)), ("debugInstrRef", ALWAYS), ("failsVerification", ALWAYS),
    ("tracksDebugUserValues", ALWAYS), ("registers", ALWAYS), ("liveins", ALWAYS),
    ("calleeSavedRegisters", ALWAYS), ("frameInfo", ALWAYS), ("fixedStack", ALWAYS),
    ("stack", ALWAYS), ("entry_values", since(V17)), ("callSites", ALWAYS),
    ("debugValueSubstitutions", ALWAYS), ("constants", ALWAYS), ("machineFunctionInfo", ALWAYS),
    ("jumpTable", ALWAYS), ("machineMetadataNodes", ALWAYS), ("calledGlobals", since(V20)),
    ("prefetch-targets", since(V23)), ("body", ALWAYS),
];

#[rustfmt::skip]
pub(crate) const REGISTER: &Keys = &[
    ("id", ALWAYS), ("class", ALWAYS), ("preferred-register", ALWAYS), ("flags", REGISTER_FLAGS),
    ("split-from", since(V23)), ("assigned-phys", since(V23)),
];

pub(crate) const REGISTER_FLAGS: Versions = since(V20);

#[rustfmt::skip]
pub(crate) const STACK_OBJECT: &Keys = &[
    ("id", ALWAYS), ("name", ALWAYS), ("type", ALWAYS), ("offset", ALWAYS), ("size", ALWAYS),
    ("alignment", ALWAYS), ("stack-id", ALWAYS), ("callee-saved-register", ALWAYS),
    ("callee-saved-restored", ALWAYS), ("local-offset", ALWAYS), ("debug-info-variable", ALWAYS),
    ("debug-info-expression", ALWAYS), ("debug-info-location", ALWAYS),
];

#[rustfmt::skip]
pub(crate) const FIXED_STACK_OBJECT: &Keys = &[
    ("id", ALWAYS), ("type", ALWAYS), ("offset", ALWAYS), ("size", ALWAYS), ("alignment", ALWAYS),
    ("stack-id", ALWAYS), ("isImmutable", ALWAYS), ("isAliased", ALWAYS),
    ("callee-saved-register", ALWAYS), ("callee-saved-restored", ALWAYS),
    ("debug-info-variable", ALWAYS), ("debug-info-expression", ALWAYS),
    ("debug-info-location", ALWAYS),
];

/// A flag, which comes before an opcode.
#[inline]
pub(crate) fn flag(word: &[u8]) -> Option<Versions> {
    Some(match word {
        b"frame-setup" | b"frame-destroy" | b"nnan" | b"ninf" | b"nsz" | b"arcp" | b"contract"
        | b"afn" | b"reassoc" | b"nuw" | b"nsw" | b"exact" | b"nofpexcept" => ALWAYS,
        b"unpredictable" => since(V17),
        b"noconvergent" => since(V18),
        b"nneg" | b"disjoint" => since(V19),
        b"samesign" => since(V20),
        b"nusw" => since(V21),
        b"inbounds" => since(V22),
        b"lr-split" => since(V23),
        b"nomerge" => NEVER,
        _ => return None,
    })
}

/// A trailer, which follows the operands.
#[inline]
pub(crate) fn trailer(word: &[u8]) -> Option<Versions> {
    Some(match word {
        b"pre-instr-symbol"
        | b"post-instr-symbol"
        | b"heap-alloc-marker"
        | b"pcsections"
        | b"cfi-type"
        | b"debug-instr-number"
        | b"debug-location" => ALWAYS,
        b"deactivation-symbol" => since(V22),
        b"mmra" => NEVER,
        _ => return None,
    })
}

/// Remembers the first word that the chosen release does not read.
pub(crate) struct Dialect {
    pub release: Release,
    pub note: Option<Fault>,
}

impl Dialect {
    pub fn new(release: Release) -> Self {
        Self { release, note: None }
    }

    #[inline]
    pub fn admit(&mut self, word: &[u8], offset: usize, releases: Versions) {
        let version = self.release.version();
        if !version.has(releases) && self.note.is_none() {
            self.note = Some(Fault::about(offset, &format!("LLVM {version} does not read"), word));
        }
    }
}

/// Whether a word starts the options of inline asm, or says what kind of operand follows.
pub(crate) fn describes_asm(word: &[u8]) -> bool {
    const WORDS: [&str; 15] = [
        "sideeffect",
        "mayload",
        "maystore",
        "isconvergent",
        "alignstack",
        "unwind",
        "attdialect",
        "inteldialect",
        "reguse",
        "regdef",
        "regdef-ec",
        "clobber",
        "imm",
        "mem",
        "func",
    ];
    WORDS.iter().any(|it| it.as_bytes() == word)
}
