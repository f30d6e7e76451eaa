//! Chooses how each vector load is made, and which loads prefetch.

use rustc_hash::FxHashMap;

use super::AstNode;
use crate::algebra::{Access, Expr, LoopId};
use crate::cost::{LaneLayout, LoadRequest, LoadStrategy, find_neighbors};
use crate::model::Scop;
use crate::options::{Options, Stage};
use crate::target::{PAGE_BYTES, Target};

const PREFETCH_ITERATIONS: i64 = 16;

#[derive(Clone, Copy)]
pub struct LoadPlan {
    pub unmasked: LoadStrategy,
    pub masked: LoadStrategy,
    /// The distance in bytes.
    pub prefetch: Option<i64>,
}

impl LoadPlan {
    pub const SCALAR: LoadPlan =
        LoadPlan { unmasked: LoadStrategy::Broadcast, masked: LoadStrategy::Broadcast, prefetch: None };
    pub const CONTIGUOUS: LoadPlan =
        LoadPlan { unmasked: LoadStrategy::Contiguous, masked: LoadStrategy::Contiguous, prefetch: None };
}

/// The plan of each load in one node that differs between lanes.
pub type LoadPlans = FxHashMap<Access, LoadPlan>;

pub fn get_lane_layout(access: &Access) -> LaneLayout {
    let has_row_per_lane = access.row.as_ref().is_some_and(|row| row.uses(LoopId::LANE));
    LaneLayout::new(access.offset.get_constant_stride(LoopId::LANE).filter(|_| !has_row_per_lane), access.ty)
}

pub struct LoadPlanner<'a> {
    pub scop: &'a Scop,
    pub target: Target,
    pub options: &'a Options,
}

impl LoadPlanner<'_> {
    fn plan_load(
        &self,
        access: &Access,
        lane_count: i64,
        unconditional_loads: &[Access],
        innermost: Option<LoopId>,
    ) -> LoadPlan {
        let (neighbors, can_splice) =
            (&find_neighbors(access, unconditional_loads), self.options.allows(Stage::Systolize));
        let [unmasked, masked] = [false, true].map(|is_masked| {
            LoadRequest { layout: get_lane_layout(access), ty: access.ty, lane_count, is_masked, neighbors, can_splice }
                .select_strategy(self.target)
        });
        // The processor's own prefetchers do not follow a column from page to page.
        let may_prefetch =
            self.scop.get_array(access.array).is_program_memory() && self.options.allows(Stage::Prefetch);
        let stride = innermost.and_then(|loop_id| access.offset.get_constant_stride(loop_id));
        let prefetch =
            stride.filter(|bytes| may_prefetch && bytes.abs() >= PAGE_BYTES).map(|bytes| bytes * PREFETCH_ITERATIONS);
        LoadPlan { unmasked, masked, prefetch }
    }

    /// Fills in the plans of `trees`, which run inside the loop of `innermost`.
    pub fn plan_loads(&self, trees: &mut [AstNode], innermost: Option<LoopId>) {
        let unconditional = trees.iter().flat_map(|tree| match tree {
            AstNode::Store(store)
                if store.lane_count > 1 && store.statement.domain.is_true() && store.statement.predicate.is_none() =>
            {
                vec![store.statement.value.clone()]
            }
            AstNode::IfAny { tests, .. } => tests.clone(),
            _ => Vec::new(),
        });
        let unconditional: Vec<_> =
            unconditional.flat_map(|expr| expr.strip_guarded_operands().collect_loads()).collect();
        let plan_all = |operands: &[Expr], lane_count: i64| {
            let loads = operands
                .iter()
                .flat_map(Expr::collect_loads)
                .filter(|load| !self.scop.get_array(load.array).is_in_registers());
            let vector_loads = loads.filter(|load| load.uses(LoopId::LANE));
            vector_loads
                .map(|load| (load.clone(), self.plan_load(&load, lane_count, &unconditional, innermost)))
                .collect()
        };
        for tree in trees {
            match tree {
                AstNode::Store(store) => store.load_plans = plan_all(&store.statement.get_operands(), store.lane_count),
                AstNode::IfAny { tests, lanes, body, load_plans } => {
                    *load_plans = plan_all(tests, *lanes);
                    self.plan_loads(body, innermost);
                }
                AstNode::If(_, body) => self.plan_loads(body, innermost),
                AstNode::Replay(replay) => self.plan_loads(&mut replay.body, None),
                AstNode::Loop(ast_loop) => {
                    let parts = ast_loop
                        .main_loops
                        .iter_mut()
                        .map(|main_loop| &mut main_loop.part)
                        .chain(&mut ast_loop.remainder);
                    parts.for_each(|part| self.plan_loads(&mut part.body, Some(ast_loop.loop_id)));
                }
            }
        }
    }
}
