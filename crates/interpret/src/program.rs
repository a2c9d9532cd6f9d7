//! A module's globals and constants, as the machine holds them.

use foldhash::HashMap;
use irscore_ir::{
    Constant, ConstantKind, Function, Global, GlobalKind, Linkage, Module, Property, TypeKind,
};

use crate::code::Place;
use crate::code::operation::{Expression, Operation};
use crate::code::promise::alignment;
use crate::memory::shape::{MAX_NESTING, Types};
use crate::memory::{Byte, Kind, Memory, ObjectId};
use crate::sites::Sites;
use crate::stop::{Result, Stop};
use crate::value::bits::regroup;
use crate::value::doubt::Cause;
use crate::value::{Lane, Lanes, Pointer};

/// What a lane costs against the limit on memory: it takes as much room as this many bytes do.
pub const LANE_COST: u64 = (size_of::<Lane>() / size_of::<Byte>()) as u64;

/// The names of the variable that holds standard output, in glibc and on macOS.
const STDOUT: [&[u8]; 2] = [b"stdout", b"__stdoutp"];

pub struct Program<'m> {
    pub module: &'m Module<'m>,
    pub types: Types<'m>,
    pub sites: Sites,
    /// The lanes of the constants that have been needed.
    pub constants: Vec<Lane>,
    places: HashMap<Constant<'m>, Place>,
    /// The functions are the first objects, and the variables follow.
    addresses: HashMap<Global<'m>, Pointer>,
    /// What the variable `stdout` points to.
    pub stdout: Pointer,
    depth: u32,
}

impl<'m> Program<'m> {
    /// Makes an object of each global, and fills it.
    pub fn load(module: &'m Module<'m>, memory: &mut Memory) -> Result<Self> {
        let types = Types::new(module);
        let mut addresses = HashMap::default();
        for global in module.functions().map(Function::as_global).chain(module.globals()) {
            addresses.insert(global, allocate(global, &types, memory)?);
        }
        let stream = Kind::Unavailable(Stop::unsupported("code that looks inside a FILE"));
        let mut program = Self {
            module,
            types,
            sites: Sites::new(module),
            constants: Vec::new(),
            places: HashMap::default(),
            addresses,
            stdout: memory.allocate(stream, 0, alignment(8), Byte::Known(0))?,
            depth: 0,
        };
        module.globals().for_each(|global| program.initialize(global, memory));
        Ok(program)
    }

    /// The function that `pointer` points to.
    pub fn function_at(&self, pointer: Pointer) -> Option<Function<'m>> {
        self.module.function(pointer.object.0 as usize).filter(|_| pointer.offset == 0)
    }

    pub fn address(&self, global: Global<'m>) -> Pointer {
        self.addresses[&global]
    }

    fn initialize(&mut self, global: Global<'m>, memory: &mut Memory) {
        let id = self.address(global).object;
        let Some(object) =
            memory.object_mut(id).filter(|it| !matches!(it.kind, Kind::Unavailable(_)))
        else {
            return;
        };
        let mut bytes = std::mem::take(&mut object.bytes);
        let filled = match global.operands().next() {
            Some(initializer) => self.fill(&mut bytes, initializer, memory),
            None => self.types.shape(global.value_type()).map(|shape| {
                shape.encode(&[Lane::Address(self.stdout)], &mut bytes, memory.is_big_endian);
            }),
        };
        if let Some(object) = memory.object_mut(id) {
            object.bytes = bytes;
            if let Err(stop) = filled {
                object.kind = Kind::Unavailable(stop);
            }
        }
    }

    /// Writes `constant` at the start of `bytes`, which are zero.
    fn fill(
        &mut self,
        bytes: &mut [Byte],
        constant: Constant<'m>,
        memory: &mut Memory,
    ) -> Result<()> {
        let (ty, layout) = (constant.ty(), self.types.layout(constant.ty())?);
        let bytes = &mut bytes[..layout.store_size as usize];
        match (constant.kind(), ty.kind(), constant.text()) {
            _ if bytes.is_empty() => {}
            (ConstantKind::Null, ..) => {}
            (ConstantKind::Undef, ..) => bytes.fill(Byte::unknown(Cause::Undef)),
            (ConstantKind::Poison, ..) => bytes.fill(Byte::unknown(Cause::Poison)),
            (.., Some(text)) => {
                bytes.iter_mut().zip(text).for_each(|(to, &it)| *to = Byte::Known(it))
            }
            (_, TypeKind::Struct | TypeKind::Array(_), _) => {
                let stride = bytes.len() / constant.operands().len().max(1);
                for (index, member) in constant.operands().enumerate() {
                    let offset =
                        layout.offsets.get(index).map_or(index * stride, |&it| it as usize);
                    self.nested(|program| program.fill(&mut bytes[offset..], member, memory))?;
                }
            }
            _ => {
                let lanes = self.evaluate(constant, memory)?;
                self.types.shape(ty)?.encode(&lanes, bytes, memory.is_big_endian);
            }
        }
        Ok(())
    }

    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(Stop::unsupported("a constant that is nested so deeply"));
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Where the lanes of `constant` are among [`Self::constants`].
    pub fn place(&mut self, constant: Constant<'m>, memory: &mut Memory) -> Result<Place> {
        if let Some(&place) = self.places.get(&constant) {
            return Ok(place);
        }
        let lanes = self.nested(|program| program.compute(constant, memory))?;
        memory.reserve(lanes.len() as u64 * LANE_COST)?;
        let place = Place {
            start: self.constants.len() as u32,
            len: lanes.len() as u32,
            is_constant: true,
        };
        self.constants.extend(lanes);
        self.places.insert(constant, place);
        Ok(place)
    }

    pub fn evaluate(&mut self, constant: Constant<'m>, memory: &mut Memory) -> Result<Lanes> {
        let Place { start, len, .. } = self.place(constant, memory)?;
        Ok(self.constants[start as usize..][..len as usize].iter().cloned().collect())
    }

    fn compute(&mut self, constant: Constant<'m>, memory: &mut Memory) -> Result<Lanes> {
        let ty = constant.ty();
        let len = self.types.shape(ty)?.lanes;
        let each = |lane| Ok(Lanes::from_elem(lane, len));
        if let Some(global) = constant.as_global() {
            return match (global.kind(), global.operands().next()) {
                (GlobalKind::Alias, Some(target)) => self.evaluate(target, memory),
                _ if global.kind() == GlobalKind::IFunc
                    || global.linkage() == Linkage::ExternWeak =>
                {
                    Err(Stop::unsupported(format_args!(
                        "a use of '@{}', which the linker resolves",
                        global.name()
                    )))
                }
                _ => each(Lane::Address(self.address(global))),
            };
        } else if let Some(text) = constant.text() {
            return Ok(text.iter().map(|&byte| Lane::Number(byte.into())).collect());
        } else if let Some(block) = constant.addressed_block() {
            return each(Lane::Address(
                self.address(block.function().as_global()).plus(block.index() as u64),
            ));
        }
        let operands = constant.operands().map(|operand| self.evaluate(operand, memory));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        match constant.kind() {
            ConstantKind::Null => each(Lane::ZERO),
            ConstantKind::Undef => each(Lane::unknown(Cause::Undef)),
            ConstantKind::Poison => each(Lane::unknown(Cause::Poison)),
            ConstantKind::Number => {
                each(Lane::wrapping(constant.number().unwrap_or_default(), self.types.width(ty)?))
            }
            ConstantKind::Expression(opcode) => {
                let (flags, predicate, element_type) = constant
                    .expression()
                    .ok_or_else(|| Stop::unsupported(format_args!("'{opcode}'")))?;
                let typed: Vec<_> = constant.operands().map(|it| (it.ty(), Some(it))).collect();
                if opcode == irscore_ir::Opcode::BitCast && operands[0].len() != len {
                    let (from, to) = (self.types.width(typed[0].0)?, self.types.width(ty)?);
                    return Ok(regroup(&operands[0], from, to, memory.is_big_endian));
                }
                let element_type = Some(element_type);
                let expression =
                    Expression { opcode, flags, predicate, ty, element_type, operands: typed };
                let operation = Operation::of(&expression, &self.types)?;
                let lane = |lane: usize| {
                    operation.apply(memory, |it| &operands[it][lane % operands[it].len()])
                };
                (0..len).map(lane).collect()
            }
            ConstantKind::PtrAuth => Err(Stop::unsupported("'ptrauth'")),
            // A splat gives its element once.
            _ => Ok(operands.iter().flatten().cycle().take(len).cloned().collect()),
        }
    }

    /// The global that is the object `id`.
    pub fn global_at(&self, id: ObjectId) -> Option<Global<'m>> {
        match (id.0 as usize).checked_sub(self.module.functions().len()) {
            Some(index) => self.module.globals().nth(index),
            None => self.module.function(id.0 as usize).map(Function::as_global),
        }
    }
}

fn allocate<'m>(global: Global<'m>, types: &Types<'m>, memory: &mut Memory) -> Result<Pointer> {
    let (properties, ty) = (global.properties(), global.value_type());
    let is_stdout = matches!(ty.kind(), TypeKind::Pointer(_))
        && global.name().text().is_some_and(|it| STDOUT.contains(&it));
    let is_defined =
        global.kind() == GlobalKind::Variable && (global.operands().len() > 0 || is_stdout);
    let (kind, size, align) = match types.layout(ty) {
        _ if global.kind() == GlobalKind::Function => (Kind::Function, 0, 1),
        Ok(layout) if is_defined => {
            let is_constant = properties.contains(Property::Constant);
            (
                if is_constant { Kind::Constant } else { Kind::Variable },
                layout.size,
                layout.preferred_align,
            )
        }
        layout => {
            let what = format!("a use of '@{}', which the module does not define", global.name());
            (Kind::Unavailable(Stop::unsupported(what)), 0, layout.map_or(1, |it| it.align))
        }
    };
    let may_merge = matches!(kind, Kind::Constant | Kind::Function)
        && properties.contains(Property::UnnamedAddr);
    let pointer =
        memory.allocate(kind, size, global.align().unwrap_or(alignment(align)), Byte::Known(0))?;
    if let Some(object) = memory.object_mut(pointer.object) {
        object.may_merge = may_merge;
    }
    Ok(pointer)
}
