//! Decides how each statement of a run treats the lanes of its vector block.
//!
//! A run executes copy by copy, then vector by vector, then statement by statement, then lane by lane.

use std::ops::Range;

use itertools::Itertools;

use super::search::{Search, SearchState};
use crate::analysis::dependence::{Dependence, DependenceKind};
use crate::cost::{StatementPlan, VectorBlock};

use crate::analysis::reduction::Reduction;
use crate::model::VectorLowering;

const MAX_SERIAL_LANES: i64 = 16;

impl Search<'_> {
    fn can_reduce(&self, statement: usize, vector: &VectorBlock, context: &SearchState) -> bool {
        let (other_statement, store) =
            (&self.model.nest.statements[statement].statement, self.model.statement_costs[statement].get_store());
        let is_reduction = context.active.iter().any(|dependence| {
            dependence.is_reduction && (dependence.source, dependence.sink) == (statement, statement)
        });

        // LLVM privatizes only an accumulator in a register, and no minimum or maximum that must skip NaNs.
        let is_strict_extreme = || {
            Reduction::recognize(other_statement).is_some_and(|reduction| reduction.operator.keeps_first_on_tie())
                && !other_statement.value.fast_math().has_no_nans()
        };
        is_reduction
            && (self.model.capabilities.can_privatize_any_reduction
                || !is_strict_extreme()
                    && !self.model.nest.scop.get_array(other_statement.target.array).is_program_memory())
            && self.model.nest.scop.may_speculate_update(other_statement)
            && self.model.capabilities.can_privatize
            && !vector.observed.contains(&statement)
            && other_statement
                .target
                .get_operands()
                .iter()
                .flat_map(|operand| operand.collect_loads())
                .all(|load| !vector.written.iter().any(|array| self.model.nest.scop.may_overlap(*array, load.array)))
            && context.nest.loops[vector.depth..].iter().all(|level| !store.loop_ids.contains(level.0))
    }

    /// Whether the target of `statement` is a running total that shifts across the lanes can compute.
    fn can_scan(&self, statement: usize, run: &Range<usize>, context: &SearchState) -> bool {
        let access = &self.model.nest.statements[statement].statement.target;
        let (updates, others): (Vec<_>, Vec<_>) =
            run.clone().partition(|index| self.model.nest.statements[*index].statement.target.array == access.array);
        let operator = |index: &usize| {
            Reduction::recognize(&self.model.nest.statements[*index].statement)
                .filter(|reduction| reduction.is_reorderable || reduction.operator.keeps_first_on_tie())
                .map(|reduction| reduction.operator)
        };
        let first_reader = others
            .into_iter()
            .find(|index| {
                self.model.statement_costs[*index].iter_accesses().any(|access_cost| access_cost.access == *access)
            })
            .unwrap_or(run.end);
        // All terms are computed before the first reader.
        let is_held_back = |dependence: &&Dependence| {
            dependence.array != Some(access.array)
                && updates.contains(&dependence.sink)
                && dependence.source >= first_reader
        };
        self.model.nest.scop.is_temporary(access.array)
            && context.nest.get_spill_dimensions(access.array).is_none()
            && access.ty.bits() > 1
            && matches!(updates.iter().map(operator).all_equal_value(), Ok(Some(_)))
            && !context.active.iter().any(is_held_back)
    }

    fn select_lowerings(
        &self,
        run: &Range<usize>,
        vector: &VectorBlock,
        context: &SearchState,
        may_scan: bool,
    ) -> Vec<VectorLowering> {
        let mode = |statement: usize| match () {
            _ if self.model.statement_costs[statement].get_store().loop_ids.contains(vector.loop_id) => {
                VectorLowering::Widen
            }
            _ if self.can_reduce(statement, vector, context) => VectorLowering::Reduce,
            _ if may_scan && self.can_scan(statement, run, context) => VectorLowering::Scan,
            _ => VectorLowering::Scalarize,
        };
        let mut modes = run.clone().map(mode).collect_vec();
        let scanned = run
            .clone()
            .filter(|index| modes[index - run.start] == VectorLowering::Scan)
            .map(|index| Some(self.model.nest.statements[index].statement.target.array))
            .collect_vec();
        let within_copy = context.active.iter().filter(|dependence| {
            context.nest.jam.is_none_or(|jam| !dependence.has_nonzero_distance(jam.0))
                && !scanned.contains(&dependence.array)
        });
        for dependence in
            within_copy.filter(|edge| edge.has_nonzero_distance(vector.loop_id) && edge.source >= edge.sink)
        {
            let is_harmless = match dependence.source == dependence.sink {
                true => {
                    dependence.kind == DependenceKind::Anti
                        || dependence.is_reduction && modes[dependence.sink - run.start] == VectorLowering::Reduce
                }
                false => dependence.is_reduction,
            };
            if !is_harmless {
                modes[dependence.sink - run.start..=dependence.source - run.start].fill(VectorLowering::Scalarize);
            }
        }
        if !scanned.is_empty() && modes.contains(&VectorLowering::Scalarize) {
            self.select_lowerings(run, vector, context, false)
        } else {
            modes
        }
    }

    pub(super) fn plan_statements(&self, run: Range<usize>, context: &SearchState) -> Option<Vec<StatementPlan>> {
        let mut steps = run.clone().map(|statement| StatementPlan::new(statement, VectorLowering::Widen)).collect_vec();
        let Some(vector) = &context.nest.vector else { return Some(steps) };
        let is_innermost = vector.depth + 1 == context.nest.loops.len() && vector.statements == run;
        let modes = self.select_lowerings(
            &run,
            vector,
            context,
            is_innermost && self.model.capabilities.can_vectorize_recurrences,
        );
        steps.iter_mut().zip(modes).for_each(|(step, lowering)| step.lowering = lowering);
        let serial = steps
            .iter()
            .filter(|step| {
                step.lowering == VectorLowering::Scalarize
                    && self.model.statement_costs[step.statement].execution_frequency == 1.0
            })
            .count();
        // Serial lanes are unrolled, so more than one vector of them is only bulk, unless a deeper loop gains.
        let is_deepest = vector
            .statements
            .clone()
            .all(|other| self.model.statement_costs[other].loop_ids.len() <= context.nest.loops.len());
        let is_bulky =
            vector.interleave_count > 1 && (is_deepest || vector.interleave_count * vector.width > MAX_SERIAL_LANES);

        let is_pointless =
            run == vector.statements && steps.iter().all(|step| step.lowering == VectorLowering::Scalarize);
        if is_pointless || serial > 0 && (!self.model.capabilities.can_scalarize_statements || is_bulky) {
            return None;
        }
        let is_widened = |steps: &[StatementPlan], statement: usize| {
            steps[statement - run.start].lowering == VectorLowering::Widen
                && self.model.statement_costs[statement].execution_frequency == 1.0
        };
        for dependence in context
            .active
            .iter()
            .filter(|edge| matches!(edge.kind, DependenceKind::Flow(_)) && edge.has_nonzero_distance(vector.loop_id))
        {
            steps[dependence.sink - run.start].has_forwarding_stall |=
                is_widened(&steps, dependence.source) && is_widened(&steps, dependence.sink);
        }
        for step in steps.iter_mut().filter(|step| {
            step.lowering != VectorLowering::Scalarize
                && self.model.nest.statements[step.statement].statement.predicate.is_none()
        }) {
            step.packed = self.model.statement_costs[step.statement]
                .operations
                .iter()
                .positions(|operation| self.model.should_pack(operation, &context.nest))
                .collect();
        }
        Some(steps)
    }
}
