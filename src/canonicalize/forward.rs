//! Moves the value of a temporary to where it is used.

use super::between::{
    filter_predecessors, find_predecessor_end, find_readers, find_writers, is_clobbered, is_temporary,
    is_value_preserved, replace_loads,
};
use crate::analysis::dependence::AccessInstance;
use crate::model::FlatStatement;
use crate::rejection::Result;
use crate::rewrite::ScopRewriter;

const MAX_SIZE: usize = 600;

/// Drops `v = copy` where `copy` was taken from `v`, which cannot have changed since.
pub fn remove_redundant_copies(rewriter: &mut ScopRewriter) -> Result<()> {
    for statement_index in (0..rewriter.statements.len()).rev() {
        let flat = &rewriter.statements[statement_index];
        let (variable, Some(copy)) = (&flat.statement.target, flat.statement.value.as_load()) else { continue };
        let mut is_redundant = copy == variable;
        if let [taken] = find_writers(rewriter, copy.array)[..]
            && is_temporary(rewriter, variable.array)
            && is_temporary(rewriter, copy.array)
            && taken < statement_index
            && rewriter.statements[taken].statement.value.as_load() == Some(variable)
            && flat.loop_ids == rewriter.statements[taken].loop_ids
        {
            let between = filter_predecessors(rewriter, statement_index, taken..statement_index)?;
            is_redundant = !is_clobbered(rewriter, AccessInstance::new(flat, variable), between, &flat.loop_ids)?;
        }
        if is_redundant && is_temporary(rewriter, variable.array) {
            rewriter.statements.remove(statement_index);
        }
    }
    Ok(())
}

pub fn forward_temporaries(rewriter: &mut ScopRewriter) -> Result<()> {
    // A temporary that stays in one sweep may go in the next, once its users have moved.
    for _ in 0..3 {
        let before = rewriter.statements.len();
        for statement_index in (0..before).rev() {
            if let Some(users) = find_forwarding_targets(rewriter, statement_index)? {
                let definition = rewriter.statements[statement_index].statement.clone();
                users
                    .into_iter()
                    .for_each(|user| replace_loads(rewriter, user, definition.target.array, &definition.value));
                rewriter.statements.remove(statement_index);
            }
        }
        remove_redundant_copies(rewriter)?;
        if rewriter.statements.len() == before {
            break;
        }
    }
    Ok(())
}

fn find_forwarding_targets(rewriter: &ScopRewriter, statement_index: usize) -> Result<Option<Vec<usize>>> {
    let flat = &rewriter.statements[statement_index];
    let (array, value) = (flat.statement.target.array, &flat.statement.value);
    if !is_temporary(rewriter, array)
        || flat.statement.sets_errno()
        || find_writers(rewriter, array) != [statement_index]
    {
        return Ok(None);
    }
    let users = find_readers(rewriter, array);
    let is_inside =
        |user: &usize| *user > statement_index && rewriter.statements[*user].loop_ids.starts_with(&flat.loop_ids);
    let stays_small = |user: &usize| {
        let mut size = 0;
        for operand in rewriter.statements[*user].statement.get_operands() {
            operand.any_subexpression(&mut |expr| {
                size += if expr.as_load().is_some_and(|access| access.array == array) { value.size() } else { 1 };
                false
            });
        }
        size <= MAX_SIZE || value.size() == 1
    };
    if !users.iter().all(|user| is_inside(user) && stays_small(user)) {
        return Ok(None);
    }
    let end = users
        .iter()
        .map(|user| find_predecessor_end(rewriter, *user, flat.loop_ids.len()))
        .max()
        .unwrap_or(statement_index);
    if is_value_preserved(rewriter, statement_index, statement_index + 1..end)? {
        return Ok(Some(users));
    }
    // A copy of a variable that each arm of a test updates.
    for &user in &users {
        let FlatStatement { statement, loop_ids, .. } = &rewriter.statements[user];
        let is_arm =
            *loop_ids == flat.loop_ids && statement.predicate.as_ref().is_some_and(|test| !test.reads_array(array));
        if !is_arm
            || !is_value_preserved(
                rewriter,
                statement_index,
                filter_predecessors(rewriter, user, statement_index + 1..user)?,
            )?
        {
            return Ok(None);
        }
    }
    Ok(Some(users))
}
