//! The keyword attributes of a function or a call as a whole.

use irscore_ir::Version::*;
use irscore_ir::raw::{AttributeSetId, TypeId};
use irscore_ir::tables::attribute::AttributeKind::{self, *};
use irscore_ir::tables::attribute::Position;

use crate::checker::{Checker, Shared};
use crate::fault::Check;

/// A function has at most one attribute of each group.
const EXCLUSIONS: &[&[AttributeKind]] = &[
    &[NoInline, AlwaysInline],
    &[OptimizeNone, OptimizeForDebugging, OptimizeForSize],
    &[OptimizeNone, OptimizeForDebugging, MinSize],
    &[SanitizeRealtime, SanitizeRealtimeBlocking],
];

// The bits of `allockind`.
const ALLOC: u64 = 1;
const REALLOC: u64 = 2;
const FREE: u64 = 4;
const UNINITIALIZED: u64 = 8;
pub(super) const ZEROED: u64 = 16;

impl Checker<'_> {
    pub(super) fn check_function_attributes(&self, set: AttributeSetId, ty: TypeId) -> Check {
        if set == AttributeSetId::EMPTY {
            return Ok(());
        }
        self.once(Shared::FunctionAttributes(set), || {
            self.check_position(set, Position::Function)?;
            self.check_exclusions(set, EXCLUSIONS)?;
            let has = |kind| self.attributes.has(set, kind);
            require!(!has(Alignment), "'align' does not apply to a call as a whole");
            require!(!has(OptimizeNone) || has(NoInline), "'optnone' needs 'noinline'");
            self.number_of(set, AllocKind).map_or(Ok(()), check_alloc_kind)?;
            self.number_of(set, VScaleRange).map_or(Ok(()), |it| self.check_vscale_range(it))?;
            self.check_function_strings(set)
        })?;
        self.number_of(set, AllocSize).map_or(Ok(()), |it| self.check_alloc_size(it, ty))?;
        self.check_strings_against_type(set, ty)
    }

    fn check_vscale_range(&self, packed: u64) -> Check {
        let (least, most) = ((packed >> 32) as u32, packed as u32);
        require!(least > 0, "'vscale_range' cannot start at 0");
        require!(most == 0 || least <= most, "'vscale_range' ends before it starts");
        require!(
            self.version < V17 || least.is_power_of_two() && most.count_ones() <= 1,
            "the bounds of 'vscale_range' must be powers of two"
        );
        Ok(())
    }

    fn check_alloc_size(&self, packed: u64, ty: TypeId) -> Check {
        let parameters = self.types.signature(ty).map_or(&[][..], |it| it.1);
        let count = Some(packed as u32).filter(|&it| it != u32::MAX);
        for index in [(packed >> 32) as u32].into_iter().chain(count) {
            require!(
                parameters.get(index as usize).is_some_and(|&it| self.types.is_integer(it)),
                "'allocsize' names the parameter {index}, which is missing or no integer"
            );
        }
        Ok(())
    }
}

fn check_alloc_kind(bits: u64) -> Check {
    require!(
        (bits & (ALLOC | REALLOC | FREE)).is_power_of_two(),
        "'allockind' must say exactly one of 'alloc', 'realloc' and 'free'"
    );
    require!(bits & FREE == 0 || bits == FREE, "an 'allockind' that says 'free' can say no more");
    require!(
        bits & UNINITIALIZED == 0 || bits & ZEROED == 0,
        "'allockind' cannot say both 'zeroed' and 'uninitialized'"
    );
    Ok(())
}
