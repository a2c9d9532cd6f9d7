//! CSV in which users' text stays text.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::escape;

/// One field of a row.
#[derive(Clone, Debug, Default)]
pub struct Field(String);

impl Field {
    /// Spells out control characters, and puts a `'` before what a spreadsheet would run.
    fn text(text: &str) -> Self {
        let text = escape::bytes(text.as_bytes());
        // A lone `-` is standard input, and no formula.
        let is_formula = text != "-" && text.trim_start().starts_with(['=', '+', '-', '@']);
        Self(if is_formula { format!("'{text}") } else { text.into() })
    }
}

/// Writes one row, of anything that converts to fields.
pub fn row(
    out: &mut impl Write,
    fields: impl IntoIterator<Item = impl Into<Field>>,
) -> io::Result<()> {
    let mut dialect = csv::WriterBuilder::new();
    // This quotes a field with a semicolon, at which a spreadsheet splits in some locales.
    dialect.comment(Some(b';')).buffer_capacity(256);
    let mut line = dialect.from_writer(Vec::new());
    line.write_record(fields.into_iter().map(|field| field.into().0))?;
    out.write_all(&line.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

macro_rules! field_from {
    ($($Type:ty),* => |$value:ident| $field:expr) => {$(
        impl From<$Type> for Field {
            fn from($value: $Type) -> Self {
                $field
            }
        }
    )*};
}

field_from!(u64, usize, i64, bool => |value| Self(value.to_string()));
field_from!(&str => |text| Self::text(text));
field_from!(String, Cow<'_, str> => |text| Self::text(&text));

impl<T: Into<Self>> From<Option<T>> for Field {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}

/// Makes an array of [`Field`]s from values of mixed types.
macro_rules! fields {
    ($($value:expr),* $(,)?) => { [$($crate::output::csv::Field::from($value)),*] };
}
pub(crate) use fields;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_guarded_and_numbers_are_not() {
        let mut out = Vec::new();
        row(&mut out, fields![-3i64, "-3", " =1", "@a,\"b\"", "x\ny", "-", None::<u64>]).unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), "-3,'-3,' =1,\"'@a,\"\"b\"\"\",x\\x0ay,-,\n");
    }

    #[test]
    fn a_semicolon_is_quoted() {
        let mut out = Vec::new();
        row(&mut out, ["a;b", "c"]).unwrap();
        assert_eq!(out, b"\"a;b\",c\n");
    }
}
