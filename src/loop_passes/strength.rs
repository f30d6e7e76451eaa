//! Replaces multiplications by additions, in the shape of x86-64's `base + index + displacement`.
//!
//! All addresses with one step share one index register, and those that differ by a constant one base.

use itertools::Itertools;

use super::indvars::{compute_trip_count, replace_exit_test};
use super::{form, remove_dead_instructions};
use crate::algebra::Op;
use crate::llvm::{Cfg, Function, Kind, NaturalLoopId, Value};
use crate::scev::{Expander, ScalarEvolution, Scev, ScevKind};

/// The registers that new induction variables may take from a loop.
const MAX_INDUCTION_VARIABLES: usize = 5;

struct Candidate {
    value: Value,
    /// Without `displacement`.
    start: Scev,
    displacement: i64,
    step: Scev,
    /// Whether each iteration accesses memory there, so that its offset cannot wrap.
    is_always_accessed: bool,
}

fn find_candidates(analysis: &mut ScalarEvolution, cfg: &Cfg, loop_id: NaturalLoopId) -> Vec<Candidate> {
    let current = cfg[loop_id]
        .blocks
        .iter()
        .filter(|block| cfg.get_loop_for(**block) == Some(loop_id))
        .flat_map(|block| block.instructions());
    let costly = current.filter(|value| {
        matches!(value.kind(), Kind::Address | Kind::Pure(Op::Mul | Op::Shl)) && value.int_bits().is_some()
    });
    let candidate = |value: Value| {
        let scev = analysis.get_scev(value);
        let ScevKind::AddRec { start, step, loop_id: within } = *analysis.arena.get_kind(scev) else { return None };
        let displacement = analysis.arena.get_constant_term(start);
        let accesses = |user: &Value| {
            matches!(user.kind(), Kind::Load | Kind::Store)
                && user.get_pointer_operand() == value
                && user.block().is_some_and(|block| cfg.dominates(block, cfg[loop_id].latches[0]))
        };
        let is_always_accessed = value.users().iter().any(accesses);
        let start = analysis.arena.add_constant(start, displacement.wrapping_neg());
        (within == loop_id && analysis.arena.is_invariant(step, loop_id)).then_some(Candidate {
            value,
            start,
            displacement,
            step,
            is_always_accessed,
        })
    };
    let candidates = costly.filter_map(candidate).collect_vec();
    // The steps that serve the most addresses get the registers.
    let worth = |step: &Scev| {
        candidates.iter().filter(|candidate| candidate.step == *step && candidate.value.ty().is_pointer()).count()
    };
    let steps = candidates
        .iter()
        .map(|candidate| candidate.step)
        .unique()
        .sorted_by_key(|step| std::cmp::Reverse(worth(step)))
        .take(MAX_INDUCTION_VARIABLES)
        .collect_vec();
    candidates.into_iter().filter(|candidate| steps.contains(&candidate.step)).collect()
}

pub fn reduce_strength(function: Function) -> bool {
    let Some(cfg) = form::simplify_loops(function) else { return true };
    let mut expander = Expander::new(ScalarEvolution::new(&cfg, None));
    let analysis = &mut expander.evolution;
    let work = cfg
        .loops()
        .map(|loop_id| (loop_id, find_candidates(analysis, &cfg, loop_id), compute_trip_count(analysis, loop_id)))
        .collect_vec();
    let mut made = Vec::new();
    for (loop_id, candidates, count) in work {
        let mut bases = rustc_hash::FxHashMap::default();
        for &Candidate { value, start, displacement, step, .. } in &candidates {
            let base = *bases.entry((start, value.ty())).or_insert_with(|| {
                expander.expand_value(start, value.ty(), cfg.get_entering_blocks(loop_id)[0].terminator())
            });
            let Some(base) = base else { continue };
            let ([index, _], builder) = (expander.create_induction_variable(loop_id, step), &expander.builder);
            builder.position_before(value);
            let add = |a: Value, b: Value| match () {
                _ if b.as_constant() == Some(0) => a,
                _ if a.ty().is_pointer() => builder.build_gep(a, b),
                _ => builder.build_binary(Op::Add, b, a),
            };
            let displacement =
                builder.get_constant(index.ty().as_scalar().expect("a counter is an integer"), displacement as u64);
            made.push((value, add(add(base, index), displacement)));
        }
        let is_constant =
            |step: Scev| expander.evolution.arena.as_signed(step).is_some_and(|step| step.unsigned_abs() < 1 << 16);
        if let Some((walker, count)) =
            candidates.iter().find(|candidate| candidate.is_always_accessed && is_constant(candidate.step)).zip(count)
        {
            let ([_, next], end) = (
                expander.create_induction_variable(loop_id, walker.step),
                expander.evolution.arena.mul(count, walker.step),
            );
            replace_exit_test(&mut expander, &cfg, loop_id, next, end);
        }
    }
    made.into_iter().for_each(|(old, new)| old.replace_all_uses_with(new));
    remove_dead_instructions(function);
    true
}
