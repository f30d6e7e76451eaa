//! `h = h*k + x[i]` in wrapping integers, as independent chains that step by a power of `k`.

use super::find_long_loop;
use crate::algebra::{Expr, IndexExpr, Op};
use crate::model::{FlatStatement, Statement};
use crate::rejection::Result;
use crate::rewrite::{ScopRewriter, Strip, is_in_remainder};

const CHAINS: i64 = 128;
/// Merging the chains costs as much as this many rounds of them save.
const MIN_ROUNDS: i64 = 3;

/// The factor by which `value` grows with `accumulator`, if it is linear in it.
fn find_coefficient(value: &Expr, accumulator: &Expr) -> Option<Expr> {
    let has_accumulator = |expr: &Expr| expr.any_subexpression(&mut |inner| inner == accumulator);
    if value == accumulator || !has_accumulator(value) {
        return Some(Expr::constant(accumulator.ty(), (value == accumulator).into()));
    }
    match value.as_apply()? {
        (op @ (Op::Add | Op::Sub), [a, b]) => {
            Some(Expr::binary(op, find_coefficient(a, accumulator)?, find_coefficient(b, accumulator)?))
        }
        (op @ (Op::Mul | Op::Shl), [a, b]) if !has_accumulator(b) => {
            Some(Expr::binary(op, find_coefficient(a, accumulator)?, b.clone()))
        }
        (Op::Mul, [a, b]) if !has_accumulator(a) => {
            Some(Expr::binary(Op::Mul, a.clone(), find_coefficient(b, accumulator)?))
        }
        _ => None,
    }
}

/// Whether `factor` is odd, if its form shows that.
fn get_parity(factor: &Expr) -> Option<bool> {
    factor.as_constant().map(|bits| bits % 2 == 1).or_else(|| match factor.as_apply()? {
        (Op::Add | Op::Sub, [a, b]) => Some(get_parity(a)? ^ get_parity(b)?),
        (Op::Mul, [a, b]) => Some(get_parity(a)? & get_parity(b)?),
        (Op::Shl, [_, by]) => by.as_constant().filter(|by| *by > 0).map(|_| false),
        _ => None,
    })
}

pub fn split_linear_recurrence(rewriter: &mut ScopRewriter, statement_index: usize) -> Result<bool> {
    let FlatStatement { statement, loop_ids, .. } = rewriter.statements[statement_index].clone();
    let (accumulator, ty) = (Expr::load(statement.target.clone()), statement.target.ty);
    let scales =
        |factor: &Expr| factor.any_subexpression(&mut |inner| matches!(inner.as_apply(), Some((Op::Mul | Op::Shl, _))));
    let is_fixed = |factor: &Expr| {
        factor.collect_loads().is_empty()
            && !loop_ids.iter().any(|loop_id| factor.uses(*loop_id))
            && !factor.has_division()
    };
    // An even factor keeps only the last few terms, so it parses digits, in a loop that is short.
    let factor = find_coefficient(&statement.value, &accumulator)
        .filter(|factor| get_parity(factor) != Some(false))
        .filter(|factor| scales(factor) && is_fixed(factor) && ty.bits() >= 8 && !ty.is_float());
    let Some(factor) = factor.filter(|_| {
        statement.predicate.is_none() && loop_ids.last().is_some_and(|loop_id| !accumulator.uses(*loop_id))
    }) else {
        return Ok(false);
    };
    let Some((loop_id, first, count)) = find_long_loop(rewriter, statement_index)? else { return Ok(false) };

    let outer = &loop_ids[..loop_ids.len() - 1];
    let power = (0..CHAINS.ilog2()).fold(factor.clone(), |power, _| {
        Expr::index(ty, rewriter.scop.define_param("power".into(), Expr::binary(Op::Mul, power.clone(), power)))
    });
    let trip_count = rewriter.scop.get_loop(loop_id).get_expected_trip_count();
    let (chain, round, merged) = (
        rewriter.scop.add_loop_up_to((CHAINS - 1).into()),
        Strip::new(rewriter.scop, trip_count, CHAINS),
        rewriter.scop.add_loop_up_to((CHAINS - 1).into()),
    );
    let (chains, zero, is_long) =
        ([outer, &[chain]].concat(), Expr::constant(ty, 0), count.at_least(CHAINS * MIN_ROUNDS));
    let (partial, totals) =
        (rewriter.scop.add_temporary("chain", ty, &chains), rewriter.scop.allocate_buffer("chains", ty, CHAINS.into()));
    let reached = rewriter.solver.project_onto(&statement.domain, outer)? & &is_long;
    let element = |induction_variable: IndexExpr| &reached & induction_variable.between(0, CHAINS - 1);
    let step =
        |old: Expr, factor: &Expr, term: Expr| Expr::binary(Op::Add, Expr::binary(Op::Mul, old, factor.clone()), term);
    let term = statement
        .value
        .rewrite(&mut |expr| (*expr == accumulator).then(|| zero.clone()))
        .substitute(loop_id, &(&first + round.get_start() + chain));
    let rounds = element(chain.to_index()) & round.is_full(&count);
    // The last chain is scaled by the same power as the value before the loop, so it starts from that.
    let start = Expr::select(Expr::test(chain.to_index().equals(CHAINS - 1)), accumulator.clone(), zero.clone());
    let rest = is_in_remainder(loop_id, &first, &count, CHAINS) | !is_long;
    let mut flat_statements = vec![
        FlatStatement::new(Statement::new(element(chain.to_index()), partial.clone(), start), chains.clone()),
        FlatStatement::new(
            Statement::new(rounds, partial.clone(), step(Expr::load(partial.clone()), &power, term)),
            [&chains[..], &[round.loop_id]].concat(),
        ),
        FlatStatement::new(
            Statement::new(element(chain.to_index()), totals(chain.to_index()), Expr::load(partial)),
            chains,
        ),
        FlatStatement::new(Statement::new(reached.clone(), statement.target.clone(), zero), outer),
        FlatStatement::new(
            Statement::new(
                element(merged.to_index()),
                statement.target.clone(),
                step(accumulator, &factor, Expr::load(totals(merged.to_index()))),
            ),
            [outer, &[merged]].concat(),
        ),
    ];
    flat_statements.extend(
        rewriter
            .clone_with_fresh_ids(vec![FlatStatement::new(statement.restrict(&rest), loop_ids.clone())], outer.len()),
    );
    rewriter.replace_after_loop(statement_index, outer.len(), flat_statements);
    rewriter.add_profitability_condition(
        rewriter.solver.compute_extent(loop_id, &statement.domain)?.at_least(CHAINS * MIN_ROUNDS),
    );
    rewriter.scop.applied_transforms.push(format!("split a linear recurrence into {CHAINS} chains"));
    Ok(true)
}
