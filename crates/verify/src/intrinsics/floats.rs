//! Rounding, and the operations that spell out their floating-point environment.

use irscore_ir::Version::*;
use irscore_ir::raw::TypeId;
use irscore_ir::{Opcode, Predicate};

use super::IntrinsicCall;
use crate::fault::Check;

const FIXED_ROUNDINGS: [&[u8]; 5] = [
    b"round.tonearest",
    b"round.tonearestaway",
    b"round.downward",
    b"round.upward",
    b"round.towardzero",
];

impl IntrinsicCall<'_, '_, '_> {
    pub(super) fn check_fixed_rounding(&self, index: usize) -> Check {
        self.needs(
            self.text(index).is_some_and(|it| FIXED_ROUNDINGS.contains(&it)),
            "a rounding mode that is not dynamic",
        )
    }

    /// A conversion between `floats` and the `bits` of a small format that a string names.
    pub(super) fn check_format(&self, floats: TypeId, bits: TypeId) -> Check {
        let width = match self.text(1).and_then(|it| it.strip_prefix(b"Float")) {
            Some(b"8E5M2" | b"8E5M2FNUZ" | b"8E4M3" | b"8E4M3FN" | b"8E4M3FNUZ") => 8,
            Some(b"8E4M3B11FNUZ" | b"8E3M4" | b"8E8M0FNU") => 8,
            Some(b"6E3M2FN" | b"6E2M3FN") => 6,
            Some(b"4E2M1FN") => 4,
            _ => return self.needs(false, "the name of a format, such as \"Float8E5M2\""),
        };
        let shape = self.types.shape(floats);
        self.needs(
            shape.is_none() || shape == self.types.shape(bits),
            "an integer for each float",
        )?;
        self.needs(self.lane_width(bits) == width, "integers as wide as its format")
    }

    pub(super) fn check_rounding_to_integer(&self) -> Check {
        let takes_vectors_since = if self.name.ends_with("rint") { V18 } else { V20 };
        if self.version >= takes_vectors_since {
            self.needs_same_shape()
        } else {
            self.needs_scalars()
        }
    }

    fn needs_scalars(&self) -> Check {
        let is_scalar = |ty| self.types.shape(ty).is_none();
        self.needs(is_scalar(self.argument_type(0)) && is_scalar(self.result_type()), "scalars")
    }

    pub(super) fn check_constrained(&self) -> Check {
        let operation = self.name.rsplit('.').next().unwrap_or_default();
        let last = self.call.arguments.len() - 1;
        match operation {
            "fcmp" | "fcmps" => self.check_predicate(2, Opcode::FCmp)?,
            "lrint" | "llrint" | "lround" | "llround" => self.needs_scalars()?,
            _ => self.check_conversion(operation)?,
        }
        self.needs(
            matches!(
                self.text(last),
                Some(b"fpexcept.ignore" | b"fpexcept.maytrap" | b"fpexcept.strict")
            ),
            "a way to treat exceptions as its last argument",
        )?;
        if operation.starts_with("fcmp") || self.argument_type(last - 1) != TypeId::METADATA {
            return Ok(());
        }
        let is_mode = |it: &[u8]| it == b"round.dynamic" || FIXED_ROUNDINGS.contains(&it);
        self.needs(
            self.text(last - 1).is_some_and(is_mode),
            "a rounding mode as its last argument but one",
        )
    }

    /// Checks a string that stands for the condition of an `icmp` or an `fcmp`.
    pub(super) fn check_predicate(&self, index: usize, opcode: Opcode) -> Check {
        let mut predicates =
            Predicate::ALL.iter().filter(|&&it| it.suits(opcode) && it < Predicate::False);
        self.needs(
            predicates.any(|it| Some(it.name().as_bytes()) == self.text(index)),
            "the name of a condition",
        )
    }

    /// If `operation` is the name of a cast, checks the types as for that instruction.
    pub(super) fn check_conversion(&self, operation: &str) -> Check {
        let (from, to, types) = (self.argument_type(0), self.result_type(), self.types);
        let order = self.lane_width(from).cmp(&self.lane_width(to));
        let suits = match operation {
            "trunc" if self.name.starts_with("vp.") => {
                types.is_integral(from) && types.is_integral(to) && order.is_gt()
            }
            "zext" | "sext" => types.is_integral(from) && types.is_integral(to) && order.is_lt(),
            "fptrunc" => types.is_floating(from) && types.is_floating(to) && order.is_gt(),
            "fpext" => types.is_floating(from) && types.is_floating(to) && order.is_lt(),
            "fptoui" | "fptosi" => types.is_floating(from) && types.is_integral(to),
            "uitofp" | "sitofp" => types.is_integral(from) && types.is_floating(to),
            "ptrtoint" => types.address_space(from).is_some() && types.is_integral(to),
            "inttoptr" => types.is_integral(from) && types.address_space(to).is_some(),
            _ => return Ok(()),
        };
        require!(
            suits,
            "'llvm.{}' cannot turn {} into {}",
            self.name,
            self.quote_type(from),
            self.quote_type(to)
        );
        self.needs_same_shape()
    }
}
