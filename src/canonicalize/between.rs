//! Questions about what lies between two statements of a nest.

use std::ops::Range;

use itertools::Itertools;

use crate::algebra::{ArrayId, Expr, LoopId, Op};
use crate::analysis::dependence::{AccessInstance, may_conflict};
use crate::model::FlatStatement;
use crate::rejection::Result;
use crate::rewrite::ScopRewriter;

/// Whether nothing outside the region sees the array.
pub fn is_temporary(rewriter: &ScopRewriter, array: ArrayId) -> bool {
    !rewriter.scop.get_array(array).is_program_memory() && !rewriter.scop.is_live_out(array)
}

pub fn find_writers(rewriter: &ScopRewriter, array: ArrayId) -> Vec<usize> {
    rewriter.statements.iter().positions(|flat| flat.statement.target.array == array).collect()
}

pub fn find_readers(rewriter: &ScopRewriter, array: ArrayId) -> Vec<usize> {
    rewriter.statements.iter().positions(|flat| flat.reads.iter().any(|access| access.array == array)).collect()
}

/// The end of the statements that can run before statement `statement_index` in one iteration of its `depth` outer
/// loops.
pub fn find_predecessor_end(rewriter: &ScopRewriter, statement_index: usize, depth: usize) -> usize {
    rewriter.statements[statement_index]
        .loop_ids
        .get(depth)
        .map_or(statement_index, |loop_id| rewriter.find_loop_body(*loop_id).end)
}

/// Those of `earlier` that can run before statement `statement_index` in one iteration: one cannot if it tests what
/// that statement denies.
pub fn filter_predecessors(
    rewriter: &ScopRewriter,
    statement_index: usize,
    earlier: Range<usize>,
) -> Result<Vec<usize>> {
    fn find_conjunct<'a>(predicate: &'a Expr, conjuncts: &[Expr]) -> Option<&'a Expr> {
        match predicate.as_apply() {
            Some((Op::AndThen, operands)) => operands.iter().find_map(|operand| find_conjunct(operand, conjuncts)),
            _ => conjuncts.contains(predicate).then_some(predicate),
        }
    }
    let (flat, mut running) = (&rewriter.statements[statement_index], Vec::new());
    let conjuncts = flat.statement.predicate.iter().flat_map(|predicate| predicate.flatten_chain(Op::AndThen));
    let negations = conjuncts.map(Expr::negate).collect_vec();
    for other in earlier {
        let predicate = rewriter.statements[other].statement.predicate.as_ref();
        let contradiction = predicate.and_then(|predicate| find_conjunct(predicate, &negations));
        let is_excluded = match contradiction.filter(|_| rewriter.statements[other].loop_ids == flat.loop_ids) {
            Some(test) => is_expr_preserved(rewriter, statement_index, test, other..statement_index)?,
            None => false,
        };
        running.extend((!is_excluded).then_some(other));
    }
    Ok(running)
}

/// Whether one of `flat_statements` may store to the element of `touch`, in the same iteration of `same`.
pub fn is_clobbered(
    rewriter: &ScopRewriter,
    touch: AccessInstance,
    lines: impl IntoIterator<Item = usize>,
    same: &[LoopId],
) -> Result<bool> {
    for flat in lines.into_iter().map(|statement_index| &rewriter.statements[statement_index]) {
        if may_conflict(rewriter.scop, rewriter.solver, touch, AccessInstance::new(flat, &flat.statement.target), same)?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether what statement `statement_index` computes would be the same after `flat_statements`.
pub fn is_value_preserved(
    rewriter: &ScopRewriter,
    statement_index: usize,
    lines: impl IntoIterator<Item = usize> + Clone,
) -> Result<bool> {
    is_expr_preserved(rewriter, statement_index, &rewriter.statements[statement_index].statement.value, lines)
}

fn is_expr_preserved(
    rewriter: &ScopRewriter,
    statement_index: usize,
    expr: &Expr,
    lines: impl IntoIterator<Item = usize> + Clone,
) -> Result<bool> {
    let flat = &rewriter.statements[statement_index];
    for access in expr.collect_loads() {
        if is_clobbered(rewriter, AccessInstance::new(flat, &access), lines.clone(), &flat.loop_ids)? {
            return Ok(false);
        }
    }
    Ok(true)
}

pub fn replace_loads(rewriter: &mut ScopRewriter, statement_index: usize, array: ArrayId, value: &Expr) {
    let flat = &rewriter.statements[statement_index];
    let statement = flat
        .statement
        .rewrite(&mut |expr| expr.as_load().filter(|access| access.array == array).map(|_| value.clone()));
    rewriter.statements[statement_index] = FlatStatement::new(statement, flat.loop_ids.clone());
}
