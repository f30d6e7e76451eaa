//! The cost model: the cycles that statements take inside given loops, as LLVM or as Polyfold would compile them.

mod access;
mod cache;
mod capabilities;
mod estimate;
mod latency;
mod memory_strategy;
mod sizes;
mod summary;
mod superword;
mod throughput;

use std::rc::Rc;

pub use capabilities::Capabilities;
pub use estimate::{Estimate, Scaling};
pub use latency::FEW_BINS;
pub use memory_strategy::{LaneLayout, LoadRequest, LoadStrategy, find_neighbors};
pub use sizes::{Sizes, SymbolicTripCount};
pub use summary::{
    AccessCost, LONG_WINDOW, StatementCost, TYPICAL_WINDOW, estimate_scalar_cycles, estimate_trip_counts,
};
pub use throughput::Cycles;

use crate::algebra::{ArrayId, LoopId};
use crate::analysis::AnalyzedScop;
use crate::analysis::dependence::LoopSet;
use crate::model::{LoopSchedule, VectorLowering};
use crate::target::Target;

/// How one statement of a run is compiled.
#[derive(Clone)]
pub struct StatementPlan {
    pub statement: usize,
    pub lowering: VectorLowering,
    /// The indices, in the statement's summary, of the loads that read a packed copy.
    pub packed: Vec<usize>,
    /// Whether it loads a vector that overlaps a recent store without matching it.
    pub has_forwarding_stall: bool,
}

impl StatementPlan {
    pub fn new(statement: usize, lowering: VectorLowering) -> StatementPlan {
        StatementPlan { statement, lowering, packed: Vec::new(), has_forwarding_stall: false }
    }
}

#[derive(Clone)]
pub struct VectorBlock {
    pub loop_id: LoopId,
    pub width: i64,
    pub interleave_count: i64,
    /// Whether it is the remainder of its loop.
    pub is_masked: bool,
    /// Whether it only tests for a new extremum, and runs as scalars where it finds one.
    pub is_speculative: bool,
    pub depth: usize,
    /// The arrays that the loop stores to.
    pub written: Vec<ArrayId>,
    /// The statements whose target the loop reads between two updates.
    pub observed: Vec<usize>,
    pub statements: std::ops::Range<usize>,
}

/// The loops around a run of statements.
#[derive(Clone, Default)]
pub struct LoopContext {
    pub loops: Vec<(LoopId, LoopSchedule)>,
    pub jam: Option<(LoopId, i64)>,
    pub vector: Option<VectorBlock>,
    /// The temporaries that need memory, and the loops for whose iterations they need elements.
    pub spilled: Vec<(ArrayId, LoopSet)>,
}

impl LoopContext {
    pub fn get_spill_dimensions(&self, array: ArrayId) -> Option<LoopSet> {
        self.spilled.iter().find(|entry| entry.0 == array).map(|entry| entry.1)
    }
}

/// Consecutive statements with the same loops.
#[derive(Clone)]
pub struct StatementRun {
    pub steps: Vec<StatementPlan>,
    pub context: LoopContext,
}

pub struct CostModel {
    pub nest: Rc<AnalyzedScop>,
    pub target: Target,
    pub capabilities: Capabilities,
    pub statement_costs: Vec<summary::StatementCost>,
    /// The expected trip count of each loop.
    pub trip_counts: typed_index_collections::TiVec<LoopId, f64>,
    /// For each statement, how many like it the SLP vectorizer packs together.
    pub superword_sizes: Vec<usize>,
    /// For each statement, the recurrences that enter it.
    pub recurrences: Vec<Vec<latency::Recurrence>>,
}

impl CostModel {
    /// `window_width` is the assumed trip count of a sliding window; with `None`, every loop of unknown length is long.
    pub fn new(
        nest: Rc<AnalyzedScop>,
        target: Target,
        capabilities: Capabilities,
        window_width: Option<f64>,
    ) -> CostModel {
        let summaries = summary::describe_statements(&nest.statements);
        let trip_count = estimate_trip_counts(&nest.scop, &summaries, window_width);
        let superword_sizes = superword::compute_group_sizes(&nest.scop, &nest.statements);
        let mut model = CostModel {
            superword_sizes,
            nest,
            target,
            capabilities,
            statement_costs: summaries,
            trip_counts: trip_count,
            recurrences: Vec::new(),
        };
        model.recurrences =
            (0..model.statement_costs.len()).map(|statement| model.find_recurrences(statement)).collect();
        model
    }

    pub fn get_trip_count(&self, loop_id: LoopId) -> f64 {
        self.trip_counts[loop_id]
    }
}
