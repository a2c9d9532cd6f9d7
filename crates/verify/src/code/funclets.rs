//! Funclets: each is left for one place, and none for a place that leads back to it.

use foldhash::HashMap;
use irscore_ir::Opcode::*;
use irscore_ir::Property;
use irscore_ir::raw::PackedSlot;

use super::pads::FUNCLET_PADS;
use super::{Code, Instruction};
use crate::constants::Through;
use crate::fault::{Check, Fault};

/// The first edge that unwinds out of a pad.
#[derive(Clone, Copy)]
struct Exit {
    terminator: usize,
    /// The pad that it enters, unless it leaves the function.
    target: Option<usize>,
}

/// Where a block runs. If it does in several places, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Region {
    Unreachable,
    Body,
    Funclet,
}

/// Exits by the position of their pad.
type Exits = HashMap<usize, Exit>;

impl<'m> Code<'_, 'm> {
    pub(super) fn check_funclet_exits(&self) {
        let mut exits = Exits::default();
        let terminators = (0..self.body.blocks.len()).map(|block| self.terminator(block));
        for at in terminators {
            self.report_at(at.index, self.record_exit(at, &mut exits));
        }
        let mut walks = HashMap::default();
        for pad in self.instructions().filter(|it| matches!(it.opcode, CleanupPad | CatchSwitch)) {
            self.report_at(pad.index, self.check_siblings(pad.index, &exits, &mut walks));
        }
    }

    fn record_exit(&self, at: Instruction<'m>, exits: &mut Exits) -> Check {
        let target = self
            .unwind_target(at)
            .map(|block| self.pad_of(block).filter(|it| it.opcode != LandingPad));
        let exit = Exit { terminator: at.index, target: target.flatten().map(|it| it.index) };
        let mut inside = match (at.opcode, target) {
            (_, Some(None)) => None,
            (CleanupRet, _) => Some(at.operands[0]),
            (CatchSwitch, Some(_)) => {
                exits.insert(at.index, exit);
                Some(at.operands[0])
            }
            (Invoke, _) => {
                self.call_at(at.index).and_then(|it| self.bundle(&it, "funclet")?.first().copied())
            }
            _ => None,
        };
        let stays_within = target.flatten().map(|it| it.operands[0]);
        while let Some(pad) =
            inside.filter(|&it| Some(it) != stays_within).and_then(|it| self.funclet(it))
        {
            if let Some(&first) = exits.get(&pad.index) {
                // The pads further out were reached when `first` was recorded.
                return self.check_same_exit(exit, first);
            }
            exits.insert(pad.index, exit);
            inside = Some(pad.operands[0]);
            if let Some(switch) =
                self.definition(pad.operands[0]).filter(|it| it.opcode == CatchSwitch)
            {
                let target =
                    self.unwind_target(switch).and_then(|it| self.pad_of(it)).map(|it| it.index);
                return self.check_same_exit(exit, Exit { terminator: switch.index, target });
            }
        }
        Ok(())
    }

    fn funclet(&self, value: PackedSlot) -> Option<Instruction<'m>> {
        self.definition(value).filter(|it| FUNCLET_PADS.contains(&it.opcode))
    }

    fn check_same_exit(&self, exit: Exit, other: Exit) -> Check {
        if exit.target == other.target {
            return Ok(());
        }
        let fault =
            Fault::new(format_args!("all that unwinds out of a funclet must go to one place"));
        Err(fault.see(self.site(other.terminator), "this goes to another"))
    }

    /// Follows the exits that stay within one parent. `walks` says which walk came to each pad.
    fn check_siblings(
        &self,
        start: usize,
        exits: &Exits,
        walks: &mut HashMap<usize, usize>,
    ) -> Check {
        let parent = |pad| self.instruction(pad).operands[0];
        let mut next = Some(start);
        while let Some(pad) = next {
            if let Some(&walk) = walks.get(&pad) {
                require!(walk != start, "pads unwind to each other in a circle");
                break;
            }
            walks.insert(pad, start);
            next = exits.get(&pad).and_then(|it| it.target).filter(|&it| parent(it) == parent(pad));
        }
        Ok(())
    }

    /// Where `block` runs. Only some personalities have funclets.
    pub fn region_of(&self, block: usize) -> Region {
        if !self.has_scoped_personality() {
            return Region::Body;
        }
        self.regions.get_or_init(|| self.find_regions())[block]
    }

    fn find_regions(&self) -> Vec<Region> {
        let inside = |is_inside| if is_inside { Region::Funclet } else { Region::Body };
        let mut regions = vec![Region::Unreachable; self.body.blocks.len()];
        let mut pending = vec![(0, Region::Body)];
        while let Some((block, from)) = pending.pop() {
            let region =
                self.pad_of(block).map_or(from, |it| inside(FUNCLET_PADS.contains(&it.opcode)));
            if regions[block] >= region {
                continue;
            }
            regions[block] = region;
            let at = self.terminator(block);
            let next = match at.opcode {
                CatchRet => {
                    let outer = self.parent_of(at.operands[0]).and_then(|it| self.parent_of(it));
                    inside(outer.is_some_and(|it| !self.is_none(it)))
                }
                _ => region,
            };
            pending.extend(self.successors(at).map(|it| (it, next)));
        }
        regions
    }

    fn has_scoped_personality(&self) -> bool {
        let personality = self.function.global.function_operand(Property::Personality);
        let function = personality
            .and_then(|it| self.function_at(self.strip_constant(it, Through::Casts).ok()?));
        matches!(
            function.map(|it| self.name(&it.global)),
            Some(
                b"__CxxFrameHandler3"
                    | b"_except_handler3"
                    | b"_except_handler4"
                    | b"__C_specific_handler"
                    | b"ProcessCLRException"
                    | b"__gxx_wasm_personality_v0"
            )
        )
    }
}
