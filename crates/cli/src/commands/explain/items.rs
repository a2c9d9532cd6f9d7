//! The things that cost something, in one shape for IR and for Machine IR.

use std::borrow::Cow;

use irscore::ir::Module;
use irscore::{Entry, Name, Span, mir};

use super::wording;
use crate::work::Machine;

/// An instruction, a block, a header or a global.
pub struct Item<'m> {
    /// Where its span starts, once the items are in order.
    pub line: usize,
    pub span: Span,
    /// An index into [`Items::functions`].
    pub function: Option<usize>,
    pub cost: u64,
    addends: Addends<'m>,
}

/// The terms of IR are put into words only if they are shown.
enum Addends<'m> {
    Ir(Entry<'m>),
    Mir(Vec<Term>),
}

/// One addend of a cost.
#[derive(Clone)]
pub struct Term {
    pub part: &'static str,
    /// What it is charged for, escaped for a terminal.
    pub subject: Cow<'static, str>,
    pub cost: u64,
    /// Where its operand is written.
    pub span: Option<Span>,
}

/// A module's text, its functions and its items.
pub struct Items<'m> {
    pub source: &'m [u8],
    pub functions: Vec<(&'m Name<'m>, Span)>,
    pub list: Vec<Item<'m>>,
}

impl<'m> Items<'m> {
    pub fn of_ir(module: &'m Module<'m>) -> Self {
        let item = |entry: Entry<'m>| Item {
            line: 1,
            span: entry.span(),
            function: entry.function().map(|function| function.index()),
            cost: entry.cost(),
            addends: Addends::Ir(entry),
        };
        let list = irscore::explain(module).filter(|entry| entry.cost() > 0).map(item).collect();
        let functions = module.functions().map(|it| (it.name(), it.span())).collect();
        Self { source: module.source(), functions, list }
    }

    pub fn of_mir(machine: &'m Machine<'m>) -> Self {
        let mut list = Vec::new();
        machine.for_each_entry(|function, entry| {
            let term = |(reason, cost): (mir::Reason, u64)| {
                let subject = match entry.opcode() {
                    Some(opcode) if reason == mir::Reason::Instruction => {
                        wording::brief(opcode.as_bytes()).into()
                    }
                    _ => reason.name().into(),
                };
                Term { part: reason.part().name(), subject, cost, span: None }
            };
            let (span, function, cost) = (entry.span(), Some(function), entry.cost());
            let addends = Addends::Mir(entry.terms().into_iter().map(term).collect());
            list.extend((cost > 0).then_some(Item { line: 1, span, function, cost, addends }));
        });
        let functions =
            machine.report.functions().iter().map(|it| (it.name(), it.span())).collect();
        Self { source: machine.source, functions, list }
    }

    /// Puts the items in source order, and gives each its line.
    pub fn locate(&mut self) {
        self.list.sort_by_key(|item| item.span.start());
        let (mut line, mut counted) = (1, 0);
        for item in &mut self.list {
            let start = item.span.range().start;
            line += memchr::memchr_iter(b'\n', &self.source[counted..start]).count();
            (item.line, counted) = (line, start);
        }
    }

    pub fn function_of(&self, item: &Item<'_>) -> Option<&Name<'m>> {
        item.function.map(|index| self.functions[index].0)
    }

    pub fn terms(&self, item: &Item<'_>) -> Vec<Term> {
        match &item.addends {
            Addends::Mir(terms) => terms.clone(),
            Addends::Ir(entry) => Vec::from_iter(entry.terms().iter().map(|&term| Term {
                part: term.reason().part().name(),
                subject: wording::subject(term, entry, self.source),
                cost: term.cost(),
                span: wording::span(term),
            })),
        }
    }

    /// The terms of some items as a sum: `add 1 + nsw 1 + %x 7 + 1 2`.
    pub fn sum(&self, items: &[Item<'_>]) -> String {
        let terms = items.iter().flat_map(|item| self.terms(item));
        terms.map(|term| format!("{} {}", term.subject, term.cost)).collect::<Vec<_>>().join(" + ")
    }
}
