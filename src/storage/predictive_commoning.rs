//! Predictive commoning: carries a value from one iteration of an innermost loop to the next in a register, not through
//! memory.
//!
//! That shortens a recurrence by a store and a load, and saves gathering the lanes of a vector again.
//! A value from further back passes through a pipeline of registers.

use itertools::Itertools;

use super::{LoopSetup, get_loop_ids};
use crate::algebra::{Access, Condition, Expr};
use crate::analysis::dependence::{AccessInstance, build_conflict_relation, in_one_block, in_same_iteration};
use crate::model::{Loop, LoopSchedule, Node, Scop, Statement, Storage, VectorLowering};
use crate::presburger::Solver;
use crate::rejection::Result;

const MAX_DISTANCE: i64 = 6;
/// The operations that a loop may grow to by unrolling.
const MAX_UNROLLED: usize = 160;

struct RegisterChain<'a> {
    scop: &'a mut Scop,
    solver: &'a Solver,
    outer: &'a [Loop],
    header: &'a Loop,
    run: Vec<Statement>,
    before: Vec<Node>,
}

impl RegisterChain<'_> {
    fn advance_access(&self, access: &Access, steps: i64) -> Access {
        access.substitute(self.header.id, &(self.header.id.to_index() + steps))
    }

    fn find_writer(&self, access: &Access) -> Option<usize> {
        self.run.iter().position(|statement| statement.target == *access)
    }

    fn find_readers(&self, access: &Access) -> Vec<usize> {
        self.run.iter().positions(|statement| statement.collect_reads().contains(access)).collect()
    }

    fn create_register(&mut self, like: &Access) -> Access {
        let subscripts = self.outer.iter().map(|header| header.id.to_index()).collect();
        Access::temporary(self.scop.add_array("carried", Storage::Register), like.ty, subscripts)
    }

    /// Whether a store other than that of `source` can change `access` since the iteration before `reader`, or in
    /// another lane or copy since the loop began.
    fn is_clobbered(&self, access: &Access, source: Option<usize>, reader: usize) -> Result<bool> {
        let loop_ids = [get_loop_ids(self.outer), vec![self.header.id]].concat();
        let (distance, same) =
            (self.header.id.primed().to_index() - self.header.id, in_same_iteration(&get_loop_ids(self.outer)));
        let read = AccessInstance { access, domain: &Condition::TRUE, loop_ids: &loop_ids };
        for (index, writer) in
            self.run.iter().enumerate().filter(|entry| self.scop.may_overlap(entry.1.target.array, access.array))
        {
            let is_source = distance.equals(-1) & Condition::from(source == Some(index));
            let is_later = distance.equals(0) & Condition::from(index >= reader);
            let pairs = build_conflict_relation(
                read,
                AccessInstance { access: &writer.target, domain: &writer.domain, loop_ids: &loop_ids },
            );
            let near = in_one_block(self.outer)
                & distance.at_most(0)
                & (distance.at_least(-1) | !&same)
                & &self.run[reader].domain;
            if self.solver.is_satisfiable(&(pairs & near & !(&same & (is_source | is_later))))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// How many iterations ago the loop stored `access`, or first loaded it where that is costly.
    fn compute_reuse_distance(&self, access: &Access) -> Option<i64> {
        let is_gathered =
            self.outer.iter().filter(|header| header.schedule.is_vector() && access.uses(header.id)).any(|lanes| {
                access.offset.get_constant_stride(lanes.id).is_none_or(|stride| stride.abs() != access.ty.bytes())
            });
        let stored = (1..=MAX_DISTANCE).find(|steps| self.find_writer(&self.advance_access(access, *steps)).is_some());
        let passed = (1..=MAX_DISTANCE)
            .take_while(|steps| !self.find_readers(&self.advance_access(access, *steps)).is_empty())
            .last();
        let is_passed_on = |steps: &i64| *steps <= passed.unwrap_or(0) + 1;
        stored.filter(is_passed_on).or(passed.filter(|_| is_gathered))
    }

    /// Splits the store at `source` into a computation and a store. Returns the register between them.
    fn hold_stored_value(&mut self, source: usize) -> Result<Expr> {
        let Statement { target, domain, value, .. } = self.run[source].clone();
        let fresh = self.create_register(&target);
        self.run[source].value = Expr::load(fresh.clone());
        let is_only_store =
            self.run.iter().filter(|statement| self.scop.may_overlap(statement.target.array, target.array)).count()
                == 1;
        for index in self.find_readers(&target).into_iter().filter(|position| *position > source && is_only_store) {
            if self.solver.implies(&self.run[index].domain, &domain)? {
                self.run[index] = self.run[index].replace_access(&target, &fresh);
            }
        }
        self.run.insert(source, Statement { target: fresh.clone(), value, ..self.run[source].clone() });
        Ok(Expr::load(fresh))
    }

    fn carry_in_registers(&mut self, access: &Access) -> Result<bool> {
        let (loop_id, next, readers) = (self.header.id, self.advance_access(access, 1), self.find_readers(access));
        let (source, last) = (self.find_writer(&next), readers[readers.len() - 1]);
        let Ok(domain) = readers.iter().map(|index| self.run[*index].domain.clone()).all_equal_value() else {
            return Ok(false);
        };
        // The source touches the next element wherever a value is carried.
        let provider = source.or(self.find_readers(&next).first().copied()).map(|index| &self.run[index].domain);
        if !provider.map_or(Ok(false), |condition| self.solver.implies(&domain, condition))?
            || self.is_clobbered(access, source, last)?
        {
            return Ok(false);
        }
        let Some((first, _)) = self.solver.compute_dense_range(loop_id, &domain, &get_loop_ids(self.outer))? else {
            return Ok(false);
        };
        let held = self.create_register(access);
        for statement in &mut self.run {
            *statement =
                statement.rewrite(&mut |expr| (expr.as_load() == Some(access)).then(|| Expr::load(held.clone())));
        }
        let start = Statement::new(
            &domain & loop_id.to_index().equals(&first),
            held.clone(),
            Expr::load(access.substitute(loop_id, &first)),
        );
        let value = source.map_or(Ok(Expr::load(next)), |index| self.hold_stored_value(index))?;
        // Earlier iterations of other statements may store the first value.
        if self.run.iter().all(|statement| statement.domain == domain) {
            self.before.push(
                Statement { domain: self.solver.project_onto(&domain, &get_loop_ids(self.outer))?, ..start }.into(),
            );
        } else {
            self.run.insert(0, Statement { is_border: true, ..start });
        }
        self.run.push(Statement::new(domain, held, value));
        Ok(true)
    }
}

pub(super) fn carry_in_registers(
    scop: &mut Scop,
    solver: &Solver,
    outer: &[Loop],
    header: &Loop,
    body: &mut Vec<Node>,
) -> Result<LoopSetup> {
    let (loop_id, run) =
        (header.id, Node::collect_statements(body).iter().map(|statement| (**statement).clone()).collect_vec());
    let is_plain = |statement: &Statement| statement.predicate.is_none() && statement.lowering == VectorLowering::Widen;
    if header.schedule != LoopSchedule::Sequential || body.iter().any(Node::is_loop) || !run.iter().all(is_plain) {
        return Ok(LoopSetup::default());
    }
    let reads = run.iter().flat_map(Statement::collect_reads).filter(|access| {
        access.uses(loop_id)
            && access.is_exact()
            && access.get_operands().len() == usize::from(access.row.is_some())
            && scop.get_array(access.array).is_program_memory()
            && access.row.as_ref().is_none_or(|row| !row.uses(loop_id))
    });
    let reads = reads.unique().collect_vec();
    let mut pipeline = RegisterChain { scop, solver, outer, header, run, before: Vec::new() };
    // The trailing elements first, so that each is served from the one ahead before that one is replaced.
    let accesses = reads
        .into_iter()
        .filter_map(|access| Some((pipeline.compute_reuse_distance(&access)?, access)))
        .sorted_by_key(|entry| -entry.0);
    let (mut period, mut counted) = (1, Vec::new());
    for (distance, access) in accesses {
        let head = pipeline.advance_access(&access, distance);
        // The oldest register is free for the new value, unless it is read after that has been made.
        let overlaps = pipeline
            .find_writer(&head)
            .is_none_or(|source| pipeline.find_readers(&access).iter().any(|index| *index > source));
        if pipeline.carry_in_registers(&access)? && !counted.contains(&head) {
            period = num_integer::lcm(period, distance + i64::from(overlaps));
            counted.push(head);
        }
    }
    let size = pipeline.run.iter().map(|statement| statement.value.size()).sum::<usize>()
        * outer.iter().filter(|header| header.schedule.has_lockstep_block()).fold(1, |size, _| size * 4);
    *body = pipeline.run.into_iter().map(Node::from).collect();
    let period = (period > 1 && size * period as usize <= MAX_UNROLLED).then_some(period);
    Ok(LoopSetup { before: pipeline.before, after: Vec::new(), unroll_count: period })
}
