//! What attributes and metadata promise, and holding values to it.

use irscore_ir::raw::Align;
use irscore_ir::tables::attribute::AttributeKind::{self, *};
use irscore_ir::tables::convention::Convention;
use irscore_ir::{
    AttributeSet, Attributes, Constant, Flag, FloatKind, Function, Instruction, NodeOperand,
    Opcode, Type, TypeKind,
};
use num_bigint::BigInt;

use crate::memory::effects::Allowed;
use crate::memory::shape::{Types, float_kind};
use crate::memory::{Access, Memory};
use crate::stop::{Result, Stop};
use crate::value::bits::ones;
use crate::value::doubt::{Cause, Severity};
use crate::value::{Lane, float};

/// The classes of `nofpclass` that `nnan` and `ninf` rule out.
const CLASSES_OF_FLAGS: [(Flag, u64); 2] = [(Flag::NoNans, 0x3), (Flag::NoInfinities, 0x204)];

/// What is promised of one value.
#[derive(Default, PartialEq)]
pub struct Promise {
    is_defined: bool,
    is_not_null: bool,
    align: Option<u64>,
    dereferenceable: Option<u64>,
    dereferenceable_or_null: Option<u64>,
    /// What may be done through a pointer, if not everything.
    allowed: Option<Access>,
    /// An integer's width, and the start and the length of each range that it may be in.
    ranges: Option<(u32, Vec<(BigInt, BigInt)>)>,
    /// A float's format, and the classes that it is not in.
    excluded: Option<(FloatKind, u64)>,
}

impl Promise {
    fn of_attributes<'m>(
        set: AttributeSet<'m>,
        ty: Type<'m>,
        types: &Types<'m>,
    ) -> Option<Box<Self>> {
        let reads = !set.has(ReadNone) && !set.has(WriteOnly);
        let writes = !set.has(ReadNone) && !set.has(ReadOnly);
        let allowed = Access::from_bits(u8::from(reads) | u8::from(writes) << 1);
        Self {
            is_defined: set.has(NoUndef),
            is_not_null: set.has(NonNull),
            align: set.number(Alignment),
            dereferenceable: set.number(Dereferenceable),
            dereferenceable_or_null: set.number(DereferenceableOrNull),
            allowed: Some(allowed).filter(|&it| it != Access::Both),
            ranges: set.range().and_then(|bounds| ranges(&bounds, types)),
            excluded: float_kind(ty).ok().zip(set.number(NoFPClass)),
        }
        .unless_empty()
    }

    /// What the metadata and the flags of `instruction` say of its result.
    pub fn of_instruction<'m>(
        instruction: Instruction<'m>,
        types: &Types<'m>,
    ) -> Option<Box<Self>> {
        let mut promise = Self::default();
        let mut classes = 0;
        if matches!(instruction.opcode(), Opcode::Phi | Opcode::Select | Opcode::Call) {
            let flags = CLASSES_OF_FLAGS.iter().filter(|it| instruction.flags().contains(it.0));
            classes = flags.map(|it| it.1).sum();
        }
        for attachment in instruction.attachments() {
            let constants = || -> Vec<_> {
                let constant =
                    |it| if let NodeOperand::Constant(it) = it { Some(it) } else { None };
                attachment.node().operands().filter_map(constant).collect()
            };
            let number = || constants().first()?.bits();
            match attachment.kind() {
                b"noundef" => promise.is_defined = true,
                b"nonnull" => promise.is_not_null = true,
                b"align" => promise.align = number(),
                b"dereferenceable" => promise.dereferenceable = number(),
                b"dereferenceable_or_null" => promise.dereferenceable_or_null = number(),
                b"range" => promise.ranges = ranges(&constants(), types),
                b"nofpclass" => classes |= number().unwrap_or(0),
                _ => {}
            }
        }
        if classes != 0 {
            promise.excluded = float_kind(instruction.ty()).ok().map(|kind| (kind, classes));
        }
        promise.unless_empty()
    }

    fn unless_empty(self) -> Option<Box<Self>> {
        (self != Self::default()).then(|| Box::new(self))
    }

    /// Makes poison of each lane that breaks the promise, or stops if that is undefined.
    pub fn enforce(&self, lanes: &mut [Lane], memory: &Memory, what: &str) -> Result<()> {
        for lane in lanes {
            if !lane.is_poison() && !self.holds(lane, memory) {
                let doubt = lane.doubt().filter(|_| matches!(lane, Lane::Other(_)));
                *lane = Lane::unknown(doubt.map_or(Cause::Promise.into(), |it| it.poisoned()));
            }
            if self.is_defined
                && let Some(doubt) = lane.doubt().filter(|it| it.severity > Severity::Chosen)
            {
                return Err(Stop::doubtful(&format!("{what} is 'noundef', but"), doubt));
            }
            let unless_null = self.dereferenceable_or_null.filter(|_| *lane != Lane::ZERO);
            if let Some(size) = self.dereferenceable.max(unless_null)
                && !lane.pointer().is_ok_and(|pointer| memory.holds(pointer, size))
            {
                return Err(Stop::undefined(format!(
                    "{what} is not 'dereferenceable' for {size} bytes"
                )));
            }
            if let (Some(allowed), Lane::Address(pointer)) = (self.allowed, lane) {
                pointer.allowed = pointer.allowed.and(allowed);
            }
        }
        Ok(())
    }

    fn holds(&self, lane: &Lane, memory: &Memory) -> bool {
        let is_not_null = || match lane {
            Lane::Address(pointer) => memory.is_not_null(*pointer),
            _ => lane.bits(64).value != BigInt::ZERO,
        };
        let is_aligned = |align| lane.bits(64).possible() % align == BigInt::ZERO;
        let is_in_range = |(width, ranges): &(u32, Vec<(BigInt, BigInt)>)| {
            let extremes = lane.bits(*width).extremes(*width);
            let is_in =
                |it: &BigInt| ranges.iter().any(|(start, len)| (it - start) & ones(*width) < *len);
            extremes.iter().all(is_in)
        };
        (!self.is_not_null || is_not_null())
            && self.align.is_none_or(is_aligned)
            && self.ranges.as_ref().is_none_or(is_in_range)
            && self
                .excluded
                .is_none_or(|(kind, classes)| float::is_in_class(kind, lane, classes) == Ok(false))
    }
}

fn ranges<'m>(bounds: &[Constant<'m>], types: &Types<'m>) -> Option<(u32, Vec<(BigInt, BigInt)>)> {
    let width = types.width(bounds.first()?.ty()).ok()?;
    let range = |[start, end]: &[Constant<'m>; 2]| {
        Some((start.number()?, (end.number()? - start.number()?) & ones(width)))
    };
    Some((width, bounds.as_chunks().0.iter().map(range).collect::<Option<_>>()?))
}

/// What a function, or one call of it, says about calling it.
pub struct Contract<'m> {
    pub ty: Type<'m>,
    pub convention: Convention,
    pub parameters: Vec<Parameter>,
    pub result: Option<Box<Promise>>,
    /// The parameter that is `returned`.
    pub returned: Option<usize>,
    pub memory: Option<Allowed>,
    pub never_returns: bool,
    pub always_returns: bool,
    pub never_recurses: bool,
    pub never_frees: bool,
    /// If it has a vector that a processor may lack the registers for, what the code is compiled for.
    processor: Option<[Option<&'m [u8]>; 2]>,
}

pub struct Parameter {
    pub promise: Option<Box<Promise>>,
    /// The size and the alignment of the copy that `byval` makes.
    pub copy: Option<(u64, Align)>,
    /// The attribute that changes how it is passed.
    passing: Option<AttributeKind>,
}

impl<'m> Contract<'m> {
    /// `parameters` has the types of the variadic arguments of a call too. The `owner` is the
    /// function itself, or the one that has the call.
    pub fn new(
        owner: Function<'m>,
        ty: Type<'m>,
        convention: Convention,
        attributes: Attributes<'m>,
        parameters: impl Iterator<Item = Type<'m>>,
        types: &Types<'m>,
    ) -> Result<Self> {
        let parameter = |(index, ty)| {
            let set = attributes.parameter(index);
            let copy = set.ty(ByVal).map(|ty| types.layout(ty)).transpose()?.map(|layout| {
                (layout.size, alignment(set.number(Alignment).unwrap_or(layout.align)))
            });
            let passing =
                [InReg, StructRet, Nest, InAlloca, SExt, ZExt].into_iter().find(|&it| set.has(it));
            Ok(Parameter { promise: Promise::of_attributes(set, ty, types), copy, passing })
        };
        let parameters: Vec<_> = parameters.enumerate().map(parameter).collect::<Result<_>>()?;
        let function = attributes.function();
        let access = |location| function.memory_access(location).map(Access::from_bits);
        let memory = access("argmem").zip(access("inaccessiblemem")).zip(access(""));
        let is_wide = |it: Type<'m>| {
            matches!(it.kind(), TypeKind::Vector(_))
                && types.layout(it).is_ok_and(|it| it.size > 16)
        };
        let is_exposed = !owner.is_declaration() && ty.members().chain(ty.result()).any(is_wide);
        let target = |key| owner.as_global().attributes().function().string(key);
        Ok(Self {
            processor: is_exposed.then(|| ["target-cpu", "target-features"].map(target)),
            ty,
            convention,
            result: ty
                .result()
                .and_then(|ty| Promise::of_attributes(attributes.result(), ty, types)),
            returned: (0..parameters.len())
                .find(|&index| attributes.parameter(index).has(Returned)),
            parameters,
            memory: memory.map(|((arguments, inaccessible), other)| Allowed {
                arguments,
                inaccessible,
                other,
            }),
            never_returns: function.has(NoReturn),
            always_returns: function.has(WillReturn),
            never_recurses: function.has(NoRecurse),
            never_frees: function.has(NoFree),
        })
    }

    /// Stops unless a call with this contract may call a function with the other.
    pub fn check_call_of(&self, callee: &Self, is_direct: bool) -> Result<()> {
        let agree = |(ours, theirs): (&Parameter, &Parameter)| match (ours.passing, theirs.passing)
        {
            _ if ours.copy.map(|it| it.0) != theirs.copy.map(|it| it.0) => false,
            // A direct call takes what it lacks from the function.
            (None, _) if is_direct => true,
            (Some(SExt | ZExt), None) => true,
            (ours, theirs) => ours == theirs,
        };
        Err(Stop::undefined(if self.ty != callee.ty {
            format!("a function of type {} is called as {}", callee.ty, self.ty)
        } else if self.convention != callee.convention {
            "the call and the function have different calling conventions".into()
        } else if !self.parameters.iter().zip(&callee.parameters).all(agree) {
            "the call passes an argument otherwise than the function takes it".into()
        } else if callee.processor.is_some() && callee.processor != self.processor {
            return Err(Stop::unsupported(
                "a call that passes a wide vector to code for another processor",
            ));
        } else {
            return Ok(());
        }))
    }
}

/// The alignment of this many bytes, which is a power of two.
pub fn alignment(bytes: u64) -> Align {
    Align(bytes.trailing_zeros().min(32) as u8)
}
