//! Copies what a vector block reads again and again into contiguous scratch space.

use itertools::Itertools;

use super::{LoopSetup, get_loop_ids, project_union};
use crate::algebra::{Access, Expr};
use crate::model::{Loop, LoopSchedule, Node, Scop, Statement};
use crate::presburger::Solver;
use crate::rejection::Result;

pub(super) fn pack_operands(
    scop: &mut Scop,
    solver: &Solver,
    outer: &[Loop],
    header: &Loop,
    body: &mut Vec<Node>,
) -> Result<LoopSetup> {
    if !header.schedule.is_vector() {
        return Ok(LoopSetup::default());
    }
    let nested_statements = Node::collect_nested_statements(body);
    let mut copies = Vec::new();
    for source in nested_statements.iter().flat_map(|user| &user.statement.packed_loads).unique() {
        let users = nested_statements.iter().filter(|user| user.statement.packed_loads.contains(source)).collect_vec();
        let inner = users[0]
            .loops
            .iter()
            .filter(|loop_header| source.uses(loop_header.id))
            .map(|loop_header| Loop::new(loop_header.id, LoopSchedule::Sequential))
            .collect_vec();
        let kept = [get_loop_ids(outer), vec![header.id], get_loop_ids(&inner)].concat();
        let copy = scop.add_temporary("packed", source.ty, &kept);
        scop.applied_transforms.push(format!("packed an operand{}", scop.format_array_names([source.array])));
        let domain = project_union(solver, users.iter().map(|user| &user.statement.domain), &kept)?;
        copies.extend(Node::wrap_in_loops(
            &inner,
            vec![Statement::new(domain, copy.clone(), Expr::load(source.clone())).into()],
        ));
        *body = Node::map_statements(body, &mut |statement| redirect_to_copy(statement, source, &copy));
    }
    body.splice(0..0, copies);
    Ok(LoopSetup::default())
}

fn redirect_to_copy(statement: &Statement, source: &Access, copy: &Access) -> Statement {
    if !statement.packed_loads.contains(source) {
        return statement.clone();
    }
    // Outermost first, so that a row pointer inside another packed access stays as it is.
    statement.rewrite(&mut |expr| {
        expr.as_load().map(|access| if access == source { Expr::load(copy.clone()) } else { expr.clone() })
    })
}
