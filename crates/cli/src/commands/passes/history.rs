//! What is known of a module as its dumps go by, and which pass each change is due to.

use std::collections::HashMap;
use std::ops::Range;

use irscore::{FunctionScore, Options, Part, Report};
use serde::Serialize;

use super::banner::{Banner, When};
use super::dumps::{Contents, Dump};
use crate::diagnostic::{Failure, Kind};
use crate::rows::delta;
use crate::work::Reading;

const UNDUMPED: &str = "passes without a dump";

/// The score in one dump of a module or a function.
#[derive(Serialize)]
pub struct Row {
    pub step: u64,
    pub pass: String,
    pub when: When,
    pub unit: Option<String>,
    pub score: u64,
    pub exact: bool,
    pub delta: Option<i64>,
    #[serde(skip)]
    pub changes: Vec<Change>,
    /// The dump of a loop that is gone is no step, but it shows which pass a change is due to.
    #[serde(skip)]
    pub is_step: bool,
    /// The module's score, as far as it is known by now.
    #[serde(skip)]
    pub total: u64,
}

/// A change in the score of one function, or of what lies outside them all.
pub struct Change {
    pub cause: String,
    pub function: Option<String>,
    pub delta: i64,
}

/// What ran since the last dump that was scored, apart from the pass of an `After` dump.
enum Unseen {
    /// The pass that a `Before` dump announced.
    Announced(Banner),
    /// Passes whose dumps have no score.
    Unscored(String),
}

#[derive(Default)]
struct Function {
    score: u64,
    /// Its definition in the last dump of the module.
    text: Option<Range<usize>>,
    /// What its score lacks when it is dumped alone, without its attribute groups and the like.
    shortfall: i64,
    unseen: Option<Unseen>,
}

struct Module {
    dump: Dump,
    report: Report,
}

pub struct History {
    options: Options,
    /// Whether whole modules must verify. A function alone lacks too much to be judged.
    verifies: bool,
    steps: u64,
    module: Option<Module>,
    functions: HashMap<String, Function>,
    total: u64,
    /// How much it has changed in dumps that are no steps, since the last that is one.
    unlisted: i64,
    /// Whether the last dump was of single functions.
    follows_function: bool,
    /// What ran on the whole module, or on a function that the banner does not name.
    unseen: Option<Unseen>,
}

impl History {
    pub fn new(reading: &Reading) -> Self {
        Self {
            options: reading.options().code_spans(reading.verify),
            verifies: reading.verify,
            steps: 0,
            module: None,
            functions: HashMap::new(),
            total: 0,
            unlisted: 0,
            follows_function: false,
            unseen: None,
        }
    }

    /// Scores a dump: one row for a module, or one for each function.
    pub fn add(&mut self, dump: Dump) -> Vec<Result<Row, Failure>> {
        match dump.contents {
            Contents::Module => vec![self.add_module(dump)],
            Contents::Functions => {
                dump.functions.iter().map(|text| self.add_function(&dump, text.clone())).collect()
            }
            Contents::Loop => self.pass_over(dump.banner.function, "loop passes".into()),
            Contents::Nothing if dump.banner.is_invalidated => {
                self.pass_over(dump.banner.function, dump.banner.pass)
            }
            Contents::MachineCode | Contents::Difference | Contents::Nothing => Vec::new(),
        }
    }

    fn pass_over<T>(&mut self, function: Option<String>, passes: String) -> Vec<T> {
        let function = function.and_then(|name| self.functions.get_mut(&name));
        *function.map_or(&mut self.unseen, |it| &mut it.unseen) = Some(Unseen::Unscored(passes));
        Vec::new()
    }

    fn add_module(&mut self, dump: Dump) -> Result<Row, Failure> {
        let report = match &self.module {
            // Most passes change nothing.
            Some(last) if last.dump.text == dump.text => last.report.clone(),
            _ => score(&dump, 0..dump.text.len(), &self.options, self.verifies)?,
        };
        let is_first = self.module.is_none();
        let last = self.module.take().filter(|last| last.dump.module_id() == dump.module_id());
        let known = |it: &FunctionScore| {
            let text = (!it.is_declaration()).then(|| it.span().range());
            (name(it), Function { score: it.score(), text, ..Function::default() })
        };
        let mut before =
            std::mem::replace(&mut self.functions, report.functions().iter().map(known).collect());

        let banner = &dump.banner;
        let unit = banner.function.clone().filter(|name| self.functions.contains_key(name));
        let change = last.is_some().then(|| delta(self.total, report.score()) + self.unlisted);
        self.unlisted = change.filter(|_| banner.is_invalidated).unwrap_or(0);
        self.total = report.score();
        let mut row = self.row(banner, unit, report.score(), report.is_exact(), change);
        if let Some(last) = last {
            row.changes = self.changes(banner, &before);
            let outside = delta(last.report.module_level(), report.module_level());
            row.changes.extend(self.change(banner, None, None, outside));
        } else if is_first {
            // Only the functions that were dumped alone can be seen to have changed.
            for (name, function) in &mut before {
                let lost = self.functions.get(name).map_or(0, |it| self.shortfall(it, &dump));
                function.score = function.score.saturating_add_signed(lost);
            }
            row.changes = self.changes(banner, &before);
            row.changes.retain(|it| it.function.as_ref().is_some_and(|it| before.contains_key(it)));
        }
        (self.unseen, self.follows_function) = (Unseen::after(banner), false);
        self.module = Some(Module { dump, report });
        Ok(row)
    }

    /// How the functions differ from what they were `before`.
    fn changes(&self, banner: &Banner, before: &HashMap<String, Function>) -> Vec<Change> {
        let removed = before.keys().filter(|&name| !self.functions.contains_key(name));
        let changes = self.functions.keys().chain(removed).filter_map(|name| {
            let [old, new] = [before, &self.functions].map(|all| all.get(name));
            let [from, to] = [old, new].map(|it| it.map_or(0, |it| it.score));
            let mut change = self.change(
                banner,
                Some(name),
                old.and_then(|it| it.unseen.as_ref()),
                delta(from, to),
            )?;
            let is_elsewhere = banner.function.as_ref().is_some_and(|unit| unit != name);
            if new.is_none() && !self.is_module_pass_to_blame(banner) {
                change.cause = "removal of dead functions".into();
            } else if is_elsewhere && self.follows_function {
                change.cause = UNDUMPED.into();
            }
            Some(change)
        });
        changes.collect()
    }

    /// Passes over single functions leave it to their manager to remove any, which is not dumped.
    fn is_module_pass_to_blame(&self, banner: &Banner) -> bool {
        let suspect = match &self.unseen {
            Some(Unseen::Announced(earlier)) => earlier,
            _ => banner,
        };
        suspect.function.is_none() && !self.follows_function
    }

    fn add_function(&mut self, dump: &Dump, text: Range<usize>) -> Result<Row, Failure> {
        let report = score(dump, text.clone(), &self.options.clone().incomplete(true), false)?;
        let missing = || Failure::new(Kind::Malformed, "a dump of a function has no body");
        let alone = definition(&report).ok_or_else(missing)?;
        let (name, banner) = (name(alone), &dump.banner);

        let known = self.functions.remove(&name);
        let before = known.as_ref().map(|it| it.score);
        let mut function = known.unwrap_or_default();
        if let Some(module) = self.module.as_ref().filter(|_| function.text.is_some()) {
            (function.shortfall, function.text) = (self.shortfall(&function, &module.dump), None);
        }
        let score =
            with_attachments(alone, &dump.text[text]).saturating_add_signed(function.shortfall);
        let change = delta(function.score, score);
        self.total = self.total.saturating_add_signed(change);

        let is_exact = report.is_exact() && function.shortfall == 0;
        let mut row = self.row(banner, Some(name.clone()), score, is_exact, before.map(|_| change));
        // Without a dump of the module, a function that is new here may not be new at all.
        if before.is_some() || self.module.is_some() {
            row.changes.extend(self.change(banner, Some(&name), function.unseen.as_ref(), change));
        }
        self.unseen.take_if(|unseen| matches!(unseen, Unseen::Unscored(_)));
        (self.unlisted, self.follows_function) = (0, true);
        self.functions.insert(name, Function { score, unseen: Unseen::after(banner), ..function });
        Ok(row)
    }

    /// What a function's score in `module` would lack if it were dumped alone.
    fn shortfall(&self, function: &Function, module: &Dump) -> i64 {
        let options = self.options.clone().incomplete(true);
        let Some(text) = function.text.clone().map(|it| &module.text[it]) else { return 0 };
        let alone = irscore::score(text, &options).ok();
        let alone = alone.as_ref().and_then(definition);
        alone.map_or(0, |it| delta(with_attachments(it, text), function.score))
    }

    fn row(
        &mut self,
        banner: &Banner,
        unit: Option<String>,
        score: u64,
        exact: bool,
        delta: Option<i64>,
    ) -> Row {
        let (step, pass, when) = (self.steps, banner.pass.clone(), banner.when);
        let is_step = !banner.is_invalidated;
        self.steps += u64::from(is_step);
        Row {
            step,
            pass,
            when,
            unit,
            score,
            exact,
            delta,
            changes: Vec::new(),
            is_step,
            total: self.total,
        }
    }

    fn change(
        &self,
        banner: &Banner,
        function: Option<&String>,
        unseen: Option<&Unseen>,
        delta: i64,
    ) -> Option<Change> {
        let cause = || match (banner.when, unseen.or(self.unseen.as_ref())) {
            (When::After, Some(Unseen::Unscored(passes))) => {
                format!("{passes}, then {}", banner.pass)
            }
            (When::After, _) => banner.pass.clone(),
            (When::Before, Some(Unseen::Unscored(passes))) => passes.clone(),
            (When::Before, Some(Unseen::Announced(earlier))) => earlier.pass.clone(),
            (When::Before, None) => UNDUMPED.into(),
        };
        (delta != 0).then(|| Change { cause: cause(), function: function.cloned(), delta })
    }
}

impl Unseen {
    /// The pass of a `Before` dump is yet to run.
    fn after(banner: &Banner) -> Option<Self> {
        (banner.when == When::Before).then(|| Self::Announced(banner.clone()))
    }
}

fn name(function: &FunctionScore) -> String {
    String::from_utf8_lossy(&function.name().to_bytes()).into_owned()
}

fn definition(report: &Report) -> Option<&FunctionScore> {
    report.functions().iter().find(|it| !it.is_declaration())
}

/// The score of a function that was dumped alone as `text`. The library drops the attachments whose
/// nodes are missing, but here they are known to exist: each `, !name !` counts.
fn with_attachments(function: &FunctionScore, text: &[u8]) -> u64 {
    let is_attachment = |at: &usize| {
        let name = text[at + 3..]
            .iter()
            .take_while(|&&it| it.is_ascii_alphanumeric() || b"._-".contains(&it));
        text[at + 3 + name.count()..].starts_with(b" !")
    };
    let written = memchr::memmem::find_iter(text, ", !").filter(is_attachment).count() as u64;
    function.score() - function.parts().get(Part::Attachments) + written
}

/// Scores a part of a dump. An error has its line in the whole input.
fn score(
    dump: &Dump,
    part: Range<usize>,
    options: &Options,
    verifies: bool,
) -> Result<Report, Failure> {
    let (before, source) = (&dump.text[..part.start], &dump.text[part]);
    let module = irscore::parse(source, options);
    let module =
        module.and_then(|it| if verifies { irscore::verify(&it).map(|()| it) } else { Ok(it) });
    module.map(|it| Report::of(&it)).map_err(|error| {
        let mut failure = Failure::refusal(&error, source);
        let lines_before = dump.lines_before + memchr::memchr_iter(b'\n', before).count() as u64;
        failure.diagnostic.line = failure.diagnostic.line.map(|line| line + lines_before);
        failure
    })
}
