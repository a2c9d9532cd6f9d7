//! The productions that need no builder, as nom parsers.

use std::borrow::Cow;

use irscore_ir::Version::*;
use irscore_ir::raw::{
    AsmOption, AsmOptions, AsmTarget, DllStorage, Selection, ThreadModel, Traits, Visibility,
};
use irscore_ir::tables::attribute::{
    ALLOC_KINDS, CAPTURE_COMPONENTS, DENORMAL_MODES, FLOAT_CLASSES, MEMORY_ACCESSES,
    MEMORY_LOCATIONS,
};
use irscore_ir::tables::features;
use irscore_ir::{Linkage, Properties, Property, Version};
use nom::Parser;
use nom::branch::alt;
use nom::combinator::{cut, map_opt, opt, value, verify};
use nom::sequence::{delimited, preceded, separated_pair, terminated};

use super::combinators::*;
use crate::lex::{Cursor, Kind, search, text};

/// What precedes the type of any global.
pub(super) struct Preamble {
    pub linkage: Option<Linkage>,
    pub properties: Properties,
    pub traits: Traits,
}

/// `internal dso_local hidden dllexport`, each optional.
pub(super) fn preamble(input: Cursor<'_>) -> Parsed<'_, Preamble> {
    let linkage = one_of("a linkage", Linkage::ALL, Linkage::name);
    let is_local = value(true, token("dso_local")).or(value(false, flag("dso_preemptable")));
    let visibility = one_of("a visibility", Visibility::ALL, Visibility::name).map(Some);
    let storage = one_of("a DLL storage", DllStorage::ALL, DllStorage::name);
    (opt(linkage), is_local, visibility.or(value(None, flag("default"))), opt(storage))
        .map(|(linkage, is_local, visibility, dll_storage)| Preamble {
            linkage,
            properties: Properties::EMPTY.with(Property::DsoLocal, is_local),
            traits: Traits { visibility, dll_storage, ..Traits::default() },
        })
        .parse(input)
}

/// `thread_local(localexec)`, if it is next.
pub(super) fn thread_local(input: Cursor<'_>) -> Parsed<'_, Option<ThreadModel>> {
    let model = parenthesised(one_of("a model", &ThreadModel::ALL[1..], ThreadModel::name));
    introduced_by("thread_local", opt(model).map(|it| it.unwrap_or(ThreadModel::GeneralDynamic)))
        .parse(input)
}

/// `unnamed_addr`, `local_unnamed_addr` or nothing.
pub(super) fn unnamed_address(input: Cursor<'_>) -> Parsed<'_, Properties> {
    let either = one_of("", &[Property::UnnamedAddr, Property::LocalUnnamedAddr], Property::name);
    opt(either).map(|found| Properties::of(found.as_slice())).parse(input)
}

/// `$name`.
pub(super) fn comdat_name(input: Cursor<'_>) -> Parsed<'_, Cow<'_, [u8]>> {
    take(Wanted::Thing("a comdat"), |input| {
        let len = input.at("$").then(|| input.name_length(1))??;
        Some((text::unquote(&input.rest()[1..=len]), 1 + len))
    })
    .parse(input)
}

/// `= comdat any`.
pub(super) fn comdat_selection(input: Cursor<'_>) -> Parsed<'_, Selection> {
    let selection = one_of("a kind of selection", Selection::ALL, Selection::name);
    preceded((token("="), token("comdat")), selection).parse(input)
}

/// `4 x` or `vscale x 4 x`: a length, and whether it scales.
pub(super) fn vector_length(input: Cursor<'_>) -> Parsed<'_, (u32, bool)> {
    let length = terminated(unsigned("a vector length"), token("x"));
    (introduced_by("vscale", token("x")), length).map(|(it, len)| (len, it.is_some())).parse(input)
}

/// The words between `asm` and its strings.
pub(super) fn asm_options(mut input: Cursor<'_>) -> Parsed<'_, AsmOptions> {
    let options = AsmOption::ALL
        .iter()
        .fold(AsmOptions::EMPTY, |all, &it| all.with(it, input.eat(it.name())));
    Ok((input, options))
}

/// `(target_features: "+sse", target_cpu: "x86-64")`, after `module asm`.
pub(super) fn asm_target(input: Cursor<'_>) -> Parsed<'_, AsmTarget<'_>> {
    let label = value(0, token("target_features:")).or(value(1, token("target_cpu:")));
    let (input, written) = parenthesised(commas((label, string))).parse(input)?;
    let mut properties = AsmTarget::default();
    written.into_iter().for_each(|(at, text)| properties[at] = text);
    Ok((input, properties))
}

/// `, { 1, 0 }`, the end of a `uselistorder` directive.
pub(super) fn use_list_indices(input: Cursor<'_>) -> Parsed<'_, Vec<u32>> {
    delimited((token(","), token("{")), commas(unsigned("an index")), token("}")).parse(input)
}

/// A word and a colon. Here, unlike in a label, the colon may stand apart.
fn any_tag(input: Cursor<'_>) -> Parsed<'_, &[u8]> {
    let word = take(Wanted::Thing("a word"), |input| {
        let word = &input.rest()[..search::word_run(input.rest())];
        (!word.is_empty()).then_some((word, word.len()))
    });
    terminated(word, token(":")).parse(input)
}

fn tag<'a>(name: &'static str) -> impl Syntax<'a, &'a [u8]> {
    verify(any_tag, move |word: &[u8]| word == name.as_bytes())
}

/// `^0 = gv: (...)`. When LLVM reads a module alone, it too checks only a summary's outline.
pub(super) fn summary_entry(input: Cursor<'_>) -> Parsed<'_, ()> {
    let number = select("a summary", |kind, _| (kind == Kind::Number).then_some(()));
    let counted = (tag("flags").or(tag("blockcount")), cut(unsigned::<u64>("a number")));
    let kind = alt((tag("gv"), tag("module"), tag("typeid"), tag("typeidCompatibleVTable")));
    let unknown = take(Wanted::Thing("a kind of summary"), |_| None);
    let entry = alt((counted.map(drop), preceded(kind, cut(anything_in_parentheses)), unknown));
    preceded((number, token("=")), entry).parse(input)
}

/// An integer that fits in 64 bits, signed or not.
fn offset(input: Cursor<'_>) -> Parsed<'_, i64> {
    select("an offset", |kind, text| {
        let number: i128 =
            str::from_utf8(text).ok().filter(|_| kind == Kind::Integer)?.parse().ok()?;
        (i64::try_from(number).is_ok() || u64::try_from(number).is_ok()).then_some(number as i64)
    })
    .parse(input)
}

/// `(0, 8)`.
pub(super) fn bounds(input: Cursor<'_>) -> Parsed<'_, [i64; 2]> {
    parenthesised(separated_pair(offset, token(","), offset)).map(Into::into).parse(input)
}

/// `(1)` or `(1, 16)`.
pub(super) fn one_or_two_numbers(input: Cursor<'_>) -> Parsed<'_, (u32, Option<u32>)> {
    parenthesised((unsigned("a number"), introduced_by(",", unsigned("a number")))).parse(input)
}

/// Nothing, `(sync)` or `(async)`.
pub(super) fn unwind_table(input: Cursor<'_>) -> Parsed<'_, u64> {
    let kind = one_of("'sync' or 'async'", &[("sync", 1), ("async", 2)], |it| it.0);
    opt(parenthesised(kind)).map(|kind| kind.map_or(2, |it| it.1)).parse(input)
}

/// `("alloc,zeroed")`.
pub(super) fn alloc_kinds(input: Cursor<'_>) -> Parsed<'_, u64> {
    let bit = |word: &[u8]| Some(1 << ALLOC_KINDS.iter().position(|it| it.as_bytes() == word)?);
    let bits = |text: Cow<'_, [u8]>| {
        text.split(|&it| it == b',').try_fold(0, |all, it| Some(all | bit(it)?))
    };
    parenthesised(map_opt(string, bits)).parse(input)
}

/// `(nan inf)`, or the bits as a number.
pub(super) fn float_classes(input: Cursor<'_>) -> Parsed<'_, u64> {
    let words = |input| {
        let mut class = one_of("a class of floats", &FLOAT_CLASSES, |it| it.0);
        let (mut input, (_, mut bits)) = class.parse(input)?;
        while let Ok((rest, (_, more))) = class.parse(input) {
            (input, bits) = (rest, bits | more);
        }
        Ok((input, bits))
    };
    let number = map_opt(unsigned("a number"), |bits| (1..=0x3FF).contains(&bits).then_some(bits));
    parenthesised(number.or(words)).parse(input)
}

/// `(address, ret: provenance)`.
pub(super) fn captures(input: Cursor<'_>) -> Parsed<'_, u64> {
    let component = (
        opt(tag("ret")).map(|it| it.is_some()),
        one_of("what is captured", &CAPTURE_COMPONENTS, |it| it.0),
    );
    let pack = |components: Vec<(bool, (&str, u64))>| {
        let (other, result) = components.split_at(components.iter().take_while(|it| !it.0).count());
        let bits = |part: &[(bool, (&str, u64))]| {
            let is_sound =
                part.iter().skip(1).all(|it| !it.0 && (it.1.1 == 0) == (part[0].1.1 == 0));
            is_sound.then(|| part.iter().fold(0, |all, it| all | it.1.1))
        };
        Some(bits(other)? << 4 | bits(if result.is_empty() { other } else { result })?)
    };
    parenthesised(map_opt(commas(component), pack)).parse(input)
}

/// `(dynamic, float: preservesign|ieee)`.
pub(super) fn denormal_modes(input: Cursor<'_>) -> Parsed<'_, u64> {
    let mode = || one_of("a denormal mode", &[0, 1, 2, 3], |it: u64| DENORMAL_MODES[it as usize]);
    let pair = || {
        (mode(), introduced_by("|", mode()))
            .map(|(output, input)| output | input.unwrap_or(output) << 2)
    };
    let of_float = || preceded(tag("float"), cut(pair()));
    let both = (pair(), introduced_by(",", of_float()))
        .map(|(all, float)| all | float.unwrap_or(all) << 4);
    parenthesised(of_float().map(|float| float << 4).or(both)).parse(input)
}

/// `(read, argmem: write)`. Gives the bits, and the release that can read it.
pub(super) fn memory_effects(input: Cursor<'_>) -> Parsed<'_, (u64, Version)> {
    const ALL: u64 = 0x555;
    const OF_TARGET: u64 = 0x500;
    // The lowest bit of each location that a tag stands for, and its first release.
    let location =
        any_tag.map(|name| match MEMORY_LOCATIONS.iter().position(|it| it.0.as_bytes() == name) {
            Some(at) => (1 << (2 * at), MEMORY_LOCATIONS[at].1),
            None if name == b"target_mem" => (OF_TARGET, features::JOINT_TARGET_MEMORY.first),
            None => (0, Later),
        });
    let access = one_of("a kind of access", &[0, 1, 2, 3], |it: u64| MEMORY_ACCESSES[it as usize]);
    let pack = |effects: Vec<(Option<(u64, Version)>, u64)>| {
        let (mut bits, mut since, mut named) = (0, Version::OLDEST, 0);
        for (location, access) in effects {
            let (places, first) = location.unwrap_or((ALL, Version::OLDEST));
            // What holds for several locations must come before any one of them.
            match places {
                ALL | OF_TARGET if named & places != 0 => return None,
                ALL => {}
                OF_TARGET => named |= 1,
                _ => named |= places,
            }
            (bits, since) = (bits & !(3 * places) | (access * places), since.max(first));
        }
        Some((bits, since))
    };
    parenthesised(map_opt(commas((opt(location), access)), pack)).parse(input)
}
