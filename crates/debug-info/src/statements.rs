//! The checks of debug records, and of the calls that they replace.

use irscore_ir::NodeKind;
use irscore_ir::Version::*;
use irscore_ir::raw::{ConstantData, Id, NodeId, NodeValue, PackedSlot, RecordKind, Slot};
use irscore_ir::tables::attribute::AttributeKind;
use irscore_ir::tables::debug_classes::LOCAL_SCOPE;
use irscore_ir::tables::debug_fields::Field;

use crate::code::{Assignment, At, Code, Place};
use crate::dwarf::DIFlagArtificial;
use crate::expression::Expression;
use crate::fault::{Check, Effect, Subject};
use crate::index::{End, Mark};
use crate::uniquing::Sameness;
use crate::variables;

impl<'a> Code<'a> {
    /// Takes the first slot of each operand of a record. The last is the location.
    #[inline(always)]
    pub(crate) fn statement(
        &mut self,
        place: Place<'a>,
        kind: RecordKind,
        first: PackedSlot,
        rest: &[PackedSlot],
        subprogram: Option<End>,
    ) -> Check {
        let [variable, expression, ref assignment @ .., location] = *rest else {
            return self.label(place, first, rest[0]);
        };
        let is_plain = first.is_operand() || first.is_like(Slot::Number(0));
        let Some(value) = (if is_plain { Some(first) } else { self.value(place, first) }) else {
            return place.require(false, "describes something that is no value");
        };
        let Some(variable) = self.node(variable, NodeKind::LocalVariable) else {
            return place.require(false, "has no DILocalVariable");
        };
        let Some(location) = self.node(location, NodeKind::Location) else {
            return place.require(false, "has no DILocation");
        };
        let leaf = self.context.leaves.get(expression.payload());
        let is_leaf = expression.is_like(Slot::Leaf(Id::new(0)));
        if !(is_leaf && matches!(leaf, Some(Some(it)) if it.is_plain())) {
            self.described_piece(place, value, variable, expression)?;
        }
        if let [id, address, expression] = *assignment {
            self.assignment(place, id, address, expression)?;
        }
        if kind == RecordKind::Declare {
            self.declared_address(place, value)?;
        }
        self.same_subprogram(place, variable, location)?;
        let index = &self.context.index;
        if let Some(subprogram) = subprogram
            && !index.is_marked(location, Mark::INLINED)
            && index.is_marked(variable, Mark::ARGUMENT)
        {
            self.argument(place, variable, subprogram)?;
        }
        Ok(())
    }

    /// What an expression says must suit the value and the variable.
    fn described_piece(
        &mut self,
        place: Place<'_>,
        value: PackedSlot,
        variable: NodeId,
        expression: PackedSlot,
    ) -> Check {
        let expression = self.expression(place, expression)?;
        if let Some(piece) = expression.fragment
            && let variable = self.context.index.item(variable)
            && variable.flags() & DIFlagArtificial == 0
        {
            variables::fragment(place, variable, piece)?;
        }
        let is_allowed = !expression.is_entry_value || self.may_be_entry_value(place, value);
        place.require(is_allowed, "has an entry value of something that is no swiftasync argument")
    }

    fn label(&self, place: Place<'_>, label: PackedSlot, location: PackedSlot) -> Check {
        let Some(label) = self.node(label, NodeKind::Label) else {
            return place.require(false, "has no DILabel");
        };
        if !location.is_like(Slot::Node(label)) {
            return place.fail(Effect::Refuses, "marks a label, but has no location");
        }
        // Nothing else checks a record's label, so its scope can be anything.
        let index = &self.context.index;
        let scope = index.item(label).get(Field::Scope).node();
        let is_local =
            |it: Option<NodeId>| it.is_some_and(|it| LOCAL_SCOPE.contains(index.class(it)));
        match self.node(location, NodeKind::Location) {
            Some(location)
                if is_local(scope)
                    && index.node_at(index.end_of(label)).is_none_or(|it| is_local(Some(it))) =>
            {
                self.same_subprogram(place, label, location)
            }
            _ => Ok(()),
        }
    }

    /// The node in a slot, if it is of this kind.
    #[inline(always)]
    fn node(&self, slot: PackedSlot, kind: NodeKind) -> Option<NodeId> {
        slot.node().filter(|&id| self.context.index.is(id, kind))
    }

    /// What an operand stands for, if it is a value, a list of them, or a node with no operands.
    fn value(&self, place: Place<'_>, slot: PackedSlot) -> Option<PackedSlot> {
        let it = match slot.unpack() {
            Slot::Node(id) => self.context.index.item(id),
            Slot::Leaf(leaf) => return self.context.leaves[leaf.index()].map(|_| slot),
            _ => return Some(slot),
        };
        let is_call = matches!(place.at, At::Instruction(_));
        match (it.node.kind, it.entries) {
            (NodeKind::Tuple, []) | (NodeKind::Expression | NodeKind::AssignId, _) => Some(slot),
            // As an argument, a tuple of one constant is that constant.
            (NodeKind::Tuple, [only]) if is_call => match only.value() {
                NodeValue::Constant(id) => Some(Slot::Constant(id).pack()),
                other => (other == NodeValue::Null).then_some(slot),
            },
            _ => None,
        }
    }

    fn expression(
        &mut self,
        place: Place<'_>,
        slot: PackedSlot,
    ) -> Result<Expression, Box<super::DebugFault>> {
        let expression = match slot.unpack() {
            Slot::Leaf(leaf) => self.context.leaves[leaf.index()],
            _ => self
                .node(slot, NodeKind::Expression)
                .map(|id| self.memory.expression(self.context.index.item(id))),
        };
        place.require(expression.is_some(), "has no DIExpression")?;
        let expression = expression.unwrap_or_default();
        if let Some(complaint) = expression.complaint {
            place.fail(Effect::Strips, format_args!("has a DIExpression that {complaint}"))?;
        }
        Ok(expression)
    }

    fn assignment(
        &mut self,
        place: Place<'a>,
        id: PackedSlot,
        address: PackedSlot,
        expression: PackedSlot,
    ) -> Check {
        let Some(id) = self.node(id, NodeKind::AssignId) else {
            return place.require(false, "has no DIAssignID");
        };
        self.assignments.push((id, Assignment::Described, place.function));
        // Up to LLVM 17 a list of values passes for a node with no operands.
        let is_refused_list = address.is_like(Slot::Number(0)) && self.context.index.version >= V18;
        let is_single = self.value(place, address).is_some() && !is_refused_list;
        place.require(is_single, "has an address that is not one value")?;
        self.expression(place, expression).map(drop)
    }

    #[inline]
    fn declared_address(&self, place: Place<'_>, value: PackedSlot) -> Check {
        if self.context.index.version < V21 || !value.is_operand() {
            return Ok(());
        }
        let (types, ty) = (&place.arena.interned.types, place.arena.type_of(place.function, value));
        place.require(
            types.is_pointer(ty) || types.is_integer(ty),
            "declares an address that is no pointer or integer",
        )
    }

    /// A variable or a label must belong to the subprogram of the location that it is given with.
    #[inline(always)]
    fn same_subprogram(&self, place: Place<'_>, local: NodeId, location: NodeId) -> Check {
        let index = &self.context.index;
        match (index.end_of(local), index.own_subprogram(location)) {
            (End::CYCLE, _) | (_, End::CYCLE) => {
                place.fail(Effect::Unknown, "has scopes that form a cycle")
            }
            (a, b) => {
                place.require(a == b, "has a location in another subprogram than what it describes")
            }
        }
    }

    /// Only one variable may stand for each argument of a function.
    fn argument(&mut self, place: Place<'_>, variable: NodeId, subprogram: End) -> Check {
        let index = &self.context.index;
        let number = usize::from(index.argument_number(variable));
        if self.arguments.len() <= number {
            self.arguments.resize(number + 1, None);
        }
        let Some((other, _)) = self.arguments[number].filter(|&(_, owner)| owner == subprogram)
        else {
            self.arguments[number] = Some((variable, subprogram));
            return Ok(());
        };
        if other == variable {
            return Ok(());
        }
        let effect = match self.memory.uniquing.compare(index.item(variable), index.item(other), 0)
        {
            Sameness::Same => return Ok(()),
            Sameness::Unknown => Effect::Unknown,
            Sameness::Different => Effect::Strips,
        };
        place.fail(effect, format_args!("gives argument {number} a second DILocalVariable"))
    }

    fn may_be_entry_value(&self, place: Place<'_>, value: PackedSlot) -> bool {
        let (version, interned) = (self.context.index.version, &place.arena.interned);
        match value.unpack() {
            Slot::Argument(at) if version >= V17 => {
                let set =
                    interned.attributes.of_parameter(place.function.global.attributes, at as usize);
                interned.attributes.has(set, AttributeKind::SwiftAsync)
            }
            Slot::Constant(id) if version >= V18 => {
                matches!(interned.constants[id].data, ConstantData::Undef | ConstantData::Poison)
            }
            _ => false,
        }
    }
}
