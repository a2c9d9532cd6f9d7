//! The edits that passes propose, and how a group of them is made.

use foldhash::{HashMap, HashSet};
use irscore_edit::{
    BlockId, EditError, Editor, Ending, Extra, FunctionId, GlobalId, InstructionId, OperandId,
    Owner, ParameterId, Replacement, Use, ValueId,
};
use irscore_ir::Value;

use crate::liveness::UseCounts;
use crate::references::References;

/// One edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Sweep,
    StripDebugInfo,
    /// Takes a global's definition, and the global itself if nothing names it.
    Declare(GlobalId),
    RemoveBlock(BlockId),
    RemoveEdge(OperandId),
    Merge(BlockId),
    /// Removes an instruction. Its uses take a new parameter if nothing calls the function.
    Cut(InstructionId),
    /// Removes an instruction, whose uses take another value.
    Forward(InstructionId, Replacement),
    /// Returns an instruction's value right away.
    Return(InstructionId),
    Inline(InstructionId),
    RemoveResult(FunctionId),
    RemoveParameter(ParameterId),
    Replace(OperandId, Replacement),
    RemoveExtra(Extra),
}

impl Step {
    /// The function whose code it changes.
    pub fn function(self) -> Option<FunctionId> {
        Some(match self {
            Self::RemoveBlock(it) | Self::Merge(it) => it.function(),
            Self::RemoveEdge(it) | Self::Replace(it, _) => it.instruction().function(),
            Self::Cut(it) | Self::Forward(it, _) | Self::Return(it) | Self::Inline(it) => {
                it.function()
            }
            Self::RemoveResult(it) => it,
            Self::RemoveParameter(it) => it.function(),
            Self::Sweep | Self::StripDebugInfo | Self::Declare(_) | Self::RemoveExtra(_) => {
                return None;
            }
        })
    }

    /// The global whose definition it takes.
    pub fn global(self) -> Option<GlobalId> {
        if let Self::Declare(global) = self { Some(global) } else { None }
    }

    /// Whether its subject is still there.
    pub fn is_current(self, editor: &Editor<'_>) -> bool {
        match self {
            Self::Sweep | Self::StripDebugInfo => true,
            Self::Declare(it) => editor.get(it).is_some(),
            Self::RemoveBlock(it) | Self::Merge(it) => editor.get(it).is_some(),
            Self::RemoveEdge(it) | Self::Replace(it, _) => editor.get(it).is_some(),
            Self::Cut(it) | Self::Forward(it, _) | Self::Return(it) | Self::Inline(it) => {
                editor.get(it).is_some()
            }
            Self::RemoveResult(it) => editor.get(it).is_some(),
            Self::RemoveParameter(it) => editor.get(it).is_some(),
            Self::RemoveExtra(extra) => match extra.owner() {
                Owner::Global(it) => editor.get(it).is_some(),
                Owner::Instruction(it) => editor.get(it).is_some(),
                _ => true,
            },
        }
    }
}

/// Applies `edit` to as many of `items` as it takes, and gives those.
pub(crate) fn where_possible<'a, T: Copy>(
    editor: &mut Editor<'a>,
    items: &[T],
    edit: impl Fn(&mut Editor<'a>, &[T]) -> Result<(), EditError>,
) -> Vec<T> {
    let (mut pending, mut done) = (vec![items], Vec::new());
    while let Some(items) = pending.pop() {
        if items.is_empty() || edit(editor, items).is_ok() {
            done.extend(items);
        } else if items.len() > 1 {
            let (first, second) = items.split_at(items.len() / 2);
            pending.extend([second, first]);
        }
    }
    done
}

/// Makes those of `steps` that leave the module valid.
pub(crate) fn apply(editor: &mut Editor<'_>, steps: &[Step], references: &References) {
    macro_rules! all {
        ($pattern:pat => $item:expr) => {
            &steps
                .iter()
                .filter_map(|step| if let $pattern = *step { Some($item) } else { None })
                .collect::<Vec<_>>()
        };
    }
    where_possible(editor, all!(Step::Sweep => ()), |it, _| it.sweep());
    where_possible(editor, all!(Step::StripDebugInfo => ()), |it, _| it.strip_debug_info());
    where_possible(editor, all!(Step::RemoveExtra(it) => it), Editor::remove_extras);
    where_possible(editor, all!(Step::Declare(it) => it), Editor::make_declarations);
    where_possible(
        editor,
        all!(Step::Replace(it, new) => (Use::from(it), new)),
        Editor::replace_uses,
    );
    where_possible(editor, all!(Step::RemoveEdge(it) => it), |it, all| {
        it.remove_edges(all, Ending::Return)
    });
    where_possible(editor, all!(Step::RemoveBlock(it) => it), |it, all| {
        it.remove_blocks(all, Ending::Return)
    });
    where_possible(editor, all!(Step::Merge(it) => it), Editor::merge_blocks);
    where_possible(editor, all!(Step::RemoveResult(it) => it), Editor::remove_results);
    where_possible(editor, all!(Step::RemoveParameter(it) => it), Editor::remove_parameters);
    cut(editor, all!(Step::Cut(it) => it), references);
    forward(editor, all!(Step::Forward(it, new) => (it, new)));
    inline(editor, all!(Step::Inline(it) => it));
    // A function returns once, so the last of its steps stands for the others.
    for of_function in all!(Step::Return(it) => it).chunk_by(|a, b| a.function() == b.function()) {
        _ = of_function.iter().rev().find(|&&it| editor.make_result(it).is_ok());
    }
}

/// A parameter keeps the users as they are, where zero would let the optimiser fold them away.
fn cut(editor: &mut Editor<'_>, instructions: &[InstructionId], references: &References) {
    let mut counts = HashMap::default();
    let used = instructions.iter().filter(|&&id| {
        editor.get(id).is_some_and(|it| {
            let counts =
                counts.entry(id.function()).or_insert_with(|| UseCounts::of(it.function()));
            counts.instructions[it.index()] > 0 && references.is_uncalled(editor, it.function())
        })
    });
    let used: Vec<_> = used.map(|&it| (it.into(), Replacement::NewParameter)).collect();
    where_possible(editor, &used, Editor::replace_values);
    let left: Vec<_> =
        instructions.iter().copied().filter(|&it| editor.get(it).is_some()).collect();
    where_possible(editor, &left, Editor::remove_instructions);
}

fn forward(editor: &mut Editor<'_>, pairs: &[(InstructionId, Replacement)]) {
    // A replacement that is itself replaced passes on its own.
    let (mut ends, mut targets, mut resolved) =
        (HashMap::default(), HashSet::default(), Vec::new());
    for &(old, new) in pairs {
        let (old, new) = (Replacement::Value(old.into()), ends.get(&new).copied().unwrap_or(new));
        if let Replacement::Value(value) = old
            && old != new
            && !targets.contains(&old)
        {
            ends.insert(old, new);
            targets.insert(new);
            resolved.push((value, new));
        }
    }
    let replaced = where_possible(editor, &resolved, Editor::replace_values);
    let replaced = replaced.iter().filter_map(|&(value, _)| match value {
        ValueId::Instruction(it) => editor.get(it).map(|_| it),
        _ => None,
    });
    let replaced: Vec<_> = replaced.collect();
    where_possible(editor, &replaced, Editor::remove_instructions);
}

/// Inlines calls one by one, each with the loss of its callee if that was the last use.
fn inline(editor: &mut Editor<'_>, calls: &[InstructionId]) {
    for &call in calls {
        let Some(Value::Global(callee)) = editor.get(call).and_then(|it| it.callee()) else {
            continue;
        };
        let callee = editor.id(callee);
        if editor.inline_calls(&[call]).is_ok()
            && editor.uses(callee.into()).is_ok_and(|it| it.is_empty())
        {
            _ = editor.remove_globals(&[callee]);
        }
    }
}
