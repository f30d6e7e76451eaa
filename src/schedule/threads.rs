//! Cuts the outermost loops that allow it into chunks for OpenMP's threads.
//!
//! The chunks depend only on the sizes and the number of threads, and their partial results are merged
//! in order, so the same call always gives the same answer.

use super::thread_privatization::{PrivatizationCode, SharedReduction};
use super::{Plan, Refinement};
use crate::algebra::{Access, Condition, Expr, Factor, IndexExpr, LoopId, Op, Ty};
use crate::cost::Scaling;
use crate::presburger::Solver;
use crate::rewrite::{Strip, strip_mine};
use crate::transform::Context;

use crate::model::{Execution, Loop, LoopSchedule, Node, Parallelism, Scop, TYPICAL_SIZE, TripCount};
use crate::rejection::Result;

/// Distributed cyclically, several chunks for each thread even out a triangular nest.
const CHUNKS_PER_THREAD: i64 = 8;
/// The iterations that amortize starting the threads.
const MIN_WORK: i64 = 200_000;
/// Those that amortize clearing and merging one element of every private copy.
const WORK_PER_COPIED_CELL: i64 = 400;
const MAX_COPIED_CELLS: i64 = 1 << 17;

/// What a loop that can run on threads needs.
struct ThreadPartition {
    shared: Vec<SharedReduction>,
    /// The sizes at which the threads are woken.
    is_large: Condition,
    first: IndexExpr,
    last: IndexExpr,
}

fn analyze_loop(
    scop: &Scop,
    context: &Context,
    outer: &[LoopId],
    header: &Loop,
    body: &[Node],
) -> Result<Option<ThreadPartition>> {
    let (solver, is_forced) = (context.solver, context.options.force);
    let (loop_id, nested_statements) = (header.id, Node::collect_nested_statements(body));
    let is_ordered = header.parallelism == Parallelism::Sequential || header.is_speculative();
    let Some(hottest) = scop.find_hottest_statement(&nested_statements).filter(|_| !is_ordered) else {
        return Ok(None);
    };
    let Some(shared) = SharedReduction::find_all(scop, solver, header, body)? else { return Ok(None) };
    let domain = Condition::any_of(nested_statements.iter().map(|nested| nested.statement.domain.clone()));
    let work = solver.estimate_point_count(
        outer,
        &[vec![loop_id], hottest.get_loop_ids()].concat(),
        &hottest.statement.domain,
    )?;
    let copied = shared.iter().fold(IndexExpr::default(), |sum, array| sum + array.count_elements());
    let is_large = work.at_least(&copied * WORK_PER_COPIED_CELL + MIN_WORK) & copied.at_most(MAX_COPIED_CELLS)
        | Condition::from(is_forced);
    // Where the copies are expected to cost too much, a loop further in may do without them.
    let typical = |index: &IndexExpr| index.evaluate(&|_| TYPICAL_SIZE).unwrap_or(0);
    if typical(&copied) > MAX_COPIED_CELLS {
        return Ok(None);
    }
    let fills_two = solver.may_span(&domain, loop_id, header.schedule.step_size())?;
    let range = solver.compute_range(&loop_id.to_index(), &domain)?.filter(|_| fills_two && !is_large.is_false());
    Ok(range.map(|(first, last)| ThreadPartition { shared, is_large, first, last }))
}

fn split_into_chunks(
    scop: &mut Scop,
    solver: &Solver,
    outer: &[LoopId],
    header: &Loop,
    body: &[Node],
    parallelism: ThreadPartition,
) -> Result<Vec<Node>> {
    let (loop_id, ThreadPartition { shared, is_large, first, last }) = (header.id, parallelism);

    let threads = IndexExpr::from(Factor::Value(Expr::apply(Op::ThreadCount, Ty::I64, [])));
    let count = IndexExpr::select(is_large & threads.greater_than(1), threads * CHUNKS_PER_THREAD, 1.into());
    let count = scop.define_param("chunks".into(), Expr::index(Ty::I64, count));
    scop.chunk_count = scop.chunk_count.clone().max_with(count.clone());
    let blocks = [(last - &first).max_with(0.into()).floor(header.schedule.step_size()), count.clone()]
        .map(|constraint| Expr::index(Ty::I64, constraint));
    let length =
        (scop.define_param("chunk".into(), Expr::apply(Op::UDiv, Ty::I64, blocks)) + 1) * header.schedule.step_size();
    let chunk = scop.add_loop(TripCount::Assumed(1.0));
    let (exists, strip) = (chunk.to_index().between(0, &count - 1), Strip { loop_id: chunk, size: length });

    let is_local = |access: &Access| {
        outer.iter().chain([&loop_id]).all(|other_id| access.uses(*other_id)) && scop.is_local_to(body, access.array)
    };
    let mut inner = Node::map_statements(body, &mut |statement| {
        strip_mine(scop, &statement.restrict(&exists), &strip, &(loop_id.to_index() - &first), is_local)
    });
    let mut copies = PrivatizationCode::default();
    for array in shared {
        inner = array.privatize(scop, solver, &[outer, &[chunk]].concat(), &count, &inner, &mut copies)?;
    }
    let PrivatizationCode { before, after, merges } = copies;

    let parallel = Loop { parallelism: header.parallelism, ..Loop::new(chunk, LoopSchedule::Threads) }
        .with_body([before, vec![header.clone().with_body(inner)], after].concat());
    Ok([parallel]
        .into_iter()
        .chain((!merges.is_empty()).then(|| Loop::new(chunk, LoopSchedule::Sequential).with_body(merges)))
        .collect())
}

type Visit<'a> = dyn FnMut(&[LoopId], &Loop, &[Node]) -> Result<Option<Vec<Node>>> + 'a;

/// Replaces the outermost loops for which `visit` returns nodes. It looks inside plain loops only.
fn replace_outer_loops(nodes: &[Node], outer: &[LoopId], visit: &mut Visit) -> Result<Vec<Node>> {
    let mut result = Vec::new();
    for node in nodes {
        match node {
            Node::Loop(header, body) if let Some(replacement) = visit(outer, header, body)? => {
                result.extend(replacement)
            }
            Node::Loop(header, body) if header.schedule == LoopSchedule::Sequential => {
                result.push(header.clone().with_body(replace_outer_loops(
                    body,
                    &[outer, &[header.id]].concat(),
                    visit,
                )?));
            }
            _ => result.push(node.clone()),
        }
    }
    Ok(result)
}

/// Marks the loops to run on threads, so that the verifier sees them before they are cut into chunks.
pub(super) fn parallelize_outer_loops(plan: &Plan, context: &Context) -> Result<Option<Refinement>> {
    let (mut scop, mut conditions) = (plan.candidate.scop.clone(), Vec::new());
    let schedule = replace_outer_loops(&plan.schedule, &[], &mut |outer, header, body| {
        let Some(parallelism) = analyze_loop(&scop, context, outer, header, body)? else { return Ok(None) };
        conditions.push(parallelism.is_large);
        Ok(Some(vec![Loop { execution: Execution::Threaded, ..header.clone() }.with_body(body.to_vec())]))
    })?;
    scop.applied_transforms.push("spread over threads".into());
    let thread_count = scop.define_param("threads".into(), Expr::apply(Op::ThreadCount, Ty::I64, []));
    // The gain of two threads.
    let scaling = Scaling { computation: 0.6, cache_misses: 0.7 };
    Ok((!conditions.is_empty()).then(|| Refinement {
        scop,
        schedule,
        scaling,
        effective_if: Condition::any_of(conditions) & thread_count.greater_than(1),
    }))
}

pub fn create_chunks(scop: &mut Scop, context: &Context) -> Result<()> {
    scop.body = replace_outer_loops(&scop.body.clone(), &[], &mut |outer, header, body| {
        if header.execution != Execution::Threaded {
            return Ok(None);
        }
        let header = Loop { execution: Execution::InOrder, ..header.clone() };
        match analyze_loop(scop, context, outer, &header, body)? {
            Some(parallelism) => split_into_chunks(scop, context.solver, outer, &header, body, parallelism).map(Some),
            None => Ok(Some(vec![header.with_body(body.to_vec())])),
        }
    })?;
    Ok(())
}
