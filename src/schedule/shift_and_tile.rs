//! Interleaves consecutive sweeps over a grid, tile by tile.
//!
//! Each sweep gets a position: the subscript of a row that it touches, plus a shift, plus a skew for
//! each time step. No dependence may lead to a lower position. Tiles are ranges of positions.

use itertools::Itertools;

use crate::algebra::{IndexExpr, LoopId};
use crate::analysis::dependence::{MemoryDependence, find_memory_dependences, in_same_iteration, lex_less_than};
use crate::model::{NestedStatement, Node, Scop};
use crate::presburger::Solver;
use crate::rejection::Result;
use crate::rewrite::{Strip, strip_mine};

const MAX_SKEW: i64 = 12;

/// The sweeps at the two ends of a dependence, whether it enters a later step, and how far back it leads.
type DependenceDistance = (usize, usize, bool, i64);

/// One dimension of a tiling.
pub struct TileDimension {
    pub tile: Strip,
    /// For each sweep.
    pub positions: Vec<IndexExpr>,
}

pub struct Sweeps<'a> {
    solver: &'a Solver,
    /// The induction variable of the loop around them, if there is one.
    time: Option<LoopId>,
    /// As scheduled.
    pub nodes: &'a [Node],
    /// In the order of the source.
    pub statements: Vec<NestedStatement>,
    /// The sweep that each of those statements is scheduled in.
    pub sweep_indices: Vec<Option<usize>>,
    pub conflicts: Vec<MemoryDependence>,
}

impl<'a> Sweeps<'a> {
    pub fn new(scop: &Scop, solver: &'a Solver, time: Option<LoopId>, nodes: &'a [Node]) -> Sweeps<'a> {
        let nested_statements = Node::collect_nested_statements(&scop.body);
        let owner = |nested: &NestedStatement| {
            nodes.chunks(1).position(|sweep| {
                Node::collect_statements(sweep).iter().any(|statement| statement.number == nested.statement.number)
            })
        };
        let owners = nested_statements.iter().map(owner).collect();
        Sweeps {
            solver,
            time,
            nodes,
            sweep_indices: owners,
            conflicts: find_memory_dependences(scop, &nested_statements),
            statements: nested_statements,
        }
    }

    pub fn iter_statements(&self, sweep: usize) -> impl Iterator<Item = &NestedStatement> {
        self.statements
            .iter()
            .zip(&self.sweep_indices)
            .filter(move |entry| *entry.1 == Some(sweep))
            .map(|entry| entry.0)
    }

    /// For each pair of sweeps and for the same step or a later one, how far a dependence leads back.
    fn compute_distances(&self, positions: &[IndexExpr]) -> Result<Option<Vec<DependenceDistance>>> {
        let mut result = Vec::new();
        for dependence in &self.conflicts {
            let [Some(a), Some(b)] = dependence.statements.map(|index| self.sweep_indices[index]) else { continue };
            let [first, second] = dependence.statements.map(|index| &self.statements[index]);
            let (loop_ids, shared) = (second.get_loop_ids(), first.get_common_depth(second));
            let distance =
                &positions[a] - positions[b].replace_factors(&mut LoopId::make_primed_substitution(&loop_ids));
            let forward = lex_less_than(&loop_ids[..shared], dependence.statements[0] < dependence.statements[1]);
            let same_step = in_same_iteration(self.time.as_slice());
            for (from, to, order, offset_difference) in
                [(a, b, forward.clone(), distance.clone()), (b, a, !forward, -distance)]
            {
                for (is_later, steps) in [(false, same_step.clone()), (true, !&same_step)] {
                    let pairs = &dependence.pairs & &order & steps;
                    if self.solver.is_satisfiable(&pairs)? {
                        let bounds = (0..=MAX_SKEW).map(|maximum| {
                            Ok(self.solver.implies(&pairs, &offset_difference.at_most(maximum))?.then_some(maximum))
                        });
                        let Some(reach) = bounds.filter_map(Result::transpose).next().transpose()? else {
                            return Ok(None);
                        };
                        result.push((from, to, is_later, reach));
                    }
                }
            }
        }
        Ok(Some(result))
    }

    /// The position of each sweep's instances, given the row that it touches and the range of the rows.
    pub fn compute_positions(
        &self,
        row: &dyn Fn(usize) -> Option<IndexExpr>,
        (low, high): (IndexExpr, IndexExpr),
    ) -> Result<Option<Vec<IndexExpr>>> {
        let (count, mut positions) = (self.nodes.len(), Vec::<IndexExpr>::new());
        for sweep in 0..count {
            let is_shared = |index: &IndexExpr| {
                index.is_affine()
                    && self.iter_statements(sweep).all(|nested| {
                        index.collect_loop_ids().iter().all(|loop_id| nested.get_loop_ids().contains(loop_id))
                    })
            };
            // A sweep without a row prepares the others or concludes them.
            let waits = self
                .conflicts
                .iter()
                .map(|dependence| dependence.statements.map(|index| self.sweep_indices[index]))
                .any(|ends| {
                    ends[1] == Some(sweep)
                        && ends[0].and_then(|earlier| positions.get(earlier)).is_some_and(|index| *index != low)
                });
            positions.push(row(sweep).filter(is_shared).unwrap_or_else(|| if waits { &high } else { &low }.clone()));
        }
        let Some(reaches) = self.compute_distances(&positions)? else { return Ok(None) };
        let shifts_for = |skew: i64| {
            let mut shifts = vec![0; count];
            let needed = |shifts: &[i64], &(from, _, is_later, reach): &DependenceDistance| {
                shifts[from] + reach - i64::from(is_later) * skew
            };
            for reach in reaches.iter().cycle().take(reaches.len() * count) {
                shifts[reach.1] = shifts[reach.1].max(needed(&shifts, reach));
            }
            reaches.iter().all(|reach| shifts[reach.1] >= needed(&shifts, reach)).then_some((skew, shifts))
        };
        let step = self.time.map_or(IndexExpr::default(), LoopId::to_index);
        Ok((0..=MAX_SKEW).find_map(shifts_for).map(|(skew, shifts)| {
            positions.iter().zip(shifts).map(|(position, shift)| position + shift + &step * skew).collect()
        }))
    }

    /// The sweeps, each restricted to one tile of every cut.
    pub fn tile_sweeps(&self, scop: &Scop, cuts: &[TileDimension]) -> Vec<Node> {
        let sweeps = self.nodes.chunks(1).enumerate().flat_map(|(sweep, nodes)| {
            Node::map_statements(nodes, &mut |statement| {
                cuts.iter().fold(statement.clone(), |statement, cut| {
                    strip_mine(scop, &statement, &cut.tile, &cut.positions[sweep], |access| {
                        access.subscripts.len() > usize::from(self.time.is_some())
                            && scop.is_local_to(nodes, access.array)
                    })
                })
            })
        });
        sweeps.collect_vec()
    }
}
