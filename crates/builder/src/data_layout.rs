//! The string of `target datalayout`.

use std::borrow::Cow;

use irscore_ir::Version::*;
use irscore_ir::raw::{Layout, PointerLayout, TypeAlignment};
use irscore_ir::{DirectiveKind, Quoted, Span};

use crate::{Builder, Result};

/// What a data layout says. Parts that mean nothing are passed over.
pub fn read_layout(text: &[u8]) -> Layout {
    let mut layout = Layout::default();
    parts(text).for_each(|part| _ = read_part(part, &mut layout));
    // Only the last word on each thing counts, which also bounds the searches of these lists.
    layout.pointers.reverse();
    layout.pointers.sort_by_key(|it| it.space);
    layout.pointers.dedup_by_key(|it| it.space);
    layout
}

impl<'a> Builder<'a> {
    /// Checks a data layout, and makes it the module's.
    pub fn data_layout(&mut self, text: Cow<'a, [u8]>, span: Span) -> Result<()> {
        for part in parts(&text) {
            let is_valid = read_part(part, &mut Layout::default()).unwrap_or_else(|| {
                self.introduced(Later, span, format_args!("{} in a data layout", Quoted(part)));
                part[0].is_ascii_alphabetic()
            });
            // Earlier releases overlook some faults.
            ensure!(
                is_valid && !matches!(part, b"S0" | b"Fi0" | b"Fn0") || self.version() < V20,
                span,
                "the data layout cannot have {}",
                Quoted(part)
            );
            if !is_valid {
                self.note(span, "LLVM may refuse this data layout".into());
            } else if part.contains(&b'(') {
                self.introduced(V22, span, "a named address space");
            }
        }
        let layout = read_layout(&text);
        (self.arena.header.data_layout, self.arena.header.layout) = (Some(text), layout);
        self.directive(DirectiveKind::DataLayout, span);
        Ok(())
    }
}

fn parts(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'-').filter(|_| !text.is_empty())
}

/// Adds what one part says to `layout`. Gives whether it is valid, if a modelled release knows it.
fn read_part(part: &[u8], layout: &mut Layout) -> Option<bool> {
    Some(match part {
        [b'P', space @ ..] => number(space).map(|it| layout.program_space = it).is_some(),
        [b'A', space @ ..] => number(space).map(|it| layout.alloca_space = it).is_some(),
        [b'G', space @ ..] => number(space).map(|it| layout.globals_space = it).is_some(),
        [b'e' | b'E'] | [b's', ..] => true,
        [b'm', b':', style] => b"aelmowx".contains(style),
        [b'n', b'i', b':', list @ ..] => {
            fields(list).all(|it| size(it).map(|it| layout.non_integral.push(it)).is_some())
        }
        [b'n', list @ ..] => fields(list).all(|it| size(it).is_some()),
        [b'S', bits @ ..] | [b'F', b'i' | b'n', bits @ ..] => alignment(bits).is_some(),
        [class @ (b'i' | b'f' | b'v' | b'a'), rest @ ..] => {
            type_alignment(*class, rest).map(|it| layout.alignments.push(it)).is_some()
        }
        [b'p', rest @ ..] => pointers(rest, layout).is_some(),
        [] | [b'e' | b'E' | b'm' | b'F', ..] => false,
        _ => return None,
    })
}

fn fields(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b':')
}

fn number(digits: &[u8]) -> Option<u32> {
    let is_number = !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    str::from_utf8(digits).ok()?.parse().ok().filter(|&number| is_number && number < 1 << 24)
}

fn size(digits: &[u8]) -> Option<u32> {
    number(digits).filter(|&bits| bits > 0)
}

/// In bits: zero, or a power of two of bytes.
fn alignment(digits: &[u8]) -> Option<u32> {
    number(digits)
        .filter(|&bits| bits == 0 || (bits.is_power_of_two() && (8..1 << 16).contains(&bits)))
}

/// A required alignment, and perhaps a preferred one that is no smaller.
fn alignments<'t>(fields: &mut impl Iterator<Item = &'t [u8]>) -> Option<(u32, u32)> {
    let required = alignment(fields.next()?)?;
    let preferred = fields.next().map_or(Some(required), alignment)?;
    (preferred >= required).then_some((required, preferred))
}

/// `64:32:64`. Aggregates have no size, and may have no required alignment.
fn type_alignment(class: u8, text: &[u8]) -> Option<TypeAlignment> {
    let mut fields = fields(text);
    let bits = match (class, fields.next()?) {
        (b'a', digits) => matches!(digits, [] | [b'0']).then_some(0)?,
        (_, digits) => size(digits)?,
    };
    let (align_bits, preferred_bits) = alignments(&mut fields)?;
    let is_byte_aligned = (class, bits) != (b'i', 8) || align_bits == 8;
    let is_valid = (class == b'a' || align_bits > 0) && is_byte_aligned && fields.next().is_none();
    is_valid.then_some(TypeAlignment { class, bits, align_bits, preferred_bits })
}

/// What precedes the first colon is an address space, with any flags before it and a name after.
fn pointers(text: &[u8], layout: &mut Layout) -> Option<()> {
    let mut fields = fields(text);
    let mut head = fields.next()?.splitn(2, |&byte| byte == b'(');
    let (space, name) =
        (head.next()?, head.next().map_or(Some(&[][..]), |it| it.strip_suffix(b")"))?);
    let digits = &space[space.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()..];
    let space = if digits.is_empty() { 0 } else { number(digits)? };
    let bits = size(fields.next()?)?;
    let (align_bits, _) = alignments(&mut fields)?;
    let index_bits = fields.next().map_or(Some(bits), size)?;
    let is_valid = align_bits > 0 && index_bits <= bits && fields.next().is_none();
    if !name.is_empty() {
        layout.named_spaces.insert(name.to_vec(), space);
    }
    is_valid.then(|| layout.pointers.push(PointerLayout { space, bits, align_bits, index_bits }))
}
