//! The control-flow graph with its dominators and natural loops.

use itertools::Itertools;
use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Block, Function, FxIndexSet, Value};

pub type Edge = (Block, Block);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NaturalLoopId(pub usize);

impl NaturalLoopId {
    /// All the blocks that [`Cfg::restrict_to`] is given.
    pub const REGION: NaturalLoopId = NaturalLoopId(0);
}

#[derive(Debug)]
pub struct NaturalLoop {
    pub header: Block,
    pub parent: Option<NaturalLoopId>,
    /// One for an outermost loop.
    pub depth: usize,
    /// In reverse post-order, with those of inner loops.
    pub blocks: Vec<Block>,
    pub latches: Vec<Block>,
}

struct BlockInfo {
    successors: Vec<Block>,
    predecessors: Vec<Block>,
    dominator: Option<Block>,
    innermost: Option<NaturalLoopId>,
    rank: usize,
}

/// The blocks that can be reached from an entry.
pub struct Cfg {
    pub function: Function,
    /// In reverse post-order.
    pub order: Vec<Block>,
    facts: FxHashMap<Block, BlockInfo>,
    /// Each after its parent.
    loops: Vec<NaturalLoop>,
}

impl Cfg {
    /// The graph that `next` spans from `entry`.
    fn new(function: Function, entry: Block, blocks: Vec<Block>, next: impl Fn(Block) -> Vec<Block>) -> Cfg {
        let mut graph = DiGraph::<Block, ()>::new();
        let nodes: FxHashMap<_, NodeIndex> = blocks.iter().map(|block| (*block, graph.add_node(*block))).collect();
        let edges: FxHashMap<_, _> =
            blocks.iter().map(|block| (*block, next(*block).into_iter().collect::<FxIndexSet<_>>())).collect();
        let successors = |block: Block| edges[&block].iter().copied();
        for &block in &blocks {
            for next in successors(block).rev() {
                graph.add_edge(nodes[&block], nodes[&next], ());
            }
        }
        let entry = nodes[&entry];
        let dominators = simple_fast(&graph, entry);
        let mut walk = DfsPostOrder::new(&graph, entry);
        let mut order: Vec<_> = std::iter::from_fn(|| walk.next(&graph)).map(|node| graph[node]).collect();
        order.reverse();

        let mut facts = FxHashMap::default();
        for (rank, &block) in order.iter().enumerate() {
            let dominator = dominators.immediate_dominator(nodes[&block]).map(|node| graph[node]);
            facts.insert(
                block,
                BlockInfo {
                    successors: successors(block).collect(),
                    predecessors: Vec::new(),
                    dominator,
                    innermost: None,
                    rank,
                },
            );
        }
        for &block in &order {
            for next in successors(block) {
                facts.get_mut(&next).expect("a successor is reachable").predecessors.push(block);
            }
        }
        Cfg { function, order, facts, loops: Vec::new() }
    }

    fn with_loops(mut self) -> Cfg {
        self.order.clone().into_iter().skip(1).for_each(|header| self.find_loop(header));
        self
    }

    pub fn from_function(function: Function) -> Cfg {
        Cfg::new(function, function.entry(), function.blocks(), Block::successors).with_loops()
    }

    /// Only `blocks` without the pruned edges, the block that enters them, and those that they leave for.
    /// The blocks count as the loop [`NaturalLoopId::REGION`], which has no latch and runs once.
    pub fn restrict_to(&self, blocks: &[Block], (entering, first): Edge, pruned: &FxHashSet<Edge>) -> Cfg {
        let inside: FxHashSet<_> = blocks.iter().copied().collect();
        let all = [entering, first].into_iter().chain(blocks.iter().flat_map(|block| self.successors(*block)).copied());
        let mut cfg =
            Cfg::new(self.function, entering, all.unique().collect(), |block| match inside.contains(&block) {
                true => {
                    self.successors(block).iter().copied().filter(|next| !pruned.contains(&(block, *next))).collect()
                }
                false => (block == entering).then_some(first).into_iter().collect(),
            });
        cfg.add_loop(first, cfg.order.iter().copied().filter(|block| inside.contains(block)).collect(), Vec::new());
        cfg.with_loops()
    }

    fn find_loop(&mut self, header: Block) {
        let latches: Vec<_> =
            self.predecessors(header).iter().copied().filter(|block| self.dominates(header, *block)).collect();
        if latches.is_empty() {
            return;
        }
        let members = super::find_reachable(latches.iter().copied(), |block| {
            self.predecessors(block).iter().copied().filter(move |_| block != header)
        });
        self.add_loop(
            header,
            members.into_iter().sorted_by_key(|block| self.get_rpo_number(*block)).collect(),
            latches,
        );
    }

    fn add_loop(&mut self, header: Block, blocks: Vec<Block>, latches: Vec<Block>) {
        let parent = self.get_loop_for(header);
        for block in &blocks {
            self.facts.get_mut(block).expect("a member is reachable").innermost = Some(NaturalLoopId(self.loops.len()));
        }
        self.loops.push(NaturalLoop {
            header,
            parent,
            depth: parent.map_or(0, |outer| self[outer].depth) + 1,
            blocks,
            latches,
        });
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.facts.contains_key(&block)
    }

    /// The position in reverse post-order.
    pub fn get_rpo_number(&self, block: Block) -> usize {
        self.facts[&block].rank
    }

    pub fn successors(&self, block: Block) -> &[Block] {
        &self.facts[&block].successors
    }

    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.facts[&block].predecessors
    }

    pub fn get_immediate_dominator(&self, block: Block) -> Option<Block> {
        self.facts[&block].dominator
    }

    pub fn dominates(&self, upper: Block, lower: Block) -> bool {
        let mut above = std::iter::successors(Some(lower), |block| self.get_immediate_dominator(*block));
        above.find(|block| self.get_rpo_number(*block) <= self.get_rpo_number(upper)) == Some(upper)
    }

    /// The tests whose outcome is known in `block`, nearest first.
    pub fn iter_dominating_conditions(&self, block: Block) -> impl Iterator<Item = (Value, bool)> {
        std::iter::successors(Some(block), |lower| self.get_immediate_dominator(*lower)).filter_map(|lower| {
            let from =
                *self.predecessors(lower).iter().filter(|from| !self.dominates(lower, **from)).exactly_one().ok()?;
            Some((
                from.get_branch_condition().filter(|_| self.successors(from).len() == 2)?,
                from.successors()[0] == lower,
            ))
        })
    }

    /// The incoming values of a phi along the edges that are left.
    pub fn get_incoming(&self, phi: Value) -> Vec<(Block, Value)> {
        let live =
            phi.block().filter(|block| self.is_reachable(*block)).map_or(&[][..], |block| self.predecessors(block));
        live.iter().filter_map(|block| Some((*block, phi.get_incoming_from(*block)?))).collect()
    }

    /// `value` without the phis that have only one edge left.
    pub fn strip_trivial_phis(&self, value: Value) -> Value {
        let only =
            |instruction: &Value| self.get_incoming(*instruction).into_iter().exactly_one().ok().map(|entry| entry.1);
        std::iter::successors(Some(value), only).last().unwrap_or(value)
    }

    pub fn loops(&self) -> impl DoubleEndedIterator<Item = NaturalLoopId> + use<> {
        (0..self.loops.len()).map(NaturalLoopId)
    }

    pub fn get_subloops(&self, parent: Option<NaturalLoopId>) -> Vec<NaturalLoopId> {
        self.loops().filter(|loop_id| self[*loop_id].parent == parent).collect()
    }

    pub fn get_loop_for(&self, block: Block) -> Option<NaturalLoopId> {
        self.facts.get(&block)?.innermost
    }

    pub fn get_loop_with_header(&self, block: Block) -> Option<NaturalLoopId> {
        self.get_loop_for(block).filter(|loop_id| self[*loop_id].header == block)
    }

    /// `inner` and the loops around it, innermost first.
    pub fn iter_enclosing_loops(&self, inner: Option<NaturalLoopId>) -> impl Iterator<Item = NaturalLoopId> {
        std::iter::successors(inner, |loop_id| self[*loop_id].parent)
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn encloses(&self, outer: NaturalLoopId, inner: Option<NaturalLoopId>) -> bool {
        self.iter_enclosing_loops(inner).any(|loop_id| loop_id == outer)
    }

    pub fn contains(&self, outer: NaturalLoopId, block: Block) -> bool {
        self.encloses(outer, self.get_loop_for(block))
    }

    pub fn get_exit_edges(&self, loop_id: NaturalLoopId) -> Vec<Edge> {
        let edges =
            self[loop_id].blocks.iter().flat_map(|block| self.successors(*block).iter().map(|next| (*block, *next)));
        edges.filter(|edge| !self.contains(loop_id, edge.1)).collect()
    }

    /// An instruction at the source line of the loop's `for` or `while`.
    pub fn get_location(&self, loop_id: NaturalLoopId) -> Value {
        let branches = self[loop_id].latches.iter().chain([&self[loop_id].header]).map(|block| block.terminator());
        branches
            .chain(self[loop_id].header.instructions())
            .find(|value| value.get_line().is_some())
            .unwrap_or(self[loop_id].header.terminator())
    }

    /// The blocks outside the loop that branch to its header.
    pub fn get_entering_blocks(&self, loop_id: NaturalLoopId) -> Vec<Block> {
        self.predecessors(self[loop_id].header)
            .iter()
            .copied()
            .filter(|block| !self.contains(loop_id, *block))
            .collect()
    }
}

impl std::ops::Index<NaturalLoopId> for Cfg {
    type Output = NaturalLoop;
    fn index(&self, id: NaturalLoopId) -> &NaturalLoop {
        &self.loops[id.0]
    }
}
