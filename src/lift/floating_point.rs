//! Makes explicit what LLVM would decide later for the original loop, and rejects it where that cannot be known.
//!
//! The back end fuses a `contract` product into a `contract` sum if both are in one block and the product has no other
//! use. Unrolling and vectorization can change either fact. They can also make an operand constant, and LLVM folds
//! some operations to other bits than the processor or libm gives.

use itertools::Itertools;

use super::{Lifter, UseContext};
use crate::algebra::{Expr, ExprKind, FastMath, Op};
use crate::llvm::{Kind, NaturalLoopId, Value, find_reachable};
use crate::rejection::{Reason, Result};

/// LLVM may unroll a loop completely once it has vectorized it, if it has at most this many iterations.
const MAX_UNROLLED_TRIP_COUNT: i64 = 2048;
const MAX_SELECT_DISTANCE: usize = 8;

pub(super) fn is_contractable(value: Value, ops: &[Op]) -> bool {
    value.fast_math().allows_contraction() && matches!(value.kind(), Kind::Pure(op) if ops.contains(&op))
}

/// The index of the operand of `sum` that the back end fuses into it.
pub(super) fn find_fused_operand(sum: Value) -> Option<usize> {
    let is_fused = |product: Value| {
        is_contractable(product, &[Op::FMul]) && product.block() == sum.block() && product.users().len() == 1
    };
    sum.operands().into_iter().position(is_fused)
}

pub(super) fn is_contractable_sum(value: Value) -> bool {
    is_contractable(value, &[Op::FAdd, Op::FSub]) && !value.fast_math().allows_reassociation()
}

/// Whether the back end may end the block between `product` and `sum`, to expand an instruction into a branch.
fn may_be_separated(product: Value, sum: Value) -> bool {
    let is_division = |value: Value| matches!(value.kind(), Kind::Pure(Op::FDiv | Op::Intrinsic("sqrt")));
    let may_branch = |value: Value| match value.kind() {
        Kind::Call => value.get_callee_name().is_some_and(|name| name.starts_with("sqrt")),
        Kind::Pure(Op::Select) => value.operands().into_iter().any(is_division),
        Kind::Pure(Op::Intrinsic("ctlz" | "cttz")) => true,
        Kind::Pure(op) => op.is_integer_division() && value.operand(1).as_constant().is_none(),
        _ => false,
    };
    let instructions = sum.block().into_iter().flat_map(|block| block.instructions());
    instructions.skip_while(|value| *value != product).take_while(|value| *value != sum).any(may_branch)
}

impl Lifter<'_> {
    fn get_loop(&self, value: Value) -> Option<NaturalLoopId> {
        self.evolution.get_defining_loop(value)
    }

    /// Whether `value` is invariant in `loop_id` once LLVM has versioned that loop on its overlap checks.
    fn may_become_invariant(&mut self, value: Value, loop_id: NaturalLoopId) -> bool {
        let slice = find_reachable([value], |value| match value.kind() {
            Kind::Pure(_) | Kind::Load | Kind::Address if self.cfg.encloses(loop_id, self.get_loop(value)) => {
                value.operands()
            }
            _ => Vec::new(),
        });
        let is_stored = |load: Value| {
            self.region.iter_writes().any(|store| store.get_pointer_operand() == load.get_pointer_operand())
        };
        slice.into_iter().filter(|value| self.cfg.encloses(loop_id, self.get_loop(*value))).all(|value| {
            matches!(value.kind(), Kind::Pure(_) | Kind::Address) || value.kind() == Kind::Load && !is_stored(value)
        })
    }

    /// Whether `a` in one iteration of `loop_id` may be the same IR value as `b` in another, after unrolling.
    fn may_match_after_unrolling(&mut self, a: Value, b: Value, loop_id: NaturalLoopId) -> bool {
        if a == b {
            return self.may_become_invariant(a, loop_id);
        }
        let get_source = |value: Value| {
            let next =
                |phi: &Value| self.evolution.match_header_phi(*phi).filter(|phi| phi.0 == loop_id).map(|phi| phi.2);
            std::iter::successors(Some(value), next).take(MAX_SELECT_DISTANCE).last().unwrap_or(value)
        };
        let (a, b) = (get_source(a), get_source(b));
        if a == b || a.kind() != Kind::Load || b.kind() != Kind::Load {
            return a == b;
        }
        let [a, b] = [a, b].map(|load| self.evolution.get_scev_at_scope(load.get_pointer_operand(), Some(loop_id)));
        let arena = &mut self.evolution.arena;
        let (distance, step) = (arena.sub(a, b), arena.as_rec(a, loop_id).map(|recurrence| recurrence.1));
        let (distance, step) = (arena.as_signed(distance), step.and_then(|step| arena.as_signed(step)));
        distance.zip(step).is_some_and(|(distance, step)| distance.checked_rem(step) == Some(0))
    }

    /// Whether later passes may change whether `product` is fused into its user.
    fn has_unknown_fusion(&mut self, product: Value, products: &[Value]) -> bool {
        let (users, product_loop) = (product.users(), self.get_loop(product));
        let is_in_loop =
            |value: &Value| product_loop.is_some_and(|outer| self.cfg.encloses(outer, self.get_loop(*value)));
        // Only the last iteration has the uses after the loop.
        let is_top_level = product_loop.is_none_or(|loop_id| loop_id == NaturalLoopId::REGION);
        let Ok(user) = users.iter().copied().filter(|user| is_top_level || is_in_loop(user)).exactly_one() else {
            return false;
        };
        let forwards =
            |value: &Value| matches!(value.kind(), Kind::Phi | Kind::Pure(Op::Select | Op::FNeg | Op::Freeze));
        let is_at_same_depth = |value: &Value| {
            self.get_loop(*value).unwrap_or(NaturalLoopId::REGION) == product_loop.unwrap_or(NaturalLoopId::REGION)
        };
        let get_only_user = |value: &Value| {
            value.users().into_iter().filter(is_at_same_depth).exactly_one().ok().filter(|_| forwards(value))
        };
        let sum = std::iter::successors(Some(user), get_only_user).take(MAX_SELECT_DISTANCE).last().unwrap_or(user);
        if !is_contractable_sum(sum) || !is_at_same_depth(&sum) {
            return false;
        }
        if sum != user || users.len() > 1 || sum.block() != product.block() || may_be_separated(product, sum) {
            return true;
        }
        let Some(loop_id) = product_loop.filter(|_| !is_top_level) else { return false };
        let [a, b] = [0, 1].map(|index| product.operand(index));
        self.may_become_invariant(product, loop_id)
            || products.iter().filter(|other| **other != product && other.block() == product.block()).any(|other| {
                [[0, 1], [1, 0]].into_iter().any(|[first, second]| {
                    self.may_match_after_unrolling(a, other.operand(first), loop_id)
                        && self.may_match_after_unrolling(b, other.operand(second), loop_id)
                })
            })
    }

    fn may_unroll_completely(&mut self, loop_id: NaturalLoopId) -> bool {
        let count =
            self.evolution.compute_backedge_count(loop_id).and_then(|count| self.evolution.arena.as_signed(count));
        count.is_some_and(|count| count < MAX_UNROLLED_TRIP_COUNT)
            && self.cfg.get_subloops(Some(loop_id)).into_iter().all(|inner| self.may_unroll_completely(inner))
    }

    fn may_become_constant(&mut self, operands: &[Value]) -> bool {
        let slice = find_reachable(operands.iter().copied(), |value| match value.kind() {
            Kind::Pure(_) | Kind::Address | Kind::Phi | Kind::Load if self.region.defines(value) => value.operands(),
            _ => Vec::new(),
        });
        slice.into_iter().all(|value| match value.kind() {
            _ if !self.region.defines(value) => value.is_constant_data(),
            Kind::Phi => self.evolution.match_header_phi(value).is_none_or(|phi| self.may_unroll_completely(phi.0)),
            kind => matches!(kind, Kind::Pure(_) | Kind::Address | Kind::Load),
        })
    }

    /// Rejects the region if the bits of the plain build depend on how LLVM unrolls or vectorizes it.
    pub(super) fn check_rounding_is_known(&mut self) -> Result<()> {
        let instructions =
            self.region.iter_instructions().filter(|value| value.ty().as_scalar().is_some_and(|ty| ty.is_float()));
        let instructions = instructions.filter(|value| !value.fast_math().allows_reassociation()).collect_vec();
        let sums = instructions.iter().filter(|value| is_contractable_sum(**value));
        let products = instructions.iter().copied().chain(sums.flat_map(|sum| sum.operands())).unique();
        let products = products.filter(|value| is_contractable(*value, &[Op::FMul])).collect_vec();
        for &product in &products {
            if self.has_unknown_fusion(product, &products) && self.host.get_target().has_fma {
                return Err(self.reject_at(Reason::UnknownRounding, product));
            }
        }
        for instruction in instructions {
            let (operands, flags) = (instruction.operands(), instruction.fast_math());
            let is_unknown = match instruction.kind() {
                Kind::Pure(Op::MulAdd) => self.may_become_constant(&operands[..2]),
                Kind::Pure(Op::FMul) if products.contains(&instruction) => {
                    // `(x + 1) * y` also becomes `fma(x, y, y)` where there are no infinities.
                    let may_distribute = flags != flags.without_no_infs()
                        && operands.iter().any(|operand| is_contractable_sum(*operand));
                    let is_summed = instruction.users().into_iter().any(is_contractable_sum);
                    (may_distribute || is_summed && self.may_become_constant(&operands))
                        && self.host.get_target().has_fma
                }
                Kind::Pure(op) if !op.is_transcendental() => false,
                Kind::Pure(_) | Kind::Call => {
                    let is_exact = instruction.get_callee_name().is_some_and(|name| name.starts_with("sqrt"));
                    !is_exact
                        && !flags.allows_approximation()
                        && (self.may_become_constant(&operands) || self.host.has_vector_variant(instruction))
                }
                _ => false,
            };
            if is_unknown {
                return Err(self.reject_at(Reason::UnknownRounding, instruction));
            }
        }
        Ok(())
    }

    /// The fused multiply-add that the back end makes of `sum`, if it makes one.
    fn lift_fused_sum(
        &mut self,
        sum: Value,
        op: Op,
        operands: &[Expr],
        use_context: &UseContext,
    ) -> Result<Option<Expr>> {
        let Some(index) = find_fused_operand(sum) else { return Ok(None) };
        let factors = sum.operand(index).operands().into_iter().map(|factor| match use_context.scope {
            Some(_) => self.lift_value(factor, use_context),
            None => self.lift_invariant_expr(factor),
        });
        let mut fused: Vec<_> = factors.chain([Ok(operands[1 - index].clone())]).try_collect()?;
        if op == Op::FSub {
            let negated = &mut fused[if index == 0 { 2 } else { 0 }];
            *negated = Expr::apply(Op::FNeg, negated.ty(), [negated.clone()]);
        }
        let flags = FastMath(sum.fast_math().0 & sum.operand(index).fast_math().0).without_contraction();
        Ok(Some(Expr::new(operands[0].ty(), ExprKind::Apply(Op::MulAdd, flags, fused))))
    }

    /// The condition of the `select` that alone uses `value`, where it selects that value. LLVM speculates a division
    /// to form the select, and the back end moves it under a branch again.
    fn find_selecting_condition(&mut self, value: Value) -> Option<Expr> {
        let get_only_user = |value: &Value| {
            value.users().into_iter().exactly_one().ok().filter(|user| matches!(user.kind(), Kind::Pure(_)))
        };
        let chain = std::iter::successors(Some(value), get_only_user).take(MAX_SELECT_DISTANCE);
        let (operand, select) = chain.tuple_windows().find(|(_, user)| user.kind() == Kind::Pure(Op::Select))?;
        let condition = self.exprs.get(&select.operand(0)).filter(|_| select.operand(0).block() == value.block())?;
        Some(if select.operand(1) == operand { condition.clone() } else { condition.clone().negate() })
    }

    /// The pure `instruction`, with each fusion explicit and no `contract` flag left for the back end to act on.
    pub(super) fn lift_operation(
        &mut self,
        instruction: Value,
        op: Op,
        mut operands: Vec<Expr>,
        use_context: &UseContext,
    ) -> Result<Expr> {
        let (ty, flags) = (self.lift_type(instruction, instruction)?, instruction.fast_math());
        if flags.allows_reassociation() {
            return Ok(Expr::new(ty, ExprKind::Apply(op, flags, operands)));
        }
        if is_contractable_sum(instruction) && self.host.get_target().has_fma {
            if let Some(fused) = self.lift_fused_sum(instruction, op, &operands, use_context)? {
                return Ok(fused);
            }
            // Under `-ffp-contract=fast`, clang's back end also fuses operations without the flag.
            for operand in operands.iter_mut().zip(instruction.operands()) {
                if operand.1.kind() == Kind::Pure(Op::FMul) && self.region.defines(operand.1) {
                    *operand.0 = operand.0.clone().add_fence();
                }
            }
        }
        let may_raise = matches!(op, Op::FDiv | Op::Intrinsic("sqrt")) && flags.keeps_exceptions();
        if may_raise
            && use_context.scope.is_some()
            && operands.last().is_some_and(|divisor| divisor.as_constant().is_none())
            && let Some(condition) = self.find_selecting_condition(instruction)
        {
            operands[0] = Expr::select(condition, operands[0].clone(), Expr::float(ty, f64::NAN)).add_fence();
        }
        Ok(Expr::new(ty, ExprKind::Apply(op, flags.without_contraction(), operands)))
    }
}
