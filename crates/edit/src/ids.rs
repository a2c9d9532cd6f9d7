//! Names for the parts of a module that outlive edits.
//!
//! A handle borrows the module, so no edit can happen while one is held. An id borrows nothing. It
//! names the same thing for as long as that exists, and nothing at all afterwards.

use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::HashMap;
use irscore_ir::raw::{Definition, SymbolId};
use irscore_ir::{Block, Function, Global, Instruction, Operand, Parameter};

use crate::error::Result;
use crate::{EditError, Editor};

/// Tells a thing from all others of its kind. What was read has its first position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Serial(u64);

impl Serial {
    /// One that no editor has seen, so that neither a rollback nor a fork can give it again.
    pub fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1 << u32::BITS);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The serials of a list. It is empty for a list that is as it was read.
#[derive(Clone, Default)]
pub(crate) struct Numbering {
    serials: Vec<Serial>,
    positions: HashMap<Serial, u32>,
}

impl Numbering {
    pub fn new(serials: Vec<Serial>) -> Self {
        Self { positions: serials.iter().copied().zip(0..).collect(), serials }
    }

    pub fn serial(&self, position: usize) -> Serial {
        self.serials.get(position).copied().unwrap_or(Serial(position as u64))
    }

    /// It may be past the end of the list.
    fn position(&self, serial: Serial) -> Option<usize> {
        match self.serials.is_empty() {
            true => serial.0.try_into().ok(),
            false => self.positions.get(&serial).map(|&position| position as usize),
        }
    }
}

/// The serials in one function.
#[derive(Clone, Default)]
pub(crate) struct Serials {
    /// It changes with every edit of the function.
    pub version: Serial,
    /// It changes when parameters move.
    pub signature: Serial,
    pub parameters: Numbering,
    pub blocks: Numbering,
    pub instructions: Numbering,
    /// For each instruction, one that changes when its operands move.
    pub layouts: Vec<Serial>,
}

impl Serials {
    pub fn layout(&self, instruction: usize) -> Serial {
        self.layouts.get(instruction).copied().unwrap_or_default()
    }
}

/// A function, a variable, an alias or an ifunc.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlobalId {
    pub(crate) family: Serial,
    pub(crate) symbol: SymbolId,
}

/// A function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub(crate) GlobalId);

impl From<FunctionId> for GlobalId {
    fn from(function: FunctionId) -> Self {
        function.0
    }
}

/// An operand. It goes stale when its instruction gains or loses one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OperandId {
    instruction: InstructionId,
    layout: Serial,
    index: u32,
}

impl OperandId {
    /// The instruction that it belongs to.
    pub fn instruction(self) -> InstructionId {
        self.instruction
    }
}

mod sealed {
    pub trait Sealed {}
}

/// A handle that [`Editor::id`] takes.
pub trait Handle: sealed::Sealed + Copy {
    /// Its id.
    type Id: Id;

    #[doc(hidden)]
    fn id_in(self, editor: &Editor<'_>) -> Self::Id;
}

/// An id that [`Editor::get`] takes.
pub trait Id: sealed::Sealed + Copy {
    /// Its handle.
    type Handle<'m>: Handle;

    #[doc(hidden)]
    fn handle_in<'m>(self, editor: &'m Editor<'_>) -> Option<Self::Handle<'m>>;
}

macro_rules! identify {
    ($Handle:ident <=> $Id:ident, |$it:ident, $editor:ident| $id:expr, $handle:expr) => {
        impl sealed::Sealed for $Handle<'_> {}
        impl sealed::Sealed for $Id {}

        impl Handle for $Handle<'_> {
            type Id = $Id;

            fn id_in(self, $editor: &Editor<'_>) -> $Id {
                let $it = self;
                $id
            }
        }

        impl Id for $Id {
            type Handle<'m> = $Handle<'m>;

            fn handle_in<'m>(self, $editor: &'m Editor<'_>) -> Option<$Handle<'m>> {
                let $it = self;
                $handle
            }
        }
    };
}

macro_rules! local_id {
    ($(#[$meta:meta])* $Handle:ident <=> $Id:ident in $list:ident, $at:expr) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $Id {
            pub(crate) function: FunctionId,
            pub(crate) serial: Serial,
        }

        impl $Id {
            /// The function that it belongs to.
            pub fn function(self) -> FunctionId {
                self.function
            }
        }

        identify!($Handle <=> $Id, |it, editor| {
            let function = editor.id(it.function());
            $Id { function, serial: editor.serials(function).$list.serial(it.index()) }
        }, {
            let function = editor.get(it.function)?;
            $at(function, editor.serials(it.function).$list.position(it.serial)?)
        });
    };
}

local_id! {
    /// A parameter.
    Parameter <=> ParameterId in parameters, Function::parameter
}

local_id! {
    /// A block.
    Block <=> BlockId in blocks, Function::block
}

local_id! {
    /// An instruction.
    Instruction <=> InstructionId in instructions, Function::instruction
}

identify!(Global <=> GlobalId, |it, editor| {
    let definition = it.definition_in(editor.arena()).expect("the handle is of another module");
    editor.global_id(editor.arena().global(definition).symbol)
}, {
    let symbol = (it.family == editor.family).then_some(it.symbol)?;
    Some(editor.module().global_at(editor.definition(symbol)?))
});

identify!(Function <=> FunctionId, |it, editor| FunctionId(editor.id(it.as_global())), {
    editor.get(it.0)?.as_function()
});

identify!(Operand <=> OperandId, |it, editor| {
    let instruction = editor.id(it.instruction());
    let layout = editor.serials(instruction.function).layout(it.instruction().index());
    OperandId { instruction, layout, index: it.index() as u32 }
}, {
    let instruction = editor.get(it.instruction)?;
    let layout = editor.serials(it.instruction.function).layout(instruction.index());
    instruction.operand(it.index as usize).filter(|_| layout == it.layout)
});

impl Editor<'_> {
    /// The id of a function, global, parameter, block, instruction or operand.
    ///
    /// # Panics
    ///
    /// If the handle is not from this editor's [`module`](Self::module).
    pub fn id<H: Handle>(&self, handle: H) -> H::Id {
        handle.id_in(self)
    }

    /// What `id` names, unless that is gone. An id holds in every fork that has the thing.
    pub fn get<I: Id>(&self, id: I) -> Option<I::Handle<'_>> {
        id.handle_in(self)
    }

    pub(crate) fn find<I: Id>(&self, id: I) -> Result<I::Handle<'_>> {
        self.get(id).ok_or_else(EditError::stale)
    }

    pub(crate) fn global_id(&self, symbol: SymbolId) -> GlobalId {
        GlobalId { family: self.family, symbol }
    }

    pub(crate) fn definition(&self, symbol: SymbolId) -> Option<Definition> {
        self.arena().interned.symbols[symbol.index()].definition
    }

    pub(crate) fn serials(&self, function: FunctionId) -> &Serials {
        self.serials_of(function.0.symbol)
    }

    pub(crate) fn serials_of(&self, symbol: SymbolId) -> &Serials {
        self.serials.get(&symbol).unwrap_or(&self.original_serials)
    }
}
