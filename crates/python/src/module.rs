//! A module that owns its source, and the edits to it.

use std::sync::OnceLock;

use irscore::edit::{self, EditError, Editor, Ending, Owner, Replacement};
use irscore::{Level, Printer};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};

use crate::arguments::{AnyGlobal, AnyValue, Ids};
use crate::error;
use crate::handles::{Block, Extra, Function, Global, Instruction, Operand, Parameter};
use crate::options::Options;

self_cell::self_cell! {
    struct OwnedEditor {
        owner: PyBackedBytes,
        #[not_covariant]
        dependent: Editor,
    }
}

/// A valid module, and the edits that keep it so.
///
/// An edit takes any iterable of handles. It is made whole, or raises `Error` and changes nothing.
#[pyclass(module = "irscore")]
pub struct Module {
    editor: OwnedEditor,
    pub texts: Texts,
}

/// A printer first walks the whole module, so all things of a sort are printed once one is needed.
#[derive(Default)]
pub struct Texts {
    pub functions: OnceLock<Vec<String>>,
    pub instructions: OnceLock<Vec<Vec<String>>>,
}

/// A state of a module to roll back to.
#[pyclass(frozen, module = "irscore")]
pub struct Checkpoint(edit::Checkpoint);

#[pyfunction]
pub fn parse(py: Python<'_>, source: PyBackedBytes, options: &Options) -> PyResult<Module> {
    let options = options.ir.clone().level(Level::Full);
    let editor = py.detach(|| {
        OwnedEditor::try_new(source, |source| {
            irscore::parse(source, &options)
                .and_then(Editor::new)
                .map_err(|it| error::of_ir(it, source))
        })
    });
    Ok(Module { editor: editor?, texts: Texts::default() })
}

impl Module {
    pub fn read<T>(&self, look: impl FnOnce(&Editor<'_>) -> T) -> T {
        self.editor.with_dependent(|_, editor| look(editor))
    }

    fn edit(
        &mut self,
        py: Python<'_>,
        edit: impl FnOnce(&mut Editor<'_>) -> Result<(), EditError> + Send,
    ) -> PyResult<()> {
        self.texts = Texts::default();
        py.detach(|| self.editor.with_dependent_mut(|_, editor| edit(editor)))
            .map_err(error::of_edit)
    }
}

pub fn printer<'e>(editor: &'e Editor<'_>) -> Printer<'e> {
    Printer::new(editor.module()).expect("an editor's module is whole").comments(false)
}

fn ending(returns: bool) -> Ending {
    if returns { Ending::Return } else { Ending::Unreachable }
}

#[derive(FromPyObject)]
enum Substitute {
    Word(PyBackedStr),
    Value(AnyValue),
}

#[derive(FromPyObject)]
enum Replaced<'py> {
    Operand(PyRef<'py, Operand>),
    Value(AnyValue),
}

// An edit borrows the module only once it has its handles, as a generator of them may read it.
#[pymethods]
impl Module {
    /// The functions, declarations included.
    #[getter]
    fn functions(this: &Bound<'_, Self>) -> PyResult<Vec<Function>> {
        let module = this.as_unbound();
        Ok(this.try_borrow()?.read(|editor| {
            editor
                .module()
                .functions()
                .map(|it| Function::new(this.py(), module, editor.id(it)))
                .collect()
        }))
    }

    /// The variables, aliases and ifuncs.
    #[getter]
    fn globals(this: &Bound<'_, Self>) -> PyResult<Vec<Global>> {
        let module = this.as_unbound();
        Ok(this.try_borrow()?.read(|editor| {
            editor
                .module()
                .globals()
                .map(|it| Global::new(this.py(), module, editor.id(it)))
                .collect()
        }))
    }

    /// What is optional outside the globals, such as named metadata and the triple.
    #[getter]
    fn extras(this: &Bound<'_, Self>) -> PyResult<Vec<Extra>> {
        Extra::of(this.py(), this.as_unbound(), Owner::Module)
    }

    /// The score, which each edit keeps up to date.
    #[getter]
    fn score(&self) -> u64 {
        self.read(|editor| editor.report().score())
    }

    /// The residual, which each edit keeps up to date.
    #[getter]
    fn residual(&self) -> u64 {
        self.read(|editor| editor.report().residual())
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        let text = py.detach(|| self.read(|editor| editor.text()))?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    fn __repr__(&self) -> String {
        let functions = self.read(|editor| editor.module().functions().len());
        format!("<Module functions={functions} score={}>", self.score())
    }

    /// Marks the present state. From here on edits are remembered, until `commit`.
    fn checkpoint(&mut self) -> Checkpoint {
        Checkpoint(self.editor.with_dependent_mut(|_, editor| editor.checkpoint()))
    }

    /// Undoes the edits since a checkpoint. The handles to what they removed hold again.
    fn roll_back(&mut self, py: Python<'_>, checkpoint: &Checkpoint) -> PyResult<()> {
        self.edit(py, |editor| editor.roll_back(checkpoint.0))
    }

    /// Keeps the edits for good. Every checkpoint goes stale.
    fn commit(&mut self) {
        self.editor.with_dependent_mut(|_, editor| editor.commit());
    }

    /// Replaces an operand, or every use of a value.
    ///
    /// `new` is a value of the same type, or "zero", "one", "poison" or "parameter" for a new one.
    fn replace(&mut self, py: Python<'_>, old: Replaced<'_>, new: Substitute) -> PyResult<()> {
        let new = match new {
            Substitute::Value(value) => Replacement::Value(value.0),
            Substitute::Word(word) => match &*word {
                "zero" => Replacement::Zero,
                "one" => Replacement::One,
                "poison" => Replacement::Poison,
                "parameter" => Replacement::NewParameter,
                _ => {
                    return Err(PyValueError::new_err(
                        "expected 'zero', 'one', 'poison' or 'parameter'",
                    ));
                }
            },
        };
        match old {
            Replaced::Value(value) => {
                self.edit(py, |editor| editor.replace_values(&[(value.0, new)]))
            }
            Replaced::Operand(operand) => {
                let operand = operand.id.into();
                self.edit(py, |editor| editor.replace_uses(&[(operand, new)]))
            }
        }
    }

    /// Removes instructions. Their uses become zero.
    fn remove_instructions(this: &Bound<'_, Self>, instructions: Ids<Instruction>) -> PyResult<()> {
        this.try_borrow_mut()?.edit(this.py(), |editor| editor.remove_instructions(&instructions.0))
    }

    /// Inlines calls.
    fn inline_calls(this: &Bound<'_, Self>, instructions: Ids<Instruction>) -> PyResult<()> {
        this.try_borrow_mut()?.edit(this.py(), |editor| editor.inline_calls(&instructions.0))
    }

    /// Makes each invoke a call and a branch.
    fn invokes_to_calls(this: &Bound<'_, Self>, instructions: Ids<Instruction>) -> PyResult<()> {
        this.try_borrow_mut()?.edit(this.py(), |editor| editor.invokes_to_calls(&instructions.0))
    }

    /// Ends each block just before one of these, as unreachable or, if `returns`, with a return.
    #[pyo3(signature = (instructions, *, returns = false))]
    fn end_blocks(
        this: &Bound<'_, Self>,
        instructions: Ids<Instruction>,
        returns: bool,
    ) -> PyResult<()> {
        this.try_borrow_mut()?
            .edit(this.py(), |editor| editor.end_blocks(&instructions.0, ending(returns)))
    }

    /// Removes the edges that these operands stand for.
    ///
    /// A block left with nowhere to go is unreachable, or `returns`.
    #[pyo3(signature = (labels, *, returns = false))]
    fn remove_edges(this: &Bound<'_, Self>, labels: Ids<Operand>, returns: bool) -> PyResult<()> {
        this.try_borrow_mut()?
            .edit(this.py(), |editor| editor.remove_edges(&labels.0, ending(returns)))
    }

    /// Removes blocks, none of them the entry.
    ///
    /// A block left with nowhere to go is unreachable, or `returns`.
    #[pyo3(signature = (blocks, *, returns = false))]
    fn remove_blocks(this: &Bound<'_, Self>, blocks: Ids<Block>, returns: bool) -> PyResult<()> {
        this.try_borrow_mut()?
            .edit(this.py(), |editor| editor.remove_blocks(&blocks.0, ending(returns)))
    }

    /// Joins each block to its only predecessor, or bypasses it, where that can be done.
    fn merge_blocks(this: &Bound<'_, Self>, blocks: Ids<Block>) -> PyResult<()> {
        this.try_borrow_mut()?.edit(this.py(), |editor| editor.merge_blocks(&blocks.0))
    }

    /// Removes the blocks that the entry does not lead to.
    fn remove_unreachable_blocks(this: &Bound<'_, Self>, functions: Ids<Function>) -> PyResult<()> {
        this.try_borrow_mut()?
            .edit(this.py(), |editor| editor.remove_unreachable_blocks(&functions.0))
    }

    /// Removes parameters, and the arguments that calls pass for them.
    fn remove_parameters(this: &Bound<'_, Self>, parameters: Ids<Parameter>) -> PyResult<()> {
        this.try_borrow_mut()?.edit(this.py(), |editor| editor.remove_parameters(&parameters.0))
    }

    /// Makes functions return nothing.
    fn remove_results(this: &Bound<'_, Self>, functions: Ids<Function>) -> PyResult<()> {
        this.try_borrow_mut()?.edit(this.py(), |editor| editor.remove_results(&functions.0))
    }

    /// Keeps only these bodies and what they need, as llvm-extract does.
    fn extract_functions(this: &Bound<'_, Self>, functions: Ids<Function>) -> PyResult<()> {
        this.try_borrow_mut()?.edit(this.py(), |editor| editor.extract_functions(&functions.0))
    }

    /// Removes functions and other globals. Direct calls go too, and other uses become null.
    fn remove_globals(this: &Bound<'_, Self>, values: Ids<AnyGlobal>) -> PyResult<()> {
        this.try_borrow_mut()?.edit(this.py(), |editor| editor.remove_globals(&values.0))
    }

    /// Removes the bodies of functions and the initializers of variables.
    fn make_declarations(this: &Bound<'_, Self>, values: Ids<AnyGlobal>) -> PyResult<()> {
        this.try_borrow_mut()?.edit(this.py(), |editor| editor.make_declarations(&values.0))
    }

    /// Removes flags, attributes, attachments and whatever else is optional.
    fn remove_extras(this: &Bound<'_, Self>, extras: Ids<Extra>) -> PyResult<()> {
        this.try_borrow_mut()?.edit(this.py(), |editor| editor.remove_extras(&extras.0))
    }

    /// Removes all debug info.
    fn strip_debug_info(&mut self, py: Python<'_>) -> PyResult<()> {
        self.edit(py, |editor| editor.strip_debug_info())
    }

    /// Gives everything a short name.
    fn shorten_names(&mut self, py: Python<'_>) -> PyResult<()> {
        self.edit(py, |editor| editor.shorten_names())
    }

    /// Removes the metadata nodes, types and comdats that nothing uses.
    fn sweep(&mut self, py: Python<'_>) -> PyResult<()> {
        self.edit(py, |editor| editor.sweep())
    }
}
