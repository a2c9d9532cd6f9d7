//! The uses of values, and putting other values in their place.

use foldhash::HashMap;
use irscore_ir::raw::{self, ConstantData, ConstantId, PackedSlot, Slot, Text, TypeId};
use irscore_ir::{GlobalKind, Opcode, Span};

use crate::constants::{self, reserved_name};
use crate::draft::{Draft, Parameter};
use crate::error::{Result, require};
use crate::ids::Serial;
use crate::references::for_each_global;
use crate::{EditError, Editor, FunctionId, GlobalId, InstructionId, OperandId, ParameterId};

/// A value that has a name of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueId {
    /// An instruction's result.
    Instruction(InstructionId),
    /// A parameter.
    Parameter(ParameterId),
    /// A global's address.
    Global(GlobalId),
}

/// What to put in the place of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Replacement {
    /// Zero bits, or poison if the type has no zero.
    Zero,
    /// The integer or float one, or a vector of it.
    One,
    /// `poison`.
    Poison,
    /// A value of the same type that is available there.
    Value(ValueId),
    /// A new last parameter of the function, for which its calls pass zero. Within one operation,
    /// the uses of one value share one.
    NewParameter,
    /// A constant that is made with [`Editor::interned`] or [`Editor::fold`].
    #[doc(hidden)]
    Constant(ConstantId),
}

impl Replacement {
    fn is_constant(self) -> bool {
        matches!(
            self,
            Self::Zero
                | Self::One
                | Self::Poison
                | Self::Constant(_)
                | Self::Value(ValueId::Global(_))
        )
    }
}

/// A place that names a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Use {
    /// An operand. It may be a constant that has the global inside it.
    Operand(OperandId),
    /// A value in a debug record, or in a `metadata` argument.
    Debug(DebugUseId),
    /// The initializer of a variable, or the target of an alias or an ifunc.
    Initializer(GlobalId),
    /// The personality, the prefix or the prologue of a function. Each is an
    /// [`Extra`](crate::Extra), and cannot be replaced.
    Header(FunctionId),
}

/// A value in a debug record or a `metadata` argument. It goes stale when its function is edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DebugUseId {
    function: FunctionId,
    version: Serial,
    position: u32,
}

impl DebugUseId {
    /// The function that it belongs to.
    pub fn function(self) -> FunctionId {
        self.function
    }
}

macro_rules! conversions {
    ($($From:ident => $To:ident, $convert:expr;)*) => {
        $(impl From<$From> for $To {
            fn from(it: $From) -> Self {
                $convert(it)
            }
        })*
    };
}

conversions! {
    InstructionId => ValueId, Self::Instruction;
    ParameterId => ValueId, Self::Parameter;
    GlobalId => ValueId, Self::Global;
    FunctionId => ValueId, |it: FunctionId| Self::Global(it.0);
    OperandId => Use, Self::Operand;
    ValueId => Replacement, Self::Value;
}

/// A slot of a draft.
#[derive(Clone, Copy)]
enum Place {
    Operand { instruction: usize, index: usize },
    Metadata(usize),
}

/// # Values
///
/// ```
/// # use irscore::edit::{Editor, Replacement};
/// # let options = irscore::Options::new().level(irscore::Level::Full);
/// let source = b"define i32 @f(i32 %x) { %y = mul i32 %x, %x  ret i32 %y }";
/// let mut editor = Editor::new(irscore::parse(source, &options)?)?;
/// let x = editor.id(editor.module().function(0).unwrap().parameters().next().unwrap());
///
/// let uses = editor.uses(x.into())?;
/// assert_eq!(uses.len(), 2);
/// editor.replace_uses(&[(uses[1], Replacement::One)])?;
/// assert!(String::from_utf8(editor.text()?)?.contains("mul i32 %x, 1"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Editor<'_> {
    /// The places that name a value, debug records included, in a fixed order.
    ///
    /// It takes a pass over each function that has one. To list the uses of many values, see
    /// `analysis::LocalUses`.
    pub fn uses(&self, value: ValueId) -> Result<Vec<Use>> {
        let (owner, slot) = self.value_slot(value)?;
        let arena = self.arena();
        let symbol = slot.pack().constant().and_then(|it| arena.interned.constants.symbol(it));
        let holds = |constant: &ConstantId| {
            let mut is_found = false;
            for_each_global(arena, [*constant], |it| is_found |= Some(it) == symbol);
            is_found
        };
        let names_it = |it: &PackedSlot| *it == slot.pack() || it.constant().iter().any(holds);
        let (mut functions, data) = self.positions_of_users(symbol);
        functions.extend(owner);

        let data = data.into_iter().map(|at| &arena.data[at]);
        let data = data.filter(|global| global.operands.iter().any(holds));
        let mut uses: Vec<_> = data.map(|it| Use::Initializer(self.global_id(it.symbol))).collect();
        for function in functions.into_iter().filter_map(|at| self.module().function(at)) {
            let (id, body) = (self.id(function), function.body());
            if arena.functions[function.index()].global.operands.iter().any(holds) {
                uses.push(Use::Header(id));
            }
            for instruction in function.instructions() {
                let operands = instruction.operands().zip(body.operands_of(instruction.index()));
                let operands = operands.filter(|(_, slot)| names_it(slot));
                uses.extend(operands.map(|(operand, _)| Use::Operand(self.id(operand))));
            }
            let version = self.serials(id).version;
            let positions = (0..).zip(&body.metadata).filter(|(_, slot)| names_it(slot));
            uses.extend(
                positions.map(|(position, _)| {
                    Use::Debug(DebugUseId { function: id, version, position })
                }),
            );
        }
        Ok(uses)
    }

    /// Puts a replacement in each of these places.
    ///
    /// The entries of a phi that come from one block change together.
    pub fn replace_uses(&mut self, replacements: &[(Use, Replacement)]) -> Result {
        let (mut in_code, mut in_data) = (Vec::new(), Vec::new());
        for &(place, new) in replacements {
            let (function, place) = match place {
                Use::Operand(id) => {
                    let operand = self.find(id)?;
                    require(self.takes_another_value(operand), "no other value can stand there")?;
                    let (it, index) = (operand.instruction(), operand.index());
                    let suits = it.opcode() != Opcode::LandingPad || new.is_constant();
                    require(suits, "the clause of a landing pad must be a constant")?;
                    (it.function().index(), Place::Operand { instruction: it.index(), index })
                }
                Use::Debug(DebugUseId { function, version, position }) => {
                    let current =
                        self.get(function).filter(|_| self.serials(function).version == version);
                    (
                        current.ok_or_else(EditError::stale)?.index(),
                        Place::Metadata(position as usize),
                    )
                }
                Use::Initializer(id) => {
                    let global = self.find(id)?;
                    let has_one =
                        global.kind() != GlobalKind::Function && global.operands().len() == 1;
                    require(has_one, "it has no initializer or target")?;
                    in_data.push((id, new));
                    continue;
                }
                Use::Header(_) => {
                    return require(false, "a function's header takes no other value");
                }
            };
            in_code.push((function, (place, new)));
        }
        self.operation(|editor| {
            for (id, new) in in_data {
                let Some(raw::Definition::Data(at)) = editor.definition(id.symbol) else {
                    continue;
                };
                let mut global = editor.arena().data[at as usize].clone();
                global.operands[0] = editor.constant_for(global.operands[0], new)?;
                editor.replace_datum(at as usize, global);
            }
            editor.edit_functions(in_code, |draft, editor, replacements| {
                let (mut parameters, mut incoming) = (HashMap::default(), HashMap::default());
                for (place, new) in replacements {
                    let old = draft.value_at(place);
                    let new = editor.slot_for(draft, old, new, &mut parameters)?;
                    draft.set_value(place, new, &mut incoming);
                }
                draft.set_twins(&incoming);
                Ok(())
            })
        })
    }

    /// Puts a replacement in the place of every use of each value. The values themselves stay.
    ///
    /// Uses are replaced all at once, so a value that is replaced can itself be a replacement.
    pub fn replace_values(&mut self, replacements: &[(ValueId, Replacement)]) -> Result {
        let (mut locals, mut globals) = (Vec::new(), HashMap::default());
        for &(value, new) in replacements {
            match (self.value_slot(value)?, value) {
                ((Some(function), slot), _) => locals.push((function, (slot, new))),
                ((_, Slot::Constant(address)), ValueId::Global(id)) => {
                    let is_reserved = reserved_name(&self.arena().interned, id.symbol).is_some();
                    require(!is_reserved, "nothing can stand in for an intrinsic")?;
                    globals.insert(id.symbol, self.constant_for(address, new)?);
                }
                _ => {}
            }
        }
        let constants = &self.arena().interned.constants;
        let is_replaced =
            |it: &ConstantId| constants.symbol(*it).is_some_and(|it| globals.contains_key(&it));
        require(
            !globals.values().any(is_replaced),
            "a global that is replaced cannot replace another",
        )?;
        self.operation(|editor| {
            editor.edit_functions(locals, |draft, editor, replacements| {
                let (mut parameters, mut slots) = (HashMap::default(), HashMap::default());
                for (old, new) in replacements {
                    slots.insert(old, editor.slot_for(draft, old, new, &mut parameters)?);
                }
                draft.remove_markers_of(|value| slots.contains_key(&value), editor.interned());
                draft.replace_values(|old| slots.get(&old).copied());
                Ok(())
            })?;
            editor.substitute(&Vec::from_iter(globals.keys().copied()), globals)
        })
    }

    /// The position of the function that a value is local to, and the value as an operand.
    pub(crate) fn value_slot(&self, value: ValueId) -> Result<(Option<usize>, Slot)> {
        Ok(match value {
            ValueId::Instruction(id) => {
                let it = self.find(id)?;
                (Some(it.function().index()), Slot::Instruction(it.index() as u32))
            }
            ValueId::Parameter(id) => {
                let it = self.find(id)?;
                (Some(it.function().index()), Slot::Argument(it.index() as u32))
            }
            ValueId::Global(id) => (None, Slot::Constant(self.find(id)?.address().id())),
        })
    }

    fn constant_for(&mut self, old: ConstantId, new: Replacement) -> Result<ConstantId> {
        let ty = self.arena().interned.constants[old].ty;
        self.constant_of_type(ty, new)
    }

    fn constant_of_type(&mut self, ty: TypeId, new: Replacement) -> Result<ConstantId> {
        let constant = match new {
            Replacement::Zero => Some(constants::zero(self.interned(), ty)),
            Replacement::One => constants::one(self.interned(), ty),
            Replacement::Poison => Some(self.interned().constants.intern(ty, ConstantData::Poison)),
            Replacement::Value(value) => self.value_slot(value)?.1.pack().constant(),
            Replacement::Constant(constant) => Some(constant),
            Replacement::NewParameter => None,
        };
        let constant = constant.filter(|&it| self.arena().interned.constants[it].ty == ty);
        constant
            .ok_or_else(|| EditError::refused("the replacement is no constant of the right type"))
    }

    /// The operand that `new` stands for, in the place of `old`.
    pub(crate) fn slot_for(
        &mut self,
        draft: &mut Draft,
        old: Slot,
        new: Replacement,
        parameters: &mut HashMap<Slot, Slot>,
    ) -> Result<Slot> {
        let ty = draft.type_of(old, &self.arena().interned);
        require(self.is_plain(ty), "nothing can stand in for a value of this type")?;
        match new {
            Replacement::NewParameter => Ok(*parameters.entry(old).or_insert_with(|| {
                let raw = raw::Parameter { ty, name: Text::EMPTY, span: Span::default() };
                draft.parameters.push(Parameter {
                    raw,
                    serial: Serial::fresh(),
                    is_removed: false,
                });
                Slot::Argument(draft.parameters.len() as u32 - 1)
            })),
            Replacement::Value(value) if let (Some(owner), slot) = self.value_slot(value)? => {
                let is_local = self.arena().functions[owner].global.symbol == draft.global.symbol;
                require(is_local, "the replacement belongs to another function")?;
                let suits = draft.type_of(slot, &self.arena().interned) == ty;
                require(suits, "the replacement has another type").map(|()| slot)
            }
            _ => self.constant_of_type(ty, new).map(Slot::Constant),
        }
    }
}

impl Draft {
    fn value_at(&self, place: Place) -> Slot {
        match place {
            Place::Operand { instruction, index } => self.instructions[instruction].operands[index],
            Place::Metadata(position) => self.metadata[position].unpack(),
        }
    }

    /// For a phi, it only notes the value in `incoming`, by the phi and the block that it comes from.
    fn set_value(
        &mut self,
        place: Place,
        value: Slot,
        incoming: &mut HashMap<(usize, Slot), Slot>,
    ) {
        match place {
            Place::Metadata(position) => self.metadata[position] = value.pack(),
            Place::Operand { instruction, index } => match &mut self.instructions[instruction] {
                it if it.opcode == Opcode::Phi => {
                    _ = incoming.insert((instruction, it.facts[index]), value)
                }
                it => it.operands[index] = value,
            },
        }
    }

    /// Gives each value in `incoming` to all of its phi's entries for that block.
    fn set_twins(&mut self, incoming: &HashMap<(usize, Slot), Slot>) {
        for (at, phi) in
            self.instructions.iter_mut().enumerate().filter(|it| it.1.opcode == Opcode::Phi)
        {
            for (value, &from) in phi.operands.iter_mut().zip(&phi.facts) {
                *value = incoming.get(&(at, from)).copied().unwrap_or(*value);
            }
        }
    }
}
