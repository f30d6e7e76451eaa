//! What the rewrites from model to model have in common.

mod primitives;

use std::ops::Range;

pub use primitives::{
    Merge, Strip, is_in_remainder, merge_reduction, privatize_reduction, split_index_set, strip_mine,
};

use crate::algebra::{Access, Condition, Expr, Factor, IndexExpr, LoopId};
use crate::analysis::dependence::{AccessInstance, may_conflict};
use crate::model::{FlatStatement, Scop, Statement, Storage};
use crate::presburger::Solver;
use crate::rejection::Result;

pub struct ScopRewriter<'a> {
    pub scop: &'a mut Scop,
    pub solver: &'a Solver,
    pub statements: Vec<FlatStatement>,
    /// The sizes that amortize the setup of the rewrites so far.
    pub profitable_if: Condition,
}

impl<'a> ScopRewriter<'a> {
    pub fn new(scop: &'a mut Scop, solver: &'a Solver) -> ScopRewriter<'a> {
        ScopRewriter { statements: FlatStatement::flatten(&scop.body), scop, solver, profitable_if: Condition::TRUE }
    }

    pub fn finish(self) {
        self.scop.body = FlatStatement::build_tree(&self.statements);
        self.scop.number_statements();
    }

    pub fn add_profitability_condition(&mut self, condition: Condition) {
        self.profitable_if = &self.profitable_if & condition;
    }

    /// The statements inside the loop of `loop_id`.
    pub fn find_loop_body(&self, loop_id: LoopId) -> Range<usize> {
        FlatStatement::find_loop_body(&self.statements, loop_id)
    }

    pub fn insert_statements(&mut self, statement_index: usize, lines: impl IntoIterator<Item = FlatStatement>) {
        self.statements.splice(statement_index..statement_index, lines);
    }

    /// A statement that stores `value` for each value of `loop_ids` at which `domain` has a point.
    pub fn make_store(
        &self,
        domain: &Condition,
        loop_ids: &[LoopId],
        target: &Access,
        value: Expr,
    ) -> Result<FlatStatement> {
        Ok(FlatStatement::new(
            Statement::new(self.solver.project_onto(domain, loop_ids)?, target.clone(), value),
            loop_ids,
        ))
    }

    /// Whether the loop at `depth` around statement `statement_index` may store to what that statement reads, its own
    /// element aside.
    pub fn has_clobbered_operands(&self, statement_index: usize, depth: usize) -> Result<bool> {
        let flat = &self.statements[statement_index];
        for read in flat.reads.iter().filter(|read| **read != flat.statement.target) {
            for other in &self.statements[self.find_loop_body(flat.loop_ids[depth])] {
                if may_conflict(
                    self.scop,
                    self.solver,
                    AccessInstance::new(flat, read),
                    AccessInstance::new(other, &other.statement.target),
                    &flat.loop_ids[..depth],
                )? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Whether statement `statement_index` could leave the loop at `depth` for a copy of its own.
    pub fn can_distribute(&self, statement_index: usize, depth: usize) -> Result<bool> {
        Ok(!self.is_target_shared(statement_index, depth, &|_| false)?
            && !self.has_clobbered_operands(statement_index, depth)?)
    }

    /// The innermost induction variable around statement `statement_index`, with its first value and the number of its
    /// values, if the statement could have that loop to itself.
    pub fn find_distributable_loop(&self, statement_index: usize) -> Result<Option<(LoopId, IndexExpr, IndexExpr)>> {
        let FlatStatement { statement, loop_ids, .. } = &self.statements[statement_index];
        let Some((&loop_id, outer)) = loop_ids.split_last() else { return Ok(None) };
        if !statement.domain.is_affine() || !self.can_distribute(statement_index, outer.len())? {
            return Ok(None);
        }
        Ok(self
            .solver
            .compute_dense_range(loop_id, &statement.domain, outer)?
            .map(|(first, last)| (loop_id, first.clone(), last - first + 1)))
    }

    /// Whether another access in the loop at `depth` may touch the element that statement `statement_index` stores to.
    /// The updates of that element by statements that satisfy `is_commuting_update` do not count.
    pub fn is_target_shared(
        &self,
        statement_index: usize,
        depth: usize,
        is_commuting_update: &dyn Fn(&FlatStatement) -> bool,
    ) -> Result<bool> {
        let flat = &self.statements[statement_index];
        let element = &flat.statement.target;
        for (position, other) in
            self.find_loop_body(flat.loop_ids[depth]).map(|position| (position, &self.statements[position]))
        {
            for access in other
                .reads
                .iter()
                .chain([&other.statement.target])
                .filter(|access| position != statement_index && !is_commuting_update(other) || *access != element)
            {
                if may_conflict(
                    self.scop,
                    self.solver,
                    AccessInstance::new(flat, element),
                    AccessInstance::new(other, access),
                    &flat.loop_ids[..depth],
                )? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Replaces statement `statement_index` by `flat_statements`, after the loop at `depth` around it. Returns their
    /// range.
    pub fn replace_after_loop(
        &mut self,
        statement_index: usize,
        depth: usize,
        flat_statements: Vec<FlatStatement>,
    ) -> Range<usize> {
        let (end, count) =
            (self.find_loop_body(self.statements[statement_index].loop_ids[depth]).end, flat_statements.len());
        self.insert_statements(end, flat_statements);
        self.statements.remove(statement_index);
        end - 1..end - 1 + count
    }

    /// `flat_statements` with new induction variables for their loops from `depth` inward, and new temporaries for the
    /// values of one iteration.
    pub fn clone_with_fresh_ids(&mut self, flat_statements: Vec<FlatStatement>, depth: usize) -> Vec<FlatStatement> {
        let mut loop_ids: indexmap::IndexMap<LoopId, LoopId> = Default::default();
        for &loop_id in flat_statements.iter().flat_map(|flat| flat.loop_ids.iter().skip(depth)) {
            loop_ids.entry(loop_id).or_insert_with(|| self.scop.clone_loop(loop_id));
        }
        let mut arrays = indexmap::IndexMap::new();
        let mut rename = |flat: FlatStatement| {
            let statement = flat.statement.map_accesses(&mut |access| {
                let is_local =
                    self.scop.is_temporary(access.array) && loop_ids.keys().any(|loop_id| access.uses(*loop_id));
                let array = if is_local {
                    *arrays.entry(access.array).or_insert_with(|| self.scop.add_array("", Storage::Temporary))
                } else {
                    access.array
                };
                Access { array, ..access }
            });
            let statement = statement.replace_factors(&mut |factor| {
                if let Factor::Loop(loop_id) = factor { loop_ids.get(loop_id).map(|new| new.to_index()) } else { None }
            });
            FlatStatement::new(
                statement,
                flat.loop_ids.iter().map(|loop_id| *loop_ids.get(loop_id).unwrap_or(loop_id)).collect::<Vec<_>>(),
            )
        };
        flat_statements.into_iter().map(&mut rename).collect()
    }

    /// Gives a temporary an address. An induction variable in `starts` needs elements only for one block of `size` from
    /// its start.
    pub fn allocate_temporary(&mut self, access: &Access, starts: &[(LoopId, IndexExpr)], size: i64) -> Result<()> {
        let writers = self.statements.iter().filter(|flat| flat.statement.target == *access);
        let domain = Condition::any_of(writers.map(|flat| flat.statement.domain.clone()));
        // Sharing elements between blocks would tie the blocks to the loops around them.
        let is_blocked = |subscript: &IndexExpr| {
            subscript
                .collect_loop_ids()
                .iter()
                .all(|loop_id| starts.iter().any(|entry| entry.0 == *loop_id || entry.1.uses(*loop_id)))
        };
        let is_compact = access.subscripts.iter().all(is_blocked);
        let counts_blocks = |loop_id: LoopId| starts.iter().any(|entry| entry.1.uses(loop_id));
        let loop_ids: Vec<_> = access
            .subscripts
            .iter()
            .flat_map(IndexExpr::collect_loop_ids)
            .filter(|loop_id| !counts_blocks(*loop_id))
            .collect();
        let block = |loop_id: LoopId| {
            starts.iter().find(|entry| entry.0 == loop_id && is_compact).map(|entry| (entry.1.clone(), size.into()))
        };
        let stored = self.scop.allocate_table(self.solver, access.ty, &loop_ids, &domain, &block)?;
        self.statements.iter_mut().for_each(|flat| {
            *flat = FlatStatement::new(flat.statement.replace_access(access, &stored), flat.loop_ids.clone())
        });
        Ok(())
    }
}
