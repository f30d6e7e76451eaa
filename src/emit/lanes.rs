//! Operations that move values between the lanes of a vector.

use super::{Emitter, LaneMask};
use crate::algebra::{Op, ReductionOperator, Ty};
use crate::llvm::Value;

impl Emitter<'_> {
    fn emit_combine(&mut self, operator: ReductionOperator, ty: Ty, accumulator: Value, term: Value) -> Value {
        operator.combine_with(ty, accumulator, term, &mut |op, ty, operands| self.apply(op, ty, operands))
    }

    pub(super) fn emit_cross_lane_op(&mut self, op: Op, ty: Ty, operands: &[Value], lane_mask: LaneMask) -> Value {
        let mut vector = self.splat(operands[0], lane_mask.lane_count);
        let lanes = vector.ty().lane_count();
        let distances = (0..lanes.ilog2()).map(|power| 1i64 << power);
        match op {
            Op::ShiftIn if lanes == 1 => operands[1],
            Op::ShiftIn => {
                let filler = self.splat(operands[1], lanes);
                self.builder.build_shuffle(filler, vector, lanes - 1..2 * lanes - 1)
            }
            Op::LastLane => self.builder.extract_lane(vector, lanes - 1),
            Op::Prefix(operator) => {
                let identity = self.emit_expr(&operator.identity(ty), lane_mask);
                let identity = self.splat(identity, lanes);
                for distance in distances {
                    // The upper half of each block takes the total of its lower half, so few steps cross 128 bits.
                    let source =
                        |lane: i64| if lane & distance == 0 { lanes + lane } else { lane - lane % distance - 1 };
                    let earlier = self.builder.build_shuffle(vector, identity, (0..lanes).map(source));
                    vector = self.emit_combine(operator, ty, earlier, vector);
                }
                vector
            }
            // The back end finds its dot-product and absolute-difference instructions from this form.
            Op::Across(ReductionOperator::Add) if lanes > 1 => {
                self.builder.call_intrinsic("vector.reduce.add", &[vector.ty()], &[vector])
            }
            Op::Across(operator) => {
                for half in distances.rev() {
                    let upper = self.builder.build_shuffle(vector, vector, (0..lanes).map(|lane| lane % half + half));
                    vector = self.emit_combine(operator, ty, vector, upper);
                }
                self.builder.extract_lane(vector, 0)
            }
            _ => unreachable!("{op:?} stays within its lanes"),
        }
    }
}
