//! The metadata in a function's body: attachments and debug records.

use irscore_ir::Span;
use irscore_ir::raw::{Slot, StringId};

use super::Bytes;
use crate::grammar::Parser;
use crate::grammar::metadata::{FIRST_WITH_RECORDS, Place};
use crate::lex::{scan, search};

impl<'a> Parser<'a> {
    /// Reads and records `, !dbg !1` and any more like it.
    #[inline(always)]
    pub(super) fn skim_attachments(&mut self, text: &mut Bytes<'a>) -> Option<()> {
        // Kinds that share a bit may be the same, and only the grammar replaces an attachment.
        let mut seen = 0u64;
        while text.eat(", !") {
            let kind = self.skim_attachment_kind(text)?;
            let bit = 1 << (kind.index() % 64);
            seen = (seen & bit == 0 && text.eat(" !")).then_some(seen | bit)?;
            let node = self.draft.use_node(text.number()?);
            self.push_detail(Slot::AttachmentKind(kind));
            self.push_detail(Slot::Node(node));
        }
        Some(())
    }

    #[inline(always)]
    fn skim_attachment_kind(&mut self, text: &mut Bytes<'a>) -> Option<StringId> {
        const LOCATION: u128 = u32::from_le_bytes(*b"dbg\0") as u128;
        if text.0.starts_with(b"dbg ")
            && let Some(kind) = self.recent.attachment_kinds.get(LOCATION)
        {
            return text.require("dbg").map(|()| kind);
        }
        let short = scan::short_run(scan::word_at(text.0, 0)?, b'-');
        if let Some((word, len)) = short
            && let Some(kind) = self.recent.attachment_kinds.get(word.into())
        {
            return text.advance(len).map(|()| kind);
        }
        let name = text.take(search::plain_name(text.0)?)?;
        let kind = self.interned().strings.intern(name.into());
        Some(match short {
            Some((word, len)) if len == name.len() => {
                self.recent.attachment_kinds.set(word.into(), kind)
            }
            _ => kind,
        })
    }

    /// `#dbg_value(ptr %1, !2, !DIExpression(), !3)`, or the same for `#dbg_declare`.
    #[inline(never)]
    pub(super) fn skim_debug_record(&mut self, rest: &mut Bytes<'a>) -> Option<()> {
        let (start, text) = (self.offset_of(*rest), &mut { *rest });
        (self.draft.arena.release.major() >= FIRST_WITH_RECORDS).then_some(())?;
        (text.eat("#dbg_value(") || text.eat("#dbg_declare(")).then_some(())?;
        // What is wrapped is only checked, and these two need no check.
        if !text.eat("ptr poison") && !text.eat("ptr undef") {
            let ty = self.skim_type(text)?;
            text.require(" ")?;
            self.skim_value(text, ty)?;
        }
        text.require(", !")?;
        self.draft.use_node(text.number()?);
        text.require(", ")?;
        if !text.eat("!DIExpression()") {
            text.0.starts_with(b"!DIExpression(").then_some(())?;
            text.lend(|text| self.defer(text, |parser| parser.metadata(Place::Argument)))?;
        }
        text.require(", !")?;
        self.draft.use_node(text.number()?);
        text.require(")")?;
        self.body.debug_records.push(Span::new(start, self.offset_of(*text)));
        *rest = *text;
        Some(())
    }
}
