//! Takes the costly terms out of statements that must run in order, so that vectors can compute them.

use std::ops::Range;

use crate::algebra::{Access, Expr, LoopId, Op};
use crate::analysis::dependence::Dependence;
use crate::cost::CostModel;
use crate::cost::estimate_scalar_cycles;
use crate::model::{FlatStatement, Scop, Statement};
use crate::rejection::Result;
use crate::rewrite::ScopRewriter;

/// Moving a lane out of a vector costs about a cycle.
const MIN_WORK: f64 = 1.5;

/// The statements of an innermost loop, with the terms of those from `serial` on computed ahead of them.
fn hoist_terms(
    scop: &mut Scop,
    loop_id: LoopId,
    flat_statements: &[FlatStatement],
    serial: usize,
) -> Vec<FlatStatement> {
    let changes = |scop: &Scop, load: &Access| {
        let stores =
            flat_statements.iter().skip(if scop.is_temporary(load.array) && load.uses(loop_id) { serial } else { 0 });
        stores.into_iter().any(|flat| scop.may_overlap(flat.statement.target.array, load.array))
    };
    let (mut definitions, mut rest) = (Vec::<Statement>::new(), Vec::new());
    for FlatStatement { statement, loop_ids, .. } in &flat_statements[serial..] {
        let unconditional =
            statement.predicate.as_ref().unwrap_or(&statement.value).strip_guarded_operands().collect_loads();
        let is_risky =
            |expr: &Expr| expr.as_apply().is_some_and(|(op, _)| op.is_integer_division() || matches!(op, Op::Libm(_)));
        let is_ready = |scop: &Scop, load: &Access| {
            !changes(scop, load) && (scop.is_temporary(load.array) || unconditional.contains(load))
        };
        let may_raise = |expr: &Expr| {
            expr.as_apply().is_some_and(|parts| parts.0.may_raise_exception()) && expr.fast_math().keeps_exceptions()
        };
        let shorter = statement.rewrite(&mut |expr| {
            let is_ready = |load: &Access| is_ready(scop, load);
            // A term that may raise an exception stays under its predicate.
            let is_unconditional =
                |test: &Expr| test.strip_guarded_operands().any_subexpression(&mut |inner| inner == expr);
            let predicate = statement
                .predicate
                .clone()
                .filter(|test| expr.any_subexpression(&mut |inner| may_raise(inner)) && !is_unconditional(test));
            let is_movable = |test: &Expr| {
                test.collect_loads().iter().all(is_ready)
                    && !test.any_subexpression(&mut |inner| is_risky(inner) || inner == expr)
            };
            if !expr.uses(loop_id)
                || estimate_scalar_cycles(expr) < MIN_WORK
                || !expr.collect_loads().iter().all(is_ready)
                || expr.any_subexpression(&mut |inner| is_risky(inner))
                || !predicate.as_ref().is_none_or(is_movable)
            {
                return None;
            }
            let is_same = |known: &&Statement| {
                (&known.value, &known.domain, &known.predicate) == (expr, &statement.domain, &predicate)
            };
            if let Some(known) = definitions.iter().find(is_same) {
                return Some(Expr::load(known.target.clone()));
            }
            let term = scop.add_temporary("term", expr.ty(), loop_ids);
            definitions
                .push(Statement { predicate, ..Statement::new(statement.domain.clone(), term.clone(), expr.clone()) });
            Some(Expr::load(term))
        });
        rest.push(shorter);
    }
    flat_statements[..serial]
        .iter()
        .cloned()
        .chain(
            definitions
                .into_iter()
                .chain(rest)
                .map(|statement| FlatStatement::new(statement, flat_statements[0].loop_ids.clone())),
        )
        .collect()
}

fn find_first_scalarized(model: &CostModel, loop_id: LoopId, run: &Range<usize>) -> Option<usize> {
    let backward = model.nest.dependences.iter().filter(|dependence| {
        dependence.source >= dependence.sink
            && run.contains(&dependence.sink)
            && dependence.has_nonzero_distance(loop_id)
    });
    // Updates of bins commute, but lanes may still meet in one.
    let is_scattered =
        |dependence: &Dependence| model.nest.statements[dependence.sink].statement.target.offset.depends_on_data();
    backward
        .filter(|dependence| model.nest.find_inner_carrier(dependence, 1) == Some(loop_id) || is_scattered(dependence))
        .map(|dependence| dependence.sink - run.start)
        .min()
}

pub fn split_nodes(rewriter: &mut ScopRewriter, model: &CostModel) -> Result<bool> {
    let flat_statements = std::mem::take(&mut rewriter.statements);
    let (mut result, mut start) = (Vec::new(), 0);
    for run in flat_statements.chunk_by(|a, b| a.loop_ids == b.loop_ids) {
        let range = start..start + run.len();
        let innermost = run[0]
            .loop_ids
            .last()
            .copied()
            .filter(|loop_id| FlatStatement::find_loop_body(&flat_statements, *loop_id) == range);
        match innermost.and_then(|loop_id| Some((loop_id, find_first_scalarized(model, loop_id, &range)?))) {
            Some((loop_id, serial)) => result.extend(hoist_terms(rewriter.scop, loop_id, run, serial)),
            None => result.extend_from_slice(run),
        }
        start = range.end;
    }
    rewriter.statements = result;
    rewriter.scop.applied_transforms.push("computed terms ahead of their ordered updates".into());
    Ok(rewriter.statements.len() > flat_statements.len())
}
