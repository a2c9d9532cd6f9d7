//! The metadata that is attached to instructions: where each kind may stand, and what it holds.

mod aliasing;
mod hints;
mod profile;
mod ranges;
mod type_graph;

use irscore_ir::Opcode::{self, *};
use irscore_ir::Version::*;
use irscore_ir::raw::{Align, Attachment, ConstantData, NodeId, NodeValue, TypeId};

pub(crate) use self::ranges::RangeRole;
pub(crate) use self::type_graph::TypeGraph;
use crate::checker::Checker;
use crate::code::{Code, Instruction};
use crate::fault::Check;
use crate::nodes::Tuple;

impl<'m> Code<'_, 'm> {
    #[inline]
    pub fn check_attachment(
        &self,
        at: Instruction<'m>,
        Attachment { kind, node }: Attachment,
    ) -> Check {
        match self.string(kind) {
            b"dbg" => Ok(()),
            kind => self.check_other_attachment(at, kind, node),
        }
    }

    fn check_other_attachment(&self, at: Instruction<'m>, kind: &[u8], node: NodeId) -> Check {
        const CALLS: &[Opcode] = &[Call, Invoke, CallBr];
        let name = || kind.escape_ascii();
        let on = |opcodes: &[Opcode]| {
            require!(
                opcodes.contains(&at.opcode),
                "'!{}' does not apply to '{}'",
                name(),
                at.opcode
            );
            Ok(())
        };
        let of = |ty, suits: bool| {
            require!(suits, "'!{}' does not apply to {}", name(), self.quote_type(ty));
            Ok(())
        };
        let on_pointer =
            |opcodes| on(opcodes).and_then(|()| of(at.ty, self.types.is_pointer(at.ty)));
        let empty = || {
            require!(self.tuple(node).len() == 0, "'!{}' must be empty", name());
            Ok(())
        };
        match kind {
            b"tbaa" => {
                on(&[Load, Store, Call, VAArg, AtomicRMW, AtomicCmpXchg])?;
                self.check_written_access_tag(node)
            }
            b"range" => {
                on(&[Load, Call, Invoke])?;
                let ty = if self.version >= V17 { self.types.scalar(at.ty) } else { at.ty };
                self.check_ranges(node, RangeRole::Value, ty)
            }
            b"noalias.addrspace" if self.version >= V20 => {
                on(&[Load, Store, AtomicRMW, AtomicCmpXchg, Call])?;
                self.check_ranges(node, RangeRole::AddressSpaces, TypeId::I32)
            }
            b"invariant.group" => on(&[Load, Store]),
            b"nonnull" => on_pointer(&[Load]).and_then(|()| empty()),
            b"nofree" if self.version >= V22 => on_pointer(&[IntToPtr]).and_then(|()| empty()),
            b"dereferenceable" | b"dereferenceable_or_null" => {
                on_pointer(&[Load, IntToPtr])?;
                require!(
                    self.lone_integer(node, 64).is_some(),
                    "'!{}' must hold one 'i64'",
                    name()
                );
                Ok(())
            }
            b"align" => {
                on_pointer(&[Load])?;
                let align = self.lone_integer(node, 64).and_then(Align::from_bytes);
                require!(
                    align.is_some(),
                    "'!align' must hold one 'i64', a power of two up to 2^32"
                );
                Ok(())
            }
            b"fpmath" => {
                of(
                    at.ty,
                    self.types.is_floating(at.ty)
                        || self.version >= V23 && self.is_made_of_floats(at.ty)?,
                )?;
                self.check_node(node, "fpmath", |it| self.check_accuracy(it))
            }
            b"noalias" | b"alias.scope" => self.check_scope_list(node),
            b"llvm.access.group" => self.check_access_groups(node),
            b"prof" => self.check_profile(at, node),
            b"memprof" => {
                on(CALLS)?;
                let has_site = at.facts.attachments().any(|it| self.string(it.kind) == b"callsite");
                require!(self.version < V23 || has_site, "'!memprof' needs '!callsite' beside it");
                self.check_memory_profile(node)
            }
            b"callsite" => on(CALLS).and_then(|()| self.check_call_stack(node)),
            b"callee_type" if self.version >= V22 => {
                on(CALLS)?;
                self.check_node(node, "callee_type", |it| self.check_callee_types(it))
            }
            b"mmra" if self.version >= V19 => {
                if !self.may_access_memory(at) {
                    on(&[Load, Store, AtomicRMW, AtomicCmpXchg, Fence])?;
                }
                self.check_node(node, "mmra", |_| self.check_relaxations(node))
            }
            b"annotation" => self.check_node(node, "annotation", |it| self.check_annotation(it)),
            b"captures" if self.version >= V22 => {
                on(&[Store])?;
                let stored = self.type_of(at.operands[0]);
                of(stored, self.types.is_pointer(stored))?;
                self.check_node(node, "captures", |it| self.check_captures(it))
            }
            b"alloc_token" if self.version >= V22 => {
                on(CALLS)?;
                self.check_node(node, "alloc_token", |it| self.check_alloc_token(it))
            }
            b"noundef" if self.version >= V23 => on(&[Load]).and_then(|()| empty()),
            b"invariant.load" if self.version >= V23 && !self.is_reading_intrinsic(at) => {
                on(&[Load])
            }
            b"nofpclass" if self.version >= V23 => {
                on(&[Load])?;
                of(at.ty, self.is_made_of_floats(at.ty)?)?;
                let classes = self.lone_integer(node, 32).filter(|it| (1..=0x3FF).contains(it));
                require!(
                    classes.is_some(),
                    "'!nofpclass' must hold one 'i32' that names classes of floats"
                );
                Ok(())
            }
            b"amdgpu.expected.active.lanes" if self.version >= V23 => {
                require!(
                    self.lone_integer(node, 32).is_some(),
                    "'!{}' must hold one 'i32'",
                    name()
                );
                Ok(())
            }
            b"inline_history" if self.version >= V23 => {
                on(CALLS)?;
                self.check_node(node, "inline_history", |it| self.check_inline_history(it))
            }
            b"mem.cache_hint" if self.version >= V23 => {
                if self
                    .call_at(at.index)
                    .is_none_or(|it| self.intrinsic_of(&it).is_empty() || self.effects_of(&it) == 0)
                {
                    on(&[Load, Store, AtomicRMW, AtomicCmpXchg, Fence, VAArg, CatchPad, CatchRet])?;
                }
                self.check_cache_hints(at, node)
            }
            b"llvm.loop" => self.check_node(node, "loop", |it| self.check_loop(it)),
            _ => Ok(()),
        }
    }

    fn is_reading_intrinsic(&self, at: Instruction<'m>) -> bool {
        const WRITES: u64 = 0xAAA;
        self.call_at(at.index).is_some_and(|call| {
            call.target.is_some_and(|it| self.is_intrinsic(&it.global))
                && self.effects_of(&call) & WRITES == 0
        })
    }

    fn may_access_memory(&self, at: Instruction<'m>) -> bool {
        self.call_at(at.index)
            .is_some_and(|call| self.effects_of(&call) != 0 || !call.bundles.is_empty())
    }
}

impl Checker<'_> {
    fn lone_integer(&self, node: NodeId, width: u32) -> Option<u64> {
        let tuple = self.tuple(node);
        self.integer_in(tuple.get(0))
            .filter(|it| tuple.len() == 1 && it.width == width)
            .map(|it| it.unsigned)
    }

    fn check_accuracy(&self, tuple: Tuple<'_>) -> Check {
        let accuracy = self.constant_in(tuple.get(0)).map(|it| self.constants[it]);
        let accuracy = accuracy.filter(|it| tuple.len() == 1 && it.ty == TypeId::FLOAT);
        require!(
            matches!(accuracy.map(|it| it.data), Some(ConstantData::Bits(bits))
                if bits > 0 && f32::from_bits(bits as u32).is_finite()),
            "'!fpmath' must hold one 'float' that is finite and above zero"
        );
        Ok(())
    }

    fn holds_only_strings(&self, node: NodeId) -> bool {
        let check = |tuple: Tuple<'_>| {
            require!(
                tuple.iter().all(|it| self.string_in(it).is_some()),
                "it holds more than strings"
            );
            Ok(())
        };
        self.is_tuple(node) && self.check_node(node, "strings", check).is_ok()
    }

    fn check_annotation(&self, tuple: Tuple<'_>) -> Check {
        let is_annotation = |it| match it {
            NodeValue::Node(group) => self.version >= V17 && self.holds_only_strings(group),
            _ => self.string_in(it).is_some(),
        };
        require!(
            tuple.len() > 0 && tuple.iter().all(is_annotation),
            "'!annotation' must hold strings"
        );
        Ok(())
    }

    fn check_relaxations(&self, node: NodeId) -> Check {
        let is_tag = |id| self.tuple(id).len() == 2 && self.holds_only_strings(id);
        let is_list = || self.tuple(node).iter().all(|it| it.node().is_some_and(is_tag));
        require!(
            self.is_tuple(node) && (is_tag(node) || is_list()),
            "'!mmra' must be a pair of strings, or a list of such pairs"
        );
        Ok(())
    }

    fn check_callee_types(&self, tuple: Tuple<'_>) -> Check {
        let has_offset = self.version < V23;
        let is_generalized = |ty: Tuple<'_>| {
            let name = self.string_in(ty.get(has_offset.into()));
            ty.len() == 1 + usize::from(has_offset)
                && (!has_offset || self.integer_in(ty.get(0)).is_some_and(|it| it.unsigned == 0))
                && name.is_some_and(|it| it.ends_with(b".generalized"))
        };
        require!(
            tuple.iter().all(|it| self.tuple_in(it).is_some_and(is_generalized)),
            "'!callee_type' must list nodes of {}a name that ends with '.generalized'",
            if has_offset { "zero and " } else { "" }
        );
        Ok(())
    }

    fn check_captures(&self, tuple: Tuple<'_>) -> Check {
        let is_component = |it| {
            matches!(
                self.string_in(it),
                Some(b"address" | b"address_is_null" | b"provenance" | b"read_provenance")
            )
        };
        require!(
            tuple.len() > 0 && tuple.iter().all(is_component),
            "'!captures' must list parts of a pointer, such as \"address\""
        );
        Ok(())
    }

    fn check_alloc_token(&self, tuple: Tuple<'_>) -> Check {
        require!(
            tuple.len() == 2
                && self.string_in(tuple.get(0)).is_some()
                && self.integer_in(tuple.get(1)).is_some(),
            "'!alloc_token' must hold a string and an integer"
        );
        Ok(())
    }

    fn check_loop(&self, tuple: Tuple<'_>) -> Check {
        require!(
            tuple.len() > 0 || !self.is_stripped_on_reading(),
            "an empty '!llvm.loop' crashes LLVM's reader, unless the module has sound debug info"
        );
        let mut properties = tuple.iter().filter_map(|it| self.tuple_in(it));
        if self.version < V22 {
            Ok(())
        } else {
            properties.try_for_each(|it| self.check_trip_count(it))
        }
    }

    fn check_trip_count(&self, property: Tuple<'_>) -> Check {
        const NAME: &str = "llvm.loop.estimated_trip_count";
        require!(
            self.string_in(property.get(0)) != Some(NAME.as_bytes())
                || property.len() == 2
                    && self.integer_in(property.get(1)).is_some_and(|it| it.width <= 32),
            "'{NAME}' takes one integer of at most 32 bits"
        );
        Ok(())
    }
}
