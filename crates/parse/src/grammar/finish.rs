//! The names that can be looked up only at the end of the text.

use foldhash::HashMap;
use irscore_builder::Result;
use irscore_ir::Version::*;
use irscore_ir::raw::{Body, ConstantData, ConstantId, StringId, TypeId};
use irscore_ir::{Module, Name, Span};

use super::Parser;
use super::locals::label_at;
use crate::lex::{Cursor, Kind, block_comment_in, text};

/// What is needed to find the blocks that constants name.
#[derive(Default)]
pub(super) struct Labels<'a> {
    references: Vec<BlockReference<'a>>,
    /// The offset and the number of each block that is written without a label.
    pub implicit: Vec<(u32, u32)>,
}

/// A block that is named outside its function, which may come later.
struct BlockReference<'a> {
    function: Name<'a>,
    label: Name<'a>,
    span: Span,
}

impl Labels<'_> {
    pub(super) fn append(&mut self, mut other: Self) {
        self.references.append(&mut other.references);
        self.implicit.append(&mut other.implicit);
    }
}

impl<'a> Parser<'a> {
    /// `@f, %block`, as the block's address of type `ty`.
    pub(super) fn addressed_block(&mut self, ty: TypeId) -> Result<ConstantId> {
        let start = self.offset();
        let function = self.name(b'@', "the name of a function")?;
        let address = self.builder.address_of(function.clone(), ty, self.since(start))?;
        self.expect(",")?;
        let start = self.offset();
        let label = self.name(b'%', "a block")?;
        let data = ConstantData::BlockAddress(address, self.block_key(&label));
        self.labels.references.push(BlockReference { function, label, span: self.since(start) });
        Ok(self.builder.interned().constants.intern(ty, data))
    }

    /// `%0` and `%"0"` are different blocks.
    fn block_key(&mut self, label: &Name<'_>) -> StringId {
        let key = [if label.text().is_some() { b"%" } else { b"#" }, &*label.to_bytes()].concat();
        self.builder.interned().strings.intern(key.into())
    }

    /// Gives the module, unless it uses something that it does not define.
    pub(crate) fn finish(mut self) -> Result<Module<'a>> {
        self.builder.complete();
        let node = self.first_undefined_node().map(|span| (span, "metadata"));
        if let Some((span, what)) = self.builder.first_undefined().into_iter().chain(node).min() {
            return self.builder.undefined(what, span);
        }
        self.resolve_block_references()?;
        self.note_block_comment();
        self.builder.finish()
    }

    /// Recording where each node is first used would slow every module for the sake of this error.
    fn first_undefined_node(&self) -> Option<Span> {
        self.builder.has_undefined_nodes().then_some(())?;
        let (source, mut bang) = (self.input.source, None);
        let found = Cursor::new(source, 0).tokens().find_map(|(kind, span)| {
            let text = &source[span.range()];
            let (start, digits) =
                match (kind, std::mem::replace(&mut bang, (text == b"!").then_some(span))) {
                    (Kind::Number, _) => (span.start(), text.strip_prefix(b"!")?),
                    (Kind::Integer, Some(bang)) => (bang.start(), text),
                    _ => return None,
                };
            self.builder
                .is_undefined_node(text::decimal(digits)?)
                .then(|| Span::new(start, span.end()))
        });
        Some(found.unwrap_or_default())
    }

    /// Releases before 20 have no block comments. The cursor passes them like any other blank.
    fn note_block_comment(&mut self) {
        let source = self.input.source;
        if self.builder.version() >= V20 || memchr::memmem::find(source, b"/*").is_none() {
            return;
        }
        let (mut end, last) = (0, Span::new(source.len() as u32, source.len() as u32));
        for span in Cursor::new(source, 0).tokens().map(|(_, span)| span).chain([last]) {
            if let Some(at) = block_comment_in(&source[end as usize..span.start() as usize]) {
                let start = end + at as u32;
                return self.builder.introduced(
                    V20,
                    Span::new(start, start + 2),
                    "a block comment",
                );
            }
            end = span.end();
        }
    }

    fn resolve_block_references(&mut self) -> Result<()> {
        let Labels { references, mut implicit } = std::mem::take(&mut self.labels);
        implicit.sort_unstable();
        let mut functions = HashMap::default();
        for BlockReference { function, label, span } in references {
            let key = self.block_key(&label);
            let arena = &mut self.builder.arena;
            let symbol =
                arena.interned.names.find(&function).map(|it| arena.interned.symbols[it.index()]);
            let position = symbol.and_then(|it| arena.function_at(it.address));
            let Some(position) = position.filter(|&at| !arena.functions[at].body.blocks.is_empty())
            else {
                return malformed!(span, "only a function with a body has blocks to name");
            };
            let function = &mut arena.functions[position];
            let is_forgotten =
                label.number().is_some() && span.start() >= function.global.span.end();
            ensure!(
                !is_forgotten,
                span,
                "a block can be named by its number only until its function ends"
            );
            let blocks = functions
                .entry(position)
                .or_insert_with(|| labels_of(&function.body, arena.source, &implicit));
            let Some(&block) = blocks.get(&label) else {
                return self.builder.undefined("label", span);
            };
            function.body.rarities.get_or_insert_default().addressed_blocks.push((key, block));
        }
        for position in functions.into_keys() {
            let rarities =
                self.builder.arena.functions[position].body.rarities.get_or_insert_default();
            rarities.addressed_blocks.sort_unstable();
            rarities.addressed_blocks.dedup();
        }
        Ok(())
    }
}

/// The position of each block by its label, which a summary leaves in the text.
fn labels_of<'a>(body: &Body, source: &'a [u8], implicit: &[(u32, u32)]) -> HashMap<Name<'a>, u32> {
    let label = |start| match implicit.binary_search_by_key(&start, |it| it.0) {
        Ok(at) => Some(Name::from_number(implicit[at].1)),
        Err(_) => Some(label_at(&Cursor::new(source, start))?.0.resolve(source)),
    };
    body.blocks.iter().zip(0..).filter_map(|(block, at)| Some((label(block.start)?, at))).collect()
}
