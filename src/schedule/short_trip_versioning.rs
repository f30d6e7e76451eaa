//! A second version of a nest, for when the loop that the first runs as vectors turns out short.

use itertools::Itertools;

use super::Plan;
use crate::algebra::{Condition, IndexExpr};
use crate::model::{FlatStatement, LoopSchedule, Node};
use crate::presburger::Solver;
use crate::rejection::Result;
use crate::rewrite::ScopRewriter;
use crate::transform::Candidate;

/// What estimates take a short extent to be.
const SHORT: i64 = 3;
const MAX_STATEMENTS: usize = 10;

/// When the second version runs.
pub struct ShortLoop {
    /// That of the first version's vector loop.
    pub length: IndexExpr,
    max_length: i64,
}

impl ShortLoop {
    pub fn get_condition(&self) -> Condition {
        self.length.at_most(self.max_length)
    }

    pub fn get_typical_length(&self) -> i64 {
        SHORT.min(self.max_length)
    }
}

/// The nest again with new induction variables, of which the vector loop's is expected to be short.
pub fn create_version(plan: &Plan, solver: &Solver) -> Result<Option<(Candidate, ShortLoop)>> {
    let (scop, nested_statements) = (&plan.candidate.scop, Node::collect_nested_statements(&plan.schedule));
    // The length of an interior has too many cases: a second version for it can cost the solver's whole budget.
    let is_simple =
        nested_statements.len() <= MAX_STATEMENTS && nested_statements.iter().all(|nested| !nested.statement.is_border);
    let Some(hottest) =
        scop.find_hottest_statement(&nested_statements).filter(|nested| nested.loops.len() > 1 && is_simple)
    else {
        return Ok(None);
    };
    let Some((loop_id, width)) = hottest.loops.iter().find_map(|header| {
        if let LoopSchedule::Vector { width, .. } = header.schedule { Some((header.id, width)) } else { None }
    }) else {
        return Ok(None);
    };
    let short = ShortLoop { length: solver.compute_extent(loop_id, &hottest.statement.domain)?, max_length: width / 2 };
    let mut narrow = scop.clone();
    let mut rewriter = ScopRewriter::new(&mut narrow, solver);
    let flat_statements = rewriter
        .statements
        .iter()
        .map(|flat| FlatStatement::new(flat.statement.restrict(&short.get_condition()), flat.loop_ids.clone()))
        .collect_vec();
    rewriter.statements = rewriter.clone_with_fresh_ids(flat_statements, 0);
    // Whatever shares the bound is short too.
    let mut long = 0;
    for (loop_id, flat) in rewriter
        .statements
        .iter()
        .flat_map(|line| line.loop_ids.iter().map(move |other_id| (*other_id, line)))
        .unique_by(|entry| entry.0)
    {
        let domain = &flat.statement.domain;
        if solver.may_span(domain, loop_id, width)? {
            long += 1;
        } else {
            rewriter.scop.assume_trip_count(
                loop_id,
                rewriter.scop.get_loop(loop_id).get_expected_trip_count().min(SHORT as f64),
            );
        }
    }
    rewriter.finish();
    Ok((long > 0).then_some((Candidate::new(narrow, Condition::TRUE), short)))
}
