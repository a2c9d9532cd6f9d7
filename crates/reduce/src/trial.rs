//! Makes a candidate: a group of steps, and the removal of what only their subjects used.

use foldhash::HashSet;
use irscore_edit::{Editor, FunctionId, GlobalId, InstructionId, ParameterId};

use crate::liveness::{self, UseCounts};
use crate::memory::Part;
use crate::references::{self, References};
use crate::step::{self, Step, where_possible};

/// What is known of the best module, which every candidate starts from.
pub(crate) struct Base {
    pub references: References,
    /// If it has nodes or types that nothing uses, the test needs them or has yet to be asked.
    is_swept: bool,
}

impl Base {
    pub fn new(editor: &mut Editor<'_>) -> Self {
        let (checkpoint, residual) = (editor.checkpoint(), editor.report().residual());
        let is_swept = editor.sweep().is_ok() && editor.report().residual() == residual;
        _ = editor.roll_back(checkpoint);
        Self { references: References::new(editor), is_swept }
    }

    /// Applies `steps`, and gives the code that went. What had no use before stays.
    pub fn edit(&self, editor: &mut Editor<'_>, steps: &[Step], tidies: bool) -> HashSet<Part> {
        let steps: Vec<_> = steps.iter().copied().filter(|it| it.is_current(editor)).collect();
        let mut seen = HashSet::default();
        let functions = steps.iter().filter_map(|it| it.function()).filter(|&it| seen.insert(it));
        let functions: Vec<_> = functions.collect();
        let mut before = Before::new(editor, &functions);
        step::apply(editor, &steps, &self.references);
        if tidies {
            self.remove_dead_code(editor, &functions, &before);
            before.parts.extend(
                self.remove_declarations(editor, &steps).into_iter().map(Part::Declaration),
            );
        }
        if self.is_swept {
            _ = editor.sweep();
        }
        before.parts.into_iter().filter(|part| !part.is_in(editor)).collect()
    }

    fn remove_dead_code(&self, editor: &mut Editor<'_>, functions: &[FunctionId], before: &Before) {
        let mut functions = functions.to_vec();
        functions.retain(|&it| editor.get(it).is_some());
        let connected = functions.iter().copied().filter(|it| !before.disconnected.contains(it));
        where_possible(editor, &connected.collect::<Vec<_>>(), Editor::remove_unreachable_blocks);

        let mut dead = Vec::new();
        for function in functions.iter().filter_map(|&it| editor.get(it)) {
            let is_live = liveness::live(function, |it| before.dead.contains(&editor.id(it)));
            let own = function.instructions().filter(|it| !is_live[it.index()]);
            dead.extend(own.map(|it| editor.id(it)));
        }
        where_possible(editor, &dead, Editor::remove_instructions);

        let mut unused = Vec::new();
        for function in functions.iter().filter_map(|&it| editor.get(it)) {
            if !function.is_declaration() && self.references.is_uncalled(editor, function) {
                let counts = UseCounts::of(function).parameters;
                let own = function.parameters().filter(|it| counts[it.index()] == 0);
                unused.extend(own.map(|it| editor.id(it)).filter(|it| !before.unused.contains(it)));
            }
        }
        where_possible(editor, &unused, Editor::remove_parameters);
    }

    /// Removes the declarations that have lost their last use, or were asked to go, and gives them.
    fn remove_declarations(&self, editor: &mut Editor<'_>, steps: &[Step]) -> Vec<GlobalId> {
        let asked = steps.iter().filter_map(|step| step.global());
        let (asked, now): (HashSet<GlobalId>, _) = (asked.collect(), References::new(editor));
        let declared =
            references::globals(editor.module()).filter(|&it| references::is_declaration(it));
        let unused = declared.map(|it| editor.id(it)).filter(|&it| {
            now.users_of(it).is_empty()
                && (asked.contains(&it) || !self.references.users_of(it).is_empty())
        });
        let unused: Vec<_> = unused.collect();
        where_possible(editor, &unused, Editor::remove_globals)
    }
}

/// Some functions as they were before the steps.
#[derive(Default)]
struct Before {
    parts: Vec<Part>,
    dead: HashSet<InstructionId>,
    unused: HashSet<ParameterId>,
    /// Those with a block that nothing leads to.
    disconnected: HashSet<FunctionId>,
}

impl Before {
    fn new(editor: &Editor<'_>, functions: &[FunctionId]) -> Self {
        let mut before = Self::default();
        for function in functions.iter().filter_map(|&it| editor.get(it)) {
            let (is_live, counts) = (liveness::live(function, |_| false), UseCounts::of(function));
            for it in function.instructions() {
                before.parts.push(Part::Instruction(editor.id(it)));
                before.dead.extend((!is_live[it.index()]).then(|| editor.id(it)));
            }
            before.parts.extend(function.blocks().map(|it| Part::Block(editor.id(it))));
            let unused = function.parameters().filter(|it| counts.parameters[it.index()] == 0);
            before.unused.extend(unused.map(|it| editor.id(it)));
            let targets: HashSet<_> = function.blocks().flat_map(|it| it.successors()).collect();
            if targets.len() + 1 < function.blocks().len() {
                before.disconnected.insert(editor.id(function));
            }
        }
        before
    }
}
