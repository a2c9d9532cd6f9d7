//! The options that choose which functions a report shows, and how it names them.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering};

use irscore::Name;
use irscore::ir::Function;
use regex_lite::Regex;

use crate::demangle::demangle;
use crate::escape;

#[derive(Debug, Default, clap::Args)]
pub struct Naming {
    /// Show only functions whose name, mangled or demangled, matches
    #[arg(long, value_name = "REGEX", value_parser = Regex::new, display_order = 50)]
    function: Option<Regex>,

    /// Show names as they are in the IR
    #[arg(long, display_order = 53)]
    no_demangle: bool,

    #[arg(skip)]
    has_matched: AtomicBool,
}

impl Naming {
    pub fn is_filtering(&self) -> bool {
        self.function.is_some()
    }

    /// Whether `--function` lets this name through.
    pub fn matches(&self, name: &Name<'_>) -> bool {
        let Some(pattern) = &self.function else { return true };
        let name = name.to_bytes();
        let is_match = pattern.is_match(&String::from_utf8_lossy(&name))
            || demangle(&name).is_some_and(|name| pattern.is_match(&name));
        self.has_matched.fetch_or(is_match, Ordering::Relaxed);
        is_match
    }

    /// Whether there is a `--function`, and it has let no name through so far.
    pub fn has_matched_nothing(&self) -> bool {
        self.is_filtering() && !self.has_matched.load(Ordering::Relaxed)
    }

    /// The name for a terminal: demangled, unless that is turned off, and escaped.
    pub fn label(&self, name: &Name<'_>) -> String {
        let name = name.to_bytes();
        let demangled = if self.no_demangle { None } else { demangle(&name) };
        let name = demangled.map_or(name, |text| Cow::Owned(text.into_bytes()));
        escape::bytes(&name).into_owned()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Order {
    Score,
    Name,
    Module,
}

#[derive(Debug, Default, clap::Args)]
pub struct Selection {
    #[command(flatten)]
    pub naming: Naming,

    /// Show only the N largest
    #[arg(long, value_name = "N", display_order = 51)]
    top: Option<usize>,

    /// The order of functions [default: score in text, module in JSON and CSV]
    #[arg(long, value_name = "ORDER", display_order = 52)]
    sort: Option<Order>,
}

impl Selection {
    /// What `--top` alone selects.
    pub fn top(count: usize) -> Self {
        Self { top: Some(count), ..Self::default() }
    }

    /// Whether `--top` or `--sort` is given.
    pub fn is_ranking(&self) -> bool {
        self.top.is_some() || self.sort.is_some()
    }

    /// Whether any option speaks of single functions.
    pub fn is_given(&self) -> bool {
        self.naming.is_filtering() || self.is_ranking()
    }

    /// Chooses among a module's functions, whose size is their number of instructions.
    pub fn of_ir<'m>(&self, functions: impl Iterator<Item = Function<'m>>) -> Vec<Function<'m>> {
        self.apply(functions, Order::Module, |it| (it.name(), it.instructions().len() as u64))
    }

    /// Filters and orders `functions`, which come in module order. `describe` gives a function's
    /// name, and the size that `--top` and `--sort score` go by.
    pub fn apply<T>(
        &self,
        functions: impl IntoIterator<Item = T>,
        default: Order,
        describe: impl Fn(&T) -> (&Name<'_>, u64),
    ) -> Vec<T> {
        let matching = functions.into_iter().filter(|it| self.naming.matches(describe(it).0));
        self.rank(matching, default, |it| describe(it).1, |it| self.naming.label(describe(it).0))
    }

    /// Applies `--top` and `--sort` alone, to rows of any kind.
    pub fn rank<T>(
        &self,
        rows: impl IntoIterator<Item = T>,
        default: Order,
        size: impl Fn(&T) -> u64,
        label: impl Fn(&T) -> String,
    ) -> Vec<T> {
        let mut rows: Vec<(usize, T)> = rows.into_iter().enumerate().collect();
        let order = self.sort.unwrap_or(default);
        if order == Order::Score || self.top.is_some() {
            rows.sort_by_cached_key(|(_, row)| Reverse(size(row)));
            rows.truncate(self.top.unwrap_or(usize::MAX));
        }
        match order {
            Order::Score => {}
            Order::Name => rows.sort_by_cached_key(|(_, row)| label(row)),
            Order::Module => rows.sort_unstable_by_key(|(position, _)| *position),
        }
        rows.into_iter().map(|(_, row)| row).collect()
    }
}
