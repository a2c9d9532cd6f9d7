//! CSV in which users' text stays text.

use std::io::{self, Write};

use serde_json::Value;

use crate::escape;

/// Writes one row.
pub fn row(out: &mut impl Write, values: impl IntoIterator<Item = Value>) -> io::Result<()> {
    let mut dialect = csv::WriterBuilder::new();
    // This quotes a field with a semicolon, at which a spreadsheet splits in some locales.
    dialect.comment(Some(b';')).buffer_capacity(256);
    let mut line = dialect.from_writer(Vec::new());
    line.write_record(values.into_iter().map(field))?;
    out.write_all(&line.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

/// Text has its control characters spelled out, and a `'` before what a spreadsheet would run.
fn field(value: Value) -> String {
    let text = match &value {
        Value::Null => return String::new(),
        Value::String(text) => escape::bytes(text.as_bytes()),
        other => return other.to_string(),
    };
    // A lone `-` is standard input, and no formula.
    let is_formula = text != "-" && text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::record;

    #[test]
    fn text_is_guarded_and_numbers_are_not() {
        let mut out = Vec::new();
        row(&mut out, record![-3i64, "-3", " =1", "@a,\"b\"", "x\ny", "-", None::<u64>]).unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), "-3,'-3,' =1,\"'@a,\"\"b\"\"\",x\\x0ay,-,\n");
    }

    #[test]
    fn a_semicolon_is_quoted() {
        let mut out = Vec::new();
        row(&mut out, record!["a;b", "c"]).unwrap();
        assert_eq!(out, b"\"a;b\",c\n");
    }
}
