//! The x86 instructions that work on the parts of each lane.

use itertools::Itertools;

use super::{Emitter, ValueKey};
use crate::algebra::{FastMath, Op, Packed, Ty};
use crate::llvm::Value;

impl Emitter<'_> {
    /// The same bits in lanes of `bits` bits.
    pub(super) fn bitcast_lanes(&self, value: Value, bits: u32) -> Value {
        let total = value.ty().lane_count() * i64::from(value.ty().element_type().as_scalar().map_or(0, Ty::bits));
        self.builder.build_bitcast(value, self.builder.get_type(Ty::Int(bits)).to_vector(total / i64::from(bits)))
    }

    /// Calls one of `names`, for 128, 256 and 512 bits, on as many registers as the operands fill.
    fn call_per_register(&self, names: [&str; 3], operands: &[(Value, u32)], ty: Ty) -> Value {
        let (builder, lanes) = (&self.builder, operands[0].0.ty().lane_count());
        let bits = (lanes * i64::from(ty.bits())).clamp(128, self.target.integer_bits);
        let (name, width) = (format!("x86.{}", names[bits.ilog2() as usize - 7]), bits / i64::from(ty.bits()));
        let registers = (0..lanes).step_by(width as usize).map(|first| {
            let arguments = operands.iter().map(|&(value, parts)| {
                let vector = if lanes == 1 {
                    builder.insert_lane(value.ty().to_vector(width).zero(), 0, value)
                } else {
                    builder.build_shuffle(value, value.ty().zero(), (first..first + width).map(|lane| lane.min(lanes)))
                };
                self.bitcast_lanes(vector, parts)
            });
            builder.call_intrinsic(&name, &[], &arguments.collect_vec())
        });
        let whole = registers
            .tree_reduce(|a, b| builder.build_shuffle(a, b, 0..2 * a.ty().lane_count()))
            .expect("there is a lane");
        if lanes == 1 { builder.extract_lane(whole, 0) } else { builder.build_shuffle(whole, whole, 0..lanes) }
    }

    /// `total` plus the products of the bytes of `a` and `b`.
    pub(super) fn add_byte_products(&mut self, total: Value, a: Value, b: Value, lanes: i64) -> Value {
        let operands = [(total, 32), (a, 8), (b, 8)].map(|(value, parts)| (self.splat(value, lanes), parts));
        self.call_per_register(
            ["avx512.vpdpbusd.128", "avx512.vpdpbusd.256", "avx512.vpdpbusd.512"],
            &operands,
            Ty::Int(32),
        )
    }

    /// Fills `lanes` lanes even where the operands are uniform, since the work is done in vector registers anyway.
    pub(super) fn emit_packed_op(&mut self, op: Packed, ty: Ty, operands: &[Value], lanes: i64) -> Value {
        let operands = operands.iter().map(|operand| self.splat(*operand, lanes)).collect_vec();
        self.get_or_emit(ValueKey::Apply(Op::Packed(op), FastMath::default(), ty, operands.clone()), |emitter| {
            let parts = |bits: u32| operands.iter().map(|operand| (*operand, bits)).collect_vec();
            let halves = |op: Op| {
                emitter.builder.build_binary(
                    op,
                    emitter.bitcast_lanes(operands[0], 16),
                    emitter.bitcast_lanes(operands[1], 16),
                )
            };
            let result = match op {
                Packed::Differences => {
                    emitter.call_per_register(["sse2.psad.bw", "avx2.psad.bw", "avx512.psad.bw.512"], &parts(8), ty)
                }
                Packed::DotHalves => {
                    emitter.call_per_register(["sse2.pmadd.wd", "avx2.pmadd.wd", "avx512.pmaddw.d.512"], &parts(16), ty)
                }
                Packed::DotBytes => {
                    emitter.add_byte_products(emitter.builder.get_constant(ty, 0), operands[0], operands[1], lanes)
                }
                Packed::Add => halves(Op::Add),
                Packed::Subtract => halves(Op::Sub),
                Packed::Widen { signed } => emitter.builder.build_unary(
                    if signed { Op::SExt } else { Op::ZExt },
                    Ty::Int(16),
                    emitter.bitcast_lanes(operands[0], 8),
                ),
            };
            emitter.bitcast_lanes(result, ty.bits())
        })
    }
}
