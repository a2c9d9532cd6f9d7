//! The words that LLVM knows on every target, and the releases that read each.

use std::ops::RangeInclusive;

use irscore_ir::Release;

use crate::error::Fault;

/// Major versions of LLVM.
pub(crate) type Releases = RangeInclusive<u32>;

const ALL: Releases = since(0);

/// For what LLVM prints and cannot read back.
const NONE: Releases = 0..=0;

const fn since(major: u32) -> Releases {
    major..=u32::MAX
}

/// The keys of a mapping, in the order in which LLVM prints them. There are at most 64.
pub(crate) type Keys = [(&'static str, Releases)];

#[rustfmt::skip]
pub(crate) const FUNCTION: &Keys = &[
    ("name", ALL), ("alignment", ALL), ("exposesReturnsTwice", ALL), ("legalized", ALL),
    ("regBankSelected", ALL), ("selected", ALL), ("failedISel", ALL), ("tracksRegLiveness", ALL),
    ("hasWinCFI", ALL), ("noPhis", since(20)), ("isSSA", since(20)), ("noVRegs", since(20)),
    ("hasFakeUses", since(20)), ("callsEHReturn", ALL), ("callsUnwindInit", ALL),
    ("hasEHCatchret", 0..=20), ("hasEHContTarget", since(21)), ("hasEHScopes", ALL),
    ("hasEHFunclets", ALL), ("isOutlined", since(17)), ("debugInstrRef", ALL),
    ("failsVerification", ALL), ("tracksDebugUserValues", ALL), ("registers", ALL),
    ("liveins", ALL), ("calleeSavedRegisters", ALL), ("frameInfo", ALL), ("fixedStack", ALL),
    ("stack", ALL), ("entry_values", since(17)), ("callSites", ALL),
    ("debugValueSubstitutions", ALL), ("constants", ALL), ("machineFunctionInfo", ALL),
    ("jumpTable", ALL), ("machineMetadataNodes", ALL), ("calledGlobals", since(20)), ("body", ALL),
];

pub(crate) const REGISTER: &Keys =
    &[("id", ALL), ("class", ALL), ("preferred-register", ALL), ("flags", REGISTER_FLAGS)];

pub(crate) const REGISTER_FLAGS: Releases = since(20);

#[rustfmt::skip]
pub(crate) const STACK_OBJECT: &Keys = &[
    ("id", ALL), ("name", ALL), ("type", ALL), ("offset", ALL), ("size", ALL), ("alignment", ALL),
    ("stack-id", ALL), ("callee-saved-register", ALL), ("callee-saved-restored", ALL),
    ("local-offset", ALL), ("debug-info-variable", ALL), ("debug-info-expression", ALL),
    ("debug-info-location", ALL),
];

#[rustfmt::skip]
pub(crate) const FIXED_STACK_OBJECT: &Keys = &[
    ("id", ALL), ("type", ALL), ("offset", ALL), ("size", ALL), ("alignment", ALL),
    ("stack-id", ALL), ("isImmutable", ALL), ("isAliased", ALL), ("callee-saved-register", ALL),
    ("callee-saved-restored", ALL), ("debug-info-variable", ALL), ("debug-info-expression", ALL),
    ("debug-info-location", ALL),
];

/// A flag, which comes before an opcode.
#[inline]
pub(crate) fn flag(word: &[u8]) -> Option<Releases> {
    Some(match word {
        b"frame-setup" | b"frame-destroy" | b"nnan" | b"ninf" | b"nsz" | b"arcp" | b"contract"
        | b"afn" | b"reassoc" | b"nuw" | b"nsw" | b"exact" | b"nofpexcept" => ALL,
        b"unpredictable" => since(17),
        b"noconvergent" => since(18),
        b"nneg" | b"disjoint" => since(19),
        b"samesign" => since(20),
        b"nusw" => since(21),
        b"inbounds" => since(22),
        b"nomerge" => NONE,
        _ => return None,
    })
}

/// A trailer, which follows the operands.
#[inline]
pub(crate) fn trailer(word: &[u8]) -> Option<Releases> {
    Some(match word {
        b"pre-instr-symbol"
        | b"post-instr-symbol"
        | b"heap-alloc-marker"
        | b"pcsections"
        | b"cfi-type"
        | b"debug-instr-number"
        | b"debug-location" => ALL,
        b"deactivation-symbol" => since(22),
        b"mmra" => NONE,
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
    pub fn admit(&mut self, word: &[u8], offset: usize, releases: &Releases) {
        let major = self.release.major();
        if !releases.contains(&major) && self.note.is_none() {
            self.note = Some(Fault::about(offset, &format!("LLVM {major} does not read"), word));
        }
    }
}
