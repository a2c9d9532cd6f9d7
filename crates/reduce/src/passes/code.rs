//! Items inside functions.

use foldhash::HashMap;
use irscore_edit::{BlockId, Replacement};
use irscore_ir::{ConstantKind, Function, Instruction, Opcode, Operand, TypeKind, Value};
use irscore_score::Cost;

use super::{Item, Survey};
use crate::liveness::{self, UseCounts, is_pure, operand};
use crate::step::Step;

impl<'s> Survey<'s, '_> {
    fn functions(&self) -> impl Iterator<Item = Function<'s>> {
        self.editor.module().functions()
    }

    pub(super) fn instructions(&self) -> impl Iterator<Item = Instruction<'s>> {
        self.functions().flat_map(Function::instructions)
    }

    /// Each block but the entries. The last come first, so that losing some leaves the rest in reach.
    pub(super) fn blocks(&self, step: fn(BlockId) -> Step) -> Vec<Item> {
        let mut items = Vec::new();
        for function in self.functions() {
            let cfg = irscore_analysis::Cfg::new(function);
            let unreachable = function.blocks().filter(|&it| !cfg.is_reachable(it));
            let blocks =
                unreachable.chain(cfg.reverse_postorder().rev()).filter(|it| it.index() > 0);
            items.extend(blocks.map(|it| Item::from(step(self.editor.id(it)))));
        }
        items
    }

    /// The results, and the instructions that are there for their effect or for nothing, last first.
    pub(super) fn statements(&self) -> Vec<Item> {
        let mut items = Vec::new();
        for function in self.functions() {
            let result = function.as_global().value_type().result();
            if result.is_some_and(|it| it.kind() != TypeKind::Void) && !function.is_declaration() {
                items.push(Step::RemoveResult(self.editor.id(function)).into());
            }
            let is_live = liveness::live(function, |_| false);
            let own =
                function.instructions().rev().filter(|&it| !is_pure(it) || !is_live[it.index()]);
            let own = own.map(|it| self.editor.id(it)).filter(|&it| self.editor.is_removable(it));
            items.extend(own.map(|it| Item::from(Step::Cut(it))));
        }
        items
    }

    /// The other instructions, first first: what is needed shows that its users are too.
    pub(super) fn values(&self) -> Vec<Item> {
        let values = self.instructions().filter(|&it| is_pure(it));
        values.map(|it| Step::Cut(self.editor.id(it)).into()).collect()
    }

    pub(super) fn edges(&self) -> Vec<Item> {
        let mut items = Vec::new();
        for block in self.functions().flat_map(Function::blocks) {
            let it = block.terminator();
            let labels: Vec<_> =
                it.operands().filter(|it| matches!(it.value(), Value::Block(_))).collect();
            // A branch can lose either arm but not both. The first label of the rest is the usual way on.
            let subject = (it.opcode() == Opcode::Br).then(|| self.editor.id(it));
            // Its only arm is worth losing if that may close a loop.
            let goes_on =
                labels.len() == 1 && block.successors().all(|it| it.index() > block.index());
            let first = usize::from(subject.is_none() || goes_on);
            let steps =
                labels.iter().skip(first).map(|&label| Step::RemoveEdge(self.editor.id(label)));
            items.extend(steps.map(|step| Item { subject, ..step.into() }));
        }
        items
    }

    /// The values that a function could return, last first.
    pub(super) fn results(&self) -> Vec<Item> {
        let functions = self.functions().filter(|&it| self.references.is_uncalled(self.editor, it));
        let values = functions.flat_map(|it| it.instructions().rev());
        let values =
            values.filter(|it| it.ty().kind() != TypeKind::Void && it.opcode() != Opcode::Alloca);
        values.map(|it| Step::Return(self.editor.id(it)).into()).collect()
    }

    /// For each instruction, the values that could stand in for it: what a load finds, or an operand.
    pub(super) fn shortcuts(&self) -> Vec<Item> {
        let mut items = Vec::new();
        for function in self.functions() {
            let (counts, mut stored) = (UseCounts::of(function).instructions, HashMap::default());
            for it in function.instructions() {
                let (id, mut values) = (self.editor.id(it), Vec::new());
                match (it.opcode(), operand(it, 0)) {
                    (Opcode::Store, value) => _ = stored.insert(operand(it, 1), value),
                    (Opcode::Load, place) => values.extend(stored.get(&place).copied().flatten()),
                    _ => {}
                }
                let is_stored = !values.is_empty();
                let constants = it.operands().filter(|it| matches!(it.value(), Value::Constant(_)));
                let surroundings = constants.count() as u64;
                values.extend(it.operands().take(3).map(Operand::value));
                values.retain(|value| value.ty() == Some(it.ty()) && counts[it.index()] > 0);
                for (position, value) in values.into_iter().enumerate() {
                    let new = match value {
                        Value::Instruction(it) => self.editor.id(it).into(),
                        Value::Parameter(it) => self.editor.id(it).into(),
                        Value::Global(_) if it.opcode().is_call_like() => continue,
                        Value::Global(it) => self.editor.id(it).into(),
                        _ => continue,
                    };
                    let weight = if is_stored && position == 0 { 0.2 } else { 1.0 };
                    let step = Step::Forward(id, Replacement::Value(new));
                    items.push(Item { weight, subject: Some(id), surroundings, ..step.into() });
                }
                // The uses of one value may have to change together.
                if counts[it.index()] > 1 && it.opcode() != Opcode::Phi {
                    let step = Step::Forward(id, Replacement::Zero);
                    items.push(Item { subject: Some(id), ..step.into() });
                }
            }
        }
        items
    }

    pub(super) fn zeros(&self) -> Vec<Item> {
        let is_zero = |value: Value<'_>| matches!(value, Value::Constant(it) if it.kind() == ConstantKind::Null);
        self.replacements(Replacement::Zero, |it| !is_zero(it.value()))
    }

    pub(super) fn ones(&self) -> Vec<Item> {
        let is_number = |it: irscore_ir::Type<'_>| {
            matches!(it.element().unwrap_or(it).kind(), TypeKind::Integer(_))
        };
        self.replacements(Replacement::One, |it| {
            it.cost() > 4 && it.value().ty().is_some_and(is_number)
        })
    }

    fn replacements(&self, new: Replacement, suits: impl Fn(Operand<'_>) -> bool) -> Vec<Item> {
        let operands = self.instructions().flat_map(|it| it.operands()).filter(|&it| suits(it));
        let operands = operands.filter(|&it| self.editor.is_replaceable(self.editor.id(it)));
        let item = |it: Operand<'_>| {
            let weight = if matches!(it.value(), Value::Constant(_)) { 0.5 } else { 1.0 };
            Item { weight, ..Step::Replace(self.editor.id(it), new).into() }
        };
        let mut items: Vec<_> = operands.map(item).collect();
        items.sort_by(|a, b| a.weight.total_cmp(&b.weight));
        items
    }
}
