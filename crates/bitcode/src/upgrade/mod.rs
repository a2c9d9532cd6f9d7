//! What LLVM's reader of bitcode does, and its reader of text does not.

mod access_tags;
mod attributes;
mod calls;
mod data_layout;
mod functions;
mod keywords;
mod locals;
mod objective_c;
mod tail_calls;
mod weights;

use foldhash::HashMap;
use irscore_builder::Result;
use irscore_ir::NodeKind;
use irscore_ir::raw::{
    Attachment, AttributeKey, AttributeListId, Metadata, NamedMetadata, Node, NodeId, NodeValue,
};
use irscore_ir::tables::features;

pub(crate) use access_tags::AccessTags;
pub use access_tags::TagCheck;
pub(crate) use objective_c::upgrade_marker;

use crate::reader::{NOWHERE, Reader};

/// What is worked out once for the whole module.
#[derive(Default)]
struct Done {
    /// Lists of attributes, without one of the function's.
    lists: HashMap<(AttributeListId, AttributeKey), AttributeListId>,
    empty_tuple: Option<NodeId>,
}

impl Reader<'_> {
    /// Looks at an attachment of the instruction at this position of the open body, and gives
    /// whether LLVM keeps it.
    #[inline]
    pub fn admit(&mut self, position: usize, Attachment { kind, node }: Attachment) -> bool {
        match &*self.builder.arena.interned.strings[kind] {
            b"tbaa" => {
                self.access_tags.add(node, self.builder.body().instructions[position].opcode);
            }
            b"prof" if self.has_wrong_weights(position, node) => {
                self.has_orphans = true;
                return false;
            }
            _ => {}
        }
        true
    }

    /// Applies the upgrades that wait for the whole module.
    pub fn upgrade_module(&mut self, check: TagCheck) -> Result<()> {
        let mut done = Done::default();
        self.builder.arena.metadata.seal();
        self.strip_unsound_tags(check);
        if self.builder.has(features::RETAINED_IMPORTS) {
            self.move_locals(&mut done)?;
        }
        self.upgrade_functions(&mut done)?;
        self.upgrade_to_keywords()?;
        self.drop_tail_casts();
        self.name_linker_options();
        self.upgrade_objective_c();
        self.upgrade_data_layout()
    }

    /// The options for the linker were once a module flag.
    fn name_linker_options(&mut self) {
        const NAME: &[u8] = b"llvm.linker.options";
        let arena = &self.builder.arena;
        let is_key =
            |it| matches!(it, NodeValue::String(key) if arena.bytes(key) == b"Linker Options");
        let mut flags = arena.metadata.named_nodes("llvm.module.flags").iter();
        let options = flags.find_map(|&flag| match arena.metadata.get(flag).1 {
            [_, key, value] if is_key(key.value()) => value.node(),
            _ => None,
        });
        if let Some(options) = options
            && arena.metadata.named.iter().all(|it| it.name != NAME)
        {
            let nodes = arena.metadata.get(options).1.iter().filter_map(|it| it.node()).collect();
            let named = NamedMetadata { name: NAME.into(), span: NOWHERE, nodes };
            self.builder.arena.metadata.named.push(named);
        }
    }
}

/// `!{}`, which is added unless the module has it.
fn empty_tuple(metadata: &mut Metadata<'_>, done: &mut Done) -> NodeId {
    *done.empty_tuple.get_or_insert_with(|| {
        let is_empty =
            |it: &Node| it.kind == NodeKind::Tuple && !it.distinct && it.entry_count == 0;
        let found = metadata.iter().find(|(_, node, _)| is_empty(node)).map(|(id, ..)| id);
        found.unwrap_or_else(|| metadata.add_loose(Node::new(NodeKind::Tuple), &[]))
    })
}
