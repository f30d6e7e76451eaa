//! Searches the legal orders of a nest for the cheapest.
//!
//! Working from the outside in, each step picks the next loop and its shape, and splits off the
//! statements that are not in that loop. A dependence stays active until a plain loop carries it. A
//! block runs its iterations in lock step, so it carries nothing.

use std::cell::Cell;
use std::ops::Range;

use itertools::Itertools;

use crate::algebra::{ArrayId, LoopId};
use crate::analysis::dependence::{Dependence, LoopSet};
use crate::analysis::extremum_search;
use crate::cost::{
    self, CostModel, Cycles, Estimate, LoopContext, StatementCost, StatementPlan, StatementRun, VectorBlock,
};
use crate::model::{Execution, Loop, LoopSchedule, Node, Parallelism, Statement, VectorLowering};

/// How many runs the search may cost before it stops trying alternatives.
const MAX_ESTIMATE_COUNT: usize = 12_000;
/// Longer blocks leave too much of a typical row to the remainder.
const MAX_BLOCK: i64 = 128;

/// Among fewer terms a new extremum is not rare.
pub const MIN_SPECULATIVE_TRIP_COUNT: f64 = 100.0;
/// A change must gain this much over a simpler plan.
const MARGIN: f64 = 0.97;

enum ScheduleTree {
    Loop(Loop, Vec<ScheduleTree>),
    Run(Box<StatementRun>),
}

#[derive(Default)]
struct PartialSchedule {
    cost: Cycles,
    trees: Vec<ScheduleTree>,
}

/// The decisions made for the enclosing loops.
#[derive(Clone, Default)]
pub struct SearchState<'a> {
    pub nest: LoopContext,
    pub scheduled: LoopSet,
    pub active: Vec<&'a Dependence>,
}

pub struct Search<'a> {
    pub model: &'a CostModel,
    estimate_count: Cell<usize>,
}

/// Returns the nodes of `trees`, and appends their runs to `runs`.
fn build_nodes(model: &CostModel, trees: Vec<ScheduleTree>, runs: &mut Vec<StatementRun>) -> Vec<Node> {
    let mut nodes = Vec::new();
    for tree in trees {
        match tree {
            ScheduleTree::Loop(header, body) => nodes.push(header.with_body(build_nodes(model, body, runs))),
            ScheduleTree::Run(run) => {
                for step in &run.steps {
                    let items = &model.statement_costs[step.statement].operations;
                    let packed = step
                        .packed
                        .iter()
                        .filter_map(|index| Some(items[*index].memory.as_ref()?.access.clone()))
                        .collect();
                    nodes.push(
                        Statement {
                            lowering: step.lowering,
                            packed_loads: packed,
                            ..(*model.nest.statements[step.statement].statement).clone()
                        }
                        .into(),
                    );
                }
                runs.push(*run);
            }
        }
    }
    nodes
}

/// The cheapest schedule that the capabilities of `model` allow.
pub fn search_schedule(model: CostModel) -> (Vec<Node>, Estimate) {
    let context = SearchState { active: model.nest.dependences.iter().collect(), ..SearchState::default() };
    let best = Search { model: &model, estimate_count: Cell::new(0) }.search_group(
        0..model.nest.statements.len(),
        &context,
        true,
    );
    let mut runs = Vec::new();
    let nodes = build_nodes(&model, best.expect("the original order is legal").trees, &mut runs);
    (nodes, Estimate::new(model, runs))
}

fn select_cheaper(
    best: Option<PartialSchedule>,
    other: Option<PartialSchedule>,
    margin: f64,
) -> Option<PartialSchedule> {
    match (best, other) {
        (Some(best), Some(other)) => Some(if other.cost.total < best.cost.total * margin { other } else { best }),
        (best, other) => best.or(other),
    }
}

impl<'a> Search<'a> {
    fn make_run(&self, steps: Vec<StatementPlan>, context: LoopContext) -> PartialSchedule {
        PartialSchedule {
            cost: self.model.estimate_run(&steps, &context),
            trees: vec![ScheduleTree::Run(Box::new(StatementRun { steps, context }))],
        }
    }

    fn iter_unscheduled_loops(&self, statement: usize, context: &SearchState) -> impl Iterator<Item = LoopId> {
        let scheduled = context.scheduled;
        self.model.statement_costs[statement]
            .loop_ids
            .iter()
            .copied()
            .filter(move |loop_id| !scheduled.contains(*loop_id))
    }

    fn may_reorder(&self) -> bool {
        self.model.capabilities.can_reorder && self.estimate_count.get() < MAX_ESTIMATE_COUNT
    }

    fn search_group(
        &self,
        group: Range<usize>,
        context: &SearchState<'a>,
        may_distribute: bool,
    ) -> Option<PartialSchedule> {
        let next = |statement: usize| self.iter_unscheduled_loops(statement, context).next();
        let cuts = group.clone().skip(1).filter(|index| next(*index) != next(index - 1)).collect_vec();
        if !cuts.is_empty() {
            return self.distribute(group, &cuts, context, &|part, context| self.search_group(part, context, true));
        }
        if next(group.start).is_none() {
            self.estimate_count.set(self.estimate_count.get() + 1);
            return Some(self.make_run(self.plan_statements(group, context)?, context.nest.clone()));
        }
        let mut best = None;
        if may_distribute && self.may_reorder() {
            let cuts =
                group.clone().skip(1).filter(|index| self.can_distribute_at(&group, *index, context)).collect_vec();
            if !cuts.is_empty() {
                best = self.distribute(group.clone(), &cuts, context, &|part, context| {
                    self.search_group(part, context, false)
                });
                best.iter_mut().for_each(|choice| choice.cost.total /= MARGIN);
            }
        }
        let loop_ids =
            group.clone().flat_map(|statement| self.iter_unscheduled_loops(statement, context)).unique().collect_vec();
        for (rank, &loop_id) in loop_ids.iter().enumerate() {
            if rank > 0 && !self.may_reorder() {
                break;
            }
            // The trip counts of the loops inside a strip hold only while that stays around them.
            let leaves_strip = |statement: usize| {
                let StatementCost { loop_ids, strip_loops, .. } = &self.model.statement_costs[statement];
                let outer_ids =
                    loop_ids.iter().position(|inner| *inner == loop_id).map_or(&[][..], |depth| &loop_ids[..depth]);
                outer_ids.iter().any(|outer| strip_loops.contains(*outer) && !context.scheduled.contains(*outer))
            };
            if group.clone().any(leaves_strip) {
                continue;
            }
            let inside = |statement: &usize| self.model.statement_costs[*statement].loop_ids.contains(&loop_id);
            let within = group.clone().find(inside)?..group.clone().rfind(inside)? + 1;
            let depth =
                within.clone().map(|statement| self.iter_unscheduled_loops(statement, context).count()).max()?;
            // Deep nests keep their plain loops nearly in order, or the search would explode.
            let schedules = self.list_loop_schedules(loop_id, &within, depth, context).into_iter().filter(|schedule| {
                depth <= 3
                    || schedule.has_lockstep_block()
                    || self.iter_unscheduled_loops(within.start, context).take(2).contains(&loop_id)
            });
            let schedules = schedules.collect_vec();
            let cuts = [within.start, within.end]
                .into_iter()
                .filter(|index| *index != group.start && *index != group.end)
                .collect_vec();
            let choice = self.distribute(group.clone(), &cuts, context, &|part, context| {
                if part != within {
                    return self.search_group(part, context, true);
                }
                let [simple, jammed] = [false, true].map(|is_jam| {
                    let alike =
                        schedules.iter().filter(|schedule| matches!(schedule, LoopSchedule::UnrollAndJam(_)) == is_jam);
                    alike.fold(None, |best, schedule| {
                        select_cheaper(best, self.search_in_loop(loop_id, *schedule, part.clone(), context), 1.0)
                    })
                });
                select_cheaper(simple, jammed, MARGIN)
            });
            best = select_cheaper(best, choice, if rank == 0 { 1.0 } else { MARGIN });
        }
        best
    }

    /// The temporaries that statements on both sides of `cut` use, with their induction variables still to schedule.
    fn find_split_temporaries(
        &self,
        group: &Range<usize>,
        cut: usize,
        context: &SearchState,
    ) -> Vec<(ArrayId, LoopSet)> {
        let items = |part: Range<usize>| part.flat_map(|statement| &self.model.statement_costs[statement].operations);
        let temporaries = items(group.start..cut).filter_map(|operation| {
            Some((operation.memory.as_ref()?.access.array, operation.loop_ids.without(context.scheduled)))
        });
        let open =
            temporaries.filter(|(array, loop_ids)| !loop_ids.is_empty() && self.model.nest.scop.is_temporary(*array));
        open.filter(|(array, _)| {
            items(cut..group.end).any(|operation| {
                operation.memory.as_ref().is_some_and(|access_cost| access_cost.access.array == *array)
            })
        })
        .collect()
    }

    fn has_backward_dependence(cut: usize, context: &SearchState) -> bool {
        context
            .active
            .iter()
            .any(|dependence| !dependence.is_reduction && dependence.source >= cut && dependence.sink < cut)
    }

    fn can_distribute_at(&self, group: &Range<usize>, cut: usize, context: &SearchState) -> bool {
        !Self::has_backward_dependence(cut, context)
            && self
                .find_split_temporaries(group, cut, context)
                .iter()
                .all(|entry| context.nest.get_spill_dimensions(entry.0).is_some())
    }

    /// Runs the parts between `cuts` one after another.
    fn distribute(
        &self,
        group: Range<usize>,
        cuts: &[usize],
        context: &SearchState<'a>,
        plan: &dyn Fn(Range<usize>, &SearchState<'a>) -> Option<PartialSchedule>,
    ) -> Option<PartialSchedule> {
        if cuts.is_empty() {
            return plan(group, context);
        }
        if cuts.iter().any(|cut| Self::has_backward_dependence(*cut, context)) {
            return None;
        }
        let mut inner = context.clone();
        inner.nest.spilled.extend(cuts.iter().flat_map(|cut| self.find_split_temporaries(&group, *cut, context)));
        if !inner.nest.spilled.is_empty() && !self.model.capabilities.can_spill_temporaries {
            return None;
        }
        let mut whole = PartialSchedule::default();
        for (&start, &end) in [&group.start].into_iter().chain(cuts).chain([&group.end]).tuple_windows() {
            let part = start..end;
            inner.active = context
                .active
                .iter()
                .copied()
                .filter(|dependence| part.contains(&dependence.source) && part.contains(&dependence.sink))
                .collect();
            let choice = plan(part, &inner)?;
            whole.cost += choice.cost;
            whole.trees.extend(choice.trees);
        }
        Some(whole)
    }

    fn list_loop_schedules(
        &self,
        loop_id: LoopId,
        group: &Range<usize>,
        depth: usize,
        context: &SearchState,
    ) -> Vec<LoopSchedule> {
        let (trip_count, mut schedules) = (self.model.get_trip_count(loop_id) as i64, vec![LoopSchedule::Sequential]);
        if group.clone().any(|statement| self.model.statement_costs[statement].strip_loops.contains(loop_id)) {
            return schedules;
        }
        let (is_spent, capabilities) = (self.estimate_count.get() >= MAX_ESTIMATE_COUNT, self.model.capabilities);
        if context.nest.vector.is_none()
            && trip_count >= 2
            && capabilities.can_vectorize
            && (capabilities.can_vectorize_complex_products
                || !group.clone().any(|index| self.model.statement_costs[index].has_complex_product))
            && (depth == 1 || capabilities.can_vectorize_outer_loops && !is_spent)
        {
            let bits = group.clone().map(|statement| self.model.statement_costs[statement].bits).max().unwrap_or(64);
            let width = (self.model.target.vector_bits / i64::from(bits.next_power_of_two()))
                .min((trip_count as u64).next_power_of_two() as i64);
            // Three vectors by four rows fill sixteen registers.
            let counts = [1, 2, if self.model.target.register_count < 32 && depth > 2 { 3 } else { 4 }, 8]
                .into_iter()
                .filter(|count| {
                    *count == 1
                        || capabilities.can_interleave
                            && width * count <= trip_count.min(MAX_BLOCK)
                            && (*count < 8 || context.nest.jam.is_none() && depth <= 2)
                });
            schedules.extend(
                counts.filter(|_| width > 1).map(|count| LoopSchedule::Vector { width, interleave_count: count }),
            );
        }
        if context.nest.jam.is_none() && depth > 1 && !is_spent && capabilities.can_unroll_and_jam {
            // Integer chains compete with the addresses for the few general registers.
            let has_integer_chain = group.clone().any(|index| {
                let is_gathered = |access_cost: &cost::AccessCost| {
                    access_cost.access.row.as_ref().is_some_and(|row| row.uses(loop_id)) && !access_cost.is_store
                };
                !self.model.nest.statements[index].statement.target.ty.is_float()
                    && self.model.statement_costs[index].iter_accesses().any(|access_cost| {
                        access_cost.is_carried || is_gathered(access_cost) && context.nest.vector.is_none()
                    })
            });
            let sizes = if has_integer_chain {
                vec![2, trip_count.min(4)]
            } else if trip_count <= 8 && self.model.nest.scop.get_loop(loop_id).trip_count.is_arbitrary() {
                // A narrow window of unknown width would run in the remainder.
                Vec::new()
            } else if trip_count <= 8 {
                vec![trip_count]
            } else if depth <= 3 {
                vec![2, 4, 6, 8]
            } else {
                vec![4]
            };
            schedules.extend(sizes.into_iter().filter(|copies| *copies > 1).map(LoopSchedule::UnrollAndJam));
        }
        schedules
    }

    fn search_in_loop(
        &self,
        loop_id: LoopId,
        schedule: LoopSchedule,
        group: Range<usize>,
        context: &SearchState<'a>,
    ) -> Option<PartialSchedule> {
        if context.active.iter().any(|dependence| !dependence.is_reduction && dependence.negative.contains(loop_id)) {
            return None;
        }
        let mut inner = context.clone();
        inner.nest.loops.push((loop_id, schedule));
        inner.scheduled = context.scheduled.with(loop_id);
        match schedule {
            LoopSchedule::Sequential | LoopSchedule::Threads => {
                inner.active.retain(|dependence| !dependence.has_nonzero_distance(loop_id))
            }
            LoopSchedule::UnrollAndJam(copies) => inner.nest.jam = Some((loop_id, copies)),
            LoopSchedule::Vector { width, interleave_count: count } => {
                let target = |statement: usize| self.model.nest.statements[statement].statement.target.array;
                let is_observed = |statement: &usize| {
                    let ordered = context.active.iter().filter(|dependence| {
                        !dependence.is_reduction && [dependence.source, dependence.sink].contains(statement)
                    });
                    ordered
                        .filter_map(|dependence| dependence.array)
                        .any(|array| self.model.nest.scop.may_overlap(array, target(*statement)))
                };
                let (written, observed) =
                    (group.clone().map(target).collect(), group.clone().filter(is_observed).collect());
                inner.nest.vector = Some(VectorBlock {
                    loop_id,
                    width,
                    interleave_count: count,
                    is_masked: false,
                    is_speculative: false,
                    depth: context.nest.loops.len(),
                    written,
                    observed,
                    statements: group.clone(),
                });
            }
        }
        let crossing = context.active.iter().filter(|dependence| dependence.has_nonzero_distance(loop_id));
        let parallelism = crossing
            .map(
                |dependence| {
                    if dependence.is_reduction { Parallelism::ReductionParallel } else { Parallelism::Sequential }
                },
            )
            .max()
            .unwrap_or(Parallelism::Parallel);
        let around = |execution: Execution, PartialSchedule { cost, trees: plans }: PartialSchedule| PartialSchedule {
            cost,
            trees: vec![ScheduleTree::Loop(Loop { parallelism, execution, ..Loop::new(loop_id, schedule) }, plans)],
        };
        let is_innermost =
            group.clone().all(|statement| self.iter_unscheduled_loops(statement, &inner).next().is_none());
        let may_speculate = schedule.is_vector()
            && schedule.step_size() <= 64
            && self.model.get_trip_count(loop_id) >= MIN_SPECULATIVE_TRIP_COUNT
            && is_innermost
            && context.nest.jam.is_none()
            && self.model.capabilities.can_vectorize_recurrences;
        let is_local = |array: ArrayId| {
            self.model.nest.scop.is_temporary(array) && context.nest.get_spill_dimensions(array).is_none()
        };
        let statements =
            || self.model.nest.statements[group.clone()].iter().map(|nested| &*nested.statement).collect_vec();
        let speculative = (may_speculate
            && extremum_search::build_update_condition(&self.model.nest.scop, loop_id, &statements(), is_local)
                .is_some())
        .then(|| {
            let mut nest = inner.nest.clone();
            nest.vector.iter_mut().for_each(|vector| vector.is_speculative = true);
            let steps =
                group.clone().map(|statement| StatementPlan::new(statement, VectorLowering::Scalarize)).collect();
            around(Execution::Speculative, self.make_run(steps, nest))
        });
        select_cheaper(
            self.search_group(group, &inner, true).map(|choice| around(Execution::InOrder, choice)),
            speculative,
            1.0,
        )
    }
}
