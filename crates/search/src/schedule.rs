//! Which pass comes next.
//!
//! The constants here were tuned on the reduction benchmark, for the fewest test runs.

use std::rc::Rc;

use crate::{Policy, When};

/// A pass makes way for the others after this many runs without a gain.
const FIRST_PATIENCE: f64 = 10.0;

/// Patience grows by this factor after a round in which no pass gained.
const PATIENCE_GROWTH: f64 = 4.0;

/// The round starts again when a pass leaves less than this share of the text. The bolder passes may
/// have new chances then, and each run of theirs gains more.
const RESTART_BELOW: f64 = 0.7;

/// How a pass's turn went.
#[derive(Clone, Copy)]
pub(crate) struct Turn {
    pub has_gained: bool,
    /// The length of the text after it, as a share of the length before.
    pub share_left: f64,
    /// Whether it got to the end of its items.
    pub is_complete: bool,
}

#[derive(Clone)]
pub(crate) struct Schedule {
    policies: Rc<[Policy]>,
    /// The passes that every round has.
    round: Vec<usize>,
    /// The passes that are left in this round, the next one last.
    queue: Vec<usize>,
    pub patience: f64,
    has_gained: bool,
    is_complete: bool,
    is_closing: bool,
}

impl Schedule {
    pub fn new(policies: &[Policy]) -> Self {
        let round: Vec<_> =
            (0..policies.len()).filter(|&pass| policies[pass].when != When::Last).collect();
        Self {
            policies: policies.into(),
            queue: round.iter().copied().rev().collect(),
            round,
            patience: FIRST_PATIENCE,
            has_gained: false,
            is_complete: true,
            is_closing: false,
        }
    }

    pub fn policy(&self, pass: usize) -> Policy {
        self.policies[pass]
    }

    /// The pass whose turn it is. `doubt_the_past` is called when nothing is left to try, and says
    /// whether it has brought anything back.
    pub fn next(&mut self, mut doubt_the_past: impl FnMut() -> bool) -> Option<usize> {
        while self.queue.is_empty() && !self.is_closing {
            if self.has_gained {
                self.start_round();
            } else if !self.is_complete {
                self.patience *= PATIENCE_GROWTH;
                self.start_round();
            } else if doubt_the_past() {
                // A small step that fails rules out the larger ones that contain it.
                self.start_round();
                self.queue.reverse();
            } else {
                let all = (0..self.policies.len()).rev();
                self.queue = all.filter(|&pass| self.policies[pass].when == When::Last).collect();
                self.is_closing = true;
            }
        }
        self.queue.last().copied()
    }

    /// Ends the turn of the pass that [`Schedule::next`] gave.
    pub fn end_turn(&mut self, turn: Turn) {
        if let Some(pass) = self.queue.pop().filter(|&it| self.policies[it].when == When::First) {
            self.round.retain(|&other| other != pass);
        }
        self.has_gained |= turn.has_gained;
        self.is_complete &= turn.is_complete;
        if turn.share_left < RESTART_BELOW && !self.is_closing {
            self.start_round();
        }
    }

    fn start_round(&mut self) {
        self.queue = self.round.iter().copied().rev().collect();
        (self.has_gained, self.is_complete) = (false, true);
    }
}
