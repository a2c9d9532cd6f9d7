//! What failed candidates have taught.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use irscore_edit::{BlockId, Editor, GlobalId, InstructionId};

use crate::passes::{Item, Pass};
use crate::step::Step;

/// A piece of code that a candidate can lose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Instruction(InstructionId),
    Block(BlockId),
    Declaration(GlobalId),
}

impl Part {
    pub fn is_in(self, editor: &Editor<'_>) -> bool {
        match self {
            Self::Instruction(it) => editor.get(it).is_some(),
            Self::Block(it) => editor.get(it).is_some(),
            Self::Declaration(it) => editor.get(it).is_some(),
        }
    }
}

/// Passes of one manner lose code in the same way, so what one learns holds for the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Manner {
    /// Nothing takes the code's place.
    Dropped,
    /// A `ret` takes its place.
    Returned,
}

/// The test needs at least one of these parts.
struct Lesson {
    manner: Manner,
    parts: Vec<Part>,
    /// The module's score at the time.
    score: u64,
}

#[derive(Default)]
pub(crate) struct Memory {
    /// The verdict on each text that has been tested, by its hash.
    verdicts: HashMap<u64, bool>,
    /// Each item that failed alone, by its first step and its surroundings, and the score then.
    needed: HashMap<(Pass, Step, u64), u64>,
    lessons: Vec<Lesson>,
}

fn hash(text: &[u8]) -> u64 {
    FixedState::default().hash_one(text)
}

impl Memory {
    pub fn record(&mut self, text: &[u8], passes: bool) {
        self.verdicts.insert(hash(text), passes);
    }

    pub fn verdict(&self, text: &[u8]) -> Option<bool> {
        self.verdicts.get(&hash(text)).copied()
    }

    pub fn mark_needed(&mut self, pass: Pass, item: &Item, score: u64) {
        self.needed.insert((pass, item.steps[0], item.surroundings), score);
    }

    pub fn is_needed(&self, pass: Pass, item: &Item) -> bool {
        self.needed.contains_key(&(pass, item.steps[0], item.surroundings))
    }

    pub fn learn(&mut self, manner: Manner, lost: HashSet<Part>, score: u64) {
        if !lost.is_empty() {
            self.lessons.push(Lesson { manner, parts: Vec::from_iter(lost), score });
        }
    }

    /// If `lost` has all that a failed candidate lost, the score at the time of the latest such.
    pub fn dooms(&self, manner: Manner, lost: &HashSet<Part>) -> Option<u64> {
        let lessons = self.lessons.iter().filter(|it| it.manner == manner);
        lessons
            .filter(|it| it.parts.iter().all(|part| lost.contains(part)))
            .map(|it| it.score)
            .min()
    }

    /// Narrows each lesson to what is left in the module.
    pub fn narrow(&mut self, editor: &Editor<'_>) {
        self.lessons.retain_mut(|lesson| {
            lesson.parts.retain(|part| part.is_in(editor));
            !lesson.parts.is_empty()
        });
    }

    /// Forgets what was learned of a module with more than this score, and says if there was any.
    pub fn forget_above(&mut self, score: u64) -> bool {
        let count = self.needed.len() + self.lessons.len();
        self.needed.retain(|_, then| *then <= score);
        self.lessons.retain(|lesson| lesson.score <= score);
        self.needed.len() + self.lessons.len() < count
    }
}
