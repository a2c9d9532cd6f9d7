//! Reads a module as the release that it was written for, unless one was chosen.

use crate::ir::Module;
use crate::{Error, ErrorKind, Options, Release, is_bitcode};

type Reading<'a> = Result<Module<'a>, Error>;

pub(crate) fn read<'a>(source: &'a [u8], options: &Options) -> Reading<'a> {
    if options.has_release() {
        return read_once(source, options);
    }
    let lenient = options.clone().strict(false);
    let mut best = read_once(source, &lenient);
    for &release in Release::AFTER_DEFAULT {
        if may_be_for(release, &best) {
            let later = read_once(source, &lenient.clone().release(release));
            if later.as_ref().is_ok_and(|it| suits_better(it, &best)) {
                best = later;
            }
        }
    }
    match best? {
        module if options.is_strict() && !module.notes().is_empty() => {
            read_once(source, &options.clone().release(module.release()))
        }
        module => Ok(module),
    }
}

/// Bitcode that names its writer is read as that release at once.
fn read_once<'a>(source: &'a [u8], options: &Options) -> Reading<'a> {
    match is_bitcode(source) {
        true => irscore_bitcode::parse(source, options, irscore_verify::are_access_tags_sound),
        false => irscore_parse::parse(source, options),
    }
}

/// Whether an `earlier` reading met trouble that `release` may not have.
fn may_be_for(release: Release, earlier: &Reading<'_>) -> bool {
    match earlier {
        Ok(module) if module.release() >= release => false,
        Ok(module) => module.arena().has_newer_syntax || module.broken_debug_info().is_some(),
        Err(error) => error.kind() == ErrorKind::Malformed,
    }
}

fn suits_better(later: &Module<'_>, earlier: &Reading<'_>) -> bool {
    match earlier {
        Ok(module) if !module.arena().has_newer_syntax => {
            later.broken_debug_info().is_none() && later.notes().len() <= module.notes().len()
        }
        _ => true,
    }
}
