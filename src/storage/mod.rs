//! Decides where values live once the order is invariant: registers, private copies or scratch space.

mod allocate;
mod contract;
mod footprint;
mod operand_packing;
mod predictive_commoning;
mod privatize;
mod promote;
mod scan;

pub use footprint::bound_scratch_space;

use crate::algebra::{Condition, LoopId};
use crate::model::{Loop, LoopSchedule, Node, Scop};
use crate::options::{Options, Stage};
use crate::presburger::Solver;
use crate::rejection::{Reason, Result};

pub fn assign_storage(scop: &mut Scop, solver: &Solver, options: &Options) -> Result<()> {
    allocate::allocate_temporaries(scop, solver)?;
    rewrite_loops(scop, &mut |scop, outer, header, body| {
        privatize::privatize_lanes(scop, solver, outer, header, body)
    })?;
    rewrite_loops(scop, &mut |scop, outer, header, body| Ok(scan::lower_prefix_scans(scop, outer, header, body)))?;
    rewrite_loops(scop, &mut |scop, outer, header, body| {
        operand_packing::pack_operands(scop, solver, outer, header, body)
    })?;
    allocate::allocate_temporaries(scop, solver)?;
    if options.allows(Stage::Promote) {
        rewrite_loops(scop, &mut |scop, outer, header, body| {
            let setup = predictive_commoning::carry_in_registers(scop, solver, outer, header, body)?;
            Ok(LoopSetup { unroll_count: setup.unroll_count.filter(|_| options.allows(Stage::Interleave)), ..setup })
        })?;
        rewrite_loops(scop, &mut |scop, outer, header, body| {
            promote::promote_to_registers(scop, solver, outer, header, body)
        })?;
    }
    // Otherwise each nest does better alone.
    if scop.has_local_allocations() && !contract::contract_local_arrays(scop, solver)? {
        return Err(Reason::Unprofitable.into());
    }
    Ok(())
}

/// The nodes to run before and after a loop.
#[derive(Default)]
struct LoopSetup {
    before: Vec<Node>,
    after: Vec<Node>,
    /// The iterations after which carried values are back in their first registers.
    unroll_count: Option<i64>,
}

type Rewrite<'a> = dyn FnMut(&mut Scop, &[Loop], &Loop, &mut Vec<Node>) -> Result<LoopSetup> + 'a;

/// Visits each loop, outermost first, with the loops around it and its body.
fn rewrite_loops(scop: &mut Scop, rewrite: &mut Rewrite) -> Result<()> {
    fn visit_nodes(scop: &mut Scop, nodes: Vec<Node>, outer: &[Loop], rewrite: &mut Rewrite) -> Result<Vec<Node>> {
        let mut result = Vec::new();
        for node in nodes {
            let Node::Loop(header, mut body) = node else {
                result.push(node);
                continue;
            };
            // No register is shared between threads.
            let LoopSetup { before, after, unroll_count: period } = if header.schedule == LoopSchedule::Threads {
                LoopSetup::default()
            } else {
                rewrite(scop, outer, &header, &mut body)?
            };
            let body = visit_nodes(scop, body, &[outer, std::slice::from_ref(&header)].concat(), rewrite)?;
            result.extend(
                before
                    .into_iter()
                    .chain([Loop { unroll_count: period.or(header.unroll_count), ..header }.with_body(body)])
                    .chain(after),
            );
        }
        Ok(result)
    }
    let body = std::mem::take(&mut scop.body);
    scop.body = visit_nodes(scop, body, &[], rewrite)?;
    Ok(())
}

fn get_loop_ids(loops: &[Loop]) -> Vec<LoopId> {
    loops.iter().map(|header| header.id).collect()
}

/// The values of `kept` for which one of `domains` has a point.
fn project_union<'a>(
    solver: &Solver,
    domains: impl IntoIterator<Item = &'a Condition>,
    kept: &[LoopId],
) -> Result<Condition> {
    solver.project_onto(&Condition::any_of(domains.into_iter().cloned()), kept)
}
