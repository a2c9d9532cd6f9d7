//! Removes what only the subjects of some steps used.
//!
//! What had no use before the steps stays, since the test may need it for its own sake.

use foldhash::HashSet;
use irscore_analysis::{Cfg, LocalUses};
use irscore_edit::{Editor, FunctionId, GlobalId, InstructionId, ParameterId};
use irscore_ir::{Function, Value};

use crate::defined::out_of_reach;
use crate::liveness::live;
use crate::plan::Edit;
use crate::survey::{globals, is_declaration, is_uncalled, is_unused};

/// What goes with the steps of a pass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tidy {
    /// Only metadata, types and comdats.
    Nothing,
    /// Declarations too.
    Declarations,
    /// Blocks, instructions and parameters too.
    Code,
}

/// What has no use in the module that the steps start from.
#[derive(Default)]
pub(crate) struct Unused {
    globals: HashSet<GlobalId>,
    instructions: HashSet<InstructionId>,
    parameters: HashSet<ParameterId>,
    /// The functions with a block that nothing leads to.
    disconnected: HashSet<FunctionId>,
    /// Whether there is anything for [`Editor::sweep`].
    has_litter: bool,
    /// In a program, what `main` does not lead to.
    out_of_reach: Option<HashSet<GlobalId>>,
}

impl Unused {
    pub fn find(editor: &mut Editor<'_>, tidy: Tidy, is_program: bool) -> Self {
        editor.checkpoint();
        let has_litter = editor.sweep().is_ok() && editor.has_changed();
        editor.undo();
        let globals = globals(editor.module()).filter(|&it| is_unused(editor, it));
        let mut unused = Self {
            globals: globals.map(|it| editor.id(it)).collect(),
            has_litter,
            out_of_reach: is_program.then(|| out_of_reach(editor).into_iter().collect()),
            ..Self::default()
        };
        for function in
            editor.module().functions().filter(|it| tidy == Tidy::Code && !it.is_declaration())
        {
            unused.instructions.extend(dead_code(editor, function, &HashSet::default()));
            unused.parameters.extend(unused_parameters(editor, function));
            if Cfg::new(function).reverse_postorder().count() < function.blocks().len() {
                unused.disconnected.insert(editor.id(function));
            }
        }
        unused
    }

    /// Removes what has lost its last use since the editor's latest checkpoint.
    pub fn tidy(&self, editor: &mut Editor<'_>, tidy: Tidy) -> Edit {
        if tidy == Tidy::Code {
            self.tidy_code(editor)?;
        }
        if let Some(before) = self.out_of_reach.as_ref().filter(|_| tidy != Tidy::Nothing) {
            let mut lost = out_of_reach(editor);
            lost.retain(|it| !before.contains(it));
            editor.remove_globals(&lost)?;
        }
        let declared =
            globals(editor.module()).filter(|&it| tidy != Tidy::Nothing && is_declaration(it));
        let orphans = declared.filter(|&it| is_unused(editor, it)).map(|it| editor.id(it));
        editor.remove_globals(&orphans.filter(|it| !self.globals.contains(it)).collect::<Vec<_>>())
    }

    /// The same for metadata, types and comdats, which takes a pass over the whole module.
    pub fn sweep(&self, editor: &mut Editor<'_>) -> Edit {
        if self.has_litter {
            return Ok(());
        } else if editor.has_changed_nodes() {
            editor.merge_equal_nodes()?;
        }
        editor.sweep()
    }

    fn tidy_code(&self, editor: &mut Editor<'_>) -> Edit {
        let functions = editor.changed_functions();
        let connected = functions.iter().copied().filter(|it| !self.disconnected.contains(it));
        editor.remove_unreachable_blocks(&connected.collect::<Vec<_>>())?;

        let changed = functions.iter().filter_map(|&it| editor.get(it));
        let dead: Vec<_> =
            changed.flat_map(|it| dead_code(editor, it, &self.instructions)).collect();
        editor.remove_instructions(&dead)?;

        let changed = functions.iter().filter_map(|&it| editor.get(it));
        let free = changed.filter(|&it| !it.is_declaration() && is_uncalled(editor, it));
        let unused = free.flat_map(|it| unused_parameters(editor, it));
        editor.remove_parameters(
            &unused.filter(|it| !self.parameters.contains(it)).collect::<Vec<_>>(),
        )
    }
}

/// The instructions that neither an effect nor one of the `roots` depends on.
fn dead_code(
    editor: &Editor<'_>,
    function: Function<'_>,
    roots: &HashSet<InstructionId>,
) -> Vec<InstructionId> {
    let is_live = live(function, |it| !roots.is_empty() && roots.contains(&editor.id(it)));
    function.instructions().filter(|it| !is_live[it.index()]).map(|it| editor.id(it)).collect()
}

fn unused_parameters(editor: &Editor<'_>, function: Function<'_>) -> Vec<ParameterId> {
    let uses = LocalUses::new(function);
    let unused = function.parameters().filter(|&it| uses.of(Value::Parameter(it)).is_empty());
    unused.map(|it| editor.id(it)).collect()
}
