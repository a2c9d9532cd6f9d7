//! The atomic intrinsics of AMDGPU that have become `atomicrmw`.

use irscore_ir::Version::*;
use irscore_ir::raw::{
    Align, AtomicOperation, Detached, Detail, Entry, Marker, Markers, Node, NodeValue, Ordering,
    Slot, TypeData, TypeId,
};
use irscore_ir::tables::debug_fields::Field;
use irscore_ir::tables::intrinsic::after;
use irscore_ir::{FloatKind, NodeKind, Opcode, Span, Version};

use super::rewriter::Rewriter;

const FLAT_SPACE: u32 = 0;
const LOCAL_SPACE: u32 = 3;
/// The range of address spaces that holds only private memory.
const PRIVATE_SPACE: &[i64] = &[5, 6];

/// From which release which start of a name becomes which operation.
const ATOMICS: &[(Version, &str, AtomicOperation)] = &[
    (V17, "amdgcn.atomic.dec", AtomicOperation::UDecWrap),
    (V17, "amdgcn.atomic.inc", AtomicOperation::UIncWrap),
    (V19, "amdgcn.ds.fadd", AtomicOperation::FAdd),
    (V19, "amdgcn.ds.fmax", AtomicOperation::FMax),
    (V19, "amdgcn.ds.fmin", AtomicOperation::FMin),
    (V20, "amdgcn.flat.atomic.fadd", AtomicOperation::FAdd),
    (V20, "amdgcn.flat.atomic.fmax", AtomicOperation::FMax),
    (V20, "amdgcn.flat.atomic.fmin", AtomicOperation::FMin),
    (V20, "amdgcn.global.atomic.fadd", AtomicOperation::FAdd),
    (V20, "amdgcn.global.atomic.fmax", AtomicOperation::FMax),
    (V20, "amdgcn.global.atomic.fmin", AtomicOperation::FMin),
];

pub(super) fn atomic_operation(name: &[u8], version: Version) -> Option<AtomicOperation> {
    let suits = |stem| after(name, stem).is_some_and(|rest| !rest.starts_with(b".num"));
    ATOMICS.iter().find(|&&(since, stem, _)| version >= since && suits(stem)).map(|row| row.2)
}

impl Rewriter<'_, '_, '_> {
    /// The arguments are a pointer and a value, and perhaps an ordering, a scope and `volatile`.
    pub(super) fn atomic(&mut self, old: &Detached, operation: AtomicOperation) -> Option<()> {
        let (version, types) = (self.builder.version(), &mut self.builder.arena.interned.types);
        let (result, &[pointer, written, ref more @ ..], false) = types.signature(self.call.ty)?
        else {
            return None;
        };
        let has_more = matches!(more, [_, _, _]);
        (result == written && (has_more || (more.is_empty() && version >= V19))).then_some(())?;
        let TypeData::Pointer(space) = types[pointer] else { return None };
        let lanes = types.shape(written).map_or(1, |it| u64::from(it.0));
        let align = Align::from_bytes(u64::from(types.width(types.scalar(written))?) * lanes / 8)?;
        // Pairs of `bfloat` were once passed as integers.
        let bfloat = types.intern(TypeData::Float(FloatKind::BFloat));
        let is_disguised = lanes > 1 && types.scalar(written) == TypeId::I16;
        let ty = if is_disguised { types.shaped_like(written, bfloat) } else { written };

        let number = |at: usize| self.number(old.slots[at].0).filter(|_| has_more);
        let ordering = match number(2) {
            Some(2) => Ordering::Monotonic,
            Some(4) => Ordering::Acquire,
            Some(5) => Ordering::Release,
            Some(6) => Ordering::AcquireRelease,
            _ => Ordering::SequentiallyConsistent,
        };
        let detail = Detail {
            markers: Markers::EMPTY.with(Marker::Volatile, has_more && number(4) != Some(0)),
            align: Some(align),
            ordering: Some(ordering),
            operation: Some(operation),
            scope: Some(self.builder.interned().strings.intern(b"agent".into())),
            ..Detail::default()
        };
        let mut slots = old.slots[..2].to_vec();
        if is_disguised {
            slots[1].0 = self.cast(old, Opcode::BitCast, slots[1].0, ty);
        }
        let mut new = self.new_atomic(old, ty, slots, detail);
        if version >= V19 && space != LOCAL_SPACE {
            self.attach(&mut new, "amdgpu.no.fine.grained.memory", &[]);
            if version >= V20 && operation == AtomicOperation::FAdd && ty == TypeId::FLOAT {
                self.attach(&mut new, "amdgpu.ignore.denormal.mode", &[]);
            }
        }
        if version >= V20 && space == FLAT_SPACE {
            self.attach(&mut new, "noalias.addrspace", PRIVATE_SPACE);
        }
        let value = self.out.emit(&new);
        if is_disguised {
            self.cast(old, Opcode::BitCast, value, written);
        }
        self.out.forget_name();
        Some(())
    }

    /// Attaches the tuple of these `i32`s.
    fn attach(&mut self, to: &mut Detached, kind: &'static str, numbers: &'static [i64]) {
        let arena = &mut self.builder.arena;
        let node = *self.shared.tuples.entry(numbers).or_insert_with(|| {
            let numbers = numbers.iter().map(|&it| arena.interned.number(TypeId::I32, it));
            let entries: Vec<_> =
                numbers.map(|it| Entry::new(Field::Element, NodeValue::Constant(it))).collect();
            arena.metadata.add_loose(Node::new(NodeKind::Tuple), &entries)
        });
        let kind = arena.interned.strings.intern(kind.as_bytes().into());
        to.slots
            .extend([Slot::AttachmentKind(kind), Slot::Node(node)].map(|it| (it, Span::default())));
    }
}
