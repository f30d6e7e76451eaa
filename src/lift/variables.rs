//! Phis as variables.
//!
//! Each edge writes a phi's variable, and the phi copies it at once into a temporary. A variable is thus live only
//! along an edge, so phis of different blocks can always share one. They do where that makes an accumulator one element
//! through branches and inner loops.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::Lifter;
use crate::llvm::{NaturalLoopId, Value};
use crate::rejection::Result;

impl Lifter<'_> {
    /// The header phi whose variable still holds `value` when the loop `left` has ended.
    pub(super) fn find_holding_phi(&self, value: Value, left: NaturalLoopId) -> Option<Value> {
        let is_rotated = self.cfg.get_exit_edges(left).iter().all(|edge| self.cfg[left].latches == [edge.0]);
        let continues_with =
            |phi: &Value| self.evolution.match_header_phi(*phi).is_some_and(|header| header.2 == value);
        self.cfg[left].header.phis().into_iter().find(continues_with).filter(|_| is_rotated)
    }

    pub(super) fn assign_variables(&mut self) -> Result<()> {
        let cfg = self.cfg;
        let phis = self
            .region
            .iter_instructions()
            .filter(|value| value.is_phi() && cfg.get_incoming(*value).len() > 1)
            .collect_vec();
        let mut webs = UnionFind::<usize>::new(phis.len());
        for (index, &phi) in phis.iter().enumerate() {
            let (scope, header) = (self.evolution.get_defining_loop(phi), self.evolution.match_header_phi(phi));
            for value in header.map_or_else(
                || cfg.get_incoming(phi).into_iter().map(|entry| entry.1).collect(),
                |header| vec![header.2],
            ) {
                let chain = std::iter::successors(Some(value), |instruction| {
                    cfg.get_incoming(*instruction).into_iter().exactly_one().ok().map(|entry| entry.1)
                });
                let held = chain.into_iter().find_map(|instruction| {
                    let left = cfg
                        .iter_enclosing_loops(self.evolution.get_defining_loop(instruction))
                        .take_while(|loop_id| !cfg.encloses(*loop_id, scope))
                        .last()?;
                    self.find_holding_phi(instruction, left)
                });
                let joined = Some(cfg.strip_trivial_phis(value)).filter(|value| {
                    self.evolution.get_defining_loop(*value) == scope
                        && self.evolution.match_header_phi(*value).is_none()
                });
                let Some(other) = held.or(joined).and_then(|mate| phis.iter().position(|value| *value == mate)) else {
                    continue;
                };
                let blocks = |member: usize| {
                    (0..phis.len())
                        .filter(|position| webs.equiv(*position, member))
                        .map(|position| phis[position].block())
                        .collect_vec()
                };
                if blocks(index).iter().all(|block| !blocks(other).contains(block)) {
                    webs.union(index, other);
                }
            }
        }
        for (index, &phi) in phis.iter().enumerate() {
            let leader = phis[webs.find(index)];
            if !self.variables.contains_key(&leader) {
                let ty = self.lift_type(leader, leader)?;
                let variable = self.scop.add_temporary(&leader.get_source_name(), ty, &[]);
                self.variables.insert(leader, variable);
            }
            self.variables.insert(phi, self.variables[&leader].clone());
        }
        Ok(())
    }
}
