//! The options of a command: where each ends, which can go, and which say where output goes.

use std::ffi::OsString;
use std::ops::Range;
use std::path::Path;

use crate::{Command, Tool, find_program};

/// Options that hand the next word on to another program, even if it starts with a dash.
const FORWARDERS: [&str; 6] =
    ["mllvm", "Xclang", "Xlinker", "Xassembler", "Xpreprocessor", "target-feature"];

/// Options whose value is a file that is written.
const OUTPUTS: [&str; 6] =
    ["o", "output", "MF", "dependency-file", "pass-remarks-output", "split-dwarf-output"];

/// Options that say which output there is, and so where it goes.
const MODES: [&str; 8] =
    ["c", "S", "E", "fsyntax-only", "emit-llvm", "emit-obj", "disable-output", "filetype"];

/// An option, with its value if it has one.
pub(crate) struct Flag {
    /// Without its dashes.
    pub name: String,
    pub value: Option<String>,
    /// Its places among the arguments.
    words: Range<usize>,
}

impl Flag {
    /// Whether it says which output there is, or where that goes.
    pub fn is_about_output(&self) -> bool {
        self.names_output() || MODES.contains(&&*self.name)
    }

    fn names_output(&self) -> bool {
        OUTPUTS.contains(&&*self.name)
    }

    /// The same for a program that we do not know.
    fn may_be_about_output(&self) -> bool {
        self.is_about_output()
            || regex!(r"(^|-)(out(put|dir|file)?|dest|emit)(-|$)").is_match(&self.name)
    }
}

impl Command {
    /// The tool that it starts itself, whose options are known.
    pub fn own_tool(&self) -> Option<Tool> {
        Tool::find(&self.program).filter(|it| it.is_clang() || ["opt", "llc"].contains(&it.name()))
    }

    /// Its options. A plain word after one is taken for its value.
    pub(crate) fn flags(&self) -> Vec<Flag> {
        let is_clang = self.own_tool().is_some_and(|it| it.is_clang());
        let words: Vec<_> = self.arguments.iter().map(|it| it.to_string_lossy()).collect();
        let mut rest = words.iter().enumerate().take_while(|(_, word)| *word != "--").peekable();
        let is_option = |word: &str| word.len() > 1 && word.starts_with('-');
        let mut flags = Vec::new();
        while let Some((at, word)) = rest.find(|(_, word)| is_option(word)) {
            let text = word.trim_start_matches('-');
            // Clang also takes `-ofile`.
            let joined = regex!(r"^-o[^=]*[./]").is_match(word).then(|| text.split_at(1));
            let (name, value, length) = match joined.or(text.split_once('=')) {
                Some((name, value)) => (name, Some(value), 1),
                None if is_clang && MODES.contains(&text) => (text, None, 1),
                None => {
                    let is_value = |next: &str| FORWARDERS.contains(&text) || !is_option(next);
                    let next = rest.next_if(|(_, next)| *next != "{}" && is_value(next));
                    (text, next.map(|(_, it)| &**it), 1 + usize::from(next.is_some()))
                }
            };
            flags.push(Flag {
                name: name.into(),
                value: value.map(String::from),
                words: at..at + length,
            });
        }
        flags
    }

    /// The value of the last option that is called `name`.
    pub(crate) fn value(&self, name: &str) -> Option<String> {
        self.flags().into_iter().rfind(|it| it.name == name)?.value
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.flags().iter().any(|it| it.name == name)
    }

    pub(crate) fn without(&self, mut goes: impl FnMut(&Flag) -> bool) -> Self {
        let gone: Vec<_> = self.flags().into_iter().filter(|it| goes(it)).collect();
        let mut command = self.clone();
        gone.into_iter().rev().for_each(|it| drop(command.arguments.drain(it.words)));
        command
    }

    /// With these words before its other arguments, but after clang's `-cc1`.
    pub(crate) fn with(mut self, words: &[&str]) -> Self {
        let at = usize::from(self.is_cc1());
        self.arguments.splice(at..at, words.iter().map(OsString::from));
        self
    }

    /// The options that may be dropped.
    fn spare_flags(&self) -> Vec<Flag> {
        let is_known = self.own_tool().is_some();
        let is_discarded = self.value("o").is_some_and(|it| it == "/dev/null");
        // Without its script, as in `sh -c '...'` or `python3 -u a.py`, a shell would run the module.
        let may_be_code = |flag: &Flag| {
            let word = &self.arguments[flag.words.end - 1];
            let is_program = Path::new(word).is_file() || find_program(word).is_some();
            is_program || word.to_string_lossy().contains(char::is_whitespace)
        };
        let mut flags = self.flags();
        flags.retain(|flag| {
            let has_candidate = flag.value.as_ref().is_some_and(|it| it.contains("{}"));
            let is_needed = has_candidate || flag.name == "cc1" || !is_known && may_be_code(flag);
            let is_moot = flag.name == "filetype" && is_discarded;
            !is_needed && (is_moot || !flag.may_be_about_output())
        });
        flags
    }

    /// How many of its options may be dropped. One that says where output goes may not.
    pub fn spare_options(&self) -> usize {
        self.spare_flags().len()
    }

    /// Without those of its spare options whose positions are in `range`.
    pub fn without_options(&self, range: Range<usize>) -> Self {
        let gone = &self.spare_flags()[range];
        self.without(|flag| gone.iter().any(|it| it.words == flag.words))
    }

    /// The same command, but if it is a tool whose options are known, it writes to `folder`.
    pub(crate) fn writing_to(&self, folder: &Path) -> Self {
        let Some(tool) = self.own_tool() else { return self.clone() };
        let mut command = self.clone();
        for flag in self.flags().iter().filter(|it| it.names_output()) {
            let is_file = |it: &&str| *it != "-" && !it.starts_with("/dev/") && !it.contains("{}");
            let Some(file) = flag.value.as_deref().filter(is_file) else { continue };
            let word = &mut command.arguments[flag.words.end - 1];
            let mut moved =
                OsString::from(word.to_string_lossy().strip_suffix(file).unwrap_or_default());
            moved.push(
                folder
                    .join("output")
                    .with_extension(Path::new(file).extension().unwrap_or_default()),
            );
            *word = moved;
        }
        // The others write beside their input, or to standard output.
        let writes_here = tool.is_clang() && !self.is_cc1();
        if writes_here
            && !["o", "output", "E", "fsyntax-only", "version"].iter().any(|it| self.has(it))
        {
            command.arguments.splice(0..0, ["-o".into(), folder.join("output").into()]);
        }
        command
    }
}
