//! Other forms of a nest, in which the search may find an order that the source's form forbids.

use crate::algebra::{Condition, Factor, IndexExpr, LoopId};
use crate::analysis::dependence::{DependenceKind, LoopSet};
use crate::cost::CostModel;
use crate::model::FlatStatement;
use crate::rejection::Result;
use crate::rewrite::{ScopRewriter, split_index_set};
use itertools::Itertools;
use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

/// How many iterations each row of a wavefront runs behind the one above.
const WAVEFRONT_LAG: i64 = 2;

/// Makes each loop whose two bounds slide with an outer loop count from the start of its window, so that the lanes of
/// the outer loop agree on its range.
pub fn unskew_windows(rewriter: &mut ScopRewriter, _: &CostModel) -> Result<bool> {
    let mut shifts = Vec::new();
    for flat in &rewriter.statements {
        let constraints = flat.statement.domain.get_inequalities().into_iter().flat_map(split_minimum).collect_vec();
        for [outer, inner] in flat.loop_ids.iter().copied().array_combinations() {
            let has_bound = |sign: i64, slope: i64| {
                constraints.iter().any(|bound| {
                    [inner, outer].map(|id| bound.get_constant_stride(id)) == [Some(sign), Some(sign * slope)]
                })
            };
            let slope = [1, -1].into_iter().find(|slope| has_bound(1, *slope) && has_bound(-1, *slope));
            // The interior of a clamped window has such bounds too, beside those of the window itself.
            let slope = slope.filter(|_| !(has_bound(1, 0) && has_bound(-1, 0)));
            shifts.extend(slope.map(|slope| (inner, outer.to_index() * slope)));
        }
    }
    let shifts = shifts.into_iter().unique_by(|shift| shift.0).collect_vec();
    shifts.iter().for_each(|(inner, shift)| skew_loop(rewriter, *inner, shift));
    rewriter.scop.applied_transforms.push("unskewed a window".into());
    Ok(!shifts.is_empty())
}

/// `min(a, b) + c >= 0` as its two constraints.
fn split_minimum(constraint: IndexExpr) -> Vec<IndexExpr> {
    let minimum = constraint.terms().iter().find_map(|(factors, coefficient)| match &factors[..] {
        [factor @ Factor::Min(a, b)] if *coefficient > 0 => Some((factor, [a, b])),
        _ => None,
    });
    let Some((minimum, operands)) = minimum else { return vec![constraint] };
    operands
        .map(|operand| constraint.replace_factors(&mut |factor| (factor == minimum).then(|| operand.clone())))
        .to_vec()
}

fn skew_loop(rewriter: &mut ScopRewriter, loop_id: LoopId, shift: &IndexExpr) {
    for flat in &mut rewriter.statements {
        let statement =
            rewriter.scop.substitute_induction_variable(&flat.statement, loop_id, &(loop_id.to_index() - shift));
        *flat = FlatStatement::new(statement, flat.loop_ids.clone());
    }
}

/// Skews each serial innermost loop that the row above keeps from running beside it.
pub fn skew_wavefronts(rewriter: &mut ScopRewriter, model: &CostModel) -> Result<bool> {
    let pairs = model.nest.dependences.iter().filter_map(|dependence| {
        let inner = model.nest.find_inner_carrier(dependence, 2)?;
        let outer = *model.statement_costs[dependence.sink].loop_ids.iter().nth_back(1)?;
        let is_serial =
            model.recurrences.iter().flatten().any(|chain| chain.carrying_loops == LoopSet::default().with(inner));
        (is_serial && dependence.positive.contains(outer) && dependence.negative.contains(inner))
            .then_some((outer, inner))
    });
    let pairs = pairs.unique().collect_vec();
    for &(outer, inner) in &pairs {
        skew_loop(rewriter, inner, &(outer.to_index() * WAVEFRONT_LAG));
    }
    rewriter.scop.applied_transforms.push("skewed into a wavefront".into());
    Ok(!pairs.is_empty())
}

/// Cuts an innermost loop around the one iteration that writes an element which all of them read.
pub fn split_at_pivot(rewriter: &mut ScopRewriter, model: &CostModel) -> Result<bool> {
    let pivot = model.nest.dependences.iter().filter(|dependence| dependence.source >= dependence.sink).find_map(
        |dependence| {
            let (loop_id, DependenceKind::Flow(read)) =
                (model.nest.find_inner_carrier(dependence, 1)?, &dependence.kind)
            else {
                return None;
            };
            let written = &model.nest.statements[dependence.source].statement.target;
            let meeting = Condition::all_of(written.subscripts.iter().zip(&read.subscripts).map(|(a, b)| a.equals(b)));
            let is_pivot = |index: &IndexExpr| {
                dependence.positive.contains(loop_id)
                    && !read.uses(loop_id)
                    && written.array == read.array
                    && index.is_affine()
                    && index
                        .collect_loop_ids()
                        .iter()
                        .all(|other_id| model.statement_costs[dependence.sink].loop_ids.contains(other_id))
            };
            Some((loop_id, meeting.solve_for(loop_id).filter(is_pivot)?))
        },
    );
    let Some((loop_id, index)) = pivot else { return Ok(false) };
    let parts = [
        loop_id.to_index().less_than(&index),
        loop_id.to_index().equals(&index),
        loop_id.to_index().greater_than(&index),
    ];
    let half = rewriter.scop.get_loop(loop_id).get_expected_trip_count() / 2.0;
    for (copy, trip_count) in split_index_set(rewriter, loop_id, &parts)?.into_iter().zip([half, 1.0, half]) {
        copy.into_iter().for_each(|copy| rewriter.scop.assume_trip_count(copy, trip_count));
    }
    rewriter.scop.applied_transforms.push("split a loop at its pivot".into());
    Ok(true)
}

/// Sorts the statements of each innermost loop so that few dependences lead backward.
pub fn sort_statements(rewriter: &mut ScopRewriter, model: &CostModel) -> Result<bool> {
    let flat_statements = &rewriter.statements;
    let mut order = (0..flat_statements.len()).collect_vec();
    for loop_id in flat_statements.iter().filter_map(|flat| flat.loop_ids.last().copied()).unique() {
        let body = rewriter.find_loop_body(loop_id);
        let inside = model.nest.dependences.iter().filter(|dependence| {
            body.contains(&dependence.source)
                && body.contains(&dependence.sink)
                && model.nest.find_inner_carrier(dependence, 1).is_some()
        });
        let mut graph = DiGraphMap::<usize, ()>::new();
        body.clone().for_each(|statement_index| _ = graph.add_node(statement_index));
        // With the edges reversed, each component comes after those that it needs.
        graph.extend(inside.map(|dependence| (dependence.sink, dependence.source)));
        if flat_statements[body.clone()].iter().all(|flat| flat.loop_ids.last() == Some(&loop_id)) {
            order.splice(body, tarjan_scc(&graph).into_iter().flat_map(|cycle| cycle.into_iter().sorted()));
        }
    }
    rewriter.statements = order.iter().map(|index| flat_statements[*index].clone()).collect();
    rewriter.scop.applied_transforms.push("reordered its statements".into());
    Ok(!order.is_sorted())
}
