//! Computing and comparing addresses, without giving any object one.

use std::cmp::Ordering;

use irscore_ir::{Flag, Flags};

use super::{Kind, Memory, Object};
use crate::value::bits::{Bits, Relation};
use crate::value::doubt::{Cause, Doubt};
use crate::value::integer::{Compare, Resize};
use crate::value::{Lane, Pointer, sign_extend, truncate};

/// No system puts an object this near to address zero, on either side.
const NULL_PAGE: u64 = 4096;

/// A `getelementptr`.
pub struct ElementPointer {
    pub flags: Flags,
    /// The bits of an offset.
    pub width: u32,
    /// One for each index.
    pub steps: Box<[Step]>,
}

pub enum Step {
    /// To the field at this offset.
    Field(u64),
    /// Over elements of this size, by an index that needs this change of width.
    Elements(u64, Resize),
}

impl ElementPointer {
    #[inline]
    pub fn apply<'l>(&self, memory: &Memory, operand: impl Fn(usize) -> &'l Lane) -> Lane {
        let (base, width, has) = (operand(0), self.width, |flag| self.flags.contains(flag));
        let (start, size) = match base {
            Lane::Address(pointer) => (pointer.offset, memory.size(*pointer)),
            // Only an offset of zero is in bounds of no object.
            Lane::Number(address) => (*address, None),
            Lane::Other(_) => return self.doubtful(operand),
        };
        let is_inside = |total: i128| match size {
            Some(size) => (0..=size.into()).contains(&(i128::from(start.cast_signed()) + total)),
            None => matches!(base, Lane::Address(_)),
        };
        let fits = |offset: i128| offset == sign_extend(offset as u64, width).into();
        let (mut total, mut is_poison) = (0_i128, false);
        for (position, step) in self.steps.iter().enumerate() {
            let offset = match *step {
                Step::Field(offset) => offset.into(),
                Step::Elements(size, resize) => match resize.apply(operand(position + 1)) {
                    Lane::Number(index) => i128::from(sign_extend(index, width)) * i128::from(size),
                    _ => return self.doubtful(operand),
                },
            };
            is_poison |= offset != 0 && has(Flag::InBounds) && !is_inside(total);
            total = total.wrapping_add(offset);
            is_poison |= offset != 0 && has(Flag::InBounds) && !is_inside(total)
                || has(Flag::NoUnsignedSignedWrap) && !(fits(offset) && fits(total))
                || has(Flag::NoUnsignedWrap) && offset < 0;
            total = sign_extend(total as u64, width).into();
        }
        let end = start.wrapping_add(total as u64);
        match base {
            _ if is_poison => Lane::unknown(Cause::Bounds),
            Lane::Address(pointer) => Lane::Address(Pointer {
                offset: sign_extend(end, width).cast_unsigned(),
                ..*pointer
            }),
            _ => Lane::Number(truncate(end, width)),
        }
    }

    #[cold]
    fn doubtful<'l>(&self, operand: impl Fn(usize) -> &'l Lane) -> Lane {
        let base = Some(operand(0)).filter(|base| matches!(base, Lane::Other(_)));
        let doubt = Doubt::among(base.into_iter().chain((1..=self.steps.len()).map(&operand)));
        Lane::unknown(match doubt {
            Some(doubt) if self.flags.is_empty() || doubt.cause == Cause::Address => doubt,
            Some(doubt) => doubt.poisoned(),
            None => Cause::Bounds.into(),
        })
    }
}

impl Memory {
    /// The size of the object that `pointer` points to, if that is still known.
    #[inline]
    fn size(&self, pointer: Pointer) -> Option<u64> {
        let object = self.object(pointer.object)?;
        let is_known = !matches!(object.kind, Kind::Function | Kind::Unavailable(_));
        is_known.then_some(object.bytes.len() as u64)
    }

    /// Whether there are `size` bytes at `pointer`.
    pub fn holds(&self, pointer: Pointer, size: u64) -> bool {
        match self.size(pointer) {
            Some(len) => pointer.offset.saturating_add(size) <= len,
            None => self.object(pointer.object).is_some(),
        }
    }

    /// Whether `pointer` is in its object or at its end.
    fn is_in_bounds(&self, pointer: Pointer) -> bool {
        self.size(pointer).map_or(pointer.offset < NULL_PAGE, |size| pointer.offset <= size)
    }

    /// Whether `pointer` is sure not to be null.
    pub fn is_not_null(&self, pointer: Pointer) -> bool {
        self.is_in_bounds(pointer) || pointer.offset.cast_signed().unsigned_abs() < NULL_PAGE
    }

    /// An `icmp` of which some operand is an address.
    pub fn compare(&self, compare: Compare, left: &Lane, right: &Lane) -> Lane {
        let near_null = |pointer: Pointer, number: u64| {
            let number = sign_extend(number, compare.width.min(64));
            let is_near = number.unsigned_abs() < NULL_PAGE && !compare.is_signed();
            let order = if number < 0 { Ordering::Less } else { Ordering::Greater };
            (is_near && self.is_not_null(pointer)).then_some(order)
        };
        let order = match (left, right) {
            (&Lane::Address(a), &Lane::Address(b)) if a.object == b.object => {
                let is_known = compare.is_equality() || self.is_not_null(a) && self.is_not_null(b);
                is_known.then(|| a.offset.cast_signed().cmp(&b.offset.cast_signed()))
            }
            (&Lane::Address(a), &Lane::Address(b)) if compare.is_equality() => {
                self.are_unequal(a, b).then_some(Ordering::Less)
            }
            (&Lane::Address(a), &Lane::Address(b)) => return self.order(compare, a, b),
            (&Lane::Address(a), &Lane::Number(b)) => near_null(a, b),
            (&Lane::Number(a), &Lane::Address(b)) => near_null(b, a).map(Ordering::reverse),
            _ => None,
        };
        order.map_or_else(|| compare.apply(left, right), |order| compare.holds(order).into())
    }

    /// Whether two objects are sure to lie apart.
    fn are_apart(&self, a: Pointer, b: Pointer) -> bool {
        let is_live = |it: &Object| !matches!(it.kind, Kind::Dormant);
        match (self.object(a.object), self.object(b.object)) {
            (Some(a), Some(b)) if is_live(a) && is_live(b) => !(a.may_merge && b.may_merge),
            // The place of a dead object can be used again, but not by a global.
            _ => a.object.min(b.object) < self.globals_end,
        }
    }

    fn is_at_end(&self, pointer: Pointer) -> bool {
        self.size(pointer) == Some(pointer.offset)
    }

    /// Whether pointers to two objects differ. The end of one may be the start of the other.
    fn are_unequal(&self, a: Pointer, b: Pointer) -> bool {
        let may_touch = |a, b: Pointer| self.is_at_end(a) && b.offset == 0;
        self.are_apart(a, b)
            && (self.is_in_bounds(a) && self.is_in_bounds(b))
            && !(may_touch(a, b) || may_touch(b, a))
    }

    /// An ordered comparison of pointers to two objects.
    fn order(&self, compare: Compare, a: Pointer, b: Pointer) -> Lane {
        let (low, high) = if compare.holds(Ordering::Less) { (a, b) } else { (b, a) };
        // Where the objects touch, the pointers are equal, and that must give the same answer.
        let (first, second) =
            if compare.holds(Ordering::Equal) { (high, low) } else { (low, high) };
        let is_exact = self.are_apart(a, b)
            && (self.is_in_bounds(a) && self.is_in_bounds(b))
            && !(self.is_at_end(first) && second.offset == 0 || compare.is_signed());
        related(is_exact.then_some(Relation::Below(low.object, high.object)))
    }

    /// The difference of pointers to two objects, which is large if it is negative.
    pub fn distance(&self, to: Pointer, from: Pointer) -> Lane {
        let rest = self.size(from).and_then(|size| size.checked_sub(from.offset));
        let is_known = self.are_apart(to, from) && self.is_in_bounds(to) && !self.is_at_end(to);
        related(rest.filter(|_| is_known).map(|rest| Relation::AtLeast(rest + to.offset)))
    }
}

fn related(relation: Option<Relation>) -> Lane {
    Bits { relation, ..Bits::new(0.into(), (-1).into(), Some(Cause::Address.into())) }.into()
}
