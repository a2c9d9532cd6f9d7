//! Problems as a user sees them.

use std::fmt;

use foldhash::HashMap;
use irscore_ir::raw::Arena;
use irscore_ir::{Error, ErrorKind, Location, Span};

use crate::checker::quote_symbol;
use crate::fault::{Finding, Site, Subject};

/// A rule that a module breaks, or one that could not be checked. It displays as `place: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    place: Place,
    message: String,
    related: Option<(Place, &'static str)>,
}

impl Problem {
    /// Where it is.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// What is wrong, as one line without control characters.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// A second place that helps to see it, and what is there.
    pub fn related(&self) -> Option<(&Place, &str)> {
        self.0.related.as_ref().map(|(place, remark)| (place, *remark))
    }

    pub(crate) fn to_error(&self, source: &[u8]) -> Error {
        let (span, message) = match self.place().location {
            Some(location) => (location.span(), self.message().into()),
            None => (Span::default(), self.to_string()),
        };
        Error::new(ErrorKind::Invalid, span, message, source)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place(), self.message())
    }
}

impl std::error::Error for Problem {}

/// A part of a module. It displays as `line:column` if it has text, or else as its description.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    location: Option<Location>,
    description: String,
}

impl Place {
    /// Its text. Bitcode has none, nor has an instruction that was edited or read without spans.
    pub fn location(&self) -> Option<Location> {
        self.location
    }

    /// What it is, such as `instruction 3 ('call') of '@f'`. Instructions count from 1.
    pub fn description(&self) -> &str {
        &self.description
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.location {
            Some(location) => location.fmt(f),
            None => f.write_str(&self.description),
        }
    }
}

/// Puts findings in source order, and gives them their places.
pub(crate) fn describe(arena: &Arena<'_>, mut findings: Vec<Finding>) -> Vec<Problem> {
    findings.sort_by_key(|it| it.site.order());
    let locations = locate(&findings, arena.source);
    let place = |Site { subject, span }| Place {
        location: locations.get(&span).copied(),
        description: description(arena, subject),
    };
    let problem = |Finding { site, fault }: &Finding| {
        let related = fault.related().map(|(site, remark)| (place(site), remark));
        Problem(Box::new(Details { place: place(*site), message: fault.message().into(), related }))
    };
    findings.iter().map(problem).collect()
}

/// Finds every line and column in one pass over the source.
fn locate(findings: &[Finding], source: &[u8]) -> HashMap<Span, Location> {
    let related = findings.iter().filter_map(|it| Some(it.fault.related()?.0));
    let sites = findings.iter().map(|it| it.site).chain(related);
    let mut spans: Vec<_> = sites.map(|it| it.span).filter(|it| !it.is_empty()).collect();
    spans.sort_unstable();
    let mut last: Option<Location> = None;
    let locate = |span| {
        let next =
            last.map_or_else(|| Location::of(span, source), |it| it.advanced_to(span, source));
        (span, *last.insert(next))
    };
    spans.into_iter().map(locate).collect()
}

fn description(arena: &Arena<'_>, subject: Subject) -> String {
    match subject {
        Subject::Global(symbol) => quote_symbol(arena, symbol).to_string(),
        Subject::Instruction { function, index, opcode, .. } => {
            format!("instruction {} ('{opcode}') of {}", index + 1, quote_symbol(arena, function))
        }
        Subject::Node(id) if id.loose_position().is_some() => "a metadata node".into(),
        Subject::Node(id) => format!("'!{}'", id.index()),
        Subject::DebugInfo => "the debug info".into(),
        Subject::NamedMetadata(name) => format!("'!{name}'"),
    }
}
