//! Undoes what LLVM and the lifter did with scalars, so that statements read as the source wrote them.

mod between;

mod forward;
mod skew;
mod variables;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::algebra::{Access, ArrayId, LoopId};
use crate::model::{NestedStatement, Node, Scop, Statement};
use crate::presburger::Solver;
use crate::rejection::{Reason, Result};
use crate::rewrite::ScopRewriter;
use forward::{forward_temporaries, remove_redundant_copies};

use variables::{reload_forwarded_values, remove_dead_stores, reuse_updates, sink_stores};

const MAX_STATEMENTS: usize = 64;
const MAX_ROUNDS: usize = 24;

/// Which stores to one element leave their loop.
#[derive(Clone, Copy, PartialEq)]
pub enum StoreSinking {
    All,
    /// As in LLVM.
    Unconditional,
}

/// Whether the two kinds of [`StoreSinking`] may give different models for `scop`, which is not yet canonical.
pub fn has_sinkable_conditional_store(scop: &Scop) -> bool {
    Node::collect_nested_statements(&scop.body).iter().any(|NestedStatement { statement, loops, .. }| {
        let is_invariant = loops.last().is_some_and(|innermost| !statement.target.uses(innermost.id));
        statement.predicate.is_some() && is_invariant && scop.get_array(statement.target.array).is_program_memory()
    })
}

pub fn canonicalize(scop: &mut Scop, solver: &Solver, sinking: StoreSinking) -> Result<()> {
    // Hardly any store to memory goes away below, where the work grows with the cube of the statement count.
    let store_count = Node::collect_statements(&scop.body)
        .iter()
        .filter(|store| scop.get_array(store.target.array).is_program_memory())
        .count();
    let statement_count = Node::collect_statements(&scop.body).len();
    log::debug!("{statement_count} statements before canonicalization");
    if store_count > MAX_STATEMENTS * 3 / 2 || statement_count > MAX_STATEMENTS * 8 {
        return Err(Reason::TooLarge("statements in one nest").into());
    }
    for _ in 0..MAX_ROUNDS {
        let mut rewriter = ScopRewriter::new(scop, solver);
        remove_redundant_copies(&mut rewriter)?;
        forward_temporaries(&mut rewriter)?;
        remove_dead_stores(&mut rewriter)?;
        let changed = sink_stores(&mut rewriter, sinking)?
            | reload_forwarded_values(&mut rewriter)?
            | reuse_updates(&mut rewriter);
        rewriter.finish();
        remove_dead_statements(scop);
        if !changed {
            break;
        }
    }
    if Node::collect_statements(&scop.body).len() > MAX_STATEMENTS {
        return Err(Reason::TooLarge("statements in one nest").into());
    }
    expand_temporaries(scop);
    skew::denormalize_loops(scop);
    scop.number_statements();
    scop.assign_timestamps();
    if scop.body.is_empty() { Err(Reason::Unprofitable.into()) } else { Ok(()) }
}

/// Drops the statements whose values nothing observes.
pub fn remove_dead_statements(scop: &mut Scop) {
    let statements = Node::collect_statements(&scop.body);
    let mut read = FxHashSet::default();
    let mut live = vec![false; statements.len()];
    let is_needed = |statement: &Statement, read: &FxHashSet<ArrayId>| {
        let array = statement.target.array;
        statement.sets_errno()
            || scop.get_array(array).is_program_memory()
            || scop.is_live_out(array)
            || read.contains(&array)
    };
    while let Some(statement_index) =
        (0..live.len()).rfind(|index| !live[*index] && is_needed(&statements[*index], &read))
    {
        live[statement_index] = true;
        read.extend(statements[statement_index].collect_reads().iter().map(|access| access.array));
    }
    scop.body = Node::filter_statements(&scop.body, |statement_index| live[statement_index]);
}

/// Gives each temporary an element for every iteration of the loops around all its accesses.
fn expand_temporaries(scop: &mut Scop) {
    let mut shared: FxHashMap<ArrayId, Vec<LoopId>> =
        scop.live_outs.iter().map(|result| (result.1.array, Vec::new())).collect();
    for nested in Node::collect_nested_statements(&scop.body) {
        let loop_ids = nested.get_loop_ids();
        for access in nested
            .statement
            .collect_accesses()
            .into_iter()
            .filter(|access| !scop.get_array(access.array).is_program_memory())
        {
            shared.entry(access.array).or_insert_with(|| loop_ids.clone()).retain(|loop_id| loop_ids.contains(loop_id));
        }
    }
    scop.body = Node::map_statements(&scop.body, &mut |statement| {
        statement.map_accesses(&mut |access| match shared.get(&access.array) {
            Some(loop_ids) => {
                Access { subscripts: loop_ids.iter().map(|loop_id| loop_id.to_index()).collect(), ..access }
            }
            None => access,
        })
    });
}
