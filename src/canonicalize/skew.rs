//! Shifts the induction variable of a loop by a multiple of an outer one. The order of execution stays the same.

use itertools::Itertools;

use crate::algebra::{Factor, IndexExpr, LoopId};
use crate::model::{Node, Scop};

/// `nodes` with `loop_id` counting `shift` further than before.
fn skew_loop(scop: &Scop, nodes: &[Node], loop_id: LoopId, shift: &IndexExpr) -> Vec<Node> {
    Node::map_statements(nodes, &mut |statement| {
        scop.substitute_induction_variable(statement, loop_id, &(loop_id.to_index() - shift))
    })
}

/// Induction variables start at zero, which turns `for (j = i; ...) a[j]` into `a[i + j]`. This turns it back.
pub fn denormalize_loops(scop: &mut Scop) {
    let count_coupled_subscripts = |scop: &Scop, nodes: &[Node]| -> usize {
        let accesses =
            Node::collect_statements(nodes).iter().flat_map(|statement| statement.collect_accesses()).collect_vec();
        let observable = accesses.iter().filter(|access| scop.get_array(access.array).is_program_memory());
        observable
            .flat_map(|access| access.subscripts.iter().chain([&access.offset]))
            .map(|index| index.collect_loop_ids().len())
            .sum()
    };
    let nested_statements = Node::collect_nested_statements(&scop.body);
    for nested in &nested_statements {
        for loop_id in nested.get_loop_ids() {
            // A start that is clamped or chosen shows as a piecewise term beside the induction variable.
            let accesses = Node::collect_statements(&scop.body)
                .iter()
                .flat_map(|statement| statement.collect_accesses())
                .filter(|access| access.offset.get_constant_stride(loop_id).is_some_and(|stride| stride != 0))
                .collect_vec();
            let starts = accesses.iter().map(|access| {
                let is_outer = |factor: &Factor| {
                    !factor.is_invariant()
                        && IndexExpr::from(factor.clone()).collect_loop_ids().iter().all(|other| {
                            nested.get_loop_ids().iter().take_while(|other_id| **other_id != loop_id).contains(other)
                        })
                };
                let piecewise = access.offset.filter_terms(
                    |factors| matches!(factors, [factor] if !matches!(factor, Factor::Loop(_)) && is_outer(factor)),
                );
                let stride = access
                    .offset
                    .get_constant_stride(loop_id)
                    .filter(|stride| *stride > 0 && piecewise.coefficient_gcd() % stride == 0)?;
                Some(piecewise.floor(stride)).filter(|start| !start.is_zero() && start.is_affine())
            });
            if let Ok(Some(start)) = starts.into_iter().all_equal_value() {
                scop.body = skew_loop(scop, &scop.body, loop_id, &start);
            }
        }
    }
    let bounded_by = |inner: LoopId, outer: LoopId| {
        nested_statements.iter().any(|nested| {
            nested.statement.domain.get_conjuncts().iter().any(|part| part.uses(inner) && part.uses(outer))
        })
    };
    let pairs =
        nested_statements.iter().flat_map(|nested| nested.get_loop_ids().into_iter().array_combinations()).unique();
    for [outer, inner] in pairs.filter(|&[outer, inner]| bounded_by(inner, outer)).collect_vec() {
        let shifted = [1, -1].map(|factor| skew_loop(scop, &scop.body, inner, &(outer.to_index() * factor)));
        let forms = std::iter::once(scop.body.clone()).chain(shifted);
        scop.body = forms.min_by_key(|nodes| count_coupled_subscripts(scop, nodes)).expect("there are forms");
    }
}
