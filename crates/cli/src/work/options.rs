//! The options that say how to read a module.

use clap::builder::{FalseyValueParser, PossibleValuesParser, TypedValueParser};
use irscore::{Level, Options, Release};

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Reading {
    /// Read and score as this release's llvm-reduce does [default: 22, or a later one that the
    /// module was written for]
    #[arg(long, env = unless_empty("IRSCORE_LLVM"), hide_env_values = true, value_name = "RELEASE")]
    #[arg(value_parser = release(), display_order = 90)]
    pub llvm: Option<Release>,

    /// Refuse an input whose score would not be exact
    #[arg(long, display_order = 91)]
    pub strict: bool,

    /// Refuse a module that LLVM's verifier refuses
    #[arg(long, env = "IRSCORE_VERIFY", hide_env_values = true, display_order = 92)]
    #[arg(value_parser = FalseyValueParser::new())]
    pub verify: bool,

    /// Read a pasted or dumped piece of a module, and make up or drop what it lacks
    #[arg(long, display_order = 93)]
    pub incomplete: bool,

    /// What the input is, where its content does not tell
    #[arg(long, value_name = "FORMAT", display_order = 94)]
    pub input_format: Option<InputFormat>,

    /// Use at most N threads [default: one for each core]
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true, display_order = 95)]
    pub threads: usize,

    /// How much of the module to keep.
    #[arg(skip = Level::Summary)]
    pub level: Level,

    /// Whether to record where each instruction and operand is written.
    #[arg(skip)]
    pub code_spans: bool,

    /// Whether the process exits after this module, which frees it faster than dropping does.
    #[arg(skip)]
    pub is_last: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum InputFormat {
    Ll,
    Bc,
    Mir,
}

/// An environment variable that is empty counts as unset.
fn unless_empty(variable: &'static str) -> Option<&'static str> {
    std::env::var_os(variable).is_none_or(|value| !value.is_empty()).then_some(variable)
}

fn release() -> impl TypedValueParser<Value = Release> {
    PossibleValuesParser::new(Release::ALL.iter().map(|release| release.name()))
        .try_map(|name| name.parse::<Release>())
}

impl Reading {
    /// The same, with `release` unless one was chosen.
    pub fn or_release(&self, release: Option<Release>) -> Self {
        Self { llvm: self.llvm.or(release), ..self.clone() }
    }

    /// The library's options.
    pub fn options(&self) -> Options {
        let options = self
            .llvm
            .map(|it| Options::new().release(it))
            .unwrap_or_default()
            .strict(self.strict)
            .incomplete(self.incomplete);
        let level = if self.verify { Level::Full } else { self.level };
        options.level(level).threads(self.threads).code_spans(self.code_spans)
    }
}
