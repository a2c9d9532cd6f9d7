//! `!range`, and the other lists of ranges.

use irscore_ir::raw::{NodeId, TypeId};

use crate::checker::Checker;
use crate::fault::Check;
use crate::nodes::Tuple;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RangeRole {
    Value,
    AddressSpaces,
    /// Its bounds are as wide as a pointer, and it may hold every address.
    AbsoluteSymbol,
}

/// The integers from `start` up to `end`, which wrap around if `end` is the smaller.
#[derive(Clone, Copy)]
struct Range {
    start: i64,
    end: i64,
}

impl Range {
    fn contains(self, value: i64) -> bool {
        match self.start < self.end {
            true => (self.start..self.end).contains(&value),
            false => !(self.end..self.start).contains(&value),
        }
    }

    fn touches(self, other: Self) -> bool {
        let reaches = |a: Self, b: Self| a.contains(b.start) || a.end == b.start;
        reaches(self, other) || reaches(other, self)
    }
}

impl Checker<'_> {
    /// Checks ranges that are about values of type `ty`.
    pub fn check_ranges(&self, node: NodeId, role: RangeRole, ty: TypeId) -> Check {
        let name = match role {
            RangeRole::Value => "range",
            RangeRole::AddressSpaces => "noalias.addrspace",
            RangeRole::AbsoluteSymbol => "absolute_symbol",
        };
        self.check_node_for(node, name, ty, |bounds| {
            let is_absolute = role == RangeRole::AbsoluteSymbol;
            let width = self.bits(ty).filter(|_| is_absolute || self.types.is_integer(ty));
            let suits = |it| self.integer_in(it).is_some_and(|it| Some(it.width.into()) == width);
            require!(
                bounds.len() > 0 && bounds.len() % 2 == 0 && bounds.iter().all(suits),
                "'!{name}' must hold pairs of integers that suit {}",
                self.quote_type(ty)
            );
            self.check_bounds(bounds, name, is_absolute)
        })
    }

    fn check_bounds(&self, bounds: Tuple<'_>, name: &str, may_be_full: bool) -> Check {
        let signed = |at| self.integer_in(bounds.get(at))?.signed;
        let mut ranges = Vec::new();
        for at in (0..bounds.len()).step_by(2) {
            require!(
                bounds.get(at) != bounds.get(at + 1) || may_be_full && signed(at) == Some(-1),
                "a range in '!{name}' starts where it ends"
            );
            // Bounds beyond 64 bits are not compared.
            ranges.extend(signed(at).zip(signed(at + 1)).map(|(start, end)| Range { start, end }));
        }
        if let [first, .., last] = ranges[..] {
            require!(
                ranges.is_sorted_by(|a, b| a.start < b.start && !a.touches(*b))
                    && !first.touches(last),
                "the ranges in '!{name}' must be in order, and neither overlap nor touch"
            );
        }
        Ok(())
    }
}
