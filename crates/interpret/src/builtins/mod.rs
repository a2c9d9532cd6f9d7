//! The intrinsics and the functions of the C library that can be run.

mod format;
mod integers;
mod intrinsics;
mod library;
mod strings;
mod variadic;

use irscore_ir::tables::intrinsic::Intrinsic;
use irscore_ir::{Function, Instruction, Type, TypeKind};
use smallvec::SmallVec;

use crate::machine::Machine;
use crate::memory::shape::{Types, float_kind};
use crate::stop::{Result, Stop};
use crate::value::float::{self, FloatOperation};
use crate::value::{Lane, Lanes};

pub type Builtin = for<'m> fn(&mut Machine<'m>, &Call<'_, 'm>) -> Result<Lanes>;

/// A call of a builtin. Its type is known to be the right one.
pub struct Call<'c, 'm> {
    pub instruction: Instruction<'m>,
    pub arguments: &'c [Lanes],
}

impl<'m> Call<'_, 'm> {
    /// The scalar argument at `index`.
    fn get(&self, index: usize) -> &Lane {
        &self.arguments[index][0]
    }

    fn ty(&self, index: usize) -> Type<'m> {
        let argument = self.instruction.operand(index).and_then(|it| it.value().ty());
        argument.unwrap_or(self.instruction.ty())
    }

    /// Applies `function` to each lane of the arguments. A scalar stands for each lane.
    fn lanewise(&self, mut function: impl FnMut(&[&Lane]) -> Result<Lane>) -> Result<Lanes> {
        let lane = |index: usize| {
            let lanes = self.arguments.iter().map(|lanes| &lanes[index % lanes.len()]);
            function(&lanes.collect::<SmallVec<[_; 4]>>())
        };
        (0..self.arguments[0].len()).map(lane).collect()
    }

    fn float_operation(&self, function: float::Function) -> Result<FloatOperation> {
        Ok(FloatOperation {
            function,
            flags: self.instruction.flags(),
            kind: float_kind(self.ty(0))?,
        })
    }

    fn float(&self, function: float::Function) -> Result<Lanes> {
        let operation = self.float_operation(function)?;
        self.lanewise(|lanes| Ok(operation.apply(lanes)))
    }
}

/// The name of the intrinsic that `function` is in its release, without `llvm.` or suffixes.
pub fn intrinsic_name(function: Function<'_>) -> Option<&'static [u8]> {
    let name = function.name().reserved()?;
    Some(Intrinsic::lookup(name, function.release().version())?.name)
}

/// What runs in place of a function that the module only declares.
pub fn find<'m>(function: Function<'m>, types: &Types<'m>) -> Result<Builtin> {
    let name = function.name();
    let unknown = || Stop::unsupported(format_args!("'@{name}', which the module does not define"));
    if let Some(intrinsic) = intrinsic_name(function) {
        let builtin = str::from_utf8(intrinsic).ok().and_then(intrinsics::find);
        return builtin.ok_or_else(|| Stop::unsupported(format_args!("the intrinsic '@{name}'")));
    }
    let (signature, builtin) = library::find(&name.to_string()).ok_or_else(unknown)?;
    let ty = function.as_global().value_type();
    if !has_signature(ty, signature, types) {
        return Err(Stop::undefined(format!("the C library's '{name}' is not of type {ty}")));
    }
    Ok(builtin)
}

/// A signature has a letter for the result and for each parameter: `v`oid, `i`nt, `l`ong,
/// si`z`e_t, `p`ointer or any `f`loat. It ends in a dot if it is variadic.
fn has_signature<'m>(ty: Type<'m>, signature: &str, types: &Types<'m>) -> bool {
    let letters = signature.trim_end_matches('.');
    let fits = |(letter, part): (char, Type<'m>)| match (letter, part.kind()) {
        ('v', TypeKind::Void) | ('i', TypeKind::Integer(32)) | ('p', TypeKind::Pointer(0)) => true,
        ('l', TypeKind::Integer(32 | 64)) => true,
        ('z', TypeKind::Integer(width)) => width == types.layout.pointer_bits(0).0,
        ('f', TypeKind::Float(_)) => Some(part) == ty.result(),
        _ => false,
    };
    ty.is_variadic() == signature.ends_with('.')
        && ty.members().len() + 1 == letters.len()
        && letters.chars().zip(ty.result().into_iter().chain(ty.members())).all(fits)
}
