//! A whole file: perhaps a document of IR, then one for each machine function.

use std::ops::Range;

use foldhash::HashSet;
use irscore_ir::raw::map_on_threads;
use irscore_ir::{Name, Note, Release, Span};
use irscore_yaml::{Cursor, Marker, Scope, without_bom};

use crate::error::Fault;
use crate::function::Function;
use crate::ir_section::IrSection;
use crate::keys::{self, Dialect};
use crate::report::Sums;
use crate::thing::Thing;
use crate::{Entry, Error, ErrorKind, FunctionScore, Options, Report, ResidualPart, formula};

/// A thread takes about as long to start as this much takes to score.
const BYTES_PER_THREAD: usize = 256 << 10;

/// Whether `source` starts as Machine IR does, and not as IR, bitcode or remarks.
///
/// It reads no further than the first key. A file of only comments is not recognised.
pub fn is_mir(source: &[u8]) -> bool {
    let (text, mut decoded) = (without_bom(source), Vec::new());
    let mut cursor = Cursor::new(text, &mut decoded);
    let mut is_yaml = Marker::leading(text).is_some();
    skip_directives(&mut cursor);
    while cursor.word(b"---").or_else(|| cursor.word(b"...")).is_some() {
        is_yaml = true;
    }
    cursor.eat(b'{');
    match cursor.peek() {
        Some(b'|' | b'>') => true,
        Some(b'a'..=b'z' | b'\'' | b'"') => {
            cursor.key(Scope::ROOT).ok().flatten().is_some_and(|key| {
                is_yaml
                    || keys::FUNCTION.iter().any(|known| known.0.as_bytes() == cursor.value(&key))
            })
        }
        _ => false,
    }
}

/// Scores a file of Machine IR.
///
/// # Errors
///
/// If the text is malformed or is 4 GiB or more, or [`Options::strict`] refuses it.
pub fn score(source: &[u8], options: &Options) -> Result<Report, Error> {
    let threads = match (source.len() / BYTES_PER_THREAD, options.threads) {
        (0 | 1, _) => 1,
        (useful, 0) => std::thread::available_parallelism().map_or(1, usize::from).min(useful),
        (useful, limit) => limit.min(useful),
    };
    let score_as = |release| {
        let read = |range| Document::read(source, range, release, |_, _, _| {});
        let documents = map_on_threads(documents(source)?.into_iter(), threads, read);
        report(source, &options.clone().release(release), documents)
    };
    let is_exact = |it: &Result<Report, Error>| it.as_ref().is_ok_and(Report::is_exact);
    let first = score_as(options.release.unwrap_or_default());
    if options.release.is_some() || is_exact(&first) {
        return first;
    }
    Release::AFTER_DEFAULT.iter().copied().map(score_as).find(is_exact).unwrap_or(first)
}

/// Scores a file as [`score`] does, on the calling thread, and hands each [`Entry`] to `visit`.
///
/// Functions come in the order of their documents, each with its registers and stack objects
/// before its body. The costs of the entries add up to the score.
///
/// ```
/// let source = b"name: f\nbody: |\n  bb.0:\n    RET64 $eax\n";
/// let mut costs = Vec::new();
/// irscore_mir::explain(source, &Default::default(), |entry| {
///     costs.push((&source[entry.span().range()], entry.cost()));
/// })?;
/// assert_eq!(costs, [(&b"bb.0:"[..], 2), (b"RET64 $eax", 6)]);
/// # Ok::<(), irscore_mir::Error>(())
/// ```
///
/// # Errors
///
/// As for [`score`]. By then `visit` may have seen some entries.
pub fn explain(
    source: &[u8],
    options: &Options,
    mut visit: impl FnMut(Entry<'_>),
) -> Result<Report, Error> {
    let own = || score(source, options).map_or(Release::default(), |it| it.release());
    let release = options.release.unwrap_or_else(own);
    let documents = documents(source)?.into_iter().map(|range| {
        Document::read(source, range, release, |function, span, thing| {
            Entry::new(function, span, thing).map(&mut visit);
        })
    });
    report(source, &options.clone().release(release), documents)
}

fn documents(source: &[u8]) -> Result<Vec<Range<usize>>, Error> {
    let refusal = match source {
        _ if u32::try_from(source.len()).is_err() => "the input is 4 GiB or more",
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => "the input is UTF-16; save it as UTF-8",
        _ => return Ok(irscore_yaml::documents(source).collect()),
    };
    Err(Fault::new(0, refusal).locate(ErrorKind::Unsupported, source))
}

/// Steps over `%YAML 1.2`.
fn skip_directives(cursor: &mut Cursor) {
    if cursor.word(b"%YAML").is_some() {
        cursor.word(b"1.");
    }
}

enum Document {
    Empty,
    Ir { offset: usize, section: IrSection },
    Function { score: Box<FunctionScore>, name_offset: usize, note: Option<Fault> },
}

impl Document {
    fn read(
        source: &[u8],
        range: Range<usize>,
        release: Release,
        visit: impl FnMut(&Name<'static>, Span, Thing),
    ) -> Result<Self, Fault> {
        let mut decoded = Vec::new();
        let mut cursor = Cursor::new(&source[range.clone()], &mut decoded);
        skip_directives(&mut cursor);
        cursor.skip_properties(Scope::ROOT);
        let document = match cursor.peek() {
            None => Ok(Self::Empty),
            Some(b'|' | b'>') => Self::ir(&mut cursor, range.start),
            Some(_) => Self::function(&mut cursor, range.start, release, visit),
        };
        let document = document.and_then(|document| match cursor.at_end() {
            true => Ok(document),
            false => Err(Fault::new(cursor.offset(), "expected deeper indentation, or '---'")),
        });
        document.map_err(|fault| fault.moved(|offset| range.start + offset))
    }

    fn ir(cursor: &mut Cursor, base: usize) -> Result<Self, Fault> {
        let offset = base + cursor.offset();
        let text = match cursor.literal_in_place(Scope::ROOT)? {
            Some(lines) => irscore_yaml::Span::verbatim(lines),
            None => cursor.scalar(Scope::ROOT)?.unwrap_or_default(),
        };
        Ok(Self::Ir { offset, section: IrSection::search(cursor.value(&text)) })
    }

    fn function(
        cursor: &mut Cursor,
        base: usize,
        release: Release,
        mut visit: impl FnMut(&Name<'static>, Span, Thing),
    ) -> Result<Self, Fault> {
        let span = |at: Range<usize>| Span::new((base + at.start) as u32, (base + at.end) as u32);
        let (start, mut dialect) = (cursor.offset(), Dialect::new(release));
        let function = Function::read(cursor, &mut dialect)?;
        let name = Name::from_text(cursor.value(&function.name).to_vec().into());
        let mut sums = Sums::default();
        function.walk(cursor, &mut dialect, |range, thing| {
            formula::thing(thing, &mut sums);
            visit(&name, span(range), thing);
        })?;
        Ok(Self::Function {
            score: Box::new(FunctionScore { name, span: span(start..cursor.consumed()), sums }),
            name_offset: base + function.name.source.start,
            note: dialect.note.map(|note| note.moved(|offset| base + offset)),
        })
    }
}

fn report(
    source: &[u8],
    options: &Options,
    documents: impl IntoIterator<Item = Result<Document, Fault>>,
) -> Result<Report, Error> {
    let mut report = Report {
        release: options.release.unwrap_or_default(),
        bytes: source.len() as u64,
        ..Report::default()
    };
    let note =
        join(&mut report, documents).map_err(|it| it.locate(ErrorKind::Malformed, source))?;
    match note.map(|note| note.locate(ErrorKind::Unsupported, source)) {
        Some(error) if options.strict => return Err(error),
        Some(note) => report.notes.push(Note::new(note.location, note.message)),
        None => {}
    }
    Ok(report)
}

/// Adds the documents to `report`, and returns the first note.
fn join(
    report: &mut Report,
    documents: impl IntoIterator<Item = Result<Document, Fault>>,
) -> Result<Option<Fault>, Fault> {
    let (mut ir, mut names, mut first_note) = (None::<IrSection>, HashSet::default(), None);
    for document in documents {
        match document? {
            Document::Empty => {}
            Document::Ir { offset, .. } if ir.is_some() || !names.is_empty() => {
                return Err(Fault::new(offset, "only the first document may hold IR"));
            }
            Document::Ir { section, .. } => ir = Some(section),
            Document::Function { score, name_offset, note } => {
                let name = score.name.to_bytes();
                if ir.as_ref().is_some_and(|ir| !ir.functions.contains_key(&*name)) {
                    return Err(Fault::about(name_offset, "the IR section has no function", &name));
                }
                if !names.insert(name.to_vec()) && !name.is_empty() {
                    return Err(Fault::about(name_offset, "a second function is named", &name));
                }
                first_note = first_note.or(note);
                report.parts.add_all(&score.sums.parts);
                report.residual.add_all(&score.sums.residual);
                report.functions.push(*score);
            }
        }
    }
    if let Some(IrSection { lines, functions }) = ir {
        report.residual.add(ResidualPart::IrLines, lines);
        report.functions.sort_by_cached_key(|it| functions.get(&*it.name.to_bytes()));
    }
    Ok(first_note)
}
