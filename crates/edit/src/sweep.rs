//! Finds and removes what nothing uses.

use foldhash::HashSet;
use irscore_ir::raw::{
    Arena, AttributeListId, AttributeValue, ConstantData, ConstantId, Definition, Global, NodeId,
    NodeValue, Slot, SymbolId, TypeData, TypeId,
};
use irscore_ir::{DirectiveKind, Linkage};

use crate::error::Result;
use crate::references::{constants_of, for_each_global};
use crate::{Editor, GlobalId};

/// # What is unused
///
/// ```
/// # use irscore::edit::Editor;
/// # let options = irscore::Options::new().level(irscore::Level::Full);
/// let source = b"%T = type { i8 }  @g = internal global %T zeroinitializer, !note !0
///     declare void @unused()  define void @f() { ret void }  !0 = !{}";
/// let mut editor = Editor::new(irscore::parse(source, &options)?)?;
///
/// editor.remove_globals(&editor.unused_globals())?;
/// editor.sweep()?;
/// assert_eq!(editor.text()?.trim_ascii(), b"define void @f() {\n  ret void\n}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Editor<'_> {
    /// The globals that no definition leads to which another module could need.
    pub fn unused_globals(&self) -> Vec<GlobalId> {
        use Linkage::*;
        let is_kept =
            |it: &Global| matches!(it.linkage, External | Weak | WeakOdr | Common | Appending);
        let functions = self.arena().functions.iter().filter(|it| !it.body.blocks.is_empty());
        let data = self.arena().data.iter().filter(|it| !it.operands.is_empty());
        let definitions = functions.map(|it| &it.global).chain(data);
        self.globals_unreached_from(
            definitions.filter(|it| is_kept(it)).map(|it| it.symbol).collect(),
        )
    }

    /// Removes the metadata nodes, named types and comdats that nothing uses.
    ///
    /// Other edits leave them, since finding them takes a pass over the whole module.
    pub fn sweep(&mut self) -> Result {
        self.operation(|editor| {
            editor.sweep_nodes();
            editor.sweep_types();
            editor.sweep_comdats();
            Ok(())
        })
    }

    pub(crate) fn globals_unreached_from(&self, mut reached: HashSet<SymbolId>) -> Vec<GlobalId> {
        let (arena, mut pending) = (self.arena(), Vec::from_iter(reached.iter().copied()));
        while let Some(symbol) = pending.pop() {
            let reach = |it| pending.extend(reached.insert(it).then_some(it));
            match self.definition(symbol) {
                Some(Definition::Function(at)) => {
                    for_each_global(arena, constants_of(&arena.functions[at as usize]), reach)
                }
                Some(Definition::Data(at)) => {
                    for_each_global(arena, arena.data[at as usize].operands.iter().copied(), reach)
                }
                None => {}
            }
        }
        let unreached = self.all_globals().filter(|it| !reached.contains(&it.symbol));
        unreached.map(|it| self.global_id(it.symbol)).collect()
    }

    pub(crate) fn sweep_nodes(&mut self) {
        let (arena, metadata) = (self.arena(), &self.arena().metadata);
        let mut is_used = vec![false; metadata.rank_limit()];
        let attached = self.all_globals().flat_map(|it| &it.attachments).map(|it| it.node);
        let in_code =
            slots(arena).filter_map(|it| if let Slot::Node(id) = it { Some(id) } else { None });
        let named = metadata.named.iter().flat_map(|it| &it.nodes).copied();
        let mut pending = Vec::new();
        for root in attached.chain(in_code).chain(named) {
            pending.push(root);
            while let Some(id) = pending.pop() {
                if !std::mem::replace(&mut is_used[metadata.rank(id)], true) {
                    pending.extend(metadata.get(id).1.iter().filter_map(|it| it.node()));
                }
            }
        }
        let unused = metadata.iter().map(|(id, ..)| id).filter(|&id| !is_used[metadata.rank(id)]);
        let unused: Vec<NodeId> = unused.collect();
        if !unused.is_empty() {
            let mark = move |arena: &mut Arena<'_>, is_removed| {
                unused.iter().for_each(|&id| arena.metadata.get_mut(id).0.is_removed = is_removed);
            };
            mark(self.module.arena_mut(), true);
            self.on_undo(move |arena| mark(arena, false));
        }
    }

    fn sweep_types(&mut self) {
        let arena = self.arena();
        let mut used = UsedTypes::new(arena);
        for global in self.all_globals() {
            used.ty(global.value_type);
            used.attributes(global.attributes);
            global.operands.iter().for_each(|&it| used.constant(it));
        }
        arena.functions.iter().flat_map(|it| &it.body.instructions).for_each(|it| used.ty(it.ty));
        slots(arena).for_each(|slot| match slot {
            Slot::Constant(id) => used.constant(id),
            Slot::Type(ty) => used.ty(ty),
            Slot::Attributes(list) => used.attributes(list),
            _ => {}
        });
        for entry in arena.metadata.iter().flat_map(|(_, _, entries)| entries) {
            if let NodeValue::Constant(id) = entry.value() {
                used.constant(id);
            }
        }
        let named = &arena.interned.types.named;
        let unused = (0..named.len()).filter(|&at| !named[at].is_removed && !used.named[at]);
        let unused: Vec<_> = unused.collect();
        let count = unused.len() + arena.type_aliases.len();
        if count > 0 {
            self.update(|arena| &mut arena.type_aliases, Vec::clear);
            self.update(
                |arena| &mut arena.interned.types.named,
                |named| unused.iter().for_each(|&at| named[at].is_removed = true),
            );
            self.drop_directives(DirectiveKind::Type, count);
        }
    }

    fn sweep_comdats(&mut self) {
        let used: HashSet<_> =
            self.all_globals().filter_map(|it| it.comdat).map(|it| it.index()).collect();
        let comdats = &self.arena().comdats;
        let unused =
            (0..comdats.len()).filter(|at| comdats[*at].selection.is_some() && !used.contains(at));
        let unused: Vec<_> = unused.collect();
        if !unused.is_empty() {
            self.update(
                |arena| &mut arena.comdats,
                |comdats| unused.iter().for_each(|&at| comdats[at].selection = None),
            );
            self.drop_directives(DirectiveKind::Comdat, unused.len());
        }
    }

    /// Directives are only counted from here on, so it does not matter which of a kind go.
    pub(crate) fn drop_directives(&mut self, kind: DirectiveKind, count: usize) {
        let mut seen = 0;
        self.update(
            |arena| &mut arena.directives,
            |directives| {
                directives.retain(|it| {
                    seen += usize::from(it.kind() == kind);
                    it.kind() != kind || seen > count
                });
            },
        );
    }
}

/// Every slot of every instruction and debug record.
fn slots(arena: &Arena<'_>) -> impl Iterator<Item = Slot> {
    let bodies = arena.functions.iter().map(|it| &it.body);
    bodies.flat_map(|body| body.slots.iter().chain(&body.metadata)).map(|slot| slot.unpack())
}

/// Marks the types that things are made of.
struct UsedTypes<'m> {
    arena: &'m Arena<'m>,
    /// By position among the named structs.
    named: Vec<bool>,
    types: Vec<bool>,
    constants: Vec<bool>,
    lists: HashSet<AttributeListId>,
}

impl<'m> UsedTypes<'m> {
    fn new(arena: &'m Arena<'m>) -> Self {
        let interned = &arena.interned;
        Self {
            arena,
            named: vec![false; interned.types.named.len()],
            types: vec![false; interned.types.table.items().len()],
            constants: vec![false; interned.constants.table.items().len()],
            lists: HashSet::default(),
        }
    }

    fn ty(&mut self, ty: TypeId) {
        let (types, mut pending, mut next) = (&self.arena.interned.types, Vec::new(), Some(ty));
        while let Some(ty) = next {
            match types[ty] {
                _ if std::mem::replace(&mut self.types[ty.index()], true) => {}
                TypeData::Array { element, .. } | TypeData::Vector { element, .. } => {
                    pending.push(element)
                }
                TypeData::Struct { fields: list, .. }
                | TypeData::Target { parameters: list, .. } => pending.extend(&types.lists[list]),
                TypeData::Function { result, parameters, .. } => {
                    pending.extend(types.lists[parameters].iter().chain([&result]))
                }
                TypeData::Named(at) => {
                    self.named[at as usize] = true;
                    pending.extend(types.named[at as usize].body);
                }
                _ => {}
            }
            next = pending.pop();
        }
    }

    fn constant(&mut self, id: ConstantId) {
        let (constants, mut pending, mut next) =
            (&self.arena.interned.constants, Vec::new(), Some(id));
        while let Some(id) = next {
            if !std::mem::replace(&mut self.constants[id.index()], true) {
                self.ty(constants[id].ty);
                if let ConstantData::Expression(it) = constants[id].data {
                    self.ty(it.element_type);
                }
                pending.extend(constants.operands(id));
            }
            next = pending.pop();
        }
    }

    fn attributes(&mut self, list: AttributeListId) {
        let attributes = &self.arena.interned.attributes;
        if self.lists.insert(list) {
            let sets = attributes.positions_of(list).iter().chain([&attributes[list].function]);
            for attribute in sets.flat_map(|&set| &attributes.sets[set]) {
                if let AttributeValue::Type(ty) = attribute.value {
                    self.ty(ty);
                }
            }
        }
    }
}
