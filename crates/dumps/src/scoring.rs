//! Scores the IR in a dump: a whole module, or a function without its module.

use std::ops::Range;

use irscore::{Error, FunctionScore, Options, Part, Report};

use crate::reader::Dump;

/// Why a module or a function in a dump has no score.
#[derive(Debug)]
#[non_exhaustive]
pub struct Refusal<'d> {
    /// What is wrong, at a place in `source`.
    pub error: Error,
    /// The text that was refused.
    pub source: &'d [u8],
    /// How many lines of the input come before `source`.
    pub lines_before: u64,
}

/// The score of a function that was dumped alone.
pub(crate) struct Alone {
    pub name: String,
    pub score: u64,
    pub is_exact: bool,
}

impl Dump {
    pub(crate) fn score_module(
        &self,
        options: &Options,
        verify: bool,
    ) -> Result<Report, Refusal<'_>> {
        let refusal = |error| self.refusal(error, 0..self.text.len());
        let module = irscore::parse(&self.text, options).map_err(refusal)?;
        if verify {
            irscore::verify(&module).map_err(refusal)?;
        }
        Ok(Report::of(&module))
    }

    /// Scores the definition at `range` as if the dump held nothing else.
    pub(crate) fn score_alone(
        &self,
        range: Range<usize>,
        options: &Options,
    ) -> Result<Option<Alone>, Refusal<'_>> {
        let text = &self.text[range.clone()];
        let report = irscore::score(text, &options.clone().incomplete(true))
            .map_err(|error| self.refusal(error, range))?;
        let definition = report.functions().iter().find(|it| !it.is_declaration());
        Ok(definition.map(|function| {
            // An attachment whose node is missing has been dropped, but here the node does exist.
            let score =
                function.score() - function.parts().get(Part::Attachments) + attachments(text);
            Alone { name: name(function), score, is_exact: report.is_exact() }
        }))
    }

    fn refusal(&self, error: Error, range: Range<usize>) -> Refusal<'_> {
        let above = memchr::memchr_iter(b'\n', &self.text[..range.start]).count() as u64;
        Refusal { error, source: &self.text[range], lines_before: self.lines_before + above }
    }
}

pub(crate) fn name(function: &FunctionScore) -> String {
    String::from_utf8_lossy(&function.name().to_bytes()).into_owned()
}

/// Counts each `, !name !` in a function's text.
fn attachments(text: &[u8]) -> u64 {
    let is_attachment = |at: &usize| {
        let rest = &text[at + 3..];
        let name = rest.iter().take_while(|it| it.is_ascii_alphanumeric() || b"._-".contains(it));
        rest[name.count()..].starts_with(b" !")
    };
    memchr::memmem::find_iter(text, ", !").filter(is_attachment).count() as u64
}
