//! The LLVM releases whose reader and score are modelled.

use std::fmt;
use std::str::FromStr;

use crate::Version;

named_enum! {
    /// Which llvm-reduce to agree with. Later releases compare greater.
    #[derive(Default)]
    pub enum Release {
        /// Reads as LLVM 16, and scores by the formula as it was first committed.
        Original = "original",
        Llvm16 = "16",
        Llvm17 = "17",
        Llvm18 = "18",
        Llvm19 = "19",
        Llvm20 = "20",
        Llvm21 = "21",
        /// The default, for a module that was not written for a later release.
        #[default]
        Llvm22 = "22",
        Llvm23 = "23",
    }
}

impl Release {
    /// The releases after the default, oldest first: those that a module can ask to be read as.
    #[doc(hidden)]
    pub const AFTER_DEFAULT: &[Self] = Self::ALL.split_at(Self::Llvm22 as usize + 1).1;

    /// The major version of the LLVM that reads the module.
    #[inline]
    pub const fn major(self) -> u32 {
        self.version().major()
    }

    /// The same as the tables and the rules compare it. Not a stable interface.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn version(self) -> Version {
        Version::ALL[(self as usize).saturating_sub(Self::Llvm16 as usize)]
    }
}

impl FromStr for Release {
    type Err = ParseReleaseError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.iter().copied().find(|release| release.name() == name).ok_or(ParseReleaseError)
    }
}

/// The text is not the name of a [`Release`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseReleaseError;

impl fmt::Display for ParseReleaseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = Release::ALL.iter().map(|release| release.name()).collect();
        write!(f, "expected one of {}", names.join(", "))
    }
}

impl std::error::Error for ParseReleaseError {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_is_named_after_its_major_version() {
        for release in &Release::ALL[1..] {
            assert_eq!(release.major().to_string().parse(), Ok(*release));
        }
        assert_eq!("original".parse::<Release>().map(Release::major), Ok(16));
        assert_eq!("15".parse::<Release>(), Err(ParseReleaseError));
    }
}
