//! The YAML mapping that describes one machine function.

use std::ops::Range;

use irscore_yaml::{Cursor, Scope, Span};

use crate::body::{self, Ids};
use crate::error::Fault;
use crate::keys::{self, Dialect, Keys};
use crate::scanner::Scanner;
use crate::thing::{Thing, Visit};

#[derive(Default)]
pub(crate) struct Function {
    pub name: Span,
    registers: Vec<Listed>,
    live_ins: Vec<Range<usize>>,
    fixed_stack: Vec<Listed>,
    stack: Vec<Listed>,
    body: Span,
}

/// An entry of a list of registers or stack objects.
struct Listed {
    id: u32,
    range: Range<usize>,
    has_hint: bool,
}

impl Function {
    pub fn read(cursor: &mut Cursor, dialect: &mut Dialect) -> Result<Self, Fault> {
        let (mut it, mut name, start) = (Self::default(), None, cursor.offset());
        mapping(cursor, Scope::ROOT, keys::FUNCTION, dialect, |cursor, key, scope, dialect| {
            match key {
                "name" => name = cursor.scalar(scope)?,
                "registers" => it.registers = registers(cursor, scope, dialect)?,
                "stack" => it.stack = list(cursor, scope, keys::STACK_OBJECT, dialect)?,
                "fixedStack" => {
                    it.fixed_stack = list(cursor, scope, keys::FIXED_STACK_OBJECT, dialect)?;
                }
                "liveins" => {
                    it.live_ins = sequence(cursor, scope, |cursor, scope| {
                        let start = cursor.offset();
                        cursor.skip(scope)?;
                        Ok(start..cursor.consumed().max(start))
                    })?;
                }
                "body" => {
                    it.body = match cursor.literal_in_place(scope)? {
                        Some(lines) => Span::verbatim(lines),
                        None => cursor.scalar(scope)?.unwrap_or_default(),
                    };
                }
                _ => cursor.skip(scope)?,
            }
            Ok(())
        })?;
        it.name = name.ok_or_else(|| Fault::new(start, "this function has no 'name'"))?;
        Ok(it)
    }

    /// Reads the body, and hands it to `visit` after the entries of the lists.
    pub fn walk(
        &self,
        cursor: &Cursor,
        dialect: &mut Dialect,
        mut visit: impl Visit,
    ) -> Result<(), Fault> {
        let ids =
            |list: &[Listed], what| Ids::new(list.iter().map(|it| (it.id, it.range.start)), what);
        ids(&self.registers, "%")?;
        let frame = [ids(&self.stack, "%stack.")?, ids(&self.fixed_stack, "%fixed-stack.")?];

        for Listed { range, has_hint, .. } in &self.registers {
            visit(range.clone(), Thing::Register { has_hint: *has_hint });
        }
        self.live_ins.iter().for_each(|range| visit(range.clone(), Thing::LiveIn));
        for object in self.fixed_stack.iter().chain(&self.stack) {
            visit(object.range.clone(), Thing::StackObject);
        }

        // Decoded text has no place in the file, so all of it is said to be at its start.
        let Span { source, value } = &self.body;
        let place = |at| if value.end <= source.end { value.start + at } else { source.start };
        let mut in_body = Dialect::new(dialect.release);
        let read = body::read(cursor.value(&self.body), frame, &mut in_body, |range, thing| {
            visit(place(range.start)..place(range.end), thing);
        });
        dialect.note = dialect.note.take().or(in_body.note.map(|note| note.moved(place)));
        read.map_err(|fault| fault.moved(place))
    }
}

/// Reads a mapping whose keys must be among `keys`. `entry` must read each value.
#[inline(always)]
fn mapping(
    cursor: &mut Cursor,
    scope: Scope,
    keys: &Keys,
    dialect: &mut Dialect,
    mut entry: impl FnMut(&mut Cursor, &str, Scope, &mut Dialect) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let (start, mut seen, mut next) = (cursor.offset(), 0u64, 0);
    let found = cursor.mapping(scope, |cursor, key, scope| {
        let (offset, text) = (key.source.start, cursor.value(&key));
        let index = (next..keys.len()).chain(0..next).find(|&at| keys[at].0.as_bytes() == text);
        let index = index.ok_or_else(|| Fault::about(offset, "unknown key", text))?;
        // In LLVM 16 the last one wins.
        if seen & 1 << index != 0 && dialect.release.major() > 16 {
            return Err(Fault::about(offset, "repeated key", text));
        }
        (seen, next) = (seen | 1 << index, index + 1);
        let (name, releases) = &keys[index];
        dialect.admit(text, offset, *releases);
        cursor.skip_properties(scope);
        entry(cursor, name, scope, dialect)
    })?;
    if !found {
        return Err(Fault::new(start, format!("expected keys, such as '{}:'", keys[0].0)));
    }
    Ok(())
}

/// Reads a sequence, which may be left out or be `null`.
fn sequence<T>(
    cursor: &mut Cursor,
    scope: Scope,
    mut item: impl FnMut(&mut Cursor, Scope) -> Result<T, Fault>,
) -> Result<Vec<T>, Fault> {
    let (start, mut items) = (cursor.offset(), Vec::new());
    if cursor.sequence(scope, |cursor, scope| item(cursor, scope).map(|it| items.push(it)))? {
        return Ok(items);
    }
    let is_null = match cursor.scalar(scope)? {
        Some(word) => matches!(cursor.value(&word), b"null" | b"Null" | b"NULL" | b"~"),
        None => !cursor.within(scope) || matches!(cursor.peek(), Some(b',' | b'}')),
    };
    if is_null { Ok(items) } else { Err(Fault::new(start, "expected a list")) }
}

fn list(
    cursor: &mut Cursor,
    scope: Scope,
    keys: &Keys,
    dialect: &mut Dialect,
) -> Result<Vec<Listed>, Fault> {
    sequence(cursor, scope, |cursor, scope| listed(cursor, scope, keys, dialect))
}

fn registers(
    cursor: &mut Cursor,
    scope: Scope,
    dialect: &mut Dialect,
) -> Result<Vec<Listed>, Fault> {
    sequence(cursor, scope, |cursor, scope| {
        let plain = plain_register(cursor, scope, dialect);
        plain.map_or_else(|| listed(cursor, scope, keys::REGISTER, dialect), Ok)
    })
}

fn listed(
    cursor: &mut Cursor,
    scope: Scope,
    keys: &Keys,
    dialect: &mut Dialect,
) -> Result<Listed, Fault> {
    cursor.skip_properties(scope);
    let (start, mut id, mut has_hint) = (cursor.offset(), None, false);
    mapping(cursor, scope, keys, dialect, |cursor, key, scope, _| {
        match key {
            "id" => id = cursor.scalar(scope)?.and_then(|it| number(cursor.value(&it))),
            "preferred-register" => {
                let hint = cursor.scalar(scope)?.unwrap_or_default();
                has_hint = !matches!(cursor.value(&hint).trim_ascii(), b"" | b"$noreg");
            }
            _ => cursor.skip(scope)?,
        }
        Ok(())
    })?;
    let id = id.ok_or_else(|| Fault::new(start, "this entry needs a number as its 'id'"))?;
    Ok(Listed { id, range: start..cursor.consumed(), has_hint })
}

/// Reads a register with no hint and no flags, if it is laid out as LLVM prints it. Such lines are
/// most of a function's YAML, and comparing them is several times faster than reading their keys.
fn plain_register(cursor: &mut Cursor, scope: Scope, dialect: &Dialect) -> Option<Listed> {
    fn word_after<'a>(prefix: &[u8], text: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
        let rest = text.strip_prefix(prefix)?;
        Some(rest.split_at(Scanner::at(rest).word().len()))
    }
    let (text, start) = (cursor.text(), cursor.offset());
    let (id, rest) = word_after(b"{ id: ", &text[start..]).filter(|_| cursor.within(scope))?;
    let (_, rest) = word_after(b", class: ", rest)?;
    let rest = rest.strip_prefix(b", preferred-register: ''")?;
    let flags = rest.strip_prefix(b", flags: [  ]");
    let rest =
        flags.filter(|_| dialect.release.version().has(keys::REGISTER_FLAGS)).unwrap_or(rest);
    // Before anything but another entry, the braces could be a key.
    let id = number(id).filter(|_| rest.starts_with(b" }\n  -"))?;
    let end = text.len() - rest.len() + " }".len();
    cursor.continue_at(end);
    Some(Listed { id, range: start..end, has_hint: false })
}

/// LLVM reads a number in YAML as C does, and in binary too.
fn number(text: &[u8]) -> Option<u32> {
    match text {
        [b'0', b'x' | b'X', digits @ ..] => body::number(digits, 16),
        [b'0', b'b' | b'B', digits @ ..] => body::number(digits, 2),
        [b'0', b'o', digits @ ..] => body::number(digits, 8),
        [b'0', ..] => body::number(text, 8),
        _ => body::number(text, 10),
    }
}
