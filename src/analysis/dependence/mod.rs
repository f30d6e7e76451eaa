//! Which statement instances touch the same element, and so must keep their order.

mod directions;
mod order;
mod values;

pub use directions::{Dependence, DependenceKind, LoopSet, compute_dependences};
pub use order::{can_precede, in_one_block, in_same_iteration, lex_less_than};
pub use values::compute_value_based_dependences;

use crate::algebra::{Access, ArrayId, Condition, LoopId, Op};
use crate::analysis::reduction::Reduction;
use crate::budget::consume_budget;
use crate::model::{FlatStatement, NestedStatement, Scop, Statement};
use crate::presburger::Solver;
use crate::rejection::Result;

/// An access, with the instances that make it.
#[derive(Clone, Copy)]
pub struct AccessInstance<'a> {
    pub access: &'a Access,
    pub domain: &'a Condition,
    pub loop_ids: &'a [LoopId],
}

impl<'a> AccessInstance<'a> {
    pub fn new(flat: &'a FlatStatement, access: &'a Access) -> AccessInstance<'a> {
        AccessInstance { access, domain: &flat.statement.domain, loop_ids: &flat.loop_ids }
    }
}

/// Whether the two may touch the same byte in one iteration of the loops of `same`.
pub fn may_conflict(
    scop: &Scop,
    solver: &Solver,
    a: AccessInstance,
    b: AccessInstance,
    same: &[LoopId],
) -> Result<bool> {
    consume_budget(1);
    Ok(scop.may_overlap(a.access.array, b.access.array)
        && solver.is_satisfiable(&(build_conflict_relation(a, b) & in_same_iteration(same)))?)
}

/// The pairs of instances that may touch the same byte, if the arrays can overlap at all. The induction variables of
/// the second are primed.
pub fn build_conflict_relation(a: AccessInstance, b: AccessInstance) -> Condition {
    let mut prime = LoopId::make_primed_substitution(b.loop_ids);
    let mut parts = vec![a.domain.clone(), b.domain.replace_factors(&mut prime)];
    let dimensions = a.access.subscripts.len();
    if a.access.array == b.access.array && dimensions == b.access.subscripts.len() {
        for (index, (index_expr, other)) in a.access.subscripts.iter().zip(&b.access.subscripts).enumerate() {
            if index_expr.depends_on_data() || other.depends_on_data() {
                continue;
            }
            let distance = other.replace_factors(&mut prime) - index_expr;
            let is_wide = index + 1 == dimensions && a.access.width.max(b.access.width) > 1;
            parts.push(if is_wide {
                distance.between(1 - b.access.width, a.access.width - 1)
            } else {
                distance.equals(0)
            });
        }
    }
    // A loop that runs across the rows has no subscripts, but its offsets still distinguish its elements.
    let is_flat = |access: &Access| !access.is_exact() && access.row.is_none() && access.offset.is_affine();
    if a.access.array == b.access.array && is_flat(a.access) && is_flat(b.access) {
        let distance = b.access.offset.replace_factors(&mut prime) - &a.access.offset;
        parts.push(distance.between(1 - b.access.ty.bytes(), a.access.ty.bytes() - 1));
    }
    Condition::all_of(parts)
}

/// Two statements that may touch the same element, at least one of them by a store.
pub struct MemoryDependence {
    /// Textual positions; the first is not after the second.
    pub statements: [usize; 2],
    /// The access of each that reads, if one does.
    pub reads: [Option<Access>; 2],
    /// `None` for `errno`.
    pub array: Option<ArrayId>,
    /// Both belong to updates that may run in any order.
    pub is_reduction: bool,
    pub pairs: Condition,
}

/// The value that a math function may leave in `errno`; `None` where that depends on its operand.
fn get_errno_value(statement: &Statement) -> Option<&'static str> {
    match statement.value.as_apply()?.0 {
        Op::Libm("sqrt" | "asin" | "acos" | "sin" | "cos" | "fmod") => Some("EDOM"),
        Op::Libm(
            "exp" | "exp2" | "expm1" | "hypot" | "cosh" | "sinh" | "erfc" | "tanh" | "erf" | "atan" | "atan2" | "cbrt",
        ) => Some("ERANGE"),
        _ => None,
    }
}

pub fn find_memory_dependences(scop: &Scop, nested_statements: &[NestedStatement]) -> Vec<MemoryDependence> {
    let loop_ids: Vec<_> = nested_statements.iter().map(NestedStatement::get_loop_ids).collect();
    let reads: Vec<_> = nested_statements.iter().map(|nested| nested.statement.collect_reads()).collect();
    let operator = |nested: &NestedStatement| {
        Reduction::recognize(&nested.statement)
            .filter(|reduction| reduction.is_reorderable)
            .map(|reduction| reduction.operator)
    };
    let operators: Vec<_> = nested_statements.iter().map(operator).collect();
    let mut dependences = Vec::new();
    for second in 0..nested_statements.len() {
        for first in 0..=second {
            let statements = [first, second];
            let [a, b] = statements.map(|index| &*nested_statements[index].statement);
            let touch = |index: usize, access| AccessInstance {
                access,
                domain: &nested_statements[index].statement.domain,
                loop_ids: &loop_ids[index],
            };
            let with_first_reading = reads[first].iter().map(|read| [Some(read), None]);
            let with_second_reading = reads[second].iter().filter(|_| first != second).map(|read| [None, Some(read)]);
            for constraints in with_first_reading.chain(with_second_reading).chain([[None, None]]) {
                let (x, y) = (constraints[0].unwrap_or(&a.target), constraints[1].unwrap_or(&b.target));
                if scop.may_overlap(x.array, y.array) {
                    let are_accumulators =
                        (x, y) == (&a.target, &b.target) && (x.array, x.ty) == (y.array, y.ty) && x.width == 1;
                    let commutes =
                        are_accumulators && operators[first].is_some() && operators[first] == operators[second];
                    let (reads, pairs) = (
                        constraints.map(Option::<&Access>::cloned),
                        build_conflict_relation(touch(first, x), touch(second, y)),
                    );
                    dependences.push(MemoryDependence {
                        statements,
                        reads,
                        array: Some(x.array),
                        is_reduction: commutes,
                        pairs,
                    });
                }
            }
            if a.sets_errno()
                && b.sets_errno()
                && (get_errno_value(a).is_none() || get_errno_value(a) != get_errno_value(b))
            {
                let pairs =
                    &a.domain & b.domain.replace_factors(&mut LoopId::make_primed_substitution(&loop_ids[second]));
                dependences.push(MemoryDependence {
                    statements,
                    reads: [None, None],
                    array: None,
                    is_reduction: false,
                    pairs,
                });
            }
        }
    }
    dependences
}
