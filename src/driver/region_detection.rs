//! Finds the largest parts of a function that can be modeled.

use itertools::Itertools;

use super::run_stage;
use crate::budget::{FUNCTION_BUDGET, NEST_BUDGET, get_remaining_budget, run_with_budget};
use crate::canonicalize::{StoreSinking, canonicalize};
use crate::lift::{self, LiveIns, LocalAllocations, Region, RegionBounds};
use crate::llvm::{Block, Cfg, LoopMetadata, NaturalLoopId, Value};
use crate::llvm::{Host, Remark};
use crate::model::Scop;
use crate::options::{Options, Stage};
use crate::presburger::Solver;
use crate::rejection::{Reason, Rejection, Result};

/// A nest and its model.
pub struct Nest<'a> {
    pub region: &'a Region,
    pub inputs: &'a LiveIns,
    pub solver: &'a Solver,
    /// Before canonicalization.
    pub lifted: Scop,
    pub scop: Scop,
    /// With the stages off that its pragmas forbid.
    pub options: Options,
}

/// Says whether it has changed the function.
type Visit<'a> = dyn FnMut(Nest) -> Result<bool> + 'a;

fn is_excluded(hints: &LoopMetadata) -> bool {
    [LoopMetadata::DONE, "llvm.loop.disable_nonforced", "llvm.loop.isvectorized"]
        .iter()
        .any(|name| hints.get_property(name).is_some())
        || hints.get_property("llvm.loop.vectorize.width") == Some(1)
        || hints.get_property("llvm.loop.vectorize.enable") == Some(0)
}

fn has_hint(cfg: &Cfg, loop_id: NaturalLoopId, test: impl Fn(&LoopMetadata) -> bool) -> bool {
    cfg[loop_id].latches.iter().any(|latch| test(&LoopMetadata::from_latch(*latch)))
}

/// The stages that the pragmas on a loop switch off.
fn get_disabled_stages(cfg: &Cfg, loop_id: NaturalLoopId) -> Vec<Stage> {
    let has = |natural_loop: NaturalLoopId, name: &str, value: u64| {
        has_hint(cfg, natural_loop, |hints| hints.get_property(name) == Some(value))
    };
    // At `-O1` and with `-fno-unroll-loops`, clang marks every loop. That says nothing of this one.
    let is_rolled = |natural_loop: NaturalLoopId| has(natural_loop, "llvm.loop.unroll.disable", 1);
    let stays_rolled = is_rolled(loop_id) && (cfg.loops().count() == 1 || !cfg.loops().all(is_rolled));
    let stays_whole = has(loop_id, "llvm.loop.distribute.enable", 0);
    let stages = [
        (Stage::Jam, stays_rolled || has(loop_id, "llvm.loop.unroll_and_jam.disable", 1)),
        (Stage::Interleave, stays_rolled || has(loop_id, "llvm.loop.interleave.count", 1)),
        (Stage::Reorder, stays_whole),
        (Stage::Skew, stays_whole),
    ];
    stages.into_iter().filter(|entry| entry.1).map(|entry| entry.0).collect()
}

/// Models `extent` and offers it to `visit`.
fn lift_and_visit_region(
    host: &Host,
    options: &Options,
    cfg: &Cfg,
    extent: RegionBounds,

    live_ins: &mut LiveIns,
    visit: &mut Visit,
) -> Result<bool> {
    // Each attempt leaves some of the function's budget to the inner loops and the later nests.
    run_with_budget(NEST_BUDGET.min(get_remaining_budget() / 3 * 2), || {
        let loops = extent.blocks.iter().filter_map(|block| cfg.get_loop_with_header(*block)).collect_vec();
        if loops.iter().any(|loop_id| has_hint(cfg, *loop_id, is_excluded)) {
            return Err(Reason::Excluded.into());
        }
        let region = Region::new(host, cfg, extent, live_ins)?;
        let solver = Solver::new()?;
        options.inject_fault("lift")?;
        let lifted = lift::lift_region(host, &region, &solver, live_ins)?;
        let mut scop = lifted.clone();
        run_stage("canonicalize", &mut scop, options, |scop| canonicalize(scop, &solver, StoreSinking::All))?;
        let mut options = options.clone();
        options.disabled.extend(loops.into_iter().flat_map(|loop_id| get_disabled_stages(cfg, loop_id)));
        visit(Nest { region: &region, inputs: live_ins, solver: &solver, lifted, scop, options })
    })
}

/// Offers `visit` all the nests that use a local array as one. Where it rejects, they still get their turns alone.
fn for_each_local_array(host: &Host, options: &Options, cfg: &mut Cfg, visit: &mut Visit) -> bool {
    if !options.allows(Stage::Contract) || host.may_resume() {
        return false;
    }
    let (mut pending, mut changed) = (LocalAllocations::find_all(host, cfg), false);
    while let Some(locals) = pending.pop() {
        let Some((first, after)) = locals.find_boundaries(cfg) else { continue };
        let cuts = [first].into_iter().chain(after).map(Block::split_before).collect_vec();
        host.invalidate_analyses();
        let split = Cfg::from_function(host.function);
        match lift_and_visit_region(
            host,
            options,
            &split,
            locals.get_region_bounds(&split, cuts[0]),
            &mut LiveIns::default(),
            visit,
        ) {
            Ok(true) => {
                (*cfg, changed) = (Cfg::from_function(host.function), true);
                // The new code may have added uses.
                let is_pending = |allocations: &LocalAllocations| {
                    pending.iter().any(|other_allocations| other_allocations.objects == allocations.objects)
                };
                pending = LocalAllocations::find_all(host, cfg).into_iter().filter(is_pending).collect();
            }
            result => {
                let is_over_limit =
                    |rejection: &Rejection| matches!(rejection.reason, Reason::Budget | Reason::TooLarge(_));
                let has_met_limit = result.as_ref().is_err_and(is_over_limit);
                if let Err(rejection) = result {
                    let kind =
                        if matches!(rejection.reason, Reason::Internal(_)) { Remark::Missed } else { Remark::Analysis };
                    host.emit_remark(kind, first, &format!("local array not shrunk: {}", rejection.reason));
                }
                cuts.into_iter().rev().for_each(Block::merge_into_predecessor);
                if has_met_limit {
                    // The other arrays whose regions start here would meet it too.
                    pending
                        .retain(|other| other.find_boundaries(cfg).is_none_or(|ends| ends.0.block() != first.block()));
                }
            }
        }
        host.invalidate_analyses();
    }
    changed
}

/// Offers `visit` each nest, outermost first, and the nests inside one that is rejected. Returns whether it has changed
/// the function.
pub fn for_each_nest(host: &Host, options: &Options, visit: &mut Visit) -> bool {
    // After an internal error nothing is known about the function.
    host.function.may_loop()
        && run_with_budget(FUNCTION_BUDGET, || Ok(visit_nests(host, options, visit))).unwrap_or(true)
}

fn visit_nests(host: &Host, options: &Options, visit: &mut Visit) -> bool {
    let mut cfg = Cfg::from_function(host.function);
    let visit_local_arrays = || Ok(for_each_local_array(host, options, &mut cfg, visit));
    let mut changed = run_with_budget(FUNCTION_BUDGET / 2, visit_local_arrays).unwrap_or(true);
    let headers = |cfg: &Cfg, parent: Option<NaturalLoopId>| -> Vec<Block> {
        cfg.get_subloops(parent).into_iter().rev().map(|loop_id| cfg[loop_id].header).collect()
    };
    let mut pending = headers(&cfg, None);
    while let Some(header) = pending.pop() {
        let is_new =
            |root: &NaturalLoopId| !has_hint(&cfg, *root, |hints| hints.get_property(LoopMetadata::DONE).is_some());
        let Some(root) = cfg.get_loop_with_header(header).filter(is_new) else { continue };
        let (mut live_ins, inner, mut is_exact) = (LiveIns::default(), headers(&cfg, Some(root)), true);

        let result = RegionBounds::from_loop(&cfg, root).ok_or(Reason::ControlFlow.into()).and_then(|extent| {
            lift_and_visit_region(host, options, &cfg, extent, &mut live_ins, &mut |nest| {
                is_exact = nest.scop.may_alias.is_empty();
                visit(nest)
            })
        });
        match result {
            Ok(false) => {}
            Ok(true) => {
                host.invalidate_analyses();
                (cfg, changed) = (Cfg::from_function(host.function), true);
                pending.extend(inner);
            }
            Err(rejection) => {
                host.emit_remark(
                    Remark::Missed,
                    cfg.get_location(root),
                    &format!("loop not optimized: {}", rejection.reason),
                );
                if let Some(cause) =
                    rejection.cause.map(|id| live_ins.get_value(id)).filter(|cause: &Value| cause.get_line().is_some())
                {
                    host.emit_remark(Remark::Analysis, cause, &format!("the cause is here: {}", rejection.reason));
                }

                // The search has already costed every inner loop, unless one alone can prove more arrays disjoint.
                if rejection.reason != Reason::Unprofitable || !is_exact {
                    pending.extend(inner);
                }
            }
        }
    }
    changed
}
