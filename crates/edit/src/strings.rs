//! Rewrites the strings that describe the machine: those of attributes, and the data layout.

use irscore_ir::raw::{Attribute, AttributeKey, AttributeValue};

use crate::error::{Result, require};
use crate::journal::Risk;
use crate::{Editor, FunctionId};

#[doc(hidden)]
impl Editor<'_> {
    /// Gives each function this value for the string attribute `key`.
    pub fn set_attribute(&mut self, key: &str, values: &[(FunctionId, Vec<u8>)]) -> Result {
        let located = values.iter().map(|(id, value)| Ok((self.find(*id)?.index(), value)));
        self.edit_functions(located.collect::<Result<Vec<_>>>()?, |draft, editor, values| {
            let interned = editor.interned();
            let key = AttributeKey::String(interned.strings.intern(key.as_bytes().to_vec().into()));
            let value = match values[0] {
                text if text.is_empty() => AttributeValue::None,
                text => AttributeValue::String(interned.strings.intern(text.clone().into())),
            };
            let (attributes, list) = (&mut interned.attributes, draft.global.attributes);
            let mut own = attributes.sets[attributes[list].function].to_vec();
            own.push(Attribute { key, value });
            let (own, others) = (attributes.set(&mut own), attributes.positions_of(list).to_vec());
            draft.global.attributes = attributes.list(own, &others);
            Ok(())
        })
    }

    /// Replaces the data layout with one that gives things the same address spaces.
    pub fn set_data_layout(&mut self, text: Vec<u8>) -> Result {
        let (header, new) = (&self.arena().header, irscore_builder::read_layout(&text));
        let spaces =
            [&header.layout, &new].map(|it| (it.program_space, it.alloca_space, it.globals_space));
        require(header.data_layout.is_some(), "the module has no data layout")?;
        require(spaces[0] == spaces[1], "it would move things to another address space")?;
        self.operation(|editor| {
            editor.update(
                Risk::Anything,
                |arena| &mut arena.header,
                |header| {
                    (header.data_layout, header.layout) = (Some(text.into()), new);
                },
            );
            Ok(())
        })
    }
}
