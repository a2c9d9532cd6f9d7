//! Where a tool was when it failed: the pass, and the frames of its backtrace.

use std::fmt;

/// LLVM prints at most 256 frames, so this many mean that the stack has overflowed.
const OVERFLOW: usize = 250;

/// How many frames a signal handler may have above the C library's.
const HANDLER: usize = 6;

/// A function on the stack.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Frame {
    /// Its name, without the parameters.
    Named(String),
    /// The file that it is in, and the low bits of its address. The loader moves only whole pages.
    Unnamed(String, u16),
}

impl Frame {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Named(name) => Some(name),
            Self::Unnamed(..) => None,
        }
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => f.write_str(name),
            Self::Unnamed(file, low) => write!(f, "{file}, at an address that ends in {low:03x}"),
        }
    }
}

/// The innermost pass, without its parameters or the passes in it.
pub fn pass(lines: &[&str]) -> Option<String> {
    let last = |mark: &str, pattern: &regex_lite::Regex| {
        let mut marked = lines.iter().rev().filter(|it| it.contains(mark));
        marked
            .find_map(|line| Some(pattern.captures(line)?.iter().flatten().last()?.as_str().into()))
    };
    last("found after pass", regex!(r#"found after pass "?([^",]+)"#))
        .or_else(|| last("Running pass", regex!(r#"Running pass (?:'([^']+)'|"([^"<(]+))"#)))
}

/// The frames of the first backtrace, from the one that failed down.
pub fn frames(lines: &[&str]) -> Vec<Frame> {
    // Rustc finds a recursion itself, and prints it once.
    let cycle = lines.iter().position(|it| it.starts_with("### cycle encountered"));
    let marked = lines[cycle.unwrap_or(0)..].iter().filter(|it| it.contains("0x"));
    let stack: Vec<_> = marked.filter_map(|it| Line::read(it)).take(OVERFLOW).collect();
    if cycle.is_some() || stack.len() == OVERFLOW {
        // The top is wherever the room ran out. The deep frames are the recursion itself.
        let deep = if cycle.is_some() { &stack } else { &stack[OVERFLOW / 2..] };
        return Vec::from_iter(deep.iter().map(Line::frame).min());
    }
    let has_handler = stack.first().is_some_and(|it| !it.is_sanitizers);
    let handler = stack.iter().take(HANDLER).position(Line::is_system).filter(|_| has_handler);
    let below = stack[handler.unwrap_or(0)..].iter();
    below.filter(|it| !it.is_system() && !it.is_machinery()).map(Line::frame).collect()
}

/// The last lines of `output` `before` its backtrace or its end, and the top `frames` of that.
pub fn excerpt(output: &str, before: usize, frames: usize) -> Vec<&str> {
    let is_noise =
        |line: &str| line.starts_with("PLEASE submit") || line.contains("without symbol names");
    let lines: Vec<_> = output.trim_end().lines().filter(|it| !is_noise(it)).collect();
    let is_frame = |line: &&str| line.contains("0x") && Line::read(line).is_some();
    let top = lines.iter().position(is_frame).unwrap_or(lines.len());
    lines[top.saturating_sub(before)..lines.len().min(top + frames)].to_vec()
}

/// A line of a backtrace.
struct Line<'l> {
    name: &'l str,
    file: &'l str,
    address: &'l str,
    is_sanitizers: bool,
}

impl<'l> Line<'l> {
    fn read(line: &'l str) -> Option<Self> {
        let forms = [
            // LLVM's without a symbolizer. At an offset of 0, the name is the next function's.
            regex!(
                r"^\d+ +(?<file>\S+) +0x(?<address>[0-9a-f]{8,})(?: .* \+ 0| (?<name>.*) \+ \d+)? *$"
            ),
            // LLVM's with a symbolizer, and the sanitizers'.
            regex!(
                r"^ *#\d+ 0x(?<address>[0-9a-f]+) (?<in>in )?(?<name>.*?) *(?:\((?<file>\S+)\+0x\w+\).*| \S+:\d+)?$"
            ),
            // glibc's, which rustc prints.
            regex!(r"^(?<file>\S+)\((?<name>[^+]*)\+0x\w+\) ?\[0x(?<address>[0-9a-f]+)\]$"),
        ];
        let found = forms.iter().find_map(|form| form.captures(line))?;
        let part = |name| found.name(name).map_or("", |it| it.as_str());
        Some(Self {
            name: part("name"),
            file: part("file").rsplit(['/', '\\']).next()?,
            address: part("address"),
            is_sanitizers: found.name("in").is_some(),
        })
    }

    fn is_system(&self) -> bool {
        regex!(r"^(lib(c|pthread|stdc\+\+|c\+\+(abi)?|gcc_s)[.-]|libsystem_|ld-|linux-vdso)")
            .is_match(self.file)
            || regex!(r"^(__|_sigtramp|(raise|abort|gsignal|pthread_kill)$)").is_match(self.name)
    }

    /// Whether it only reports a failure.
    fn is_machinery(&self) -> bool {
        regex!(
            "PrintStackTrace|SignalHandler|CrashRecovery|report_fatal_error|llvm_unreachable_internal"
        )
        .is_match(self.name)
    }

    fn frame(&self) -> Frame {
        let name = self.name.replace("(anonymous namespace)::", "");
        match name.split('(').next().unwrap_or_default() {
            "" => {
                let low = &self.address[self.address.len().saturating_sub(3)..];
                Frame::Unnamed(self.file.into(), u16::from_str_radix(low, 16).unwrap_or_default())
            }
            name => Frame::Named(name.into()),
        }
    }
}
