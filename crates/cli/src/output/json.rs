//! JSON Lines.

use std::io::{self, Write};
use std::path::Path;

use serde::{Serialize, Serializer};

use crate::diagnostic::Failure;

/// Writes one value on a line of its own.
pub fn row(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}

/// Writes the row of a bad input.
pub fn error_row(out: &mut impl Write, path: &Path, error: &Failure) -> io::Result<()> {
    #[derive(Serialize)]
    struct Row<'a> {
        path: &'a str,
        error: &'a Failure,
    }
    row(out, &Row { path: &path.to_string_lossy(), error })
}

/// Serializes as an array of what the function yields, without collecting it first.
pub struct Array<F>(pub F);

impl<F: Fn() -> I, I: IntoIterator<Item: Serialize>> Serialize for Array<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// Serializes as an object of the pairs that the function yields, in their order.
pub struct Object<F>(pub F);

impl<F, I, K: Serialize, V: Serialize> Serialize for Object<F>
where
    F: Fn() -> I,
    I: IntoIterator<Item = (K, V)>,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0())
    }
}
