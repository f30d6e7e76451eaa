//! Chooses among the candidates, and gives the best an order: its loops, vectors, tiles and threads.

mod cache_blocking;
mod fusion;
pub mod import;
mod lanes;
mod planner;
mod profitability;
mod search;
mod shift_and_tile;
mod short_trip_versioning;
#[cfg(test)]
mod tests;
mod thread_privatization;
mod threads;
mod threshold;
mod time_tiling;
mod verify;

pub use planner::select_best_plan;
pub use profitability::Baseline;
pub use threads::create_chunks;
pub use threshold::require_enough_work;
pub use verify::verify_plan;

use crate::algebra::Condition;
use crate::cost::{Estimate, Scaling};
use crate::model::{Node, Scop};
use crate::transform::Candidate;

/// A candidate with its schedule: what is costed, verified and emitted.
#[derive(Clone)]
pub struct Plan {
    pub candidate: Candidate,
    pub schedule: Vec<Node>,
    /// How many copies of the nest the schedule holds, each for its own sizes. The estimate is that of the first.
    pub version_count: usize,
    estimate: Estimate,
    /// The extents at which it was judged.
    lengths: Vec<i64>,
    /// Its cycles divided by those of the original, at those extents.
    cost_ratio: f64,
    /// The ratio up to which it counts as profitable. The surer the gain, the closer this is to one.
    max_cost_ratio: f64,
}

/// A change to a finished schedule, which the cost model judges at the sizes at which it takes effect.
struct Refinement {
    scop: Scop,
    schedule: Vec<Node>,
    scaling: Scaling,
    effective_if: Condition,
}

impl Plan {
    fn is_profitable(&self) -> bool {
        self.cost_ratio <= self.max_cost_ratio
    }
    /// The most machine code that the fast path may take. A plan that is expected to gain tenfold earns more.
    pub fn get_code_size_limit(&self) -> usize {
        if self.cost_ratio <= 0.1 { 48 << 10 } else { 32 << 10 }
    }
    /// Tiles around such a loop would leave too little work to share.
    fn has_threads(&self) -> bool {
        Node::collect_loops(&self.schedule).iter().any(|header| header.is_concurrent())
    }
    /// The model in the order of the schedule.
    pub fn to_scheduled_scop(&self) -> Scop {
        Scop { body: self.schedule.clone(), ..self.candidate.scop.clone() }
    }
}
