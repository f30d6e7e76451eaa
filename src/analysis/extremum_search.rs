//! Loops that change their state only on a new extremum, such as an argmax.
//!
//! If no lane of a block would change the state as it stands, the whole block changes nothing. So one
//! vector test skips most blocks, and the others run as the source says.

use itertools::Itertools;

use crate::algebra::{Access, ArrayId, Expr, FloatPredicate, IntPredicate, LoopId, Op, Ty};
use crate::analysis::reduction::Reduction;
use crate::model::{Scop, Statement};

/// Inlining a value that is used twice doubles an expression.
const MAX_SIZE: usize = 200;

/// A test that fails only where `statement` leaves its element as it is.
fn build_change_condition(statement: &Statement) -> Option<Expr> {
    let accumulator = Expr::load(statement.target.clone());
    match (&statement.predicate, statement.value.as_apply()) {
        (Some(predicate), _) => Some(predicate.clone()),
        (_, Some((Op::Select, [test, _, otherwise]))) if *otherwise == accumulator => Some(test.clone()),
        (_, Some((Op::Select, [test, then, _]))) if *then == accumulator => Some(test.clone().negate()),
        _ => {
            let Reduction { operator, term, .. } = Reduction::recognize(statement)?;
            Some(Expr::apply(operator.get_update_predicate()?, Ty::BOOL, [term, accumulator]))
        }
    }
}

fn is_ordering(op: Op) -> bool {
    match op {
        Op::ICmp(predicate) => !matches!(predicate, IntPredicate::Eq | IntPredicate::Ne),
        Op::FCmp(predicate) => (predicate.0 & (FloatPredicate::LESS | FloatPredicate::GREATER)).count_ones() == 1,
        _ => false,
    }
}

/// The test under which an iteration of the innermost loop of `loop_id` may change something. `is_local` tells the
/// arrays that live for one iteration.
pub fn build_update_condition(
    scop: &Scop,
    loop_id: LoopId,
    statements: &[&Statement],
    is_local: impl Fn(ArrayId) -> bool,
) -> Option<Expr> {
    let (mut locals, mut tests, mut state): (Vec<(&Access, Expr)>, _, _) = (Vec::new(), Vec::new(), Vec::new());
    for statement in statements {
        let inlined = statement.rewrite(&mut |inner| {
            locals.iter().rfind(|local| Some(local.0) == inner.as_load()).map(|local| local.1.clone())
        });
        if inlined.get_operands().iter().any(|operand| operand.size() > MAX_SIZE) {
            return None;
        }
        let (access, is_plain) = (&statement.target, statement.predicate.is_none() && !statement.sets_errno());
        if !access.uses(loop_id) && !statement.sets_errno() {
            tests.push(build_change_condition(&inlined)?);
            state.push(access.array);
        } else if is_local(access.array) && is_plain {
            locals.push((access, inlined.value));
        } else {
            return None;
        }
    }
    let reads_state = |expr: &Expr| {
        expr.collect_loads().iter().any(|load| state.iter().any(|array| scop.may_overlap(*array, load.array)))
    };
    // A later lane sees a state that may be stale, which must not lead it to a fault.
    let is_risky = |expr: &Expr| match expr.as_apply() {
        Some((op, _)) => (op == Op::AndThen || op.is_integer_division()) && reads_state(expr),
        None => expr.uses(loop_id) && expr.get_operands().iter().any(reads_state),
    };
    let is_record = |test: &Expr| {
        test.any_subexpression(&mut |expr| {
            expr.as_apply().is_some_and(|parts| is_ordering(parts.0)) && reads_state(expr)
        })
    };
    let is_rare = |test: &Expr| {
        is_record(test)
            && !test.any_subexpression(&mut |expr| is_risky(expr))
            && !tests.contains(&test.clone().negate())
    };
    let can_fold = statements
        .iter()
        .all(|statement| Reduction::recognize(statement).is_some_and(|reduction| reduction.is_reorderable));
    let applies =
        !can_fold && statements.iter().map(|statement| &statement.domain).all_equal() && tests.iter().all(is_rare);
    tests.iter().unique().cloned().reduce(|a, b| Expr::binary(Op::Or, a, b)).filter(|_| applies)
}
