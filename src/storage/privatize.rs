//! Gives each lane its own copy of a reduction's element, set up and merged as far out as possible.

use itertools::Itertools;

use super::{LoopSetup, get_loop_ids};
use crate::algebra::{Access, Expr};
use crate::analysis::reduction::Reduction;
use crate::model::{Loop, LoopSchedule, Node, Scop, Statement, Storage, VectorLowering};
use crate::presburger::Solver;
use crate::rejection::Result;
use crate::rewrite::{Merge, privatize_reduction};

pub(super) fn privatize_lanes(
    scop: &mut Scop,
    solver: &Solver,
    outer: &[Loop],
    header: &Loop,
    body: &mut Vec<Node>,
) -> Result<LoopSetup> {
    let mut setup = LoopSetup::default();
    let nested_statements = Node::collect_nested_statements(body);
    for (index, user) in
        nested_statements.iter().enumerate().filter(|(_, user)| user.statement.lowering == VectorLowering::Reduce)
    {
        let (statement, element) = (&user.statement, &user.statement.target);
        let loops = [header].into_iter().chain(&user.loops).collect_vec();
        let Some(LoopSchedule::Vector { width, interleave_count: count }) =
            loops.iter().map(|loop_header| loop_header.schedule).find(|schedule| schedule.is_vector())
        else {
            continue;
        };
        let is_alone = nested_statements.iter().enumerate().all(|(position, other)| {
            let current = |access: &Access| position == index && access == element;
            other
                .statement
                .collect_accesses()
                .iter()
                .all(|access| current(access) || !scop.may_overlap(access.array, element.array))
        });
        let is_fixed =
            !element.offset.depends_on_data() && loops.iter().all(|loop_header| !element.uses(loop_header.id));
        // The schedule has made sure that the vector loop itself may be privatized over.
        if !(header.schedule.is_vector() || is_alone && is_fixed) {
            continue;
        }
        let operator = Reduction::recognize(statement).expect("only reductions fold").operator;
        let array = scop.add_array("private", Storage::Accumulator { operator, width, interleave_count: count });
        let private = Access::temporary(array, element.ty, outer.iter().map(|header| header.id.to_index()).collect());
        let domain = solver.project_onto(&statement.domain, &get_loop_ids(outer))?;
        let [mut initialization, merge] = privatize_reduction(operator, element, &private, &domain, Merge::Always);
        // A minimum is idempotent, and must keep a NaN that the element starts with.
        if operator.is_selection() {
            initialization.value = Expr::load(element.clone());
        }
        setup.before.push(initialization.into());
        setup.after.push(merge.into());
        *body = Node::replace_statements(body, &mut |position, statement| {
            vec![if position == index {
                Statement { lowering: VectorLowering::Widen, ..statement.replace_access(element, &private) }.into()
            } else {
                Node::Statement(statement.clone())
            }]
        });
    }
    Ok(setup)
}
