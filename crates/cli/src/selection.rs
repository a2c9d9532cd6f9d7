//! The options that choose which functions a report shows, and how it names them.

use std::borrow::Cow;
use std::cmp::Reverse;

use irscore::Name;
use regex_lite::Regex;

use crate::output::demangle::demangle;
use crate::output::{Format, escape};

#[derive(Debug, Default, clap::Args)]
pub struct Naming {
    /// Show only functions whose name, mangled or demangled, matches
    #[arg(long, value_name = "REGEX", value_parser = Regex::new, display_order = 50)]
    function: Option<Regex>,

    /// Show names as they are in the IR
    #[arg(long, display_order = 53)]
    no_demangle: bool,
}

impl Naming {
    pub fn is_filtering(&self) -> bool {
        self.function.is_some()
    }

    /// Whether `--function` lets this name through.
    pub fn matches(&self, name: &Name<'_>) -> bool {
        self.function.as_ref().is_none_or(|pattern| {
            let name = name.to_bytes();
            pattern.is_match(&String::from_utf8_lossy(&name))
                || demangle(&name).is_some_and(|name| pattern.is_match(&name))
        })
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
enum Order {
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
    /// Filters and orders `functions`, which come in module order. `describe` gives a function's
    /// name, and the size that `--top` and `--sort score` go by.
    pub fn apply<'n, T>(
        &self,
        functions: impl IntoIterator<Item = T>,
        format: Format,
        describe: impl Fn(&T) -> (&'n Name<'n>, u64),
    ) -> Vec<T> {
        let matching = functions.into_iter().filter(|it| self.naming.matches(describe(it).0));
        let mut chosen: Vec<(usize, T)> = matching.enumerate().collect();
        let order = match (self.sort, format) {
            (Some(order), _) => order,
            (None, Format::Text) => Order::Score,
            (None, _) => Order::Module,
        };
        if order == Order::Score || self.top.is_some() {
            chosen.sort_by_cached_key(|(_, function)| Reverse(describe(function).1));
            chosen.truncate(self.top.unwrap_or(usize::MAX));
        }
        match order {
            Order::Score => {}
            Order::Name => chosen.sort_by_cached_key(|(_, it)| self.naming.label(describe(it).0)),
            Order::Module => chosen.sort_unstable_by_key(|(position, _)| *position),
        }
        chosen.into_iter().map(|(_, function)| function).collect()
    }
}
