//! Estimates the cycles that a nest loses to cache misses.

use crate::algebra::LoopId;

/// Capacity in bytes, and the cycles for each byte that misses.
const CACHES: [(f64, f64); 2] = [(32e3, 1.0 / 40.0), (600e3, 1.0 / 12.0)];
const LINE: f64 = 64.0;
/// How many sequential streams the prefetchers follow.
const STREAMS: f64 = 24.0;

#[derive(Clone, Copy)]
pub struct LoopLevel {
    pub loop_id: LoopId,
    pub trip_count: f64,
    pub step_size: f64,
}

impl LoopLevel {
    pub fn count_iterations(&self) -> f64 {
        (self.trip_count / self.step_size).ceil()
    }
}

/// The accesses to one array that move alike.
#[derive(PartialEq)]
pub struct Stream {
    pub bytes: f64,
    /// The depth of each loop that moves it, with the stride, smallest stride first.
    pub strides: Vec<(usize, f64)>,
    pub is_written: bool,
}

impl Stream {
    /// How many separate pieces of what length the loops from `depth` inward touch.
    fn compute_shape(&self, levels: &[LoopLevel], depth: usize) -> (f64, f64) {
        let (mut pieces, mut length, mut rows, mut previous) = (1.0, self.bytes, 1.0, 0.0);
        for &(index, stride) in &self.strides {
            let extent = if index >= depth { levels[index].trip_count } else { levels[index].step_size };
            if stride <= length.max(LINE) {
                length += stride * (extent - 1.0);
            } else if stride == previous {
                rows += extent - 1.0;
            } else {
                (pieces, rows, previous) = (pieces * rows, extent, stride);
            }
        }
        (pieces * rows, length.max(LINE))
    }

    fn compute_footprint(&self, levels: &[LoopLevel], depth: usize) -> f64 {
        let (pieces, length) = self.compute_shape(levels, depth);
        pieces * length
    }

    /// The factor on the cost of a miss for a stream of many short segments.
    fn compute_scatter_penalty(&self, levels: &[LoopLevel]) -> f64 {
        let shapes = (0..=levels.len()).rev().map(|depth| self.compute_shape(levels, depth));
        shapes
            .into_iter()
            .find(|(pieces, length)| pieces * length > 8e3)
            .filter(|shape| shape.0 > STREAMS)
            .map_or(1.0, |shape| 1.0 + 320.0 / shape.1)
    }
}

pub fn estimate_miss_cycles(streams: &[Stream], levels: &[LoopLevel]) -> f64 {
    let fits = |depth: usize, capacity: f64| {
        streams.iter().map(|stream| stream.compute_footprint(levels, depth)).sum::<f64>() <= capacity
    };
    let per_cache = CACHES.iter().map(|&(capacity, cycles)| {
        // The outermost loop from one of whose iterations to the next the cache keeps everything.
        let depth = (0..levels.len()).find(|depth| fits(depth + 1, capacity)).unwrap_or(levels.len());
        let runs: f64 = levels[..depth].iter().map(LoopLevel::count_iterations).product();
        let missed = streams.iter().map(|stream| {
            stream.compute_footprint(levels, depth)
                * stream.compute_scatter_penalty(levels)
                * if stream.is_written { 1.5 } else { 1.0 }
        });
        runs * cycles * missed.sum::<f64>()
    });
    per_cache.sum()
}
