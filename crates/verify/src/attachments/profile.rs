//! What profiles attach: counts, weights and allocation contexts.

use foldhash::HashSet;
use irscore_ir::Opcode;
use irscore_ir::Version::*;
use irscore_ir::raw::{NodeId, NodeValue};
use irscore_ir::tables::features;

use crate::checker::Checker;
use crate::code::{Code, Instruction};
use crate::fault::Check;
use crate::nodes::Tuple;

impl<'m> Code<'_, 'm> {
    pub(super) fn check_profile(&self, at: Instruction<'m>, node: NodeId) -> Check {
        let tuple = self.tuple(node);
        let Some(name) = self.string_in(tuple.get(0)) else {
            refuse!("'!prof' must start with a string")
        };
        if name == b"unknown" && self.version >= V21 {
            self.weight_count(at)?;
            return self.check_unknown_profile(tuple);
        }
        require!(tuple.len() >= 2, "'!prof' needs a value after its name");
        match name {
            b"branch_weights" => self.check_weights(at, node),
            _ if self.version < V21 => Ok(()),
            b"VP" => {
                self.check_value_profile(at, tuple)?;
                self.check_node(node, "values", |it| self.check_profiled_values(it))
            }
            _ => refuse!("the '!prof' of an instruction must be 'branch_weights' or 'VP'"),
        }
    }

    fn weight_count(&self, at: Instruction<'m>) -> Check<usize> {
        use Opcode::*;
        match at.opcode {
            Br if self.version >= V23 && at.operands.len() == 1 => {
                refuse!("a 'br' with no condition cannot have branch weights")
            }
            Br | Switch | IndirectBr | CallBr | Invoke => Ok(self.successors(at).count()),
            Call => Ok(1),
            Select => Ok(2),
            opcode => refuse!("'{opcode}' cannot have branch weights"),
        }
    }

    fn check_weights(&self, at: Instruction<'m>, node: NodeId) -> Check {
        let tuple = self.tuple(node);
        let has_origin = self.version.has(features::WEIGHT_ORIGINS)
            && tuple.len() >= 3
            && self.string_in(tuple.get(1)).is_some();
        let weights = tuple.entries_from(1 + usize::from(has_origin));
        let (found, wanted) = (weights.len(), self.weight_count(at)?);
        require!(
            found == wanted || at.opcode == Opcode::Invoke && found == 1,
            "the number of branch weights is {found}, but this '{}' needs {wanted}",
            at.opcode
        );
        let are_integers = weights.iter().all(|it| self.integer_in(it.value()).is_some());
        require!(are_integers, "a branch weight must be an integer");
        Ok(())
    }

    fn check_value_profile(&self, at: Instruction<'m>, tuple: Tuple<'_>) -> Check {
        const VIRTUAL_TABLE: u64 = 2;
        let kind = self.integer_in(tuple.get(1)).map(|it| it.unsigned);
        require!(
            tuple.len() >= 5 && tuple.len() % 2 == 1 && kind.is_some_and(|it| it <= VIRTUAL_TABLE),
            "a value profile must hold a kind from 0 to 2, a total, and values with counts"
        );
        require!(
            kind == Some(VIRTUAL_TABLE) || at.opcode.is_call_like(),
            "only a call can have a value profile of this kind"
        );
        Ok(())
    }
}

impl Checker<'_> {
    /// Checks the `!prof` of a function.
    pub fn check_entry_count(&self, node: NodeId) -> Check {
        self.check_node(node, "entry count", |tuple| match self.string_in(tuple.get(0)) {
            Some(b"unknown") if self.version >= V22 => self.check_unknown_profile(tuple),
            Some(b"function_entry_count" | b"synthetic_function_entry_count")
                if self.constant_in(tuple.get(1)).is_some() =>
            {
                Ok(())
            }
            _ => refuse!("the '!prof' of a function must be 'function_entry_count' and a number"),
        })
    }

    fn check_profiled_values(&self, profile: Tuple<'_>) -> Check {
        let (mut seen, mut values) = (HashSet::default(), profile.iter().skip(3).step_by(2));
        require!(
            self.version < V23
                || values.all(|it| self.integer_in(it).is_some_and(|it| seen.insert(it.unsigned))),
            "the values of a value profile must be different integers"
        );
        Ok(())
    }

    fn check_unknown_profile(&self, tuple: Tuple<'_>) -> Check {
        if self.version == V21 {
            require!(tuple.len() == 1, "an 'unknown' profile can hold nothing else");
        } else {
            let has_pass =
                tuple.len() == 2 && self.string_in(tuple.get(1)).is_some_and(|it| !it.is_empty());
            require!(has_pass, "an 'unknown' profile must hold the name of a pass");
        }
        Ok(())
    }

    pub(super) fn check_call_stack(&self, node: NodeId) -> Check {
        self.check_node(node, "stack", |stack| {
            let is_stack = stack.len() > 0 && stack.iter().all(|it| self.integer_in(it).is_some());
            require!(is_stack, "a call stack must hold one or more integers");
            Ok(())
        })
    }

    pub(super) fn check_memory_profile(&self, node: NodeId) -> Check {
        self.check_node(node, "memprof", |contexts| {
            require!(contexts.len() > 0, "'!memprof' needs a context");
            contexts.iter().try_for_each(|context| match context {
                NodeValue::Node(id) => self.check_node(id, "context", |it| self.check_context(it)),
                _ => refuse!("'!memprof' must hold nodes"),
            })
        })
    }

    fn check_context(&self, context: Tuple<'_>) -> Check {
        let Some(stack) = context.get(0).node().filter(|_| context.len() >= 2) else {
            refuse!("a context in '!memprof' must hold a call stack and a tag")
        };
        self.check_call_stack(stack)?;
        let rest = context.entries_from(1);
        let tags = rest.iter().take_while(|it| self.string_in(it.value()).is_some()).count();
        let is_integer = |it| self.integer_in(it).is_some();
        let is_pair = |it: Tuple<'_>| it.len() == 2 && it.iter().all(is_integer);
        let suits = match (self.version, &rest[tags..]) {
            _ if self.version >= V22 && tags != 1 => false,
            (_, []) => true,
            (V19, [size]) => is_integer(size.value()),
            (_, sizes) if self.version >= V20 => {
                tags > 0 && sizes.iter().all(|it| self.tuple_in(it.value()).is_some_and(is_pair))
            }
            _ => false,
        };
        require!(suits, "a context in '!memprof' has something other than tags and sizes");
        Ok(())
    }
}
