//! Generates the table of intrinsics by asking each release's libLLVM.
//!
//! # The table
//!
//! The file is searched in place, so it has no header, its lines end in LF, and
//! they are sorted bytewise by name. A line is a name without its `llvm.` prefix, then one
//! tab-separated field for each run of consecutive releases that agree on it:
//!
//! ```text
//! FIRST-LAST #LIST SIGNATURE        for example: 16-21 #6 I0(=0,=0)
//! ```
//!
//! `#LIST` is the name of another line, whose one field holds the attributes that LLVM gives the
//! intrinsic: those of the function, the result and each parameter, with `;` between positions and
//! spaces between attributes. A number follows `=`, packed as in LLVM 22's bitcode, and so do the
//! bounds of a range: `nounwind memory=0;range=-1,2;;immarg`.
//!
//! `SIGNATURE` is `RESULT(PARAMETER,PARAMETER)`, without spaces, and with `...` as the last
//! parameter if it is variadic.
//!
//! | Fixed type | Meaning |
//! |---|---|
//! | `v`, `m`, `t` | `void`, `metadata`, `token` |
//! | `i32` | An integer of that width |
//! | `h`, `b`, `f`, `d`, `q`, `Q` | `half`, `bfloat`, `float`, `double`, `fp128`, `ppc_fp128` |
//! | `p0` | A pointer in that address space |
//! | `p?` | A pointer to another slot's type or element (LLVM 16) |
//! | `<4xT>`, `<n4xT>` | A fixed or a scalable vector |
//! | `{T,T}` | A struct |
//! | `M`, `A`, `S` | MMX, `x86_amx`, a target type |
//!
//! An intrinsic is overloaded exactly when its signature defines a slot. Slots are numbered from
//! 0 in the order of the name's suffixes, and may be referred to before they are defined.
//!
//! | Defines slot `N` | As |
//! |---|---|
//! | `TN`, `IN`, `FN`, `VN`, `PN` | Any type, integer, float, vector or pointer |
//! | `IN^`, `FN^`, `PN^`; `IN_`, `FN_` | The same, but only a vector of them; only a scalar |
//! | `ON/R` | A vector of any pointers, as wide as slot `R` |
//! | `UN` | Any pointer to another slot's element (LLVM 16) |
//!
//! | Refers to slot `N` | As |
//! |---|---|
//! | `=N` | The same type |
//! | `EN`, `RN` | With integers of twice or half the width |
//! | `LN` | Its element |
//! | `WN[T]` | As many `T` as it has elements; `T` alone if it is a scalar |
//! | `DN`, `GN` | With each element split in two or in four |
//! | `BN` | With each element an integer of the same width |
//! | `HN/K` | With one `K`-th of the elements |

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Context, Result, bail, ensure};

use crate::{oracle, project};

const TABLE: &str = "crates/ir/src/tables/intrinsic/table.tsv";

/// Rewrites the table.
pub fn regenerate() -> Result<()> {
    let mut table = Table::default();
    for release in oracle::RELEASES {
        for line in listing(release)?.lines() {
            let (name, facts) =
                read_line(line).with_context(|| format!("LLVM {release}: {line}"))?;
            table.add(name, release, facts);
        }
    }
    project::write(TABLE, &table.to_string())
}

/// Builds `oracle/intrinsics.cpp` against a release and returns what it prints.
fn listing(release: u8) -> Result<String> {
    project::stdout(&mut oracle::Program::build(release, "intrinsics")?.command())
}

fn read_line(line: &str) -> Result<(&str, Facts)> {
    let [name, overloaded, attributes, signature] = line.split('\t').collect::<Vec<_>>()[..] else {
        bail!("expected four fields");
    };
    let defines_a_slot = signature.contains(['T', 'I', 'F', 'V', 'P', 'O', 'U']);
    ensure!(defines_a_slot == (overloaded == "1"), "the signature hides whether it is overloaded");
    let name = name.strip_prefix("llvm.").context("expected a name that starts with `llvm.`")?;
    Ok((name, Facts { attributes: attributes.to_owned(), signature: signature.to_owned() }))
}

/// What one release says of one intrinsic.
#[derive(PartialEq)]
struct Facts {
    attributes: String,
    signature: String,
}

/// Consecutive releases that agree.
struct Run {
    first: u8,
    last: u8,
    facts: Facts,
}

#[derive(Default)]
struct Table {
    runs: BTreeMap<String, Vec<Run>>,
    /// Lists of attributes are numbered as they come, so that a new release changes no old number.
    lists: BTreeMap<String, usize>,
}

impl Table {
    /// Releases must be added oldest first.
    fn add(&mut self, name: &str, release: u8, facts: Facts) {
        let next = self.lists.len();
        self.lists.entry(facts.attributes.clone()).or_insert(next);
        let runs = self.runs.entry(name.to_owned()).or_default();
        match runs.last_mut() {
            Some(run) if run.last + 1 == release && run.facts == facts => run.last = release,
            _ => runs.push(Run { first: release, last: release, facts }),
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lists = self.lists.iter().map(|(list, number)| (number.to_string(), list));
        for (number, list) in lists.collect::<BTreeMap<_, _>>() {
            writeln!(f, "#{number}\t{list}")?;
        }
        for (name, runs) in &self.runs {
            f.write_str(name)?;
            for Run { first, last, facts } in runs {
                write!(
                    f,
                    "\t{first}-{last} #{} {}",
                    self.lists[&facts.attributes], facts.signature
                )?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_ends_at_a_change_or_a_gap() {
        let mut table = Table::default();
        for (release, line) in [
            (16, "llvm.b\t0\tcold\tv()"),
            (17, "llvm.b\t0\tcold\tv()"),
            (18, "llvm.b\t0\thot\tv()"),
            (20, "llvm.b\t0\thot\tv()"),
            (22, "llvm.a\t1\tcold\tI0(=0)"),
        ] {
            let (name, facts) = read_line(line).unwrap();
            table.add(name, release, facts);
        }
        let expected = "#0\tcold\n#1\thot\n\
            a\t22-22 #0 I0(=0)\nb\t16-17 #0 v()\t18-18 #1 v()\t20-20 #1 v()\n";
        assert_eq!(table.to_string(), expected);
    }

    #[test]
    fn overloading_must_show_in_the_signature() {
        assert!(read_line("llvm.a\t1\t1\ti32(i32)").is_err());
        assert!(read_line("llvm.a\t0\t1\tI0(=0)").is_err());
    }
}
