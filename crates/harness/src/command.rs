//! A command line with a place for the candidate.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::{Tool, find_program, shell};

/// How the candidate reaches the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Delivery {
    /// Its path replaces each `{}`, or else goes last.
    Braces,
    Last,
    Stdin,
}

/// A program and its arguments, to be run on one candidate after another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    pub(crate) program: OsString,
    pub(crate) arguments: Vec<OsString>,
    delivery: Delivery,
}

impl Command {
    /// A command in which `{}` stands for the candidate. Without one, its path goes last.
    pub fn new(
        program: impl Into<OsString>,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        let arguments = arguments.into_iter().map(Into::into).collect();
        Self { program: program.into(), arguments, delivery: Delivery::Braces }
    }

    /// A test as llvm-reduce runs it: the path always goes last, and a bare name is a file in the
    /// current folder before it is one on the path.
    pub fn script(program: &Path, arguments: &[OsString]) -> Self {
        let is_here = program.parent() == Some("".as_ref()) && program.is_file();
        let program = if is_here { Path::new(".").join(program) } else { program.into() };
        Self { delivery: Delivery::Last, ..Self::new(program, arguments) }
    }

    /// A command that reads the candidate from its standard input.
    pub fn filter(program: impl Into<OsString>, arguments: &[&str]) -> Self {
        Self { delivery: Delivery::Stdin, ..Self::new(program, arguments) }
    }

    /// This command on the file at `path`, whatever the candidate is.
    pub fn on_file(&self, path: &Path) -> Self {
        Self { delivery: Delivery::Stdin, ..Self::new(&self.program, &self.words_for(path)[1..]) }
    }

    /// With the candidate in place of each argument for which `is_input` is true.
    pub fn with_candidate_for(mut self, is_input: impl Fn(&Path) -> bool) -> Self {
        // A crash report's script also has the source's name as the value of this option.
        self = self.without(|it| it.name == "main-file-name");
        let inputs = self.arguments.iter_mut().filter(|it| is_input(it.as_ref()));
        inputs.for_each(|it| *it = "{}".into());
        self
    }

    /// The command as it would follow `RUN:` in a test for lit.
    pub fn run_line(&self) -> String {
        let program = self.own_tool().map_or(self.program.clone(), |it| it.name().into());
        let arguments = self.arguments.iter().map(|it| it.to_string_lossy().replace('%', "%%"));
        let command = Self { delivery: self.delivery, ..Self::new(program, arguments) };
        shell::join(&command.words_for("%s".as_ref()))
    }

    pub(crate) fn reads_stdin(&self) -> bool {
        self.delivery == Delivery::Stdin
    }

    /// The program, and then its arguments as they were given.
    pub fn words(&self) -> impl Iterator<Item = &OsString> {
        std::iter::once(&self.program).chain(&self.arguments)
    }

    /// The command line for the candidate at `path`.
    pub fn words_for(&self, path: &Path) -> Vec<OsString> {
        let is_like_option = path.as_os_str().as_encoded_bytes().starts_with(b"-");
        let path = if is_like_option { Path::new(".").join(path) } else { path.into() };
        let mut words: Vec<_> = self.words().cloned().collect();
        let mut is_placed = self.reads_stdin();
        for (position, word) in self.words().enumerate() {
            let Some(text) = word.to_str().filter(|it| it.contains("{}")) else { continue };
            if self.delivery == Delivery::Braces {
                words[position] = fill_in(text, path.as_os_str(), is_script(&words[..position]));
                is_placed = true;
            }
        }
        words.extend((!is_placed).then(|| path.into()));
        words
    }

    /// The first of LLVM's tools that it names, as in `timeout 5 llc`.
    pub fn tool(&self) -> Option<Tool> {
        self.words().find_map(Tool::find)
    }

    /// The files that it may read: its program, and whatever in an argument could be a path.
    pub fn paths(&self) -> Vec<PathBuf> {
        let is_separator = |it: char| it.is_whitespace() || "=@,;<>|&()'\"".contains(it);
        let texts = self.arguments.iter().filter_map(|it| it.to_str());
        let pieces = texts.flat_map(|it| it.split(is_separator)).map(PathBuf::from);
        let whole = self.arguments.iter().map(PathBuf::from);
        find_program(&self.program).into_iter().chain(whole).chain(pieces).collect()
    }
}

/// Whether the word after `words` is the script of a shell, as in `sh -c`.
fn is_script(words: &[OsString]) -> bool {
    let matches =
        |pattern: &regex_lite::Regex, it: &OsString| pattern.is_match(&it.to_string_lossy());
    words.split_last().is_some_and(|(option, before)| {
        matches(regex!("^-[a-z]*c[a-z]*$"), option)
            && before.iter().any(|it| matches(regex!("(^|/)(a|ba|da|k|z)?sh$"), it))
    })
}

fn fill_in(word: &str, path: &OsStr, is_script: bool) -> OsString {
    let quoted = shell::quote(path);
    if is_script && path != &*quoted {
        let places = regex!(r#""\{\}"|'\{\}'|\{\}"#);
        return places.replace_all(word, regex_lite::NoExpand(&quoted)).into_owned().into();
    }
    word.split("{}").map(OsString::from).collect::<Vec<_>>().join(path)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_path_stays_one_word_that_is_no_option() {
        let words = |command: Command, path: &str| command.words_for(path.as_ref());
        assert_eq!(words(Command::new("llc", ["-O2"]), "-a.ll"), ["llc", "-O2", "./-a.ll"]);
        assert_eq!(words(Command::new("cc", ["-c", "{}"]), "a b"), ["cc", "-c", "a b"]);
        let script = Command::script("./t".as_ref(), &["{}".into()]);
        assert_eq!(words(script, "a"), ["./t", "{}", "a"]);
        let shell = Command::new("/bin/sh", ["-ec", r#"opt {} | diff - "{}""#]);
        assert_eq!(words(shell, "a;$0")[2], "opt 'a;$0' | diff - 'a;$0'");
    }
}
