//! Leaves small problems to the original loop.

use super::search::MIN_SPECULATIVE_TRIP_COUNT;
use super::{Baseline, Plan};
use crate::algebra::{Condition, IndexExpr};
use crate::model::{Check, Node, Scop, get_stack_bytes};
use crate::presburger::Solver;
use crate::rejection::{Reason, Result};

/// The iterations that amortize the guard and for the remainders.
const MIN_WORK: i64 = 256;
const MIN_WORK_WITH_HEAP: i64 = 2048;

const CYCLES_PER_SORTED_ROW: f64 = 400.0;

/// Makes the guard of `scop`, the final form of `plan`, test the sizes at which the plan is profitable.
pub fn require_enough_work(scop: &mut Scop, solver: &Solver, plan: &Plan, baseline: &Baseline) -> Result<()> {
    let (source, saved) = (&baseline.source, baseline.compute_cycles_saved(&plan.estimate, &plan.lengths));
    scop.add_profitability_condition(plan.candidate.profitable_if.clone());
    let Some(hottest) = source.scop.find_hottest_statement(&source.statements) else { return Ok(()) };
    let (domain, mut needs) = (&hottest.statement.domain, Vec::new());
    if let Some(scheduled) = scop.find_hottest_statement(&Node::collect_nested_statements(&plan.schedule)) {
        for search in scheduled.loops.iter().filter(|header| header.is_speculative()) {
            needs.push(
                solver
                    .compute_extent(search.id, &scheduled.statement.domain)?
                    .at_least(MIN_SPECULATIVE_TRIP_COUNT as i64),
            );
        }
    }
    let mut minimum =
        IndexExpr::from(if get_stack_bytes(&scop.scratch_bytes).is_some() { MIN_WORK } else { MIN_WORK_WITH_HEAP });
    let per_row = (CYCLES_PER_SORTED_ROW / saved.max(1.0)) as i64;
    for check in &scop.guard {
        if let Check::Disjoint(spans) = check {
            minimum = spans
                .iter()
                .fold(minimum, |sum, span| sum + (&span.last - &span.first).min_with(4096.into()) * per_row);
        }
    }
    needs.push(solver.compute_bounding_box_volume(&hottest.get_loop_ids(), domain)?.at_least(minimum));
    scop.add_profitability_condition(Condition::all_of(needs));
    if scop.guard.contains(&Check::Profitability(Condition::FALSE)) { Err(Reason::Unprofitable.into()) } else { Ok(()) }
}
