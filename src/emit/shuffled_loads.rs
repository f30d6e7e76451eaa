//! Serves a vector load from the loads beside it.

use super::{Emitter, LaneMask};
use crate::algebra::{Access, LoopId, Op, Ty};
use crate::llvm::Value;
use crate::lower::LoadPlan;

impl Emitter<'_> {
    /// Lanes that overlap, each `step` bytes after the one before, from one load of all their bytes.
    pub(super) fn emit_overlapping_load(&mut self, access: &Access, step: i64, lane_mask: LaneMask) -> Value {
        let (parts, lanes) = (access.ty.bytes() / step, lane_mask.lane_count);
        let (part, span) = (self.builder.get_type(Ty::Int(step as u32 * 8)), lanes + parts - 1);
        let size = (span as u64).next_power_of_two() as i64;
        let pointer = self.emit_address(&access.substitute(LoopId::LANE, &0.into()), lane_mask);
        let (mask, builder) = (lane_mask.mask.map(|mask| self.splat(mask, lanes)), &self.builder);
        let positions = (0..lanes * parts).map(|index| index / parts + index % parts);
        let picked = if let Some(mask) = mask {
            let bits = builder.build_bitcast(mask, builder.get_type(Ty::Int(lanes as u32)));
            let smeared =
                (0..parts.ilog2()).fold(builder.build_unary(Op::ZExt, Ty::Int(size as u32), bits), |bits, power| {
                    builder.build_binary(
                        Op::Or,
                        bits,
                        builder.build_binary(Op::Shl, bits, builder.get_constant(Ty::Int(size as u32), 1 << power)),
                    )
                });
            let (ty, mask) =
                (part.to_vector(size), builder.build_bitcast(smeared, builder.get_type(Ty::BOOL).to_vector(size)));
            let all = builder.call_intrinsic("masked.load", &[ty, pointer.ty()], &[pointer, mask, ty.zero()]);
            builder.build_shuffle(all, all, positions)
        } else {
            let (half, rest) = (size / 2, span - size / 2);
            let [low, high] = [0, rest].map(|first| {
                builder.build_load(part.to_vector(half), builder.build_gep(pointer, builder.get_int64(first * step)))
            });
            builder.build_shuffle(
                low,
                high,
                positions.map(|index| if index < half { index } else { half + index - rest }),
            )
        };
        builder.build_bitcast(picked, builder.get_type(access.ty).to_vector(lanes))
    }

    /// The vector of `access`, as a shuffle of those that lie `low` and `high` elements from it.
    pub(super) fn emit_spliced_load(&mut self, access: &Access, low: i64, high: i64, lane_mask: LaneMask) -> Value {
        let lanes = lane_mask.lane_count;
        let [below, above] = [low, high]
            .map(|distance| self.emit_planned_load(&access.offset_by(distance), LoadPlan::CONTIGUOUS, lane_mask));
        self.builder.build_shuffle(
            below,
            above,
            (0..lanes).map(|lane| if lane - low < lanes { lane - low } else { lanes + lane - high }),
        )
    }
}
