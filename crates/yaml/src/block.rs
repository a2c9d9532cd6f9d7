//! Literal (`|`) and folded (`>`) blocks.

use std::iter;
use std::ops::Range;

use memchr::{memchr, memrchr};

use crate::{Cursor, Fault, Scope, Span, is_separator, skip_spaces};

/// What becomes of the line breaks that end a block.
#[derive(Clone, Copy)]
enum Chomping {
    Strip,
    KeepOne,
    KeepAll,
}

struct Header {
    chomping: Chomping,
    /// The column at which the text starts, if the header says.
    indent: Option<usize>,
    /// Where the next line starts.
    end: usize,
}

struct Line<'a> {
    /// Without the line break.
    text: &'a [u8],
    indent: usize,
    /// Where the next line starts.
    next: usize,
}

impl Line<'_> {
    fn is_blank(&self) -> bool {
        self.indent == self.text.len()
    }
}

impl Cursor<'_> {
    /// Steps over a literal block, if one is next, and returns its lines as they are written, with
    /// their indentation. That spares a copy of a long text in which indentation means nothing.
    pub fn literal_in_place(&mut self, scope: Scope) -> Result<Option<Range<usize>>, Fault> {
        if self.peek() != Some(b'|') || scope.in_flow || !self.within(scope) {
            return Ok(None);
        }
        let Header { indent, end: start, .. } = self.block_header(scope)?;
        let indent = indent.unwrap_or_else(|| self.first_indent(start, scope));
        let from = if indent <= 2 { skip_indented(self.text, start) } else { start };
        let end = lines_within(self.text, from, indent).last().map_or(from, |line| line.next);
        self.leave_block(end);
        Ok(Some(start..end))
    }

    /// Reads the block whose `|` or `>` is under the cursor.
    pub(crate) fn block(&mut self, scope: Scope) -> Result<Span, Fault> {
        let (start, folds) = (self.offset, self.peek() == Some(b'>'));
        let Header { chomping, indent, mut end } = self.block_header(scope)?;
        let indent = indent.unwrap_or_else(|| match folds {
            true => self.first_indent(end, scope),
            false => self.least_indent(end, scope),
        });

        let (value, mut breaks, mut has_text) = (self.decoded_end(), 0, false);
        for line in lines_within(self.text, end, indent) {
            if line.text.len() > indent {
                // Unlike YAML, LLVM folds a line that is indented further too.
                if folds && has_text && !(breaks == 1 && line.is_blank()) {
                    self.push_fold(breaks);
                } else {
                    self.push_breaks(breaks);
                }
                self.decoded.extend_from_slice(&line.text[indent..]);
                (breaks, has_text) = (0, has_text || !line.is_blank());
            }
            end = line.next;
            breaks += usize::from(self.text[end - 1] == b'\n');
        }
        self.push_breaks(match chomping {
            Chomping::KeepAll => breaks,
            Chomping::KeepOne if self.decoded_end() > value => breaks.min(1),
            Chomping::KeepOne | Chomping::Strip => 0,
        });
        self.leave_block(end);
        Ok(Span { source: start..end, value: value..self.decoded_end() })
    }

    /// Steps over the last line feed again, so that the cursor sees a line start.
    fn leave_block(&mut self, end: usize) {
        self.continue_at(end - usize::from(self.text[end - 1] == b'\n'));
    }

    fn block_header(&self, scope: Scope) -> Result<Header, Fault> {
        let (mut chomping, mut indent) = (None, None);
        let line_end = self.line_end(self.offset);
        for offset in self.offset + 1..line_end {
            let joined = !is_separator(self.byte(offset - 1));
            match self.text[offset] {
                b'-' if joined && chomping.is_none() => chomping = Some(Chomping::Strip),
                b'+' if joined && chomping.is_none() => chomping = Some(Chomping::KeepAll),
                digit @ b'1'..=b'9' if joined && indent.is_none() => {
                    indent = Some(scope.min_column.max(1) + usize::from(digit - b'1'));
                }
                b'#' if !joined => break,
                b' ' | b'\t' | b'\r' => {}
                _ => return Err(Fault::new(offset, "unexpected text after '|' or '>'")),
            }
        }
        let end = self.text.len().min(line_end + 1);
        Ok(Header { chomping: chomping.unwrap_or(Chomping::KeepOne), indent, end })
    }

    /// The indentation of the first line with text, or one that no line has if the block is empty.
    fn first_indent(&self, start: usize, scope: Scope) -> usize {
        let first = indents(self.text, start).next();
        first.filter(|&indent| indent >= scope.min_column.max(1)).unwrap_or(usize::MAX)
    }

    /// In YAML the first line sets a block's indentation. But LLVM always indents by two, even when
    /// the text starts with a space, so a later line may lower it that far.
    fn least_indent(&self, start: usize, scope: Scope) -> usize {
        let deep_enough = indents(self.text, start).take_while(|&indent| indent > scope.min_column);
        deep_enough.fold(self.first_indent(start, scope), usize::min)
    }
}

/// Steps over most of the lines from `start` that begin with two spaces, as those of LLVM's blocks
/// do. Returns where a line starts.
fn skip_indented(text: &[u8], start: usize) -> usize {
    const STEP: usize = 64;
    // Without an early exit, this search is vectorised.
    let is_indented = |bytes: &[u8; STEP + 2]| {
        let stops =
            |at: usize| (bytes[at] == b'\n') & ((bytes[at + 1] != b' ') | (bytes[at + 2] != b' '));
        !(0..STEP).fold(false, |any, at| any | stops(at))
    };
    let mut end = start - 1;
    while text[end..].first_chunk().is_some_and(is_indented) {
        end += STEP;
    }
    memrchr(b'\n', &text[start..end.max(start)]).map_or(start, |len| start + len + 1)
}

fn lines(text: &[u8], mut next: usize) -> impl Iterator<Item = Line<'_>> {
    iter::from_fn(move || {
        let rest = Some(&text[next..]).filter(|rest| !rest.is_empty())?;
        let line = &rest[..memchr(b'\n', rest).unwrap_or(rest.len())];
        next = text.len().min(next + line.len() + 1);
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        Some(Line { text: line, indent: skip_spaces(rest, 0), next })
    })
}

fn lines_within(text: &[u8], start: usize, indent: usize) -> impl Iterator<Item = Line<'_>> {
    lines(text, start).take_while(move |line| line.indent >= indent || line.is_blank())
}

fn indents(text: &[u8], start: usize) -> impl Iterator<Item = usize> {
    lines(text, start).filter(|line| !line.is_blank()).map(|line| line.indent)
}
