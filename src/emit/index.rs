//! Indices and conditions on them.

use itertools::Itertools;

use super::control::AT_MOST;
use super::{Emitter, LaneMask, ValueKey};
use crate::algebra::{Condition, Factor, IndexExpr, IntPredicate, LoopId, Op, Ty};
use crate::llvm::Value;

/// An address on x86-64 is below two to this power.
const ADDRESS_BITS: u32 = 57;

impl Emitter<'_> {
    /// A bound on the bits that the magnitude of `index` needs.
    fn compute_magnitude_bits(&self, index: &IndexExpr) -> u32 {
        let factor = |other_factor: &Factor| match other_factor {
            Factor::Param(param) => self.params[param].1,
            Factor::Floor(inner, _) => self.compute_magnitude_bits(inner),
            Factor::Min(a, b) | Factor::Max(a, b) | Factor::Select(_, a, b) => {
                self.compute_magnitude_bits(a).max(self.compute_magnitude_bits(b))
            }
            _ => ADDRESS_BITS,
        };
        let terms = index.terms().iter().map(|(factors, k)| {
            factors.iter().map(factor).sum::<u32>() + (k.unsigned_abs() - 1).checked_ilog2().map_or(0, |log| log + 1)
        });
        terms.max().unwrap_or(0) + index.terms().len().next_power_of_two().ilog2()
    }

    fn emit_index_op(&mut self, op: Op, a: Value, b: Value, may_overflow: bool) -> Value {
        let Some(flag) = self.overflow.filter(|_| may_overflow) else { return self.apply(op, Ty::I64, &[a, b]) };
        let builder = &self.builder;
        let pair = builder.call_intrinsic(
            if op == Op::Add { "sadd.with.overflow" } else { "smul.with.overflow" },
            &[a.ty()],
            &[a, b],
        );
        builder.build_store(
            builder.build_binary(
                Op::Or,
                builder.build_load(builder.get_type(Ty::BOOL), flag),
                builder.extract_field(pair, 1),
            ),
            flag,
        );
        builder.extract_field(pair, 0)
    }

    fn emit_factor(&mut self, factor: &Factor, lane_mask: LaneMask) -> Value {
        let mut pair = |a: &IndexExpr, b: &IndexExpr| [a, b].map(|index| self.emit_index(index, lane_mask));
        let (op, operands) = match factor {
            Factor::Loop(LoopId::LANE) => return self.builder.get_constant_vector(Ty::I64, 0..lane_mask.lane_count),
            Factor::Loop(loop_id) => return self.induction_variables[loop_id],
            Factor::Param(param) => return self.params[param].0,
            Factor::Value(expr) => return self.emit_expr(expr, lane_mask),
            Factor::LaneOf(_) => unreachable!("unrolling gives each lane its position"),
            Factor::Power(exponent) => (Op::Shl, pair(&1.into(), exponent).to_vec()),
            Factor::Min(a, b) => (Op::SMin, pair(a, b).to_vec()),
            Factor::Max(a, b) => (Op::SMax, pair(a, b).to_vec()),
            Factor::Select(condition, a, b) => {
                let [a, b] = pair(a, b);
                (Op::Select, vec![self.emit_condition(condition, lane_mask), a, b])
            }
            Factor::Floor(inner, divisor) if divisor.count_ones() == 1 => {
                (Op::AShr, pair(inner, &i64::from(divisor.ilog2()).into()).to_vec())
            }
            Factor::Floor(inner, divisor) => {
                // For negative x, the floor of x / d is the complement of that of its complement.
                let [value, divisor] = pair(inner, &(*divisor).into());
                let sign = self.apply(Op::AShr, Ty::I64, &[value, self.builder.get_int64(63)]);
                let natural = self.apply(Op::Xor, Ty::I64, &[value, sign]);
                (Op::Xor, vec![self.apply(Op::UDiv, Ty::I64, &[natural, divisor]), sign])
            }
        };
        self.apply(op, Ty::I64, &operands)
    }

    pub(super) fn emit_scalar_index(&mut self, index: &IndexExpr) -> Value {
        self.emit_index(index, LaneMask::SCALAR)
    }

    /// A scalar, unless it varies with the lane.
    pub(super) fn emit_index(&mut self, index: &IndexExpr, lane_mask: LaneMask) -> Value {
        let key = ValueKey::Index(index.clone());
        if let Some(known) = self.available.get(&key) {
            return *known;
        }
        let may_overflow = self.overflow.is_some() && self.compute_magnitude_bits(index) > 62;
        // What changes least comes first, so that the partial sums can leave the inner loops.
        let depth = |factor: &Factor| match factor {
            _ if factor.uses(LoopId::LANE) => usize::MAX,
            _ if factor.any_factor(&mut |inner| matches!(inner, Factor::Value(_))) => usize::MAX - 1,
            _ => self
                .induction_variables
                .keys()
                .rposition(|loop_id| factor.uses(*loop_id))
                .map_or(0, |position| position + 1),
        };
        let terms = index
            .terms()
            .iter()
            .map(|(factors, k)| (factors.iter().sorted_by_key(|factor| depth(factor)).collect_vec(), *k));
        let terms = terms.sorted_by_key(|(factors, _)| factors.last().map_or(0, |factor| depth(factor))).collect_vec();
        let mut sum = None;
        for (factors, k) in terms {
            let mut product = (k != 1 || factors.is_empty()).then(|| self.builder.get_int64(k));
            for other_factor in factors {
                let factor = self.emit_factor(other_factor, lane_mask);
                product =
                    Some(product.map_or(factor, |product| self.emit_index_op(Op::Mul, factor, product, may_overflow)));
            }
            sum = sum.into_iter().chain(product).reduce(|a, b| self.emit_index_op(Op::Add, a, b, may_overflow));
        }
        let value = sum.unwrap_or_else(|| self.builder.get_int64(0));
        if !index.depends_on_data() && !index.uses(LoopId::LANE) {
            self.available.insert(key, value);
        }
        value
    }

    /// `index` truncated to `ty`, with its lanes computed at that width.
    pub(super) fn emit_narrow_index(&mut self, index: &IndexExpr, ty: Ty, lane_mask: LaneMask) -> Value {
        let stride = index.get_constant_stride(LoopId::LANE).filter(|stride| *stride != 0);
        let wide =
            self.emit_index(&stride.map_or(index.clone(), |_| index.substitute(LoopId::LANE, &0.into())), lane_mask);
        let start = if ty == Ty::I64 { wide } else { self.apply(Op::Trunc, ty, &[wide]) };
        let steps = stride.map(|stride| {
            self.builder.get_constant_vector(ty, (0..lane_mask.lane_count).map(|lane| lane.wrapping_mul(stride)))
        });
        steps.map_or(start, |steps| self.apply(Op::Add, ty, &[start, steps]))
    }

    fn emit_sign_test(&mut self, predicate: IntPredicate, index: &IndexExpr, lane_mask: LaneMask) -> Value {
        const CLAMP: i64 = 1 << 30;
        let operands =
            match index.get_constant_stride(LoopId::LANE).filter(|stride| (1..1 << 16).contains(&stride.abs())) {
                // Narrow lanes compare faster, and beyond the clamp all lanes agree.
                Some(stride) => {
                    let bound =
                        (-index.substitute(LoopId::LANE, &0.into())).min_with(CLAMP.into()).max_with((-CLAMP).into());
                    let steps = self
                        .builder
                        .get_constant_vector(Ty::Int(32), (0..lane_mask.lane_count).map(|lane| lane * stride));
                    [self.emit_narrow_index(&bound, Ty::Int(32), lane_mask), steps]
                }
                None => [-index.map_coefficients(|k| k.min(0)), index.map_coefficients(|k| k.max(0))]
                    .map(|constraint| self.emit_index(&constraint, lane_mask)),
            };
        self.apply(Op::ICmp(predicate), Ty::BOOL, &operands)
    }

    pub(super) fn emit_condition(&mut self, condition: &Condition, lane_mask: LaneMask) -> Value {
        let (op, parts) = match condition {
            Condition::NonNegative(index) => return self.emit_sign_test(AT_MOST, index, lane_mask),
            Condition::Zero(index) => return self.emit_sign_test(IntPredicate::Eq, index, lane_mask),
            Condition::All(parts) => (Op::And, parts),
            Condition::Any(parts) => (Op::Or, parts),
        };
        let tests = parts.iter().map(|part| self.emit_condition(part, lane_mask)).collect_vec();
        tests
            .into_iter()
            .reduce(|a, b| self.apply(op, Ty::BOOL, &[a, b]))
            .unwrap_or_else(|| self.builder.get_constant(Ty::BOOL, condition.is_true().into()))
    }
}
