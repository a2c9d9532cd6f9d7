//! Where a value comes from, and the values whose uses are restricted.

use foldhash::HashMap;
use irscore_ir::Version::*;
use irscore_ir::raw::{PackedSlot, Slot};
use irscore_ir::tables::attribute::AttributeKind;
use irscore_ir::{Flag, Opcode};

use super::{Code, Instruction};
use crate::checker::{MAX_CHAIN, follow};
use crate::constants::{Integer, Through};
use crate::fault::{Check, Fault};

/// For each local value, the instructions that use it and at which operand.
pub(super) type Uses = HashMap<PackedSlot, Vec<(u32, u32)>>;

impl<'m> Code<'_, 'm> {
    /// Each instruction that uses a local value, and the position of the operand.
    pub fn uses_of(&self, value: PackedSlot) -> impl Iterator<Item = (Instruction<'m>, usize)> {
        let uses = self.uses.get_or_init(|| {
            let mut uses = Uses::default();
            for user in self.instructions() {
                for (&operand, position) in user.operands.iter().zip(0..) {
                    if matches!(operand.unpack(), Slot::Instruction(_) | Slot::Argument(_)) {
                        uses.entry(operand).or_default().push((user.index as u32, position));
                    }
                }
            }
            uses
        });
        let uses = uses.get(&value).into_iter().flatten();
        uses.map(|&(user, position)| (self.instruction(user as usize), position as usize))
    }

    /// Checks each use of a local value, and names the first that fails.
    pub fn check_uses(
        &self,
        value: PackedSlot,
        mut check: impl FnMut(Instruction<'m>, usize) -> Check,
    ) -> Check {
        self.uses_of(value).try_for_each(|(user, position)| {
            check(user, position)
                .map_err(|it: Fault| it.see(self.site(user.index), "it is used here"))
        })
    }

    pub(super) fn check_parameter_uses(&self) -> Check {
        let list = self.function.global.attributes;
        if self.version >= V20 && self.has_attribute(list, AttributeKind::Naked) {
            for index in 0..self.function.parameters.len() as u32 {
                self.check_uses(Slot::Argument(index).pack(), |_, _| {
                    refuse!("a 'naked' function cannot use a parameter")
                })?;
            }
        }
        let mut sets = self.parameter_sets(list).iter();
        let error = sets.position(|&set| self.attributes.has(set, AttributeKind::SwiftError));
        error.map_or(Ok(()), |index| self.check_swift_error(Slot::Argument(index as u32).pack()))
    }

    /// A `swifterror` slot really is a register, so its address must not escape.
    pub(super) fn check_swift_error(&self, value: PackedSlot) -> Check {
        self.check_uses(value, |user, position| {
            let is_allowed = match user.opcode {
                Opcode::Load => true,
                Opcode::Store => user.operands[1] == value,
                Opcode::Call | Opcode::Invoke => self.call_at(user.index).is_some_and(|call| {
                    position >= call.arguments.len()
                        || self.argument_has(&call, position, AttributeKind::SwiftError)
                }),
                _ => false,
            };
            require!(
                is_allowed,
                "a 'swifterror' pointer can only be loaded from, stored to or passed on as such"
            );
            Ok(())
        })
    }

    /// The pointer that `value` is derived from.
    pub fn strip(&self, value: PackedSlot, through: Through) -> Check<PackedSlot> {
        let base =
            follow(value, |it| Ok(self.definition(it).and_then(|it| self.base_of(it, through))))?;
        let base = base.unwrap_or(value);
        base.constant()
            .map_or(Ok(base), |it| Ok(Slot::Constant(self.strip_constant(it, through)?).pack()))
    }

    fn base_of(&self, at: Instruction<'m>, through: Through) -> Option<PackedSlot> {
        let (&base, indices) = at.operands.split_first()?;
        let is_transparent = match at.opcode {
            Opcode::BitCast | Opcode::AddrSpaceCast => self.types.is_pointer(self.type_of(base)),
            Opcode::GetElementPtr if through == Through::InBoundsOffsets => {
                self.body.instructions[at.index].flags.contains(Flag::InBounds)
            }
            Opcode::GetElementPtr => {
                indices.iter().all(|it| it.constant().is_some_and(|it| self.is_null(it)))
            }
            Opcode::Call | Opcode::Invoke => {
                let call = self.call_at(at.index)?;
                let is_returned =
                    |&it: &usize| self.argument_has(&call, it, AttributeKind::Returned);
                return (0..call.arguments.len().min(MAX_CHAIN))
                    .find(is_returned)
                    .map(|it| call.arguments[it]);
            }
            _ => false,
        };
        is_transparent.then_some(base)
    }

    /// The value of an operand that is an integer constant.
    pub fn integer_at(&self, operand: PackedSlot) -> Option<Integer> {
        self.integer(operand.constant()?)
    }
}
