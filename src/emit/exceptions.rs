//! Keeps inactive lanes from raising floating-point exceptions.
//!
//! Arithmetic on a quiet NaN raises nothing and gives a quiet NaN, so one such operand protects a whole expression.
//! Comparisons and conversions to integers do raise on it, and get zeros.

use super::{Emitter, LaneMask};
use crate::algebra::{Expr, FloatPredicate, Op, ReductionOperator, Ty};
use crate::llvm::Value;
use crate::model::{Node, Scop};

/// What a value holds in the inactive lanes of a mask.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Filler {
    Zero,
    QuietNan,
}

/// Whether `scop` has a NaN constant, such as the identity of `fmin`, which the source's data need not contain.
pub(super) fn has_nan_constant(scop: &Scop) -> bool {
    let mut is_nan = |expr: &Expr| expr.ty().is_float() && *expr == Expr::float(expr.ty(), f64::NAN);
    Node::collect_statements(&scop.body).iter().any(|statement| statement.value.any_subexpression(&mut is_nan))
}

impl Emitter<'_> {
    /// `fmin` or `fmax` of `operands`, without the invalid exception that their instructions raise on a quiet NaN.
    pub(super) fn emit_quiet_min_max(&mut self, operator: ReductionOperator, ty: Ty, operands: [Value; 2]) -> Value {
        let infinity = self.emit_expr(&operator.identity(ty), LaneMask::SCALAR);
        let [(is_a_nan, a), (is_b_nan, b)] = operands.map(|operand| {
            let is_nan = self.apply(Op::FCmp(FloatPredicate(FloatPredicate::UNORDERED)), Ty::BOOL, &[operand, operand]);
            let number = self.apply(Op::Select, ty, &[is_nan, infinity, operand]);
            (is_nan, self.apply(Op::FENCE, ty, &[number]))
        });
        let extremum = operator.combine_with(ty, a, b, &mut |op, ty, operands| self.apply(op, ty, operands));
        let are_both_nan = self.apply(Op::And, Ty::BOOL, &[is_a_nan, is_b_nan]);
        self.apply(Op::Select, ty, &[are_both_nan, operands[0], extremum])
    }
    pub(super) fn record_filler(&mut self, value: Value, lane_mask: LaneMask, filler: Filler) {
        self.fillers.extend(lane_mask.mask.map(|mask| (value, mask, filler)));
    }

    fn has_filler(&self, value: Value, lane_mask: LaneMask, filler: Filler) -> bool {
        lane_mask.mask.is_some_and(|mask| self.fillers.contains(&(value, mask, filler)))
    }

    fn fill_inactive_lanes(&mut self, value: Value, lane_mask: LaneMask, filler: Filler) -> Value {
        if self.has_filler(value, lane_mask, filler) || value.ty().lane_count() == 1 && lane_mask.is_nonempty {
            return value;
        }
        let ty = value.ty().element_type().as_scalar().expect("the operand is a float");
        let constant = self.emit_expr(&Expr::float(ty, if filler == Filler::Zero { 0.0 } else { f64::NAN }), lane_mask);
        let filled = self.replace_inactive_lanes(value, constant, ty, lane_mask);
        // LLVM would drop the select, because no inactive lane of the result is used.
        self.apply(Op::FENCE, ty, &[filled])
    }

    /// Changes the inactive lanes of `values`, the values of `operands`, so that `op` raises nothing there.
    /// Returns whether the result is a quiet NaN in those lanes.
    pub(super) fn silence_inactive_lanes(
        &mut self,
        op: Op,
        operands: &[Expr],
        values: &mut [Value],
        lane_mask: LaneMask,
    ) -> bool {
        let is_vector = values.iter().any(|value| value.ty().is_vector());
        let is_quiet = values.iter().any(|value| self.has_filler(*value, lane_mask, Filler::QuietNan));
        if lane_mask.mask.is_none() || !is_vector && lane_mask.is_nonempty || !op.may_raise_exception() {
            return is_quiet && matches!(op, Op::FNeg | Op::FpExt | Op::FENCE | Op::Intrinsic("fabs"));
        }
        if op.raises_on_nan() {
            for value in values.iter_mut().filter(|value| value.as_constant().is_none()) {
                *value = self.fill_inactive_lanes(*value, lane_mask, Filler::Zero);
            }
            return false;
        }
        if !is_quiet {
            // An accumulator comes last, because the select would lengthen its recurrence.
            let is_register = |index: usize| {
                operands[index].as_load().is_some_and(|access| self.scop.get_array(access.array).is_in_registers())
            };
            let candidates = (0..values.len()).filter(|index| values[*index].ty().is_vector() == is_vector);
            let index = candidates.min_by_key(|index| is_register(*index)).expect("the operation has operands");
            values[index] = self.fill_inactive_lanes(values[index], lane_mask, Filler::QuietNan);
        }
        // `pow(1, NaN)` is 1.
        is_vector && op != Op::Intrinsic("pow")
    }

    /// The back end would pad two floats to a whole register with zeros, and then divide those too.
    pub(super) fn pad_by_repetition(&mut self, op: Op, ty: Ty, values: &mut [Value]) -> bool {
        let needs_padding = matches!(op, Op::FDiv | Op::Intrinsic("sqrt"))
            && ty == Ty::F32
            && values.iter().map(|value| value.ty().lane_count()).max() == Some(2);
        for value in values.iter_mut().filter(|_| needs_padding) {
            let pair = self.splat(*value, 2);
            *value = self.apply(Op::FENCE, ty, &[self.builder.build_shuffle(pair, pair, [0, 1, 0, 1])]);
        }
        needs_padding
    }
}
