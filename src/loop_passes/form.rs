//! Simplify form (a preheader, one latch, and exits that only the loop reaches) and loop-closed SSA.

use itertools::Itertools;

use crate::llvm::{Block, Builder, Cfg, Function, Kind, LoopMetadata, NaturalLoopId};

/// The blocks of one loop that need a new predecessor, each with the edges that it would take over.
fn find_missing_blocks(cfg: &Cfg, loop_id: NaturalLoopId) -> Vec<(Block, Vec<Block>)> {
    let (header, entering) = (cfg[loop_id].header, cfg.get_entering_blocks(loop_id));
    let mut splits = Vec::new();
    if entering.len() > 1 || entering[0].successors().len() > 1 {
        splits.push((header, entering));
    }
    if cfg[loop_id].latches.len() > 1 {
        splits.push((header, cfg[loop_id].latches.clone()));
    }
    for exit in cfg.get_exit_edges(loop_id).into_iter().map(|edge| edge.1).unique() {
        let (inside, outside): (Vec<Block>, Vec<Block>) =
            cfg.predecessors(exit).iter().partition(|from| cfg.contains(loop_id, **from));
        splits.extend((!outside.is_empty()).then_some((exit, inside)));
    }
    splits
}

/// The graph in simplify form, unless an edge into a loop cannot be split.
pub fn simplify_loops(function: Function) -> Option<Cfg> {
    let can_split = |split: &(Block, Vec<Block>)| {
        split.1.iter().all(|from| matches!(from.terminator().kind(), Kind::Branch | Kind::Switch))
    };
    loop {
        let cfg = Cfg::from_function(function);
        let unreachable = function.blocks().into_iter().filter(|block| !cfg.is_reachable(*block));
        let has_stray_edge = unreachable.flat_map(Block::successors).any(|block| cfg.get_loop_for(block).is_some());
        let needs = cfg.loops().flat_map(|loop_id| find_missing_blocks(&cfg, loop_id)).collect_vec();
        // Splits at different blocks do not disturb one another.
        let splits = needs.iter().filter(|split| can_split(split)).unique_by(|split| split.0).collect_vec();
        if splits.is_empty() {
            return (!has_stray_edge && needs.iter().all(|split| cfg.get_loop_with_header(split.0).is_none()))
                .then_some(cfg);
        }
        for (block, edges) in splits {
            let new = block.split_predecessors(edges);
            if cfg.get_loop_with_header(*block).is_some_and(|loop_id| cfg[loop_id].latches == *edges) {
                LoopMetadata::from_latch(edges[0]).move_to(new);
            }
        }
    }
}

/// Makes each use of a value outside its loop go through a phi in an exit block.
pub fn form_lcssa(cfg: &Cfg) {
    let builder = Builder::for_function(cfg.function);
    for loop_id in cfg.loops().rev() {
        let exits = cfg.get_exit_edges(loop_id).into_iter().map(|edge| edge.1).unique().collect_vec();
        for value in
            cfg[loop_id].blocks.iter().flat_map(|block| block.instructions()).filter(|value| value.ty().can_merge())
        {
            let home = value.block().expect("an instruction has a block");
            let outside = value
                .uses()
                .into_iter()
                .filter(|site| cfg.is_reachable(site.block()) && !cfg.contains(loop_id, site.block()))
                .collect_vec();
            let reached = exits.iter().filter(|exit| {
                !outside.is_empty()
                    && cfg.dominates(home, **exit)
                    && (value != home.terminator() || **exit == home.successors()[0])
            });
            let phis = reached.map(|exit| {
                builder.position_before(exit.instructions()[0]);
                let phi = builder.build_phi(value.ty());
                exit.predecessors().into_iter().for_each(|from| phi.add_incoming(from, value));
                (*exit, phi)
            });
            value.redirect_uses(&outside, &phis.collect_vec());
        }
    }
}
