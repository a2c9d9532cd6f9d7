//! Functions, variables, aliases and ifuncs.

use std::borrow::Cow;

use super::{
    Align, AttributeListId, Body, ConstantId, Id, NodeId, StringId, SymbolId, Text, TypeId,
};
use crate::tables::convention::Convention;
use crate::{GlobalKind, Linkage, Properties, Property, Span};

/// What a global name stands for.
#[derive(Clone, Copy, Debug)]
pub struct Symbol {
    /// The constant that is its address.
    pub address: ConstantId,
    /// Where it is defined or declared. In a finished module, every symbol in use has one.
    pub definition: Option<Definition>,
}

/// Where a global is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// At this position of [`Arena::functions`](super::Arena::functions).
    Function(u32),
    /// At this position of [`Arena::data`](super::Arena::data).
    Data(u32),
}

/// What every kind of global has.
#[derive(Clone, Debug)]
pub struct Global {
    /// Its name.
    pub symbol: SymbolId,
    /// What it is.
    pub kind: GlobalKind,
    /// All of its text.
    pub span: Span,
    /// The type of what its address points to.
    pub value_type: TypeId,
    /// Its linkage.
    pub linkage: Linkage,
    /// What else it spells out. A property that has a value is here exactly if that is set.
    pub properties: Properties,
    /// Its alignment.
    pub align: Option<Align>,
    /// Its comdat.
    pub comdat: Option<ComdatId>,
    /// Its attributes.
    pub attributes: AttributeListId,
    /// The values of its other properties, if it has any.
    pub traits: Option<Box<Traits>>,
    /// Its initializer or target, or a function's prefix, prologue and personality.
    pub operands: Vec<ConstantId>,
    /// Its metadata.
    pub attachments: Vec<Attachment>,
}

impl Global {
    /// A global with external linkage and nothing optional.
    pub fn new(symbol: SymbolId, kind: GlobalKind, value_type: TypeId, span: Span) -> Self {
        Self {
            symbol,
            kind,
            span,
            value_type,
            linkage: Linkage::External,
            properties: Properties::EMPTY,
            align: None,
            comdat: None,
            attributes: AttributeListId::EMPTY,
            traits: None,
            operands: Vec::new(),
            attachments: Vec::new(),
        }
    }

    /// The values of its rarer properties.
    #[inline]
    pub fn traits(&self) -> Traits {
        self.traits.as_deref().copied().unwrap_or_default()
    }

    /// Replaces [`Global::traits`], and brings [`Global::properties`] in line with all values.
    pub fn set_traits(&mut self, traits: Traits) {
        let mut set = |property, is_set| {
            let others = self.properties.difference(Properties::of(&[property]));
            self.properties = others.with(property, is_set);
        };
        set(Property::Align, self.align.is_some());
        set(Property::Comdat, self.comdat.is_some());
        set(Property::Visibility, traits.visibility.is_some());
        set(Property::DllStorage, traits.dll_storage.is_some());
        set(Property::ThreadLocal, traits.thread_local.is_some());
        set(Property::Section, traits.section.is_some());
        set(Property::Partition, traits.partition.is_some());
        set(Property::CodeModel, traits.code_model.is_some());
        set(Property::Sanitizer, !traits.sanitizers.is_empty());
        set(Property::CallingConvention, traits.convention.is_some());
        set(Property::Gc, traits.gc.is_some());
        self.traits = (traits != Traits::default()).then(|| Box::new(traits));
    }

    /// A function's prefix, prologue or personality.
    pub fn function_operand(&self, which: Property) -> Option<ConstantId> {
        let all = [Property::Prefix, Property::Prologue, Property::Personality].into_iter();
        let position = all.filter(|&it| self.properties.contains(it)).position(|it| it == which)?;
        self.operands.get(position).copied()
    }
}

/// The properties of a global that have a value, and that most globals lack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields are LangRef's properties")]
pub struct Traits {
    pub visibility: Option<Visibility>,
    pub dll_storage: Option<DllStorage>,
    pub thread_local: Option<ThreadModel>,
    pub section: Option<StringId>,
    pub partition: Option<StringId>,
    pub code_model: Option<CodeModel>,
    pub sanitizers: Sanitizers,
    pub convention: Option<Convention>,
    pub gc: Option<StringId>,
    /// `prefalign`.
    pub preferred_align: Option<Align>,
}

named_enum! {
    /// A visibility other than the default. In bitcode these count from 1.
    pub enum Visibility {
        Hidden = "hidden",
        Protected = "protected",
    }
}

named_enum! {
    /// How a global crosses the edge of a DLL. In bitcode these count from 1.
    pub enum DllStorage {
        Import = "dllimport",
        Export = "dllexport",
    }
}

named_enum! {
    /// How a thread-local variable is reached. In bitcode these count from 1.
    pub enum ThreadModel {
        /// The default, which is not written.
        GeneralDynamic = "generaldynamic",
        LocalDynamic = "localdynamic",
        InitialExec = "initialexec",
        LocalExec = "localexec",
    }
}

named_enum! {
    /// How far away a variable may lie. In bitcode these count from 1.
    pub enum CodeModel {
        Tiny = "tiny",
        Small = "small",
        Kernel = "kernel",
        Medium = "medium",
        Large = "large",
    }
}

named_enum! {
    /// What sanitizers do with a variable. In bitcode these are the bits from the lowest up.
    pub enum Sanitizer {
        NoAddress = "no_sanitize_address",
        NoHardwareAddress = "no_sanitize_hwaddress",
        MemoryTag = "sanitize_memtag",
        DynamicInit = "sanitize_address_dyninit",
    }
}

enum_set! {
    /// A set of [`Sanitizer`]s.
    pub struct Sanitizers(u8) of Sanitizer;
}

named_enum! {
    /// Which copy of a comdat the linker keeps. In bitcode these count from 1.
    pub enum Selection {
        Any = "any",
        ExactMatch = "exactmatch",
        Largest = "largest",
        NoDeduplicate = "nodeduplicate",
        SameSize = "samesize",
    }
}

/// A position in [`Arena::comdats`](super::Arena::comdats).
pub type ComdatId = Id<Comdat<'static>>;

/// A comdat.
#[derive(Clone, Debug)]
pub struct Comdat<'a> {
    /// Its name.
    pub name: Cow<'a, [u8]>,
    /// Which copy the linker keeps. It is absent once an edit has taken the comdat out.
    pub selection: Option<Selection>,
    /// Its definition.
    pub span: Span,
}

/// A metadata node attached under a name such as `dbg`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment {
    /// The name.
    pub kind: StringId,
    /// The node.
    pub node: NodeId,
}

/// A function's definition or declaration.
#[derive(Clone, Debug)]
pub struct Function {
    /// What it shares with other globals.
    pub global: Global,
    /// Its text up to the opening brace. Empty for a declaration that the reader made up.
    pub header: Span,
    /// Its parameters.
    pub parameters: Box<[Parameter]>,
    /// Its code, which is empty for a declaration.
    pub body: Body,
}

/// A function's parameter.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// Its type.
    pub ty: TypeId,
    /// Its name. In a summary it has none.
    pub name: Text,
    /// Its type, attributes and name.
    pub span: Span,
}
