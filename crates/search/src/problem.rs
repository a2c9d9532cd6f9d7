//! What the search needs to know of the thing that it shrinks.

use std::ops::ControlFlow;

/// Tells an item from the others of its pass, from one listing to the next.
pub type Key = u64;

/// Something that a pass can try to take away.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// An item that has failed is not listed as new until this changes.
    pub key: Key,
    /// How likely the test is to need it, beside the other items of its pass.
    pub weight: f64,
    /// Items with one subject are alternatives, and are never tried together.
    pub subject: Option<Key>,
}

/// How the search treats the items of a pass.
#[derive(Clone, Copy, Debug)]
pub struct Policy {
    /// When the pass runs.
    pub when: When,
    /// What it looks for.
    pub goal: Goal,
    /// Whether a candidate that fails shows that the test needs some part that it lost. It does not
    /// if the pass also puts in something that may be to blame.
    pub teaches: bool,
    /// Whether a candidate is sure to fail if it loses all that such a failed one lost.
    pub heeds: bool,
}

/// When a pass runs. If it has only one turn, its candidates need not be smaller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// In the first round only, as a shortcut for what other passes do in small steps.
    First,
    /// In every round.
    Always,
    /// After all the rounds.
    Last,
}

/// What a pass looks for.
#[derive(Clone, Copy, Debug)]
pub enum Goal {
    /// All the items that can go.
    Remove {
        /// The chance that the test needs an item of weight 1, if there are only a few.
        chance: f64,
        /// How many items it is likely to need, however many there are.
        needs: f64,
    },
    /// The one item that must stay. A candidate is made of the items to keep.
    Isolate,
}

/// The thing to shrink. Edits of it form a stack, which the search walks up and down.
pub trait Problem {
    /// What ends the search early.
    type Error;
    /// What [`Problem::take`] needs to know of the items of one listing.
    type Steps;
    /// A piece that a candidate can lose.
    type Part: Copy;
    /// An edit that has been undone.
    type Patch: Default;
    /// Candidates are tried only if this falls, so it must not fall for ever.
    type Size: Ord + Copy;

    /// The items of a pass, the likeliest to go first. `has_failed` tells those that ever failed.
    fn list(&mut self, pass: usize, has_failed: &dyn Fn(Key) -> bool) -> (Vec<Item>, Self::Steps);

    /// Pushes an edit that takes the items at these positions, and says whether it could.
    fn take(
        &mut self,
        pass: usize,
        steps: &Self::Steps,
        chosen: &[usize],
    ) -> Result<bool, Self::Error>;

    /// Whether a part is still there.
    fn has(&self, part: Self::Part) -> bool;

    /// The parts that the latest edit took.
    fn lost(&self) -> Vec<Self::Part>;

    /// Finishes the latest edit, and gives what the test is to see, unless that cannot be written.
    fn write(&mut self) -> Option<(Vec<u8>, Self::Size)>;

    /// Hears that a candidate of this pass goes to a worker.
    fn count_run(&mut self, pass: usize) {
        _ = pass;
    }

    /// Pops the latest edit.
    fn undo(&mut self) -> Self::Patch;

    /// Pushes an edit again, on the state that it was popped from.
    fn redo(&mut self, patch: Self::Patch);

    /// Hears that the only edit on the stack has passed the test, and will never be undone.
    ///
    /// A break pauses the search, which can then go on with another copy of the problem.
    fn keep(&mut self, pass: usize, text: &[u8]) -> Result<ControlFlow<()>, Self::Error>;
}
