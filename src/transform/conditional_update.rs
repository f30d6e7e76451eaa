//! Takes a conditional update of one element in memory into a temporary, where it needs no branch.
//!
//! The element is touched after the loop, and only if the source would have touched it.

use crate::algebra::{Expr, Op};
use crate::analysis::reduction::Reduction;
use crate::model::{FlatStatement, Statement};
use crate::rejection::Result;
use crate::rewrite::{Merge, ScopRewriter, privatize_reduction};

const NOTE: &str = "deferred a conditional update";

pub fn defer_conditional_update(rewriter: &mut ScopRewriter, statement_index: usize) -> Result<bool> {
    let FlatStatement { statement, loop_ids, .. } = rewriter.statements[statement_index].clone();
    let (access, old) = (&statement.target, Expr::load(statement.target.clone()));
    let (Some(predicate), Some((&loop_id, outer))) = (&statement.predicate, loop_ids.split_last()) else {
        return Ok(false);
    };
    if access.uses(loop_id) || !access.get_operands().is_empty() {
        return Ok(false);
    }
    // A test that compares with the element reads it in every iteration.
    let chosen = Statement {
        predicate: None,
        value: Expr::select(predicate.clone(), statement.value.clone(), old.clone()),
        ..statement.clone()
    };
    let is_extreme = predicate.as_apply().is_some_and(|(op, operands)| {
        op != Op::AndThen && operands.contains(&old) && operands.contains(&statement.value)
    });
    if rewriter.scop.is_temporary(access.array) {
        rewriter.statements[statement_index] =
            FlatStatement::new(if is_extreme { chosen } else { statement }, loop_ids);
        rewriter.scop.applied_transforms.extend(is_extreme.then(|| NOTE.into()));
        return Ok(is_extreme);
    }
    let update = if is_extreme { chosen } else { statement.clone() };
    let Some(reduction) = Reduction::recognize(&update).filter(|other_reduction| {
        is_extreme || other_reduction.is_reorderable && !other_reduction.operator.is_selection()
    }) else {
        return Ok(false);
    };
    let commutes = |other: &FlatStatement| {
        !is_extreme
            && other.statement.target == *access
            && Reduction::recognize(&other.statement).is_some_and(|other_reduction| {
                other_reduction.is_reorderable && other_reduction.operator == reduction.operator
            })
    };
    if rewriter.is_target_shared(statement_index, outer.len(), &commutes)? {
        return Ok(false);
    }
    rewriter.scop.applied_transforms.push(NOTE.into());
    let (partial, domain) = (
        rewriter.scop.add_temporary("deferred", access.ty, outer),
        rewriter.solver.project_onto(&statement.domain, outer)?,
    );
    let [initialization, merge] = if is_extreme {
        // The copy starts from the accumulator, so that ties and NaNs resolve as in the source.
        let total = Expr::load(partial.clone());
        let predicate = Some(total.clone().differs_from(old.clone()));
        [
            Statement::new(domain.clone(), partial.clone(), old),
            Statement { predicate, ..Statement::new(domain, access.clone(), total) },
        ]
    } else {
        privatize_reduction(reduction.operator, access, &partial, &domain, Merge::IfChanged)
    };
    rewriter.statements[statement_index] =
        FlatStatement::new(update.replace_access(access, &partial), loop_ids.clone());
    let extent = rewriter.find_loop_body(loop_id);
    rewriter.insert_statements(extent.end, [FlatStatement::new(merge, outer)]);
    rewriter.insert_statements(extent.start, [FlatStatement::new(initialization, outer)]);
    Ok(true)
}
