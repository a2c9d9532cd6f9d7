//! Definitions of metadata nodes.

use irscore_ir::raw::{Node, NodeOperand};
use irscore_ir::{NodeKind, Span};

use super::Bytes;
use crate::grammar::Parser;
use crate::grammar::metadata::Place;
use crate::grammar::schema::{Field, Meaning, NAMES, SCHEMAS, takes, with_node_fields};
use crate::lex::{scan, search};

/// What is known of a node from the fields read so far.
#[derive(Default)]
struct Fields {
    seen: u128,
    plain_count: u16,
    /// Whether a flag marks it as the definition of a function.
    defines: bool,
}

/// Tries each kind of node, and then each of its fields in the order in which LLVM prints them.
/// That needs no lookup, and gives every field a branch of its own to predict.
macro_rules! skim_debug_nodes {
    ($($Kind:ident { $($name:ident $(($required:ident))?)* })*) => {
        /// `DILocation(line: 1, scope: !2)`.
        #[inline(always)]
        fn skim_debug_node(&mut self, text: &mut Bytes<'a>, distinct: bool) -> Option<(NodeKind, u16)> {
            $({
                // Unoptimised, a closure keeps the stack frames of all the kinds apart.
                let mut read = |text: &mut Bytes<'a>| {
                    let mut fields = Fields::default();
                    'fields: {
                        $(if text.eat(concat!(stringify!($name), ": ")) {
                            let field = const { Field::named(stringify!($name)) };
                            self.skim_field(text, field, &mut fields)?;
                            if !text.eat(", ") {
                                break 'fields;
                            }
                        })*
                        return None;
                    }
                    text.require(")")?;
                    fields.are_settled(NodeKind::$Kind, distinct).then_some(fields.plain_count)
                };
                let mut after = *text;
                if after.eat(const { NodeKind::$Kind.name() }) && after.eat("(") {
                    let plain_count = read(&mut after)?;
                    *text = after;
                    return Some((NodeKind::$Kind, plain_count));
                }
            })*
            (distinct && text.eat("DIAssignID()")).then_some((NodeKind::AssignId, 0))
        }
    };
}

impl<'a> Parser<'a> {
    /// Reads node definitions on consecutive lines that start before `end`. Gives whether it did.
    #[inline(never)]
    pub(in crate::grammar) fn skim_definitions(&mut self, end: u32) -> bool {
        let (mut line, tokens) = (self.bytes(), self.tokens);
        let mut done = None;
        while self.offset_of(line) < end && self.skim_definition(&mut line).is_some() {
            done = Some(self.offset_of(line));
            if !line.eat("\n") {
                break;
            }
        }
        self.operand_stack.clear();
        self.resume(tokens, done);
        done.is_some()
    }

    #[inline(always)]
    fn skim_definition(&mut self, text: &mut Bytes<'a>) -> Option<()> {
        let start = self.offset_of(*text);
        text.require("!")?;
        let number = text.number()?;
        let distinct = !text.eat(" = !");
        if distinct {
            text.require(" = distinct !")?;
        }
        self.operand_stack.clear();
        let (kind, plain_field_count) = if text.eat("{") {
            self.skim_tuple(text).map(|()| (NodeKind::Tuple, 0))?
        } else {
            self.skim_debug_node(text, distinct)?
        };
        let span = Span::new(start, self.offset_of(*text));
        let operand_count = self.operand_stack.len() as u32;
        let node =
            Node { span, first_operand: 0, operand_count, plain_field_count, kind, distinct };
        self.draft.define_node(number, node, &self.operand_stack).then_some(())
    }

    with_node_fields!(skim_debug_nodes);

    #[inline(always)]
    fn skim_tuple(&mut self, text: &mut Bytes<'a>) -> Option<()> {
        loop {
            if text.eat("null") {
                self.operand_stack.push(NodeOperand::Null);
            } else {
                self.skim_node_operand(text)?;
            }
            if !text.eat(", ") {
                return text.require("}");
            }
        }
    }

    /// A reference, a string or an integer.
    #[inline(always)]
    fn skim_node_operand(&mut self, text: &mut Bytes<'a>) -> Option<()> {
        let operand = match text.0 {
            [b'!', b'0'..=b'9', ..] => {
                text.require("!")?;
                NodeOperand::Node(self.draft.use_node(text.number()?))
            }
            _ => text.lend(|text| self.skim_node_leaf(text))?,
        };
        self.operand_stack.push(operand);
        Some(())
    }

    #[inline(never)]
    fn skim_node_leaf(&mut self, text: &mut Bytes<'a>) -> Option<NodeOperand> {
        matches!(text.0, [b'!', b'"', ..] | [b'i', ..]).then_some(())?;
        self.defer(text, |parser| parser.metadata(Place::Node))?
    }

    /// The value of `field`, which is a constant, so that only the arms that suit it are compiled.
    #[inline(always)]
    fn skim_field(&mut self, text: &mut Bytes<'a>, field: Field, all: &mut Fields) -> Option<()> {
        all.seen |= field.bit();
        let may_be = |kinds| field.takes & kinds != 0;
        match text.peek()? {
            b'!' | b'i' if may_be(takes::METADATA) => return self.skim_node_operand(text),
            b'0'..=b'9' if may_be(takes::INTEGER) => {
                text.advance(scan::short_digit_run(text.0, 0)?)?
            }
            b'"' if may_be(takes::STRING) => {
                text.advance(search::run_before(text.0.get(1..)?, b'"') + 2)?
            }
            b'A'..=b'Z' if may_be(takes::NAME) => all.defines |= text.lend(skim_names)?,
            b't' if may_be(takes::BOOLEAN) => text.require("true")?,
            b'f' if may_be(takes::BOOLEAN) => text.require("false")?,
            _ if may_be(takes::METADATA) => text.require("null")?,
            _ => return None,
        }
        all.plain_count += 1;
        Some(())
    }
}

impl Fields {
    /// Whether these are enough for a node of this kind, with nothing left for the grammar to do.
    #[inline(always)]
    fn are_settled(&self, kind: NodeKind, distinct: bool) -> bool {
        let has_flags = self.seen & const { Field::named("spFlags").bit() } != 0;
        SCHEMAS[kind as usize].required & !self.seen == 0
            && match kind {
                NodeKind::CompileUnit => false,
                NodeKind::Subprogram => distinct || (has_flags && !self.defines),
                _ => true,
            }
    }
}

/// `DIFlagPublic | DIFlagVirtual`. Gives whether one marks the definition of a function.
#[inline(never)]
fn skim_names(text: &mut Bytes<'_>) -> Option<bool> {
    let mut defines = false;
    loop {
        defines |= text.word(&NAMES)? == Meaning::Definition;
        if !text.eat(" | ") {
            return Some(defines);
        }
    }
}
