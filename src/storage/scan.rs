//! Turns a running total that is read in each iteration into shifts and combinations across the lanes.

use itertools::Itertools;

use super::{LoopSetup, get_loop_ids};
use crate::algebra::{Access, Condition, Expr, LoopId, Op};
use crate::analysis::reduction::Reduction;
use crate::model::{Loop, Node, Scop, Statement, VectorLowering};

pub(super) fn lower_prefix_scans(scop: &mut Scop, outer: &[Loop], header: &Loop, body: &mut Vec<Node>) -> LoopSetup {
    if header.schedule.is_vector() {
        let loop_ids = [get_loop_ids(outer), vec![header.id]].concat();
        while let Some(access) = Node::collect_statements(body)
            .iter()
            .find(|statement| statement.lowering == VectorLowering::Scan)
            .map(|statement| statement.target.clone())
        {
            scop.applied_transforms.push("vectorized a scan".into());
            let run = Node::collect_statements(body).iter().map(|statement| (**statement).clone()).collect_vec();
            *body = lower_prefix_scan(scop, &run, &access, &loop_ids).into_iter().map(Node::from).collect();
        }
    }
    LoopSetup::default()
}

fn lower_prefix_scan(scop: &mut Scop, run: &[Statement], access: &Access, loop_ids: &[LoopId]) -> Vec<Statement> {
    let (ty, old) = (access.ty, Expr::load(access.clone()));
    let updates = run.iter().positions(|statement| statement.target == *access).collect_vec();
    let reduction = |index: usize| Reduction::recognize(&run[index]).expect("only reductions scan");
    let operator = reduction(updates[0]).operator;
    let terms = updates.iter().map(|_| scop.add_temporary("term", ty, loop_ids)).collect_vec();
    let (prefix, carry) = (scop.add_temporary("prefix", ty, loop_ids), scop.add_temporary("carry", ty, loop_ids));
    let in_all_lanes = |target: &Access, value: Expr| Statement::new(Condition::TRUE, target.clone(), value);
    let define = |(index, term): (&usize, &Access)| {
        // A comparison keeps a NaN on its left, so none may get there.
        let value = if operator.keeps_first_on_tie() {
            operator.combine(operator.identity(ty), reduction(*index).term)
        } else {
            reduction(*index).term
        };
        [
            in_all_lanes(term, operator.identity(ty)),
            Statement { target: term.clone(), value, lowering: VectorLowering::Widen, ..run[*index].clone() },
        ]
    };
    let fold = |start: Expr, terms: &[Access]| {
        terms.iter().fold(start, |total, term| operator.combine(total, Expr::load(term.clone())))
    };
    let inclusive = operator.combine(Expr::load(carry.clone()), Expr::load(prefix.clone()));
    let exclusive = operator.combine(
        Expr::load(carry.clone()),
        Expr::apply(Op::ShiftIn, ty, [Expr::load(prefix.clone()), operator.identity(ty)]),
    );
    let first_reader = (0..run.len())
        .find(|index| !updates.contains(index) && run[*index].collect_reads().contains(access))
        .unwrap_or(run.len());

    let mut result = Vec::new();
    for index in 0..=run.len() {
        let done = updates.partition_point(|update| *update < index);
        if index == first_reader {
            result.extend(updates.iter().zip(&terms).skip(done).flat_map(define));
            result.push(in_all_lanes(
                &prefix,
                Expr::apply(Op::Prefix(operator), ty, [fold(Expr::load(terms[0].clone()), &terms[1..])]),
            ));
            result.push(in_all_lanes(&carry, old.clone()));
            result.push(in_all_lanes(
                access,
                operator.combine(old.clone(), Expr::apply(Op::LastLane, ty, [Expr::load(prefix.clone())])),
            ));
        }
        if updates.contains(&index) {
            result.extend((index < first_reader).then(|| define((&index, &terms[done]))).into_iter().flatten());
        } else if let Some(statement) = run.get(index) {
            let current = if done == terms.len() { inclusive.clone() } else { fold(exclusive.clone(), &terms[..done]) };
            result.push(statement.rewrite(&mut |expr| (*expr == old).then(|| current.clone())));
        }
    }
    result
}
