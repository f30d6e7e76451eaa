//! The rewrites from model to model. Each returns a candidate, and the cost model decides.

mod borders;
mod conditional_update;
mod dot_product;
mod histogram;
mod invariant_terms;
mod linear_recurrence;
mod node_splitting;
mod reordering;
mod simplify;
#[cfg(test)]
mod tests;
mod triangular_blocking;

use std::cell::OnceCell;
use std::rc::Rc;

use crate::algebra::{Condition, IndexExpr, LoopId};
use crate::analysis::AnalyzedScop;
use crate::budget::run_optional;
use crate::cost::CostModel;
use crate::model::{Scop, validate};
use crate::options::{Options, Stage};
use crate::presburger::Solver;
use crate::rejection::Result;
use crate::rewrite::ScopRewriter;
use crate::target::Target;

/// A shorter loop cannot amortize the setup of independent chains or tables.
const MIN_SPLIT_TRIP_COUNT: f64 = 200.0;

/// What every stage between the model and the IR needs.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub solver: &'a Solver,
    pub target: Target,
    pub options: &'a Options,
}

/// How the verifier treats the result of a rewrite.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
    /// It compares the plan with the order before the rewrite.
    ReordersInstances,
    /// It compares the plan with the rewritten model. Property tests cover the rewrite itself.
    ChangesOperations,
}

/// One form of the nest. Its model lists the transformations that made it.
#[derive(Clone)]
pub struct Candidate {
    pub scop: Scop,
    /// The sizes that amortize its setup.
    pub profitable_if: Condition,
    analysis: OnceCell<Rc<AnalyzedScop>>,
}

impl Candidate {
    pub fn new(scop: Scop, profitable_if: Condition) -> Candidate {
        Candidate { scop, profitable_if, analysis: OnceCell::new() }
    }

    pub fn analyze(&self, solver: &Solver) -> Result<Rc<AnalyzedScop>> {
        if self.analysis.get().is_none() {
            _ = self.analysis.set(AnalyzedScop::new(self.scop.clone(), solver)?);
        }
        Ok(self.analysis.get().expect("it has just been set").clone())
    }

    /// Applies `rewrite`, which returns whether it has changed anything, to a copy.
    fn apply(
        &self,
        solver: &Solver,
        effect: Effect,
        rewrite: impl FnOnce(&mut ScopRewriter) -> Result<bool>,
    ) -> Result<Option<Candidate>> {
        let mut scop = self.scop.clone();
        let mut rewriter = ScopRewriter::new(&mut scop, solver);
        if !rewrite(&mut rewriter)? {
            return Ok(None);
        }
        let profitable_if = &self.profitable_if & &rewriter.profitable_if;

        rewriter.finish();
        if effect == Effect::ChangesOperations {
            scop.assign_timestamps();
        }
        validate(&scop)?;
        Ok(Some(Candidate::new(scop, profitable_if)))
    }
}

/// [`ScopRewriter::find_distributable_loop`], if that is expected to be long.
fn find_long_loop(rewriter: &ScopRewriter, index: usize) -> Result<Option<(LoopId, IndexExpr, IndexExpr)>> {
    let innermost = rewriter.statements[index].loop_ids.last();
    let is_long = innermost
        .is_some_and(|loop_id| rewriter.scop.get_loop(*loop_id).get_expected_trip_count() >= MIN_SPLIT_TRIP_COUNT);
    if is_long { rewriter.find_distributable_loop(index) } else { Ok(None) }
}

/// Gives independent work to the recurrences that no reordering can speed up.
fn rewrite_idioms(rewriter: &mut ScopRewriter) -> Result<bool> {
    let mut has_changed = false;
    // The statements that a rewrite adds have no number yet, and must not be rewritten again.
    for number in rewriter.statements.iter().map(|flat| flat.statement.number).collect::<Vec<_>>() {
        let index = rewriter.statements.iter().position(|flat| flat.statement.number == number);
        let index = index.expect("each statement is rewritten once");
        has_changed |= linear_recurrence::split_linear_recurrence(rewriter, index)?
            || histogram::split_histogram(rewriter, index)?
            || conditional_update::defer_conditional_update(rewriter, index)?;
    }
    Ok(has_changed)
}

/// The forms of `source` whose arithmetic differs, the plainest first. Where one has a lower complexity, the others
/// are left out, so that their search costs no compile time.
pub fn generate_candidates(source: Candidate, context: &Context) -> Result<Vec<Candidate>> {
    let Context { solver, options, .. } = *context;
    let (mut bases, mut is_less_complex) = (vec![source], false);
    let simplify = |rewriter: &mut ScopRewriter| simplify::simplify_reductions(rewriter, &mut is_less_complex);
    if options.allows(Stage::Simplify)
        && let Some(simplified) = bases[0].apply(solver, Effect::ChangesOperations, simplify)?
    {
        bases.retain(|_| !is_less_complex && !options.force);
        bases.push(simplified);
    }
    let mut candidates = Vec::new();
    for base in bases {
        let rewritten = if options.allows(Stage::Idioms) {
            base.apply(solver, Effect::ChangesOperations, rewrite_idioms)?
        } else {
            None
        };
        let keeps_base = rewritten.is_none() || !options.force;
        for candidate in keeps_base.then_some(base).into_iter().chain(rewritten) {
            candidates.push(
                candidate.apply(solver, Effect::ReordersInstances, borders::separate_borders)?.unwrap_or(candidate),
            );
        }
    }
    Ok(candidates)
}

type Alternative = fn(&mut ScopRewriter, &CostModel) -> Result<bool>;

/// Each is applied alone.
const ALTERNATIVES: [(&[Stage], Effect, Alternative); 8] = [
    (&[Stage::Skew], Effect::ReordersInstances, reordering::unskew_windows),
    (&[Stage::Skew, Stage::Pack], Effect::ChangesOperations, invariant_terms::precompute_invariant_terms),
    (&[Stage::Skew], Effect::ReordersInstances, reordering::sort_statements),
    (&[Stage::Skew], Effect::ChangesOperations, node_splitting::split_nodes),
    (&[Stage::Skew], Effect::ReordersInstances, reordering::skew_wavefronts),
    (&[Stage::Skew], Effect::ReordersInstances, reordering::split_at_pivot),
    (&[Stage::Skew], Effect::ReordersInstances, triangular_blocking::block_triangular_loops),
    (&[Stage::Skew, Stage::Idioms], Effect::ChangesOperations, dot_product::group_narrow_terms),
];

/// The forms of `base` in which the search may find an order that its dependences, which `model` holds, forbid.
pub fn generate_alternatives(base: &Candidate, model: &CostModel, context: &Context) -> Result<Vec<Candidate>> {
    let enabled = ALTERNATIVES.iter().filter(|entry| entry.0.iter().all(|stage| context.options.allows(*stage)));
    let apply = |effect, rewrite: Alternative| {
        run_optional(|| base.apply(context.solver, effect, |rewriter| rewrite(rewriter, model)))
    };
    enabled.filter_map(|entry| apply(entry.1, entry.2).transpose()).collect()
}
