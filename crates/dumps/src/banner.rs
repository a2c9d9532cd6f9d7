//! The line that announces a dump: `*** IR Dump After SROAPass on main ***`.

/// When a dump was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// Before its pass ran.
    Before,
    /// After its pass ran, or at the start.
    After,
}

impl When {
    /// `before` or `after`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Before => "before",
            Self::After => "after",
        }
    }
}

/// What the line above a dump says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Banner {
    /// Whether the pass has run.
    pub when: When,
    /// The pass, as LLVM spells it.
    pub pass: String,
    /// What the pass ran on, if that may be one function or a loop in it. Up to LLVM 18 a loop is
    /// named by its header alone, which looks the same.
    pub function: Option<String>,
    /// Whether the pass removed what it ran on, such as a loop.
    pub is_invalidated: bool,
}

/// What follows `IR` in `line`, with single spaces, if that is one of LLVM's announcements.
///
/// A banner that is missed gets the wrong pass charged. So one counts even if it has lost its
/// stars, or follows other output on its line.
pub(crate) fn announcement(line: &[u8]) -> Option<String> {
    let words = |at: usize| line[at..].split(u8::is_ascii_whitespace).filter(|it| !it.is_empty());
    let is_opening = |&at: &usize| {
        let mut words = words(at);
        match [words.next(), words.next(), words.next()].map(Option::unwrap_or_default) {
            [b"IR", b"Dump", b"Before" | b"After" | b"At"] => true,
            [b"IR", b"Pass" | b"Deleted", _] => line[..at].trim_ascii_end().ends_with(b"*"),
            _ => false,
        }
    };
    let starts_word = |&at: &usize| matches!(line[at..], [b'I', b'R', b' ' | b'\t', ..]);
    let at = memchr::memchr_iter(b'I', line).filter(starts_word).find(is_opening)?;
    // The same words may stand in one of the module's strings.
    let is_quoted = line[..at].contains(&b'"');
    (!is_quoted).then(|| Vec::from_iter(words(at).skip(1).map(String::from_utf8_lossy)).join(" "))
}

impl Banner {
    /// Reads an announcement, unless it is of a pass that changed nothing or is not to be shown.
    pub(crate) fn parse(announcement: &str) -> Option<Self> {
        let (text, after_stars) = announcement
            .rsplit_once(" ***")
            .unwrap_or_else(|| (announcement.trim_end_matches([' ', '*']), ""));
        if let Some(pass) = between(text, "Pass ", " invalidated") {
            let is_manager = pass.contains("PassManager") || pass.contains("Adaptor");
            let (when, pass) = (When::After, pass.into());
            return (!is_manager).then_some(Self {
                when,
                pass,
                function: None,
                is_invalidated: true,
            });
        }
        let (when, text) = match text.strip_prefix("Dump ")?.split_once(' ')? {
            ("At", "Start") => (When::After, "At Start"),
            ("Before", text) => (When::Before, text),
            ("After", text) => (When::After, text),
            _ => return None,
        };
        if text.ends_with(" omitted because no change") || text.ends_with(" filtered out") {
            return None;
        }
        let invalidated = text.strip_suffix(" (invalidated)");
        let (text, is_invalidated) = (invalidated.unwrap_or(text), invalidated.is_some());
        let (pass, function) = match text.split_once(" on ") {
            Some((pass, "[module]")) => (pass, None),
            Some((pass, unit)) if let Some(call_graph_cycle) = between(unit, "(", ")") => {
                (pass, Some(call_graph_cycle).filter(|names| !names.contains(", ")))
            }
            // The code generator's passes have a sentence for a name, and then an option.
            Some((pass, unit)) if !unit.ends_with(')') => {
                (pass, Some(unit.split_once(" in function ").map_or(unit, |(_, name)| name)))
            }
            _ => (text, between(after_stars, " (function: ", ")")),
        };
        Some(Self { when, pass: pass.into(), function: function.map(String::from), is_invalidated })
    }
}

fn between<'t>(text: &'t str, open: &str, close: &str) -> Option<&'t str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Option<(String, Option<String>)> {
        Banner::parse(&announcement(line.as_bytes())?).map(|banner| (banner.pass, banner.function))
    }

    #[test]
    fn the_pass_and_the_function_are_told_apart() {
        for (line, pass, function) in [
            ("; *** IR Dump After A<B, C> on [module] ***", "A<B, C>", None),
            ("*** IR Dump Before A on f on g ***", "A", Some("f on g")),
            ("*** IR Dump After A<const B *> on f ***", "A<const B *>", Some("f")),
            ("*** IR Dump After A on (f) ***", "A", Some("f")),
            ("*** IR Dump After A on (f, g) ***", "A", None),
            ("*** IR Dump After A on loop %l in function f ***", "A", Some("f")),
            ("*** IR Dump After Act on it (act) *** (function: f)", "Act on it (act)", Some("f")),
            ("# *** IR Dump After Act (act) ***:", "Act (act)", None),
            ("* IR  Dump\tAfter A on f *", "A", Some("f")),
            ("IR Dump After A on f", "A", Some("f")),
        ] {
            assert_eq!(parse(line), Some((pass.into(), function.map(String::from))), "{line}");
        }
        assert_eq!(parse("*** IR Dump After A on f omitted because no change ***"), None);
        assert_eq!(parse("*** IR Pass A on f ignored ***"), None);
        assert_eq!(parse("@s = constant [20 x i8] c\"*** IR Dump After A ***\""), None);
    }
}
