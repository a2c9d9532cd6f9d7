//! What is known of a module as its dumps go by, and which pass each change is due to.

use std::collections::HashMap;
use std::ops::Range;

use irscore::{FunctionScore, Level, Options, Release, Report};

use crate::banner::{Banner, When};
use crate::reader::{Contents, Dump};
use crate::scoring::{self, Alone, Refusal};

const UNDUMPED: &str = "passes without a dump";

/// The score in one dump of a module or a function.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// Counts from 0. The dump after a pass that [removed its loop](Banner::is_invalidated) only
    /// shows which pass a change is due to, and has the number of the step that follows.
    pub number: u64,
    /// Which pass it is about.
    pub banner: Banner,
    /// The function that the pass ran on.
    pub unit: Option<String>,
    /// The score of what was dumped.
    pub score: u64,
    /// Whether LLVM would give that score.
    pub is_exact: bool,
    /// The change since the last numbered step that showed what was dumped, if there is one.
    pub delta: Option<i64>,
    /// What changed since the last dump, in no order.
    pub changes: Vec<Change>,
    /// The module's score, as far as it is known by now.
    pub total: u64,
}

/// A change in the score of one function, or of what lies outside them all.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// The pass that made it, or words for several, such as `loop passes, then LCSSAPass`.
    pub cause: String,
    /// The function that changed.
    pub function: Option<String>,
    /// Never 0.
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
    /// Its definition in the last dump of the module, until it is next dumped alone.
    text: Option<Range<usize>>,
    /// What its score lacks when it is dumped alone, without its attribute groups and the like.
    shortfall: i64,
    unseen: Option<Unseen>,
}

/// The last dump of the whole module.
struct Module {
    dump: Dump,
    report: Report,
}

/// Follows a module through its dumps, which must come in the order in which they were made.
#[derive(Default)]
pub struct History {
    options: Options,
    /// That of the last module.
    release: Release,
    verifies: bool,
    steps: u64,
    module: Option<Module>,
    functions: HashMap<String, Function>,
    total: u64,
    /// How much the total has changed in dumps without a number, since the last with one.
    unlisted: i64,
    /// Whether the last dump was of single functions.
    follows_function: bool,
    /// What ran on the whole module, or on a function that the banner does not name.
    unseen: Option<Unseen>,
}

impl History {
    /// A history whose dumps are read with `options`.
    pub fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    /// Refuses each module that LLVM's verifier does. A function alone lacks too much to be judged.
    pub fn verifying(self) -> Self {
        Self { options: self.options.level(Level::Full).code_spans(true), verifies: true, ..self }
    }

    /// The release that the dumps are read as: from the first module that was written for a later
    /// one than the default, that one.
    pub fn release(&self) -> Release {
        self.release
    }

    /// Scores a dump: one step for a module, one for each function, and none for anything else.
    pub fn add<'d>(&mut self, dump: &'d Dump) -> Vec<Result<Step, Refusal<'d>>> {
        let banner = &dump.banner;
        let unscored = match dump.contents {
            Contents::Module => return vec![self.add_module(dump)],
            Contents::Functions => {
                let scores =
                    dump.functions.iter().map(|it| dump.score_alone(it.clone(), &self.options));
                let scores: Vec<_> = scores.filter_map(Result::transpose).collect();
                return scores.into_iter().map(|it| Ok(self.add_function(banner, it?))).collect();
            }
            Contents::Loop => "loop passes",
            Contents::Region | Contents::Unknown => &banner.pass,
            Contents::Nothing if banner.is_invalidated => &banner.pass,
            Contents::MachineCode | Contents::Difference | Contents::Nothing => return Vec::new(),
        };
        let function = banner.function.as_ref().and_then(|name| self.functions.get_mut(name));
        let unseen = function.map_or(&mut self.unseen, |it| &mut it.unseen);
        *unseen = Some(Unseen::Unscored(unscored.into()));
        Vec::new()
    }

    fn add_module<'d>(&mut self, dump: &'d Dump) -> Result<Step, Refusal<'d>> {
        let report = match &self.module {
            // Most passes change nothing.
            Some(last) if last.dump.text == dump.text => last.report.clone(),
            _ => dump.score_module(&self.options, self.verifies)?,
        };
        self.settle_on(report.release());
        let is_first = self.module.is_none();
        let last = self.module.take().filter(|last| last.dump.module_id() == dump.module_id());
        let known = |it: &FunctionScore| {
            let text = (!it.is_declaration()).then(|| it.span().range());
            (scoring::name(it), Function { score: it.score(), text, ..Function::default() })
        };
        let mut before =
            std::mem::replace(&mut self.functions, report.functions().iter().map(known).collect());

        let banner = &dump.banner;
        let mut changes = Vec::new();
        if let Some(last) = &last {
            changes = self.changes(banner, &before);
            let outside = delta(last.report.module_level(), report.module_level());
            changes.extend(self.change(banner, None, None, outside));
        } else if is_first {
            // Only the functions that were dumped alone can be seen to have changed.
            for (name, function) in &mut before {
                let lacking = self.functions.get(name).map_or(0, |it| self.shortfall(it, dump));
                function.score = function.score.saturating_add_signed(lacking);
            }
            changes = self.changes(banner, &before);
            changes.retain(|it| it.function.as_ref().is_some_and(|name| before.contains_key(name)));
        }

        let (score, is_exact) = (report.score(), report.is_exact());
        let delta = last.map(|_| delta(self.total, score) + self.unlisted);
        let unit = banner.function.clone().filter(|name| self.functions.contains_key(name));
        self.total = score;
        self.unlisted = delta.filter(|_| banner.is_invalidated).unwrap_or(0);
        (self.unseen, self.follows_function) = (Unseen::after(banner), false);
        self.module = Some(Module { dump: dump.clone(), report });
        Ok(Step { unit, score, is_exact, delta, changes, ..self.next_step(banner) })
    }

    /// Reads all that follows as `release`, and the last module too, so that no pass is blamed
    /// for what the releases count otherwise.
    fn settle_on(&mut self, release: Release) {
        if std::mem::replace(&mut self.release, release) == release {
            return;
        }
        self.options = self.options.clone().release(release);
        let Some(last) = &mut self.module else { return };
        let Ok(report) = last.dump.score_module(&self.options, false) else { return };
        let old = last.report.functions().iter().map(|it| (it, -1));
        for (function, sign) in report.functions().iter().map(|it| (it, 1)).chain(old) {
            let known = self.functions.entry(scoring::name(function)).or_default();
            known.score = known.score.saturating_add_signed(sign * function.score().cast_signed());
        }
        self.total = self.total.saturating_add_signed(delta(last.report.score(), report.score()));
        last.report = report;
    }

    /// How the functions differ from what they were `before`.
    fn changes(&self, banner: &Banner, before: &HashMap<String, Function>) -> Vec<Change> {
        let removed = before.keys().filter(|&name| !self.functions.contains_key(name));
        let changes = self.functions.keys().chain(removed).filter_map(|name| {
            let [old, new] = [before, &self.functions].map(|all| all.get(name));
            let [from, to] = [old, new].map(|it| it.map_or(0, |it| it.score));
            let unseen = old.and_then(|it| it.unseen.as_ref());
            let mut change = self.change(banner, Some(name), unseen, delta(from, to))?;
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

    /// A pass over one function removes none. Its manager does, and that is never dumped.
    fn is_module_pass_to_blame(&self, banner: &Banner) -> bool {
        let suspect = match &self.unseen {
            Some(Unseen::Announced(earlier)) => earlier,
            _ => banner,
        };
        suspect.function.is_none() && !self.follows_function
    }

    fn add_function(&mut self, banner: &Banner, Alone { name, score, is_exact }: Alone) -> Step {
        let known = self.functions.remove(&name);
        let is_known = known.is_some();
        let mut function = known.unwrap_or_default();
        if let Some(module) = self.module.as_ref().filter(|_| function.text.is_some()) {
            (function.shortfall, function.text) = (self.shortfall(&function, &module.dump), None);
        }
        let score = score.saturating_add_signed(function.shortfall);
        let is_exact = is_exact && function.shortfall == 0;
        let delta = delta(function.score, score);
        let change = self.change(banner, Some(&name), function.unseen.as_ref(), delta);
        // Without a dump of the module, a function that is new here may not be new at all.
        let changes = Vec::from_iter(change.filter(|_| is_known || self.module.is_some()));

        self.total = self.total.saturating_add_signed(delta);
        self.unseen.take_if(|unseen| matches!(unseen, Unseen::Unscored(_)));
        (self.unlisted, self.follows_function) = (0, true);
        let unseen = Unseen::after(banner);
        self.functions.insert(name.clone(), Function { score, unseen, ..function });
        let (unit, delta) = (Some(name), is_known.then_some(delta));
        Step { unit, score, is_exact, delta, changes, ..self.next_step(banner) }
    }

    /// What a function's score in `module` would lack if it were dumped alone.
    fn shortfall(&self, function: &Function, module: &Dump) -> i64 {
        let alone =
            function.text.clone().and_then(|it| module.score_alone(it, &self.options).ok()?);
        alone.map_or(0, |alone| delta(alone.score, function.score))
    }

    /// A step with its number, its banner and the total, and as yet no score.
    fn next_step(&mut self, banner: &Banner) -> Step {
        let (number, total) = (self.steps, self.total);
        self.steps += u64::from(!banner.is_invalidated);
        let (banner, changes) = (banner.clone(), Vec::new());
        Step { number, banner, unit: None, score: 0, is_exact: false, delta: None, changes, total }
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

fn delta(before: u64, after: u64) -> i64 {
    after.wrapping_sub(before).cast_signed()
}
