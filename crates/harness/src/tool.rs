//! Finds LLVM's programs, and asks them for their versions.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::{Command, Error, Runner};

/// One of LLVM's programs, such as `opt` or `clang-22`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tool {
    /// As the user would write it.
    word: PathBuf,
    path: PathBuf,
    name: String,
    /// Such as `-22`.
    suffix: String,
}

/// The file that running `word` would start.
pub fn find_program(word: &OsStr) -> Option<PathBuf> {
    let mut name = word.to_owned();
    if Path::new(word).extension().is_none() {
        name.push(env::consts::EXE_SUFFIX);
    }
    if Path::new(word).components().count() > 1 {
        return Some(PathBuf::from(name)).filter(|it| it.is_file());
    }
    env::split_paths(&env::var_os("PATH")?).map(|it| it.join(&name)).find(|it| it.is_file())
}

impl Tool {
    /// The tool that `word` would start, if it has the name of one.
    pub fn find(word: impl AsRef<OsStr>) -> Option<Self> {
        let word = PathBuf::from(word.as_ref());
        let pattern = regex!(
            r"^(opt|llc|lli|clang|clang\+\+|llvm-(?:as|dis|link|lto2?))(-[\d.]+)?(?:\.exe)?$"
        );
        let parts = pattern.captures(word.file_name()?.to_str()?)?;
        let (name, suffix) = (parts[1].into(), parts.get(2).map_or("", |it| it.as_str()).into());
        Some(Self { path: find_program(word.as_os_str())?, word, name, suffix })
    }

    /// Its name without a folder or a version.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is `clang` or `clang++`.
    pub fn is_clang(&self) -> bool {
        self.name.starts_with("clang")
    }

    /// The word that starts it.
    pub fn word(&self) -> &Path {
        &self.word
    }

    /// The tool called `name` that lies beside this one, or else on the path.
    pub fn sibling(&self, name: &str) -> Option<Self> {
        let numbered = format!("{name}{}", self.suffix);
        let real = self.path.canonicalize().ok()?;
        let beside = [self.path.with_file_name(&numbered), real.with_file_name(name)];
        let beside = beside.iter().find_map(Self::find);
        let mut on_path = [&numbered, name].into_iter().filter_map(Self::find);
        let Some(beside) = beside else { return on_path.next() };
        // A bare name makes a shorter command, where it starts the same file.
        let real = beside.path.canonicalize().ok();
        on_path.rfind(|it| it.path.canonicalize().ok() == real).or(Some(beside))
    }

    /// The line of `--version` that has its version, and the major number in it.
    ///
    /// # Errors
    ///
    /// After the runner's interrupt or deadline.
    pub fn version(&self, runner: &Runner) -> Result<Option<(String, u32)>, Error> {
        let output = match runner.run(&Command::filter(&self.word, &["--version"]), "empty", b"") {
            // It only has the name of a tool.
            Err(Error::Io(..)) => return Ok(None),
            run => run?.output(),
        };
        let found = regex!(r".*(?:LLVM|clang) version (\d+).*").captures(&output);
        Ok(found.and_then(|it| Some((it[0].trim().into(), it[1].parse().ok()?))))
    }
}
