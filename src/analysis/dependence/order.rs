//! How two statement instances lie in time. The induction variables of the second are primed.

use crate::algebra::{Condition, LoopId};
use crate::model::{Loop, LoopSchedule, NestedStatement, VectorLowering};

/// The pairs in the same iteration of the loops of `loop_ids`.
pub fn in_same_iteration(loop_ids: &[LoopId]) -> Condition {
    Condition::all_of(loop_ids.iter().map(|loop_id| loop_id.to_index().equals(loop_id.primed())))
}

/// The pairs that can lie in one block of each of `loops`.
pub fn in_one_block(loops: &[Loop]) -> Condition {
    Condition::all_of(loops.iter().map(|header| {
        (header.id.primed().to_index() - header.id)
            .between(1 - header.schedule.step_size(), header.schedule.step_size() - 1)
    }))
}

/// The pairs in which the plain instance runs before the primed one, given the induction variables that they share.
pub fn lex_less_than(shared: &[LoopId], on_tie: bool) -> Condition {
    shared.iter().rev().fold(on_tie.into(), |inner, loop_id| {
        loop_id.to_index().less_than(loop_id.primed()) | (loop_id.to_index().equals(loop_id.primed()) & inner)
    })
}

/// The pairs in which the instance of `a` can run before that of `b`. `loop_ids` gives an induction variable in each.
pub fn can_precede(
    all: &[NestedStatement],
    [a, b]: [usize; 2],
    loop_ids: &dyn Fn(LoopId) -> [LoopId; 2],
    a_stores: bool,
) -> Condition {
    let shared = &all[a].loops[..all[a].get_common_depth(&all[b])];
    let offset_difference = |loop_id: LoopId| loop_ids(loop_id)[1].to_index() - loop_ids(loop_id)[0];
    let between = &all[a.min(b)..=a.max(b)];
    let mut inner = Condition::from(a < b);
    if between.iter().all(|nested| nested.loops.len() == shared.len()) {
        if let Some(vector) = shared.iter().find(|header| header.schedule.is_vector()) {
            let distance = offset_difference(vector.id);
            let in_turn = vector.is_speculative()
                || between.iter().all(|nested| nested.statement.lowering == VectorLowering::Scalarize);
            let same_vector = match () {
                _ if in_turn => distance.equals(0) & inner,
                _ if a == b => distance.less_than(0) & Condition::from(!a_stores),
                _ => inner,
            };
            inner = distance.greater_than(0) | same_vector;
        }
        if let Some(jam) = shared.iter().find(|header| matches!(header.schedule, LoopSchedule::UnrollAndJam(_))) {
            inner = offset_difference(jam.id).greater_than(0) | (offset_difference(jam.id).equals(0) & inner);
        }
    }
    shared.iter().rev().fold(inner, |inner, outer| {
        let (distance, block_size) = (offset_difference(outer.id), outer.schedule.step_size());
        let is_concurrent = Condition::from(outer.is_concurrent()) & distance.at_most(-block_size);
        distance.greater_than(0) | is_concurrent | (distance.between(1 - block_size, 0) & inner)
    })
}
