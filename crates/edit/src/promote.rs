//! Keeps a variable in SSA values instead of in memory.

use foldhash::{HashMap, HashSet};
use irscore_ir::Opcode;
use irscore_ir::raw::{Interned, Slot, TypeId};

use crate::draft::{Draft, Instruction};
use crate::error::Result;
use crate::{Editor, FunctionId, ValueId, constants};

#[doc(hidden)]
impl Editor<'_> {
    /// Removes a function's loads and stores of each `alloca` or variable, and gives each load's
    /// users what was last stored. At first that is zero, or the variable's initializer.
    pub fn promote(&mut self, places: &[(FunctionId, ValueId)]) -> Result {
        let locate = |&(function, place): &(FunctionId, ValueId)| {
            let initializer = match place {
                ValueId::Global(id) => {
                    self.find(id)?.initializer().map(|it| Slot::Constant(it.id()))
                }
                _ => None,
            };
            Ok((self.find(function)?.index(), (self.value_slot(place)?.1, initializer)))
        };
        let places = places.iter().map(locate).collect::<Result<Vec<_>>>()?;
        self.edit_functions(places, |draft, editor, places| {
            let places: HashMap<_, _> = places.into_iter().collect();
            draft.remove_markers_of(|value| places.contains_key(&value), editor.interned());
            draft.promote(&places, editor.interned());
            Ok(())
        })
    }
}

struct Promotion<'p> {
    /// Each place, with its first value unless that is zero.
    places: &'p HashMap<Slot, Option<Slot>>,
    /// Each block's predecessors, once for each edge.
    predecessors: Vec<Vec<u32>>,
    /// What a place holds at the end of a block that stores to it.
    at_end: HashMap<(Slot, u32), Slot>,
    /// What it holds at the start of a block.
    at_start: HashMap<(Slot, u32), Slot>,
    /// Each new phi, with its place and its block.
    phis: Vec<(usize, Slot, u32)>,
}

impl Draft {
    fn promote(&mut self, places: &HashMap<Slot, Option<Slot>>, interned: &mut Interned<'_>) {
        let predecessors = self.predecessors();
        let (at_end, at_start, phis) = Default::default();
        let mut promotion = Promotion { places, predecessors, at_end, at_start, phis };
        let mut loads = Vec::new();
        for block in 0..self.blocks.len() as u32 {
            for at in self.blocks[block as usize].code.clone().into_iter().map(|at| at as usize) {
                let it = &mut self.instructions[at];
                match (it.opcode, it.ty, &it.operands[..]) {
                    (Opcode::Store, _, &[value, place]) if places.contains_key(&place) => {
                        it.is_removed = true;
                        promotion.at_end.insert((place, block), value);
                    }
                    (Opcode::Load, ty, &[place]) if places.contains_key(&place) => {
                        loads.push((at, promotion.value(self, place, block, ty, interned)));
                    }
                    _ => {}
                }
            }
        }
        // Asking for a phi's operands may add further phis.
        let mut done = 0;
        while let Some(&(phi, place, block)) = promotion.phis.get(done) {
            let (ty, sources) =
                (self.instructions[phi].ty, promotion.predecessors[block as usize].clone());
            let entry = |from| (promotion.value(self, place, from, ty, interned), from);
            let incoming: Vec<_> = sources.into_iter().map(entry).collect();
            self.instructions[phi].set_incoming(&incoming);
            self.blocks[block as usize].code.insert(0, phi as u32);
            done += 1;
        }
        self.forward(&loads);
        self.remove_trivial_phis(promotion.phis.iter().map(|it| it.0).collect());
    }

    /// Removes those of `phis` that have only one value besides their own.
    fn remove_trivial_phis(&mut self, mut phis: Vec<usize>) {
        loop {
            let only_value = |&phi: &usize| {
                let others = self.instructions[phi]
                    .operands
                    .iter()
                    .filter(|&&it| it != Slot::Instruction(phi as u32));
                let others: HashSet<_> = others.collect();
                others.iter().next().filter(|_| others.len() == 1).map(|&&value| (phi, value))
            };
            let trivial: Vec<_> = phis.iter().filter_map(only_value).collect();
            if trivial.is_empty() {
                return;
            }
            self.forward(&trivial);
            phis.retain(|&phi| !self.instructions[phi].is_removed);
        }
    }
}

impl Promotion<'_> {
    /// What `place` holds after the code of `block` that has been visited.
    fn value(
        &mut self,
        draft: &mut Draft,
        place: Slot,
        block: u32,
        ty: TypeId,
        interned: &mut Interned<'_>,
    ) -> Slot {
        if let Some(&value) = self.at_end.get(&(place, block)) {
            return value;
        }
        *self.at_start.entry((place, block)).or_insert_with(|| {
            if self.predecessors[block as usize].is_empty() {
                return self.places[&place]
                    .unwrap_or_else(|| Slot::Constant(constants::zero(interned, ty)));
            }
            let phi = draft.add(Instruction::new(Opcode::Phi, ty, Vec::new()));
            self.phis.push((phi as usize, place, block));
            Slot::Instruction(phi)
        })
    }
}
