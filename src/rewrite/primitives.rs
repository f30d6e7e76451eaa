//! The steps from which rewrites are built.

use super::ScopRewriter;
use crate::algebra::{Access, Condition, Expr, IndexExpr, LoopId, ReductionOperator};
use crate::model::{FlatStatement, Scop, Statement, TripCount};
use crate::rejection::Result;

/// A loop over strips of `size` consecutive values.
#[derive(Clone)]
pub struct Strip {
    pub loop_id: LoopId,
    pub size: IndexExpr,
}

impl Strip {
    /// Strips of a loop with about `trip_count` iterations.
    pub fn new(scop: &mut Scop, trip_count: f64, size: i64) -> Strip {
        Strip { loop_id: scop.add_loop(TripCount::Assumed((trip_count / size as f64).max(1.0))), size: size.into() }
    }

    pub fn get_start(&self) -> IndexExpr {
        self.loop_id.to_index() * &self.size
    }

    /// The strips that lie wholly within `count` values.
    pub fn is_full(&self, count: &IndexExpr) -> Condition {
        self.get_start().between(0, count - &self.size)
    }
}

/// The instances of `statement` whose `position` lies in the current strip. Each temporary that satisfies `is_local`
/// gets its own elements in each strip.
pub fn strip_mine(
    scop: &Scop,
    statement: &Statement,
    strip: &Strip,
    position: &IndexExpr,
    is_local: impl Fn(&Access) -> bool,
) -> Statement {
    let in_strip = (position - strip.get_start()).between(0, &strip.size - 1);
    scop.add_temporary_subscript(&statement.restrict(&in_strip), strip.loop_id, is_local)
}

/// The iterations of `loop_id`, which takes `count` values from `first`, that no full strip of `size` covers.
pub fn is_in_remainder(loop_id: LoopId, first: &IndexExpr, count: &IndexExpr, size: i64) -> Condition {
    loop_id.to_index().at_least(first + count.floor(size) * size)
}

/// Whether the source is known to access an accumulator wherever its private copy is merged.
#[derive(Clone, Copy, PartialEq)]
pub enum Merge {
    Always,
    /// An element that the source leaves alone may not exist, so it is merged only if its copy has changed.
    IfChanged,
}

/// The statements that initialize the private `copy` of `accumulator` and merge it back, both over `domain`.
pub fn privatize_reduction(
    operator: ReductionOperator,
    accumulator: &Access,
    copy: &Access,
    domain: &Condition,
    merge: Merge,
) -> [Statement; 2] {
    let initialization = Statement::new(domain.clone(), copy.clone(), operator.identity(copy.ty));
    [initialization, merge_reduction(operator, accumulator, Expr::load(copy.clone()), domain, merge)]
}

/// The statement that combines `accumulator` with `partial`, the value of its private copies.
pub fn merge_reduction(
    operator: ReductionOperator,
    accumulator: &Access,
    partial: Expr,
    domain: &Condition,
    merge: Merge,
) -> Statement {
    let predicate =
        (merge == Merge::IfChanged).then(|| partial.clone().differs_from(operator.identity(accumulator.ty)));
    let value = operator.combine(Expr::load(accumulator.clone()), partial);
    Statement { predicate, ..Statement::new(domain.clone(), accumulator.clone(), value) }
}

/// Runs the loop of `loop_id` as one copy for each of `parts`, which must follow one another. Returns the induction
/// variable of each copy that is not empty.
pub fn split_index_set(
    rewriter: &mut ScopRewriter,
    loop_id: LoopId,
    parts: &[Condition],
) -> Result<Vec<Option<LoopId>>> {
    let body = rewriter.find_loop_body(loop_id);
    let depth = rewriter.statements[body.start].loop_ids.iter().take_while(|outer| **outer != loop_id).count();
    let (mut copies, mut new_vars) = (Vec::new(), Vec::new());
    for part in parts {
        let mut flat_statements = Vec::new();
        for flat in &rewriter.statements[body.clone()] {
            let statement = flat.statement.restrict(part);
            flat_statements.extend(
                rewriter
                    .solver
                    .is_satisfiable(&statement.domain)?
                    .then(|| FlatStatement::new(statement, flat.loop_ids.clone())),
            );
        }
        let lines = rewriter.clone_with_fresh_ids(flat_statements, depth);
        new_vars.push(lines.first().map(|flat| flat.loop_ids[depth]));
        copies.extend(lines);
    }
    rewriter.statements.splice(body, copies);
    Ok(new_vars)
}
