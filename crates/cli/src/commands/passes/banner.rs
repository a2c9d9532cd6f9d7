//! The line that announces a dump: `*** IR Dump After SROAPass on main ***`.

use serde::Serialize;

/// When a dump was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum When {
    Before,
    After,
}

#[derive(Clone)]
pub struct Banner {
    pub when: When,
    pub pass: String,
    /// What the pass ran on, if that may be one function or a loop in it. Up to LLVM 18 a loop is
    /// named by its header alone, which looks the same.
    pub function: Option<String>,
    /// Whether the pass did away with what it ran on, such as a loop.
    pub is_invalidated: bool,
}

/// What `line` says between its stars, and after them, if it is one of LLVM's announcements.
pub fn announcement(line: &[u8]) -> Option<(String, String)> {
    let line = line.strip_prefix(b"; ").or(line.strip_prefix(b"# ")).unwrap_or(line);
    let text = String::from_utf8_lossy(line.strip_prefix(b"*** IR ")?);
    text.rsplit_once(" ***").map(|(text, suffix)| (text.into(), suffix.into()))
}

impl Banner {
    /// Reads an announcement, unless it is of a pass that changed nothing or is not to be shown.
    pub fn parse(text: &str, suffix: &str) -> Option<Self> {
        if let Some(pass) = between(text, "Pass ", " invalidated") {
            let banner =
                Self { when: When::After, pass: pass.into(), function: None, is_invalidated: true };
            return Some(banner)
                .filter(|_| !pass.contains("PassManager") && !pass.contains("Adaptor"));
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
            _ => (text, between(suffix, " (function: ", ")")),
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
        let (text, suffix) = announcement(line.as_bytes())?;
        Banner::parse(&text, &suffix).map(|banner| (banner.pass, banner.function))
    }

    #[test]
    fn the_pass_and_the_function_are_told_apart() {
        for (line, pass, function) in [
            ("; *** IR Dump After A<B, C> on [module] ***", "A<B, C>", None),
            ("*** IR Dump Before A on f on g ***", "A", Some("f on g")),
            ("*** IR Dump After A on (f) ***", "A", Some("f")),
            ("*** IR Dump After A on (f, g) ***", "A", None),
            ("*** IR Dump After A on loop %l in function f ***", "A", Some("f")),
            ("*** IR Dump After Act on it (act) *** (function: f)", "Act on it (act)", Some("f")),
            ("# *** IR Dump After Act (act) ***:", "Act (act)", None),
        ] {
            assert_eq!(parse(line), Some((pass.into(), function.map(String::from))), "{line}");
        }
        assert_eq!(parse("*** IR Dump After A on f omitted because no change ***"), None);
        assert_eq!(parse("*** IR Pass A on f ignored ***"), None);
        assert_eq!(parse("@s = constant [20 x i8] c\"*** IR Dump After A ***\""), None);
    }
}
