//! The cycles of a finished schedule at any sizes, remainder loops included.

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;

use super::{CostModel, Cycles, LoopContext, Sizes, StatementPlan, StatementRun};
use crate::algebra::{Condition, IndexExpr, LoopId};
use crate::model::{LoopSchedule, VectorLowering};
use crate::target::{CACHE_LINE_BYTES, PAGE_BYTES};

/// How many lines with the same offset in a page the first-level cache holds.
const WAYS: i64 = 8;
/// The cycles for an access whose line has been evicted since the last iteration.
const EVICTED: f64 = 7.0;

/// What tiling, contraction and threads multiply the two parts of a cost by.
#[derive(Clone, Copy)]
pub struct Scaling {
    pub computation: f64,
    pub cache_misses: f64,
}

impl Scaling {
    pub const IDENTITY: Scaling = Scaling { computation: 1.0, cache_misses: 1.0 };
}

#[derive(Clone)]
pub struct Estimate {
    pub model: Rc<RefCell<CostModel>>,
    runs: Rc<[StatementRun]>,
    pub scaling: Scaling,
}

impl CostModel {
    /// The shapes in which a loop runs, each with its iterations and whether masks cover it.
    fn split_remainders(
        &self,
        loop_id: LoopId,
        schedule: LoopSchedule,
        steps: &[StatementPlan],
    ) -> Vec<(LoopId, LoopSchedule, f64, bool)> {
        let accesses = steps.iter().flat_map(|step| self.statement_costs[step.statement].iter_accesses());
        let narrowest = accesses
            .filter(|access_cost| !self.nest.scop.is_temporary(access_cost.access.array))
            .map(|access_cost| access_cost.access.ty.bits());
        let has = |lowering: VectorLowering| steps.iter().any(|step| step.lowering == lowering);
        let can_mask = self.capabilities.can_mask_remainders
            && !has(VectorLowering::Scalarize)
            && self.target.can_mask(narrowest.min().unwrap_or(64));
        let (tail, edge) = schedule.get_remainder_schedules(
            self.target,
            can_mask,
            has(VectorLowering::Reduce) && self.capabilities.can_mask_remainders,
        );
        let (mut left, mut parts) = (self.get_trip_count(loop_id), Vec::new());
        for whole in [schedule].into_iter().chain(tail) {
            let rest = left % whole.step_size() as f64;
            parts.push((loop_id, whole, left - rest, false));
            left = rest;
        }
        parts.push((loop_id, edge, left, edge.has_lockstep_block()));
        parts.retain(|part| part.2 > 0.0);
        parts
    }

    /// Whether LLVM has a vector version of an innermost loop for when `length`, a stride of that loop, is one.
    pub fn has_unit_stride_version(&self, length: &IndexExpr) -> bool {
        self.statement_costs.iter().any(|statement_cost| {
            let Some(&inner) = statement_cost.loop_ids.last() else { return false };
            statement_cost.iter_accesses().any(|access_cost| {
                access_cost.access.offset.get_stride(inner) == Some(length * access_cost.access.ty.bytes())
            }) && self.nest.dependences.iter().all(|dependence| {
                self.nest.find_inner_carrier(dependence, 1) != Some(inner) || !dependence.has_nonzero_distance(inner)
            })
        })
    }

    fn estimate_run_at_sizes(&mut self, steps: &[StatementPlan], context: &LoopContext, sizes: &Sizes) -> Cycles {
        let live = steps.iter().filter_map(|step| {
            let domain = &self.nest.statements[step.statement].statement.domain;
            Some((step.clone(), sizes.compute_trip_counts(domain, &self.statement_costs[step.statement].loop_ids)?))
        });
        let (steps, trip_count): (Vec<_>, Vec<_>) = live.unzip();
        let volume = |trip_counts: &Vec<(LoopId, f64)>| trip_counts.iter().map(|entry| entry.1).product::<f64>();
        let Some(trip_counts) = trip_count.into_iter().max_by(|a, b| volume(a).total_cmp(&volume(b))) else {
            return Cycles::default();
        };
        let typical = self.trip_counts.clone();
        trip_counts.into_iter().for_each(|(loop_id, trip_count)| self.trip_counts[loop_id] = trip_count);
        // The way in which lanes are loaded does not change with a stride, but the traffic of the other loops does.
        let is_scalar = |loop_id: LoopId| context.vector.as_ref().is_none_or(|vector| vector.loop_id != loop_id);
        for step in &steps {
            for access_cost in self.statement_costs[step.statement]
                .operations
                .iter_mut()
                .filter_map(|operation| operation.memory.as_mut())
            {
                for (loop_id, stride) in access_cost
                    .strides
                    .iter_mut()
                    .filter(|entry| is_scalar(entry.0) && access_cost.access.row.is_none())
                {
                    *stride = access_cost
                        .access
                        .offset
                        .get_stride(*loop_id)
                        .and_then(|index| sizes.evaluate_if_known(&index))
                        .or(*stride);
                }
            }
        }
        let parts = context
            .loops
            .iter()
            .map(|&(loop_id, schedule)| self.split_remainders(loop_id, schedule, &steps))
            .collect_vec();
        let (mut context, mut sum) = (context.clone(), Cycles::default());
        for chosen in parts.into_iter().multi_cartesian_product() {
            for (index, (loop_id, schedule, trip_count, is_masked)) in chosen.into_iter().enumerate() {
                (context.loops[index].1, self.trip_counts[loop_id]) = (schedule, trip_count);
                match (schedule, &mut context.vector) {
                    (LoopSchedule::UnrollAndJam(copies), _) => context.jam = Some((loop_id, copies)),
                    (LoopSchedule::Vector { width, interleave_count: count }, Some(vector)) => {
                        (vector.width, vector.interleave_count, vector.is_masked) = (width, count, is_masked)
                    }
                    _ => {}
                }
            }
            sum += self.estimate_run(&steps, &context);
        }
        self.trip_counts = typical;
        sum
    }
}

impl Estimate {
    pub fn new(model: CostModel, runs: Vec<StatementRun>) -> Estimate {
        Estimate { model: Rc::new(RefCell::new(model)), runs: runs.into(), scaling: Scaling::IDENTITY }
    }

    /// Whether a frequent statement in a vector or jammed loop has a predicate, an address from data or scalarized
    /// lanes. The model predicts none of these well.
    pub fn is_uncertain(&self) -> bool {
        let model = self.model.borrow();
        let block_runs = self.runs.iter().filter(|run| run.context.vector.is_some() || run.context.jam.is_some());
        block_runs.flat_map(|run| &run.steps).any(|step| {
            let statement_cost = &model.statement_costs[step.statement];
            statement_cost.execution_frequency == 1.0
                && (step.lowering == VectorLowering::Scalarize
                    || statement_cost.predicate_loops.is_some()
                    || statement_cost.iter_accesses().any(|access_cost| access_cost.access.offset.depends_on_data()))
        })
    }

    pub fn compute_cycles(&self, sizes: &Sizes) -> Cycles {
        let mut model = self.model.borrow_mut();
        let (sizes, mut sum) = (sizes.with_derived_params(&model.nest.scop), Cycles::default());
        self.runs.iter().for_each(|run| sum += model.estimate_run_at_sizes(&run.steps, &run.context, &sizes));
        let in_cache = sum.in_cache * self.scaling.computation;
        Cycles { total: in_cache + (sum.total - sum.in_cache) * self.scaling.cache_misses, in_cache }
    }

    /// Jammed scalar rows that lie a multiple of a page apart evict each other from the cache. Returns the condition
    /// that they do not, for each run that would then lose more than `gain` cycles.
    pub fn build_set_conflict_condition(&self, gain: f64) -> Condition {
        let model = self.model.borrow();
        let conditions = self.runs.iter().filter_map(|StatementRun { steps, context }| {
            let ((row, copies), (inner, _)) =
                (context.jam.filter(|_| context.vector.is_none())?, *context.loops.last()?);
            let accesses = steps
                .iter()
                .flat_map(|step| model.statement_costs[step.statement].iter_accesses())
                .map(|access_cost| &access_cost.access);
            let moving = accesses.filter(|access| access.offset.uses(inner));
            let strides = moving.filter_map(|access| Some((access.array, access.offset.get_stride(row)?)));
            let strides = strides.filter(|entry| !entry.1.is_zero() && entry.1.is_invariant()).unique().collect_vec();
            let accesses =
                context.loops.iter().map(|level| model.get_trip_count(level.0)).product::<f64>() * strides.len() as f64;
            (strides.len() > 1 && strides.len() as i64 * copies >= WAYS && accesses * EVICTED > gain).then_some(())?;
            let stride = &strides[0].1 + CACHE_LINE_BYTES / 4;
            Some(
                (&stride - stride.floor(PAGE_BYTES) * PAGE_BYTES).greater_than(CACHE_LINE_BYTES / 2)
                    | stride.between(-256, 256),
            )
        });
        Condition::all_of(conditions)
    }
}
