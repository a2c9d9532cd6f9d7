//! The options that do nothing in some uses of a command, which then warns of them.

use std::fmt;

use clap::ValueEnum;

/// An option. `NoDemangle` is `--no-demangle`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Flag {
    Best,
    BigBlock,
    Changed,
    Fine,
    Format,
    Function,
    Glob,
    Incomplete,
    InputFormat,
    Llvm,
    ManyArguments,
    MediumBlock,
    NoDemangle,
    Sort,
    Stats,
    Strict,
    Threads,
    Top,
    Verify,
}

impl Flag {
    /// Those that say how to read a module.
    pub const READING: &[Self] = &[
        Self::Llvm,
        Self::Strict,
        Self::Verify,
        Self::Incomplete,
        Self::InputFormat,
        Self::Threads,
    ];
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--{}", self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn each_is_an_option_of_some_command() {
        let mut root = crate::arguments::Arguments::command();
        root.build();
        let options = root.get_subcommands().flat_map(clap::Command::get_arguments);
        let spellings: Vec<_> = options.map(ToString::to_string).collect();
        for flag in Flag::value_variants().iter().map(Flag::to_string) {
            assert!(spellings.iter().any(|it| it.split(' ').next() == Some(&flag)), "{flag}");
        }
    }
}
