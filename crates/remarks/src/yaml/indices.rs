//! The `yaml-strtab` format of LLVM 20 and earlier, in which each string is an index into a table
//! that is kept in the object file.

use super::Fault;
use super::stream::MAX_DOCUMENT_BYTES;
use crate::remark::Fields;
use crate::strings::StringTable;
use crate::text::decimal;

pub(crate) struct Strings {
    bytes: Vec<u8>,
    table: StringTable,
}

impl Strings {
    pub fn new(table: &[u8]) -> Self {
        Self { bytes: table.to_vec(), table: StringTable::new(table, table) }
    }

    /// Decodes each index in the document `text` as the string that it stands for.
    pub(super) fn resolve(
        &mut self,
        text: &[u8],
        decoded: &mut Vec<u8>,
        fields: &mut Fields,
    ) -> Result<(), Fault> {
        let Fields { pass, name, function, location, arguments, .. } = fields;
        let in_arguments = arguments.iter_mut().flat_map(|argument| {
            argument.location.iter_mut().map(|it| &mut it.file).chain([&mut argument.value])
        });
        let file = location.iter_mut().map(|it| &mut it.file);
        for span in [pass, name, function].into_iter().chain(file).chain(in_arguments) {
            let offset = span.source.start;
            let index = decimal(&text[span.source.clone()]).unwrap_or(u64::MAX);
            let string = self.table.get(index).map_err(|error| Fault { offset, error })?;
            let string =
                string.ok_or_else(|| Fault::new(offset, "a string is not in the table"))?;
            if decoded.len() + string.len() > MAX_DOCUMENT_BYTES {
                return Err(Fault::unsupported(offset, "a remark's strings are too long"));
            }
            let start = text.len() + decoded.len();
            span.value = start..start + string.len();
            decoded.extend_from_slice(&self.bytes[string]);
        }
        Ok(())
    }
}

/// Refuses such a file without its table. It is known by its first remark, whose pass and name are
/// the table's first strings. Any other bare number is a name, as it is to LLVM.
pub(super) fn refuse(text: &[u8], fields: &Fields) -> Result<(), Fault> {
    let index = |span: &irscore_yaml::Span| decimal(&text[span.source.clone()]);
    if let [Some(0), Some(1), Some(_)] = [&fields.pass, &fields.name, &fields.function].map(index) {
        return Err(Fault::unsupported(fields.pass.source.start, "the string table is missing")
            .with_detail("compile again with the remark format 'yaml' instead of 'yaml-strtab'"));
    }
    Ok(())
}
