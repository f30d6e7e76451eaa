//! The latency of loop-carried dependences, and store-forwarding stalls.

use super::summary::compute_latency;
use super::{CostModel, LoopContext, StatementPlan};
use crate::algebra::{Access, LoopId};
use crate::analysis::dependence::{DependenceKind, LoopSet};
use crate::model::VectorLowering;

const STORE_FORWARDING: f64 = 5.0;
const FAILED_FORWARDING: f64 = 12.0;
/// A histogram with fewer bins is assumed to have runs of equal ones.
pub const FEW_BINS: u64 = 1024;
/// How often consecutive updates of such a histogram are assumed to hit the same bin.
const EQUAL_BIN_PROBABILITY: f64 = 0.5;

/// A value that statement `source` stores and that comes back to it through this statement.
pub struct Recurrence {
    pub source: usize,
    pub carrying_loops: LoopSet,
    pub latency: f64,
    /// Whether it also runs through the copies and lanes of a block, whatever they store to.
    pub is_shared: bool,
}

impl CostModel {
    pub fn find_recurrences(&self, to: usize) -> Vec<Recurrence> {
        let path = |index: usize, is_source: &dyn Fn(&Access) -> bool| {
            self.nest.statements[index]
                .statement
                .get_operands()
                .iter()
                .filter_map(|operand| compute_latency(operand, is_source))
                .reduce(f64::max)
        };
        let backward =
            self.nest.dependences.iter().filter(|dependence| dependence.sink == to && dependence.source >= to);
        let chains = backward.filter_map(|dependence| {
            let DependenceKind::Flow(read) = &dependence.kind else { return None };
            let written = &self.nest.statements[dependence.source].statement.target;
            let crossed = dependence.positive.union(dependence.negative);
            let is_bin = |loop_id: &LoopId| {
                read.offset
                    .collect_data_values()
                    .iter()
                    .any(|key| key.uses(*loop_id) && key.compute_upper_bound().is_some_and(|bound| bound < FEW_BINS))
            };
            if dependence.source == to
                && read == written
                && !read.ty.is_float()
                && self.statement_costs[to].loop_ids.last().is_some_and(is_bin)
            {
                let latency = EQUAL_BIN_PROBABILITY * (STORE_FORWARDING + path(to, &|access| access == read)?);
                return Some(Recurrence { source: to, carrying_loops: crossed, latency, is_shared: true });
            }
            // Only a regular recurrence holds up every iteration.
            (!read.offset.depends_on_data() && (&read.offset - &written.offset).is_invariant()).then_some(())?;
            let mut ready =
                vec![(self.nest.statements[to].statement.target.array, path(to, &|access| access == read)?)];
            let mut total = Some(ready[0].1);
            for (later, nested) in self.nest.statements.iter().enumerate().take(dependence.source + 1).skip(to + 1) {
                total = ready
                    .iter()
                    .filter_map(|(array, time)| Some(time + path(later, &|access| access.array == *array)?))
                    .reduce(f64::max);
                ready.extend(total.map(|time| (nested.statement.target.array, time)));
            }
            Some(Recurrence { source: dependence.source, carrying_loops: crossed, latency: total?, is_shared: false })
        });
        chains.collect()
    }

    /// The longest chain of dependent operations from one iteration of the innermost loop to the next.
    pub fn estimate_recurrence_latency(&self, steps: &[StatementPlan], context: &LoopContext) -> f64 {
        let Some(&(innermost, _)) = context.loops.last() else { return 0.0 };
        let blocked: LoopSet =
            context.loops.iter().filter(|level| level.1.has_lockstep_block()).map(|level| level.0).collect();
        let chains =
            steps.iter().flat_map(|step| self.recurrences[step.statement].iter().map(move |chain| (step, chain)));
        let carried = chains.filter(|(_, chain)| {
            chain.carrying_loops.contains(innermost) && chain.carrying_loops.without(blocked.with(innermost)).is_empty()
        });
        let lengths = carried.filter(|(_, chain)| steps.iter().any(|step| step.statement == chain.source)).map(
            |(step, chain)| {
                let store = self.statement_costs[chain.source].get_store();
                let mut length = chain.latency;
                for &(loop_id, schedule) in context.loops.iter().filter(|level| level.1.has_lockstep_block()) {
                    let in_turn = if schedule.is_vector() {
                        step.lowering == VectorLowering::Scalarize && chain.carrying_loops.contains(loop_id)
                    } else {
                        !store.loop_ids.contains(loop_id)
                    };
                    length *= if in_turn || chain.is_shared { schedule.step_size() as f64 } else { 1.0 };
                }
                length * self.statement_costs[step.statement].execution_frequency
            },
        );
        // The processor overlaps the chains of short loops.
        lengths.fold(0.0, f64::max) * (self.get_trip_count(innermost) / 48.0).min(1.0)
    }

    /// A vector load that overlaps a recent store without matching it waits for that store to finish.
    pub fn estimate_store_forwarding_stalls(&self, steps: &[StatementPlan], context: &LoopContext) -> f64 {
        let Some(vector) = &context.vector else { return 0.0 };
        steps
            .iter()
            .filter(|step| step.has_forwarding_stall)
            .map(|step| if self.nest.statements[step.statement].statement.predicate.is_some() { 3.0 } else { 1.0 })
            .sum::<f64>()
            * FAILED_FORWARDING
            * (vector.interleave_count * context.jam.map_or(1, |jam| jam.1)) as f64
    }
}
