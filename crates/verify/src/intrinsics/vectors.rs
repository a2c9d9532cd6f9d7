//! Vectors and matrices.

use irscore_ir::Opcode;
use irscore_ir::Version::*;
use irscore_ir::raw::TypeId;
use irscore_ir::tables::attribute::AttributeKind;

use super::IntrinsicCall;
use crate::fault::Check;

impl IntrinsicCall<'_, '_, '_> {
    pub(super) fn check_vector_intrinsic(&self) -> Check {
        let (result, has_alignments) = (self.result_type(), self.version <= V21);
        // Many of these have moved out of `experimental`.
        match self.name.strip_prefix("experimental.").unwrap_or(self.name) {
            "masked.load" if has_alignments => self.needs_alignment(self.unsigned(1)),
            "masked.store" if has_alignments => self.needs_alignment(self.unsigned(2)),
            "masked.gather" if has_alignments => self.needs_alignment(self.unsigned(1).max(1)),
            "masked.scatter" if has_alignments => self.needs_alignment(self.unsigned(2).max(1)),
            "get.active.lane.mask" => {
                let is_mask =
                    self.types.shape(result).is_some() && self.types.scalar(result) == TypeId::I1;
                self.needs(is_mask, "a vector of 'i1' as its result")
            }
            "get.vector.length" => self.needs(self.signed(1) > 0, "a factor above zero"),
            "get.dynamic.area.offset" => self.check_frame_intrinsic(),
            "stepvector" => self.needs(
                self.types.is_integral(result) && self.lane_width(result) >= 8,
                "integers of at least 8 bits",
            ),
            "vector.insert" => {
                self.check_subvector(result, self.argument_type(1), self.unsigned(2))
            }
            "vector.extract" => {
                self.check_subvector(self.argument_type(0), result, self.unsigned(1))
            }
            "vector.splice" => self.check_splice(),
            "vp.splice" if self.version >= V21 => self.check_splice(),
            "vector.splice.left" if self.version < V23 => self.at_most(2, self.least_lanes() - 1),
            "vector.splice.right" if self.version < V23 => self.at_most(2, self.least_lanes()),
            "vector.match" => self.check_match(),
            "vector.partial.reduce.add" | "vector.partial.reduce.fadd" => self.needs(
                self.lanes(self.argument_type(1)).is_multiple_of(self.lanes(result)),
                "an input whose length is a multiple of the result's",
            ),
            "vector.reduce.fmax" | "vector.reduce.fmin" | "vector.reduce.fadd"
            | "vector.reduce.fmul" => self.needs(self.types.is_floating(result), "floats"),
            name if name.starts_with("vector.reduce.") && !name.starts_with("vector.reduce.f") => {
                self.needs(self.types.is_integral(result), "integers")
            }
            "vp.fcmp" => self.check_predicate(2, Opcode::FCmp),
            "vp.icmp" => self.check_predicate(2, Opcode::ICmp),
            "vp.is.fpclass" => self.at_most(1, 0x3FF),
            name => match name.split_once('.') {
                Some(("vp", operation)) => self.check_conversion(operation),
                Some(("matrix", operation)) => self.check_matrix(operation),
                _ => Ok(()),
            },
        }
    }

    fn needs_alignment(&self, bytes: u64) -> Check {
        self.needs(bytes.is_power_of_two(), "an alignment that is a power of two")
    }

    fn check_subvector(&self, whole: TypeId, part: TypeId, start: u64) -> Check {
        let scales = |ty| self.types.shape(ty).map(|(_, scalable)| scalable);
        // LLVM keeps the low half of the index.
        let (start, len) = (u64::from(start as u32), self.lanes(part));
        self.needs(
            self.types.scalar(whole) == self.types.scalar(part),
            "vectors with one type of element",
        )?;
        self.needs(
            start.is_multiple_of(len),
            "an index that is a multiple of the subvector's length",
        )?;
        self.needs(
            scales(whole) != scales(part) || start + len <= self.lanes(whole),
            "a subvector that lies within the vector",
        )
    }

    /// The lanes of the result, given the least `vscale` of the function.
    fn least_lanes(&self) -> u64 {
        let own = self.attributes[self.function.global.attributes].function;
        let scale = self.number_of(own, AttributeKind::VScaleRange).map_or(1, |it| it >> 32);
        self.lanes(self.result_type()) * scale.max(1)
    }

    fn check_splice(&self) -> Check {
        let lanes = self.least_lanes().min(i64::MAX as u64) as i64;
        self.needs(
            (-lanes..lanes).contains(&self.signed(2)),
            "an index within the length of its vectors",
        )
    }

    fn check_match(&self) -> Check {
        let [haystack, needles, mask] = [0, 1, 2].map(|at| self.argument_type(at));
        self.needs(
            matches!(self.types.shape(needles), Some((_, false)))
                && self.types.is_integral(haystack)
                && self.types.scalar(haystack) == self.types.scalar(needles)
                && mask == self.result_type(),
            "two vectors of the same integers, the second of a fixed length",
        )
    }

    fn check_matrix(&self, operation: &str) -> Check {
        // The matrix that results or is stored, its inputs with their sides, and its own sides.
        let (matrix, inputs, rows, columns): (_, &[_], _, _) = match operation {
            "multiply" => (self.result_type(), &[(0, 2, 3), (1, 3, 4)], 2, 4),
            "transpose" => (self.result_type(), &[(0, 1, 2)], 1, 2),
            "column.major.load" => (self.result_type(), &[], 3, 4),
            "column.major.store" => (self.argument_type(0), &[], 4, 5),
            _ => return Ok(()),
        };
        let fits =
            |ty, rows, columns| self.lanes(ty) == self.unsigned(rows) * self.unsigned(columns);
        self.needs(self.lane_width(matrix) > 0, "a matrix of numbers")?;
        self.needs(fits(matrix, rows, columns), "as many lanes as rows times columns")?;
        for &(input, rows, columns) in inputs {
            let ty = self.argument_type(input);
            self.needs(
                self.types.scalar(ty) == self.types.scalar(matrix),
                "matrices with one type of element",
            )?;
            self.needs(
                self.version < V17 || fits(ty, rows, columns),
                "as many lanes as rows times columns",
            )?;
        }
        if let Some(stride) =
            inputs.is_empty().then(|| self.integer_at(self.argument(rows - 2))).flatten()
        {
            self.needs(self.version < V22 || stride.width <= 64, "a stride of at most 64 bits")?;
            self.needs(stride.unsigned >= self.unsigned(rows), "a stride of at least its rows")?;
        }
        Ok(())
    }
}
