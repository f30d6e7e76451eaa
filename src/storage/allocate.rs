//! Shrinks each temporary to the elements that are live at once.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::algebra::{Access, ArrayId, Condition, Factor, IndexExpr};
use crate::model::{LoopSchedule, NestedStatement, Node, Scop, Storage};
use crate::presburger::Solver;
use crate::rejection::Result;

pub fn allocate_temporaries(scop: &mut Scop, solver: &Solver) -> Result<()> {
    let nested_statements = Node::collect_nested_statements(&scop.body);
    let mut users: IndexMap<ArrayId, (Access, Vec<&NestedStatement>)> = IndexMap::new();
    for nested in &nested_statements {
        for access in nested.statement.collect_accesses().into_iter().filter(|access| scop.is_temporary(access.array)) {
            users.entry(access.array).or_insert((access, Vec::new())).1.push(nested);
        }
    }
    let mut offsets = IndexMap::new();
    for (array, (access, users)) in users {
        // An element is dead after one iteration of the loops around all users.
        let depth = users.iter().map(|user| user.get_common_depth(users[0])).min().unwrap_or(0);
        let depth = users[0].loops[..depth].iter().take_while(|header| access.uses(header.id)).count();
        let busiest = users.iter().max_by_key(|user| user.loops.len()).expect("a temporary has users");
        let (shared, inner_loops) = busiest.loops.split_at(depth);
        let is_register = inner_loops.iter().all(|header| !access.uses(header.id));
        scop.arrays[array].storage = if is_register { Storage::Register } else { Storage::Scratch };
        if is_register {
            continue;
        }
        let blocks = shared
            .iter()
            .filter(|header| header.schedule != LoopSchedule::Sequential)
            .map(|header| (header, header.schedule.has_lockstep_block()));
        let dimensions =
            blocks.chain(inner_loops.iter().map(|header| (header, false))).filter(|(header, _)| access.uses(header.id));
        let (mut offset, mut size) = (IndexExpr::default(), IndexExpr::from(access.ty.bytes()));
        for (header, is_block) in dimensions.rev().sorted_by_key(|(loop_header, _)| !loop_header.schedule.is_vector()) {
            let (position, extent) = match is_block {
                true => (Factor::LaneOf(header.id).into(), header.schedule.step_size().into()),
                false => {
                    let domain = Condition::any_of(users.iter().map(|user| user.statement.domain.clone()));
                    let (first, extent) = scop.compute_dimension(solver, header.id, &domain)?;
                    (header.id.to_index() - first, extent)
                }
            };
            offset = offset + position * &size;
            size = size * extent;
        }
        offsets.insert(array, offset + scop.reserve_scratch(size));
    }
    scop.body = Node::map_statements(&scop.body, &mut |statement| {
        statement.map_accesses(&mut |access| Access {
            offset: offsets.get(&access.array).unwrap_or(&access.offset).clone(),
            ..access
        })
    });
    Ok(())
}
