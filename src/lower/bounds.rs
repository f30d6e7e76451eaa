//! The range of a loop, and the part of it in which its statements need no conditions.

use itertools::Itertools;

use super::loops::{Lowering, LoweringContext};
use crate::algebra::{Condition, Factor, IndexExpr, LoopId};
use crate::rejection::{Reason, Result};

/// Beyond any bound that the guard admits.
const NEVER: i64 = 1 << 56;

/// The blocks that a second main-loop range must be able to hold.
const LONG_RANGE: i64 = 16;

/// The greatest or least value that `index` takes over the iterations of `blocks`.
fn bound_over_blocks(index: &IndexExpr, blocks: &[(LoopId, i64)], greatest: bool) -> Option<IndexExpr> {
    blocks.iter().try_fold(index.clone(), |index, &(loop_id, size)| {
        let stride = if size > 1 { index.get_constant_stride(loop_id)? } else { 0 };
        Some(if (stride > 0) == greatest { index + stride * (size - 1) } else { index })
    })
}

/// The lower and the upper bounds that `constraints`, which are not negative, put on `loop_id`.
pub fn solve_bounds(constraints: &[IndexExpr], loop_id: LoopId) -> (Vec<IndexExpr>, Vec<IndexExpr>) {
    let (mut lows, mut highs) = (Vec::new(), Vec::new());
    for constraint in constraints {
        let rest = constraint.substitute(loop_id, &IndexExpr::default());
        match constraint.get_constant_stride(loop_id) {
            Some(stride) if stride > 0 => lows.push((-rest).ceil(stride)),
            Some(stride) if stride < 0 => highs.push(rest.floor(-stride)),
            _ => {}
        }
    }
    (lows, highs)
}

/// What follows, in plain constraints, from `loop_id` being on the inner side of `bound`.
pub fn derive_bound_facts(loop_id: LoopId, bound: &IndexExpr, is_lower: bool) -> Condition {
    match bound.as_factor() {
        Some(Factor::Max(a, b)) if is_lower => {
            derive_bound_facts(loop_id, a, true) & derive_bound_facts(loop_id, b, true)
        }
        Some(Factor::Min(a, b)) if !is_lower => {
            derive_bound_facts(loop_id, a, false) & derive_bound_facts(loop_id, b, false)
        }
        Some(Factor::Min(..) | Factor::Max(..) | Factor::Select(..)) => Condition::TRUE,
        _ if is_lower => loop_id.to_index().at_least(bound),
        _ => loop_id.to_index().at_most(bound),
    }
}

impl Lowering<'_> {
    /// The greatest or least of `bounds`, without those that `known` makes redundant.
    pub(super) fn select_tightest_bound(
        &self,
        bounds: Vec<IndexExpr>,
        greatest: bool,
        known: &Condition,
    ) -> Result<Option<IndexExpr>> {
        let beats = |a: &IndexExpr, b: &IndexExpr| {
            self.solver.implies(known, &if greatest { a.at_least(b) } else { a.at_most(b) })
        };
        let mut kept = bounds.into_iter().unique().collect_vec();
        for index in (0..kept.len()).rev() {
            let others =
                kept.iter().enumerate().filter(|entry| entry.0 != index).map(|entry| beats(entry.1, &kept[index]));
            if others.process_results(|mut results| results.any(|beaten| beaten))? {
                kept.remove(index);
            }
        }
        Ok(kept.into_iter().reduce(if greatest { IndexExpr::max_with } else { IndexExpr::min_with }))
    }

    /// The first and last value of `loop_id` in any lane or copy of any of `basic_sets`, and a condition that they all
    /// share.
    pub(super) fn compute_hull(
        &self,
        loop_id: LoopId,
        basic_sets: &[Condition],
        context: &LoweringContext,
    ) -> Result<(IndexExpr, IndexExpr, Condition)> {
        let blocks = context.get_blocks();
        let loosened = |basic_set: &Condition| {
            basic_set
                .get_inequalities()
                .iter()
                .filter_map(|constraint| bound_over_blocks(constraint, &blocks, true))
                .collect_vec()
        };
        let constraints = basic_sets.iter().map(loosened).collect_vec();
        let shared = constraints[0].iter().filter(|constraint| {
            !constraint.uses(loop_id) && constraints.iter().all(|indices| indices.contains(constraint))
        });
        let guard =
            self.solver.gist(&Condition::all_of(shared.map(|constraint| constraint.at_least(0))), &context.known)?;
        let known = &context.known & &guard;
        let unbounded = || Reason::Unsupported("a loop whose bounds are not linear");
        let mut ranges = Vec::new();
        for indices in &constraints {
            let (lows, highs) = solve_bounds(indices, loop_id);
            let first = self.select_tightest_bound(lows, true, &known)?.ok_or_else(unbounded)?;
            let last = self.select_tightest_bound(highs, false, &known)?.ok_or_else(unbounded)?;
            ranges.push((
                first,
                last,
                Condition::all_of(
                    indices
                        .iter()
                        .filter(|constraint| !constraint.uses(loop_id))
                        .map(|constraint| constraint.at_least(0)),
                ),
            ));
        }
        let bound = |greatest: bool| {
            let end =
                |range: &(IndexExpr, IndexExpr, Condition)| if greatest { range.1.clone() } else { range.0.clone() };
            let loose = self
                .select_tightest_bound(ranges.iter().map(end).collect(), greatest, &known)?
                .ok_or_else(unbounded)?;
            // A basic set that does not apply must not stretch the loop by more than a few iterations.
            let is_close = |range: &(IndexExpr, IndexExpr, Condition)| (end(range) - &loose).as_constant().is_some();
            if ranges.iter().all(is_close) {
                return Result::Ok(loose);
            }
            let mut ends = Vec::new();
            for range in &ranges {
                let applies = self.solver.gist(&range.2, &known)?;
                if applies.is_true() && end(range) == loose {
                    return Ok(loose);
                }
                ends.push(IndexExpr::select(applies, end(range), (if greatest { -NEVER } else { NEVER }).into()));
            }
            Ok(ends
                .into_iter()
                .unique()
                .reduce(if greatest { IndexExpr::max_with } else { IndexExpr::min_with })
                .unwrap_or(loose))
        };
        Ok((bound(false)?, bound(true)?, guard))
    }

    /// Constraints on the start of a block under which each basic set covers it wholly or not at all, as far as they
    /// leave a range of some length. Where two long basic sets exclude each other, as on either side of a diagonal,
    /// each gets a range.
    pub(super) fn find_main_loop_ranges(
        &self,
        block: (LoopId, i64),
        interior: &[Condition],
        borders: &[Condition],
        context: &LoweringContext,
    ) -> Result<Vec<Vec<IndexExpr>>> {
        let (first, excluded) = self.find_main_loop_range(block, interior, borders, context)?;
        let is_blocked = block.1 > 1 || !context.get_blocks().is_empty();
        let Some(index) = excluded.filter(|_| is_blocked) else { return Ok(vec![first]) };
        let mut others = interior.to_vec();
        others[..=index].rotate_right(1);
        Ok(vec![first, self.find_main_loop_range(block, &others, borders, context)?.0])
    }

    /// One range, and the position of a long basic set that it leaves out.
    fn find_main_loop_range(
        &self,
        (loop_id, size): (LoopId, i64),
        interior: &[Condition],
        borders: &[Condition],
        context: &LoweringContext,
    ) -> Result<(Vec<IndexExpr>, Option<usize>)> {
        let blocks = [context.get_blocks(), vec![(loop_id, size)]].concat();
        let tightened = |constraints: Vec<IndexExpr>| {
            let bounds = constraints
                .into_iter()
                .filter(|constraint| constraint.get_constant_stride(loop_id).is_some_and(|stride| stride != 0));
            bounds.filter_map(|constraint| bound_over_blocks(&constraint, &blocks, false)).collect_vec()
        };
        let holding =
            |constraints: &[IndexExpr]| Condition::all_of(constraints.iter().map(|constraint| constraint.at_least(0)));
        let has_length = |condition: &Condition, length: i64| self.solver.may_span(condition, loop_id, length);
        let (mut chosen, mut left, mut excluded) = (Vec::new(), Vec::new(), None);
        for (index, basic_set) in interior.iter().enumerate() {
            let with = [chosen.clone(), tightened(basic_set.get_inequalities())].concat();
            let is_long = has_length(basic_set, 3)? || interior.len() + borders.len() == 1;
            if is_long && has_length(&(holding(&with) & &context.known), if chosen.is_empty() { 0 } else { size })? {
                chosen = with
            } else {
                let alone = holding(&tightened(basic_set.get_inequalities())) & &context.known;
                if is_long && excluded.is_none() && has_length(&alone, LONG_RANGE * size)? {
                    excluded = Some(index);
                }
                left.push((basic_set, false))
            }
        }
        // A border, or a basic set that only touches one end of the range, is left to the remainder.
        for (basic_set, is_border) in left.into_iter().chain(borders.iter().map(|piece| (piece, true))) {
            let range = holding(&chosen) & &context.known;
            for constraint in basic_set.get_inequalities() {
                let outside = tightened(vec![-constraint.clone() - 1]);
                if !outside.is_empty()
                    && (is_border && !self.solver.implies(&range, &constraint.at_least(0))?
                        || !has_length(&(&range & constraint.at_least(0)), 3)?)
                    && has_length(&(&range & holding(&outside)), size)?
                {
                    chosen.extend(outside);
                    break;
                }
            }
        }
        Ok((chosen, excluded))
    }
}
