//! Turns a loop nest into a [`Scop`], with a guard for whatever the model takes for granted.

mod aliasing;
mod assume;
mod complex;
mod control;
mod delinearize;
mod extent;
mod floating_point;
mod guard;
mod hoisting;
mod indices;
mod indirect_bounds;
mod jagged_arrays;
mod memory;
mod region;
mod uncollapse;
mod vectorized_fusion;

mod values;
mod variables;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

pub use extent::{LocalAllocations, RegionBounds};
pub use region::Region;
pub use vectorized_fusion::FusionOracle;

use crate::algebra::{Access, ArrayId, Condition, Expr, IndexExpr, InputId, LoopId};
use crate::canonicalize;
use crate::llvm::Host;
use crate::llvm::{Block, Cfg, Edge, NaturalLoopId, Value};
use crate::model::Scop;
use crate::presburger::Solver;
use crate::rejection::{Reason, Rejection, Result};
use crate::scev::ScalarEvolution;

/// The values of the host function that a model or a rejection names.
#[derive(Default)]
pub struct LiveIns(IndexSet<Value>);

impl LiveIns {
    pub fn get_or_insert(&mut self, value: Value) -> InputId {
        InputId(self.0.insert_full(value).0 as u32)
    }

    pub fn iter(&self) -> impl Iterator<Item = (InputId, Value)> {
        (0..).map(InputId).zip(self.0.iter().copied())
    }

    pub fn get_value(&self, id: InputId) -> Value {
        self.0[id.0 as usize]
    }
}

/// When a block or an edge runs.
#[derive(Clone, Debug)]
struct BlockCondition {
    domain: Condition,
    predicate: Option<Expr>,
}

/// Where a value is used.
#[derive(Clone, Debug)]
struct UseContext {
    scope: Option<NaturalLoopId>,
    condition: BlockCondition,
}

struct Lifter<'a> {
    host: &'a Host,
    region: &'a Region,
    cfg: &'a Cfg,
    solver: &'a Solver,
    live_ins: &'a mut LiveIns,
    evolution: ScalarEvolution<'a>,
    scop: Scop,
    loop_ids: FxHashMap<NaturalLoopId, LoopId>,
    blocks: FxHashMap<Block, BlockCondition>,
    edges: FxHashMap<Edge, BlockCondition>,
    /// The parameter of each value that is invariant in the region.
    params: FxHashMap<Value, IndexExpr>,
    /// The parameters that stand for products and divisions of other parameters.
    derived: IndexMap<IndexExpr, IndexExpr>,
    /// What each instruction met so far computes, inside its own loop.
    exprs: FxHashMap<Value, Expr>,
    /// The halves of each pair of floats that has been loaded or multiplied.
    parts: FxHashMap<Value, Vec<Expr>>,
    /// What a value was in the last iteration of a loop.
    last_values: FxHashMap<(Value, NaturalLoopId), Expr>,
    /// The variable through which each phi receives its value.
    variables: FxHashMap<Value, Access>,
    bases: IndexMap<Value, ArrayId>,
    origins: IndexMap<ArrayId, memory::Origin>,
    /// The elements that the guard loads.
    hoisted: Vec<(Access, Value)>,
    /// The elements that the guard loads for each row, with the domain of the check that reads them.
    inspected_accesses: Vec<(Access, Condition)>,
    /// The tables of rows that the source reads under a predicate on data, and so the guard must not read.
    predicated_pointer_arrays: Vec<ArrayId>,
    /// The tables of keys that the guard scans.
    scanned: Vec<ArrayId>,
    guard: guard::GuardBuilder,
    /// The guard's conditions that the solver may assume only once the control flow has been lifted.
    withheld_facts: Vec<Condition>,
    /// The pointers whose tables are being looked for.
    traced: Vec<Value>,
    depth: u32,
}

impl Lifter<'_> {
    fn reject_at(&mut self, reason: Reason, instruction: Value) -> Rejection {
        reason.with_cause(self.live_ins.get_or_insert(instruction))
    }

    fn get_use_context(&self, block: Block) -> UseContext {
        UseContext { scope: self.cfg.get_loop_for(block), condition: self.blocks[&block].clone() }
    }
}

impl UseContext {
    const OUTSIDE: UseContext =
        UseContext { scope: None, condition: BlockCondition { domain: Condition::TRUE, predicate: None } };
}

pub fn lift_region(host: &Host, region: &Region, solver: &Solver, live_ins: &mut LiveIns) -> Result<Scop> {
    let mut lifter = Lifter {
        host,
        region,
        cfg: &region.cfg,
        solver,
        live_ins,
        evolution: ScalarEvolution::new(&region.cfg, Some(&region.predicates)),
        scop: Scop::default(),
        loop_ids: Default::default(),
        blocks: Default::default(),
        edges: Default::default(),
        params: Default::default(),
        derived: Default::default(),
        exprs: Default::default(),
        last_values: Default::default(),
        variables: Default::default(),
        bases: Default::default(),
        origins: Default::default(),
        hoisted: Vec::new(),
        inspected_accesses: Vec::new(),
        predicated_pointer_arrays: Vec::new(),
        scanned: Vec::new(),
        parts: Default::default(),
        guard: Default::default(),
        withheld_facts: Vec::new(),
        traced: Vec::new(),
        depth: 0,
    };
    lifter.scop.body = lifter.lift_region_body()?;
    lifter.finish_control_flow();
    canonicalize::remove_dead_statements(&mut lifter.scop);
    lifter.uncollapse_loops()?;
    lifter.delinearize_accesses()?;
    lifter.require_disjoint_arrays()?;
    let mut scop = lifter.scop;
    scop.guard = lifter.guard.finish(&scop, &region.cfg)?;
    // A local array may move, so it must not go by a second name.
    if scop.may_alias.iter().any(|pair| [pair.0, pair.1].iter().any(|array| scop.get_array(*array).is_local_allocation))
    {
        return Err(Reason::UnknownBase.into());
    }
    Ok(scop)
}
