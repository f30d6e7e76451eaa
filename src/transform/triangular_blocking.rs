//! Blocks factorizations and triangular solves.
//!
//! Each result needs the ones before it, but most of its terms need only results of earlier blocks. Those terms move
//! ahead of the block, where they are independent. Each element keeps its order.

use itertools::Itertools;
use petgraph::algo::{has_path_connecting, tarjan_scc};
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::Dfs;

use crate::algebra::{Access, Expr, IndexExpr, LoopId};
use crate::analysis::dependence::{DependenceKind, find_memory_dependences, in_same_iteration, lex_less_than};
use crate::analysis::reduction::Reduction;
use crate::cost::CostModel;
use crate::model::{FlatStatement, Node};
use crate::rejection::Result;
use crate::rewrite::{ScopRewriter, Strip, split_index_set, strip_mine};

const BLOCK: i64 = 32;
const MAX_LINES: usize = 48;

/// The bound of the loop of `inner` that grows with `loop_id`.
fn find_growing_bound(rewriter: &ScopRewriter, inner: LoopId, loop_id: LoopId) -> Option<IndexExpr> {
    let flat_statements = &rewriter.statements[rewriter.find_loop_body(inner)];
    let outer = flat_statements
        .first()?
        .loop_ids
        .iter()
        .copied()
        .take_while_inclusive(|other_id| *other_id != inner)
        .collect_vec();
    let grows = |constraint: &IndexExpr| {
        constraint.get_constant_stride(inner) == Some(-1)
            && constraint.get_constant_stride(loop_id) == Some(1)
            && constraint.collect_loop_ids().iter().all(|loop_id| outer.contains(loop_id))
    };
    flat_statements
        .iter()
        .max_by_key(|flat| flat.loop_ids.len())?
        .statement
        .domain
        .get_inequalities()
        .into_iter()
        .find(grows)
}

/// For each statement in the loop of `loop_id`, whether it cannot be distributed out, as when it depends on a cycle
/// carried by that loop.
fn find_cycle_dependents(rewriter: &ScopRewriter, loop_id: LoopId, depth: usize) -> Result<Vec<bool>> {
    let flat_statements = &rewriter.statements[rewriter.find_loop_body(loop_id)];

    let mut graph = DiGraphMap::<usize, bool>::new();
    for dependence in find_memory_dependences(
        rewriter.scop,
        &Node::collect_nested_statements(&FlatStatement::build_tree(flat_statements)),
    ) {
        let [a, b] = dependence.statements;
        let (pairs, shared) = (
            dependence.pairs & in_same_iteration(&flat_statements[a].loop_ids[..depth]),
            &flat_statements[a].get_common_loops(&flat_statements[b])[depth..],
        );
        for (from, to, order) in [(a, b, lex_less_than(shared, a < b)), (b, a, !lex_less_than(shared, true))] {
            if graph.edge_weight(from, to) != Some(&true) && rewriter.solver.is_satisfiable(&(&pairs & &order))? {
                graph.add_edge(
                    from,
                    to,
                    rewriter.solver.is_satisfiable(&(&pairs & order & !in_same_iteration(&[loop_id])))?,
                );
            }
        }
    }
    let is_chain = |cycle: &Vec<usize>| {
        graph.all_edges().any(|(from, to, is_carried)| *is_carried && cycle.contains(&from) && cycle.contains(&to))
    };
    let mut waits = vec![false; flat_statements.len()];
    for cycle in tarjan_scc(&graph).into_iter().filter(is_chain) {
        let mut walk = Dfs::new(&graph, cycle[0]);
        while let Some(line) = walk.next(&graph) {
            waits[line] = true;
        }
    }
    // What the deepest free statements do not need may as well stay where it is.
    let deepest = flat_statements.iter().map(|flat| flat.loop_ids.len()).max();
    let work = (0..flat_statements.len())
        .filter(|statement_index| {
            !waits[*statement_index]
                && Some(flat_statements[*statement_index].loop_ids.len()) == deepest
                && graph.contains_node(*statement_index)
        })
        .collect_vec();
    let follows = |statement_index: usize, other: usize| {
        graph.contains_node(statement_index) && has_path_connecting(&graph, statement_index, other, None)
    };
    let is_needed = |statement_index: usize| {
        work.iter().any(|deep| {
            follows(statement_index, *deep)
                || flat_statements[statement_index].get_common_loops(&flat_statements[*deep]).len() > depth + 1
        })
    };
    Ok((0..flat_statements.len())
        .map(|statement_index| {
            waits[statement_index]
                || !(0..flat_statements.len())
                    .any(|other| !waits[other] && is_needed(other) && follows(statement_index, other))
        })
        .collect())
}

/// Lets a loop that only adds terms in any order start without waiting for the element's first value.
fn use_separate_accumulator(rewriter: &mut ScopRewriter, loop_id: LoopId) -> Result<()> {
    let extent = rewriter.find_loop_body(loop_id);
    let [FlatStatement { statement, loop_ids, .. }] = &rewriter.statements[extent.clone()].to_vec()[..] else {
        return Ok(());
    };
    let (access, outer) = (&statement.target, &loop_ids[..loop_ids.len() - 1]);
    if let Some(reduction) = Reduction::recognize(statement).filter(|other_reduction| {
        other_reduction.is_reorderable && rewriter.scop.is_temporary(access.array) && loop_ids.last() == Some(&loop_id)
    }) {
        let apart = rewriter.scop.add_temporary("early", access.ty, outer);
        let merged = reduction.operator.combine_reorderably(Expr::load(access.clone()), Expr::load(apart.clone()));
        // The two new statements take the free positions just before and just after the loop.
        let timestamp = &statement.timestamp[..statement.timestamp.len() - 2];
        let (position, outer_time) = timestamp.split_last().expect("a loop has a position");
        let make_store = |target: &Access, value: Expr, shift: i64| {
            let mut store = rewriter.make_store(&statement.domain, outer, target, value)?;
            store.statement.timestamp = [outer_time, &[position + shift]].concat().into();
            Result::Ok(store)
        };
        let lines = [
            make_store(&apart, reduction.operator.identity(access.ty), -1)?,
            FlatStatement::new(statement.replace_access(access, &apart), loop_ids.clone()),
            make_store(access, merged, 1)?,
        ];
        rewriter.statements.splice(extent, lines);
    }
    Ok(())
}

/// Blocks the loop of `loop_id`. Returns the statements that have moved ahead, unless the deepest work cannot.
fn block_loop(
    rewriter: &mut ScopRewriter,
    loop_id: LoopId,
    starts: &mut Vec<(LoopId, IndexExpr)>,
) -> Result<Option<Vec<LoopId>>> {
    let extent = rewriter.find_loop_body(loop_id);
    let depth = rewriter.statements[extent.start].loop_ids.iter().take_while(|other_id| **other_id != loop_id).count();
    let deepest = |flat_statements: &[FlatStatement]| flat_statements.iter().map(|flat| flat.loop_ids.len()).max();
    let inner =
        rewriter.statements[extent].iter().flat_map(|flat| flat.loop_ids[depth + 1..].to_vec()).unique().collect_vec();
    let trip_count = rewriter.scop.get_loop(loop_id).get_expected_trip_count();
    let block = Strip::new(rewriter.scop, trip_count, BLOCK);
    let (start, extent, mut code_size) = (block.get_start(), rewriter.find_loop_body(loop_id), Vec::new());
    for flat in &mut rewriter.statements[extent] {
        let loop_ids = [&flat.loop_ids[..depth], &[block.loop_id], &flat.loop_ids[depth..]].concat();
        *flat = FlatStatement::new(
            strip_mine(rewriter.scop, &flat.statement, &block, &loop_id.to_index(), |access| access.uses(loop_id)),
            loop_ids,
        );
    }
    for inner in inner {
        let Some(early) = find_growing_bound(rewriter, inner, loop_id)
            .map(|constraint| constraint.substitute(loop_id, &start).at_least(0))
        else {
            continue;
        };
        let [early, late] = split_index_set(rewriter, inner, &[early.clone(), !early])?[..] else {
            unreachable!("there are two parts")
        };
        late.into_iter().for_each(|late| rewriter.scop.assume_trip_count(late, (BLOCK / 2) as f64));
        early.into_iter().try_for_each(|early| use_separate_accumulator(rewriter, early))?;
        code_size.extend(early);
    }
    let extent = rewriter.find_loop_body(loop_id);
    if code_size.is_empty() || rewriter.statements.len() > MAX_LINES {
        return Ok(None);
    }
    rewriter.scop.assume_trip_count(loop_id, BLOCK as f64);
    let waits = find_cycle_dependents(rewriter, loop_id, depth + 1)?;
    let part = |rewriter: &ScopRewriter, late: bool| {
        rewriter.statements[extent.clone()]
            .iter()
            .zip(&waits)
            .filter(|entry| *entry.1 == late)
            .map(|entry| entry.0.clone())
            .collect_vec()
    };
    let (head, tail) = (part(rewriter, false), part(rewriter, true));
    if tail.is_empty() || deepest(&head) < deepest(&tail) {
        return Ok(None);
    }
    starts.push((loop_id, start));
    let accesses = |flat_statements: &[FlatStatement]| {
        flat_statements
            .iter()
            .flat_map(|flat| flat.statement.collect_accesses())
            .filter(|access| access.uses(loop_id))
            .collect_vec()
    };
    for access in accesses(&head)
        .into_iter()
        .filter(|element| rewriter.scop.is_temporary(element.array) && accesses(&tail).contains(element))
        .unique()
        .collect_vec()
    {
        rewriter.allocate_temporary(&access, starts, BLOCK)?;
    }
    // The head keeps its induction variables, so that its inner loops can be blocked in turn.
    let tail = rewriter.clone_with_fresh_ids(part(rewriter, true), depth + 1);
    let flat_statements = [part(rewriter, false), tail].concat();
    rewriter.statements.splice(extent, flat_statements);
    Ok(Some(code_size))
}

pub fn block_triangular_loops(rewriter: &mut ScopRewriter, model: &CostModel) -> Result<bool> {
    let feeds_inner_loop = |loop_id: LoopId| {
        model.nest.dependences.iter().any(|dependence| {
            let loop_ids = &model.statement_costs[dependence.sink].loop_ids;
            let is_carried = loop_ids.iter().find(|other_id| dependence.has_nonzero_distance(**other_id))
                == Some(&loop_id)
                && loop_ids.last() != Some(&loop_id);
            is_carried && matches!(dependence.kind, DependenceKind::Flow(_)) && !dependence.is_reduction
        })
    };
    let loop_ids = model.statement_costs.iter().flat_map(|statement_cost| statement_cost.loop_ids.clone()).unique();
    let mut pending = loop_ids.filter(|loop_id| feeds_inner_loop(*loop_id)).collect_vec();
    pending.reverse();
    let mut starts = Vec::new();
    while let Some(loop_id) = pending.pop() {
        if rewriter.scop.get_loop(loop_id).get_expected_trip_count() < (4 * BLOCK) as f64
            || rewriter.find_loop_body(loop_id).is_empty()
        {
            continue;
        }
        let saved = (rewriter.statements.clone(), rewriter.scop.clone());
        match block_loop(rewriter, loop_id, &mut starts)? {
            Some(inner_vars) => pending.extend(inner_vars),
            None => (rewriter.statements, *rewriter.scop) = saved,
        }
    }
    rewriter.scop.applied_transforms.push("blocked a triangular recurrence".into());
    Ok(!starts.is_empty())
}
