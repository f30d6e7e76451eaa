//! Checks a plan against every memory dependence, with none of the search's reasoning.
//!
//! The reference order is the timestamp of each statement, which survives every rewrite that only reorders instances.

use itertools::{EitherOrBoth, Itertools};

use crate::algebra::{Condition, IndexExpr, LoopId};
use crate::analysis::dependence::{MemoryDependence, can_precede, find_memory_dependences, in_one_block};
use crate::model::{NestedStatement, Node, Scop, VectorLowering};
use crate::presburger::Solver;
use crate::rejection::{Reason, Result};

/// The pairs in which the timestamp `a` is lexicographically less than `b`.
fn is_earlier(a: &[IndexExpr], b: &[IndexExpr]) -> Condition {
    a.iter().zip_longest(b).rev().fold(Condition::FALSE, |inner, pair| match pair {
        EitherOrBoth::Both(a, b) => a.less_than(b) | (a.equals(b) & inner),
        _ => Condition::FALSE,
    })
}

/// The statements of `scop`, without the subscripts that tiling has added to temporaries. Those would hide a value that
/// crosses from one tile to another.
fn get_untiled_statements(scop: &Scop) -> Vec<NestedStatement> {
    Node::collect_nested_statements(&Node::map_statements(&scop.body, &mut |statement| {
        let is_original = |subscript: &IndexExpr| {
            subscript
                .collect_loop_ids()
                .iter()
                .all(|loop_id| statement.timestamp.iter().any(|time| time.uses(*loop_id)))
        };
        statement.map_accesses(&mut |mut access| {
            access.subscripts.retain(|subscript| !scop.is_temporary(access.array) || is_original(subscript));
            access
        })
    }))
}

/// The pairs of a reduction in which one vector store would overwrite the update of another lane.
fn find_lost_updates(dependence: &MemoryDependence, statements: &[NestedStatement]) -> Condition {
    let [first, second] = dependence.statements;
    let nested = &statements[first];
    match nested.loops.iter().find(|outer| outer.schedule.is_vector() && !outer.is_speculative()) {
        Some(vector) if first == second && nested.statement.lowering == VectorLowering::Widen => {
            let others = nested.loops.iter().filter(|outer| outer.id != vector.id);
            Condition::all_of(others.map(|outer| outer.id.to_index().equals(outer.id.primed())))
                & in_one_block(std::slice::from_ref(vector))
                & vector.id.to_index().less_than(vector.id.primed())
        }
        _ => Condition::FALSE,
    }
}

pub fn verify_plan(scop: &Scop, solver: &Solver) -> Result<()> {
    let statements = get_untiled_statements(scop);
    let report = |problem: String| Err(Reason::Internal(problem).into());
    for NestedStatement { statement, loops, .. } in &statements {
        if statement.timestamp.is_empty() {
            return report(format!("{} has no timestamp", statement.name()));
        }
        if !statement.domain.is_false() && loops.iter().any(|outer| !statement.domain.uses(outer.id)) {
            return report(format!("{} is not bound to one of its loops", statement.name()));
        }
    }
    for dependence in find_memory_dependences(scop, &statements) {
        let [first, second] = dependence.statements.map(|index| &statements[index]);
        let get_names = || format!("{} and {}", first.statement.name(), second.statement.name());
        if dependence.is_reduction {
            if solver.is_satisfiable(&(&dependence.pairs & find_lost_updates(&dependence, &statements)))? {
                return report(format!("lanes of {} update one element", first.statement.name()));
            }
            continue;
        }
        // A scan keeps the order of its own updates and reads by construction.
        let is_scan = |nested: &&NestedStatement| {
            nested.statement.lowering == VectorLowering::Scan && Some(nested.statement.target.array) == dependence.array
        };
        if [first, second].iter().any(is_scan) && first.path[..first.loops.len()] == second.path[..second.loops.len()] {
            continue;
        }
        let loop_ids = second.get_loop_ids();
        let primed = second
            .statement
            .timestamp
            .iter()
            .map(|time| time.replace_factors(&mut LoopId::make_primed_substitution(&loop_ids)))
            .collect_vec();
        let timestamps = [&first.statement.timestamp[..], &primed];
        for (earlier, later) in [(0, 1), (1, 0)] {
            let get_sides = |loop_id: LoopId| [later, earlier].map(|side| [loop_id, loop_id.primed()][side]);
            let is_store = dependence.reads[later].is_none() && dependence.reads[earlier].is_some();
            let is_reversed = can_precede(
                &statements,
                [later, earlier].map(|side| dependence.statements[side]),
                &get_sides,
                is_store,
            );
            if solver.is_satisfiable(
                &(&dependence.pairs & is_earlier(timestamps[earlier], timestamps[later]) & is_reversed),
            )? {
                return report(format!("the schedule reorders {}", get_names()));
            }
        }
    }
    Ok(())
}
