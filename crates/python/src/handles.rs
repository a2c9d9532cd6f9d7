//! Handles to the things in a module. One outlives edits, and raises once its thing is gone.

use std::hash::{DefaultHasher, Hash, Hasher};

use irscore::edit::{
    self, BlockId, Editor, FunctionId, GlobalId, InstructionId, OperandId, Owner, ParameterId, Use,
};
use irscore::{Cost, ir};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::arguments::Identified;
use crate::error;
use crate::module::{Module, printer};
use crate::scores::name;

/// Declares a class, the words for one in its `repr`, and its own methods.
macro_rules! handle {
    ($(#[$doc:meta])* $Class:ident($Id:ident), |$it:ident| $words:expr; $($methods:tt)*) => {
        $(#[$doc])*
        #[pyclass(frozen, module = "irscore")]
        pub struct $Class {
            module: Py<Module>,
            pub id: $Id,
        }

        impl $Class {
            pub fn new(py: Python<'_>, module: &Py<Module>, id: $Id) -> Self {
                Self { module: module.clone_ref(py), id }
            }

            fn read<T>(
                &self,
                py: Python<'_>,
                look: impl for<'e> FnOnce(ir::$Class<'e>, &'e Editor<'_>) -> T,
            ) -> PyResult<T> {
                let module = self.module.try_borrow(py)?;
                module.read(|editor| editor.get(self.id).map(|it| look(it, editor))).ok_or_else(error::stale)
            }
        }

        impl Identified for $Class {
            type Id = $Id;

            fn id(object: &Bound<'_, PyAny>) -> PyResult<$Id> {
                Ok(object.cast::<Self>()?.get().id)
            }
        }

        #[pymethods]
        impl $Class {
            /// Whether it is still in its module.
            #[getter]
            fn exists(&self, py: Python<'_>) -> PyResult<bool> {
                Ok(self.module.try_borrow(py)?.read(|editor| editor.get(self.id).is_some()))
            }

            fn __repr__(&self, py: Python<'_>) -> String {
                let words = self.read(py, |$it, _| $words).unwrap_or_else(|_| "(removed)".into());
                format!("<{} {words}>", stringify!($Class))
            }

            fn __eq__(&self, other: &Self) -> bool {
                self.id == other.id
            }

            fn __hash__(&self) -> u64 {
                let mut hasher = DefaultHasher::new();
                self.id.hash(&mut hasher);
                hasher.finish()
            }

            $($methods)*
        }
    };
}

handle! {
    /// A definition or a declaration. `str` gives its text.
    Function(FunctionId), |it| format!("@{}", name(it.name()));

    /// Its name without `@`, or its number.
    #[getter]
    fn name(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |it, _| name(it.name()))
    }

    /// What it adds to the score.
    #[getter]
    fn score(&self, py: Python<'_>) -> PyResult<u64> {
        self.read(py, |it, _| it.cost())
    }

    /// Whether it has no body.
    #[getter]
    fn declaration(&self, py: Python<'_>) -> PyResult<bool> {
        self.read(py, |it, _| it.is_declaration())
    }

    /// Its parameters.
    #[getter]
    fn parameters(&self, py: Python<'_>) -> PyResult<Vec<Parameter>> {
        self.read(py, |it, editor| it.parameters().map(|it| Parameter::new(py, &self.module, editor.id(it))).collect())
    }

    /// Its blocks, the entry first.
    #[getter]
    fn blocks(&self, py: Python<'_>) -> PyResult<Vec<Block>> {
        self.read(py, |it, editor| it.blocks().map(|it| Block::new(py, &self.module, editor.id(it))).collect())
    }

    /// The instructions of all its blocks.
    #[getter]
    fn instructions(&self, py: Python<'_>) -> PyResult<Vec<Instruction>> {
        self.read(py, |it, editor| it.instructions().map(|it| Instruction::new(py, &self.module, editor.id(it))).collect())
    }

    /// What is optional about it.
    #[getter]
    fn extras(&self, py: Python<'_>) -> PyResult<Vec<Extra>> {
        Extra::of(py, &self.module, self.id.into())
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        let module = self.module.try_borrow(py)?;
        self.read(py, |it, editor| {
            let print = || {
                let mut printer = printer(editor);
                editor.module().functions().map(|it| printer.function(it)).collect()
            };
            module.texts.functions.get_or_init(print)[it.index()].clone()
        })
    }
}

handle! {
    /// A variable, an alias or an ifunc.
    Global(GlobalId), |it| format!("@{}", name(it.name()));

    /// Its name without `@`, or its number.
    #[getter]
    fn name(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |it, _| name(it.name()))
    }

    /// The type of its value, as LLVM writes it.
    #[getter]
    fn r#type(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |it, _| it.value_type().to_string())
    }

    /// What is optional about it.
    #[getter]
    fn extras(&self, py: Python<'_>) -> PyResult<Vec<Extra>> {
        Extra::of(py, &self.module, self.id.into())
    }
}

handle! {
    /// A parameter of a function.
    Parameter(ParameterId), |it| format!("{} of @{}", it.index(), name(it.function().name()));

    /// Its position in its function.
    #[getter]
    fn index(&self, py: Python<'_>) -> PyResult<usize> {
        self.read(py, |it, _| it.index())
    }

    /// Its type, as LLVM writes it.
    #[getter]
    fn r#type(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |it, _| it.ty().to_string())
    }

    /// Its function.
    #[getter]
    fn function(&self, py: Python<'_>) -> PyResult<Function> {
        self.read(py, |it, editor| Function::new(py, &self.module, editor.id(it.function())))
    }
}

handle! {
    /// A basic block.
    Block(BlockId), |it| format!("{} of @{}", it.index(), name(it.function().name()));

    /// Its position in its function.
    #[getter]
    fn index(&self, py: Python<'_>) -> PyResult<usize> {
        self.read(py, |it, _| it.index())
    }

    /// What it adds to the score.
    #[getter]
    fn score(&self, py: Python<'_>) -> PyResult<u64> {
        self.read(py, |it, _| it.cost())
    }

    /// Its function.
    #[getter]
    fn function(&self, py: Python<'_>) -> PyResult<Function> {
        self.read(py, |it, editor| Function::new(py, &self.module, editor.id(it.function())))
    }

    /// Its instructions, the terminator last.
    #[getter]
    fn instructions(&self, py: Python<'_>) -> PyResult<Vec<Instruction>> {
        self.read(py, |it, editor| it.instructions().map(|it| Instruction::new(py, &self.module, editor.id(it))).collect())
    }

    /// The blocks that its terminator leads to.
    #[getter]
    fn successors(&self, py: Python<'_>) -> PyResult<Vec<Block>> {
        self.read(py, |it, editor| it.successors().map(|it| Block::new(py, &self.module, editor.id(it))).collect())
    }
}

handle! {
    /// An instruction. `str` gives its text.
    Instruction(InstructionId), |it| format!("{} in @{}", it.opcode(), name(it.function().name()));

    /// Its opcode, such as "sdiv".
    #[getter]
    fn opcode(&self, py: Python<'_>) -> PyResult<&'static str> {
        self.read(py, |it, _| it.opcode().name())
    }

    /// Its type, as LLVM writes it.
    #[getter]
    fn r#type(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |it, _| it.ty().to_string())
    }

    /// What it adds to the score.
    #[getter]
    fn score(&self, py: Python<'_>) -> PyResult<u64> {
        self.read(py, |it, _| it.cost())
    }

    /// Its block.
    #[getter]
    fn block(&self, py: Python<'_>) -> PyResult<Block> {
        self.read(py, |it, editor| Block::new(py, &self.module, editor.id(it.block())))
    }

    /// Its operands, in LLVM's order: a callee is last.
    #[getter]
    fn operands(&self, py: Python<'_>) -> PyResult<Vec<Operand>> {
        self.read(py, |it, editor| it.operands().map(|it| Operand::new(py, &self.module, editor.id(it))).collect())
    }

    /// What is optional about it.
    #[getter]
    fn extras(&self, py: Python<'_>) -> PyResult<Vec<Extra>> {
        Extra::of(py, &self.module, self.id.into())
    }

    /// The operands that use its result.
    #[getter]
    fn uses(&self, py: Python<'_>) -> PyResult<Vec<Operand>> {
        let uses = self.read(py, |_, editor| editor.uses(self.id.into()))?.map_err(error::of_edit)?;
        let operands = uses.into_iter().filter_map(|it| match it {
            Use::Operand(id) => Some(Operand::new(py, &self.module, id)),
            _ => None,
        });
        Ok(operands.collect())
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        let module = self.module.try_borrow(py)?;
        self.read(py, |it, editor| {
            let print = || {
                let mut printer = printer(editor);
                let functions = editor.module().functions();
                functions.map(|it| it.instructions().map(|it| printer.instruction(it)).collect()).collect()
            };
            module.texts.instructions.get_or_init(print)[it.function().index()][it.index()].trim().into()
        })
    }
}

handle! {
    /// One use of a value by an instruction.
    Operand(OperandId), |it| format!("{} of {}", it.index(), it.instruction().opcode());

    /// Its position in its instruction.
    #[getter]
    fn index(&self, py: Python<'_>) -> PyResult<usize> {
        self.read(py, |it, _| it.index())
    }

    /// What it adds to the score.
    #[getter]
    fn score(&self, py: Python<'_>) -> PyResult<u64> {
        self.read(py, |it, _| it.cost())
    }

    /// Its instruction.
    #[getter]
    fn instruction(&self, py: Python<'_>) -> PyResult<Instruction> {
        self.read(py, |it, editor| Instruction::new(py, &self.module, editor.id(it.instruction())))
    }

    /// The handle that it names, the bits of a small scalar constant, or None for anything else.
    #[getter]
    fn value(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        let module = &self.module;
        self.read(py, |it, editor| match it.value() {
            ir::Value::Instruction(it) => Instruction::new(py, module, editor.id(it)).into_py_any(py),
            ir::Value::Parameter(it) => Parameter::new(py, module, editor.id(it)).into_py_any(py),
            ir::Value::Block(it) => Block::new(py, module, editor.id(it)).into_py_any(py),
            ir::Value::Global(it) => match it.as_function() {
                Some(it) => Function::new(py, module, editor.id(it)).into_py_any(py),
                None => Global::new(py, module, editor.id(it)).into_py_any(py),
            },
            ir::Value::Constant(it) => it.bits().into_py_any(py),
            _ => Ok(py.None()),
        })?
    }
}

/// Something optional, such as a flag, an attribute or an attachment, that an edit can remove.
#[pyclass(frozen, module = "irscore")]
pub struct Extra {
    pub id: edit::Extra,
    /// What sort of thing it is, such as "flag".
    #[pyo3(get)]
    kind: &'static str,
    /// What it is called, such as "nsw".
    #[pyo3(get)]
    name: String,
}

impl Extra {
    pub fn of(py: Python<'_>, module: &Py<Module>, owner: Owner) -> PyResult<Vec<Self>> {
        module.try_borrow(py)?.read(|editor| {
            let new = |id: edit::Extra| Self {
                id,
                kind: id.kind().name(),
                name: editor.name_of(id).into(),
            };
            Ok(editor.extras(owner).map_err(error::of_edit)?.into_iter().map(new).collect())
        })
    }
}

#[pymethods]
impl Extra {
    fn __repr__(&self) -> String {
        format!("<Extra {} {}>", self.kind, self.name)
    }
}
