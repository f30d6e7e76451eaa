//! Compares a plan with the original loop, at typical sizes and then over a range of them.

use std::rc::Rc;

use itertools::Itertools;

use super::search::search_schedule;
use crate::algebra::{Condition, IndexExpr, LoopId};
use crate::analysis::AnalyzedScop;
use crate::cost::{Capabilities, CostModel, Estimate, Sizes, SymbolicTripCount, TYPICAL_WINDOW, estimate_trip_counts};
use crate::model::TYPICAL_SIZE;
use crate::presburger::Solver;
use crate::rejection::Result;
use crate::target::Target;

/// Blocks are powers of two, so these include the lengths with the shortest and the longest remainders.
const LENGTHS: [i64; 19] = [1, 2, 3, 4, 6, 7, 8, 12, 15, 16, 24, 31, 32, 48, 64, 127, 255, 511, TYPICAL_SIZE];
/// How far the cost ratio may exceed its typical value, where the model does not see the gain.
const TOLERANCE: f64 = 1.1;
/// Away from typical sizes the estimates are rougher, so a plan must still save a little.
pub const MAX_MARGINAL_COST_RATIO: f64 = 0.9;
const MAX_DOUBLINGS: usize = 12;

/// What LLVM makes of the unrewritten model, and the sizes over which plans are compared with it.
pub struct Baseline {
    pub source: Rc<AnalyzedScop>,
    estimate: Estimate,
    /// The loops of the most expensive statement, each with its trip count.
    trip_counts: Vec<(LoopId, IndexExpr)>,
    /// The further parameters of the trip counts of windows, each with its loop. They stand for the width.
    window_params: Vec<(LoopId, IndexExpr)>,
    /// Those parameters, and then the trip counts that can vary independently.
    extents: Vec<SymbolicTripCount>,
}

impl Baseline {
    pub fn new(source: Rc<AnalyzedScop>, solver: &Solver, target: Target) -> Result<Baseline> {
        let mut trip_counts = Vec::new();
        if let Some(hottest) = source.scop.find_hottest_statement(&source.statements) {
            for loop_id in hottest.get_loop_ids() {
                trip_counts.push((loop_id, solver.compute_extent(loop_id, &hottest.statement.domain)?));
            }
        }
        let mut extents = SymbolicTripCount::select_independent(trip_counts.iter().map(|entry| entry.1.clone()));
        // LLVM assumes that a loop of unknown length is long.
        let (_, estimate) = search_schedule(CostModel::new(source.clone(), target, Capabilities::LLVM, None));
        let expected =
            estimate_trip_counts(&source.scop, &estimate.model.borrow().statement_costs, Some(TYPICAL_WINDOW));
        let mut window_params = Vec::new();
        for (loop_id, length) in trip_counts.iter().filter(|entry| expected[entry.0] <= TYPICAL_WINDOW) {
            for param in SymbolicTripCount::list_free_params(length, &extents) {
                window_params.insert(0, (*loop_id, param.length.clone()));
                extents.insert(0, param);
            }
        }
        Ok(Baseline { source, estimate, trip_counts, window_params, extents })
    }

    /// The expected value of each extent, if a sliding window has `window_width` iterations.
    pub fn get_typical_lengths(&self, window_width: f64) -> Vec<i64> {
        let expected =
            estimate_trip_counts(&self.source.scop, &self.estimate.model.borrow().statement_costs, Some(window_width));
        let get_length = |extent: &SymbolicTripCount| {
            let loops = self.trip_counts.iter().chain(&self.window_params).filter(|entry| entry.1 == extent.length);
            loops.map(|entry| expected[entry.0] as i64).max()
        };
        self.extents.iter().filter_map(get_length).collect()
    }

    /// `lengths`, doubled until `condition` holds.
    pub fn grow_lengths(&self, lengths: &[i64], condition: &Condition) -> Vec<i64> {
        let doubled = (0..MAX_DOUBLINGS).map(|power| lengths.iter().map(|length| length << power).collect_vec());
        let mut satisfying = doubled.filter(|lengths| {
            Sizes::new(&self.extents, lengths).with_derived_params(&self.source.scop).satisfy(condition)
        });
        satisfying.next().unwrap_or_else(|| lengths.to_vec())
    }

    /// `lengths` with `value` for each extent that is `length` plus a constant.
    pub fn override_length(&self, lengths: &[i64], length: &IndexExpr, value: i64) -> Vec<i64> {
        let is_overridden = |extent: &SymbolicTripCount| extent.length.without_constant() == length.without_constant();
        self.extents.iter().zip(lengths).map(|(extent, old)| if is_overridden(extent) { value } else { *old }).collect()
    }

    /// The cycles of `estimate` divided by those of the original.
    pub fn compute_cost_ratio(&self, estimate: &Estimate, lengths: &[i64]) -> f64 {
        let sizes = Sizes::new(&self.extents, lengths);
        let (cycles, original) = (estimate.compute_cycles(&sizes), self.estimate.compute_cycles(&sizes));
        log::trace!("at {lengths:?}: {:.3e} cycles against {:.3e}", cycles.total, original.total);
        if original.total > 0.0 { cycles.compute_ratio_to(original) } else { 1.0 }
    }

    /// The cycles that `estimate` saves in each iteration of the most expensive statement, cache misses aside.
    pub fn compute_cycles_saved(&self, estimate: &Estimate, lengths: &[i64]) -> f64 {
        let sizes = Sizes::new(&self.extents, lengths);
        let iteration_count: f64 =
            self.trip_counts.iter().map(|entry| sizes.evaluate(&entry.1).max(1) as f64).product();
        (self.estimate.compute_cycles(&sizes).in_cache - estimate.compute_cycles(&sizes).in_cache) / iteration_count
    }

    /// For each extent alone, the least length around `center` at which the plan is profitable, and the first greater
    /// one at which it is not.
    fn find_profitable_lengths(&self, estimate: &Estimate, center: &[i64]) -> Vec<(i64, Option<i64>)> {
        let limit = (self.compute_cost_ratio(estimate, center) * TOLERANCE).max(MAX_MARGINAL_COST_RATIO);
        let find_range = |(index, &middle): (usize, &i64)| {
            if index < self.window_params.len() {
                return (1, None);
            }
            let is_profitable = |length: &i64| {
                let mut lengths = center.to_vec();
                lengths[index] = *length;
                self.compute_cost_ratio(estimate, &lengths) <= limit
            };
            let (shorter, longer) = LENGTHS.split_at(LENGTHS.partition_point(|length| *length < middle));
            let minimum = shorter.iter().copied().rev().take_while(is_profitable).last().unwrap_or(middle);
            (minimum, longer.iter().copied().filter(|length| *length > middle).find(|length| !is_profitable(length)))
        };
        center.iter().enumerate().map(find_range).collect()
    }

    /// The sizes around `center` at which the plan is expected not to lose. `long_center` has long windows instead.
    pub fn compute_profitable_range(&self, estimate: &Estimate, center: &[i64], long_center: &[i64]) -> Condition {
        let is_window = |index: usize| center[index] * 16 < long_center[index];
        let mut ranges = self.find_profitable_lengths(estimate, center);
        // Windows are usually short, but LLVM does best on long ones.
        if (0..center.len()).any(is_window) {
            for (index, (minimum, _)) in self.find_profitable_lengths(estimate, long_center).into_iter().enumerate() {
                ranges[index].0 = ranges[index].0.max(if is_window(index) { 1 } else { minimum });
            }
        }
        let bounds =
            self.extents.iter().zip(ranges).map(|(SymbolicTripCount { length, .. }, (minimum, unprofitable))| {
                let lower_bound =
                    minimum.max(1 + i64::from(self.estimate.model.borrow().has_unit_stride_version(length)));
                (length.at_least(lower_bound) | Condition::from(lower_bound == 1))
                    & unprofitable.map_or(Condition::TRUE, |end| length.less_than(end))
            });
        let (bounds, sizes) = (Condition::all_of(bounds), Sizes::new(&self.extents, center));
        bounds
            & estimate.build_set_conflict_condition(
                self.estimate.compute_cycles(&sizes).total - estimate.compute_cycles(&sizes).total,
            )
    }
}
