//! A remark as a line of text, of JSON or of CSV.

use std::borrow::Cow;
use std::io::{self, Write};

use irscore::remarks::{Kind, Location, Remark};
use serde::Serialize;

use super::filter::kind_word;
use super::symbols::Symbols;
use crate::escape;
use crate::input::Input;
use crate::output::{Format, Output, Record, Report, Screen, record, style};

pub struct Listing<'a> {
    format: Format,
    screen: Screen,
    symbols: &'a Symbols<'a>,
    lines_left: usize,
}

impl<'a> Listing<'a> {
    /// A list that stops after `top` remarks.
    pub fn new(format: Format, screen: Screen, symbols: &'a Symbols<'a>, top: usize) -> Self {
        Self { format, screen, symbols, lines_left: top }
    }

    /// CSV has its header even if no remark was listed.
    pub fn finish(self, out: &mut Output) -> io::Result<()> {
        out.print(self.format, &Listed(None), |_| Ok(()))
    }

    pub fn write(&mut self, out: &mut Output, input: &Input, remark: &Remark) -> io::Result<()> {
        let Some(left) = self.lines_left.checked_sub(1) else { return Ok(()) };
        self.lines_left = left;
        out.print(self.format, &Listed(Some((input, remark))), |out| self.text(out, remark))
    }

    fn text(&self, out: &mut impl Write, remark: &Remark) -> io::Result<()> {
        let place = remark.location().map_or("<unknown>:0:0".into(), |at| {
            format!("{}:{}:{}", escape::bytes(at.file().as_bytes()), at.line(), at.column())
        });
        let color = match remark.kind() {
            Kind::Passed => style::SIMPLER,
            Kind::Missed => style::WARNING,
            Kind::Failure => style::ERROR,
            _ => style::PLAIN,
        };
        let [pass, name] = [remark.pass(), remark.name()].map(|it| escape::bytes(it.as_bytes()));
        let mut origin = format!("{pass}/{name}");
        if remark.function() != "" {
            origin.extend([" in ", &self.symbols.label(remark.function().as_bytes())]);
        }
        if let Some(hotness) = remark.hotness() {
            origin.extend([", hotness ", &hotness.to_string()]);
        }
        writeln!(
            out,
            "{}: {}: {} {}",
            self.screen.paint(style::STRONG, place),
            self.screen.paint(color, kind_word(remark.kind())),
            self.readable_message(remark),
            self.screen.paint(style::FAINT, format!("[{origin}]")),
        )
    }

    fn readable_message(&self, remark: &Remark) -> String {
        let mut message = Vec::new();
        for argument in remark.arguments() {
            match argument.value().as_bytes() {
                symbol @ [b'_', ..] => message.extend(self.symbols.label(symbol).as_bytes()),
                prose => message.extend(prose),
            }
        }
        one_line(&message)
    }
}

/// Joins a message's lines with semicolons, so that line-based tools see one remark a line.
fn one_line(message: &[u8]) -> String {
    let lines = message.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines.filter(|line| !line.is_empty()).map(escape::source).collect::<Vec<_>>().join("; ")
}

struct Listed<'a>(Option<(&'a Input, &'a Remark)>);

impl Report for Listed<'_> {
    fn objects(&self) -> impl IntoIterator<Item = impl Serialize> {
        self.0.map(object)
    }

    fn columns(&self) -> impl IntoIterator<Item = &str> {
        "path,type,pass,name,function,file,line,column,hotness,message".split(',')
    }

    fn records(&self) -> impl Iterator<Item = Record> {
        self.0.into_iter().map(flat)
    }
}

fn flat((input, remark): (&Input, &Remark)) -> Record {
    let at = remark.location();
    record![
        input.name(),
        kind_word(remark.kind()),
        remark.pass().to_string_lossy(),
        remark.name().to_string_lossy(),
        remark.function().to_string_lossy(),
        at.map(|at| at.file().to_string_lossy()),
        at.map(|at| at.line()),
        at.map(|at| at.column()),
        remark.hotness(),
        one_line(&remark.message()),
    ]
}

#[derive(Serialize)]
struct Row<'a> {
    path: Cow<'a, str>,
    r#type: &'static str,
    pass: Cow<'a, str>,
    name: Cow<'a, str>,
    function: Cow<'a, str>,
    location: Option<Place<'a>>,
    hotness: Option<u64>,
    message: String,
    args: Vec<Argument<'a>>,
}

#[derive(Serialize)]
struct Argument<'a> {
    key: Cow<'a, str>,
    value: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<Place<'a>>,
}

#[derive(Serialize)]
struct Place<'a> {
    file: Cow<'a, str>,
    line: u32,
    column: u32,
}

impl<'a> From<Location<'a>> for Place<'a> {
    fn from(at: Location<'a>) -> Self {
        Self { file: at.file().to_string_lossy(), line: at.line(), column: at.column() }
    }
}

fn object<'a>((input, remark): (&'a Input, &'a Remark)) -> Row<'a> {
    let args = remark.arguments().map(|argument| Argument {
        key: argument.key().to_string_lossy(),
        value: argument.value().to_string_lossy(),
        location: argument.location().map(Place::from),
    });
    Row {
        path: input.name(),
        r#type: kind_word(remark.kind()),
        pass: remark.pass().to_string_lossy(),
        name: remark.name().to_string_lossy(),
        function: remark.function().to_string_lossy(),
        location: remark.location().map(Place::from),
        hotness: remark.hotness(),
        message: String::from_utf8_lossy(&remark.message()).into(),
        args: args.collect(),
    }
}
