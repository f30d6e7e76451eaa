//! Expressions. A value that is the same in all lanes stays a scalar.

use itertools::Itertools;

use super::exceptions::Filler;
use super::{Emitter, LaneMask, ValueKey};
use crate::algebra::{Expr, ExprKind, FastMath, FloatPredicate, IntPredicate, Op, Packed, ReductionOperator, Ty};
use crate::llvm::Value;

const MAX_SCALAR_CHAIN: usize = 4;

impl Emitter<'_> {
    pub(super) fn get_or_emit(&mut self, key: ValueKey, make: impl FnOnce(&mut Self) -> Value) -> Value {
        if let Some(known) = self.available.get(&key) {
            return *known;
        }
        let value = make(self);
        self.available.insert(key, value);
        value
    }

    pub(super) fn splat(&mut self, value: Value, lanes: i64) -> Value {
        if value.ty().lane_count() >= lanes {
            value
        } else {
            self.get_or_emit(ValueKey::Splat(value, lanes), |emitter| emitter.builder.build_splat(value, lanes))
        }
    }

    fn apply_with(&mut self, op: Op, flags: FastMath, ty: Ty, operands: &[Value]) -> Value {
        if let (Op::Intrinsic(name @ ("minnum" | "maxnum")), &[a, b]) = (op, operands)
            && self.has_nan_constant
            && flags.keeps_exceptions()
        {
            let operator = if name == "minnum" { ReductionOperator::FLess } else { ReductionOperator::FGreater };
            return self.emit_quiet_min_max(operator, ty, [a, b]);
        }
        let lanes = operands.iter().map(|operand| operand.ty().lane_count()).max().unwrap_or(1);
        let operands = operands.iter().map(|operand| self.splat(*operand, lanes)).collect_vec();
        self.get_or_emit(ValueKey::Apply(op, flags, ty, operands.clone()), |emitter| {
            emitter.builder.build_op(op, flags, ty, &operands)
        })
    }

    pub(super) fn apply(&mut self, op: Op, ty: Ty, operands: &[Value]) -> Value {
        self.apply_with(op, FastMath::default(), ty, operands)
    }

    fn apply_padded(&mut self, op: Op, flags: FastMath, ty: Ty, operands: &mut [Value]) -> Value {
        let is_padded = flags.keeps_exceptions() && self.pad_by_repetition(op, ty, operands);
        let value = self.apply_with(op, flags, ty, operands);
        if is_padded { self.builder.build_shuffle(value, value, 0..2) } else { value }
    }

    /// `op` with the rounding that it has in the original loop, even if LLVM finds constant operands in the new one.
    fn apply_exactly(&mut self, op: Op, flags: FastMath, ty: Ty, operands: &mut [Value]) -> Value {
        match op {
            _ if flags.allows_reassociation() => {}
            Op::MulAdd if self.target.has_fma => return self.apply_with(Op::Intrinsic("fma"), flags, ty, operands),
            Op::MulAdd => {
                let product = self.apply_with(Op::FMul, flags, ty, &operands[..2]);
                return self.apply_with(Op::FAdd, flags, ty, &[product, operands[2]]);
            }
            _ if op.is_transcendental() && !flags.allows_approximation() => {
                operands.iter_mut().for_each(|operand| *operand = self.apply(Op::FENCE, ty, &[*operand]));
            }
            _ => {}
        }
        self.apply_padded(op, flags, ty, operands)
    }

    /// Whether any lane of `mask` is set.
    pub(super) fn emit_any_lane(&mut self, mask: Value) -> Value {
        let bits = Ty::Int(mask.ty().lane_count() as u32);
        let packed = self.get_or_emit(ValueKey::Apply(Op::BitCast, FastMath::default(), bits, vec![mask]), |emitter| {
            emitter.builder.build_bitcast(mask, emitter.builder.get_type(bits))
        });
        self.apply(Op::ICmp(IntPredicate::Ne), Ty::BOOL, &[packed, packed.ty().zero()])
    }

    /// `value` in the active lanes and `otherwise` in the rest.
    pub(super) fn select_active_lanes(&mut self, value: Value, otherwise: Value, ty: Ty, lane_mask: LaneMask) -> Value {
        lane_mask.mask.map_or(value, |mask| self.apply(Op::Select, ty, &[mask, value, otherwise]))
    }

    /// Like [`Emitter::select_active_lanes`], but a scalar stays one, and is kept if any lane is active.
    pub(super) fn replace_inactive_lanes(
        &mut self,
        value: Value,
        otherwise: Value,
        ty: Ty,
        lane_mask: LaneMask,
    ) -> Value {
        let mask = if value.ty().lane_count() > 1 { lane_mask.mask } else { self.emit_any_active(lane_mask) };
        self.select_active_lanes(value, otherwise, ty, LaneMask { mask, ..lane_mask })
    }

    /// `None` if a lane is known to be active.
    pub(super) fn emit_any_active(&mut self, lane_mask: LaneMask) -> Option<Value> {
        lane_mask.mask.filter(|_| !lane_mask.is_nonempty).map(|mask| self.emit_any_lane(mask))
    }

    pub(super) fn narrow_mask(&mut self, lane_mask: LaneMask, test: Value) -> LaneMask {
        LaneMask {
            mask: Some(self.select_active_lanes(test, self.builder.get_constant(Ty::BOOL, 0), Ty::BOOL, lane_mask)),
            is_nonempty: false,
            ..lane_mask
        }
    }

    fn emit_library_call(&mut self, name: &str, ty: Ty, operands: &[Value], lane_mask: LaneMask) -> Value {
        // None of the functions sets `errno` for operands of one.
        let one = self.emit_expr(&Expr::float(ty, 1.0), lane_mask);
        let operands =
            operands.iter().map(|operand| self.replace_inactive_lanes(*operand, one, ty, lane_mask)).collect_vec();
        // LLVM would fold a call on constants to other bits than libm's.
        let operands = operands.into_iter().map(|operand| self.apply(Op::FENCE, ty, &[operand])).collect_vec();
        let (symbol, scalar) = (format!("{name}{}", if ty == Ty::F32 { "f" } else { "" }), self.builder.get_type(ty));
        let lanes = operands.iter().map(|operand| operand.ty().lane_count()).max().unwrap_or(1);
        if name == "sqrt" {
            // The source's call cannot be speculated, but the instruction could, onto a negative operand.
            let operands =
                if lanes == 1 { vec![self.builder.build_speculation_barrier(operands[0])] } else { operands };
            let root = self.apply_padded(Op::Intrinsic("sqrt"), FastMath::default(), ty, &mut operands.clone());
            // Unlike an ordering, a test for NaN raises no exception. The fence keeps LLVM from turning it into one.
            let [is_root_nan, is_operand_nan] = [self.apply(Op::FENCE, ty, &[root]), operands[0]].map(|value| {
                self.apply(Op::FCmp(FloatPredicate(FloatPredicate::UNORDERED)), Ty::BOOL, &[value, value])
            });
            let negative = self.apply(Op::Xor, Ty::BOOL, &[is_root_nan, is_operand_nan]);
            let negative = self.apply(Op::Freeze, Ty::BOOL, &[negative]);
            let (fails, invalid) = (self.emit_any_lane(negative), self.emit_expr(&Expr::float(ty, -1.0), lane_mask));
            self.emit_pure_if(fails, |emitter| {
                emitter.builder.call_external(&symbol, scalar, &[invalid]);
            });
            return root;
        }
        if lanes > 1 && lane_mask.mask.is_some() && operands.iter().any(|operand| operand.ty().lane_count() == 1) {
            let spread = operands.iter().map(|operand| self.splat(*operand, lanes)).collect_vec();
            return self.emit_library_call(name, ty, &spread, lane_mask);
        }
        let builder = &self.builder;
        builder.build_vector(lanes, |lane| {
            builder.call_external(
                &symbol,
                scalar,
                &operands.iter().map(|operand| builder.extract_lane(*operand, lane)).collect_vec(),
            )
        })
    }

    pub(super) fn emit_expr(&mut self, expr: &Expr, lane_mask: LaneMask) -> Value {
        let ty = expr.ty();
        let (op, flags, operands) = match expr.kind() {
            ExprKind::Const(bits) => return self.builder.get_constant(ty, *bits),
            ExprKind::Index(index) => return self.emit_narrow_index(index, ty, lane_mask),
            ExprKind::Test(condition) => return self.emit_condition(condition, lane_mask),
            ExprKind::Load(access) => return self.emit_load(access, lane_mask),
            // The guard branches on values that the source may never have looked at.
            ExprKind::Input(input) => {
                return self.get_or_emit(ValueKey::Input(*input), |emitter| {
                    let value = emitter.get_live_in(*input);
                    emitter.builder.build_freeze(emitter.builder.build_bitcast(value, emitter.builder.get_type(ty)))
                });
            }
            ExprKind::Apply(op, flags, operands) => (*op, *flags, operands),
        };
        if op == Op::AndThen {
            let first = self.emit_expr(&operands[0], lane_mask);
            let where_first = self.narrow_mask(lane_mask, first);
            let second = self.emit_expr(&operands[1], where_first);
            return self.apply(Op::Select, ty, &[first, second, self.builder.get_constant(ty, 0)]);
        }
        if op == Op::Select
            && let Some((Op::ComplexProduct(part), factors)) = operands[1].as_apply()
        {
            let [test, plain] = [0, 2].map(|index| self.emit_expr(&operands[index], lane_mask));
            let factors = factors.iter().map(|factor| self.emit_expr(factor, lane_mask)).collect_vec();
            let where_needed = self.narrow_mask(lane_mask, test);
            return self.emit_complex_product(part, ty, &factors, plain, where_needed);
        }
        // The instruction has an accumulator, which LLVM would not use by itself.
        if op == Op::Add
            && let Some((Op::Packed(Packed::DotBytes), [a, b])) = operands[0].as_apply()
        {
            let [total, a, b] = [&operands[1], a, b].map(|operand| self.emit_expr(operand, lane_mask));
            return self.add_byte_products(total, a, b, lane_mask.lane_count);
        }
        let mut values = operands.iter().map(|operand| self.emit_expr(operand, lane_mask)).collect_vec();
        match op {
            Op::Libm(name) => return self.emit_library_call(name, ty, &values, lane_mask),
            Op::ComplexProduct(part) => {
                return self.emit_complex_product(part, ty, &values, self.builder.get_type(ty).zero(), lane_mask);
            }
            Op::ErrnoAddress => {
                return self.builder.build_bitcast(self.emit_errno_address(), self.builder.get_type(ty));
            }
            Op::Packed(op) => return self.emit_packed_op(op, ty, &values, lane_mask.lane_count),
            Op::ThreadCount => return self.emit_thread_query("omp_get_max_threads"),
            Op::Across(_) | Op::Prefix(_) | Op::ShiftIn | Op::LastLane => {
                return self.emit_cross_lane_op(op, ty, &values, lane_mask);
            }
            _ if op.may_trap(values.get(1).and_then(|divisor| divisor.as_constant()), ty) => {
                let divisor = self.splat(values[1], values[0].ty().lane_count());
                values[1] = self.replace_inactive_lanes(divisor, self.builder.get_constant(ty, 1), ty, lane_mask);
            }
            _ => {}
        }
        let is_quiet = flags.keeps_exceptions() && self.silence_inactive_lanes(op, operands, &mut values, lane_mask);
        let value = self.apply_exactly(op, flags.to_emitted(), ty, &mut values);
        if is_quiet {
            self.record_filler(value, lane_mask, Filler::QuietNan);
        }
        // With any remark on, LLVM's SLP vectorizer can crash on a scalar chain that it takes in several bites.
        let is_long_chain =
            value.ty().lane_count() == 1 && operands.len() == 2 && expr.flatten_chain(op).len() > MAX_SCALAR_CHAIN;
        if is_long_chain { self.emit_barrier(value) } else { value }
    }

    /// `value`, which LLVM cannot take apart.
    pub(super) fn emit_barrier(&mut self, value: Value) -> Value {
        self.get_or_emit(ValueKey::Barrier(value), |emitter| emitter.builder.build_barrier(value))
    }
}
