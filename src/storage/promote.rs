//! Keeps in a register each element whose address does not change in a loop.

use itertools::Itertools;

use super::{LoopSetup, get_loop_ids, project_union};
use crate::algebra::{Access, Condition, Expr};
use crate::analysis::dependence::{AccessInstance, build_conflict_relation, in_one_block, in_same_iteration};
use crate::model::{Loop, LoopSchedule, NestedStatement, Node, Scop, Statement, Storage, VectorLowering};
use crate::presburger::Solver;
use crate::rejection::Result;

pub(super) fn promote_to_registers(
    scop: &mut Scop,
    solver: &Solver,
    outer: &[Loop],
    header: &Loop,
    body: &mut Vec<Node>,
) -> Result<LoopSetup> {
    let mut setup = LoopSetup::default();
    let inner = get_loop_ids(&[vec![header.clone()], Node::collect_loops(body)].concat());
    if Node::collect_loops(body).iter().any(|loop_header| loop_header.schedule == LoopSchedule::Threads) {
        return Ok(setup);
    }
    let nested_statements = Node::collect_nested_statements(body);
    let accesses = nested_statements.iter().flat_map(|user| user.statement.collect_accesses()).unique();
    let is_fixed = |access: &Access| {
        !scop.get_array(access.array).is_in_registers()
            && !access.offset.depends_on_data()
            && inner.iter().all(|loop_id| !access.uses(*loop_id))
    };
    // A row pointer goes last, because the accesses through it are recognized by it.
    for element in accesses.filter(is_fixed).sorted_by_key(|access| access.row.is_none()).collect_vec() {
        let users = nested_statements
            .iter()
            .map(|user| &user.statement)
            .filter(|user| user.collect_accesses().contains(&element))
            .collect_vec();
        let writers = users.iter().filter(|user| user.target == element).collect_vec();
        let is_row_pointer = nested_statements
            .iter()
            .flat_map(|user| user.statement.collect_accesses())
            .any(|access| access.get_operands().iter().any(|operand| operand.reads_array(element.array)));
        let is_unconditional = users.iter().all(|user| user.predicate.is_none());
        if !is_unconditional
            || inner.len() > 1 && (writers.is_empty() || is_row_pointer)
            || is_shared(scop, solver, outer, header, &nested_statements, &element)?
        {
            continue;
        }
        let told_apart = outer
            .iter()
            .filter(|header| !header.schedule.has_lockstep_block() || !writers.is_empty() || element.uses(header.id));
        let kept = told_apart.map(|header| header.id).collect_vec();
        let register = Access::temporary(
            scop.add_array("held", Storage::Register),
            element.ty,
            kept.iter().filter(|loop_id| element.uses(**loop_id)).map(|loop_id| loop_id.to_index()).collect(),
        );
        let domain = project_union(solver, users.iter().map(|user| &user.domain), &kept)?;
        setup.before.insert(
            0,
            Statement {
                lowering: VectorLowering::Uniform,
                is_border: users.iter().all(|user| user.is_border),
                ..Statement::new(domain, register.clone(), Expr::load(element.clone()))
            }
            .into(),
        );
        if !writers.is_empty() {
            let domain = project_union(solver, writers.iter().map(|user| &user.domain), &kept)?;
            setup.after.push(
                Statement {
                    lowering: VectorLowering::Uniform,
                    ..Statement::new(domain, element.clone(), Expr::load(register.clone()))
                }
                .into(),
            );
        }
        *body = Node::map_statements(body, &mut |statement| statement.replace_access(&element, &register));
    }
    Ok(setup)
}

/// Whether, in one run of the loop, another access or another lane or copy may conflict with `element`.
fn is_shared(
    scop: &Scop,
    solver: &Solver,
    outer: &[Loop],
    header: &Loop,
    nested_statements: &[NestedStatement],
    element: &Access,
) -> Result<bool> {
    let is_written = nested_statements.iter().any(|user| user.statement.target == *element);
    let blocks = outer.iter().filter(|loop_header| loop_header.schedule.has_lockstep_block()).collect_vec();
    if is_written && blocks.iter().any(|loop_header| !element.uses(loop_header.id)) {
        return Ok(true);
    }
    let (near, apart) =
        (in_one_block(outer), !in_same_iteration(&blocks.iter().map(|loop_header| loop_header.id).collect_vec()));
    let users = nested_statements.iter().filter(|user| user.statement.collect_accesses().contains(element));
    let domain = Condition::any_of(users.map(|user| user.statement.domain.clone()));
    for other in nested_statements {
        let (statement, loop_ids) =
            (&other.statement, [get_loop_ids(outer), vec![header.id], other.get_loop_ids()].concat());
        let accesses = if is_written { statement.collect_accesses() } else { vec![statement.target.clone()] };
        for access in accesses.iter().unique().filter(|access| scop.may_overlap(access.array, element.array)) {
            let pairs = build_conflict_relation(
                AccessInstance { access: element, domain: &domain, loop_ids: &[] },
                AccessInstance { access, domain: &statement.domain, loop_ids: &loop_ids },
            );
            if solver
                .is_satisfiable(&(pairs & &near & if access == element { apart.clone() } else { Condition::TRUE }))?
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
