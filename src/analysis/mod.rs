//! Facts about a model: its dependences, its reductions and its extremum searches.

pub mod dependence;
pub mod extremum_search;
pub mod reduction;

use std::rc::Rc;

use crate::algebra::LoopId;
use crate::model::{NestedStatement, Node, Scop};
use crate::presburger::Solver;
use crate::rejection::{Reason, Result};
use dependence::{Dependence, LoopSet};

/// A model with its dependences.
pub struct AnalyzedScop {
    pub scop: Scop,
    pub statements: Vec<NestedStatement>,
    pub dependences: Vec<Dependence>,
}

impl AnalyzedScop {
    pub fn new(scop: Scop, solver: &Solver) -> Result<Rc<AnalyzedScop>> {
        if scop.loops.len() + 4 > LoopSet::CAPACITY {
            return Err(Reason::TooLarge("loops in one nest").into());
        }
        let nested_statements = Node::collect_nested_statements(&scop.body);
        Ok(Rc::new(AnalyzedScop {
            dependences: dependence::compute_dependences(&scop, solver, &nested_statements)?,
            scop,
            statements: nested_statements,
        }))
    }

    /// The innermost induction variable at the sink of `dependence`, unless the dependence is a reduction or a loop
    /// outside the innermost `depth` loops carries it.
    pub fn find_inner_carrier(&self, dependence: &Dependence, depth: usize) -> Option<LoopId> {
        let loops = &self.statements[dependence.sink].loops;
        let outer_loops = &loops[..loops.len().checked_sub(depth)?];
        let is_inner =
            !dependence.is_reduction && !outer_loops.iter().any(|outer| dependence.has_nonzero_distance(outer.id));
        loops.last().map(|innermost| innermost.id).filter(|_| is_inner)
    }
}
