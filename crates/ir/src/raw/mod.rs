//! The pools behind a [`Module`](crate::Module), open for the crates that build, check, edit and
//! print it.
//!
//! Nothing here is a stable interface.

mod alignment;
mod attributes;
mod body;
mod constants;
mod constraints;
mod detail;
mod facts;
mod globals;
mod intern;
mod layout;
mod metadata;
mod node;
mod rebuild;
mod slot;
mod text;
mod types;
mod typing;
mod unused;
mod work;

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashSet;

pub use attributes::*;
pub use body::*;
pub use constants::*;
pub use constraints::*;
pub use detail::*;
pub use facts::*;
pub use globals::*;
pub use intern::*;
pub use layout::*;
pub use metadata::*;
pub use node::*;
pub use rebuild::*;
pub use slot::*;
pub use text::*;
pub use types::*;
pub use work::*;

use crate::{Directive, Error, ErrorKind, Form, Level, Name, Note, Release, Span};

/// An interned type.
pub type TypeId = Id<TypeData>;
/// An interned constant.
pub type ConstantId = Id<Constant>;
/// A global's name, whether or not its definition has been seen.
pub type SymbolId = Id<Symbol>;
/// An interned byte string.
pub type StringId = Id<[u8]>;

/// Everything that is stored once and compared by id.
#[derive(Clone, Default)]
pub struct Interned<'a> {
    /// Types.
    pub types: Types<'a>,
    /// Constants.
    pub constants: Constants,
    /// Attachment kinds, string constants and other loose text.
    pub strings: Interner<Cow<'a, [u8]>, [u8]>,
    /// Attributes.
    pub attributes: Attributes,
    /// The details of instructions.
    pub details: Details,
    /// `asm` callees.
    pub asm: Interner<InlineAsm>,
    /// The metadata that calls and debug records hold in place.
    pub leaves: Interner<Leaf>,
    /// The entries of the expressions among `leaves`.
    pub expressions: Lists<Entry>,
    /// The names of globals.
    pub names: Interner<Name<'a>, Symbol>,
    /// What each of `names` stands for.
    pub symbols: Vec<Symbol>,
}

impl<'a> Interned<'a> {
    /// The symbol called `name`. If it is new, its address gets the type `pointer`.
    #[inline]
    pub fn symbol(&mut self, name: Name<'a>, pointer: TypeId) -> SymbolId {
        let id = self.names.intern(name);
        if id.index() == self.symbols.len() {
            let address = self.constants.intern(pointer, ConstantData::Global(id));
            self.symbols.push(Symbol { address, definition: None });
        }
        id
    }
}

/// All that a module holds.
#[derive(Clone, Default)]
pub struct Arena<'a> {
    /// What it was read from, which spans and [`Text`]s point into.
    pub source: &'a [u8],
    /// Whether that is text. In bitcode every span is empty.
    pub form: Form,
    /// How much was kept.
    pub level: Level,
    /// Whose reader is modelled.
    pub release: Release,
    /// How many threads helped the first to read it.
    pub helper_threads: usize,
    /// Types, constants and names.
    pub interned: Interned<'a>,
    /// Definitions and declarations, in module order.
    pub functions: Vec<Function>,
    /// The declarations that upgrades have put in the place of written ones.
    pub successors: HashSet<SymbolId>,
    /// Variables, aliases and ifuncs, in module order.
    pub data: Vec<Global>,
    /// Metadata nodes and named metadata.
    pub metadata: Metadata<'a>,
    /// What the module says of itself and its machine.
    pub header: Header<'a>,
    /// The comdats.
    pub comdats: Vec<Comdat<'a>>,
    /// The names that stand for types that are no structs. Every use has the type itself.
    pub type_aliases: Vec<(Name<'a>, TypeId)>,
    /// The `uselistorder` directives outside functions.
    pub use_orders: Vec<UseOrder>,
    /// One for each line of `header`, named type, comdat and attribute group, in source order.
    pub directives: Vec<Directive>,
    /// Why LLVM might have read the module otherwise, in source order.
    pub notes: Vec<Note>,
    /// Whether it has syntax that only a later release reads.
    pub has_newer_syntax: bool,
    /// The first thing in its bitcode that was stepped over, and that its text would therefore lack.
    pub skipped: Option<String>,
    /// Why its debug info was stripped, if that was broken.
    pub broken_debug_info: Option<Note>,
    /// Whether its debug info is another release's, and breaks a rule of this one.
    pub has_foreign_debug_info: bool,
}

impl Arena<'_> {
    /// Refuses a module whose text would lack a part of its bitcode.
    pub fn check_whole(&self) -> Result<(), Error> {
        let Some(skipped) = &self.skipped else { return Ok(()) };
        let message = format!("as text, the module would lose something: {skipped}");
        Err(Error::new(ErrorKind::Unsupported, Span::default(), message, &[]))
    }

    /// The global that is stored at `definition`.
    #[inline]
    pub fn global(&self, definition: Definition) -> &Global {
        match definition {
            Definition::Function(index) => &self.functions[index as usize].global,
            Definition::Data(index) => &self.data[index as usize],
        }
    }

    /// Where the global whose address is `address` is stored.
    #[inline]
    pub fn definition(&self, address: ConstantId) -> Option<Definition> {
        self.interned.symbols[self.interned.constants.symbol(address)?.index()].definition
    }

    /// The position of the function whose address is `address`.
    #[inline]
    pub fn function_at(&self, address: ConstantId) -> Option<usize> {
        match self.definition(address)? {
            Definition::Function(index) => Some(index as usize),
            Definition::Data(_) => None,
        }
    }

    /// The positions of the functions, in the order in which LLVM prints them. It adds each of the
    /// `successors` as it comes to the written declaration, where reports list lifetime markers last.
    pub fn printed_functions(&self) -> impl Iterator<Item = usize> {
        let all = 0..self.functions.len();
        let is_successor =
            |at: &usize| self.successors.contains(&self.functions[*at].global.symbol);
        let mut successors: Vec<_> = all.clone().filter(is_successor).collect();
        successors.sort_by_key(|&at| self.functions[at].global.span.start());
        let mut successors = successors.into_iter();
        all.map(move |at| if is_successor(&at) { successors.next().unwrap_or(at) } else { at })
    }

    /// Whether it has any `uselistorder` directive.
    pub fn has_use_orders(&self) -> bool {
        !self.use_orders.is_empty()
            || self.functions.iter().any(|it| !it.body.use_orders().is_empty())
    }

    /// Points the symbol of each global at it, after globals have moved.
    pub fn index_definitions(&mut self) {
        let functions = self.functions.iter().map(|it| &it.global);
        let functions = functions.zip((0..).map(Definition::Function));
        for (global, at) in functions.chain(self.data.iter().zip((0..).map(Definition::Data))) {
            self.interned.symbols[global.symbol.index()].definition = Some(at);
        }
    }

    /// The type of an operand in `function`. That of inline asm is `ptr`.
    #[inline]
    pub fn type_of(&self, function: &Function, operand: PackedSlot) -> TypeId {
        match operand.unpack() {
            Slot::Instruction(index) => function.body.instructions[index as usize].ty,
            Slot::Argument(index) => function.parameters[index as usize].ty,
            Slot::Constant(id) => self.interned.constants[id].ty,
            Slot::Block(_) => TypeId::LABEL,
            Slot::InlineAsm(_) => TypeId::PTR,
            _ => TypeId::METADATA,
        }
    }

    /// The detail of an instruction in `body`, which in a summary says nothing.
    #[inline]
    pub fn detail(&self, body: &Body, instruction: usize) -> Detail {
        body.detail_of(instruction).map(|id| self.interned.details.get(id)).unwrap_or_default()
    }
}

/// What a module says of itself and its machine. What is not written is absent.
#[derive(Clone, Debug, Default)]
pub struct Header<'a> {
    /// `source_filename`.
    pub source_filename: Option<Cow<'a, [u8]>>,
    /// `target triple`.
    pub triple: Option<Cow<'a, [u8]>>,
    /// `target datalayout`.
    pub data_layout: Option<Cow<'a, [u8]>>,
    /// What that says.
    pub layout: Layout,
    /// Each line of `module asm`.
    pub asm: Vec<ModuleAsm<'a>>,
}

/// A line of `module asm`.
#[derive(Clone, Debug)]
pub struct ModuleAsm<'a> {
    /// Its text.
    pub text: Cow<'a, [u8]>,
    /// What it is assembled for, unless that is the module's default.
    pub target: Option<Arc<AsmTarget<'a>>>,
}

/// The values of [`ModuleAsm::PROPERTIES`]. One that is empty is not set.
pub type AsmTarget<'a> = [Cow<'a, [u8]>; 2];

impl ModuleAsm<'_> {
    /// What `module asm` can say of its target, in the order in which LLVM prints it.
    pub const PROPERTIES: [&'static str; 2] = ["target_features", "target_cpu"];
}
