//! Constant bounds on expressions.

use super::count::MAX_FACTS;
use super::{ScalarEvolution, Scev, ScevKind};
use crate::algebra::{IntPredicate, Op, sign_extend};
use crate::llvm::NaturalLoopId;

/// Every value is congruent to an integer from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub(super) fn full(signed: bool, bits: u32) -> Interval {
        let low = if signed { -(1i128 << (bits - 1)) } else { 0 };
        Interval { low, high: low + (1 << bits) - 1 }
    }

    fn intersect(self, other: Interval) -> Interval {
        Some(Interval { low: self.low.max(other.low), high: self.high.min(other.high) })
            .filter(|both| both.low <= both.high)
            .unwrap_or(self)
    }

    /// The bounds on the value itself, read as signed or unsigned.
    pub fn interpret(self, signed: bool, bits: u32) -> Interval {
        let (size, whole) = (1i128 << bits, Interval::full(signed, bits));
        let shift = (self.low - whole.low).div_euclid(size) * size;
        if self.high - shift <= whole.high {
            Interval { low: self.low - shift, high: self.high - shift }
        } else {
            whole
        }
    }

    pub(super) fn multiply(self, other: Interval) -> Option<Interval> {
        let corners = [
            self.low.checked_mul(other.low)?,
            self.low.checked_mul(other.high)?,
            self.high.checked_mul(other.low)?,
            self.high.checked_mul(other.high)?,
        ];
        Some(Interval { low: corners.into_iter().min()?, high: corners.into_iter().max()? })
            .filter(|product| product.low > -(1 << 100) && product.high < 1 << 100)
    }

    pub(super) fn add_interval(self, other: Interval) -> Interval {
        Interval { low: self.low + other.low, high: self.high + other.high }
    }
}

/// A bound on an expression, read as signed or unsigned, that holds inside some loop.
struct Fact {
    scev: Scev,
    signed: bool,
    bounds: Interval,
}

impl ScalarEvolution<'_> {
    pub fn compute_range(&mut self, scev: Scev, signed: bool) -> Interval {
        self.compute_range_with_facts(scev, signed, &[])
    }

    fn compute_range_with_facts(&mut self, scev: Scev, signed: bool, facts: &[Fact]) -> Interval {
        let whole = Interval::full(signed, self.arena.get_bit_width(scev));
        let range = self.get_interval(scev, facts).unwrap_or(whole).interpret(signed, self.arena.get_bit_width(scev));
        // A recurrence that cannot wrap stays on one side of its start.
        let ScevKind::AddRec { start, step, loop_id } = *self.arena.get_kind(scev) else { return range };
        let promised = self.get_no_wrap_flags(scev, loop_id);
        match self.arena.as_signed(step).filter(|_| [promised.unsigned, promised.signed][usize::from(signed)]) {
            Some(..0) if signed => {
                range.intersect(Interval { high: self.compute_range_with_facts(start, signed, facts).high, ..whole })
            }
            Some(_) => {
                range.intersect(Interval { low: self.compute_range_with_facts(start, signed, facts).low, ..whole })
            }
            None => range,
        }
    }

    /// What the branches on the way into a loop have shown by comparing with constants.
    fn collect_entry_facts(&mut self, loop_id: NaturalLoopId) -> Vec<Fact> {
        let cfg = self.cfg;
        let facts = cfg.iter_dominating_conditions(cfg[loop_id].header).take(MAX_FACTS).filter_map(|(test, holds)| {
            let (Op::ICmp(predicate), operands) = test.as_pure()? else { return None };
            let (bits, constant) = (operands[0].int_bits()?, i128::from(operands[1].as_constant()?));
            let (is_upper, signed, or_equal) = match if holds { predicate } else { predicate.negate() } {
                IntPredicate::Less { signed, or_equal } => (true, signed, or_equal),
                IntPredicate::Greater { signed, or_equal } => (false, signed, or_equal),
                IntPredicate::Ne if constant == 0 => (false, false, false),
                _ => return None,
            };
            let (whole, limit) =
                (Interval::full(signed, bits), Interval { low: constant, high: constant }.interpret(signed, bits).low);
            let distance = i128::from(!or_equal);
            let bounds = if is_upper {
                Interval { high: limit - distance, ..whole }
            } else {
                Interval { low: limit + distance, ..whole }
            };
            Some(Fact { scev: self.get_scev_at_scope(operands[0], cfg[loop_id].parent), signed, bounds })
        });
        facts.collect()
    }

    fn get_interval(&mut self, scev: Scev, facts: &[Fact]) -> Option<Interval> {
        let (bits, computed) = (self.arena.get_bit_width(scev), self.compute_interval(scev, facts));
        facts.iter().filter(|fact| fact.scev == scev).fold(computed, |known, fact| {
            Some(known.map_or(fact.bounds, |known| known.interpret(fact.signed, bits).intersect(fact.bounds)))
        })
    }

    fn compute_interval(&mut self, scev: Scev, facts: &[Fact]) -> Option<Interval> {
        let bits = self.arena.get_bit_width(scev);
        Some(match self.arena.get_kind(scev).clone() {
            ScevKind::Const(value) => {
                Interval { low: sign_extend(value, bits).into(), high: sign_extend(value, bits).into() }
            }
            ScevKind::Unknown(..) => return None,
            ScevKind::Add(parts) => parts.into_iter().try_fold(Interval { low: 0, high: 0 }, |sum, part| {
                Some(sum.add_interval(self.get_interval(part, facts)?))
            })?,
            ScevKind::Mul(parts) => parts.into_iter().try_fold(Interval { low: 1, high: 1 }, |product, part| {
                product.multiply(self.get_interval(part, facts)?)
            })?,
            ScevKind::UDiv(a, b) => {
                let (a, b) =
                    (self.compute_range_with_facts(a, false, facts), self.compute_range_with_facts(b, false, facts));
                Interval { low: a.low / b.high.max(1), high: a.high / b.low.max(1) }
            }
            ScevKind::Trunc(scev) => self.get_interval(scev, facts)?,
            ScevKind::Extend { signed, operand: scev } => self.compute_range_with_facts(scev, signed, facts),
            ScevKind::MinMax(kind, parts) => {
                let pick = if kind.is_max { i128::max } else { i128::min };
                parts
                    .into_iter()
                    .map(|part| self.compute_range_with_facts(part, kind.signed, facts))
                    .reduce(|a, b| Interval { low: pick(a.low, b.low), high: pick(a.high, b.high) })?
            }
            ScevKind::AddRec { start, step, loop_id } => {
                let steps = Interval { low: 0, high: self.compute_max_backedge_count(loop_id)?.into() };
                self.get_interval(start, facts)?.add_interval(self.get_interval(step, facts)?.multiply(steps)?)
            }
        })
    }

    /// A bound from any exit that each iteration passes, even if others depend on data.
    pub fn compute_max_backedge_count(&mut self, loop_id: NaturalLoopId) -> Option<u64> {
        if !self.max_counts.contains_key(&loop_id) {
            // A count may mention only outer loops, so this recursion ends.
            let (facts, counts) = (self.collect_entry_facts(loop_id), self.compute_exit_counts(loop_id));
            let maximum = counts
                .into_iter()
                .flatten()
                .map(|count| self.compute_range_with_facts(count, false, &facts).high as u64)
                .min();
            self.max_counts.insert(loop_id, maximum);
        }
        self.max_counts[&loop_id]
    }
}
