//! A place in a document, and YAML's mappings and sequences.
//!
//! Between calls the cursor rests on the next token. A method that is asked for one sort of node
//! and finds another returns `false` or `None`, and leaves the complaint to the schema.

use memchr::memchr;

use crate::{Fault, Marker, Span, is_separator, skip_spaces};

/// How deep the collections in a skipped value may nest. LLVM's go four deep.
const MAX_DEPTH: usize = 64;

/// What encloses a node, which decides where the node ends.
#[derive(Clone, Copy)]
pub struct Scope {
    /// The node's later lines start at this column or further right.
    pub(crate) min_column: usize,
    /// Whether the node is in braces or brackets, where a comma ends it.
    pub(crate) in_flow: bool,
    pub(crate) is_path: bool,
}

impl Scope {
    /// A whole document.
    pub const ROOT: Self = Self { min_column: 0, in_flow: false, is_path: false };

    /// For a file name, which LLVM does not quote for its commas: `{ File: a,b.c, Line: 1 }`.
    pub fn path(self) -> Self {
        Self { is_path: true, ..self }
    }

    /// Inside an entry of the block collection that starts at `column`.
    fn block(column: usize) -> Self {
        Self { min_column: column + 1, ..Self::ROOT }
    }

    fn flow(self) -> Self {
        Self { in_flow: true, ..self }
    }
}

/// A place in one document.
pub struct Cursor<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) offset: usize,
    /// The values of the scalars that are not a part of `text`.
    pub(crate) decoded: &'a mut Vec<u8>,
    pub(crate) line_start: usize,
    pub(crate) leads_line: bool,
    /// Where the last token ended.
    consumed: usize,
}

impl<'a> Cursor<'a> {
    /// Starts at the first token after any marker. Scalars that need decoding go to `decoded`.
    pub fn new(text: &'a [u8], decoded: &'a mut Vec<u8>) -> Self {
        decoded.clear();
        let mut cursor =
            Self { text, offset: 0, decoded, line_start: 0, leads_line: true, consumed: 0 };
        match Marker::leading(text) {
            Some(_) => cursor.continue_at(Marker::LEN),
            None => cursor.skip_trivia(0),
        }
        cursor
    }

    /// The document.
    #[inline]
    pub fn text(&self) -> &'a [u8] {
        self.text
    }

    /// Where the next token starts.
    #[inline]
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Where the last token ended.
    #[inline]
    pub fn consumed(&self) -> usize {
        self.consumed
    }

    /// Whether only indentation or a sequence's `-` comes before the next token on its line.
    #[inline]
    pub fn leads_line(&self) -> bool {
        self.leads_line
    }

    /// What a string that this cursor has read means.
    #[inline]
    pub fn value(&self, span: &Span) -> &[u8] {
        let (value, len) = (&span.value, self.text.len());
        self.text
            .get(value.clone())
            .unwrap_or_else(|| &self.decoded[value.start - len..value.end - len])
    }

    /// The offset that the next decoded byte will have in a [`Span`].
    pub(crate) fn decoded_end(&self) -> usize {
        self.text.len() + self.decoded.len()
    }

    #[inline]
    pub(crate) fn byte(&self, offset: usize) -> Option<u8> {
        self.text.get(offset).copied()
    }

    /// The first byte of the next token.
    #[inline]
    pub fn peek(&self) -> Option<u8> {
        self.byte(self.offset)
    }

    /// Whether no token is left.
    #[inline]
    pub fn at_end(&self) -> bool {
        self.offset == self.text.len()
    }

    fn column(&self) -> usize {
        self.offset - self.line_start
    }

    /// The offset of the line feed that ends the line holding `offset`, or of the end of the text.
    pub(crate) fn line_end(&self, offset: usize) -> usize {
        memchr(b'\n', &self.text[offset..]).map_or(self.text.len(), |len| offset + len)
    }

    /// Moves to the first token at or after `offset`, which is on the cursor's line.
    #[inline(always)]
    pub fn continue_at(&mut self, offset: usize) {
        self.consumed = offset;
        self.leads_line = false;
        self.skip_trivia(offset);
    }

    /// Most tokens are followed by at most one space.
    #[inline(always)]
    fn skip_trivia(&mut self, offset: usize) {
        self.offset = offset + usize::from(self.byte(offset) == Some(b' '));
        if self.peek().is_some_and(|byte| byte <= b' ' || byte == b'#') {
            self.skip_long_trivia(self.offset);
        }
    }

    fn skip_long_trivia(&mut self, mut offset: usize) {
        loop {
            match self.byte(offset) {
                Some(b' ') => offset = skip_spaces(self.text, offset),
                Some(b'\n') => {
                    offset += 1;
                    self.line_start = offset;
                    self.leads_line = true;
                }
                Some(b'\t' | b'\r') => offset += 1,
                Some(b'#') => offset = self.line_end(offset),
                _ => break,
            }
        }
        self.offset = offset;
    }

    /// Steps over the next token if it is `punctuation`.
    #[inline(always)]
    pub fn eat(&mut self, punctuation: u8) -> bool {
        let found = self.peek() == Some(punctuation);
        if found {
            self.continue_at(self.offset + 1);
        }
        found
    }

    /// Whether the next token is `indicator` with white space after it.
    #[inline]
    pub(crate) fn at_indicator(&self, indicator: u8) -> bool {
        self.peek() == Some(indicator) && is_separator(self.byte(self.offset + 1))
    }

    /// Whether there is a next token and `scope` reaches it.
    #[inline]
    pub fn within(&self, scope: Scope) -> bool {
        !self.at_end() && (scope.in_flow || self.column() >= scope.min_column)
    }

    /// Steps over the next word if it starts with `prefix`, and returns it.
    pub fn word(&mut self, prefix: &[u8]) -> Option<Span> {
        let rest = &self.text[self.offset..];
        if !rest.starts_with(prefix) {
            return None;
        }
        let len = rest.iter().position(|&byte| is_separator(Some(byte))).unwrap_or(rest.len());
        let word = self.offset..self.offset + len;
        self.continue_at(word.end);
        Some(Span::verbatim(word))
    }

    /// Reads a mapping. `entry` is given each key, and must read its value.
    pub fn mapping<E: From<Fault>>(
        &mut self,
        scope: Scope,
        mut entry: impl FnMut(&mut Self, Span, Scope) -> Result<(), E>,
    ) -> Result<bool, E> {
        if !self.within(scope) {
            return Ok(false);
        }
        if self.peek() == Some(b'{') {
            self.flow_collection(b'}', |cursor| {
                let key = cursor.required_key(scope.flow())?;
                entry(cursor, key, scope.flow())
            })?;
            return Ok(true);
        }
        if scope.in_flow || !self.leads_line {
            return Ok(false);
        }
        let column = self.column();
        let inner = Scope::block(column);
        let Some(mut key) = self.key(inner)? else { return Ok(false) };
        loop {
            entry(self, key, inner)?;
            if !self.continues_block(column)? {
                return Ok(true);
            }
            key = self.required_key(inner)?;
        }
    }

    /// Reads a sequence that is a mapping's value. `item` must read each item.
    pub fn sequence<E: From<Fault>>(
        &mut self,
        scope: Scope,
        mut item: impl FnMut(&mut Self, Scope) -> Result<(), E>,
    ) -> Result<bool, E> {
        if self.within(scope) && self.peek() == Some(b'[') {
            self.flow_collection(b']', |cursor| item(cursor, scope.flow()))?;
            return Ok(true);
        }
        let column = self.column();
        // The dashes may stand right under the key.
        let indented = !scope.in_flow && column + 1 >= scope.min_column;
        if !(indented && self.leads_line && self.at_indicator(b'-')) {
            return Ok(false);
        }
        loop {
            self.skip_trivia(self.offset + 1);
            item(self, Scope::block(column))?;
            if !(self.continues_block(column)? && self.at_indicator(b'-')) {
                return Ok(true);
            }
        }
    }

    /// Steps over a node's tag and anchor, which LLVM takes no notice of.
    #[inline]
    pub fn skip_properties(&mut self, scope: Scope) {
        while matches!(self.peek(), Some(b'!' | b'&')) && self.within(scope) {
            let stops = |byte: &&u8| is_separator(Some(**byte)) || b",]}".contains(byte);
            let len = self.text[self.offset..].iter().take_while(|byte| !stops(byte)).count();
            self.continue_at(self.offset + len);
        }
    }

    /// Steps over a value of any sort, or none, checking only that it is YAML.
    #[inline]
    pub fn skip(&mut self, scope: Scope) -> Result<(), Fault> {
        self.skip_nested(scope, 0)
    }

    fn skip_nested(&mut self, scope: Scope, depth: usize) -> Result<(), Fault> {
        self.skip_properties(scope);
        if self.leads_line || matches!(self.peek(), Some(b'[' | b'{')) {
            if depth == MAX_DEPTH {
                return Err(Fault::new(self.offset, "collections are nested too deeply"));
            }
            if self.sequence(scope, |cursor, scope| cursor.skip_nested(scope, depth + 1))?
                || self.mapping(scope, |cursor, _, scope| cursor.skip_nested(scope, depth + 1))?
            {
                return Ok(());
            }
        }
        self.scalar(scope).map(drop)
    }

    /// Whether the next token is another entry of the block collection that starts at `column`.
    fn continues_block(&self, column: usize) -> Result<bool, Fault> {
        if self.at_end() {
            Ok(false)
        } else if !self.leads_line {
            Err(Fault::new(self.offset, "unexpected text after a value"))
        } else if self.column() > column {
            Err(Fault::new(self.offset, "unexpected indentation"))
        } else {
            Ok(self.column() == column)
        }
    }

    /// Reads from the opening brace or bracket under the cursor through `close`.
    fn flow_collection<E: From<Fault>>(
        &mut self,
        close: u8,
        mut entry: impl FnMut(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let open = self.offset;
        self.continue_at(open + 1);
        let mut separated = true;
        while !self.eat(close) {
            if self.at_end() || !separated {
                let message = if close == b'}' { "unclosed '{'" } else { "unclosed '['" };
                return Err(Fault::new(open, message).into());
            }
            entry(self)?;
            separated = self.eat(b',');
        }
        if self.at_indicator(b':') {
            return Err(Fault::new(open, "key is not a string").into());
        }
        Ok(())
    }

    #[inline(always)]
    fn required_key(&mut self, scope: Scope) -> Result<Span, Fault> {
        let start = self.offset;
        if matches!(self.peek(), Some(b'{' | b'[')) {
            return Err(Fault::new(start, "key is not a string"));
        }
        self.key(scope)?.ok_or_else(|| Fault::new(start, "expected a key followed by ':'"))
    }
}
