//! Keeps a program defined while it shrinks, and makes constants of what its run shows.

use foldhash::HashSet;
use irscore_edit::{Editor, GlobalId};
use irscore_interpret::{Fault, Limits, Run, Seen};
use irscore_ir::raw::{ConstantId, TypeData, TypeId};
use irscore_ir::{Flags, Global, Module, Name};

use crate::survey::{globals, is_declaration};

/// A candidate may take this many times the steps and the memory of the best so far. One that takes
/// more has most likely lost the end of a loop, and finding that out costs no more than this.
const SLACK: u64 = 3;

/// It may always take this many steps, which is a millisecond's worth, and this many bytes.
const LEAST: Limits = Limits { steps: 50_000, memory: 1 << 16 };

/// What a candidate must be like to be worth a run of the test.
pub(crate) struct Guard {
    /// Those that follow from the input.
    ceiling: Limits,
    pub limits: Limits,
    /// What the input leaves to the linker.
    declared: HashSet<Name<'static>>,
    data_layout: Option<Vec<u8>>,
}

fn limits_after(run: &Run) -> Limits {
    let memory = (run.memory * SLACK + LEAST.memory).min(Limits::default().memory);
    Limits { steps: run.steps * SLACK + LEAST.steps, memory }
}

fn declared<'m>(module: &'m Module<'_>) -> impl Iterator<Item = &'m Name<'m>> {
    globals(module).filter(|&it| is_declaration(it) && !it.is_reserved()).map(Global::name)
}

impl Guard {
    /// Gives the guard of a defined program, and its run.
    pub fn new(module: &Module<'_>) -> Result<(Self, Run), Fault> {
        let run = irscore_interpret::run(module, Limits::default());
        run.ending.clone()?;
        let exit = Name::from_text(b"exit".into());
        let declared = declared(module).map(|it| it.clone().into_owned()).chain([exit]).collect();
        let data_layout = module.arena().header.data_layout.as_deref().map(Vec::from);
        Ok((
            Self { ceiling: limits_after(&run), limits: limits_after(&run), declared, data_layout },
            run,
        ))
    }

    /// Whether `module` links, is defined and is not too slow.
    ///
    /// It must keep its data layout too, since a compiler would take the target's in its place.
    pub fn admits(&self, module: &Module<'_>) -> bool {
        module.arena().header.data_layout.as_deref() == self.data_layout.as_deref()
            && declared(module).all(|name| self.declared.contains(name))
            && irscore_interpret::run(module, self.limits).ending.is_ok()
    }

    /// Takes in a new best result.
    pub fn follow(&mut self, best: &Module<'_>) {
        let Limits { steps, memory } = limits_after(&irscore_interpret::run(best, self.limits));
        self.limits = Limits {
            steps: steps.min(self.ceiling.steps),
            memory: memory.min(self.ceiling.memory),
        };
    }
}

pub(crate) fn is_main(global: Global<'_>) -> bool {
    global.name().text() == Some(b"main")
}

/// The globals that neither `main` nor a list such as that of the constructors leads to.
pub(crate) fn out_of_reach(editor: &Editor<'_>) -> Vec<GlobalId> {
    let is_root = |it: &Global<'_>| is_main(*it) || it.is_reserved() && !is_declaration(*it);
    let roots = globals(editor.module()).filter(is_root).map(|it| editor.id(it));
    let reached = editor.reached_from(roots.collect(), |_| true);
    globals(editor.module()).map(|it| editor.id(it)).filter(|it| !reached.contains(it)).collect()
}

/// The constant of type `ty` that has the next of `lanes`. A lane that is not known becomes zero.
pub(crate) fn constant(
    editor: &mut Editor<'_>,
    ty: TypeId,
    lanes: &mut std::slice::Iter<'_, Seen>,
) -> ConstantId {
    let types = &editor.interned().types;
    let members = match types.unnamed(ty) {
        TypeData::Struct { fields, .. } => types.lists[fields].to_vec(),
        TypeData::Array { len, element } => vec![element; len.min(lanes.len() as u64) as usize],
        TypeData::Vector { len, element, .. } => vec![element; len as usize],
        _ => return scalar(editor, ty, lanes.next()),
    };
    let members: Vec<_> = members.into_iter().map(|ty| constant(editor, ty, lanes)).collect();
    editor.aggregate(ty, &members)
}

fn scalar(editor: &mut Editor<'_>, ty: TypeId, lane: Option<&Seen>) -> ConstantId {
    let interned = editor.interned();
    match (lane, interned.types.is_pointer(ty)) {
        (Some(Seen::Number(number)), false) => interned.big_number(ty, number.clone()),
        (Some(&Seen::Address(global, offset)), true) => {
            let operands = [global, interned.number(TypeId::I64, offset)];
            editor.fold(|it| it.element_pointer(ty, TypeId::I8, Flags::EMPTY, None, &operands))
        }
        _ => interned.number(ty, 0),
    }
}
