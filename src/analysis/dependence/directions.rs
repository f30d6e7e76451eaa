//! Dependences summarized by the direction in which they cross each loop.

use std::hash::{Hash, Hasher};

use cranelift_bitset::ScalarBitSet;
use itertools::Itertools;

use super::find_memory_dependences;
use crate::algebra::{Access, ArrayId, Condition, LoopId};
use crate::model::{NestedStatement, Scop};
use crate::presburger::Solver;
use crate::rejection::Result;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LoopSet(ScalarBitSet<u128>);

impl LoopSet {
    pub const CAPACITY: usize = 128;

    pub fn contains(self, loop_id: LoopId) -> bool {
        self.0.contains(loop_id.0 as u8)
    }

    pub fn with(mut self, loop_id: LoopId) -> LoopSet {
        self.0.insert(loop_id.0 as u8);
        self
    }

    pub fn without(self, other: LoopSet) -> LoopSet {
        LoopSet(ScalarBitSet(self.0.0 & !other.0.0))
    }

    pub fn union(self, other: LoopSet) -> LoopSet {
        LoopSet(ScalarBitSet(self.0.0 | other.0.0))
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}

impl Hash for LoopSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.0.hash(state);
    }
}

impl FromIterator<LoopId> for LoopSet {
    fn from_iter<T: IntoIterator<Item = LoopId>>(loop_ids: T) -> LoopSet {
        loop_ids.into_iter().fold(LoopSet::default(), LoopSet::with)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DependenceKind {
    /// The later instance reads through this access.
    Flow(Access),
    Anti,
    Output,
}

/// Some instances of statement `source` precede instances of `sink` that touch the same element.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dependence {
    pub source: usize,
    pub sink: usize,
    /// The shared induction variables that are greater in the later instance.
    pub positive: LoopSet,
    /// Those that are smaller. All others are equal.
    pub negative: LoopSet,
    pub kind: DependenceKind,
    pub array: Option<ArrayId>,
    pub is_reduction: bool,
}

impl Dependence {
    pub fn has_nonzero_distance(&self, loop_id: LoopId) -> bool {
        self.positive.contains(loop_id) || self.negative.contains(loop_id)
    }
}

/// The combinations of directions that `pairs` allows over `loop_ids`, as the rising and the falling induction
/// variables.
fn compute_directions(solver: &Solver, pairs: Condition, loop_ids: &[LoopId]) -> Result<Vec<(LoopSet, LoopSet)>> {
    if !solver.is_satisfiable(&pairs)? {
        return Ok(Vec::new());
    }
    let Some((&loop_id, inner)) = loop_ids.split_first() else { return Ok(vec![Default::default()]) };
    let (earlier, later) = (loop_id.to_index(), loop_id.primed().to_index());
    let mut result = compute_directions(solver, &pairs & later.equals(&earlier), inner)?;
    result.extend(
        compute_directions(solver, &pairs & later.greater_than(&earlier), inner)?
            .into_iter()
            .map(|(up, down)| (up.with(loop_id), down)),
    );
    result.extend(
        compute_directions(solver, &pairs & later.less_than(&earlier), inner)?
            .into_iter()
            .map(|(up, down)| (up, down.with(loop_id))),
    );
    Ok(result)
}

pub fn compute_dependences(
    scop: &Scop,
    solver: &Solver,
    nested_statements: &[NestedStatement],
) -> Result<Vec<Dependence>> {
    let mut dependences = Vec::new();
    for dependence in find_memory_dependences(scop, nested_statements) {
        let [first, second] = dependence.statements;
        let shared = &nested_statements[first].get_loop_ids()
            [..nested_statements[first].get_common_depth(&nested_statements[second])];
        for (up, down) in compute_directions(solver, dependence.pairs, shared)? {
            let leading = shared.iter().find(|loop_id| up.union(down).contains(**loop_id));
            if leading.is_none() && first == second {
                continue;
            }
            let later = usize::from(leading.is_none_or(|loop_id| up.contains(*loop_id)));
            let (rising, falling) = if later == 1 { (up, down) } else { (down, up) };
            let hazard = match (&dependence.reads[later], &dependence.reads[1 - later]) {
                (Some(read), _) => DependenceKind::Flow(read.clone()),
                (_, Some(_)) => DependenceKind::Anti,
                _ => DependenceKind::Output,
            };
            let (from, to) = (dependence.statements[1 - later], dependence.statements[later]);
            dependences.push(Dependence {
                source: from,
                sink: to,
                positive: rising,
                negative: falling,
                kind: hazard,
                array: dependence.array,
                is_reduction: dependence.is_reduction,
            });
        }
    }
    Ok(dependences.into_iter().unique().collect())
}
