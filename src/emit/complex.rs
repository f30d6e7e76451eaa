//! The library call that gives a complex product its infinities where the plain formula has only NaNs.

use super::{Emitter, LaneMask, ValueKey};
use crate::algebra::{FastMath, LoopId, Op, Ty};
use crate::llvm::Value;

impl Emitter<'_> {
    /// One part of the product of `factors` in the active lanes, which are rarely any, and `plain` in the others.
    pub(super) fn emit_complex_product(
        &mut self,
        part: u32,
        ty: Ty,
        factors: &[Value],
        plain: Value,
        lane_mask: LaneMask,
    ) -> Value {
        let operands = factors.iter().copied().chain([plain]).chain(lane_mask.mask).collect();
        let key = ValueKey::Apply(Op::ComplexProduct(part), FastMath::default(), ty, operands);
        self.get_or_emit(key, |emitter| emitter.emit_complex_library_call(part, ty, factors, plain, lane_mask))
    }

    fn emit_complex_library_call(
        &mut self,
        part: u32,
        ty: Ty,
        factors: &[Value],
        plain: Value,
        lane_mask: LaneMask,
    ) -> Value {
        let lanes = factors
            .iter()
            .chain([&plain])
            .chain(&lane_mask.mask)
            .map(|value| value.ty().lane_count())
            .max()
            .unwrap_or(1);
        let plain = self.splat(plain, lanes);
        let (result, is_needed) = (self.create_variable(plain), self.emit_any_active(lane_mask));
        self.emit_unlikely_if(is_needed.unwrap_or(self.builder.get_constant(Ty::BOOL, 1)), |inner| {
            inner.emit_counted_loop(
                LoopId::PROBE,
                inner.builder.get_int64(0),
                inner.builder.get_int64(lanes - 1),
                |inner| {
                    let (builder, lane) = (&inner.builder, inner.induction_variables[&LoopId::PROBE]);
                    let operands: Vec<_> =
                        factors.iter().map(|factor| builder.extract_dynamic_lane(*factor, lane)).collect();
                    let value = match ty {
                        Ty::F32 => builder.extract_lane(
                            builder.call_external("__mulsc3", builder.get_type(ty).to_vector(2), &operands),
                            part.into(),
                        ),
                        _ => builder.extract_field(
                            builder.call_external(
                                "__muldc3",
                                builder.get_struct_type(&[builder.get_type(ty); 2]),
                                &operands,
                            ),
                            part,
                        ),
                    };
                    builder.build_store(
                        builder.insert_dynamic_lane(builder.build_load(plain.ty(), result), lane, value),
                        result,
                    );
                },
            );
            let called = inner.builder.build_load(plain.ty(), result);
            let merged = inner.select_active_lanes(called, plain, ty, lane_mask);
            inner.builder.build_store(merged, result);
        });
        self.builder.build_load(plain.ty(), result)
    }
}
