//! Bounds the scratch space by the data that the nest touches.

use itertools::Itertools;

use crate::algebra::IndexExpr;
use crate::model::{Node, Scop};
use crate::presburger::Solver;
use crate::rejection::Result;

const FREE_SCRATCH_BYTES: i64 = 1 << 20;
const SCRATCH_BYTES_PER_DATA_BYTE: i64 = 4;

/// The bytes that the largest access to each array of `source` covers, in total.
fn compute_footprint(source: &Scop, solver: &Solver) -> Result<IndexExpr> {
    let mut sizes = Vec::new();
    for nested in Node::collect_nested_statements(&source.body) {
        let (domain, accesses) = (&nested.statement.domain, nested.statement.collect_accesses());
        for access in accesses.iter().filter(|access| source.get_array(access.array).is_program_memory()) {
            let loop_ids = nested.get_loop_ids().into_iter().filter(|loop_id| access.uses(*loop_id)).collect_vec();
            let mut bytes = solver.compute_bounding_box_volume(&loop_ids, domain)? * access.ty.bytes();
            // A sliding window touches each element many times.
            if loop_ids.len() > 1
                && access.get_operands().is_empty()
                && let Some((low, high)) = solver.compute_range(&access.offset, domain)?
            {
                bytes = bytes.min_with(high - low + access.ty.bytes());
            }
            sizes.push((access.array, bytes));
        }
    }
    let by_array = sizes.into_iter().sorted().dedup().chunk_by(|entry| entry.0);
    let largest = by_array.into_iter().filter_map(|(_, sizes)| sizes.map(|entry| entry.1).reduce(IndexExpr::max_with));
    Ok(largest.fold(IndexExpr::default(), |total, bytes| total + bytes.max_with(0.into())))
}

/// Makes the guard run the original loop where the scratch space of `scop` would exceed its bound.
pub fn bound_scratch_space(scop: &mut Scop, solver: &Solver, source: &Scop) -> Result<()> {
    if scop.scratch_bytes.as_constant().is_some_and(|bytes| bytes <= FREE_SCRATCH_BYTES) {
        return Ok(());
    }
    let bound = compute_footprint(source, solver)? * SCRATCH_BYTES_PER_DATA_BYTE + FREE_SCRATCH_BYTES;
    scop.add_assumption(scop.scratch_bytes.at_most(bound * scop.chunk_count.clone().max_with(1.into())));
    Ok(())
}
