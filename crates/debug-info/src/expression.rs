//! The checks of a `DIExpression`.

#![expect(non_upper_case_globals, reason = "operations are spelled as in IR")]

use irscore_ir::Version;
use irscore_ir::Version::*;
use irscore_ir::raw::{Arena, Entry};

use crate::dwarf::*;

/// What the checks need to know of an expression.
#[derive(Clone, Copy, Default)]
pub(crate) struct Expression {
    /// What is wrong with it, if anything.
    pub complaint: Option<&'static str>,
    /// The piece of a variable that it describes.
    pub fragment: Option<Fragment>,
    /// Whether it reads a value as it was when the function was entered.
    pub is_entry_value: bool,
}

/// In bits. LLVM checks only the low half of each number.
#[derive(Clone, Copy)]
pub(crate) struct Fragment {
    pub offset: u32,
    pub size: u32,
}

impl Expression {
    pub(crate) fn new(arena: &Arena<'_>, entries: &[Entry]) -> Self {
        let version = arena.release.version();
        let numbers = entries.iter().map(|it| Some(arena.number_in(it.value())? as u64));
        let Some(all) = numbers.collect::<Option<Vec<_>>>() else { return Self::default() };
        let fragment = operations(&all, version).find_map(|rest| match *rest {
            [DW_OP_LLVM_fragment, offset, size, ..] => {
                Some(Fragment { offset: offset as u32, size: size as u32 })
            }
            _ => None,
        });
        let is_entry_value = if version < V18 {
            all.starts_with(&[DW_OP_LLVM_entry_value])
        } else {
            let rest = after_first_value(&all);
            rest.starts_with(&[DW_OP_LLVM_entry_value])
                && operations(rest, version).all(|it| it[0] != DW_OP_LLVM_arg)
        };
        Self { complaint: complaint(&all, version), fragment, is_entry_value }
    }

    /// Whether it is sound whatever it is used for.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.complaint.is_none() && self.fragment.is_none() && !self.is_entry_value
    }
}

fn after_first_value(all: &[u64]) -> &[u64] {
    all.strip_prefix(&[DW_OP_LLVM_arg, 0]).unwrap_or(all)
}

/// What is left of an expression at the start of each operation.
fn operations(all: &[u64], version: Version) -> impl Iterator<Item = &[u64]> {
    let tails = std::iter::successors(Some(all), move |rest| {
        rest.get(1 + operand_count(*rest.first()?, version).unwrap_or(0)..)
    });
    tails.filter(|rest| !rest.is_empty())
}

/// How many operands an operation has, if the release allows it in IR.
fn operand_count(operation: u64, version: Version) -> Option<usize> {
    Some(match operation {
        DW_OP_LLVM_convert | DW_OP_LLVM_fragment | DW_OP_bregx => 2,
        DW_OP_LLVM_extract_bits_sext | DW_OP_LLVM_extract_bits_zext if version >= V19 => 2,
        DW_OP_constu | DW_OP_consts | DW_OP_deref_size | DW_OP_plus_uconst | DW_OP_regx => 1,
        DW_OP_LLVM_arg | DW_OP_LLVM_entry_value | DW_OP_LLVM_tag_offset => 1,
        DW_OP_breg0..=DW_OP_breg31 => 1,
        DW_OP_and..=DW_OP_mul | DW_OP_not..=DW_OP_plus | DW_OP_shl..=DW_OP_xor => 0,
        DW_OP_deref | DW_OP_xderef | DW_OP_dup | DW_OP_over | DW_OP_swap | DW_OP_lit0 => 0,
        DW_OP_push_object_address | DW_OP_stack_value | DW_OP_LLVM_implicit_pointer => 0,
        DW_OP_reg0..=DW_OP_reg31 => 0,
        DW_OP_eq..=DW_OP_ne if version >= V17 => 0,
        DW_OP_abs | DW_OP_neg | DW_OP_rot if version >= V22 => 0,
        _ => return None,
    })
}

fn complaint(all: &[u64], version: Version) -> Option<&'static str> {
    for rest in operations(all, version) {
        let Some(count) = operand_count(rest[0], version) else {
            return Some("has an operation that IR does not allow");
        };
        return match *rest {
            _ if rest.len() <= count => Some("ends before the operands of its last operation"),
            // LLVM looks no further than a register or an entry value.
            [DW_OP_reg0..=DW_OP_breg31, ..] => None,
            [DW_OP_LLVM_entry_value, 1, ..] if rest.len() == after_first_value(all).len() => None,
            [DW_OP_LLVM_entry_value, ..] => {
                Some("has an entry value that is not first, or is not of one operation")
            }
            [DW_OP_LLVM_fragment, _, _, _, ..] => Some("goes on after its fragment"),
            [DW_OP_stack_value, next, ..] if next != DW_OP_LLVM_fragment => {
                Some("goes on after DW_OP_stack_value")
            }
            [DW_OP_swap] if all.len() == 1 => Some("swaps a stack of one value"),
            _ => continue,
        };
    }
    None
}
