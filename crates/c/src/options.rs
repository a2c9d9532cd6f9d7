//! The functions of `irscore_options`.

use std::ffi::{CStr, c_char};

use irscore::{Level, Release, mir};

/// `irscore_options`, which serves IR and Machine IR alike.
pub(crate) struct Options {
    release: Option<Release>,
    strict: bool,
    incomplete: bool,
    threads: usize,
    pub(crate) verify: bool,
}

impl Options {
    pub(crate) fn for_ir(&self) -> irscore::Options {
        let options = self
            .release
            .map(|it| irscore::Options::new().release(it))
            .unwrap_or_default()
            .strict(self.strict);
        let options = options.incomplete(self.incomplete).threads(self.threads);
        // A problem is located by the span of its instruction.
        if self.verify { options.level(Level::Full) } else { options.code_spans(false) }
    }

    pub(crate) fn for_mir(&self) -> mir::Options {
        self.release
            .map(|it| mir::Options::new().release(it))
            .unwrap_or_default()
            .strict(self.strict)
            .threads(self.threads)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self { release: None, strict: false, incomplete: false, threads: 1, verify: false }
    }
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
    options.zip(release).map(|(options, release)| options.release = Some(release)).is_some()
}

#[unsafe(no_mangle)]
extern "C" fn irscore_options_set_strict(options: Option<&mut Options>, strict: bool) {
    if let Some(options) = options {
        options.strict = strict;
    }
}

#[unsafe(no_mangle)]
extern "C" fn irscore_options_set_verify(options: Option<&mut Options>, verify: bool) {
    if let Some(options) = options {
        options.verify = verify;
    }
}

#[unsafe(no_mangle)]
extern "C" fn irscore_options_set_incomplete(options: Option<&mut Options>, incomplete: bool) {
    if let Some(options) = options {
        options.incomplete = incomplete;
    }
}

#[unsafe(no_mangle)]
extern "C" fn irscore_options_set_threads(options: Option<&mut Options>, threads: usize) {
    if let Some(options) = options {
        options.threads = threads;
    }
}
