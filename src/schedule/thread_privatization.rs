//! The private copies that let chunks of a loop update the same elements on different threads.

use itertools::Itertools;

use crate::algebra::{Access, Condition, Expr, Factor, IndexExpr, LoopId, ReductionOperator};
use crate::analysis::reduction::Reduction;
use crate::model::{Loop, LoopSchedule, Node, Parallelism, Scop, Statement};
use crate::presburger::Solver;
use crate::rejection::Result;
use crate::rewrite::{Merge, merge_reduction, privatize_reduction};

const MAX_BINS: u64 = 1 << 16;

/// An array that every chunk updates, and that nothing else in the loop touches.
pub struct SharedReduction {
    operator: ReductionOperator,
    /// With their domains.
    accumulators: Vec<(Access, Condition)>,
    /// The first and the last offset, unless it is one element.
    range: Option<(IndexExpr, IndexExpr)>,
}

/// What to run before and after the loop in each chunk, and for each chunk in turn at the end.
#[derive(Default)]
pub struct PrivatizationCode {
    pub before: Vec<Node>,
    pub after: Vec<Node>,
    pub merges: Vec<Node>,
}

/// The offsets that `access` may have, with each value from data as one more induction variable.
fn compute_offset_range(
    solver: &Solver,
    access: &Access,
    domain: &Condition,
) -> Result<Option<(IndexExpr, IndexExpr)>> {
    let (mut offset, mut domain) = (access.offset.clone(), domain.clone());
    if let [key] = &access.get_operands()[..]
        && let Some(maximum) = key.compute_upper_bound().filter(|upper_bound| *upper_bound < MAX_BINS)
    {
        offset = offset
            .replace_factors(&mut |factor| (*factor == Factor::Value(key.clone())).then(|| LoopId::OFFSET.to_index()));
        domain = domain & LoopId::OFFSET.to_index().between(0, maximum as i64);
    }
    let is_regular =
        access.row.is_none() && !offset.depends_on_data() && offset.coefficient_gcd() % access.ty.bytes() == 0;
    if is_regular { solver.compute_range(&offset, &domain) } else { Ok(None) }
}

impl SharedReduction {
    /// The arrays that need copies, if threads can share everything else that the loop stores to.
    pub fn find_all(
        scop: &Scop,
        solver: &Solver,
        header: &Loop,
        body: &[Node],
    ) -> Result<Option<Vec<SharedReduction>>> {
        let (statements, mut reductions) = (Node::collect_statements(body), Vec::new());
        let operator = |statement: &Statement| {
            Reduction::recognize(statement)
                .filter(|reduction| reduction.is_reorderable)
                .map(|reduction| reduction.operator)
        };
        // Whether one subscript gives each iteration its own part of the array, in every update.
        let is_own = |access: &Access, index: usize| {
            let (subscript, mut targets) =
                (&access.subscripts[index], statements.iter().map(|statement| &statement.target));
            subscript.collect_loop_ids() == [header.id]
                && subscript.get_constant_stride(header.id).is_some()
                && targets.all(|other| other.array != access.array || other.subscripts.get(index) == Some(subscript))
        };
        // Lanes or iterations may still meet in an element that moves with the loop.
        let is_apart = |statement: &Statement| {
            let access = &statement.target;
            access.uses(header.id)
                && (header.parallelism == Parallelism::Parallel
                    || operator(statement).is_none()
                    || (0..access.subscripts.len()).any(|index| is_own(access, index)))
        };
        for statement in statements
            .iter()
            .filter(|other_statement| !is_apart(other_statement))
            .unique_by(|other_statement| other_statement.target.array)
        {
            let element = &statement.target;
            let users = statements
                .iter()
                .filter(|other_statement| {
                    other_statement
                        .collect_accesses()
                        .iter()
                        .any(|access| scop.may_overlap(access.array, element.array))
                })
                .collect_vec();
            let is_update = |other_statement: &Statement| {
                (other_statement.target.array, other_statement.target.ty, operator(other_statement))
                    == (element.array, element.ty, operator(statement))
                    && other_statement
                        .collect_reads()
                        .iter()
                        .all(|read| *read == other_statement.target || !scop.may_overlap(read.array, element.array))
            };
            let (Some(operator), true) = (
                operator(statement),
                header.parallelism == Parallelism::ReductionParallel
                    && users.iter().all(|statement| is_update(statement)),
            ) else {
                return Ok(None);
            };
            let accesses =
                users.iter().map(|statement| (statement.target.clone(), statement.domain.clone())).collect_vec();
            let moves = Node::collect_loops(body).iter().chain([header]).any(|header| element.uses(header.id))
                || !element.get_operands().is_empty();
            let is_unconditional = |statement: &Statement| {
                statement.target == *element && (statement.predicate.is_none() || scop.is_temporary(element.array))
            };
            let mut range = None;
            if moves || !users.iter().all(|statement| is_unconditional(statement)) {
                let ranges: Option<Vec<_>> = accesses
                    .iter()
                    .map(|(access, domain)| compute_offset_range(solver, access, domain))
                    .try_collect()?;
                let Some(ranges) = ranges.filter(|_| !scop.is_temporary(element.array)) else { return Ok(None) };
                range = ranges.into_iter().unique().reduce(|a, b| (a.0.min_with(b.0), a.1.max_with(b.1)));
            }
            reductions.push(SharedReduction { operator, accumulators: accesses, range });
        }
        Ok(Some(reductions))
    }

    /// The elements in one copy.
    pub fn count_elements(&self) -> IndexExpr {
        self.range.as_ref().map_or(1.into(), |(low, high)| {
            ((high - low).floor(self.accumulators[0].0.ty.bytes()) + 1).max_with(0.into())
        })
    }

    /// Returns `body` with its updates going to the copy of the chunk, the last of `loop_ids`, of which there are
    /// `count`.
    pub fn privatize(
        &self,
        scop: &mut Scop,
        solver: &Solver,
        loop_ids: &[LoopId],
        count: &IndexExpr,
        body: &[Node],
        copies: &mut PrivatizationCode,
    ) -> Result<Vec<Node>> {
        let (operator, element, chunk) =
            (self.operator, &self.accumulators[0].0, loop_ids[loop_ids.len() - 1].to_index());
        let updates = Condition::any_of(self.accumulators.iter().map(|entry| entry.1.clone()));
        let reached = solver.project_onto(&updates, loop_ids)? & chunk.between(0, count - 1);
        let Some((low, _)) = &self.range else {
            let (partial, saved) = (
                scop.add_temporary("partial", element.ty, loop_ids),
                scop.allocate_buffer("partials", element.ty, count.clone())(chunk),
            );
            copies.before.push(Statement::new(reached.clone(), partial.clone(), operator.identity(element.ty)).into());
            copies.after.push(Statement::new(reached.clone(), saved.clone(), Expr::load(partial.clone())).into());
            copies.merges.push(merge_reduction(operator, element, Expr::load(saved), &reached, Merge::Always).into());
            return Ok(Node::map_statements(body, &mut |statement| statement.replace_access(element, &partial)));
        };
        let (low, length, bytes) = (
            scop.materialize_index("first", low.clone()),
            scop.materialize_index("length", self.count_elements()),
            element.ty.bytes(),
        );
        // Two cache lines keep neighboring copies from false sharing.
        let pitch = &length + 128 / bytes;
        let start = scop.allocate_buffer("copies", element.ty, count * &pitch)(&chunk * pitch);
        let copy = |access: &Access| Access {
            array: start.array,
            offset: &start.offset + &access.offset - &low,
            ..access.clone()
        };
        let loop_id = scop.add_loop_up_to(length.clone());
        let access = Access {
            offset: &low + loop_id.to_index() * bytes,
            subscripts: vec![IndexExpr::unknown(); element.subscripts.len()],
            ..element.clone()
        };
        let (domain, walk) =
            (reached & loop_id.to_index().between(0, length - 1), Loop::new(loop_id, LoopSchedule::Sequential));
        let [initialization, merge] = privatize_reduction(operator, &access, &copy(&access), &domain, Merge::IfChanged);
        copies.before.push(walk.clone().with_body(vec![initialization.into()]));
        copies.merges.push(walk.with_body(vec![merge.into()]));
        Ok(Node::map_statements(body, &mut |statement| {
            statement.map_accesses(&mut |access| if access.array == element.array { copy(&access) } else { access })
        }))
    }
}
