//! Tiles a stencil across its time steps, so that several steps work on data while it is in cache.

use itertools::Itertools;

use super::shift_and_tile::{Sweeps, TileDimension};
use super::{Plan, Refinement};
use crate::algebra::{Access, IndexExpr, LoopId};
use crate::cost::Scaling;
use crate::model::{Loop, LoopSchedule, NestedStatement, Node, Scop, VectorLowering};
use crate::rejection::Result;
use crate::rewrite::{Strip, strip_mine};
use crate::transform::Context;

const MAX_SWEEPS: usize = 8;

/// The steps in a tile, its size in each tiled dimension, and the points in a step from which it is profitable.
fn get_tile_sizes(dimensions: usize) -> (i64, &'static [i64], i64) {
    match dimensions {
        1 => (32, &[1024], 8_000),
        2 => (12, &[8], 100_000),
        _ => (6, &[4, 24], 100_000),
    }
}

/// The subscripts of the first grid that a sweep writes or else reads, without those that pick a buffer.
fn find_grid_subscripts(scop: &Scop, sweeps: &Sweeps, time: LoopId, sweep: usize) -> Option<Vec<IndexExpr>> {
    let stores = sweeps.iter_statements(sweep).map(|nested| nested.statement.target.clone());
    let is_written =
        |access: &Access| sweeps.statements.iter().any(|nested| nested.statement.target.array == access.array);
    let accesses = stores
        .chain(sweeps.iter_statements(sweep).flat_map(|nested| nested.statement.collect_reads()).filter(is_written));
    let spatial =
        |access: Access| access.subscripts.into_iter().filter(|subscript| !subscript.uses(time)).collect_vec();
    accesses.filter(|access| !scop.is_temporary(access.array)).map(spatial).find(|subscripts| !subscripts.is_empty())
}

pub(super) fn tile_time_loop(plan: &Plan, context: &Context) -> Result<Option<Refinement>> {
    let (mut scop, solver, scheduled) = (plan.candidate.scop.clone(), context.solver, &plan.schedule);
    let Ok((index, Node::Loop(loop_header, body))) =
        scheduled.iter().enumerate().filter(|entry| entry.1.is_loop()).exactly_one()
    else {
        return Ok(None);
    };
    let (time, nested_statements) = (loop_header.id, Node::collect_nested_statements(&scop.body));
    let Some(hottest) = nested_statements
        .iter()
        .rev()
        .filter(|nested| !scop.is_temporary(nested.statement.target.array))
        .max_by_key(|nested| nested.loops.len())
        .cloned()
    else {
        return Ok(None);
    };
    let revisits = |nested: &NestedStatement| {
        nested.statement.collect_accesses().iter().all(|access| {
            nested.loops.len() < hottest.loops.len()
                || access.offset.collect_loop_ids().len() < 2 && hottest.loops.len() > 2
                || !access.offset.uses(time)
        })
    };
    let is_vector = Node::collect_nested_statements(body).iter().any(|nested| {
        nested.statement.number == hottest.statement.number
            && nested.statement.lowering == VectorLowering::Widen
            && nested.loops.iter().any(|header| header.schedule.is_vector())
    });
    let is_outermost =
        is_vector && nested_statements.iter().all(|nested| nested.loops.first().is_none_or(|header| header.id == time));
    if loop_header.schedule != LoopSchedule::Sequential
        || body.len() > MAX_SWEEPS
        || !is_outermost
        || plan.has_threads()
        || scop.get_loop(time).get_expected_trip_count() < 4.0
        || !nested_statements.iter().all(revisits)
    {
        return Ok(None);
    }
    let stencil = Sweeps::new(&scop, solver, Some(time), body);
    let grids = (0..body.len()).map(|sweep| find_grid_subscripts(&scop, &stencil, time, sweep)).collect_vec();
    let is_grid =
        |constraints: &&Vec<IndexExpr>| constraints.len() + 1 == hottest.loops.len() && !constraints.is_empty();
    let Some(coordinates) =
        stencil.sweep_indices[hottest.statement.number].and_then(|sweep| grids[sweep].as_ref()).filter(is_grid)
    else {
        return Ok(None);
    };
    let (steps, sizes, minimum) = get_tile_sizes(coordinates.len());
    let is_profitable =
        solver.compute_bounding_box_volume(&hottest.get_loop_ids()[1..], &hottest.statement.domain)?.at_least(minimum)
            & solver.compute_bounding_box_volume(&[time], &hottest.statement.domain)?.at_least(3);
    let is_stencil = stencil.conflicts.iter().any(|dependence| {
        dependence.reads.iter().flatten().any(|read| {
            !scop.is_temporary(read.array)
                && dependence.statements.iter().all(|position| stencil.statements[*position].statement.target != *read)
        })
    });
    let mut tiled = Vec::new();
    for (dimension, size) in sizes.iter().enumerate().filter(|_| is_stencil && !is_profitable.is_false()) {
        let Some(range) = solver.compute_range(&coordinates[dimension], &hottest.statement.domain)? else { break };
        let row = |sweep: usize| grids[sweep].as_ref()?.get(dimension).cloned();
        let Some(positions) = stencil.compute_positions(&row, range)? else { break };
        tiled.push(TileDimension { tile: Strip::new(&mut scop, 100.0 * *size as f64, *size), positions });
    }
    if tiled.is_empty() {
        return Ok(None);
    }
    let period = Strip::new(&mut scop, 100.0 * steps as f64, steps);
    let sweeps = Node::map_statements(&stencil.tile_sweeps(&scop, &tiled), &mut |statement| {
        strip_mine(&scop, statement, &period, &time.to_index(), |access| access.uses(time))
    });
    let loop_ids = [period.loop_id].into_iter().chain(tiled.iter().map(|cut| cut.tile.loop_id)).chain([time]);
    let nest = Node::wrap_in_loops(
        &loop_ids.map(|loop_id| Loop::new(loop_id, LoopSchedule::Sequential)).collect_vec(),
        sweeps,
    );
    scop.applied_transforms.push(format!("tiled across {steps} time steps"));
    let schedule = [&scheduled[..index], &nest, &scheduled[index + 1..]].concat();
    let scaling = Scaling { computation: 1.03, cache_misses: 1.0 / steps as f64 };
    Ok(Some(Refinement { scop, schedule, scaling, effective_if: is_profitable }))
}
