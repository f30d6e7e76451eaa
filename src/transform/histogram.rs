//! Spreads a histogram over private tables, so that a run of equal bins is not one long chain.

use itertools::Itertools;

use super::find_long_loop;
use crate::algebra::{Expr, Factor, IndexExpr};
use crate::analysis::reduction::Reduction;
use crate::model::{FlatStatement, Statement};
use crate::rejection::Result;
use crate::rewrite::{Merge, ScopRewriter, Strip, is_in_remainder, merge_reduction};

const TABLES: i64 = 8;

/// Keeps equal bins of different tables from looking alike to the store buffer.
const PADDING: i64 = 16;
/// The updates for each bin that amortize clearing and merging the tables.
const MIN_UPDATES: i64 = 32;

pub fn split_histogram(rewriter: &mut ScopRewriter, statement_index: usize) -> Result<bool> {
    let FlatStatement { statement, loop_ids, .. } = rewriter.statements[statement_index].clone();
    let (access, ty) = (&statement.target, statement.target.ty);
    let Some(Reduction { operator, is_reorderable: true, .. }) =
        Reduction::recognize(&statement).filter(|_| !ty.is_float() && access.row.is_none())
    else {
        return Ok(false);
    };
    let Some((key, maximum)) = access.get_operands().into_iter().exactly_one().ok().and_then(|key| {
        Some((
            key.clone(),
            key.compute_upper_bound().filter(|upper_bound| *upper_bound < crate::cost::FEW_BINS)? as i64,
        ))
    }) else {
        return Ok(false);
    };
    let Some((loop_id, first, count)) =
        find_long_loop(rewriter, statement_index)?.filter(|current| key.uses(current.0))
    else {
        return Ok(false);
    };
    let bin = rewriter.scop.add_loop_up_to(maximum.into());
    let mut merged_access =
        access.replace_factors(&mut |factor| (*factor == Factor::Value(key.clone())).then(|| bin.to_index()));
    let mut depth = loop_ids.len();
    while depth > 0
        && !merged_access.offset.uses(loop_ids[depth - 1])
        && rewriter.can_distribute(statement_index, depth - 1)?
    {
        depth -= 1;
    }
    if depth == loop_ids.len()
        || merged_access.offset.get_constant_stride(bin).is_none_or(|stride| stride.abs() < ty.bytes())
    {
        return Ok(false);
    }
    merged_access.subscripts.fill(IndexExpr::unknown());

    let (outer, around) = (&loop_ids[..depth], &loop_ids[..loop_ids.len() - 1]);
    let tables =
        (0..TABLES).map(|_| rewriter.scop.allocate_buffer("table", ty, (maximum + 1 + PADDING).into())).collect_vec();
    let trip_count = rewriter.scop.get_loop(loop_id).get_expected_trip_count();
    let (cleared, group) =
        (rewriter.scop.add_loop_up_to(maximum.into()), Strip::new(rewriter.scop, trip_count, TABLES));
    let reached = rewriter.solver.project_onto(&statement.domain, outer)?;
    let clear = |table: &dyn Fn(IndexExpr) -> _| {
        Statement::new(
            &reached & cleared.to_index().between(0, maximum),
            table(cleared.to_index()),
            operator.identity(ty),
        )
    };
    let mut flat_statements =
        tables.iter().map(|table| FlatStatement::new(clear(table), [outer, &[cleared]].concat())).collect_vec();

    let groups = rewriter.solver.project_onto(&statement.domain, around)? & group.is_full(&count);
    let into =
        |table: &dyn Fn(IndexExpr) -> _| statement.replace_access(access, &table(Factor::Value(key.clone()).into()));
    let (inner, mut keys, mut updates) = ([around, &[group.loop_id]].concat(), Vec::new(), Vec::new());
    for (table, offset) in tables.iter().zip(0..) {
        let moved = into(table).substitute(loop_id, &(&first + group.get_start() + offset));
        let mut update = Statement { domain: groups.clone(), ..moved };
        // A load may wait for the addresses of all earlier stores, so the indirect indices of a group come first.
        let loads = update.target.get_operands().iter().flat_map(Expr::collect_loads).unique().collect_vec();
        if let ([load], None) = (&loads[..], &update.predicate) {
            let early = rewriter.scop.add_temporary("key", load.ty, &inner);
            keys.push(Statement::new(groups.clone(), early.clone(), Expr::load(load.clone())));
            update = update.replace_access(load, &early);
        }
        updates.push(update);
    }
    let unrolled = keys.into_iter().chain(updates).map(|statement| FlatStatement::new(statement, inner.clone()));
    let rest = into(&tables[0]).restrict(&is_in_remainder(loop_id, &first, &count, TABLES));
    flat_statements.extend(
        rewriter.clone_with_fresh_ids(unrolled.chain([FlatStatement::new(rest, loop_ids.clone())]).collect(), depth),
    );

    let total = tables
        .iter()
        .map(|table| Expr::load(table(bin.to_index())))
        .tree_reduce(|a, b| operator.combine(a, b))
        .expect("there are tables");
    let merge = merge_reduction(
        operator,
        &merged_access,
        total,
        &(reached & bin.to_index().between(0, maximum)),
        Merge::IfChanged,
    );
    flat_statements.push(FlatStatement::new(merge, [outer, &[bin]].concat()));
    rewriter.replace_after_loop(statement_index, depth, flat_statements);
    let updates = rewriter.solver.compute_bounding_box_volume(&loop_ids[depth..], &statement.domain)?;
    rewriter.add_profitability_condition(updates.at_least((maximum + 1) * MIN_UPDATES));
    rewriter.scop.applied_transforms.push(format!("spread a histogram over {TABLES} private tables"));
    Ok(true)
}
