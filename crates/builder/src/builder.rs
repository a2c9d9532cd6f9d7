//! The builder's state, and what all its methods share.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use irscore_ir::raw::{
    Arena, AsmTarget, ConstantId, Id, InlineAsm, Interned, ModuleAsm, PackedSlot, TypeId, Types,
};
use irscore_ir::{Directive, DirectiveKind, Form, Level, Quoted, Release, Span, Version, Versions};

use crate::attributes::Group;
use crate::code::OpenBody;
use crate::incomplete::FieldDepths;
use crate::merge::Shared;
use crate::nodes::NodeNumbers;
use crate::{LaterGlobals, Options, Recent, Result};

/// A module while it is being read.
#[derive(Default)]
pub struct Builder<'a> {
    /// The module so far.
    pub arena: Arena<'a>,
    /// Whether it has skipped some of the input, as a thread does that shares the reading.
    pub is_out_of_order: bool,
    pub(crate) options: Options,
    pub(crate) open: OpenBody,
    pub(crate) groups: HashMap<u32, Group>,
    pub(crate) node_numbers: NodeNumbers,
    pub(crate) later_globals: LaterGlobals<'a>,
    /// Each reason why the score may not be exact, and where it first arises.
    pub(crate) notes: HashMap<String, Span>,
    /// Whether the input has syntax that only another release reads.
    pub(crate) has_foreign_syntax: bool,
    /// The name of the first debug field that came with a later release.
    pub(crate) first_newer_field: Option<Span>,
    /// Where each symbol was first seen.
    pub(crate) first_mentions: Vec<Span>,
    /// For each named struct, its first use for as long as it is undefined.
    pub(crate) undefined_structs: Vec<Option<Span>>,
    /// Each named struct that has been defined, and where.
    pub(crate) defined_structs: Vec<(TypeId, Span)>,
    pub(crate) field_depths: FieldDepths,
    /// For each type, whether it is known to have a size.
    pub(crate) sized_types: Vec<bool>,
    /// Each asm whose constraints have been checked against a type.
    pub(crate) checked_asm: HashSet<(Id<InlineAsm>, TypeId)>,
    /// What it has in common with the builder that it is a fork of.
    pub(crate) shared: Shared,
    pub(crate) empty_expression: Option<PackedSlot>,
    /// By type and value.
    pub(crate) recent_numbers: Recent<ConstantId, 128>,
    /// By the types of their results and parameters.
    pub(crate) recent_signatures: Recent<TypeId, 64>,
}

impl<'a> Builder<'a> {
    /// A builder of the module that is encoded in `source`.
    pub fn new(source: &'a [u8], form: Form, options: &Options) -> Self {
        let (release, level) = (options.release.unwrap_or_default(), options.level);
        let mut options = options.clone();
        options.code_spans &= form == Form::Text;
        let arena = Arena { source, form, release, level, ..Arena::default() };
        Self { arena, options, ..Self::default() }
    }

    /// Takes on the release that wrote the input, if that is after the default and none was chosen.
    /// Nothing may have been built yet.
    pub fn written_by(&mut self, major: u32) {
        let own = Release::AFTER_DEFAULT.iter().copied().rfind(|it| it.major() <= major);
        self.options.release = self.options.release.or(own);
        self.arena.release = self.options.release.unwrap_or_default();
    }

    /// The version of the release that reads the module.
    #[inline(always)]
    pub fn version(&self) -> Version {
        self.arena.release.version()
    }

    /// Whether the release has one of the [`features`](irscore_ir::tables::features).
    #[inline(always)]
    pub fn has(&self, feature: Versions) -> bool {
        self.version().has(feature)
    }

    /// Whether everything is kept.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.arena.level == Level::Full
    }

    /// The tables of things that are stored once.
    #[inline(always)]
    pub fn interned(&mut self) -> &mut Interned<'a> {
        &mut self.arena.interned
    }

    /// The types.
    #[inline(always)]
    pub fn types(&self) -> &Types<'a> {
        &self.arena.interned.types
    }

    /// Records a top-level entity that is neither a global nor metadata.
    pub fn directive(&mut self, kind: DirectiveKind, span: Span) {
        self.arena.directives.push(Directive::new(kind, span));
    }

    /// Adds the lines of a `module asm` statement.
    pub fn module_asm(&mut self, lines: Vec<Cow<'a, [u8]>>, target: AsmTarget<'a>, span: Span) {
        let target = target.iter().any(|it| !it.is_empty()).then(|| Arc::new(target));
        for text in lines {
            self.arena.header.asm.push(ModuleAsm { text, target: target.clone() });
            self.directive(DirectiveKind::ModuleAsm, span);
        }
    }

    /// Stops a builder that has skipped some input at something whose meaning depends on that.
    /// The module is then read again in order, so nobody sees this message.
    pub fn require_order(&self) -> Result<()> {
        if self.is_out_of_order {
            unsupported!(Span::default(), "read out of order")
        } else {
            Ok(())
        }
    }

    /// Gives a reason why the score may not be exact.
    #[cold]
    pub fn note(&mut self, span: Span, message: String) {
        self.notes.entry(message).and_modify(|first| *first = span.min(*first)).or_insert(span);
    }

    /// Notes a construct that came with the release `since`, if the chosen one is older.
    #[inline(always)]
    pub fn introduced(&mut self, since: Version, span: Span, what: impl Display) {
        if self.version() < since {
            self.note_newer(span, &what);
        }
    }

    /// Notes a construct that went after the release `last`, if the chosen one is newer.
    #[inline(always)]
    pub fn retired(&mut self, last: Version, span: Span, what: impl Display) {
        if self.version() > last {
            self.note_unreadable(span, &what, "gone from");
        }
    }

    /// Notes a construct that only `versions` read, if the chosen release is not among them.
    #[inline(always)]
    pub fn only_in(&mut self, versions: Versions, span: Span, what: impl Display) {
        self.introduced(versions.first, span, &what);
        self.retired(versions.last, span, &what);
    }

    /// Records the name of a debug field that came with a later release.
    #[cold]
    pub fn newer_field(&mut self, name: Span) {
        self.first_newer_field = Some(self.first_newer_field.map_or(name, |it| it.min(name)));
    }

    /// A later compiler writes several such fields, so one is named, and only if nothing else
    /// already says that the release would refuse the module.
    pub(crate) fn note_newer_field(&mut self) {
        if let Some(name) = self.first_newer_field.filter(|_| !self.has_foreign_syntax) {
            self.note_newer(name, &self.quote(name));
        }
    }

    #[cold]
    fn note_newer(&mut self, span: Span, what: &dyn Display) {
        self.arena.has_newer_syntax = true;
        self.note_unreadable(span, what, "newer than");
    }

    #[cold]
    fn note_unreadable(&mut self, span: Span, what: &dyn Display, relation: &str) {
        let version = self.version();
        self.has_foreign_syntax = true;
        self.note(span, format!("{what} is {relation} LLVM {version}, which would refuse it"));
    }

    /// The text of `span`, for a message. It is not looked up unless that is written.
    #[inline(always)]
    pub fn quote(&self, span: Span) -> impl Display + use<'a> {
        let source = self.arena.source;
        fmt::from_fn(move |f| match &source[span.range()] {
            [] => f.write_str("a value"),
            text => Quoted(text).fmt(f),
        })
    }

    /// A type, for a message.
    pub fn quote_type(&self, ty: TypeId) -> Quoted<String> {
        Quoted(self.arena.interned.type_text(ty, 32))
    }

    /// Refuses the use at `span` of something that has no definition.
    #[cold]
    pub fn undefined<T>(&self, what: &str, span: Span) -> Result<T> {
        malformed!(span, "use of undefined {what} {}", self.quote(span))
    }
}
