//! The definitions of numbered nodes, which are most of a module with debug info.

use irscore_builder::Result;
use irscore_ir::raw::{Node, NodeValue};
use irscore_ir::tables::debug_fields::Field;
use irscore_ir::{NodeKind, Span};

use super::Parser;
use crate::lex::Lookahead;

/// `!0 = distinct`.
#[derive(Clone, Copy)]
struct Head {
    number: u32,
    /// The text of the number.
    name: Span,
    distinct: bool,
    /// Where the node's entries start on the stack.
    first_entry: usize,
}

impl<'a> Parser<'a> {
    /// Reads one definition, and those after it that start before `end` and are printed by LLVM.
    #[inline(never)]
    pub(super) fn node_definitions(&mut self, end: u32) -> Result<()> {
        let first = self.offset();
        while self.offset() < end {
            match self.printed_head() {
                Some((head, text)) => self.printed_node(head, text)?,
                None if self.offset() == first => self.any_node_definition()?,
                None => break,
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn any_node_definition(&mut self) -> Result<()> {
        let (start, first_entry) = (self.offset(), self.builder.entries().len());
        let (number, name) = (self.rare_node_number()?, self.since(start));
        self.expect("=")?;
        self.any_node(Head { number, name, distinct: false, first_entry })
    }

    /// Reads what follows `head` token by token.
    #[inline(never)]
    fn any_node(&mut self, head: Head) -> Result<()> {
        let distinct = head.distinct || self.eat("distinct");
        let mut node = Node { distinct, ..Node::new(NodeKind::Tuple) };
        self.node_contents(&mut node, head.name)?;
        self.define_node(head, node)
    }

    #[inline(always)]
    fn define_node(
        &mut self,
        Head { number, name, first_entry, .. }: Head,
        node: Node,
    ) -> Result<()> {
        let node = Node { span: self.since(name.start()), ..node };
        let is_new = self.builder.define_node(number, node, first_entry);
        ensure!(is_new, name, "redefinition of metadata {}", self.builder.quote(name));
        Ok(())
    }

    #[inline(always)]
    fn printed_head(&mut self) -> Option<(Head, Lookahead<'a>)> {
        let (number, rest) = self.input.lookahead()?.skip("!")?.digits()?;
        let (name, text) = (Span::new(self.offset(), rest.offset()), rest.skip(" = ")?);
        let (distinct, first_entry) = (text.skip("distinct "), self.builder.entries().len());
        let head = Head { number, name, distinct: distinct.is_some(), first_entry };
        Some((head, distinct.unwrap_or(text)))
    }

    /// Reads what follows `head`, which is `text`.
    #[inline(always)]
    fn printed_node(&mut self, head: Head, text: Lookahead<'_>) -> Result<()> {
        let start = text.offset();
        // Half of all nodes are locations.
        if text.skip("!DILocation(").is_some() {
            return self.unrolled_node_inlined::<{ NodeKind::Location as usize }>(head, start);
        }
        if let Some(elements) = text.skip("!{") {
            if self.plain_elements(elements.offset()).is_some() {
                return self.define_node(
                    head,
                    Node { distinct: head.distinct, ..Node::new(NodeKind::Tuple) },
                );
            }
            self.builder.entries().truncate(head.first_entry);
        }
        macro_rules! unrolled {
            ($($Kind:ident)*) => {$(
                if text.skip(concat!("!DI", stringify!($Kind), "(")).is_some() {
                    return self.unrolled_node::<{ NodeKind::$Kind as usize }>(head, start);
                }
            )*};
        }
        // These are nearly all the others that compilers write.
        unrolled!(Subprogram LocalVariable DerivedType SubroutineType LexicalBlock CompositeType TemplateTypeParameter);
        self.input.skip_to(start);
        self.any_node(head)
    }

    /// Reads a node of the kind with this number, whose keyword and parenthesis are at `start`.
    #[inline(never)]
    fn unrolled_node<const KIND: usize>(&mut self, head: Head, start: u32) -> Result<()> {
        self.unrolled_node_inlined::<KIND>(head, start)
    }

    #[inline(always)]
    fn unrolled_node_inlined<const KIND: usize>(&mut self, head: Head, start: u32) -> Result<()> {
        let mut node = Node { distinct: head.distinct, ..Node::new(NodeKind::ALL[KIND]) };
        self.unrolled_fields::<KIND>(start, &mut node, head.name)?;
        self.define_node(head, node)
    }

    /// Takes `!1, null, !2}` from `start`, as most tuples end, and pushes the elements. It may have
    /// pushed some if it fails.
    #[inline(never)]
    fn plain_elements(&mut self, mut start: u32) -> Option<()> {
        loop {
            let text = Lookahead::at(self.input.source, start)?;
            let (value, rest) = match text.skip("!").and_then(Lookahead::digits) {
                Some((number, rest)) => (NodeValue::Node(self.builder.use_node(number)), rest),
                None => (NodeValue::Null, text.skip("null")?),
            };
            self.push_field(Field::Element, value);
            match rest.skip(", ") {
                Some(next) => start = next.offset(),
                None => return rest.skip("}").map(|end| self.input.catch_up(end, "\n")),
            }
        }
    }
}
