//! Orders the run-time checks so that the guard loads only what the source would.
//!
//! The lifter adds steps in source order. A load that may fault names the source execution that justifies it, and so
//! depends on each assumption that the source relies on before that execution. Loads keep their source order, and every
//! other step runs as soon as its operands are defined. If a prerequisite still follows its load, the region is
//! rejected.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::algebra::{Access, Condition, Expr, Factor, IndexExpr, LoopId, ParamId};
use crate::llvm::{Block, Cfg, NaturalLoopId, Value};
use crate::model::{Check, Scop, Storage};
use crate::rejection::{Reason, Result};

/// The level of the steps that need every assumption of the region.
const LAST_LEVEL: usize = usize::MAX;

/// The conditions under which the source executes a load.
#[derive(Clone)]
pub struct Execution {
    pub block: Block,
    /// The outermost loop that may take its back edge before the load runs.
    pub repeated_loop: Option<NaturalLoopId>,
    /// The stores that may first change a hoisted value which decides whether the load runs, or its address.
    pub clobbering_stores: Vec<Value>,
}

/// A condition on table entries, for each value of `loop_id` in `first..=last`.
pub struct Scan {
    pub loop_id: NaturalLoopId,
    pub induction_variable: LoopId,
    pub first: IndexExpr,
    pub last: IndexExpr,
    pub condition: Condition,
    /// The position in the region of the instruction that relies on `cond`.
    pub position: usize,
    /// Its `repeated_loop` is `None` if the first iteration of each outer loop covers the whole range.
    pub execution: Execution,
}

/// A check that `stores` leave the hoisted `accesses` unchanged.
pub struct Invariance {
    pub stores: Vec<Value>,
    pub accesses: Vec<Access>,
}

enum StepKind {
    Pure(Check),
    /// Permits later steps to read the accesses.
    Load(Vec<Access>, Execution),
    Scan(Scan),
    /// Reads tables wherever the model says that the source does.
    Final(Check),
    LoopEnd(NaturalLoopId),
}

struct Step {
    kind: StepKind,
    /// The block whose control flow relies on it.
    block: Option<Block>,
    invariance: Option<Invariance>,
}

/// One or more steps whose loads may fault.
struct Read<'a> {
    step_indices: Vec<usize>,
    /// The index of the step after which it runs.
    time: usize,
    /// The steps before this index may be its prerequisites.
    deadline: usize,
    execution: Execution,
    /// The scans that it runs together, over their whole range or else for their first iteration.
    scans: Vec<&'a Scan>,
    is_whole_scan: bool,
}

#[derive(Default)]
pub struct GuardBuilder {
    steps: Vec<Step>,
    /// The block that is being lifted.
    pub block: Option<Block>,
}

/// The parameters and accesses that a step evaluates.
#[derive(Default)]
struct Operands {
    params: Vec<ParamId>,
    accesses: Vec<Access>,
}

impl Operands {
    fn add_atom(&mut self, scop: &Scop, factor: &Factor) -> bool {
        match factor {
            Factor::Param(param) => self.params.push(*param),
            Factor::Value(expr) => expr.collect_loads().iter().for_each(|access| self.add_access(scop, access)),
            _ => {}
        }
        false
    }

    fn add_access(&mut self, scop: &Scop, access: &Access) {
        self.accesses.push(access.clone());
        if let Storage::Memory(base) = &scop.get_array(access.array).storage {
            self.add_expr(scop, base);
        }
    }

    fn add_expr(&mut self, scop: &Scop, expr: &Expr) {
        expr.collect_loads().iter().for_each(|access| self.add_access(scop, access));
        expr.any_factor(&mut |factor| self.add_atom(scop, factor));
    }

    fn from_step(scop: &Scop, kind: &StepKind) -> Operands {
        let mut operands = Operands::default();
        match kind {
            StepKind::Pure(Check::Define(_, expr)) => operands.add_expr(scop, expr),
            StepKind::Pure(Check::Assumption(condition)) => {
                _ = condition.any_factor(&mut |factor| operands.add_atom(scop, factor))
            }
            StepKind::Scan(scan) => {
                let range = scan.induction_variable.to_index().between(&scan.first, &scan.last);
                [&scan.condition, &range]
                    .iter()
                    .for_each(|condition| _ = condition.any_factor(&mut |factor| operands.add_atom(scop, factor)));
            }
            _ => {}
        }
        operands
    }
}

impl GuardBuilder {
    fn push(&mut self, kind: StepKind, invariance: Option<Invariance>) {
        self.steps.push(Step { kind, block: self.block, invariance });
    }

    pub fn define(&mut self, param: ParamId, value: Expr) {
        self.push(StepKind::Pure(Check::Define(param, value)), None);
    }

    pub fn require(&mut self, condition: &Condition) {
        for conjunct in condition.get_conjuncts() {
            self.push(StepKind::Pure(Check::Assumption(conjunct.clone())), None);
        }
    }

    pub fn require_invariance(&mut self, condition: Condition, invariance: Invariance) {
        self.push(StepKind::Pure(Check::Assumption(condition)), Some(invariance));
    }

    pub fn permit_load(&mut self, accesses: Vec<Access>, execution: Execution) {
        self.push(StepKind::Load(accesses, execution), None);
    }

    pub fn add_scan(&mut self, scan: Scan, invariance: Option<Invariance>) {
        self.push(StepKind::Scan(scan), invariance);
    }

    pub fn add_final_check(&mut self, check: Check) {
        self.push(StepKind::Final(check), None);
    }

    pub fn end_loop(&mut self, loop_id: NaturalLoopId) {
        self.push(StepKind::LoopEnd(loop_id), None);
    }

    /// Whether `condition` needs a load that the source may first run in a later iteration. Such a fact must not
    /// simplify other assumptions, because they may have to hold before that load.
    pub fn depends_on_deferred_load(&self, scop: &Scop, condition: &Condition) -> bool {
        let levels = self.compute_levels(scop, &|index| match &self.steps[index].kind {
            StepKind::Load(_, execution) => execution.repeated_loop.is_some().into(),
            _ => 0,
        });
        let defining_step = |factor: &Factor| {
            self.steps.iter().position(|step| matches!(&step.kind, StepKind::Pure(check) if check.defines(factor)))
        };
        condition.any_factor(&mut |factor| defining_step(factor).is_some_and(|index| levels[index] > 0))
    }

    pub fn has_deferred_load(&self) -> bool {
        self.steps.iter().any(|step| matches!(&step.kind, StepKind::Load(_, load) if load.repeated_loop.is_some()))
    }

    /// For each step, the greatest level of the loads that it needs. `load_level` gives that of a load step.
    fn compute_levels(&self, scop: &Scop, load_level: &dyn Fn(usize) -> usize) -> Vec<usize> {
        let (mut param_levels, mut access_levels) = (FxHashMap::default(), FxHashMap::default());
        let compute_level = |(index, step): (usize, &Step)| {
            let Operands { params, accesses } = Operands::from_step(scop, &step.kind);
            let levels = params.iter().filter_map(|param| param_levels.get(param));
            let level = levels.chain(accesses.iter().filter_map(|access| access_levels.get(access))).max().copied();
            match &step.kind {
                StepKind::Pure(Check::Define(param, _)) => _ = param_levels.insert(*param, level.unwrap_or(0)),
                StepKind::Load(accesses, _) => accesses
                    .iter()
                    .for_each(|access| _ = access_levels.entry(access.clone()).or_insert(load_level(index))),
                StepKind::Final(check) => {
                    if let Check::IndexRange { ends, .. } = check {
                        param_levels.extend(ends.map(|param| (param, LAST_LEVEL)));
                    }
                    return LAST_LEVEL;
                }
                _ => {}
            }
            level.unwrap_or(0)
        };
        self.steps.iter().enumerate().map(compute_level).collect()
    }

    fn find_loop_end(&self, loop_id: NaturalLoopId) -> usize {
        let end = self.steps.iter().position(|step| matches!(step.kind, StepKind::LoopEnd(ended) if ended == loop_id));
        end.expect("every loop has been lifted")
    }

    /// The reads in the order in which the source first completes them.
    fn collect_reads(&self) -> Result<Vec<Read<'_>>> {
        let (mut reads, mut scans) = (Vec::new(), Vec::new());
        let new_read = |index: usize, execution: &Execution| Read {
            step_indices: vec![index],
            time: index,
            deadline: execution.repeated_loop.map_or(index, |loop_id| self.find_loop_end(loop_id)),
            execution: execution.clone(),
            scans: Vec::new(),
            is_whole_scan: false,
        };
        for (index, step) in self.steps.iter().enumerate() {
            match &step.kind {
                StepKind::Load(_, execution) => reads.push(new_read(index, execution)),
                StepKind::Scan(scan) => scans.push((index, scan)),
                _ => {}
            }
        }
        // The scans of one loop advance together, so that none passes an iteration in which another fails.
        scans.sort_by_key(|(_, scan)| (scan.loop_id, scan.position));
        for group in scans.chunk_by(|a, b| a.1.loop_id == b.1.loop_id) {
            if !group.iter().map(|(_, scan)| (&scan.first, &scan.last)).all_equal() {
                return Err(Reason::UnsafeHoist.into());
            }
            let executions = || group.iter().map(|(_, scan)| &scan.execution);
            let repeated_loop = executions().find_map(|execution| execution.repeated_loop);
            let time = self.find_loop_end(repeated_loop.unwrap_or(group[0].1.loop_id));
            let clobbering_stores = executions().flat_map(|execution| execution.clobbering_stores.clone()).collect();
            reads.push(Read {
                step_indices: group.iter().map(|entry| entry.0).collect(),
                time,
                deadline: time,
                execution: Execution { block: group[0].1.execution.block, repeated_loop, clobbering_stores },
                scans: group.iter().map(|entry| entry.1).collect(),
                is_whole_scan: true,
            });
        }
        // A read inside a scanned loop relies on the first iteration of that scan.
        let times = reads.iter().map(|read| read.time).collect_vec();
        for (index, scan) in scans.into_iter().filter(|(_, scan)| scan.execution.repeated_loop.is_none()) {
            if times.iter().any(|time| (index..self.find_loop_end(scan.loop_id)).contains(time)) {
                reads.push(Read { scans: vec![scan], ..new_read(index, &scan.execution) });
            }
        }
        reads.sort_by_key(|read| read.time);
        Ok(reads)
    }

    /// Whether the source relies on step `index` before it executes `read`.
    fn is_prerequisite(&self, cfg: &Cfg, index: usize, read: &Read) -> bool {
        let step = &self.steps[index];
        if let Some(Invariance { stores, accesses }) = &step.invariance {
            let is_loaded_later = |access: &Access| {
                let is_permit =
                    |step: &Step| matches!(&step.kind, StepKind::Load(loaded, _) if loaded.contains(access));
                self.steps.iter().position(is_permit).is_some_and(|permit_index| permit_index >= read.time)
            };
            return stores.iter().any(|store| read.execution.clobbering_stores.contains(store))
                && !accesses.iter().all(is_loaded_later);
        }
        let follows_load = step.block.is_some_and(|block| cfg.dominates(read.execution.block, block));
        index < read.time || index < read.deadline && !follows_load
    }

    pub fn finish(self, scop: &Scop, cfg: &Cfg) -> Result<Vec<Check>> {
        let reads = self.collect_reads()?;
        // A pure step of level `n` runs after the first `n` reads.
        let find_read = |index: usize, is_whole_scan: bool| {
            reads.iter().position(|read| read.step_indices.contains(&index) && read.is_whole_scan == is_whole_scan)
        };
        let levels = self.compute_levels(scop, &|index| find_read(index, false).map_or(0, |rank| rank + 1));
        for (rank, read) in reads.iter().enumerate() {
            let is_established = |(index, step): (usize, &Step)| match &step.kind {
                _ if read.step_indices.contains(&index) => levels[index] <= rank,
                _ if !self.is_prerequisite(cfg, index, read) => true,
                StepKind::Pure(_) => levels[index] <= rank,
                StepKind::Scan(scan) => {
                    let needs_whole_scan = read.deadline >= self.find_loop_end(scan.loop_id);
                    find_read(index, needs_whole_scan).is_some_and(|scan_rank| scan_rank < rank)
                }
                _ => true,
            };
            if !self.steps.iter().enumerate().all(is_established) {
                return Err(Reason::UnsafeHoist.into());
            }
        }
        // A final check trusts the hoisted values, so using it to prove them invariant would be circular.
        if self.steps.iter().zip(&levels).any(|(step, level)| step.invariance.is_some() && *level == LAST_LEVEL) {
            return Err(Reason::UnsafeHoist.into());
        }

        let scan_checks = reads.iter().enumerate().filter_map(|(rank, read)| {
            let Scan { induction_variable, first, last, .. } = read.scans.first()?;
            let (last, conditions) =
                (if read.is_whole_scan { last } else { first }, read.scans.iter().map(|scan| &scan.condition));
            let conds = conditions.unique().cloned().collect();
            Some((
                rank + 1,
                Check::ForAll {
                    loop_id: *induction_variable,
                    first: first.clone(),
                    last: last.clone(),
                    conditions: conds,
                },
            ))
        });
        let other_checks = self.steps.iter().zip(levels).filter_map(|(step, level)| match &step.kind {
            StepKind::Pure(check) | StepKind::Final(check) => Some((level, check.clone())),
            _ => None,
        });
        let mut checks = Vec::new();
        for (_, check) in scan_checks.chain(other_checks).sorted_by_key(|entry| entry.0) {
            if !checks.contains(&check) {
                checks.push(check);
            }
        }
        Ok(checks)
    }
}
