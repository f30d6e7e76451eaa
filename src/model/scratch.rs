//! Arrays in scratch space.

use super::{Scop, Storage};
use crate::algebra::{Access, Condition, IndexExpr, LoopId, Ty};
use crate::presburger::Solver;
use crate::rejection::{Reason, Result};

const MAX_STACK_BYTES: i64 = 4096;

/// The size of scratch space of `bytes`, if that lies on the stack and needs no mapping.
pub fn get_stack_bytes(bytes: &IndexExpr) -> Option<i64> {
    bytes.as_constant().filter(|bytes| (0..=MAX_STACK_BYTES).contains(bytes))
}

impl Scop {
    /// A new array in scratch space, as a function from an index below `length` to its element.
    pub fn allocate_buffer(&mut self, name: &str, ty: Ty, length: IndexExpr) -> impl Fn(IndexExpr) -> Access + use<> {
        let (array, start) = (self.add_array(name, Storage::Scratch), self.reserve_scratch(length * ty.bytes()));
        move |index| Access {
            offset: &start + &index * ty.bytes(),
            ..Access::temporary(array, ty, vec![if index.depends_on_data() { IndexExpr::unknown() } else { index }])
        }
    }

    /// An element in scratch space for each value of `loop_ids` in `domain`. `known` may give an induction variable's
    /// first value and extent.
    pub fn allocate_table(
        &mut self,
        solver: &Solver,
        ty: Ty,
        loop_ids: &[LoopId],
        domain: &Condition,
        known: &dyn Fn(LoopId) -> Option<(IndexExpr, IndexExpr)>,
    ) -> Result<Access> {
        let (mut subscripts, mut index, mut length) = (Vec::new(), IndexExpr::default(), IndexExpr::from(1));
        for &loop_id in loop_ids.iter().rev() {
            let (first, extent) = known(loop_id).map_or_else(|| self.compute_dimension(solver, loop_id, domain), Ok)?;
            subscripts.insert(0, loop_id.to_index() - &first);
            (index, length) = (index + (loop_id.to_index() - first) * &length, length * extent);
        }
        Ok(Access { subscripts, ..self.allocate_buffer("", ty, length)(index) })
    }

    /// The first value that `loop_id` has in `domain`, and how many elements an array needs for all its values.
    pub fn compute_dimension(
        &mut self,
        solver: &Solver,
        loop_id: LoopId,
        domain: &Condition,
    ) -> Result<(IndexExpr, IndexExpr)> {
        let projections: Vec<_> = domain
            .get_disjuncts()
            .iter()
            .map(|part| solver.project_approximately(part, &|other_id| other_id == loop_id))
            .collect::<Result<_>>()?;
        let (first, last) = solver
            .compute_range(&loop_id.to_index(), &Condition::any_of(projections))?
            .ok_or(Reason::TooLarge("scratch space"))?;
        let extent = solver.simplify_in_context(&(last - &first + 1), &Condition::TRUE)?;
        self.add_assumption(extent.at_least(0));
        Ok((solver.simplify_in_context(&first, &Condition::TRUE)?, extent))
    }
}
