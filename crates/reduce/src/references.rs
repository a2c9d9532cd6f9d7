//! Which globals name which.

use foldhash::{HashMap, HashSet};
use irscore_edit::{Editor, GlobalId};
use irscore_ir::{Function, Global, Module, Value};

/// The variables and their kin, and then the functions.
pub(crate) fn globals<'m>(module: &'m Module<'_>) -> impl Iterator<Item = Global<'m>> {
    module.globals().chain(module.functions().map(Function::as_global))
}

pub(crate) fn is_declaration(global: Global<'_>) -> bool {
    global.as_function().map_or(global.operands().len() == 0, Function::is_declaration)
}

/// For each global, the others that it names and that name it.
#[derive(Default)]
pub(crate) struct References {
    named: HashMap<GlobalId, Vec<GlobalId>>,
    users: HashMap<GlobalId, Vec<GlobalId>>,
}

impl References {
    pub fn new(editor: &Editor<'_>) -> Self {
        let (mut references, mut pending) = (Self::default(), Vec::new());
        for user in globals(editor.module()) {
            let code = user.as_function().into_iter().flat_map(Function::instructions);
            pending.extend(user.operands());
            pending.extend(code.flat_map(|it| it.operands()).filter_map(|it| match it.value() {
                Value::Global(global) => Some(global.address()),
                Value::Constant(constant) if constant.operands().len() > 0 => Some(constant),
                _ => None,
            }));
            let mut seen = HashSet::from_iter([user.address().index()]);
            while let Some(constant) = pending.pop() {
                match constant.as_global() {
                    _ if !seen.insert(constant.index()) => {}
                    Some(named) => references.add(editor.id(user), editor.id(named)),
                    None => pending.extend(constant.operands()),
                }
            }
        }
        references
    }

    fn add(&mut self, user: GlobalId, named: GlobalId) {
        self.named.entry(user).or_default().push(named);
        self.users.entry(named).or_default().push(user);
    }

    pub fn named_by(&self, user: GlobalId) -> &[GlobalId] {
        self.named.get(&user).map_or(&[], Vec::as_slice)
    }

    pub fn users_of(&self, named: GlobalId) -> &[GlobalId] {
        self.users.get(&named).map_or(&[], Vec::as_slice)
    }

    /// `roots`, and what they lead to by way of globals that pass the test.
    pub fn reached_from(
        &self,
        roots: Vec<GlobalId>,
        follows: impl Fn(GlobalId) -> bool,
    ) -> HashSet<GlobalId> {
        let (mut reached, mut pending) = (HashSet::from_iter(roots.iter().copied()), roots);
        while let Some(global) = pending.pop() {
            pending.extend(
                self.named_by(global).iter().filter(|&&it| follows(it) && reached.insert(it)),
            );
        }
        reached
    }

    /// Whether nothing calls the function, not even the system, so that its type is free to change.
    pub fn is_uncalled(&self, editor: &Editor<'_>, function: Function<'_>) -> bool {
        self.users_of(editor.id(function).into()).is_empty()
            && function.name().text() != Some(b"main")
    }
}
