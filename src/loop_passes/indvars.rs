//! Gives each loop one wide induction variable from zero, and computes the others and their last values from it.

use itertools::Itertools;

use super::{exits_only_at_latch, form, prove, remove_dead_instructions};
use crate::algebra::{IntPredicate, Op, Ty};
use crate::llvm::{Cfg, Function, Kind, NaturalLoopId, Value};
use crate::scev::{Expander, ScalarEvolution, Scev, ScevKind};

/// A larger closed form may cost more than the loop saves.
const MAX_SIZE: usize = 32;

/// Makes the latch leave the loop when `next`, an induction variable's value for the next iteration, reaches `end`.
pub fn replace_exit_test(expander: &mut Expander, cfg: &Cfg, loop_id: NaturalLoopId, next: Value, end: Scev) {
    let latch = cfg[loop_id].latches[0];
    let end = expander.expand_integer(end, latch.terminator());
    expander.builder.position_before(latch.terminator());
    let predicate = if latch.successors()[0] == cfg[loop_id].header { IntPredicate::Ne } else { IntPredicate::Eq };
    latch.set_condition(expander.builder.build_icmp(predicate, next, end));
}

/// The number of iterations as 64 bits, if the latch alone decides it by a constant step.
pub fn compute_trip_count(analysis: &mut ScalarEvolution, loop_id: NaturalLoopId) -> Option<Scev> {
    let count = analysis.compute_backedge_count(loop_id).filter(|_| exits_only_at_latch(analysis.cfg, loop_id))?;
    let arena = &mut analysis.arena;
    let divides_by_step = arena.any_subexpression(
        count,
        &mut |scev| matches!(arena.get_kind(scev), ScevKind::UDiv(_, by) if arena.as_signed(*by).is_none()),
    );
    let wide = arena.resize(count, false, 64);
    (!divides_by_step).then(|| arena.add_constant(wide, 1))
}

fn find_constant_comparisons(cfg: &Cfg) -> Vec<(Value, bool)> {
    let mut analysis = ScalarEvolution::new(cfg, None);
    let in_loops =
        cfg.order.iter().filter(|block| cfg.get_loop_for(**block).is_some()).flat_map(|block| block.instructions());
    let tests = in_loops
        .filter(|value| matches!(value.kind(), Kind::Pure(Op::ICmp(_))) && value.operand(0).int_bits().is_some());
    let results = tests.filter_map(|test| {
        let operands = test.operands().into_iter().map(|operand| analysis.get_scev(operand)).collect_vec();
        let arena = &analysis.arena;
        let is_counted = operands.iter().any(|operand| {
            arena.any_subexpression(*operand, &mut |scev| matches!(arena.get_kind(scev), ScevKind::AddRec { .. }))
        });
        Some((test, is_counted.then(|| prove::evaluate_comparison(&mut analysis, test).ok().flatten())??))
    });
    results.collect()
}

pub fn canonicalize_induction_variables(function: Function) -> bool {
    let Some(cfg) = form::simplify_loops(function) else { return true };
    form::form_lcssa(&cfg);
    let (results, mut expander) = (find_constant_comparisons(&cfg), Expander::new(ScalarEvolution::new(&cfg, None)));
    // Everything is analyzed before anything changes.
    let (analysis, mut rewrites) = (&mut expander.evolution, Vec::new());
    for value in cfg
        .order
        .iter()
        .flat_map(|block| block.instructions())
        .filter(|value| value.int_bits().is_some_and(|bits| bits > 1))
    {
        let (scev, scope) = (analysis.get_scev(value), analysis.get_defining_loop(value));
        let is_last_value = cfg
            .get_incoming(value)
            .iter()
            .any(|(from, _)| cfg.get_loop_for(*from).is_some_and(|left| !cfg.encloses(left, scope)));
        let is_counter =
            analysis.match_header_phi(value).is_some() || matches!(value.kind(), Kind::Pure(Op::SExt | Op::ZExt));
        let arena = &analysis.arena;
        let is_affine = matches!(arena.get_kind(scev), ScevKind::AddRec { step, loop_id, .. } if arena.is_invariant(*step, *loop_id));
        let is_closed = !arena.any_subexpression(scev, &mut |operand| {
            matches!(arena.get_kind(operand), ScevKind::Unknown(_, Some(loop_id)) if !cfg.encloses(*loop_id, scope))
                || analysis.is_unknown_for(operand, value)
        });
        rewrites.extend(
            (is_closed && arena.get_size(scev) <= MAX_SIZE && (is_last_value || is_counter && is_affine))
                .then_some((value, scev)),
        );
    }
    let counts =
        cfg.loops().filter_map(|loop_id| Some((loop_id, compute_trip_count(analysis, loop_id)?))).collect_vec();

    let places = rewrites
        .iter()
        .map(|(value, _)| {
            if value.is_phi() {
                value.block().and_then(|block| block.get_first_insertion_point())
            } else {
                Some(*value)
            }
        })
        .collect_vec();
    let made = rewrites
        .into_iter()
        .zip(places)
        .filter_map(|((value, scev), position)| Some((value, expander.expand_value(scev, value.ty(), position?)?)))
        .collect_vec();
    for (loop_id, count) in counts {
        let [_, next] = expander.get_canonical_induction_variable(loop_id);
        replace_exit_test(&mut expander, &cfg, loop_id, next, count);
    }
    let decided =
        results.into_iter().map(|(test, holds)| (test, expander.builder.get_constant(Ty::BOOL, holds.into())));
    decided.chain(made).for_each(|(old, new)| old.replace_all_uses_with(new));
    remove_dead_instructions(function);
    true
}
