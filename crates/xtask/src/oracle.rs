//! Asks released LLVM binaries, through `oracle/llvm-score`.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use irscore_ir::Version;

use crate::project;

/// The newest release that the oracle can install.
pub const NEWEST: u8 = Version::NEWEST.major() as u8;
/// Every release that the oracle can install.
pub const RELEASES: RangeInclusive<u8> = Version::OLDEST.major() as u8..=NEWEST;

/// What LLVM makes of one file.
#[derive(Debug, PartialEq)]
pub enum Answer {
    /// The module's score, and its functions in module order.
    Scored(u64, Vec<Function>),
    /// The parser refused the file.
    Syntax,
    /// The verifier refused the file, or LLVM crashed on it.
    Invalid,
}

/// One function's score.
#[derive(Debug, PartialEq)]
pub struct Function {
    /// Without `@`, with LLVM's `\XX` escapes, and empty for an unnamed function.
    pub name: String,
    pub score: u64,
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scored(score, _) => score.fmt(f),
            Self::Syntax => f.write_str("syntax"),
            Self::Invalid => f.write_str("invalid"),
        }
    }
}

/// Reads a release's number from the command line.
pub fn parse_release(text: &str) -> Result<u8> {
    let release = text.parse().ok().filter(|release| RELEASES.contains(release));
    release.with_context(|| format!("expected a release from {} to {NEWEST}", RELEASES.start()))
}

/// The folder with a release's `bin`, `include` and `lib`.
pub fn prefix(release: u8) -> Result<PathBuf> {
    Ok(project::stdout(command(release).arg("--prefix"))?.trim_end().into())
}

/// The text of one of a release's headers, such as `IR/Attributes.td`.
pub fn header(release: u8, name: &str) -> Result<String> {
    let path = prefix(release)?.join("include/llvm").join(name);
    std::fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
}

/// Scores files in one run of the oracle, and returns an answer for each.
pub fn score(release: u8, files: &[PathBuf]) -> Result<Vec<Answer>> {
    read_answers(&project::stdout(command(release).arg("--functions").args(files))?, files)
}

/// The same for modules that are no files. Gives each release's answers, oldest release first.
pub fn score_everywhere(modules: &[String]) -> Result<Vec<Vec<Answer>>> {
    let folder = project::path("target/xtask/modules");
    std::fs::create_dir_all(&folder)?;
    let files: Vec<_> = (0..modules.len()).map(|at| folder.join(format!("{at}.ll"))).collect();
    files.iter().zip(modules).try_for_each(|(file, module)| std::fs::write(file, module))?;
    RELEASES.map(|release| score(release, &files)).collect()
}

/// A program from `oracle/`, linked to one release's libLLVM.
pub struct Program {
    path: PathBuf,
    libraries: PathBuf,
}

impl Program {
    /// Compiles `oracle/NAME.cpp`.
    pub fn build(release: u8, name: &str) -> Result<Self> {
        let prefix = prefix(release)?;
        let libraries = prefix.join("lib");
        let path = prefix.join(format!("bin/list-{name}"));
        project::stdout(
            Command::new("g++")
                .args(["-std=c++17", "-Werror=switch", "-isystem"])
                .arg(prefix.join("include"))
                .arg(project::path(&format!("crates/xtask/oracle/{name}.cpp")))
                .arg(format!("-L{}", libraries.display()))
                .arg(format!("-Wl,-rpath,{}", libraries.display()))
                // libLLVM was built against a newer libstdc++, which is found beside it at run time.
                .args(["-Wl,--allow-shlib-undefined", &format!("-lLLVM-{release}"), "-o"])
                .arg(&path),
        )?;
        Ok(Self { path, libraries })
    }

    /// A command that runs it.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.env("LD_LIBRARY_PATH", &self.libraries);
        command
    }
}

fn command(release: u8) -> Command {
    let mut command = Command::new(project::path("crates/xtask/oracle/llvm-score"));
    command.arg(release.to_string());
    command
}

fn read_answers(output: &str, files: &[PathBuf]) -> Result<Vec<Answer>> {
    let mut answers = Vec::new();
    for line in output.lines() {
        let is_next = |path: &str| files.get(answers.len()).is_some_and(|next| next == path);
        match line.split('\t').collect::<Vec<_>>()[..] {
            ["syntax", path, ..] if is_next(path) => answers.push(Answer::Syntax),
            ["invalid", path] if is_next(path) => answers.push(Answer::Invalid),
            [score, path] if is_next(path) => answers.push(Answer::Scored(score.parse()?, vec![])),
            // The parser's message may quote a name that spans lines.
            _ if answers.last() == Some(&Answer::Syntax) => {}
            ["", score, name] if let Some(Answer::Scored(_, functions)) = answers.last_mut() => {
                let name = name.strip_prefix('@').unwrap_or(name).to_owned();
                functions.push(Function { name, score: score.parse()? });
            }
            _ => bail!("unexpected line from the oracle: {line}"),
        }
    }
    ensure!(answers.len() == files.len(), "the oracle passed over a file");
    Ok(answers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_answer_is_read() {
        let files = ["a.ll", "b.ll", "c.ll"].map(PathBuf::from);
        let output = "syntax\ta.ll\t1:2: no '@x\ny'\n9\tb.ll\n\t8\t@f\ninvalid\tc.ll\n";
        let functions = vec![Function { name: "f".into(), score: 8 }];
        let expected = [Answer::Syntax, Answer::Scored(9, functions), Answer::Invalid];
        assert_eq!(read_answers(output, &files).unwrap(), expected);
        assert!(read_answers("9\ta.ll\n", &files).is_err());
    }
}
