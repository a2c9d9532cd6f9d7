//! Holds the tables that are written by hand against each release's own lists and parser.
//!
//! Each check writes down one set of facts from LLVM and one from the table, and they must be equal.

use std::collections::{BTreeMap, BTreeSet};
use std::process::ExitCode;

use anyhow::Result;
use irscore_ir::raw::AtomicOperation;
use irscore_ir::tables::attribute::{AttributeKind, Position};
use irscore_ir::tables::convention::CONVENTIONS;
use irscore_ir::tables::debug_fields::{Field, fields_of};
use irscore_ir::{NodeKind, Version};

use crate::{debug_names, oracle, project};

type Facts = BTreeSet<String>;

/// Lists every fact that only one side has.
pub fn check() -> Result<ExitCode> {
    let mut agree = debug_names::is_current()?;
    if !agree {
        println!("the words of debug info are out of date: run `cargo xtask debug-names`");
    }
    for release in oracle::RELEASES {
        let llvm = Llvm { release, reader: oracle::Program::build(release, "reads")? };
        let checks = [
            ("attribute", llvm.attributes()?),
            ("convention", llvm.conventions()?),
            ("atomic operation", llvm.atomic_operations()?),
            ("debug field", llvm.debug_fields()?),
        ];
        for (subject, [theirs, ours]) in checks {
            theirs.difference(&ours).for_each(|it| println!("{release}: no {subject} {it}"));
            ours.difference(&theirs).for_each(|it| println!("{release}: wrong {subject} {it}"));
            println!("{release}: {} facts of each {subject} compared", theirs.len());
            agree &= theirs == ours;
        }
    }
    Ok(if agree { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

struct Llvm {
    release: u8,
    reader: oracle::Program,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').filter(|it| !it.is_empty())
}

impl Llvm {
    fn has(&self, since: Version) -> bool {
        since.major() <= self.release.into()
    }

    /// Each of `subjects`, with what the parser makes of the one-line module that `module` writes.
    fn read<T>(
        &self,
        subjects: impl IntoIterator<Item = T>,
        module: impl Fn(&T) -> String,
    ) -> Result<Vec<(T, String)>> {
        let subjects: Vec<_> = subjects.into_iter().collect();
        let path = std::env::temp_dir().join(format!("irscore-xtask-{}", std::process::id()));
        std::fs::write(&path, subjects.iter().map(|it| module(it) + "\n").collect::<String>())?;
        let answers = project::stdout(self.reader.command().arg(&path));
        std::fs::remove_file(path)?;
        Ok(subjects.into_iter().zip(answers?.lines().map(str::to_owned)).collect())
    }

    /// The keywords of its lexer.
    fn keywords(&self) -> Result<Vec<String>> {
        let tokens = oracle::header(self.release, "AsmParser/LLToken.h")?;
        Ok(words(&tokens).filter_map(|it| it.strip_prefix("kw_")).map(str::to_owned).collect())
    }

    /// Each spelling, its number in bitcode, and where it may stand.
    fn attributes(&self) -> Result<[Facts; 2]> {
        const POSITIONS: [(&str, Position); 3] = [
            ("FnAttr", Position::Function),
            ("ParamAttr", Position::Parameter),
            ("RetAttr", Position::Result),
        ];
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        let header = oracle::header(self.release, "Bitcode/LLVMBitCodes.h")?;
        let code = |line: &str| {
            let mut words = words(line.trim().strip_prefix("ATTR_KIND_")?);
            Some((plain(words.next()?), words.next()?.parse::<u64>().ok()?))
        };
        let codes: BTreeMap<_, _> = header.lines().filter_map(code).collect();

        let mut theirs = Facts::new();
        let records = oracle::header(self.release, "IR/Attributes.td")?;
        for record in records.split("\ndef ").filter_map(|it| it.split(';').next()) {
            let [name, class, spelling, properties @ ..] = &words(record).collect::<Vec<_>>()[..]
            else {
                continue;
            };
            let positions = POSITIONS.iter().filter(|it| properties.contains(&it.0));
            if class.ends_with("Attr") && !class.contains("Str") {
                theirs.extend(positions.map(|it| format!("{spelling} on {:?}", it.1)));
                let code = [name, spelling].into_iter().find_map(|it| codes.get(&plain(it)));
                theirs.insert(format!("{spelling} numbered {code:?}"));
            }
        }
        let mut ours = Facts::new();
        for kind in AttributeKind::ALL.iter().filter(|kind| self.has(kind.since())) {
            let positions =
                POSITIONS.iter().filter(|it| kind.suits(it.1) && self.has(kind.since_in(it.1)));
            ours.extend(positions.map(|it| format!("{kind} on {:?}", it.1)));
            let code = (1..256).find(|&code| AttributeKind::from_code(code) == Some(*kind));
            ours.insert(format!("{kind} numbered {code:?}"));
        }
        // The parser also reads old spellings, which LLVM no longer lists.
        let unlisted = ours.difference(&theirs).cloned().collect::<Vec<_>>();
        let answers = self.read(unlisted, |fact| match words(fact).collect::<Vec<_>>()[..] {
            ["align", _, "Function"] => "declare void @f() align 4".into(),
            [name, _, "Result"] => format!("declare {name} ptr @f()"),
            [name, _, "Parameter"] => format!("declare void @f(ptr {name})"),
            [name, _, "Function"] => format!("declare void @f() {name}"),
            [name, .., code] if codes.get(&plain(name)) == code.parse().ok().as_ref() => {
                String::new()
            }
            _ => "wrong".into(),
        })?;
        theirs.extend(answers.into_iter().filter(|it| !it.1.starts_with("error")).map(|it| it.0));
        Ok([theirs, ours])
    }

    /// Each keyword that is a convention, and its number.
    fn conventions(&self) -> Result<[Facts; 2]> {
        let declare = |convention: &str| format!("declare {convention} void @f()");
        let numbers = self.read(0..1024, |number| declare(&format!("cc {number}")))?;
        let named = self.read(self.keywords()?, |word| match &word[..] {
            "riscv_vls_cc" => declare("riscv_vls_cc(32)"),
            _ => declare(word),
        })?;
        let theirs = named.iter().filter_map(|(word, answer)| {
            let (number, _) = numbers.iter().find(|(_, printed)| printed == answer)?;
            // A default linkage, for one, prints as the default convention does.
            (*number != 0 || word.ends_with("cc")).then(|| format!("{word} = {number}"))
        });
        let rows = CONVENTIONS
            .iter()
            .filter(|row| self.has(row.2.first) && u32::from(self.release) <= row.2.last.major());
        Ok([theirs.collect(), rows.map(|row| format!("{} = {}", row.0, row.1)).collect()])
    }

    /// Each keyword that `atomicrmw` takes, and its number in bitcode.
    fn atomic_operations(&self) -> Result<[Facts; 2]> {
        let header = oracle::header(self.release, "Bitcode/LLVMBitCodes.h")?;
        let answers = self.read(self.keywords()?, |word| {
            let ty = if word.starts_with('f') { "float" } else { "i32" };
            format!("define void @f() {{ atomicrmw {word} ptr null, {ty} undef seq_cst ret void }}")
        })?;
        let theirs = answers.iter().filter(|it| !it.1.starts_with("error")).map(|(word, _)| {
            let name = format!("RMW_{}", word.to_uppercase());
            let code = words(&header).skip_while(|&it| it != name).nth(1);
            format!("{word} = {}", code.unwrap_or("?"))
        });
        let ours = AtomicOperation::ALL.iter().filter(|it| self.has(it.since()));
        Ok([theirs.collect(), ours.map(|&it| format!("{it} = {}", it as u8)).collect()])
    }

    /// Each kind of node, and its fields. No header lists those, so the parser is asked about every
    /// name that we know or that the classes of nodes mention.
    fn debug_fields(&self) -> Result<[Facts; 2]> {
        let classes = oracle::header(self.release, "IR/DebugInfoMetadata.h")?;
        let lowered =
            words(&classes).filter(|it| it.starts_with(|c: char| c.is_ascii_alphabetic()));
        let lowered = lowered.map(|it| it.trim_start_matches("get").trim_start_matches("Raw"));
        let lowered = lowered.filter(|it| it.len() > 1).map(|it| it[..1].to_lowercase() + &it[1..]);
        let known = Field::ALL.iter().map(|it| it.name().to_owned()).filter(|it| !it.is_empty());
        let names: BTreeSet<_> = lowered.chain(known).collect();

        let list = oracle::header(self.release, "IR/Metadata.def")?;
        let leaves = list.lines().filter(|it| it.starts_with("HANDLE_SPECIALIZED_MDNODE_LEAF"));
        let kinds: Vec<_> = leaves.filter_map(|line| words(line).nth(1)).collect();
        let pairs = kinds.iter().flat_map(|kind| names.iter().map(move |name| (kind, name)));
        // Only a field that exists gets as far as missing its value.
        let answers =
            self.read(pairs, |(kind, name)| format!("!0 = distinct !{kind}({name}: )"))?;
        let unknown = |kind| answers.iter().find(|((it, _), _)| *it == kind).map(|it| &it.1);
        let has_fields = |kind| unknown(kind).is_some_and(|it| it.contains("invalid field"));
        let with_fields: BTreeSet<_> = kinds.iter().filter(|&kind| has_fields(kind)).collect();
        let theirs = (answers.iter())
            .filter(|((kind, _), it)| with_fields.contains(kind) && !it.contains("invalid field"))
            .map(|((kind, name), _)| format!("{kind}({name})"));
        let ours = NodeKind::ALL.iter().filter(|it| kinds.contains(&it.name())).flat_map(|&kind| {
            let rules = fields_of(kind).iter().filter(|rule| self.has(rule.since));
            rules.map(move |rule| format!("{kind}({})", rule.field))
        });
        Ok([theirs.collect(), ours.collect()])
    }
}
