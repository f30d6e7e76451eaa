//! Estimates the cycles that a run of statements takes inside given loops.

use itertools::Itertools;

use super::access::estimate_scalar_access;
use super::cache::{self, LoopLevel};
use super::summary::TYPICAL_WINDOW;
use super::{CostModel, LoopContext, StatementPlan};

use crate::algebra::Ty;
use crate::model::VectorLowering;

/// The cycles for a branch on a predicate.
const BRANCH: f64 = 0.7;
/// Copies in lock step mix the histories that predict their branches, and LLVM no longer makes selects of them.
const JAMMED_BRANCHES: f64 = 4.0;
/// Accumulators in scratch space suffer from conflicts in the cache that the model does not see.
const SPILLING: f64 = 1.25;
/// A longer body overflows the decoded-instruction cache, and LLVM takes quadratic time over its accesses.
const MANY_ACCESSES: f64 = 400.0;
/// Interchanging the loops of a window turns the long one into a short one.
const SHORT_LOOPS: f64 = 3.0;
/// The share of its statements' cost that remains when a block only evaluates their tests.
const TEST_SHARE: f64 = 0.6;
const MISPREDICTION: f64 = 18.0;
const LOOP_ENTRY: f64 = 6.0;
/// The latency of updating an accumulator that lives on the stack.
const SPILLED_UPDATE: f64 = 12.0;
/// A multiplication and an addition, which partly run on different ports.
const UNFUSED_FACTOR: f64 = 1.5;
const HORIZONTAL_MERGE: f64 = 8.0;
const ISSUE_WIDTH: f64 = 5.0;
const ADDRESS_REGISTERS: f64 = 12.0;

/// An estimate at typical sizes.
#[derive(Clone, Copy, Default)]
pub struct Cycles {
    pub total: f64,
    /// What would remain if no access missed the cache.
    pub in_cache: f64,
}

impl std::ops::AddAssign for Cycles {
    fn add_assign(&mut self, other: Cycles) {
        *self = Cycles { total: self.total + other.total, in_cache: self.in_cache + other.in_cache };
    }
}

impl Cycles {
    /// Sizes are only guessed, so fewer misses do not make up for more work.
    pub fn compute_ratio_to(self, original: Cycles) -> f64 {
        if self.in_cache > original.in_cache * 1.1 {
            self.in_cache / original.in_cache
        } else {
            self.total / original.total
        }
    }
}

/// The use of each kind of unit, in cycles.
#[derive(Default)]
struct PortUsage {
    arithmetic: f64,
    loads: f64,
    stores: f64,
}

impl PortUsage {
    fn compute_cycles(&self) -> f64 {
        let instructions = 2.0 * (self.arithmetic + self.loads) + self.stores + 2.0;
        self.arithmetic.max(self.loads).max(self.stores).max(instructions / ISSUE_WIDTH)
    }
}

/// How a statement's predicate is evaluated in one schedule.
#[derive(Clone, Copy, PartialEq)]
enum Predication {
    /// It has none, or the test stands outside the innermost loop.
    None,
    /// The lanes agree, so each vector of each copy has a branch, and shares nothing with the others.
    UniformBranch,
    PerIteration,
}

impl CostModel {
    fn classify_predicate(&self, step: &StatementPlan, steps: &[StatementPlan], context: &LoopContext) -> Predication {
        let Some(loops) = self.statement_costs[step.statement].predicate_loops else { return Predication::None };
        let get_predicate = |step: &StatementPlan| &self.nest.statements[step.statement].statement.predicate;
        let varies_in_block = context.loops.iter().any(|level| level.1.has_lockstep_block() && loops.contains(level.0));
        let is_hoisted = context.loops.last().is_some_and(|innermost| !loops.contains(innermost.0))
            && (self.capabilities.can_share_branches
                || !varies_in_block && steps.iter().map(get_predicate).all_equal());
        match &context.vector {
            _ if is_hoisted => Predication::None,
            Some(vector) if !loops.contains(vector.loop_id) && step.lowering == VectorLowering::Widen => {
                Predication::UniformBranch
            }
            _ => Predication::PerIteration,
        }
    }
    fn describe_levels(&self, context: &LoopContext) -> Vec<LoopLevel> {
        context
            .loops
            .iter()
            .map(|&(loop_id, schedule)| LoopLevel {
                loop_id,
                trip_count: self.get_trip_count(loop_id),
                step_size: schedule.step_size() as f64,
            })
            .collect()
    }

    /// A block visits the windows of all its lanes or copies, each of which idles outside its own.
    fn compute_band_overhead(&self, steps: &[StatementPlan], levels: &[LoopLevel]) -> f64 {
        let is_band = |outer: &LoopLevel, inner: &LoopLevel| {
            steps
                .iter()
                .all(|step| self.statement_costs[step.statement].bands.contains(&[outer.loop_id, inner.loop_id]))
        };
        let factor = |[outer, inner]: [&LoopLevel; 2]| {
            let widened = 1.0 + (outer.step_size + inner.step_size - 2.0) / TYPICAL_WINDOW;
            if is_band(outer, inner) {
                widened
            } else if is_band(inner, outer) {
                widened * SHORT_LOOPS
            } else {
                1.0
            }
        };
        levels.iter().array_combinations().map(factor).product()
    }

    /// The cycles for the blocks of a search that hold a new extremum. Their number grows with the logarithm of the
    /// row.
    fn estimate_replay_cycles(&self, context: &LoopContext, block: f64, statements: usize) -> f64 {
        let levels = self.describe_levels(context);
        let Some((row, around)) = levels.split_last() else { return 0.0 };
        let rows: f64 = around.iter().map(LoopLevel::count_iterations).product();
        rows * (1.0 + row.count_iterations().ln()) * (MISPREDICTION + block * statements as f64)
    }

    pub fn estimate_run(&self, steps: &[StatementPlan], context: &LoopContext) -> Cycles {
        let Some(vector) = context.vector.as_ref().filter(|vector| vector.is_speculative && vector.width > 1) else {
            return self.compute_run_cycles(steps, context);
        };
        let tests = steps.iter().map(|step| StatementPlan::new(step.statement, VectorLowering::Uniform)).collect_vec();
        let Cycles { total, in_cache } = self.compute_run_cycles(&tests, context);
        let replays =
            self.estimate_replay_cycles(context, (vector.width * vector.interleave_count) as f64, steps.len());
        Cycles { total: TEST_SHARE * total + replays, in_cache: TEST_SHARE * in_cache + replays }
    }

    fn compute_run_cycles(&self, steps: &[StatementPlan], context: &LoopContext) -> Cycles {
        crate::budget::consume_budget(
            steps.iter().map(|step| 100 + 20 * self.statement_costs[step.statement].operations.len()).sum(),
        );
        let levels = self.describe_levels(context);
        let iterations = levels.iter().map(LoopLevel::count_iterations).product::<f64>()
            * self.compute_band_overhead(steps, &levels);
        let entries = iterations / levels.last().map_or(1.0, LoopLevel::count_iterations);
        let (mut usage, mut once) = (PortUsage::default(), PortUsage::default());
        let (mut held, mut reused, mut addresses, mut packing) = (0.0, 0.0f64, 0.0, 0.0);
        let (mut seen, mut scanning, mut branches, mut accesses) = (Vec::new(), 0.0, 0.0, 0.0);
        let mut last_predicate = None;
        for step in steps {
            let statement_cost = &self.statement_costs[step.statement];
            let predicate = &self.nest.statements[step.statement].statement.predicate;
            let predication = self.classify_predicate(step, steps, context);
            let (is_masked, taken) = (predication != Predication::None, statement_cost.taken_probability);
            let lane_count = self.target.vector_bits as usize / statement_cost.bits.next_power_of_two() as usize;
            let is_superword = context.jam.is_none() && context.vector.is_none();
            let packed_count = if is_superword { self.superword_sizes[step.statement].min(lane_count) } else { 1 };
            // The source has one branch for all the statements under a predicate.
            let shares_branch =
                self.capabilities.can_share_branches && last_predicate.replace(predicate) == Some(predicate);
            for (index, operation) in statement_cost.operations.iter().enumerate() {
                if seen.contains(&(operation.id, step.lowering == VectorLowering::Scalarize)) {
                    continue;
                }
                seen.push((operation.id, step.lowering == VectorLowering::Scalarize));
                let is_store = index + 1 == statement_cost.operations.len();
                let is_under_branch = predication == Predication::UniformBranch && operation.is_conditional;
                let copies = context
                    .jam
                    .filter(|jam| is_under_branch || operation.loop_ids.contains(jam.0))
                    .map_or(1.0, |jam| jam.1 as f64);
                let vector = context.vector.as_ref().filter(|vector| {
                    operation.loop_ids.contains(vector.loop_id)
                        || is_under_branch
                        || is_store && step.lowering == VectorLowering::Reduce
                });
                let (width, count) =
                    vector.map_or((1.0, 1.0), |vector| (vector.width as f64, vector.interleave_count as f64));
                let is_vector = vector.is_some() && step.lowering != VectorLowering::Scalarize;
                let times = copies
                    * count
                    * statement_cost.execution_frequency
                    * if is_vector {
                        1.0
                    } else {
                        width * if is_masked && operation.is_conditional { taken } else { 1.0 }
                    }
                    / packed_count as f64;
                let is_hoisted = levels.last().is_some_and(|inner| !operation.loop_ids.contains(inner.loop_id))
                    && !(is_masked
                        && operation.memory.as_ref().is_some_and(|access_cost| {
                            step.lowering != VectorLowering::Reduce || self.is_memory(access_cost, context)
                        }));
                let usage = if is_hoisted { &mut once } else { &mut usage };
                usage.arithmetic += times
                    * if operation.timing.is_fused && !self.target.has_fma { UNFUSED_FACTOR } else { 1.0 }
                    * if is_vector {
                        operation.timing.vector + operation.timing.per_lane * width
                    } else {
                        operation.timing.scalar
                    };
                if is_store && is_masked && !is_vector && !shares_branch {
                    // Each copy has its own branch, even if all of them update one element.
                    let jammed = context.jam.map_or(1.0, |jam| jam.1 as f64);
                    let mixing = if jammed > 1.0 && vector.is_none() { JAMMED_BRANCHES } else { 1.0 };
                    branches += times / copies * jammed / taken * BRANCH * mixing;
                }
                branches += if is_store && is_under_branch { times * BRANCH } else { 0.0 };
                held += f64::from(operation.is_float_live_in && context.jam.is_some() && context.vector.is_some());
                accesses += times * operation.timing.code_size;
                let Some(access_cost) = &operation.memory else { continue };
                let is_accumulator =
                    statement_cost.get_store().memory.as_ref().is_some_and(|store| store.access == access_cost.access);
                // Beside vectors, a scalar pointer or index occupies a general register.
                let is_address = context.vector.is_some() && !is_vector && access_cost.access.ty == Ty::I64;
                held += if is_hoisted && !is_address && (is_store || !is_accumulator) {
                    times * if is_store { 1.0 } else { 0.8 }
                } else {
                    0.0
                };
                if is_store && step.lowering == VectorLowering::Reduce {
                    usage.arithmetic += copies * (count + HORIZONTAL_MERGE);
                }
                if let Some(block) =
                    context.vector.as_ref().filter(|_| is_store && step.lowering == VectorLowering::Scan)
                {
                    scanning += copies * block.interleave_count as f64 * (2.0 + 1.2 * (block.width as f64).log2());
                }
                if !self.is_memory(access_cost, context) {
                    // A lane of a register has to be extracted or inserted.
                    usage.arithmetic += if vector.is_some() && !is_vector { times } else { 0.0 };
                    continue;
                }
                let lanes = vector.filter(|vector| is_vector && operation.loop_ids.contains(vector.loop_id));
                let mut cycles = match lanes {
                    // A test sees the state as it stands, which is the same in all lanes.
                    Some(vector)
                        if step.lowering == VectorLowering::Uniform
                            && access_cost.get_stride(vector.loop_id) == Some(0) =>
                    {
                        0.0
                    }
                    Some(vector)
                        if let Some((loads, shuffles)) =
                            self.estimate_overlapping_load(access_cost, vector).filter(|_| !is_masked) =>
                    {
                        usage.arithmetic += times * shuffles;
                        loads
                    }
                    Some(vector) if vector.width > 1 => self.estimate_block_access(
                        access_cost,
                        vector,
                        operation.is_masked && predication == Predication::PerIteration,
                    ),
                    _ => estimate_scalar_access(access_cost, context, copies > 1.0 && !is_hoisted),
                };
                if let Some(vector) = vector.filter(|_| step.packed.contains(&index)) {
                    let copied = levels
                        .iter()
                        .enumerate()
                        .filter(|(depth, level)| *depth <= vector.depth || operation.loop_ids.contains(level.loop_id));
                    let vectors = copied.map(|(_, level)| level.count_iterations()).product::<f64>() * times;
                    packing += vectors * (cycles + 1.0 + width * access_cost.access.ty.bytes() as f64 / 6.0);
                    cycles = 0.5;
                }
                if !is_store
                    && access_cost.is_carried
                    && context.loops.last().is_some_and(|inner| {
                        statement_cost.loop_ids.last() == Some(&inner.0) && !inner.1.has_lockstep_block()
                    })
                {
                    continue;
                }
                accesses += copies * count * if cycles > 4.0 || !is_vector { width } else { 1.0 };
                // Many rows at once cause conflict misses.
                cycles *= if cycles > 2.0 && !self.capabilities.can_interleave_accesses {
                    1.0 + width * count / 24.0
                } else {
                    1.0
                };
                *if is_store { &mut usage.stores } else { &mut usage.loads } += times * cycles;
                if !is_hoisted {
                    addresses += if is_store { 0.0 } else { copies };
                    reused = reused.max(if context.jam.is_some() && copies == 1.0 && is_vector { count } else { 0.0 });
                }
            }
        }
        // A product that is not fused needs a register of its own.
        let temporary_count = if self.target.has_fma { 1.0 } else { 2.0 };
        let spills = (held + reused + temporary_count - self.target.register_count as f64).max(0.0);
        let spill_latency =
            if spills >= 1.0 && context.jam.is_some() && context.vector.is_some() { SPILLED_UPDATE } else { 0.0 };
        usage.loads += spills + 0.4 * (addresses - ADDRESS_REGISTERS).max(0.0);
        usage.stores += spills;
        usage.arithmetic += 0.3 * spills + scanning + branches;
        let entry = if levels.last().is_some_and(|inner| inner.count_iterations() <= 2.0) { 0.0 } else { LOOP_ENTRY };
        let core = iterations
            * (usage.compute_cycles().max(self.estimate_recurrence_latency(steps, context)).max(spill_latency)
                + self.estimate_store_forwarding_stalls(steps, context))
            + entries * (entry + once.compute_cycles());
        // A single loop gains nothing from reuse, and its data is often in cache already.
        let is_single_loop = self.statement_costs.iter().all(|statement_cost| statement_cost.loop_ids.len() <= 1);
        let memory = cache::estimate_miss_cycles(&self.collect_streams(steps, context), &levels)
            * if is_single_loop { 0.3 } else { 1.0 };
        // Ties go to the smaller code.
        let code_size = 1.0
            + 0.002 * levels.iter().map(|level| level.step_size.log2()).sum::<f64>()
            + (accesses / MANY_ACCESSES).powi(4);
        let spilling = if context.spilled.is_empty() { 1.0 } else { SPILLING };
        Cycles { total: (core.max(memory) + 0.4 * core.min(memory) + packing) * code_size * spilling, in_cache: core }
    }
}
