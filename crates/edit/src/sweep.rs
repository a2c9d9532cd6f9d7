//! Finds and removes what nothing uses.

use foldhash::HashSet;
use irscore_ir::raw::Global;
use irscore_ir::{DirectiveKind, Linkage};

use crate::error::Result;
use crate::journal::Risk;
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
            definitions.filter(|it| is_kept(it)).map(|it| self.global_id(it.symbol)).collect(),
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

    pub(crate) fn globals_unreached_from(&self, roots: Vec<GlobalId>) -> Vec<GlobalId> {
        let reached = self.reached_from(roots, |_| true);
        self.all_globals()
            .map(|it| self.global_id(it.symbol))
            .filter(|it| !reached.contains(it))
            .collect()
    }

    pub(crate) fn sweep_nodes(&mut self) {
        let unused = self.arena().unused_nodes();
        if !unused.is_empty() {
            self.toggle(Risk::Nothing, move |arena| {
                unused.iter().for_each(|&id| arena.metadata.get_mut(id).0.is_removed ^= true);
            });
        }
    }

    fn sweep_types(&mut self) {
        let arena = self.arena();
        let unused = arena.unused_structs();
        let count = unused.len() + arena.type_aliases.len();
        if count > 0 {
            self.update(Risk::Nothing, |arena| &mut arena.type_aliases, Vec::clear);
            self.toggle(Risk::Nothing, move |arena| {
                unused.iter().for_each(|&at| arena.interned.types.named[at].is_removed ^= true);
            });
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
                Risk::Nothing,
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
            Risk::Nothing,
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
