//! How often a loop takes its back edge.

use super::algebra::{MinMaxKind, Scev, ScevArena, ScevKind};
use super::analysis::ScalarEvolution;
use crate::algebra::{IntPredicate, Op};
use crate::llvm::{Edge, LoopMetadata, NaturalLoopId, Value};

pub const MAX_FACTS: usize = 8;
const MAX_JOINED_TESTS: u32 = 4;

/// A loop that goes on while `{start,+,step} predicate limit`.
#[derive(Clone, Copy)]
pub struct ExitTest {
    pub start: Scev,
    pub step: i64,
    pub predicate: IntPredicate,
    pub limit: Scev,
}

impl ScevArena {
    /// The first iteration in which `test` fails. `no_wrap` says that the induction variable reaches that iteration
    /// without wrapping, and `entered` that the test would hold one step before the start.
    pub fn compute_exit_iteration(&mut self, test: ExitTest, no_wrap: bool, entered: bool) -> Option<Scev> {
        let ExitTest { start, step, predicate, limit } = test;
        let (rising, stride) = (step > 0, step.unsigned_abs());
        let distance =
            |arena: &mut ScevArena, to: Scev| if rising { arena.sub(to, start) } else { arena.sub(start, to) };
        let (signed, or_equal) = match predicate {
            IntPredicate::Ne if no_wrap || stride == 1 => {
                let distance = distance(self, limit);
                return Some(self.udiv_constant(distance, stride));
            }
            // An odd step has an inverse, so the induction variable takes every value.
            IntPredicate::Ne if step % 2 != 0 => {
                let inverse = (0..6).fold(step, |x, _| x.wrapping_mul(2i64.wrapping_sub(step.wrapping_mul(x))));
                let distance = self.sub(limit, start);
                return Some(self.mul_constant(distance, inverse));
            }
            IntPredicate::Less { signed, or_equal } if rising => (signed, or_equal),
            IntPredicate::Greater { signed, or_equal } if !rising => (signed, or_equal),
            _ => return None,
        };
        if !no_wrap && (stride != 1 || or_equal) {
            return None;
        }
        let end = self.add_constant(limit, if or_equal { step.signum() } else { 0 });
        let end = if entered { end } else { self.get_min_max(MinMaxKind { signed, is_max: rising }, vec![end, start]) };
        let distance = distance(self, end);
        let rounded = self.add_constant(distance, stride as i64 - 1);
        Some(self.udiv_constant(rounded, stride))
    }

    /// Like [`ScevArena::compute_exit_iteration`], where rounding the distance up might itself wrap.
    pub fn compute_exact_exit_iteration(&mut self, test: ExitTest, no_wrap: bool, entered: bool) -> Option<Scev> {
        if test.step.unsigned_abs() == 1 || matches!(test.predicate, IntPredicate::Ne) || entered {
            return self.compute_exit_iteration(test, no_wrap, entered);
        }
        let distance = self
            .compute_exit_iteration(ExitTest { step: test.step.signum(), ..test }, no_wrap, false)
            .filter(|_| no_wrap)?;
        let stride = self.get_constant(test.step.wrapping_abs(), self.get_bit_width(distance));
        Some(self.divide_up(distance, stride))
    }

    fn divide_up(&mut self, distance: Scev, stride: Scev) -> Scev {
        let one = self.get_constant(1, self.get_bit_width(distance));
        let [any, stride] = [(distance, false), (stride, true)]
            .map(|(scev, greatest)| self.get_min_max(MinMaxKind { signed: false, is_max: greatest }, vec![scev, one]));
        let rest = self.sub(distance, any);
        let quotient = self.udiv(rest, stride);
        self.add(quotient, any)
    }

    fn take_earlier_exit(&mut self, a: Scev, b: Scev) -> Scev {
        let bits = self.get_bit_width(a).max(self.get_bit_width(b));
        let counts = vec![self.resize(a, false, bits), self.resize(b, false, bits)];
        self.get_min_max(MinMaxKind { signed: false, is_max: false }, counts)
    }
}

impl ScalarEvolution<'_> {
    /// Under speculation, the caller must check the count against the loop's test.
    pub fn compute_backedge_count(&mut self, loop_id: NaturalLoopId) -> Option<Scev> {
        if let Some(known) = self.counts.get(&loop_id) {
            return *known;
        }
        self.counts.insert(loop_id, None);
        let counts = self.compute_exit_counts(loop_id).into_iter().collect::<Option<Vec<_>>>();
        let count = counts.and_then(|counts| counts.into_iter().reduce(|a, b| self.arena.take_earlier_exit(a, b)));
        self.counts.insert(loop_id, count);
        count
    }

    /// For each exit, the first iteration that would take it.
    pub fn compute_exit_counts(&mut self, loop_id: NaturalLoopId) -> Vec<Option<Scev>> {
        let cfg = self.cfg;
        let count = |(from, to): Edge| {
            let runs_each_time = cfg.get_loop_for(from) == Some(loop_id)
                && cfg[loop_id].latches.iter().all(|latch| cfg.dominates(from, *latch));
            self.count_until(
                loop_id,
                from.get_branch_condition().filter(|_| runs_each_time)?,
                from.successors()[0] == to,
                0,
            )
        };
        cfg.get_exit_edges(loop_id).into_iter().map(count).collect()
    }

    /// Whether a branch on the way into the loop has shown that `a predicate b`.
    fn holds_on_entry(&mut self, loop_id: NaturalLoopId, predicate: IntPredicate, a: Scev, b: Scev) -> bool {
        let (cfg, bits) = (self.cfg, self.arena.get_bit_width(a));
        cfg.iter_dominating_conditions(cfg[loop_id].header).take(MAX_FACTS).any(|(test, holds)| {
            let Some((Op::ICmp(other_predicate), operands)) =
                test.as_pure().filter(|pure| pure.1[0].int_bits().is_some_and(|index| index <= bits))
            else {
                return false;
            };
            let (current, [x, y]) = (
                if holds { other_predicate } else { other_predicate.negate() },
                [0, 1].map(|side| self.get_scev_at_scope(operands[side], cfg[loop_id].parent)),
            );
            [(current, x, y), (current.swap_operands(), y, x)].into_iter().any(|(other_predicate, x, y)| {
                let is_signed = matches!(
                    other_predicate,
                    IntPredicate::Less { signed: true, .. } | IntPredicate::Greater { signed: true, .. }
                );
                other_predicate == predicate
                    && self.arena.resize(x, is_signed, bits) == a
                    && self.arena.resize(y, is_signed, bits) == b
            })
        })
    }

    /// The first iteration in which `test` equals `leaves_on`.
    fn count_until(&mut self, loop_id: NaturalLoopId, test: Value, leaves_on: bool, depth: u32) -> Option<Scev> {
        let (op, operands) = test.as_pure().filter(|_| depth <= MAX_JOINED_TESTS)?;
        let either = match op {
            Op::ICmp(predicate) => {
                return self.count_while(
                    loop_id,
                    if leaves_on { predicate.negate() } else { predicate },
                    operands[0],
                    operands[1],
                );
            }
            Op::Xor if operands[1].as_constant() == Some(1) => {
                return self.count_until(loop_id, operands[0], !leaves_on, depth + 1);
            }
            Op::Or if leaves_on => [operands[0], operands[1]],
            Op::And if !leaves_on => [operands[0], operands[1]],
            Op::Select if leaves_on && operands[1].as_constant() == Some(1) => [operands[0], operands[2]],
            Op::Select if !leaves_on && operands[2].as_constant() == Some(0) => [operands[0], operands[1]],
            _ => return None,
        };
        let [a, b] = either.map(|value| self.count_until(loop_id, value, leaves_on, depth + 1));
        Some(self.arena.take_earlier_exit(a?, b?))
    }

    fn count_while(
        &mut self,
        loop_id: NaturalLoopId,
        predicate: IntPredicate,
        left: Value,
        right: Value,
    ) -> Option<Scev> {
        left.int_bits()?;
        let left = Some(self.cfg.strip_trivial_phis(left))
            .filter(|source| self.get_defining_loop(*source) == self.get_defining_loop(left))
            .unwrap_or(left);
        let (induction_variable, limit) =
            (self.get_scev_at_scope(left, Some(loop_id)), self.get_scev_at_scope(right, Some(loop_id)));
        if self.arena.is_invariant(induction_variable, loop_id) {
            return (!self.arena.is_invariant(limit, loop_id))
                .then(|| self.count_while(loop_id, predicate.swap_operands(), right, left))?;
        }
        let counter_value = match self.arena.get_kind(induction_variable).clone() {
            ScevKind::Extend { signed, operand: narrow } if self.predicates.is_some() => {
                let ((start, step), bits) =
                    (self.arena.as_rec(narrow, loop_id)?, self.arena.get_bit_width(induction_variable));
                let (start, step) = (self.arena.resize(start, signed, bits), self.arena.resize(step, true, bits));
                self.arena.get_add_rec(start, step, loop_id)
            }
            _ => induction_variable,
        };
        let ((start, step), (limit, limit_step)) =
            (self.arena.as_rec(counter_value, loop_id)?, self.arena.as_rec(limit, loop_id)?);
        let (speculating, symbolic_step) = (self.predicates.is_some(), step);
        let is_symbolic =
            self.arena.as_signed(step).is_none() && self.arena.is_invariant(step, loop_id) && !speculating;
        let (step, limit_step) =
            (if is_symbolic { 1 } else { self.arena.as_signed(step)? }, self.arena.as_signed(limit_step)?);
        let step = step.checked_sub(limit_step).filter(|step| *step != 0 && (speculating || limit_step == 0))?;
        let flagged = |left: Value| match predicate {
            IntPredicate::Less { signed: true, .. } | IntPredicate::Greater { signed: true, .. } => {
                left.get_no_wrap_flags().signed
            }
            _ => left.get_no_wrap_flags().unsigned && step > 0,
        };
        let increment = self.match_header_phi(left).map_or(left, |phi| phi.2);
        let is_increment = flagged(increment)
            && increment
                .operands()
                .first()
                .and_then(|phi| self.match_header_phi(*phi))
                .is_some_and(|phi| phi.2 == increment);
        // A flag says nothing of the final step where another exit may leave first.
        let no_wrap = speculating || (is_increment && self.cfg.get_exit_edges(loop_id).len() == 1);
        if is_symbolic {
            // A loop that must end cannot go on with a step that is not positive.
            let IntPredicate::Less { or_equal: false, .. } = predicate else { return None };
            let must_end =
                LoopMetadata::from_latch(self.cfg[loop_id].latches[0]).get_property("llvm.loop.mustprogress").is_some();
            let distance = self
                .arena
                .compute_exit_iteration(ExitTest { start, step, predicate, limit }, true, false)
                .filter(|_| no_wrap && must_end)?;
            return Some(self.arena.divide_up(distance, symbolic_step));
        }
        let before = self.arena.add_constant(start, step.wrapping_neg());
        let entered =
            speculating || (no_wrap || step.abs() == 1) && self.holds_on_entry(loop_id, predicate, before, limit);
        let test = ExitTest { start, step, predicate, limit };
        if speculating {
            self.arena.compute_exit_iteration(test, true, true)
        } else {
            self.arena.compute_exact_exit_iteration(test, no_wrap, entered)
        }
    }
}
