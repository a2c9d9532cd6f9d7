//! Phrases that text reports share.

use std::cmp::Ordering;

use irscore::Release;

use crate::rows::Language;

/// How text reports name a release. A log can name one that this build does not know.
pub fn release_title(name: &str) -> String {
    match name.parse::<u32>() {
        Ok(major) => format!("LLVM {major}"),
        Err(_) if name == Release::Original.name() => "LLVM's original formula".into(),
        Err(_) => "an unknown release".into(),
    }
}

/// Whose score it is, as in "total by ...".
pub fn scale(release: &str, language: Language) -> String {
    let of = if language == Language::Mir { " for MIR" } else { "" };
    format!("{}{of}", release_title(release))
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A change in score.
pub fn verdict(before: u64, after: u64) -> String {
    match after.cmp(&before) {
        Ordering::Less => format!("{} simpler", percent(before - after, before)),
        Ordering::Equal => "same score".into(),
        Ordering::Greater if before == 0 => "more complex".into(),
        Ordering::Greater => format!("{} more complex", percent(after - before, before)),
    }
}

/// A percentage to one decimal, which rounds to 0 or 100 only if it is that exactly.
pub fn percent(part: u64, whole: u64) -> String {
    match 100.0 * part as f64 / whole as f64 {
        share if 0.0 < share && share < 0.05 => "<0.1%".into(),
        share if (99.95..100.0).contains(&share) => ">99.9%".into(),
        share => format!("{share:.1}%"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_all_or_nothing_reads_as_that() {
        let shares = [0, 1, 3333, 9999, 10_000].map(|part| percent(part, 10_000));
        assert_eq!(shares, ["0.0%", "<0.1%", "33.3%", ">99.9%", "100.0%"]);
    }
}
