//! The keys of a remark, and what each must hold.
//!
//! The messages and their places are those of LLVM's reader, so that the C library can stand in
//! for it. Unlike that reader, this one takes empty names and 64-bit hotness: LLVM writes both.

use irscore_yaml::{Cursor, Scope, Span};

use super::{Fault, Tags};
use crate::Kind;
use crate::remark::{Fields, StoredArgument, StoredLocation};
use crate::text::decimal;

const NOT_A_MAPPING: &str = "expected a value of mapping type";
const MISSING_FIELD: &str = "Type, Pass, Name or Function missing";

/// Reads the document under `cursor`.
pub(super) fn read(cursor: &mut Cursor, fields: &mut Fields, tags: Tags) -> Result<(), Fault> {
    fields.tag = cursor.word(b"!");
    let kind = fields.tag.as_ref().and_then(|tag| Kind::from_tag(cursor.value(tag)));
    fields.kind = kind.unwrap_or(Kind::Unknown);

    let start = cursor.offset();
    let bad_tag = || {
        Fault::new(start, "expected a remark tag").with_detail(
            "one of !Passed, !Missed, !Analysis, !AnalysisFPCommute, !AnalysisAliasing or !Failure",
        )
    };
    let (mut pass, mut name, mut function) = (None, None, None);
    let is_mapping = cursor.mapping(Scope::ROOT, |cursor, key, scope| {
        if kind.is_none() && tags == Tags::Known {
            return Err(bad_tag());
        }
        match cursor.value(&key) {
            b"Pass" => pass = Some(string(cursor, &key, scope)?),
            b"Name" => name = Some(string(cursor, &key, scope)?),
            b"Function" => function = Some(string(cursor, &key, scope)?),
            b"DebugLoc" => fields.location = Some(location(cursor, &key, scope)?),
            b"Hotness" => fields.hotness = Some(integer(cursor, &key, scope)?),
            b"Args" => arguments(cursor, &key, scope, &mut fields.arguments)?,
            _ => {
                return Err(Fault::new(key.source.start, "unknown key")
                    .with_detail("expected Pass, Name, DebugLoc, Function, Hotness or Args"));
            }
        }
        Ok(())
    })?;
    if !is_mapping {
        return Err(Fault::new(start, "document root is not of mapping type")
            .with_detail("a remark is a line such as '--- !Passed' and then its keys"));
    }
    if !cursor.at_end() {
        return Err(Fault::new(cursor.offset(), "unexpected text after the remark"));
    }

    let missing = |detail| Fault::new(start, MISSING_FIELD).with_detail(detail);
    fields.tag.as_ref().ok_or_else(|| missing("this remark has no tag"))?;
    fields.pass = pass.ok_or_else(|| missing("this remark has no Pass"))?;
    fields.name = name.ok_or_else(|| missing("this remark has no Name"))?;
    fields.function = function.ok_or_else(|| missing("this remark has no Function"))?;
    Ok(())
}

fn string(cursor: &mut Cursor, key: &Span, scope: Scope) -> Result<Span, Fault> {
    cursor.skip_properties(scope);
    let value = cursor.scalar(scope)?;
    value.ok_or_else(|| Fault::new(key.source.start, "expected a value of scalar type"))
}

fn integer<T: TryFrom<u64>>(cursor: &mut Cursor, key: &Span, scope: Scope) -> Result<T, Fault> {
    let digits = string(cursor, key, scope)?;
    (decimal(cursor.value(&digits)).and_then(|number| number.try_into().ok()))
        .ok_or_else(|| Fault::new(digits.source.start, "expected a value of integer type"))
}

fn location(cursor: &mut Cursor, key: &Span, scope: Scope) -> Result<StoredLocation, Fault> {
    let (mut file, mut line, mut column) = (None, None, None);
    let is_mapping = cursor.mapping(scope, |cursor, key, scope| {
        match cursor.value(&key) {
            b"File" => file = Some(string(cursor, &key, scope.path())?),
            b"Line" => line = Some(integer(cursor, &key, scope)?),
            b"Column" => column = Some(integer(cursor, &key, scope)?),
            _ => return Err(Fault::new(key.source.start, "unknown entry in DebugLoc map")),
        }
        Ok(())
    })?;
    match (file, line, column) {
        (Some(file), Some(line), Some(column)) => Ok(StoredLocation { file, line, column }),
        _ if is_mapping => Err(Fault::new(key.source.start, "DebugLoc node incomplete")
            .with_detail("it needs File, Line and Column")),
        _ => Err(Fault::new(key.source.start, NOT_A_MAPPING)),
    }
}

fn arguments(
    cursor: &mut Cursor,
    key: &Span,
    scope: Scope,
    list: &mut Vec<StoredArgument>,
) -> Result<(), Fault> {
    let push = |cursor: &mut Cursor, scope| argument(cursor, scope).map(|next| list.push(next));
    if cursor.sequence(scope, push)? {
        return Ok(());
    }
    Err(Fault::new(key.source.start, "wrong value type for key").with_detail("Args is a sequence"))
}

/// The IR outliner uses `DebugLoc` as the key of an ordinary argument: `- DebugLoc: 'a.c:1:2'`.
fn at_inline_text(cursor: &Cursor) -> bool {
    !cursor.leads_line() && !matches!(cursor.peek(), Some(b'{' | b'['))
}

fn argument(cursor: &mut Cursor, scope: Scope) -> Result<StoredArgument, Fault> {
    let start = cursor.offset();
    let (mut entry, mut place) = (None, None);
    let is_mapping = cursor.mapping(scope, |cursor, key, scope| {
        let repeated = |message| Err(Fault::new(key.source.start, message));
        if cursor.value(&key) == b"DebugLoc" && (entry.is_some() || !at_inline_text(cursor)) {
            if place.is_some() {
                return repeated("only one DebugLoc entry is allowed per argument");
            }
            place = Some(location(cursor, &key, scope)?);
        } else {
            if entry.is_some() {
                return repeated("only one string entry is allowed per argument");
            }
            entry = Some((string(cursor, &key, scope)?, key));
        }
        Ok(())
    })?;
    match entry {
        Some((value, key)) => Ok(StoredArgument { key, value, location: place }),
        None if is_mapping => Err(Fault::new(start, "argument key is missing")),
        None => Err(Fault::new(start, NOT_A_MAPPING)),
    }
}
