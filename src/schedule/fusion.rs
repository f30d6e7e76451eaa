//! Fuses producers with their consumers, so that only a few rows between them are live at once.

use itertools::Itertools;

use super::shift_and_tile::{Sweeps, TileDimension};
use super::{Plan, Refinement};
use crate::algebra::{Access, Condition, IndexExpr};
use crate::cost::Scaling;
use crate::model::{LINE_TILE, Loop, LoopSchedule, NestedStatement, Node, Scop};
use crate::options::Stage;
use crate::presburger::Solver;
use crate::rejection::Result;
use crate::rewrite::Strip;
use crate::transform::Context;

const MAX_SWEEPS: usize = 12;
const MIN_ROWS: u64 = 4;
/// A smaller array stays in the cache anyway.
const MIN_CONTRACTED_BYTES: i64 = 1 << 19;

/// `scheduled` with its nests interleaved, tile by tile.
fn fuse_nests(scop: &mut Scop, solver: &Solver, scheduled: &[Node]) -> Result<Option<Vec<Node>>> {
    let sweeps = Sweeps::new(scop, solver, None, scheduled);
    // The deepest statement that touches a local array, and its element, the one that it stores if it can be.
    let anchor = |sweep: usize| -> Option<(&NestedStatement, Access)> {
        let accesses = sweeps
            .iter_statements(sweep)
            .flat_map(|nested| nested.statement.collect_accesses().into_iter().map(move |access| (nested, access)));
        accesses
            .filter(|entry| scop.get_array(entry.1.array).is_local_allocation)
            .max_by_key(|entry| entry.0.loops.len())
    };
    let anchors = (0..scheduled.len()).map(anchor).collect_vec();
    let moving = anchors.iter().flatten().filter(|entry| !entry.1.subscripts[0].is_invariant()).collect_vec();
    let Some((hottest, element)) = moving
        .iter()
        .max_by_key(|entry| entry.0.loops.len())
        .filter(|_| moving.len() > 1 && scheduled.len() <= MAX_SWEEPS)
    else {
        return Ok(None);
    };
    let is_falling = element.subscripts[0]
        .collect_loop_ids()
        .first()
        .and_then(|loop_id| element.subscripts[0].get_constant_stride(*loop_id))
        .is_some_and(|step| step < 0);
    let position = |access: &Access| &access.subscripts[0] * if is_falling { -1 } else { 1 };
    let row = |sweep: usize| anchors[sweep].as_ref().map(|entry| position(&entry.1));

    let mut block = 1;
    for (nodes, row) in scheduled
        .chunks(1)
        .enumerate()
        .filter_map(|(sweep, nodes)| Some((nodes, row(sweep).filter(|row| !row.is_invariant())?)))
    {
        let follows = |index: &IndexExpr| index.collect_loop_ids().iter().any(|loop_id| row.uses(*loop_id));
        let across = Node::collect_loops(nodes).into_iter().filter(|header| row.uses(header.id));
        block = across.fold(block, |block, header| num_integer::lcm(block, header.schedule.step_size()));
        // An operand that the schedule keeps in cache for all rows would be fetched again for each tile.
        let is_refetched = |nested: &NestedStatement| {
            nested.loops.first().is_some_and(|outermost| !row.uses(outermost.id))
                && nested
                    .statement
                    .collect_reads()
                    .iter()
                    .any(|read| read.offset.collect_loop_ids().len() > 1 && !follows(&read.offset))
        };
        if Node::collect_nested_statements(nodes).iter().any(is_refetched) {
            return Ok(None);
        }
    }
    let Some(range) = solver.compute_range(&position(element), &hottest.statement.domain)? else { return Ok(None) };
    let Some(positions) = sweeps.compute_positions(&row, range)? else { return Ok(None) };
    let size = if element.subscripts.len() == 1 { LINE_TILE } else { MIN_ROWS.next_multiple_of(block as u64) as i64 };
    let tile = Strip::new(scop, 100.0 * size as f64, size);
    scop.applied_transforms.push("fused producers with their consumers".into());
    Ok(Some(vec![
        Loop::new(tile.loop_id, LoopSchedule::Sequential)
            .with_body(sweeps.tile_sweeps(scop, &[TileDimension { tile, positions }])),
    ]))
}

/// The plan with its local arrays contracted, which the storage stage does once their users are fused.
pub(super) fn fuse_and_contract(plan: &Plan, context: &Context) -> Result<Option<Refinement>> {
    let (mut scop, mut is_large) = (plan.candidate.scop.clone(), Vec::new());
    for store in Node::collect_statements(&scop.body)
        .iter()
        .filter(|store| scop.get_array(store.target.array).is_local_allocation)
    {
        let element_count =
            context.solver.compute_bounding_box_volume(&store.target.offset.collect_loop_ids(), &store.domain)?;
        is_large.push(element_count.at_least(MIN_CONTRACTED_BYTES / store.target.ty.bytes()));
    }
    if is_large.is_empty() {
        return Ok(None);
    }
    let may_fuse = context.options.allows(Stage::Fuse) && !plan.has_threads();
    let fused = if may_fuse { fuse_nests(&mut scop, context.solver, &plan.schedule)? } else { None };
    let (schedule, scaling) =
        (fused.unwrap_or_else(|| plan.schedule.clone()), Scaling { computation: 1.0, cache_misses: 0.2 });
    Ok(Some(Refinement { scop, schedule, scaling, effective_if: Condition::any_of(is_large) }))
}
