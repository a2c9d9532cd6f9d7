//! The functions of `irscore_options`.

use std::ffi::{CStr, c_char};

use irscore::mir;

/// `irscore_options`, which serves both sorts of input.
#[derive(Default)]
pub(crate) struct Options {
    pub(crate) ir: irscore::Options,
    pub(crate) mir: mir::Options,
}

#[unsafe(no_mangle)]
extern "C" fn irscore_options_new() -> Box<Options> {
    Box::default()
}

#[unsafe(no_mangle)]
extern "C" fn irscore_options_free(_: Option<Box<Options>>) {}

#[unsafe(no_mangle)]
unsafe extern "C" fn irscore_options_set_release(
    options: Option<&mut Options>,
    name: *const c_char,
) -> bool {
    // SAFETY: a name that is not NULL is a C string.
    let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) });
    let release = name.and_then(|name| name.to_str().ok()?.parse().ok());
    release.is_some_and(|release| {
        update(options, |Options { ir, mir }| Options {
            ir: ir.release(release),
            mir: mir.release(release),
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn irscore_options_set_strict(options: Option<&mut Options>, strict: bool) {
    update(options, |Options { ir, mir }| Options {
        ir: ir.strict(strict),
        mir: mir.strict(strict),
    });
}

#[unsafe(no_mangle)]
extern "C" fn irscore_options_set_threads(options: Option<&mut Options>, threads: usize) {
    update(options, |Options { ir, mir }| Options {
        ir: ir.threads(threads),
        mir: mir.threads(threads),
    });
}

/// Returns whether there were options to change.
fn update(options: Option<&mut Options>, change: impl FnOnce(Options) -> Options) -> bool {
    options.map(|options| *options = change(std::mem::take(options))).is_some()
}
