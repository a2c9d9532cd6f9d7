//! Finds and removes what nothing uses.

use foldhash::HashSet;
use irscore_ir::raw::{Arena, Definition, Global, SymbolId};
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
        let unused = self.arena().unused_nodes();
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
        let unused = arena.unused_structs();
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
