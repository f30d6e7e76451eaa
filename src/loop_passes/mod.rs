//! The classic loop passes, each usable alone.

mod alias;
mod form;
mod indvars;
mod prove;
mod rotate;
mod strength;

use indexmap::IndexSet;
use itertools::Itertools;

pub use alias::compute_distance_range;
pub use indvars::canonicalize_induction_variables;
pub use rotate::rotate_loops;
pub use strength::reduce_strength;

use crate::llvm::{Cfg, Function, Kind, NaturalLoopId, Value, find_reachable};

/// Removes the arithmetic that nothing needs any more, cycles of phis included.
fn remove_dead_instructions(function: Function) {
    let all = function.blocks().into_iter().flat_map(|block| block.instructions()).collect_vec();
    let is_pure = |value: &Value| matches!(value.kind(), Kind::Pure(_) | Kind::Phi | Kind::Address | Kind::Reinterpret);
    let pure: IndexSet<_> = all.into_iter().filter(is_pure).collect();
    let needed = pure.iter().copied().filter(|value| value.users().iter().any(|user| !pure.contains(user)));
    let live = find_reachable(needed, |value| value.operands().into_iter().filter(|operand| pure.contains(operand)));
    let dead = pure.difference(&live).collect_vec();
    dead.iter().for_each(|value| value.replace_all_uses_with(value.ty().poison()));
    dead.into_iter().for_each(|value| value.erase());
}

/// Whether the loop's latch is its only way out.
fn exits_only_at_latch(cfg: &Cfg, loop_id: NaturalLoopId) -> bool {
    matches!(cfg.get_exit_edges(loop_id)[..], [(from, _)] if from == cfg[loop_id].latches[0] && from.get_branch_condition().is_some())
}
