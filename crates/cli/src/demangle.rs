//! Rust and Itanium C++ symbols as they were written.

use std::fmt::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{LazyLock, Mutex};
use std::thread;
use std::time::{Duration, Instant};

/// A few bytes of back-references can spell gigabytes, so a longer result is given up.
const MAX_LENGTH: usize = 16 << 10;

/// The C++ demangler backtracks, and can take hours over 70 damaged bytes. A name up to this long
/// costs milliseconds at worst; a longer one goes to the [`Worker`].
const HARMLESS_LENGTH: usize = 32;

/// The demangled form of `symbol`, if it has one of a sane size that can be found in a sane time.
pub fn demangle(symbol: &[u8]) -> Option<String> {
    static WORKER: LazyLock<Mutex<Option<Worker>>> = LazyLock::new(|| Mutex::new(Worker::start()));

    // `\01` tells LLVM to leave a name alone, and Darwin's names have one more underscore.
    let symbol = str::from_utf8(symbol.strip_prefix(b"\x01").unwrap_or(symbol)).ok()?;
    if !symbol.starts_with('_') || symbol.len() > MAX_LENGTH {
        None
    } else if let Some(text) = rust(symbol) {
        Some(text)
    } else if !symbol.starts_with("_Z") && !symbol.starts_with("__Z") {
        None
    } else if symbol.len() <= HARMLESS_LENGTH {
        itanium(symbol)
    } else {
        let mut worker = WORKER.lock().ok()?;
        let answer = worker.as_mut()?.ask(symbol);
        worker.take_if(|_| answer.is_err());
        answer.ok()?
    }
}

/// What is left of `symbol` without Rust's hashes, and without the numbers that LLVM appends to
/// keep names apart, as in `.llvm.123`, `.__uniq.123` and `.7`.
pub fn stem(symbol: &[u8]) -> String {
    let mut stem = &*String::from_utf8_lossy(symbol);
    while let Some((rest, number)) = stem.rsplit_once('.')
        && number.bytes().all(|byte| byte.is_ascii_digit())
    {
        stem = rest.trim_end_matches(".llvm").trim_end_matches(".__uniq");
    }
    rust(stem).unwrap_or_else(|| stem.into())
}

fn rust(symbol: &str) -> Option<String> {
    let mut text = Bounded(String::new());
    write!(text, "{:#}", rustc_demangle::try_demangle(symbol).ok()?).ok().map(|()| text.0)
}

fn itanium(symbol: &str) -> Option<String> {
    let (mut text, options) = (Bounded(String::new()), cpp_demangle::DemangleOptions::new());
    cpp_demangle::Symbol::new(symbol).ok()?.structured_demangle(&mut text, &options).ok()?;
    Some(text.0)
}

/// A thread that demangles C++ names. It cannot be interrupted, but it can be left behind: once it
/// has used up its time, long names stay mangled for the rest of the run.
struct Worker {
    questions: Sender<String>,
    answers: Receiver<Option<String>>,
    time_left: Duration,
}

impl Worker {
    /// Both are far more than sound names need, even on a busy machine.
    const TIME_AT_START: Duration = Duration::from_secs(1);
    const TIME_FOR_EACH: Duration = Duration::from_millis(5);

    fn start() -> Option<Self> {
        let ((questions, asked), (reply, answers)) = (mpsc::channel::<String>(), mpsc::channel());
        let serve = move || asked.iter().try_for_each(|symbol| reply.send(itanium(&symbol)));
        thread::Builder::new().spawn(serve).ok()?;
        Some(Self { questions, answers, time_left: Self::TIME_AT_START })
    }

    fn ask(&mut self, symbol: &str) -> Result<Option<String>, mpsc::RecvTimeoutError> {
        let asked_at = Instant::now();
        _ = self.questions.send(symbol.into());
        let answer = self.answers.recv_timeout(self.time_left + Self::TIME_FOR_EACH);
        let time_left = (self.time_left + Self::TIME_FOR_EACH).saturating_sub(asked_at.elapsed());
        self.time_left = time_left.min(Self::TIME_AT_START);
        answer
    }
}

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > MAX_LENGTH {
            return Err(fmt::Error);
        }
        self.0.write_str(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rust_and_cpp_are_demangled_and_c_is_not() {
        let demangled = |symbol: &str| demangle(symbol.as_bytes());
        assert_eq!(demangled("_ZN5shape4areaEii").unwrap(), "shape::area(int, int)");
        assert_eq!(demangled("_ZN5tally4main17h0123456789abcdefE").unwrap(), "tally::main");
        assert_eq!(demangled("_RNvCs1234_5tally4main").unwrap(), "tally::main");
        let long = demangled("_ZN8geometry7polygon14signed_area_ofEPKdm").unwrap();
        assert_eq!(long, "geometry::polygon::signed_area_of(double const*, unsigned long)");
        assert_eq!(["i", "_start", "_Z"].map(demangled), [None, None, None]);
    }

    #[test]
    fn a_stem_loses_hashes_and_numbers_but_not_words() {
        let stem = |symbol: &str| stem(symbol.as_bytes());
        assert_eq!(stem("_ZN5tally4main17h0123456789abcdefE.llvm.42"), "tally::main");
        assert_eq!(["f.__uniq.12.llvm.3", "f.7", "f.cold.1"].map(stem), ["f", "f", "f.cold"]);
    }
}
