//! The analysis behind `polyfold-scev-aa`.

use crate::llvm::{Cfg, Function, Value};
use crate::scev::ScalarEvolution;

/// The least and the greatest number of bytes by which `b` lies above `a`, modulo the address space.
///
/// Nothing is kept between questions, so no change to the IR can make an answer stale.
pub fn compute_distance_range(function: Function, a: Value, b: Value) -> Option<[u64; 2]> {
    let cfg = Cfg::from_function(function);
    let mut analysis = ScalarEvolution::new(&cfg, None);
    let scopes = [a, b].map(|pointer| analysis.get_defining_loop(pointer));
    // An expression means nothing outside its loops.
    let inner = scopes
        .into_iter()
        .find(|inner| scopes.iter().all(|outer| outer.is_none_or(|outer| cfg.encloses(outer, *inner))))?;
    let is_live =
        |pointer: Value| pointer.ty().is_pointer() && pointer.block().is_none_or(|block| cfg.is_reachable(block));
    let [a, b] = [a, b].map(|pointer| is_live(pointer).then(|| analysis.get_scev_at_scope(pointer, inner)));
    let distance = analysis.arena.sub(b?, a?);
    let range = analysis.compute_range(distance, false);
    Some([range.low as u64, range.high as u64])
}
