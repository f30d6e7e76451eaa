//! Computes each result from the one before it: adds the terms that enter, and removes those that leave.

use itertools::Itertools;

use super::{Accumulation, LONG};
use crate::algebra::{Access, Condition, Expr, Factor, IndexExpr, LoopId};
use crate::analysis::dependence::{AccessInstance, build_conflict_relation, in_same_iteration, lex_less_than};
use crate::model::{FlatStatement, Statement};
use crate::rejection::Result;
use crate::rewrite::ScopRewriter;

/// A translation of the domain under which every term stays the same.
#[derive(Clone)]
pub(super) struct ReuseVector {
    /// The position among the outer induction variables of the one that grows by one.
    pub depth: usize,
    pub steps: Vec<(LoopId, i64)>,
}

impl ReuseVector {
    /// Replaces each point by the one that lies `times` steps before it.
    pub fn make_backward_shift(&self, times: i64) -> impl FnMut(&Factor) -> Option<IndexExpr> {
        move |factor| {
            self.steps
                .iter()
                .find(|step| *factor == Factor::Loop(step.0))
                .map(|(loop_id, step)| loop_id.to_index() - step * times)
        }
    }

    /// How much `constraint` grows in one step.
    pub fn compute_slope(&self, constraint: &IndexExpr) -> Option<i64> {
        (constraint - constraint.replace_factors(&mut self.make_backward_shift(1))).as_constant()
    }
}

/// The reuse vectors along which a term can serve many results, innermost induction variable first.
pub fn find_reuse_vectors(rewriter: &ScopRewriter, accumulation: &Accumulation) -> Result<Vec<ReuseVector>> {
    let (operands, domain, mut vectors) = (accumulation.get_operands(), &accumulation.statement.domain, Vec::new());
    for (depth, &loop_id) in accumulation.outer.iter().enumerate().rev() {
        for steps in
            accumulation.inner.iter().map(|inner| [0, -1, 1].map(|step| (*inner, step))).multi_cartesian_product()
        {
            let reuse = ReuseVector { depth, steps: [vec![(loop_id, 1)], steps].concat() };
            let is_shared =
                operands.iter().all(|operand| operand.replace_factors(&mut reuse.make_backward_shift(1)) == *operand);
            if is_shared
                && rewriter
                    .solver
                    .is_satisfiable(&(domain & domain.replace_factors(&mut reuse.make_backward_shift(LONG))))?
                && are_operands_preserved(rewriter, accumulation, depth)?
            {
                vectors.push(reuse);
            }
        }
    }
    Ok(vectors)
}

/// Whether nothing in the loop at `depth` overwrites an element after the reduction has read it.
fn are_operands_preserved(rewriter: &ScopRewriter, accumulation: &Accumulation, depth: usize) -> Result<bool> {
    let flat = &rewriter.statements[accumulation.index];
    let same = in_same_iteration(&flat.loop_ids[..depth]);
    for read in accumulation.get_operands().iter().flat_map(Expr::collect_loads) {
        for statement_index in rewriter.find_loop_body(flat.loop_ids[depth]) {
            let (other, access) =
                (&rewriter.statements[statement_index], &rewriter.statements[statement_index].statement.target);
            let later = || {
                build_conflict_relation(AccessInstance::new(flat, &read), AccessInstance::new(other, access))
                    & lex_less_than(flat.get_common_loops(other), accumulation.index <= statement_index)
                    & &same
            };
            if rewriter.scop.may_overlap(read.array, access.array) && rewriter.solver.is_satisfiable(&later())? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// The points of `domain` outside `other`, a translation of it, as disjoint slices of one dimension less.
fn compute_difference_slices(
    rewriter: &ScopRewriter,
    accumulation: &Accumulation,
    domain: &Condition,
    other: &Condition,
) -> Result<Option<Vec<Condition>>> {
    let (mut rest, mut slices) = (domain.clone(), Vec::new());
    // Cutting at the inner bounds first leaves whole the slices that run for every result. They go last.
    for constraint in other
        .get_inequalities()
        .into_iter()
        .sorted_by_key(|bound| !accumulation.inner.iter().any(|loop_id| bound.uses(*loop_id)))
    {
        for distance in 1.. {
            if !rewriter.solver.is_satisfiable(&(&rest & constraint.at_most(-distance)))? {
                break;
            } else if distance > 4 {
                return Ok(None);
            }
            slices.push(rewriter.solver.simplify(&(&rest & constraint.equals(-distance)))?);
        }
        rest = rest & constraint.at_least(0);
    }
    Ok(Some(slices.into_iter().rev().filter(|slice| !slice.is_false()).collect()))
}

/// The constant that each result starts from, if the entering terms are the last in the source's order.
fn find_initial_value(
    rewriter: &ScopRewriter,
    accumulation: &Accumulation,
    entering: &[Condition],
    kept: &Condition,
) -> Result<Option<Expr>> {
    let (access, loop_ids) = (&accumulation.statement.target, accumulation.get_loop_ids());
    let earlier = rewriter.statements[..accumulation.index]
        .iter()
        .rfind(|flat| rewriter.scop.may_overlap(flat.statement.target.array, access.array));
    let Some(FlatStatement { statement: start, .. }) = earlier.filter(|flat| flat.loop_ids == accumulation.outer)
    else {
        return Ok(None);
    };
    let is_constant =
        start.value.collect_loads().is_empty() && !loop_ids.iter().any(|loop_id| start.value.uses(*loop_id));
    if !is_constant
        || start.target != *access
        || start.predicate.is_some()
        || !rewriter.solver.implies(&accumulation.statement.domain, &start.domain)?
    {
        return Ok(None);
    }
    for (statement_index, slice) in entering.iter().enumerate() {
        let done = Condition::any_of(entering[..statement_index].iter().chain([kept]).cloned())
            .replace_factors(&mut LoopId::make_primed_substitution(&accumulation.inner));
        if rewriter.solver.is_satisfiable(&(slice & done & lex_less_than(&accumulation.inner, false)))? {
            return Ok(None);
        }
    }
    Ok(Some(start.value.clone()))
}

pub fn exploit_reuse(rewriter: &mut ScopRewriter, accumulation: &Accumulation) -> Result<bool> {
    let (domain, operator) = (&accumulation.statement.domain, accumulation.reduction.operator);
    for reuse in find_reuse_vectors(rewriter, accumulation)? {
        let results =
            rewriter.solver.project_approximately(domain, &|loop_id| accumulation.outer.contains(&loop_id))?;
        let earlier = domain.replace_factors(&mut reuse.make_backward_shift(1));
        let (Some(entering), Some(leaving)) = (
            compute_difference_slices(rewriter, accumulation, domain, &earlier)?,
            compute_difference_slices(rewriter, accumulation, &(&earlier & &results), domain)?,
        ) else {
            continue;
        };
        if !leaving.is_empty() && operator.inverse().is_none() {
            continue;
        }
        let start = if accumulation.reduction.is_reorderable {
            Some(operator.identity(accumulation.statement.target.ty))
        } else {
            find_initial_value(rewriter, accumulation, &entering, &(domain & earlier))?
        };
        if let Some(start) = start {
            insert_running_total(rewriter, accumulation, &reuse, start, &results, [entering, leaving])?;
            return Ok(true);
        }
    }
    Ok(false)
}

fn insert_running_total(
    rewriter: &mut ScopRewriter,
    accumulation: &Accumulation,
    reuse: &ReuseVector,
    start: Expr,
    results: &Condition,
    [entering, leaving]: [Vec<Condition>; 2],
) -> Result<()> {
    let Accumulation { statement, reduction, outer, inner, .. } = accumulation;
    let (loop_id, access) = (outer[reuse.depth], &statement.target);
    let is_innermost = reuse.depth + 1 == outer.len();
    // A temporary lives for one iteration of the loops around it, so totals for inner results need addresses.
    let running = if is_innermost {
        rewriter.scop.add_temporary("running", access.ty, &outer[..reuse.depth])
    } else {
        rewriter.scop.allocate_table(rewriter.solver, access.ty, &outer[reuse.depth + 1..], results, &|_| None)?
    };
    let is_first = results & !results.replace_factors(&mut reuse.make_backward_shift(1));
    let may_peel = is_innermost && !rewriter.has_clobbered_operands(accumulation.index, reuse.depth)?;
    let (mut before, mut inside) = (Vec::new(), Vec::new());
    if is_innermost {
        before.push(rewriter.make_store(results, &outer[..reuse.depth], &running, start)?);
    } else {
        inside.push(rewriter.make_store(&is_first, outer, &running, start)?);
    }
    let add = statement.replace_access(access, &running);
    let remove =
        |op| Statement { value: Expr::binary(op, Expr::load(running.clone()), reduction.term.clone()), ..add.clone() };
    let removals =
        reduction.operator.inverse().into_iter().flat_map(|op| leaving.iter().map(move |slice| (remove(op), slice)));
    for (update, slice) in entering.iter().map(|slice| (add.clone(), slice)).chain(removals) {
        let (update, left) = Statement { domain: slice.clone(), ..update }.eliminate_degenerate_loops(inner);
        let (peeled, unsolved) = update.clone().eliminate_degenerate_loops(&[loop_id]);
        let keeps_order = reduction.is_reorderable || inside.is_empty();
        if may_peel && keeps_order && unsolved.is_empty() && rewriter.solver.implies(slice, &is_first)? {
            before.extend(rewriter.clone_with_fresh_ids(
                vec![FlatStatement::new(peeled, [&outer[..reuse.depth], &left].concat())],
                reuse.depth,
            ));
        } else {
            inside.extend(
                rewriter
                    .clone_with_fresh_ids(vec![FlatStatement::new(update, [&outer[..], &left].concat())], outer.len()),
            );
        }
    }
    inside.push(make_result_store(rewriter, accumulation, &running)?);

    let entry = rewriter.find_loop_body(loop_id).start;
    rewriter.replace_after_loop(accumulation.index, outer.len(), inside);
    rewriter.insert_statements(entry, before);
    Ok(())
}

/// Gives the reduction's element the total in `total`.
pub fn make_result_store(
    rewriter: &ScopRewriter,
    accumulation: &Accumulation,
    total: &Access,
) -> Result<FlatStatement> {
    let (access, total) = (&accumulation.statement.target, Expr::load(total.clone()));
    let value = if accumulation.reduction.is_reorderable {
        accumulation.reduction.operator.combine_reorderably(Expr::load(access.clone()), total)
    } else {
        total
    };
    rewriter.make_store(&accumulation.statement.domain, &accumulation.outer, access, value)
}
