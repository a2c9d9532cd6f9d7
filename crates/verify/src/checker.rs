//! What all checks share: the module, what has been checked already, and what was found.

use std::cell::{OnceCell, RefCell};
use std::hash::Hash;

use foldhash::HashMap;
use irscore_ir::raw::{
    Arena, AttributeListId, AttributeSetId, Attributes, ConstantId, Constants, Global, NodeId,
    StringId, SymbolId, TypeId, Types,
};
use irscore_ir::{DataLayout, Name, Quoted, Version};

use crate::attachments::TypeGraph;
use crate::code::{CallFacts, CallShape};
use crate::fault::{Check, Fault, Finding, Site};
use crate::module::Flags;
use crate::nodes::Uniquing;
use crate::triple::Machine;
use crate::types::TypeFacts;

/// The most links that are followed from one use: casts, aliases, parents of pads and the like.
/// It keeps the time linear. A longer chain passes with a warning.
pub(crate) const MAX_CHAIN: usize = 256;

/// One thread's view of a module. Its tables fill on demand, so it costs only what it touches.
pub(crate) struct Checker<'m> {
    pub arena: &'m Arena<'m>,
    pub types: &'m Types<'m>,
    pub constants: &'m Constants,
    pub attributes: &'m Attributes,
    /// The release's version.
    pub version: Version,
    pub machine: Machine,
    pub memos: Memos<'m>,
    findings: RefCell<Vec<Finding>>,
}

/// What has been worked out of things that many can share.
#[derive(Default)]
pub(crate) struct Memos<'m> {
    pub checks: Memo<Shared, Check>,
    pub types: Memo<TypeId, TypeFacts>,
    pub calls: Memo<CallShape, Check<CallFacts>>,
    pub intrinsics: Memo<SymbolId, Check<Option<&'static str>>>,
    pub escaped_counts: Memo<SymbolId, usize>,
    pub globals: Memo<StringId, Option<&'m Global>>,
    pub type_graph: TypeGraph,
    pub uniquing: Uniquing<'m>,
    pub flags: OnceCell<Flags<'m>>,
    pub requires_logical_pointers: OnceCell<bool>,
    pub layout: OnceCell<DataLayout<'m>>,
}

/// A check of something that many can share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Shared {
    Constant(ConstantId),
    Aliasee(ConstantId),
    ValueAttributes(AttributeSetId, TypeId),
    FunctionAttributes(AttributeSetId),
    StringAttribute(StringId, Option<StringId>),
    /// The value of a string attribute, on a function with this many parameters.
    Variants(StringId, usize),
    Format(StringId, usize),
    WideFeatures(StringId),
    TailParameters(AttributeListId),
    Signature(TypeId),
    /// A node in a role, which may depend on a type.
    Node(NodeId, &'static str, TypeId),
}

/// The results of a function, which may call itself.
pub(crate) struct Memo<K, V>(RefCell<HashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Copy + Hash + Eq, V: Clone> Memo<K, V> {
    #[inline]
    pub fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        if let Some(known) = self.0.borrow().get(&key) {
            return known.clone();
        }
        let value = work();
        self.0.borrow_mut().insert(key, value.clone());
        value
    }

    /// The same for a graph that may have cycles: while `work` runs, `key` gives `meanwhile`.
    pub fn get_cyclic(&self, key: K, meanwhile: V, work: impl FnOnce() -> V) -> V {
        self.get(key, || {
            self.0.borrow_mut().insert(key, meanwhile);
            work()
        })
    }
}

impl<'m> Checker<'m> {
    /// Gives what `checks` report.
    pub fn run(arena: &'m Arena<'m>, checks: impl FnOnce(&Self)) -> Vec<Finding> {
        let checker = Self {
            arena,
            types: &arena.interned.types,
            constants: &arena.interned.constants,
            attributes: &arena.interned.attributes,
            version: arena.release.version(),
            machine: Machine::of(arena),
            memos: Memos::default(),
            findings: RefCell::default(),
        };
        checks(&checker);
        checker.findings.into_inner()
    }

    /// Records the fault of a check, if it has one.
    #[inline]
    pub fn report(&self, check: Check, site: impl FnOnce() -> Site) {
        if let Err(fault) = check {
            self.findings.borrow_mut().push(Finding { site: site(), fault });
        }
    }

    /// Runs a check of something shared only the first time that it is asked for.
    #[inline]
    pub fn once(&self, shared: Shared, check: impl FnOnce() -> Check) -> Check {
        self.memos.checks.get(shared, check)
    }

    pub fn string(&self, id: StringId) -> &'m [u8] {
        &self.arena.interned.strings[id]
    }

    /// A global's name, which is empty if it has a number instead.
    #[inline]
    pub fn name(&self, global: &Global) -> &'m [u8] {
        self.arena.interned.names[global.symbol].text().unwrap_or_default()
    }

    /// What follows `llvm.` in its name.
    pub fn reserved_name(&self, global: &Global) -> Option<&'m [u8]> {
        self.arena.interned.names[global.symbol].reserved()
    }

    /// The global that is called `name`.
    pub fn global_named(&self, name: &'m [u8]) -> Option<&'m Global> {
        let interned = &self.arena.interned;
        let symbol = interned.names.find(&Name::from_text(name.into()))?;
        Some(self.arena.global(interned.symbols[symbol.index()].definition?))
    }

    pub fn quote_global(&self, global: &Global) -> Quoted<Vec<u8>> {
        quote_symbol(self.arena, global.symbol)
    }

    pub fn quote_type(&self, ty: TypeId) -> Quoted<String> {
        Quoted(self.arena.interned.type_text(ty, 32))
    }
}

pub(crate) fn quote_symbol(arena: &Arena<'_>, symbol: SymbolId) -> Quoted<Vec<u8>> {
    quote_name(b'@', &arena.interned.names[symbol].to_bytes())
}

/// A name after its sigil. Only as much is copied as a message can show.
pub(crate) fn quote_name(sigil: u8, name: &[u8]) -> Quoted<Vec<u8>> {
    Quoted([sigil].iter().chain(name).take(100).copied().collect())
}

/// The last link of a chain, or nothing if the chain runs in a circle.
pub(crate) fn follow<T: Copy + Eq>(
    mut link: T,
    mut next: impl FnMut(T) -> Check<Option<T>>,
) -> Check<Option<T>> {
    // Brent's way to find a cycle: compare with the link at the last power of two.
    let mut milestone = link;
    for step in 1..=MAX_CHAIN {
        match next(link)? {
            None => return Ok(Some(link)),
            Some(next) if next == milestone => return Ok(None),
            Some(next) => link = next,
        }
        if step.is_power_of_two() {
            milestone = link;
        }
    }
    Err(Fault::new(format_args!("a chain of over {MAX_CHAIN} links is not checked")).into_doubt())
}
