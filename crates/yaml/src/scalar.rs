//! Keys and values, and the plain (unquoted) style of each.

use memchr::memchr_iter;

use crate::{Cursor, Fault, Scope, Span, find_any, is_separator};

impl Cursor<'_> {
    /// Reads a key and its colon.
    #[inline(always)]
    pub fn key(&mut self, scope: Scope) -> Result<Option<Span>, Fault> {
        if matches!(self.peek(), Some(b'\'' | b'"')) {
            let key = self.quoted(scope)?;
            return Ok((!self.leads_line && self.eat(b':')).then_some(key));
        }
        // Up to LLVM 18 no key is quoted, not even an empty one.
        if !self.at_plain() && !self.at_indicator(b':') {
            return Ok(None);
        }
        let start = self.offset;
        let colon = if scope.in_flow { self.flow_plain_end(start) } else { self.plain_end(start) };
        if self.byte(colon) != Some(b':') {
            return Ok(None);
        }
        self.continue_at(colon + 1);
        Ok(Some(Span::verbatim(start..self.trim_end(start, colon))))
    }

    /// Reads a scalar in any style.
    #[inline(always)]
    pub fn scalar(&mut self, scope: Scope) -> Result<Option<Span>, Fault> {
        if !self.within(scope) {
            return Ok(None);
        }
        match self.peek() {
            Some(b'\'' | b'"') => self.quoted(scope).map(Some),
            Some(b'|' | b'>') if !scope.in_flow => self.block(scope).map(Some),
            _ if self.at_plain() => self.plain(scope),
            _ => Ok(None),
        }
    }

    #[inline(always)]
    fn at_plain(&self) -> bool {
        match self.peek() {
            Some(b'-' | b'?' | b':') => !is_separator(self.byte(self.offset + 1)),
            Some(b',' | b'[' | b']' | b'{' | b'}' | b'&' | b'*' | b'!' | b'|' | b'>') => false,
            Some(b'%' | b'@' | b'`') | None => false,
            Some(_) => true,
        }
    }

    #[inline(always)]
    fn plain(&mut self, scope: Scope) -> Result<Option<Span>, Fault> {
        let may_be_mapping = self.leads_line;
        let first = self.plain_line(scope);
        match self.peek() {
            Some(b':') if may_be_mapping => Ok(None),
            Some(b':') if !self.leads_line => {
                Err(Fault::new(self.offset, "unexpected ':' in a value without quotes"))
            }
            _ if self.plain_goes_on(first.source.end, scope) => {
                self.folded_plain(first, scope).map(Some)
            }
            _ => Ok(Some(first)),
        }
    }

    /// Reads as much of a plain value as is on this line.
    #[inline(always)]
    fn plain_line(&mut self, scope: Scope) -> Span {
        let start = self.offset;
        let end = match scope {
            Scope { in_flow: false, .. } => self.plain_end(start),
            Scope { is_path: false, .. } => self.flow_plain_end(start),
            _ => self.flow_path_end(start),
        };
        self.continue_at(end);
        Span::verbatim(start..self.trim_end(start, end))
    }

    /// Whether the next token continues a plain value whose last line stopped at `end`.
    #[inline(always)]
    fn plain_goes_on(&self, end: usize, scope: Scope) -> bool {
        self.leads_line
            && self.within(scope)
            && !(scope.in_flow && matches!(self.peek(), Some(b',' | b'}' | b']')))
            && !self.text[end..self.offset].contains(&b'#')
    }

    /// Joins the lines of a plain value. LLVM writes none so long, but other YAML tools do.
    #[cold]
    fn folded_plain(&mut self, first: Span, scope: Scope) -> Result<Span, Fault> {
        let decoded = self.decoded_end();
        let mut source = first.source;
        self.decoded.extend_from_slice(&self.text[first.value]);
        while self.plain_goes_on(source.end, scope) {
            self.push_fold(memchr_iter(b'\n', &self.text[source.end..self.offset]).count());
            let line = self.plain_line(scope);
            if self.peek() == Some(b':') {
                let message = if scope.in_flow { "missing ','" } else { "unexpected indentation" };
                return Err(Fault::new(line.source.start, message));
            }
            source.end = line.source.end;
            self.decoded.extend_from_slice(&self.text[line.value]);
        }
        Ok(Span { source, value: decoded..self.decoded_end() })
    }

    /// Appends what `breaks` line breaks in a row mean inside a value.
    pub(crate) fn push_fold(&mut self, breaks: usize) {
        match breaks {
            1 => self.decoded.push(b' '),
            _ => self.push_breaks(breaks - 1),
        }
    }

    pub(crate) fn push_breaks(&mut self, breaks: usize) {
        self.decoded.resize(self.decoded.len() + breaks, b'\n');
    }

    /// Where plain text ends on this line, outside braces and brackets.
    fn plain_end(&self, from: usize) -> usize {
        self.plain_end_at(from, [b'\n', b':', b'#'])
    }

    /// Where plain text ends on this line, inside braces or brackets.
    fn flow_plain_end(&self, from: usize) -> usize {
        self.plain_end_at(from, [b'\n', b':', b'#', b',', b'}', b']'])
    }

    #[inline(always)]
    fn plain_end_at<const N: usize>(&self, mut from: usize, stops: [u8; N]) -> usize {
        let ends_key = |next| is_separator(Some(next)) || (stops.contains(&b',') && next == b',');
        loop {
            let end = find_any(self.text, from, stops);
            match self.byte(end) {
                Some(b':') if !self.byte(end + 1).is_none_or(ends_key) => from = end + 1,
                Some(b'#') if !is_separator(self.byte(end.wrapping_sub(1))) => from = end + 1,
                _ => return end,
            }
        }
    }

    /// What lies between two commas, and is no entry, still belongs to a path.
    fn flow_path_end(&self, start: usize) -> usize {
        let mut end = self.flow_plain_end(start);
        while self.byte(end) == Some(b',') {
            let next = self.flow_plain_end(end + 1);
            if self.byte(next) != Some(b',') {
                break;
            }
            end = next;
        }
        end
    }

    #[inline(always)]
    pub(crate) fn trim_end(&self, start: usize, end: usize) -> usize {
        let text = &self.text[start..end];
        end - text.iter().rev().take_while(|&&byte| is_separator(Some(byte))).count()
    }
}
