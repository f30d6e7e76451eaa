//! The steps that expose reuse, and the one that needs none.

use itertools::Itertools;

use super::replace_accumulation;
use super::reuse::find_reuse_vectors;
use super::reuse::make_result_store;
use super::try_enabling_step;
use super::{Accumulation, LONG};
use crate::algebra::{Access, Expr, ExprKind, LoopId, Op, ReductionOperator};
use crate::analysis::reduction::Reduction;
use crate::model::{FlatStatement, Statement};
use crate::rejection::Result;
use crate::rewrite::ScopRewriter;

fn make_update(like: &Statement, access: &Access, operator: ReductionOperator, term: Expr) -> Statement {
    Statement {
        target: access.clone(),
        value: operator.combine_reorderably(Expr::load(access.clone()), term),
        ..like.clone()
    }
}

/// Drops a loop whose terms are all the same.
pub fn replace_by_count(rewriter: &mut ScopRewriter, accumulation: &Accumulation) -> Result<bool> {
    let Accumulation { statement, reduction, .. } = accumulation;
    let is_counted = reduction.operator == ReductionOperator::Add;
    let is_idle = |loop_id: &&LoopId| !accumulation.get_operands().iter().any(|operand| operand.uses(**loop_id));
    let Some(&loop_id) = accumulation
        .inner
        .iter()
        .rfind(is_idle)
        .filter(|_| is_counted || reduction.operator.is_idempotent() && reduction.is_reorderable)
    else {
        return Ok(false);
    };
    let others = accumulation.get_loop_ids().into_iter().filter(|other_id| *other_id != loop_id).collect_vec();
    let is_long = rewriter.solver.may_span(&statement.domain, loop_id, LONG)?;
    let Some((first, last)) =
        rewriter.solver.compute_dense_range(loop_id, &statement.domain, &others)?.filter(|_| is_long)
    else {
        return Ok(false);
    };
    let domain = rewriter.solver.project_onto(&statement.domain, &others)?;
    let count = Expr::index(statement.target.ty, rewriter.solver.simplify_in_context(&(last - first + 1), &domain)?);
    let term = if is_counted { Expr::binary(Op::Mul, reduction.term.clone(), count) } else { reduction.term.clone() };
    replace_accumulation(
        rewriter,
        accumulation,
        vec![FlatStatement::new(
            Statement { domain, ..make_update(statement, &statement.target, reduction.operator, term) },
            others,
        )],
    );
    Ok(true)
}

/// Takes out of an inner sum the factors that do not change in it.
pub fn factor_out_invariants(rewriter: &mut ScopRewriter, accumulation: &Accumulation, nesting: usize) -> Result<bool> {
    let Accumulation { statement, reduction, .. } = accumulation;
    let Some(times) =
        reduction.operator.get_distributing_op().filter(|_| reduction.is_reorderable && statement.predicate.is_none())
    else {
        return Ok(false);
    };
    for &loop_id in accumulation.inner.iter().rev() {
        let (moving, fixed): (Vec<_>, Vec<_>) =
            reduction.term.flatten_chain(times).into_iter().partition(|factor| factor.uses(loop_id));
        let product = |factors: Vec<Expr>| {
            factors
                .into_iter()
                .reduce(|a, b| Expr::new(a.ty(), ExprKind::Apply(times, reduction.term.fast_math(), vec![a, b])))
        };
        let (Some(moving), Some(fixed)) = (product(moving), product(fixed)) else { continue };
        let others = accumulation.get_loop_ids().into_iter().filter(|other_id| *other_id != loop_id).collect_vec();
        let prepare = |rewriter: &mut ScopRewriter| {
            let (operator, ty) = (reduction.operator, statement.target.ty);
            let partial = rewriter.scop.add_temporary("partial", ty, &others);
            let start = rewriter.make_store(&statement.domain, &others, &partial, operator.identity(ty))?;
            let sum = FlatStatement::new(
                make_update(statement, &partial, operator, moving),
                [&others[..], &[loop_id]].concat(),
            );
            let term = product(vec![fixed, Expr::load(partial)]).expect("there are factors");
            let scaled = FlatStatement::new(make_update(&start.statement, &statement.target, operator, term), others);
            Ok(vec![replace_accumulation(rewriter, accumulation, vec![start, sum, scaled]).start + 1])
        };
        if try_enabling_step(rewriter, nesting, prepare)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Gives each part of a term that is itself a sum, or a minimum and so on, a reduction of its own.
pub fn split_terms(rewriter: &mut ScopRewriter, accumulation: &Accumulation, nesting: usize) -> Result<bool> {
    let Accumulation { statement, reduction, .. } = accumulation;
    let parts = reduction.operator.as_op().map_or(Vec::new(), |op| reduction.term.flatten_chain(op));
    if !(2..=4).contains(&parts.len()) || !reduction.is_reorderable {
        return Ok(false);
    }
    try_enabling_step(rewriter, nesting, |rewriter| {
        let line = |part: Expr| {
            FlatStatement::new(
                make_update(statement, &statement.target, reduction.operator, part),
                accumulation.get_loop_ids(),
            )
        };
        let flat_statements = parts
            .into_iter()
            .flat_map(|part| rewriter.clone_with_fresh_ids(vec![line(part)], accumulation.outer.len()))
            .collect();
        Ok(rewriter.replace_after_loop(accumulation.index, accumulation.outer.len(), flat_statements).collect())
    })
}

/// Computes the results ahead of their loop and backwards, so that terms only ever enter.
pub fn reverse_result_order(rewriter: &mut ScopRewriter, accumulation: &Accumulation) -> Result<bool> {
    let Accumulation { statement, reduction, outer, .. } = accumulation;
    let (depth, loop_id, ty) = (outer.len() - 1, outer[outer.len() - 1], statement.target.ty);
    if !reduction.is_reorderable
        || !find_reuse_vectors(rewriter, accumulation)?.iter().any(|reuse| reuse.depth == depth)
        || rewriter.has_clobbered_operands(accumulation.index, depth)?
    {
        return Ok(false);
    }
    let Some((first, last)) = rewriter.solver.compute_range(&loop_id.to_index(), &statement.domain)? else {
        return Ok(false);
    };
    try_enabling_step(rewriter, 1, |rewriter| {
        let result = rewriter.scop.allocate_buffer("results", ty, (&last - &first + 1).max_with(0.into()))(
            loop_id.to_index() - first,
        );
        let total = rewriter.scop.add_temporary("total", ty, outer);
        let ahead = [
            rewriter.make_store(&statement.domain, outer, &total, reduction.operator.identity(ty))?,
            FlatStatement::new(statement.replace_access(&statement.target, &total), accumulation.get_loop_ids()),
            rewriter.make_store(&statement.domain, outer, &result, Expr::load(total.clone()))?,
        ];
        let backwards = ahead.map(|flat| {
            FlatStatement::new(
                rewriter.scop.substitute_induction_variable(&flat.statement, loop_id, &(&last - loop_id)),
                flat.loop_ids,
            )
        });
        let (entry, ahead, result_store) = (
            rewriter.find_loop_body(loop_id).start,
            rewriter.clone_with_fresh_ids(backwards.to_vec(), depth),
            make_result_store(rewriter, accumulation, &result)?,
        );
        rewriter.replace_after_loop(accumulation.index, outer.len(), vec![result_store]);
        rewriter.insert_statements(entry, ahead);
        Ok(vec![entry + 1])
    })
}

/// Reorders the loops of a reduction that scatters each term, so that it gathers each result.
pub fn convert_scatter_to_gather(rewriter: &mut ScopRewriter, statement_index: usize) -> Result<bool> {
    let FlatStatement { statement, loop_ids, .. } = rewriter.statements[statement_index].clone();
    let (results, terms): (Vec<LoopId>, Vec<LoopId>) =
        loop_ids.iter().partition(|loop_id| statement.target.uses(**loop_id));
    let order = [results, terms].concat();
    let Some(depth) = loop_ids.iter().zip(&order).position(|(a, b)| a != b) else { return Ok(false) };
    let is_free = rewriter.scop.get_array(statement.target.array).is_program_memory()
        && statement.target.is_exact()
        && Reduction::recognize(&statement).is_some_and(|reduction| reduction.is_reorderable);
    Ok(is_free
        && rewriter.can_distribute(statement_index, depth)?
        && try_enabling_step(rewriter, 0, |rewriter| {
            let flat_statements = rewriter.clone_with_fresh_ids(vec![FlatStatement::new(statement, order)], depth);
            Ok(rewriter.replace_after_loop(statement_index, depth, flat_statements).collect())
        })?)
}
