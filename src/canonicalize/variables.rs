//! Untangles the variables that LLVM keeps beside memory.

use itertools::Itertools;

use super::StoreSinking;
use super::between::{
    find_predecessor_end, find_readers, find_writers, is_clobbered, is_temporary, is_value_preserved, replace_loads,
};
use crate::algebra::{Access, Expr, ExprKind, FastMath, IndexExpr, Op, Ty};
use crate::analysis::dependence::{AccessInstance, may_conflict};
use crate::model::{FlatStatement, Statement};
use crate::rejection::Result;
use crate::rewrite::ScopRewriter;

const MAX_RECOMPUTED: usize = 8;

/// Drops a store that another in the same iteration replaces before anything can read it.
pub fn remove_dead_stores(rewriter: &mut ScopRewriter) -> Result<()> {
    for statement_index in (0..rewriter.statements.len()).rev() {
        let (flat, access) =
            (&rewriter.statements[statement_index], &rewriter.statements[statement_index].statement.target);
        let reads_target =
            |other: &FlatStatement| other.reads.iter().any(|read| rewriter.scop.may_overlap(read.array, access.array));
        let mut unseen = rewriter.statements[statement_index + 1..]
            .iter()
            .take_while(|other| other.loop_ids.starts_with(&flat.loop_ids) && !reads_target(other));
        let later = unseen.find(|other| {
            other.statement.target == *access && other.statement.predicate.is_none() && other.loop_ids == flat.loop_ids
        });
        if let Some(later) = later.filter(|_| !flat.statement.sets_errno() && access.get_operands().is_empty())
            && rewriter.solver.implies(&flat.statement.domain, &later.statement.domain)?
        {
            rewriter.statements.remove(statement_index);
        }
    }
    Ok(())
}

/// Moves a store out of a loop where each iteration only saves a variable to the same element.
pub fn sink_stores(rewriter: &mut ScopRewriter, sinking: StoreSinking) -> Result<bool> {
    let mut changed = false;
    for statement_index in (0..rewriter.statements.len()).rev() {
        let is_predicated = rewriter.statements[statement_index].statement.predicate.is_some();
        if is_predicated && sinking == StoreSinking::Unconditional {
            continue;
        }
        let Some((variable, mirrors)) = find_stored_variable(rewriter, statement_index)? else { continue };
        let FlatStatement { statement, loop_ids, .. } = rewriter.statements[statement_index].clone();
        let (&loop_id, outer) = loop_ids.split_last().expect("the store is in a loop");
        let (domain, body) = (
            rewriter.solver.project(&statement.domain, &|other_id| other_id != loop_id)?,
            rewriter.find_loop_body(loop_id),
        );
        let (value, old) = (Expr::load(variable), Expr::load(statement.target.clone()));
        let store = Statement::new(domain.clone(), statement.target.clone(), value.clone());
        rewriter
            .scop
            .applied_transforms
            .extend(is_predicated.then(|| "moved a conditional store out of its loop".into()));
        if statement.predicate.is_none() || mirrors {
            let predicate = statement.predicate.map(|_| value.differs_from(old));
            rewriter.statements.insert(body.end, FlatStatement::new(Statement { predicate, ..store }, outer));
            rewriter.statements.remove(statement_index);
        } else {
            let flag = rewriter.scop.add_temporary("stored", Ty::BOOL, &[]);
            let [never, always] = [0, 1].map(|bit| Expr::constant(Ty::BOOL, bit));
            let raised = Expr::new(
                Ty::BOOL,
                ExprKind::Apply(Op::Or, FastMath::default(), vec![Expr::load(flag.clone()), always]),
            );
            rewriter.statements.insert(
                body.end,
                FlatStatement::new(Statement { predicate: Some(Expr::load(flag.clone())), ..store }, outer),
            );
            rewriter.statements[statement_index] =
                FlatStatement::new(Statement { target: flag.clone(), value: raised, ..statement }, loop_ids.clone());
            rewriter.statements.insert(body.start, FlatStatement::new(Statement::new(domain, flag, never), outer));
        }
        changed = true;
    }
    Ok(changed)
}

/// The variable that ends the loop with the last value that statement `statement_index` stores, if only that value
/// counts, and whether it starts from the element's own value.
fn find_stored_variable(rewriter: &ScopRewriter, statement_index: usize) -> Result<Option<(Access, bool)>> {
    let flat = &rewriter.statements[statement_index];
    let (store, Some((&loop_id, outer))) = (&flat.statement, flat.loop_ids.split_last()) else { return Ok(None) };
    let element = &store.target;
    if is_temporary(rewriter, element.array) || element.uses(loop_id) || element.offset.depends_on_data() {
        return Ok(None);
    }
    let body = rewriter.find_loop_body(loop_id);
    let repeats = |other: &usize| {
        let FlatStatement { statement, loop_ids, .. } = &rewriter.statements[*other];
        is_temporary(rewriter, statement.target.array)
            && statement.predicate == store.predicate
            && *loop_ids == flat.loop_ids
            && (&statement.value, &statement.domain) == (&store.value, &store.domain)
    };
    let (variable, current_at) = match ((statement_index + 1..body.end).find(repeats), store.value.as_load()) {
        (Some(duplicate), _) if is_value_preserved(rewriter, statement_index, statement_index..duplicate)? => {
            (&rewriter.statements[duplicate].statement.target, duplicate)
        }
        (_, Some(variable)) if is_temporary(rewriter, variable.array) => (variable, statement_index),
        _ => return Ok(None),
    };
    // Under a test, the variable must change with each store and never else.
    let mut mirrors = false;
    if store.predicate.is_some() {
        let [first, only] = find_writers(rewriter, variable.array)[..] else { return Ok(None) };
        if only != current_at || only == statement_index || first >= body.start {
            return Ok(None);
        }
        let start = &rewriter.statements[first];
        mirrors = start.loop_ids == outer
            && start.statement.predicate.is_none()
            && start.statement.value.as_load() == Some(element)
            && is_value_preserved(rewriter, first, first..body.start)?;
    }
    for writer in find_writers(rewriter, variable.array).into_iter().filter(|writer| body.contains(writer)) {
        if writer > current_at
            || !rewriter.solver.implies(&rewriter.statements[writer].statement.domain, &store.domain)?
        {
            return Ok(None);
        }
    }
    for other in body {
        let neighbor = &rewriter.statements[other];
        for access in neighbor.reads.iter().chain((other != statement_index).then_some(&neighbor.statement.target)) {
            if may_conflict(
                rewriter.scop,
                rewriter.solver,
                AccessInstance::new(flat, element),
                AccessInstance::new(neighbor, access),
                outer,
            )? {
                return Ok(None);
            }
        }
    }
    Ok(Some((variable.clone(), mirrors)))
}

/// Reads a variable, where a statement would compute again from a copy the value that it has just been given.
pub fn reuse_updates(rewriter: &mut ScopRewriter) -> bool {
    let mut changed = false;
    for statement_index in 0..rewriter.statements.len() {
        let FlatStatement { statement: update, loop_ids, reads } = rewriter.statements[statement_index].clone();
        let is_update = is_temporary(rewriter, update.target.array)
            && find_writers(rewriter, update.target.array).len() > 1
            && !reads.contains(&update.target);
        if !is_update || update.predicate.is_some() || update.value.as_apply().is_none() || update.sets_errno() {
            continue;
        }
        let disturbs = |flat: &FlatStatement| {
            reads
                .iter()
                .chain([&update.target])
                .any(|read| rewriter.scop.may_overlap(read.array, flat.statement.target.array))
        };
        let neighbors = rewriter.statements[statement_index + 1..]
            .iter()
            .take_while(|flat| flat.loop_ids == loop_ids)
            .take_while_inclusive(|flat| !disturbs(flat));
        for later in (statement_index + 1..).take(neighbors.count()) {
            let statement = &rewriter.statements[later].statement;
            let shorter = statement.rewrite(&mut |expr| {
                (*expr == update.value && statement.domain == update.domain).then(|| Expr::load(update.target.clone()))
            });
            changed |= shorter.get_operands() != statement.get_operands();
            rewriter.statements[later] = FlatStatement::new(shorter, loop_ids.clone());
        }
    }
    changed
}

/// Computes again what a variable carries over from the previous iteration, if that comes from memory alone.
pub fn reload_forwarded_values(rewriter: &mut ScopRewriter) -> Result<bool> {
    for statement_index in 0..rewriter.statements.len() {
        let Some((previous, users, covers_first)) = find_forwarded_value(rewriter, statement_index)? else { continue };
        let (variable, loop_id) = (
            rewriter.statements[statement_index].statement.target.array,
            rewriter.statements[statement_index].loop_ids[rewriter.statements[statement_index].loop_ids.len() - 1],
        );
        let latch = rewriter.statements[statement_index].clone();
        for user in users.into_iter().rev() {
            let FlatStatement { statement, loop_ids, .. } = rewriter.statements[user].clone();
            replace_loads(rewriter, user, variable, &previous);
            if !covers_first {
                rewriter.statements[user].statement.domain = &statement.domain & loop_id.to_index().greater_than(0);
                rewriter
                    .statements
                    .insert(user, FlatStatement::new(statement.restrict(&loop_id.to_index().equals(0)), loop_ids));
            }
        }
        // Only the code after the loop can still want a later value than the first.
        let body = rewriter.find_loop_body(loop_id);
        let statement_index = find_writers(rewriter, variable)[1];
        let is_last = !latch.statement.domain.substitute(loop_id, &(loop_id.to_index() + 1));
        rewriter.statements[statement_index].statement.domain =
            rewriter.solver.simplify(&(&latch.statement.domain & is_last))?;
        if find_readers(rewriter, variable).iter().all(|reader| *reader < body.end) {
            rewriter.statements.remove(statement_index);
        }
        return Ok(true);
    }
    Ok(false)
}

/// The value that the variable set by statement `latch` has on entry to an iteration, its users there, and whether that
/// value is right for the first iteration too.
fn find_forwarded_value(rewriter: &ScopRewriter, latch: usize) -> Result<Option<(Expr, Vec<usize>, bool)>> {
    let flat = &rewriter.statements[latch];
    let (variable, value) = (flat.statement.target.array, &flat.statement.value);
    let (&[first, last], Some((&loop_id, outer))) = (&find_writers(rewriter, variable)[..], flat.loop_ids.split_last())
    else {
        return Ok(None);
    };
    let (start, body, earlier) =
        (&rewriter.statements[first], rewriter.find_loop_body(loop_id), loop_id.to_index() - 1);
    let users: Vec<_> = find_readers(rewriter, variable).into_iter().filter(|user| body.contains(user)).collect();
    let is_candidate = last == latch
        && is_temporary(rewriter, variable)
        && value.size() <= MAX_RECOMPUTED
        && !flat.statement.sets_errno()
        && flat.reads.iter().all(|access| !is_temporary(rewriter, access.array) && access.is_exact())
        && start.loop_ids == outer
        && [start, flat].iter().all(|other_flat| other_flat.statement.predicate.is_none())
        && users.last().is_some_and(|user| *user < latch);
    if !is_candidate || !is_value_preserved(rewriter, latch, latch..body.end)? {
        return Ok(None);
    }
    let covers_first = start.statement.value == value.substitute(loop_id, &IndexExpr::from(-1))
        && is_value_preserved(rewriter, first, first..body.start)?;
    let previous = value.substitute(loop_id, &earlier);
    let was_set =
        (loop_id.to_index().at_most(0) & &start.statement.domain) | flat.statement.domain.substitute(loop_id, &earlier);
    let mut is_needed = covers_first;
    for &user in &users {
        let (other_flat, before) =
            (&rewriter.statements[user], body.start..find_predecessor_end(rewriter, user, flat.loop_ids.len()));
        is_needed |=
            rewriter.solver.is_satisfiable(&(&other_flat.statement.domain & loop_id.to_index().greater_than(0)))?;
        if !rewriter.solver.implies(&other_flat.statement.domain, &was_set)? {
            return Ok(None);
        }
        for access in previous.collect_loads() {
            if is_clobbered(rewriter, AccessInstance::new(other_flat, &access), before.clone(), &flat.loop_ids)? {
                return Ok(None);
            }
        }
    }
    Ok(is_needed.then_some((previous, users, covers_first)))
}
