//! Checks the invariants that every stage relies on.

use rustc_hash::FxHashSet;

use super::{NestedStatement, Node, Scop};
use crate::algebra::{Expr, Factor};
use crate::rejection::{Reason, Result};

fn find_violation(scop: &Scop, nested: &NestedStatement, is_written: &dyn Fn(&Expr) -> bool) -> Option<&'static str> {
    let (statement, loop_ids) = (&nested.statement, nested.get_loop_ids());
    let mut is_unbound = |factor: &Factor| match factor {
        Factor::Loop(loop_id) => !loop_ids.contains(loop_id),
        Factor::Param(param) => *param >= scop.params.next_key(),
        _ => false,
    };
    let expressions = statement.predicate.iter().chain([&statement.value]);
    // The subscripts of a temporary only name its elements.
    let is_address_unbound = |access: &crate::algebra::Access| access.offset.any_factor(&mut { is_unbound });
    if (1..loop_ids.len()).any(|depth| loop_ids[..depth].contains(&loop_ids[depth])) {
        Some("is inside two loops with one induction variable")
    } else if statement.collect_accesses().iter().any(is_address_unbound)
        || statement.domain.any_factor(&mut is_unbound)
    {
        Some("uses an induction variable or parameter that is not in scope")
    } else if statement.value.ty() != statement.target.ty {
        Some("stores a value of another type")
    } else if statement.predicate.as_ref().is_some_and(|predicate| predicate.ty().bits() != 1) {
        Some("has a predicate that is not a boolean")
    } else if expressions.into_iter().any(|expr| expr.any_subexpression(&mut |inner| !is_written(inner))) {
        Some("reads a temporary that no statement writes")
    } else {
        None
    }
}

pub fn validate(scop: &Scop) -> Result<()> {
    let statements = Node::collect_nested_statements(&scop.body);
    let written: FxHashSet<_> = statements.iter().map(|nested| nested.statement.target.array).collect();
    let is_written = |expr: &Expr| {
        expr.as_load().is_none_or(|access| !scop.is_temporary(access.array) || written.contains(&access.array))
    };
    for nested in statements.iter().filter(|nested| !nested.statement.domain.is_false()) {
        if let Some(violation) = find_violation(scop, nested, &is_written) {
            return Err(Reason::Internal(format!("{} {violation}", nested.statement.name())).into());
        }
    }
    Ok(())
}
