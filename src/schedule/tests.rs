//! The verifier and the validator reject what is wrong, and accept its legal counterpart.

use super::verify_plan;
use crate::algebra::{Expr, IndexExpr, LoopId, Op, Ty};
use crate::model::builder::{ScopBuilder, WORD, create_access, create_load};
use crate::model::{Execution, Loop, LoopSchedule, Node, Scop, Statement, VectorLowering, validate};
use crate::presburger::Solver;

const VECTOR: LoopSchedule = LoopSchedule::Vector { width: 4, interleave_count: 1 };

/// `y[i][j] = y[i + distance[0]][j + distance[1]] / 3`, and its two loops.
fn build_stencil(distance: [i64; 2]) -> (Scop, [Loop; 2]) {
    build_nest(|[i, j]| [vec![i.clone(), j.clone()], vec![i + distance[0], j + distance[1]]], Op::UDiv)
}

/// `y[target] = y[source] op 3`, where `get_subscripts` gives both.
fn build_nest(get_subscripts: impl Fn([IndexExpr; 2]) -> [Vec<IndexExpr>; 2], op: Op) -> (Scop, [Loop; 2]) {
    let mut builder = ScopBuilder::new();
    let (loop_ids, y) = (builder.add_loops::<2>(), builder.arrays[1]);
    let domain =
        loop_ids[0].to_index().between(0, &builder.sizes[0]) & loop_ids[1].to_index().between(0, &builder.sizes[1]);
    let [target, source] = get_subscripts(loop_ids.map(LoopId::to_index));
    let value = Expr::binary(op, create_load(y, WORD, &source), Expr::constant(WORD, 3));
    builder.add_statement(&loop_ids, &domain, &create_access(y, WORD, &target), value);
    (builder.finish(), loop_ids.map(|loop_id| Loop::new(loop_id, LoopSchedule::Sequential)))
}

fn is_legal(scop: &Scop, loops: [Loop; 2], change: impl Fn(&Statement) -> Statement) -> bool {
    let body = Node::wrap_in_loops(&loops, vec![change(&Node::collect_statements(&scop.body)[0]).into()]);
    verify_plan(&Scop { body, ..scop.clone() }, &Solver::new().unwrap()).is_ok()
}

#[test]
fn rejects_an_interchange_against_a_dependence() {
    for (distance, expected) in [([-1, 1], false), ([-1, -1], true)] {
        let (scop, [outer, inner]) = build_stencil(distance);
        assert_eq!(is_legal(&scop, [inner, outer], Statement::clone), expected);
    }
}

#[test]
fn rejects_lanes_that_depend_on_one_another() {
    for (distance, expected) in [([0, -3], false), ([0, -4], true), ([0, 1], true)] {
        let (scop, [outer, inner]) = build_stencil(distance);
        assert_eq!(is_legal(&scop, [outer, Loop { schedule: VECTOR, ..inner }], Statement::clone), expected);
    }
}

#[test]
fn rejects_threads_on_a_loop_that_carries_a_dependence() {
    for (distance, expected) in [([-9, 0], false), ([9, 0], false), ([0, -1], true)] {
        let (scop, [outer, inner]) = build_stencil(distance);
        assert_eq!(
            is_legal(&scop, [Loop { execution: Execution::Threaded, ..outer }, inner], Statement::clone),
            expected
        );
    }
}

#[test]
fn rejects_lanes_that_update_one_accumulator() {
    let (scop, [outer, inner]) = build_nest(|[i, _]| [vec![i.clone()], vec![i]], Op::Add);
    for (lowering, expected) in [(VectorLowering::Widen, false), (VectorLowering::Reduce, true)] {
        let loops = [outer.clone(), Loop { schedule: VECTOR, ..inner.clone() }];
        assert_eq!(is_legal(&scop, loops, |statement| Statement { lowering, ..statement.clone() }), expected);
    }
}

#[test]
fn rejects_a_rewrite_that_reverses_a_dependence() {
    for (distance, expected) in [([0, -1], false), ([-1, 0], true)] {
        let (scop, loops) = build_stencil(distance);
        let inner = loops[1].id;
        assert_eq!(is_legal(&scop, loops, |statement| statement.substitute(inner, &-inner.to_index())), expected);
    }
}

#[test]
fn validator_rejects_malformed_statements() {
    let (mut scop, [outer, inner]) = build_stencil([0, 0]);
    let (statement, unwritten) =
        ((*Node::collect_statements(&scop.body)[0]).clone(), scop.add_temporary("", WORD, &[]));
    let is_valid = |loops: &[Loop], value: Expr| {
        let body = Node::wrap_in_loops(loops, vec![Statement { value, ..statement.clone() }.into()]);
        validate(&Scop { body, ..scop.clone() }).is_ok()
    };
    let loops = [outer.clone(), inner.clone()];
    assert!(is_valid(&loops, statement.value.clone()));
    assert!(!is_valid(&loops[..1], statement.value.clone()));
    assert!(!is_valid(&[outer, inner.clone(), inner], statement.value.clone()));
    assert!(!is_valid(&loops, Expr::constant(Ty::F32, 0)));
    assert!(!is_valid(&loops, Expr::load(unwritten)));
}
