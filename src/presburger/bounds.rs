//! The least and greatest values of an index over a domain.

use itertools::Itertools;

use super::Solver;
use crate::algebra::{Condition, Factor, IndexExpr, LoopId};
use crate::rejection::Result;

impl Solver {
    /// Bounds on `index` in terms of the parameters. They enclose every value, and are tight for the
    /// usual sums of sizes times affine subscripts. Over an empty domain they mean nothing.
    pub fn compute_range(&self, index: &IndexExpr, domain: &Condition) -> Result<Option<(IndexExpr, IndexExpr)>> {
        self.compute_range_within(index, domain, &[])
    }

    /// Like [`Solver::compute_range`], in terms of the induction variables in `outer` too.
    pub fn compute_range_within(
        &self,
        index: &IndexExpr,
        domain: &Condition,
        outer: &[LoopId],
    ) -> Result<Option<(IndexExpr, IndexExpr)>> {
        let fixed = |factor: &Factor| {
            !factor.any_factor(&mut |a| {
                matches!(a, Factor::Loop(loop_id) if !outer.contains(loop_id)) || matches!(a, Factor::Value(_))
            })
        };
        let constant = index.filter_terms(|factors| factors.iter().all(fixed));
        let mut moving = index - &constant;
        let (mut low, mut high) = (constant.clone(), constant);

        // The start of a packed row is quadratic in one induction variable, and is bounded through its growth.
        for loop_id in
            moving.collect_loop_ids().into_iter().filter(|induction_variable| !outer.contains(induction_variable))
        {
            let index = moving.filter_terms(|factors| {
                factors.iter().any(|factor| {
                    *factor == Factor::Loop(loop_id)
                        || factor.uses(loop_id) && !IndexExpr::from(factor.clone()).is_affine()
                })
            });
            if index.get_stride(loop_id).is_some() || index.collect_loop_ids() != [loop_id] {
                continue;
            }
            let growth = index.forward_difference(loop_id);
            let Some((first, last)) = self.compute_affine_range(&loop_id.to_index(), domain, outer)? else {
                return Ok(None);
            };
            let between = loop_id.to_index().between(&first, &last - 1);
            let (first, last) = match () {
                _ if !growth.is_affine() => return Ok(None),
                _ if self.implies(&between, &growth.at_least(0))? => (first, last),
                _ if self.implies(&between, &growth.at_most(0))? => (last, first),
                _ => return Ok(None),
            };
            (low, high) = (low + index.substitute(loop_id, &first), high + index.substitute(loop_id, &last));
            moving = moving - index;
        }

        // A stride that is a difference of sizes, such as the width of a filter's output, must stay whole.
        for loop_id in
            moving.collect_loop_ids().into_iter().filter(|induction_variable| !outer.contains(induction_variable))
        {
            let is_difference = |stride: &IndexExpr| {
                stride.is_invariant() && !stride.without_constant().terms().iter().map(|term| term.1 > 0).all_equal()
            };
            let Some(stride) = moving.get_stride(loop_id).filter(is_difference) else { continue };
            let Some((first, last)) = self.compute_affine_range(&loop_id.to_index(), domain, outer)? else {
                return Ok(None);
            };
            let (a, b) = (first * &stride, last * &stride);
            (low, high, moving) =
                (low + a.clone().min_with(b.clone()), high + a.max_with(b), moving - stride * loop_id);
        }

        let by_size = moving.terms().iter().map(|(factors, k)| {
            let (size, subscript): (Vec<_>, Vec<_>) = factors.iter().cloned().partition(fixed);
            (size, (subscript, *k))
        });
        for (size, terms) in &by_size.sorted().chunk_by(|entry| entry.0.clone()) {
            let subscript = IndexExpr::from_terms(terms.map(|entry| entry.1));
            let unit = subscript.coefficient_gcd();
            let Some((minimum, maximum)) = self.compute_affine_range(&subscript.floor(unit), domain, outer)? else {
                return Ok(None);
            };
            let positive =
                size.iter().map(|factor| self.implies(&Condition::TRUE, &IndexExpr::from(factor.clone()).at_least(0)));
            let positive = positive.process_results(|mut signs| signs.all(|known| known))?;
            let size = IndexExpr::from_terms([(size, unit)]);
            let (lower_bound, upper_bound) = (minimum * &size, maximum * &size);
            (low, high) = if positive {
                (low + lower_bound, high + upper_bound)
            } else {
                (low + lower_bound.clone().min_with(upper_bound.clone()), high + lower_bound.max_with(upper_bound))
            };
        }
        Ok(Some((low, high)))
    }

    /// The first and last value of `loop_id` in terms of `outer`, if `domain` holds all values between them.
    pub fn compute_dense_range(
        &self,
        loop_id: LoopId,
        domain: &Condition,
        outer: &[LoopId],
    ) -> Result<Option<(IndexExpr, IndexExpr)>> {
        let Some((first, last)) = self.compute_range_within(&loop_id.to_index(), domain, outer)? else {
            return Ok(None);
        };
        let between =
            self.project(domain, &|other_id| outer.contains(&other_id))? & loop_id.to_index().between(&first, &last);
        Ok(self.implies(&between, domain)?.then_some((first, last)))
    }

    fn compute_affine_range(
        &self,
        index: &IndexExpr,
        domain: &Condition,
        outer: &[LoopId],
    ) -> Result<Option<(IndexExpr, IndexExpr)>> {
        if !index.is_affine() {
            return Ok(None);
        }
        let graph = domain & LoopId::PROBE.to_index().equals(index);
        let projection =
            self.project_approximately(&graph, &|loop_id| loop_id == LoopId::PROBE || outer.contains(&loop_id))?;
        let mut hull: Option<(IndexExpr, IndexExpr)> = None;
        for basic_set in self.split_into_basic_sets(&projection)? {
            let (mut lows, mut highs) = (Vec::new(), Vec::new());
            for constraint in basic_set.get_inequalities() {
                let rest = constraint.substitute(LoopId::PROBE, &IndexExpr::default());
                match constraint.get_constant_stride(LoopId::PROBE) {
                    Some(k) if k > 0 => lows.push((-rest).ceil(k)),
                    Some(k) if k < 0 => highs.push(rest.floor(-k)),
                    _ => {}
                }
            }
            let (Some(low), Some(high)) =
                (lows.into_iter().reduce(IndexExpr::max_with), highs.into_iter().reduce(IndexExpr::min_with))
            else {
                return Ok(None);
            };
            hull = Some(match hull {
                Some((minimum, maximum)) => (minimum.min_with(low), maximum.max_with(high)),
                None => (low, high),
            });
        }
        Ok(Some(hull.unwrap_or_default()))
    }

    /// The points in the box around `domain` that `loop_ids` span, counting up to a limit that prevents overflow.
    pub fn compute_bounding_box_volume(&self, loop_ids: &[LoopId], domain: &Condition) -> Result<IndexExpr> {
        let limit = 1i64 << (56 / loop_ids.len().max(2) - 1);
        loop_ids.iter().try_fold(IndexExpr::from(1), |product, loop_id| {
            Ok(product * self.compute_extent(*loop_id, domain)?.min_with(limit.into()))
        })
    }

    /// The product of the trip counts of `loop_ids`, each halfway through the loops around it, with the limit of
    /// [`Solver::compute_bounding_box_volume`]. Unlike the bounding box, it is close to the number of points in a band
    /// or a triangle.
    pub fn estimate_point_count(&self, outer: &[LoopId], loop_ids: &[LoopId], domain: &Condition) -> Result<IndexExpr> {
        let (limit, all) = (1i64 << (56 / loop_ids.len().max(2) - 1), [outer, loop_ids].concat());
        let (mut midpoints, mut count) = (Vec::<(LoopId, IndexExpr)>::new(), IndexExpr::from(1));
        for (depth, loop_id) in all.iter().enumerate() {
            let Some((first, last)) = self.compute_range_within(&loop_id.to_index(), domain, &all[..depth])? else {
                continue;
            };
            let at_midpoints = |bound: IndexExpr| {
                midpoints
                    .iter()
                    .fold(bound, |bound, (induction_variable, value)| bound.substitute(*induction_variable, value))
            };
            let (first, last) = (at_midpoints(first), at_midpoints(last));
            if depth >= outer.len() {
                count = count * (&last - &first + 1).max_with(0.into()).min_with(limit.into());
            }
            midpoints.push((*loop_id, (first + last).floor(2)));
        }
        Ok(count)
    }

    /// How many values lie between the first and the last that `loop_id` has in `domain`.
    pub fn compute_extent(&self, loop_id: LoopId, domain: &Condition) -> Result<IndexExpr> {
        self.simplify_in_context(
            &self.compute_range(&loop_id.to_index(), domain)?.map_or(1.into(), |(first, last)| last - first + 1),
            &Condition::TRUE,
        )
    }
}
