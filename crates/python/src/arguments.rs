//! The ids of the handles that an edit is given.

use irscore::edit::{self, GlobalId, ValueId};
use pyo3::prelude::*;

use crate::handles::{Extra, Function, Global, Instruction, Parameter};

/// What an edit may be given.
pub trait Identified {
    type Id;

    fn id(object: &Bound<'_, PyAny>) -> PyResult<Self::Id>;
}

/// Any iterable of them.
pub struct Ids<T: Identified>(pub Vec<T::Id>);

impl<T: Identified> FromPyObject<'_, '_> for Ids<T> {
    type Error = PyErr;

    fn extract(objects: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        objects.try_iter()?.map(|object| T::id(&object?)).collect::<PyResult<_>>().map(Self)
    }
}

impl Identified for Extra {
    type Id = edit::Extra;

    fn id(object: &Bound<'_, PyAny>) -> PyResult<edit::Extra> {
        Ok(object.cast::<Self>()?.get().id)
    }
}

/// A function or another global.
pub struct AnyGlobal;

impl Identified for AnyGlobal {
    type Id = GlobalId;

    fn id(object: &Bound<'_, PyAny>) -> PyResult<GlobalId> {
        Function::id(object).map(GlobalId::from).or_else(|_| Global::id(object))
    }
}

/// An instruction, a parameter or a global.
pub struct AnyValue(pub ValueId);

impl FromPyObject<'_, '_> for AnyValue {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        (AnyGlobal::id(&object).map(ValueId::Global))
            .or_else(|_| Parameter::id(&object).map(ValueId::Parameter))
            .or_else(|_| Instruction::id(&object).map(ValueId::Instruction))
            .map(Self)
    }
}
