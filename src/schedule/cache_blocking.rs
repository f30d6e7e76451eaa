//! Cuts the rows of a product into panels, so that each vector block finds them in the cache.

use super::{Plan, Refinement};
use crate::algebra::Access;
use crate::algebra::Condition;
use crate::cost::Scaling;
use crate::model::{Loop, LoopSchedule, Node, Parallelism, Scop};
use crate::presburger::Solver;
use crate::rejection::Result;
use crate::rewrite::{Strip, strip_mine};
use crate::transform::Context;

/// A multiple of every jam. Packing the other operand again for each panel costs about 3%.
const ROWS: i64 = 480;

fn block_nest(scop: &mut Scop, solver: &Solver, node: &Node) -> Result<Option<Node>> {
    let Node::Loop(lanes, body) = node else { return Ok(None) };
    // Only a block leaves all its dependences to `rows`, so that the panels may move outside it.
    let ([Node::Loop(rows, inner)], true) = (&body[..], lanes.schedule.is_vector()) else { return Ok(None) };
    let is_streamed =
        |read: &Access| read.uses(rows.id) && !read.uses(lanes.id) && read.offset.collect_loop_ids().len() > 1;
    let statements = Node::collect_statements(inner);
    let Some(product) = statements
        .iter()
        .find(|statement| !statement.packed_loads.is_empty() && statement.collect_reads().iter().any(is_streamed))
    else {
        return Ok(None);
    };
    let is_tall = solver.may_span(&product.domain, rows.id, 3 * ROWS)?;
    if !is_tall || rows.parallelism != Parallelism::Parallel {
        return Ok(None);
    }
    let panel = Strip::new(scop, 4.0 * ROWS as f64, ROWS);
    let nest = Node::map_statements(std::slice::from_ref(node), &mut |statement| {
        strip_mine(scop, statement, &panel, &rows.id.to_index(), |access| {
            access.uses(rows.id) && scop.is_local_to(inner, access.array)
        })
    });
    Ok(Some(
        Loop { parallelism: Parallelism::Parallel, ..Loop::new(panel.loop_id, LoopSchedule::Sequential) }
            .with_body(nest),
    ))
}

pub(super) fn block_rows(plan: &Plan, context: &Context) -> Result<Option<Refinement>> {
    let (mut scop, mut schedule, mut has_changed) = (plan.candidate.scop.clone(), Vec::new(), false);
    for node in &plan.schedule {
        let blocked = block_nest(&mut scop, context.solver, node)?;
        has_changed |= blocked.is_some();
        schedule.push(blocked.unwrap_or_else(|| node.clone()));
    }
    scop.applied_transforms.push(format!("blocked {ROWS} rows for the cache"));
    let scaling = Scaling { computation: 1.0, cache_misses: 0.9 };
    Ok(has_changed.then_some(Refinement { scop, schedule, scaling, effective_if: Condition::TRUE }))
}
