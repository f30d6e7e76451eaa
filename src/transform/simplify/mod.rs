//! Lowers the complexity of reductions whose neighboring results share terms.
//!
//! Each step replaces one reduction by others over domains of a lower dimension, and those are
//! simplified in turn. A step that only prepares for another is undone if that one finds nothing.

mod enable;
mod reuse;

mod window;

use std::ops::Range;

use crate::algebra::{Expr, LoopId};
use crate::analysis::dependence::in_same_iteration;
use crate::rewrite::ScopRewriter;
use enable::{convert_scatter_to_gather, factor_out_invariants, replace_by_count, reverse_result_order, split_terms};
use reuse::exploit_reuse;
use window::slide_window;

use crate::analysis::reduction::Reduction;
use crate::model::{FlatStatement, Statement};
use crate::rejection::Result;

const MAX_STEPS: usize = 24;
const MAX_INNER_LOOPS: usize = 3;
/// Reuse is profitable only if a term can serve this many results.
const LONG: i64 = 16;
/// A loop that is never this long does not count towards the complexity.
const UNBOUNDED: i64 = 64;

/// A reduction with the loops that it runs through for one result.
struct Accumulation {
    index: usize,
    /// With a convex domain.
    statement: Statement,
    reduction: Reduction,
    /// The induction variables that distinguish the results.
    outer: Vec<LoopId>,
    inner: Vec<LoopId>,
}

impl Accumulation {
    /// What one instance contributes, apart from the element.
    fn get_operands(&self) -> Vec<Expr> {
        self.statement.predicate.iter().chain([&self.reduction.term]).cloned().collect()
    }

    fn get_loop_ids(&self) -> Vec<LoopId> {
        [&self.outer[..], &self.inner].concat()
    }
}

fn match_accumulation(rewriter: &ScopRewriter, statement_index: usize) -> Result<Option<Accumulation>> {
    let flat = &rewriter.statements[statement_index];
    let target = &flat.statement.target;
    let accesses_target = |other: &FlatStatement| {
        other
            .reads
            .iter()
            .chain([&other.statement.target])
            .any(|access| rewriter.scop.may_overlap(access.array, target.array))
    };
    let others = rewriter
        .statements
        .iter()
        .enumerate()
        .filter(|(position, other)| *position != statement_index && accesses_target(other));
    let index = flat.loop_ids.iter().rposition(|loop_id| target.uses(*loop_id)).map_or(0, |last| last + 1);
    let depth = others.map(|(_, other)| flat.get_common_loops(other).len()).fold(index, usize::max);
    let may_merge = rewriter.scop.may_speculate_update(&flat.statement);
    let is_candidate = depth > 0
        && (1..=MAX_INNER_LOOPS).contains(&(flat.loop_ids.len() - depth))
        && may_merge
        && flat.statement.domain.is_affine();
    let Some(reduction) = Reduction::recognize(&flat.statement).filter(|_| is_candidate) else { return Ok(None) };
    let domain = rewriter.solver.simplify(&flat.statement.domain)?;
    if !domain.is_convex() || rewriter.has_clobbered_operands(statement_index, depth)? {
        return Ok(None);
    }
    let (outer, inner) = flat.loop_ids.split_at(depth);
    Ok(Some(Accumulation {
        index: statement_index,
        statement: Statement { domain, ..flat.statement.clone() },
        reduction,
        outer: outer.to_vec(),
        inner: inner.to_vec(),
    }))
}

/// Takes one step on statement `statement_index`, and says whether it did.
fn simplify_statement(rewriter: &mut ScopRewriter, statement_index: usize, nesting: usize) -> Result<bool> {
    let Some(accumulation) = match_accumulation(rewriter, statement_index)? else {
        return Ok(nesting == 0 && convert_scatter_to_gather(rewriter, statement_index)?);
    };
    // Counting comes late unless it finishes the job, since its weights prevent reuse.
    let is_uniform = !accumulation.inner.iter().any(|loop_id| accumulation.reduction.term.uses(*loop_id));
    Ok(is_uniform && replace_by_count(rewriter, &accumulation)?
        || exploit_reuse(rewriter, &accumulation)?
        || slide_window(rewriter, &accumulation)?
        || replace_by_count(rewriter, &accumulation)?
        || nesting < 2
            && (reverse_result_order(rewriter, &accumulation)?
                || factor_out_invariants(rewriter, &accumulation, nesting)?
                || split_terms(rewriter, &accumulation, nesting)?))
}

/// Keeps the changes of `prepare` only if each statement that it returns can then take a step.
fn try_enabling_step(
    rewriter: &mut ScopRewriter,
    nesting: usize,
    prepare: impl FnOnce(&mut ScopRewriter) -> Result<Vec<usize>>,
) -> Result<bool> {
    let saved = (rewriter.statements.clone(), rewriter.scop.clone());
    for statement_index in prepare(rewriter)?.into_iter().rev() {
        if !simplify_statement(rewriter, statement_index, nesting + 1)? {
            (rewriter.statements, *rewriter.scop) = saved;
            return Ok(false);
        }
    }
    Ok(true)
}

/// Replaces the reduction by `flat_statements`, whose loops inside the outer ones are new.
fn replace_accumulation(
    rewriter: &mut ScopRewriter,
    accumulation: &Accumulation,
    flat_statements: Vec<FlatStatement>,
) -> Range<usize> {
    let lines = rewriter.clone_with_fresh_ids(flat_statements, accumulation.outer.len());
    rewriter.replace_after_loop(accumulation.index, accumulation.outer.len(), lines)
}

/// The most loops around a statement that are not cut down to a bounded length.
fn compute_degree(rewriter: &ScopRewriter) -> Result<usize> {
    let mut degree = 0;
    for flat in &rewriter.statements {
        let (domain, mut long) = (&flat.statement.domain, 0);
        for (depth, loop_id) in flat.loop_ids.iter().enumerate() {
            let same = in_same_iteration(&flat.loop_ids[..depth]);
            let far = domain.replace_factors(&mut LoopId::make_primed_substitution(&flat.loop_ids))
                & loop_id.primed().to_index().at_least(loop_id.to_index() + UNBOUNDED);
            // The induction variable of a window's blocks is expected to be short, so it adds nothing to the loop that
            // it cuts.
            let is_block = rewriter.scop.get_loop(*loop_id).get_expected_trip_count() < UNBOUNDED as f64;
            long += usize::from(!is_block && rewriter.solver.is_satisfiable(&(domain & same & far))?);
        }
        degree = degree.max(long);
    }
    Ok(degree)
}

fn format_complexity(degree: usize) -> String {
    let powers = ["1", "n", "n²", "n³", "n⁴", "n⁵", "n⁶"];
    powers.get(degree).map_or_else(|| format!("O(n^{degree})"), |power| format!("O({power})"))
}

/// Returns whether it has changed the model.
pub fn simplify_reductions(rewriter: &mut ScopRewriter, is_less_complex: &mut bool) -> Result<bool> {
    let (original, mut statement_index, mut steps) = (rewriter.statements.clone(), 0, 0);
    while statement_index < rewriter.statements.len() && steps < MAX_STEPS {
        if simplify_statement(rewriter, statement_index, 0)? {
            (statement_index, steps) = (0, steps + 1);
        } else {
            statement_index += 1;
        }
    }
    if steps > 0 {
        let after = compute_degree(rewriter)?;
        let simplified = std::mem::replace(&mut rewriter.statements, original);
        let before = compute_degree(rewriter)?;
        rewriter.statements = simplified;
        let change = if after < before {
            format!(" from {} to {}", format_complexity(before), format_complexity(after))
        } else {
            String::new()
        };
        rewriter.scop.applied_transforms.push(format!("simplified a reduction{change}"));
        *is_less_complex = after < before;
    }
    Ok(steps > 0)
}
