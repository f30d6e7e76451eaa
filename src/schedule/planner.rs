//! Searches each candidate for its best schedule, refines the cheapest, and judges it against the baseline.

use itertools::Itertools;

use super::profitability::{Baseline, MAX_MARGINAL_COST_RATIO};
use super::search::search_schedule;
use super::{Plan, Refinement, cache_blocking, fusion, short_trip_versioning, threads, time_tiling};
use crate::algebra::Condition;
use crate::budget::run_optional;
use crate::cost::{Capabilities, CostModel, Estimate, LONG_WINDOW, TYPICAL_WINDOW};
use crate::model::{Node, TYPICAL_SIZE, format_scop};
use crate::options::Stage;
use crate::rejection::{Reason, Result};
use crate::transform::{Candidate, Context, generate_alternatives};

/// The cost ratio below which a plan is worth its guard and its code.
const MAX_COST_RATIO: f64 = 0.8;
const MAX_UNCERTAIN_COST_RATIO: f64 = 0.7;
/// An alternative form must have this share of the cost of the form from which it stems.
const ALTERNATIVE_MARGIN: f64 = 0.85;
/// A second version doubles the code, so both must have this cost ratio.
const MAX_VERSIONED_COST_RATIO: f64 = 0.4;

type Refine = fn(&Plan, &Context) -> Result<Option<Refinement>>;

/// Each applies to the result of those before it, and stays if it lowers the cost.
const REFINEMENTS: [(Stage, Refine); 4] = [
    (Stage::Threads, threads::parallelize_outer_loops),
    (Stage::Contract, fusion::fuse_and_contract),
    (Stage::TimeTile, time_tiling::tile_time_loop),
    (Stage::Reorder, cache_blocking::block_rows),
];

/// What the remark says of the loops that `schedule` has moved.
fn describe_loop_order(source: &[Node], schedule: &[Node]) -> Option<String> {
    let list_orders = |nodes: &[Node]| {
        Node::collect_nested_statements(nodes).iter().map(|nested| nested.get_loop_ids()).collect_vec()
    };
    if list_orders(source) != list_orders(schedule) {
        Some("interchanged loops".into())
    } else {
        (Node::collect_loops(source).len() < Node::collect_loops(schedule).len()).then(|| "distributed a loop".into())
    }
}

struct Planner<'a> {
    baseline: &'a Baseline,
    context: &'a Context<'a>,
    /// The assumed trip count of a sliding window.
    window_width: f64,
    typical_lengths: Vec<i64>,
}

impl Planner<'_> {
    fn create_cost_model(&self, candidate: &Candidate) -> Result<CostModel> {
        let Context { solver, target, options } = *self.context;
        Ok(CostModel::new(
            candidate.analyze(solver)?,
            target,
            Capabilities::for_polyfold(options, target),
            Some(self.window_width),
        ))
    }

    fn plan_candidate(&self, candidate: Candidate) -> Result<Plan> {
        let (schedule, estimate) = search_schedule(self.create_cost_model(&candidate)?);
        let lengths = self.baseline.grow_lengths(&self.typical_lengths, &candidate.profitable_if);
        let cost_ratio = self.baseline.compute_cost_ratio(&estimate, &lengths);
        let mut candidate = candidate;
        candidate.scop.applied_transforms.extend(describe_loop_order(&candidate.scop.body, &schedule));
        log::debug!("cost ratio {cost_ratio:.3} at {lengths:?}:\n{}", format_scop(&candidate.scop, &schedule));
        let max_cost_ratio = if estimate.is_uncertain() { MAX_UNCERTAIN_COST_RATIO } else { MAX_COST_RATIO };
        Ok(Plan { candidate, schedule, version_count: 1, estimate, lengths, cost_ratio, max_cost_ratio })
    }

    /// The cheapest of `best` and the plans of `candidates`. Each must beat those before it by the factor `margin`.
    fn keep_cheapest(
        &self,
        mut best: Plan,
        candidates: impl IntoIterator<Item = Candidate>,
        margin: f64,
    ) -> Result<Plan> {
        for candidate in candidates {
            if let Some(plan) = run_optional(|| self.plan_candidate(candidate).map(Some))?
                && plan.cost_ratio < best.cost_ratio * margin
            {
                best = plan;
            }
        }
        Ok(best)
    }

    fn refine_plan(&self, mut plan: Plan) -> Result<Plan> {
        let mut refined_estimate = plan.estimate.clone();
        for (_, refine) in REFINEMENTS.iter().filter(|entry| self.context.options.allows(entry.0)) {
            let Some(Refinement { scop, schedule, scaling, effective_if }) = refine(&plan, self.context)? else {
                continue;
            };
            let mut estimate: Estimate = refined_estimate.clone();
            estimate.scaling.computation *= scaling.computation;
            estimate.scaling.cache_misses *= scaling.cache_misses;
            let lengths = self.baseline.grow_lengths(&plan.lengths, &effective_if);
            let [old_ratio, cost_ratio] =
                [&refined_estimate, &estimate].map(|estimate| self.baseline.compute_cost_ratio(estimate, &lengths));
            log::debug!(
                "{:?} takes the cost ratio from {old_ratio:.3} to {cost_ratio:.3} at {lengths:?}",
                scop.applied_transforms.last()
            );
            if cost_ratio >= old_ratio && !self.context.options.force {
                continue;
            }
            // A plan that is profitable without the refinement is judged without it, since it also runs where that has
            // no effect.
            let mut profitable_if = plan.candidate.profitable_if.clone();
            if !plan.is_profitable() {
                profitable_if = profitable_if & effective_if;
                // Both sides of this comparison share most of their errors.
                let max_cost_ratio = MAX_MARGINAL_COST_RATIO;
                plan = Plan { estimate: estimate.clone(), lengths, cost_ratio, max_cost_ratio, ..plan };
            }
            (plan.candidate, plan.schedule, refined_estimate) =
                (Candidate::new(scop, profitable_if), schedule, estimate);
        }
        Ok(plan)
    }

    fn plan_best_candidate(&self, candidates: &[Candidate]) -> Result<Plan> {
        let best =
            self.keep_cheapest(self.plan_candidate(candidates[0].clone())?, candidates[1..].iter().cloned(), 1.0)?;
        let alternatives = generate_alternatives(&best.candidate, &best.estimate.model.borrow(), self.context)?;
        self.keep_cheapest(best, alternatives, ALTERNATIVE_MARGIN)
    }

    fn compute_profitable_range(&self, plan: &Plan, long_lengths: &[i64]) -> Condition {
        &plan.candidate.profitable_if
            & self.baseline.compute_profitable_range(&plan.estimate, &plan.lengths, long_lengths)
    }

    /// `plan`, with the sizes at which it is profitable, and with a second version for a short vector loop if that is.
    fn add_size_conditions(&self, mut plan: Plan) -> Result<Plan> {
        let long_lengths = plan.lengths.iter().map(|length| TYPICAL_SIZE.max(*length)).collect_vec();
        let mut range = self.compute_profitable_range(&plan, &long_lengths);
        let plan_short_version = || {
            let Some((candidate, short_loop)) = short_trip_versioning::create_version(&plan, self.context.solver)?
            else {
                return Ok(None);
            };
            let shorten = |lengths: &[i64]| {
                self.baseline.override_length(lengths, &short_loop.length, short_loop.get_typical_length())
            };
            let planner = Planner { typical_lengths: shorten(&plan.lengths), ..*self };
            let version = planner.plan_best_candidate(&[candidate])?;
            if version.cost_ratio > MAX_VERSIONED_COST_RATIO {
                return Ok(None);
            }
            let version = planner.refine_plan(version)?;
            Ok(Some((
                self.compute_profitable_range(&version, &shorten(&long_lengths)),
                version,
                short_loop.get_condition(),
            )))
        };
        let may_version = plan.cost_ratio < MAX_VERSIONED_COST_RATIO
            && [Stage::Reorder, Stage::Version].iter().all(|stage| self.context.options.allows(*stage));
        if may_version && let Some((short_range, version, is_short)) = run_optional(plan_short_version)? {
            // What both versions need stays a separate check, which the guard can make early.
            let shared = range.filter_conjuncts(|part| short_range.get_conjuncts().contains(part));
            range = shared & ((range & !&is_short) | (short_range & &is_short));
            let long_schedule = Node::map_statements(&plan.schedule, &mut |statement| statement.restrict(&!&is_short));
            let mut scop = version.candidate.scop;
            scop.applied_transforms
                .push(format!("made a second version for {}", scop.format_with_source_names(&is_short)));
            plan.candidate = Candidate::new(scop, plan.candidate.profitable_if);
            (plan.schedule, plan.version_count) = ([long_schedule, version.schedule].concat(), 2);
        }
        log::debug!("expected to be profitable where {range}");
        plan.candidate.profitable_if = range;
        Ok(plan)
    }
}

pub fn select_best_plan(candidates: &[Candidate], baseline: &Baseline, context: &Context) -> Result<Plan> {
    // Where only long windows are profitable, the guard sends the short ones to the original loop.
    let assumptions = [TYPICAL_WINDOW, LONG_WINDOW].map(|width| (width, baseline.get_typical_lengths(width)));
    for (window_width, typical_lengths) in assumptions.into_iter().dedup_by(|a, b| a.1 == b.1) {
        let planner = Planner { baseline, context, window_width, typical_lengths };
        let plan = planner.refine_plan(planner.plan_best_candidate(candidates)?)?;
        if plan.is_profitable() || context.options.force || context.options.schedule.is_some() {
            return planner.add_size_conditions(plan);
        }
    }
    Err(Reason::Unprofitable.into())
}
