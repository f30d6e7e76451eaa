//! Separates the interior of a loop, where clamped and wrapped subscripts are plain, from its borders.

use crate::algebra::{Access, Condition, Factor, IndexExpr};
use crate::model::{FlatStatement, Scop, Statement, TYPICAL_SIZE};
use crate::presburger::Solver;
use crate::rejection::Result;
use crate::rewrite::ScopRewriter;

const MAX_BORDERS: usize = 4;
const MAX_STATEMENTS: usize = 24;

/// A piecewise term that picks the element within a row.
fn find_clamp(access: &Access) -> Option<Factor> {
    access.offset.terms().iter().find_map(|(factors, k)| match factors.as_slice() {
        [factor] if k.abs() <= 4 * access.ty.bytes() && !factor.is_invariant() => {
            factor.as_piecewise().filter(|cases| cases.0.is_affine()).map(|_| factor.clone())
        }
        _ => None,
    })
}

/// `statement` on the side of each clamp that holds in the middle of its loops, and the condition for that.
fn get_interior(scop: &Scop, statement: &Statement) -> (Statement, Condition) {
    let middle = |index: &IndexExpr| {
        index.evaluate(&|factor| {
            if let Factor::Loop(loop_id) = factor {
                scop.get_loop(*loop_id).get_expected_trip_count() as i64 / 2
            } else {
                TYPICAL_SIZE
            }
        })
    };
    let (mut statement, mut inside) = (statement.clone(), Condition::TRUE);
    while let Some(factor) = statement.collect_accesses().iter().find_map(find_clamp) {
        let (test, then, otherwise) = factor.as_piecewise().expect("a clamp is piecewise");
        // Sizes are only guessed, but an invariant operand is clamped, and one that runs backward is mirrored.
        let is_border = |constraint: &IndexExpr| {
            constraint
                .collect_loop_ids()
                .iter()
                .all(|loop_id| constraint.get_constant_stride(*loop_id).is_some_and(|k| k < 0))
        };
        let holds = match (then.is_invariant(), otherwise.is_invariant()) {
            (true, false) => false,
            (false, true) => true,
            _ if is_border(then) != is_border(otherwise) => is_border(otherwise),
            _ => test.evaluate(&|index| middle(index).unwrap_or(0)),
        };
        let value = if holds { then } else { otherwise };
        inside = (inside & if holds { test } else { !test })
            .replace_factors(&mut |other| (*other == factor).then(|| value.clone()));
        statement = statement.replace_factors(&mut |other| (*other == factor).then(|| value.clone()));
    }
    (statement, inside)
}

fn split_statement(scop: &Scop, solver: &Solver, statement: &Statement) -> Result<Vec<Statement>> {
    let is_clamped = statement.collect_accesses().iter().any(|access| find_clamp(access).is_some());
    let clamps_domain =
        statement.domain.any_factor(&mut |factor| factor.as_piecewise().is_some() && !factor.is_invariant());
    let (plain, inside) = get_interior(scop, statement);
    if !is_clamped
        || clamps_domain
        || inside.any_factor(&mut |factor| factor.as_piecewise().is_some() && !factor.is_invariant())
        || !solver.is_satisfiable(&(&inside & &statement.domain))?
    {
        return Ok(vec![statement.clone()]);
    }
    let inside = solver.gist(&inside, &statement.domain)?;
    let (mut parts, mut rest) = (vec![plain.restrict(&inside)], statement.clone());
    rest.is_border = true;
    let constraints =
        if inside.get_conjuncts().len() <= MAX_BORDERS { inside.get_conjuncts().to_vec() } else { vec![inside] };
    for side in constraints.iter().filter(|side| !side.is_true()) {
        let (border, mut failure) = (rest.restrict(&!side), Ok(()));
        let mut settle = |index: &IndexExpr| {
            solver.simplify_in_context(index, &border.domain).map_err(|rejection| failure = Err(rejection)).ok()
        };
        parts.push(
            border.replace_factors(&mut |factor| factor.as_piecewise().and_then(|_| settle(&factor.clone().into()))),
        );
        failure?;
        rest = rest.restrict(side);
    }
    Ok(parts)
}

pub fn separate_borders(rewriter: &mut ScopRewriter) -> Result<bool> {
    let mut flat_statements = Vec::new();
    for flat in &rewriter.statements {
        let parts = split_statement(rewriter.scop, rewriter.solver, &flat.statement)?;
        flat_statements.extend(parts.into_iter().map(|part| FlatStatement::new(part, flat.loop_ids.clone())));
    }
    let has_changed = flat_statements.len() <= MAX_STATEMENTS
        && !flat_statements.iter().map(|flat| &flat.reads).eq(rewriter.statements.iter().map(|flat| &flat.reads));
    if has_changed {
        rewriter.statements = flat_statements;
        rewriter.scop.applied_transforms.push("separated the borders".into());
    }
    Ok(has_changed)
}
