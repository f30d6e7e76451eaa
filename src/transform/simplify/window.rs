//! Sliding windows under an operator with no inverse.
//!
//! The results are cut into blocks as long as the window. Each window is then what is left of its
//! block's first window, which a backward scan gives, and what has entered since, a forward scan.
//! Where the window grows as it slides, each block is twice as long as the one before.

use itertools::Itertools;

use super::Accumulation;
use super::match_accumulation;
use super::reuse::ReuseVector;
use super::reuse::find_reuse_vectors;
use crate::algebra::{Access, Condition, Expr, Factor, IndexExpr, Op, Ty};
use crate::model::{FlatStatement, Statement};
use crate::rejection::Result;
use crate::rewrite::ScopRewriter;

/// Narrower windows are faster as plain vectors.
const MIN_WIDTH: i64 = 40;
const MAX_SPEED: i64 = 4;

#[derive(PartialEq)]
struct Window {
    width: IndexExpr,
    /// The value of the inner induction variable at the end where terms enter.
    leading: IndexExpr,
    /// One if that is the upper end, and else minus one.
    drift: i64,
    /// How many terms enter for each one that leaves.
    speed: i64,
    /// The range of the induction variable that the window slides along.
    first: IndexExpr,
    last: IndexExpr,
}

fn match_window(rewriter: &ScopRewriter, accumulation: &Accumulation, reuse: &ReuseVector) -> Result<Option<Window>> {
    let (domain, loop_id, inner) =
        (&accumulation.statement.domain, accumulation.outer[reuse.depth], accumulation.inner[0]);
    let ends = domain
        .get_inequalities()
        .into_iter()
        .filter(|constraint| constraint.uses(inner) && reuse.compute_slope(constraint) != Some(0));
    let Some((upper, lower)) = ends.sorted_by_key(|constraint| constraint.get_constant_stride(inner)).collect_tuple()
    else {
        return Ok(None);
    };
    let width = &upper + &lower + 1;
    let (drift, speed) = match (reuse.compute_slope(&upper), reuse.compute_slope(&lower)) {
        (Some(speed @ 1..=MAX_SPEED), Some(-1)) => (1, speed),
        (Some(-1), Some(speed @ 1..=MAX_SPEED)) => (-1, speed),
        _ => return Ok(None),
    };
    let is_plain = [&upper, &lower].map(|constraint| constraint.get_constant_stride(inner)) == [Some(-1), Some(1)];
    if !is_plain || !(&width - loop_id.to_index() * (speed - 1)).is_invariant() {
        return Ok(None);
    }
    let flat_statements = &rewriter.statements[rewriter.find_loop_body(loop_id)];
    let Some((first, last)) = rewriter.solver.compute_range(
        &loop_id.to_index(),
        &Condition::any_of(flat_statements.iter().map(|flat| flat.statement.domain.clone())),
    )?
    else {
        return Ok(None);
    };
    let (first, last) =
        (rewriter.solver.simplify_in_context(&first, domain)?, rewriter.solver.simplify_in_context(&last, domain)?);
    let covers = |flat: &FlatStatement| {
        rewriter.solver.implies(&flat.statement.domain, &loop_id.to_index().between(&first, &last))
    };
    let is_usable = flat_statements.iter().map(covers).process_results(|mut all| all.all(|covered| covered))?
        && rewriter.solver.implies(domain, &domain.filter_conjuncts(|part| !part.uses(inner)).substitute(loop_id, &first))?
        && rewriter.solver.is_satisfiable(&(domain & width.at_least(MIN_WIDTH)))?
        && rewriter.solver.implies(domain, &width.substitute(loop_id, &first).at_least(0))?
        // A result that is skipped would let no term enter.
        && rewriter.solver.compute_dense_range(loop_id, &rewriter.solver.project_onto(domain, &accumulation.outer)?, &accumulation.outer[..reuse.depth])?.is_some()
        && !rewriter.has_clobbered_operands(accumulation.index, reuse.depth)?;
    let leading = if drift == 1 { upper + inner } else { inner.to_index() - lower };
    Ok(is_usable.then_some(Window { width, leading, drift, speed, first, last }))
}

/// The window over which `accumulation` reduces, if it slides with the innermost of its results.
fn find_sliding_window(rewriter: &ScopRewriter, accumulation: &Accumulation) -> Result<Option<Window>> {
    let Accumulation { reduction, outer, inner, .. } = accumulation;
    if inner.len() > 1 || !(reduction.is_reorderable || reduction.operator.keeps_first_on_tie()) {
        return Ok(None);
    }
    let along = find_reuse_vectors(rewriter, accumulation)?.into_iter().filter(|reuse| reuse.depth + 1 == outer.len());
    along.filter_map(|reuse| match_window(rewriter, accumulation, &reuse).transpose()).next().transpose()
}

pub fn slide_window(rewriter: &mut ScopRewriter, accumulation: &Accumulation) -> Result<bool> {
    let Some(window) = find_sliding_window(rewriter, accumulation)? else { return Ok(false) };
    // Once the loop is cut into blocks, its other windows could no longer be found.
    let mut together = Vec::new();
    for statement_index in rewriter.find_loop_body(accumulation.inner[0]) {
        let is_alike = |other: &Accumulation| {
            other.get_loop_ids() == accumulation.get_loop_ids()
                && other.outer == accumulation.outer
                && other.statement.domain == accumulation.statement.domain
        };
        if let Some(other) = match_accumulation(rewriter, statement_index)?.filter(is_alike)
            && find_sliding_window(rewriter, &other)?.as_ref() == Some(&window)
        {
            together.push(other);
        }
    }
    let depth = accumulation.outer.len() - 1;
    let (extent, is_wide) = (
        rewriter.find_loop_body(accumulation.outer[depth]),
        window.width.at_least(MIN_WIDTH) | Condition::from(window.speed > 1),
    );
    let restricted = |flat_statements: &[FlatStatement], to: &Condition| {
        flat_statements
            .iter()
            .map(|flat| FlatStatement::new(flat.statement.restrict(to), flat.loop_ids.clone()))
            .collect_vec()
    };
    let narrow = restricted(&rewriter.statements[extent.clone()], &!&is_wide);
    let mut versions = restricted(&split_into_blocks(rewriter, &together, &window)?, &is_wide);
    if !is_wide.is_true() {
        versions.extend(rewriter.clone_with_fresh_ids(narrow, depth));
    }
    rewriter.statements.splice(extent, versions);
    Ok(true)
}

/// The loop that the window of `reductions` slides along, block by block.
fn split_into_blocks(
    rewriter: &mut ScopRewriter,
    reductions: &[Accumulation],
    window: &Window,
) -> Result<Vec<FlatStatement>> {
    let Window { leading, drift, speed, first, last, .. } = window;
    let (outer, inner, domain) = (&reductions[0].outer, reductions[0].inner[0], &reductions[0].statement.domain);
    let (&loop_id, around) = outer.split_last().expect("the window slides along a counter");
    let (block, span) =
        (rewriter.scop.add_loop(crate::model::TripCount::Assumed(16.0)), (last - first).max_with(0.into()));
    let (start, length, last_block) = if *speed == 1 {
        let quotient =
            [span, window.width.clone().max_with(1.into())].map(|constraint| Expr::index(Ty::I64, constraint));
        (first + block.to_index() * &window.width, window.width.clone(), Expr::apply(Op::UDiv, Ty::I64, quotient))
    } else {
        let (power, zeros) = (
            IndexExpr::from(Factor::Power(block.to_index())),
            Expr::apply(Op::Intrinsic("ctlz"), Ty::I64, [Expr::index(Ty::I64, span + 1)]),
        );
        (first + &power - 1, power, Expr::binary(Op::Sub, Expr::constant(Ty::I64, 63), zeros))
    };
    let exists = block.to_index().between(0, rewriter.scop.define_param("blocks".into(), last_block))
        & length.greater_than(0)
        & start.at_most(last);
    let (width, widest) = (&window.width.substitute(loop_id, &start), window.width.substitute(loop_id, last));
    let (blocks, reached) = ([around, &[block]].concat(), rewriter.solver.project_onto(domain, around)? & &exists);
    let (saved, extent, mut flat_statements) =
        (rewriter.statements.clone(), rewriter.find_loop_body(loop_id), Vec::new());
    for Accumulation { index: statement_index, statement, reduction, .. } in reductions.iter().rev() {
        let (ty, operator, back) =
            (statement.target.ty, reduction.operator, rewriter.scop.add_loop_up_to(widest.clone()));
        // The last element stands for the empty tail.
        let tails = rewriter.scop.allocate_buffer("tails", ty, widest.clone().max_with(0.into()) + 1);
        let [tail, head] = ["tail", "head"].map(|name| rewriter.scop.add_temporary(name, ty, &blocks));

        // Where ties show the order, a scan against the source's direction lets the new term win them.
        let update = |access: &Access, is_forward: bool| match reduction.is_reorderable || is_forward {
            true => statement.replace_access(&statement.target, access),
            false => {
                let term = operator.combine(operator.identity(ty), reduction.term.clone());
                Statement {
                    target: access.clone(),
                    value: operator.combine(term, Expr::load(access.clone())),
                    ..statement.clone()
                }
            }
        };
        let (scanning, scans) = (&reached & back.to_index().between(0, width), [&blocks[..], &[back]].concat());
        let starts = [&tail, &head].map(|access| {
            FlatStatement::new(Statement::new(reached.clone(), access.clone(), operator.identity(ty)), blocks.clone())
        });
        flat_statements.extend(starts);
        let backward = update(&tail, *drift < 0)
            .substitute(inner, &(leading - (back.to_index() - 1) * *drift))
            .substitute(loop_id, &start);
        flat_statements.push(FlatStatement::new(backward.restrict(&scanning), scans.clone()));
        flat_statements
            .push(FlatStatement::new(Statement::new(scanning, tails(width - back), Expr::load(tail)), scans));

        let entering = (0..*speed).rev().map(|behind| {
            let forward = update(&head, *drift > 0).substitute(inner, &(leading - behind * drift));
            FlatStatement::new(forward.restrict(&loop_id.to_index().greater_than(&start)), outer.clone())
        });
        let mut replacement = entering.collect_vec();
        let mut parts = [Expr::load(tails(loop_id.to_index() - &start)), Expr::load(head)];
        parts.rotate_left(usize::from(*drift < 0));
        let total = parts
            .into_iter()
            .fold(Expr::load(statement.target.clone()), |accumulator, part| operator.combine(accumulator, part));
        replacement.push(rewriter.make_store(&statement.domain, outer, &statement.target, total)?);
        rewriter.replace_after_loop(*statement_index, outer.len(), replacement);
    }
    let added = *speed as usize * reductions.len();
    let body = std::mem::replace(&mut rewriter.statements, saved).drain(extent.start..extent.end + added).collect_vec();
    let within = exists & loop_id.to_index().between(0, length - 1);
    flat_statements.extend(body.into_iter().map(|flat| {
        let moved = rewriter
            .scop
            .substitute_induction_variable(&flat.statement, loop_id, &(&start + loop_id))
            .restrict(&within);
        FlatStatement::new(
            rewriter.scop.add_temporary_subscript(&moved, block, |access| access.uses(loop_id)),
            [&blocks, &flat.loop_ids[around.len()..]].concat(),
        )
    }));
    Ok(flat_statements)
}
