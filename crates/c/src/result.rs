//! The functions that make and read an `irscore_result`.

use std::ffi::{c_char, c_int};

use irscore::{Key, Report, mir};

use crate::options::Options;
use crate::outcome::{Diagnostic, Failure, Function, Outcome, Scores, Status, Strings};

#[unsafe(no_mangle)]
unsafe extern "C" fn irscore_score(
    text: *const c_char,
    length: usize,
    options: Option<&Options>,
) -> Box<Outcome> {
    // SAFETY: the caller lends the text.
    answer(unsafe { bytes(text, length) }, options, |source, options, strings| {
        strings.is_bitcode = irscore::is_bitcode(source);
        strings.of_ir(irscore::parse(source, &options.for_ir()).and_then(|module| {
            options.verify.then(|| irscore::verify(&module)).transpose()?;
            Ok(Report::of(&module))
        }))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn irscore_score_mir(
    text: *const c_char,
    length: usize,
    options: Option<&Options>,
) -> Box<Outcome> {
    // SAFETY: the caller lends the text.
    answer(unsafe { bytes(text, length) }, options, |source, options, strings| {
        strings.of_mir(mir::score(source, &options.for_mir()))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn irscore_is_mir(text: *const c_char, length: usize) -> bool {
    // SAFETY: the caller lends the text.
    unsafe { bytes(text, length) }.is_some_and(mir::is_mir)
}

/// # Safety
///
/// Unless it is NULL, `text` must point to `length` bytes that do not change during `'a`.
unsafe fn bytes<'a>(text: *const c_char, length: usize) -> Option<&'a [u8]> {
    match (text.is_null(), length) {
        (true, 0) => Some(&[]),
        (true, _) => None,
        // SAFETY: the caller vouches for them.
        (false, _) => Some(unsafe { std::slice::from_raw_parts(text.cast(), length) }),
    }
}

fn answer(
    source: Option<&[u8]>,
    options: Option<&Options>,
    score: fn(&[u8], &Options, &mut Strings) -> Result<Scores, Failure>,
) -> Box<Outcome> {
    Box::new(Outcome::of(|strings| {
        score(source.ok_or(Failure::NULL_POINTER)?, options.unwrap_or(&Options::default()), strings)
    }))
}

#[unsafe(no_mangle)]
extern "C" fn irscore_result_free(_: Option<Box<Outcome>>) {}

fn scores(result: Option<&Outcome>) -> Result<&Scores, &Failure> {
    result.ok_or(&Failure::NULL_POINTER)?.scores.as_ref()
}

/// A failure has a key above every module's.
fn key(result: Option<&Outcome>) -> Key {
    scores(result).map_or(Key::new(u64::MAX, u64::MAX, u64::MAX), |scores| scores.key)
}

#[unsafe(no_mangle)]
extern "C" fn irscore_result_status(result: Option<&Outcome>) -> Status {
    scores(result).err().map_or(Status::Ok, |failure| failure.status)
}

#[unsafe(no_mangle)]
extern "C" fn irscore_result_error(result: Option<&Outcome>) -> Option<&Diagnostic> {
    scores(result).err().map(|failure| &failure.diagnostic)
}

#[unsafe(no_mangle)]
extern "C" fn irscore_result_score(result: Option<&Outcome>) -> u64 {
    key(result).score()
}

#[unsafe(no_mangle)]
extern "C" fn irscore_result_residual(result: Option<&Outcome>) -> u64 {
    key(result).residual()
}

#[unsafe(no_mangle)]
extern "C" fn irscore_result_compare(a: Option<&Outcome>, b: Option<&Outcome>) -> c_int {
    key(a).cmp(&key(b)) as c_int
}

#[unsafe(no_mangle)]
extern "C" fn irscore_result_is_exact(result: Option<&Outcome>) -> bool {
    scores(result).is_ok_and(|scores| scores.notes.is_empty())
}

#[unsafe(no_mangle)]
extern "C" fn irscore_result_note(result: Option<&Outcome>, index: usize) -> Option<&Diagnostic> {
    scores(result).ok()?.notes.get(index)
}

#[unsafe(no_mangle)]
extern "C" fn irscore_result_function_count(result: Option<&Outcome>) -> usize {
    scores(result).map_or(0, |scores| scores.functions.len())
}

#[unsafe(no_mangle)]
extern "C" fn irscore_result_function(result: Option<&Outcome>, index: usize) -> Option<&Function> {
    scores(result).ok()?.functions.get(index)
}
