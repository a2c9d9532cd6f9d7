//! Going back to an earlier state, going forward again, and what lies between.

use std::fmt;

use crate::error::Result;
use crate::ids::Serial;
use crate::journal::{Change, symbols_of};
use crate::{BlockId, EditError, Editor, FunctionId, GlobalId, InstructionId};

/// A state that [`Editor::roll_back`] can return to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checkpoint(Serial);

/// Edits that have been undone, and can be made again.
#[doc(hidden)]
#[derive(Default)]
pub struct Patch<'a>(Vec<Change<'a>>);

/// Something that an edit can take out of a module.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Global(GlobalId),
    Block(BlockId),
    Instruction(InstructionId),
}

impl<'a> Editor<'a> {
    /// Marks the present state. From here until [`Editor::commit`], what edits replace is kept.
    pub fn checkpoint(&mut self) -> Checkpoint {
        let checkpoint = Checkpoint(Serial::fresh());
        self.checkpoints.push((checkpoint, self.journal.len()));
        checkpoint
    }

    /// Undoes every edit since `checkpoint`, which can be used again. Later checkpoints go stale,
    /// and the ids of what comes back hold again.
    pub fn roll_back(&mut self, checkpoint: Checkpoint) -> Result {
        let position = self.checkpoints.iter().rposition(|&(it, _)| it == checkpoint);
        self.checkpoints.truncate(position.ok_or_else(EditError::stale)? + 1);
        self.undo();
        self.checkpoints.push((checkpoint, self.journal.len()));
        Ok(())
    }

    /// Keeps the edits so far, and frees what they replaced. Every checkpoint goes stale.
    pub fn commit(&mut self) {
        self.checkpoints.clear();
        self.journal.clear();
    }

    /// Goes back to the latest checkpoint, and forgets that.
    #[doc(hidden)]
    pub fn undo(&mut self) -> Patch<'a> {
        let start = self.latest();
        self.checkpoints.pop();
        let touched = self.touched_since(start);
        let patch = Patch(self.undo_to(start));
        self.rescore(&touched);
        patch
    }

    /// The inverse of [`Editor::undo`], on the state that it left. Ids are as they were.
    #[doc(hidden)]
    pub fn redo(&mut self, patch: Patch<'a>) {
        self.checkpoint();
        patch.0.into_iter().rev().for_each(|change| self.make(change));
        self.rescore(&self.touched_since(self.latest()));
    }

    /// Whether any edit has been made since the latest checkpoint.
    #[doc(hidden)]
    pub fn has_changed(&self) -> bool {
        self.latest() < self.journal.len()
    }

    /// Whether a node has been edited since the latest checkpoint.
    #[doc(hidden)]
    pub fn has_changed_nodes(&self) -> bool {
        self.journal[self.latest()..].iter().any(|it| matches!(it, Change::Node(..)))
    }

    /// The functions that have been edited since the latest checkpoint, and are still there.
    #[doc(hidden)]
    pub fn changed_functions(&self) -> Vec<FunctionId> {
        let symbols = self.touched_since(self.latest()).functions.into_iter();
        symbols
            .map(|it| FunctionId(self.global_id(it)))
            .filter(|&it| self.get(it).is_some())
            .collect()
    }

    /// What has gone since the latest checkpoint, but for the code of globals that went whole.
    #[doc(hidden)]
    pub fn lost_parts(&self) -> Vec<Part> {
        let (mut parts, mut seen) = (Vec::new(), foldhash::HashSet::default());
        for change in &self.journal[self.latest()..] {
            match change {
                Change::Function(_, old, serials) if seen.insert(old.global.symbol) => {
                    let function = FunctionId(self.global_id(old.global.symbol));
                    parts.extend((0..old.body.blocks.len()).map(|at| {
                        Part::Block(BlockId { function, serial: serials.blocks.serial(at) })
                    }));
                    parts.extend((0..old.body.instructions.len()).map(|at| {
                        let serial = serials.instructions.serial(at);
                        Part::Instruction(InstructionId { function, serial })
                    }));
                }
                Change::PutIn(functions, data) => {
                    let symbols = symbols_of(functions, data);
                    parts.extend(symbols.map(|it| Part::Global(self.global_id(it))));
                }
                _ => {}
            }
        }
        parts.retain(|&part| !self.has(part));
        parts
    }

    /// Whether a part is there.
    #[doc(hidden)]
    pub fn has(&self, part: Part) -> bool {
        match part {
            Part::Global(id) => self.get(id).is_some(),
            Part::Block(id) => self.get(id).is_some(),
            Part::Instruction(id) => self.get(id).is_some(),
        }
    }

    /// The length of the journal at the latest checkpoint.
    fn latest(&self) -> usize {
        self.checkpoints.last().map_or(self.journal.len(), |&(_, len)| len)
    }
}

impl fmt::Debug for Patch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Patch").finish_non_exhaustive()
    }
}
