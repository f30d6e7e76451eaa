//! The cycles that an access takes, and the streams that the accesses of a run form.

use itertools::Itertools;

use super::cache::Stream;
use super::summary::{AccessCost, OperationCost};
use super::{CostModel, LoopContext, StatementPlan, VectorBlock};
use super::{LaneLayout, LoadRequest, LoadStrategy};
use crate::algebra::ArrayId;

/// A store of less than a word, unless it merges with the one before.
const NARROW_STORE: f64 = 4.0;
/// A lookup in one of several tables at a time, which together are taken not to fit in the first cache.
const SEVERAL_TABLES: f64 = 2.0;
/// A load from two cache lines.
const STRADDLING: f64 = 1.1;
/// What a mask adds to a load and to a store at the remainder of a loop, without and with mask registers.
const MASKING: [[f64; 2]; 2] = [[0.5, 12.0], [0.1, 2.0]];
/// A packed copy must be read this often to be profitable.
const MIN_REUSE: f64 = 4.0;

/// `is_jammed` says that the accesses of several rows are interleaved.
pub fn estimate_scalar_access(access_cost: &AccessCost, context: &LoopContext, is_jammed: bool) -> f64 {
    let changes_row =
        access_cost.access.row.as_ref().zip(context.loops.last()).is_some_and(|(row, inner)| row.uses(inner.0));
    match () {
        _ if access_cost.is_store && is_jammed && access_cost.access.ty.bits() < 32 => NARROW_STORE,
        _ if access_cost.is_store => 0.7,
        _ if is_jammed && context.jam.is_some_and(|jam| access_cost.tables.contains(jam.0)) => SEVERAL_TABLES,
        _ if changes_row => 0.8,
        _ => 0.4,
    }
}

impl CostModel {
    pub fn is_memory(&self, access_cost: &AccessCost, context: &LoopContext) -> bool {
        !self.nest.scop.is_temporary(access_cost.access.array)
            || context.get_spill_dimensions(access_cost.access.array).is_some()
    }

    /// [`CostModel::estimate_vector_access`], with the mask of the loop's remainder if it has one.
    pub fn estimate_block_access(&self, access_cost: &AccessCost, vector: &VectorBlock, is_masked: bool) -> f64 {
        let masking = MASKING[usize::from(self.target.has_mask_registers())][usize::from(access_cost.is_store)];
        self.estimate_vector_access(access_cost, vector, is_masked || vector.is_masked)
            + if vector.is_masked { masking } else { 0.0 }
    }

    /// Whether copying what a load reads for each vector block is legal and profitable.
    pub fn should_pack(&self, operation: &OperationCost, context: &LoopContext) -> bool {
        let (Some(access_cost), Some(vector)) = (&operation.memory, &context.vector) else { return false };
        let (access, inner) = (&access_cost.access, &context.loops[vector.depth + 1..]);
        let reuse: f64 = inner
            .iter()
            .filter(|level| !operation.loop_ids.contains(level.0))
            .map(|level| self.get_trip_count(level.0) / level.1.step_size() as f64)
            .product();
        let is_strided = access_cost.get_stride(vector.loop_id) != Some(access.ty.bytes());
        let jumps = inner.iter().any(|level| {
            access_cost.get_stride(level.0).is_some_and(|stride| stride.abs() > 512)
                && self.get_trip_count(level.0) > 32.0
        });
        let is_fetched_once = inner.iter().any(|level| operation.loop_ids.contains(level.0));
        let slides = access_cost.strides.iter().map(|entry| entry.1.map(i64::abs)).duplicates().next().is_some();
        // The copy would hold an element once for each pair of iterations that reads it.
        let inner_strides =
            inner.iter().filter_map(|level| access_cost.get_stride(level.0)).filter(|stride| *stride != 0);
        let repeats_elements = !inner_strides.map(i64::abs).all_unique();
        operation.loop_ids.contains(vector.loop_id)
            && is_fetched_once
            && reuse >= MIN_REUSE
            && (is_strided || jumps && !slides)
            && !repeats_elements
            && self.capabilities.can_pack
            && !self.nest.scop.is_temporary(access.array)
            && !access.offset.depends_on_data()
            && !vector.written.iter().any(|array| self.nest.scop.may_overlap(*array, access.array))
    }

    fn select_load_strategy(&self, access_cost: &AccessCost, vector: &VectorBlock, is_masked: bool) -> LoadStrategy {
        let (ty, can_splice) = (access_cost.access.ty, self.capabilities.can_splice_loads);
        let stride = if self.nest.scop.is_temporary(access_cost.access.array) {
            Some(ty.bytes())
        } else {
            access_cost.get_stride(vector.loop_id)
        };
        let layout = LaneLayout::new(stride, ty);
        LoadRequest { layout, ty, lane_count: vector.width, is_masked, neighbors: &access_cost.neighbors, can_splice }
            .select_strategy(self.target)
    }

    /// The cycles that one vector access takes from the load or store units.
    fn estimate_vector_access(&self, access_cost: &AccessCost, vector: &VectorBlock, is_masked: bool) -> f64 {
        let (bytes, width) = (access_cost.access.ty.bytes(), vector.width as f64);
        let unit = if access_cost.is_store { 1.0 } else { 0.6 };
        let branches = if is_masked && !self.target.can_mask(access_cost.access.ty.bits()) { 4.0 * width } else { 0.0 };
        let is_interleaved = self.capabilities.can_interleave_accesses
            && (2..=8).any(|factor| access_cost.get_stride(vector.loop_id) == Some(factor * bytes));
        branches
            + match self.select_load_strategy(access_cost, vector, is_masked) {
                LoadStrategy::Contiguous | LoadStrategy::Spliced { .. } => unit,
                // SSE2 has no single shuffle of narrow elements.
                LoadStrategy::Reversed if bytes < 4 && self.target.vector_bits < 256 => unit + 5.0,
                LoadStrategy::Reversed => unit + 0.5,
                _ if is_interleaved => 2.0,
                _ if access_cost.is_store => width * if is_masked { 6.0 } else { 2.0 },
                LoadStrategy::Overlapping { .. } => 2.0 * unit,
                LoadStrategy::Deinterleaved { stride, .. } | LoadStrategy::SparseContiguous { stride } => stride as f64,
                _ => width * if is_masked { 3.0 } else { 1.1 },
            }
    }

    /// The cycles of loads and of shuffles for one of several vectors that overlap in a row.
    pub fn estimate_overlapping_load(&self, access_cost: &AccessCost, vector: &VectorBlock) -> Option<(f64, f64)> {
        let applies = access_cost.get_stride(vector.loop_id) == Some(access_cost.access.ty.bytes())
            && self.target.prefers_splicing(access_cost.access.ty.bits(), vector.width)
            && access_cost.neighbors.iter().any(|distance| (1..=4).contains(&distance.abs()));
        let loaded = match self.select_load_strategy(access_cost, vector, false) {
            LoadStrategy::Spliced { .. } => 0.0,
            // The next vector of the block covers it.
            _ if self.capabilities.can_splice_loads && access_cost.neighbors.last() == Some(&0) => {
                1.0 / vector.interleave_count as f64
            }
            _ => 1.0,
        };
        applies.then_some((loaded * STRADDLING, (1.0 - loaded) * 0.25))
    }

    pub fn collect_streams(&self, steps: &[StatementPlan], context: &LoopContext) -> Vec<Stream> {
        let mut streams: Vec<(ArrayId, Stream)> = Vec::new();
        for step in steps.iter().filter(|step| self.statement_costs[step.statement].execution_frequency == 1.0) {
            for (index, operation) in self.statement_costs[step.statement].operations.iter().enumerate() {
                let Some(access_cost) =
                    operation.memory.as_ref().filter(|memory_cost| self.is_memory(memory_cost, context))
                else {
                    continue;
                };
                let bytes = access_cost.access.ty.bytes() as f64;
                let current = context.get_spill_dimensions(access_cost.access.array).or_else(|| {
                    let vector = context.vector.as_ref().filter(|_| step.packed.contains(&index))?;
                    Some(context.loops[vector.depth..].iter().map(|level| level.0).collect())
                });
                let moving = context.loops.iter().enumerate().filter(|(_, level)| operation.loop_ids.contains(level.0));
                let mut strides = match current {
                    // Our own storage is dense, with the lanes innermost.
                    Some(dimensions) => {
                        let order = moving
                            .rev()
                            .filter(|(_, level)| dimensions.contains(level.0))
                            .sorted_by_key(|(_, level)| !level.1.is_vector());
                        let dense = order.scan(bytes, |stride, (depth, level)| {
                            let extent = if level.1.is_vector() && step.packed.contains(&index) {
                                level.1.step_size() as f64
                            } else {
                                self.get_trip_count(level.0)
                            };
                            Some((depth, std::mem::replace(stride, *stride * extent)))
                        });
                        dense.collect_vec()
                    }
                    None => moving
                        .filter_map(|(depth, level)| {
                            Some((depth, access_cost.get_stride(level.0)?.unsigned_abs() as f64))
                        })
                        .collect_vec(),
                };
                strides.sort_by(|a, b| a.1.total_cmp(&b.1));
                match streams
                    .iter_mut()
                    .find(|(array, stream)| *array == access_cost.access.array && stream.strides == strides)
                {
                    Some((_, stream)) => stream.is_written |= access_cost.is_store,
                    None => streams
                        .push((access_cost.access.array, Stream { bytes, strides, is_written: access_cost.is_store })),
                }
            }
        }
        streams.into_iter().map(|entry| entry.1).collect()
    }
}
