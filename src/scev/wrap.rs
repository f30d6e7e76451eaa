//! Which expressions never wrap. A flag on an instruction counts only where it holds for the whole loop.

use super::range::Interval;
use super::{ScalarEvolution, Scev, ScevKind};
use crate::algebra::Op;
use crate::llvm::{Kind, NaturalLoopId, NoWrapFlags, Value};

impl ScalarEvolution<'_> {
    /// The flags of an increment that makes `scev`, if a wrap would poison a branch that each iteration takes.
    pub(super) fn get_no_wrap_flags(&mut self, scev: Scev, loop_id: NaturalLoopId) -> NoWrapFlags {
        if !self.no_wrap_flags.contains_key(&scev) {
            let flags = self.find_promise(scev, loop_id);
            self.no_wrap_flags.insert(scev, flags);
        }
        self.no_wrap_flags[&scev]
    }

    fn find_promise(&mut self, scev: Scev, loop_id: NaturalLoopId) -> NoWrapFlags {
        let cfg = self.cfg;
        let decides = |value: Value| {
            let mut blocks = cfg[loop_id]
                .blocks
                .iter()
                .filter(|block| cfg[loop_id].latches.iter().all(|latch| cfg.dominates(**block, *latch)));
            blocks.any(|block| {
                block
                    .get_branch_condition()
                    .and_then(Value::as_pure)
                    .is_some_and(|(op, constraints)| matches!(op, Op::ICmp(_)) && constraints.contains(&value))
            })
        };
        for phi in cfg[loop_id].header.phis().into_iter().filter(|phi| phi.int_bits().is_some()) {
            let Some((_, _, next)) = self.match_header_phi(phi) else { continue };
            let is_increment = next.as_pure().is_some_and(|(op, operands)| op == Op::Add && operands.contains(&phi));
            let is_it = is_increment
                && (self.get_scev(phi) == scev && decides(phi)
                    || (self.get_scev(phi) == scev || self.get_scev(next) == scev) && decides(next));
            if is_it {
                // Another exit, or a call that never returns, may come before that branch.
                let mut all = cfg[loop_id].blocks.iter().flat_map(|block| block.instructions());
                let may_leave = cfg.get_exit_edges(loop_id).len() > 1 || all.any(|value| value.kind() == Kind::Call);
                return if may_leave { NoWrapFlags::default() } else { next.get_no_wrap_flags() };
            }
        }
        NoWrapFlags::default()
    }

    /// Whether the sum, product or recurrence `scev` stays in range, with its operands read as signed or unsigned.
    pub fn cannot_wrap(&mut self, scev: Scev, signed: bool) -> bool {
        let (kind, bits) = (self.arena.get_kind(scev).clone(), self.arena.get_bit_width(scev));
        let mut operands = kind
            .operands()
            .into_iter()
            .map(|operand| self.compute_range(operand, signed))
            .collect::<Vec<_>>()
            .into_iter();
        let exact = match kind {
            ScevKind::Add(_) => operands.reduce(Interval::add_interval),
            ScevKind::Mul(_) => operands.try_fold(Interval { low: 1, high: 1 }, Interval::multiply),
            ScevKind::AddRec { step, loop_id, .. } if self.arena.is_invariant(step, loop_id) => {
                let promised = self.get_no_wrap_flags(scev, loop_id);
                if [promised.unsigned, promised.signed][usize::from(signed)] {
                    return true;
                }
                let steps =
                    self.compute_max_backedge_count(loop_id).map(|maximum| Interval { low: 0, high: maximum.into() });
                operands
                    .next()
                    .zip(operands.next())
                    .and_then(|(start, step)| Some(start.add_interval(step.multiply(steps?)?)))
            }
            _ => None,
        };
        let whole = Interval::full(signed, bits);
        exact.is_some_and(|exact| whole.low <= exact.low && exact.high <= whole.high)
    }
}
