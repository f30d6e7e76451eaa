//! Turns `while` loops into guarded `do` loops.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::form;
use crate::llvm::{Block, Builder, Cfg, Function, Kind, LoopMetadata, NaturalLoopId};

/// Rotation copies the header.
const MAX_HEADER: usize = 32;

fn can_rotate(cfg: &Cfg, loop_id: NaturalLoopId) -> bool {
    let (header, exiting) =
        (cfg[loop_id].header, cfg.get_exit_edges(loop_id).into_iter().map(|edge| edge.0).collect_vec());
    let instructions = header.instructions();
    header.get_branch_condition().is_some()
        && exiting.contains(&header)
        && !exiting.contains(&cfg[loop_id].latches[0])
        && instructions.len() <= MAX_HEADER
        && instructions.iter().all(|value| value.can_duplicate() && value.kind() != Kind::Alloca)
        && cfg.successors(header).iter().all(|next| cfg.get_loop_with_header(*next).is_none())
}

/// Runs the header's first iteration in the preheader, which leaves the header at the bottom of the loop.
fn rotate_loop(function: Function, preheader: Block, header: Block, latch: Block) {
    let (builder, mut duplicates) = (Builder::for_function(function), FxHashMap::default());
    let (entry, originals) = (preheader.terminator(), header.instructions());
    // The header will follow the body of the previous iteration, in which a scope that it declares means something
    // else.
    if originals
        .iter()
        .any(|instruction| instruction.get_callee_name().is_some_and(|name| name.ends_with("noalias.scope.decl")))
    {
        originals.iter().for_each(|instruction| instruction.drop_alias_scopes());
    }
    builder.position_before(entry);
    for &value in &originals {
        let duplicate = value.get_incoming_from(preheader).unwrap_or_else(|| {
            builder.clone_instruction(value, &|operand| *duplicates.get(&operand).unwrap_or(&operand))
        });
        duplicates.insert(value, duplicate);
    }
    entry.erase();
    header.remove_predecessor(preheader);
    for phi in header.successors().into_iter().flat_map(Block::phis) {
        phi.add_incoming(preheader, phi.get_incoming_from(header).expect("a phi has a value for each edge"));
    }
    originals
        .into_iter()
        .filter(|value| !value.users().is_empty())
        .for_each(|value| value.add_definition(preheader, duplicates[&value]));
    LoopMetadata::from_latch(latch).move_to(header);
}

pub fn rotate_loops(function: Function) -> bool {
    let mut done = FxHashSet::default();
    while let Some(cfg) = form::simplify_loops(function) {
        // Loops that are side by side can be rotated without a new graph.
        let ready =
            cfg.loops().filter(|loop_id| can_rotate(&cfg, *loop_id) && !done.contains(&cfg[*loop_id].latches[0]));
        let ready = ready.max_set_by_key(|loop_id| cfg[*loop_id].depth);
        if ready.is_empty() {
            form::form_lcssa(&cfg);
            break;
        }
        for loop_id in ready {
            rotate_loop(function, cfg.get_entering_blocks(loop_id)[0], cfg[loop_id].header, cfg[loop_id].latches[0]);
            done.extend([cfg[loop_id].header, cfg[loop_id].latches[0]]);
        }
    }
    true
}
