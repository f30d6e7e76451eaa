//! Chooses the control flow to model: which edges are taken never to run, and which values never change.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::jagged_arrays::find_row_sizes;
use super::{LiveIns, RegionBounds};
use crate::algebra::Ty;
use crate::budget::consume_budget;
use crate::llvm::Host;
use crate::llvm::{Block, Cfg, Edge, Kind, NaturalLoopId, Value, find_reachable};
use crate::rejection::{Reason, Result};
use crate::scev::ScevPredicates;

const MAX_INSTRUCTIONS: usize = 1500;
const MAX_BLOCKS: usize = 120;
const MAX_DEPTH: usize = 8;

/// Loop nests with a single way in and, once edges are pruned, a single way out.
pub struct Region {
    /// Without the pruned edges.
    pub cfg: Cfg,
    pub predicates: ScevPredicates,
    pub pruned: FxHashSet<Edge>,
    pub entry: Edge,
    pub exit: Edge,
    /// With those behind pruned edges.
    pub blocks: Vec<Block>,
    /// The loops to mark as done, by their latches.
    pub latches: Vec<Block>,
    pub local_allocations: Vec<Value>,
    /// The index of each modeled instruction in reverse post-order.
    positions: FxHashMap<Value, usize>,
}

/// The value that a chain of address computations starts from.
pub fn strip_addresses(pointer: Value) -> Value {
    std::iter::successors(Some(pointer), |value| (value.kind() == Kind::Address).then(|| value.operand(0)))
        .last()
        .unwrap_or(pointer)
}

fn is_write(instruction: &Value) -> bool {
    matches!(instruction.kind(), Kind::Store | Kind::MemSet | Kind::MemCopy)
}

impl Region {
    pub fn new(host: &Host, whole: &Cfg, extent: RegionBounds, live_ins: &mut LiveIns) -> Result<Region> {
        let RegionBounds { entry: (entering, header), blocks, local_allocations: private } = extent;
        let inside: FxHashSet<_> = blocks.iter().copied().collect();
        let is_inside = |value: Value| value.block().is_some_and(|block| inside.contains(&block));
        let instructions = blocks.iter().flat_map(|block| block.instructions()).collect_vec();
        let nest = blocks.iter().filter_map(|block| whole.get_loop_with_header(*block)).collect_vec();
        consume_budget(instructions.len() * 100);
        if instructions.len() > MAX_INSTRUCTIONS || blocks.len() > MAX_BLOCKS {
            return Err(Reason::TooLarge("instructions and blocks in one nest").into());
        }
        if nest.iter().any(|loop_id| whole[*loop_id].depth >= whole[nest[0]].depth + MAX_DEPTH) {
            return Err(Reason::TooLarge("the depth of a nest").into());
        }
        // The commonest rejection needs no analysis: a call that no pruning can avoid, and not to a math function.
        let is_always_reached = |block: Block| {
            whole.get_loop_with_header(header).is_some_and(|root| {
                nest.len() == 1 || whole[root].latches.iter().all(|latch| whole.dominates(block, *latch))
            })
        };
        let is_opaque =
            |value: &&Value| value.kind() == Kind::Call && !value.ty().as_scalar().is_some_and(Ty::is_float);
        if let Some(call) =
            instructions.iter().filter(is_opaque).find(|call| call.block().is_some_and(is_always_reached))
        {
            return Err(Reason::Call.with_cause(live_ins.get_or_insert(*call)));
        }
        if header.is_in_funclet() {
            return Err(Reason::Unsupported("a Windows exception handler around it").into());
        }
        let irregular = |inputs: &mut LiveIns, block: Block| {
            Reason::ControlFlow.with_cause(inputs.get_or_insert(block.terminator()))
        };

        let mut pruned = FxHashSet::default();
        let fixed = find_invariant_values(host, whole, &is_inside, &instructions);
        for &block in &blocks {
            let is_fixed = |test: &Value| fixed.contains_key(test) || !is_inside(*test);
            let stays = |next: &Block| {
                inside.contains(next) && whole.get_loop_for(block).is_none_or(|loop_id| whole.contains(loop_id, *next))
            };
            if let (Some(_), &[a, b]) = (block.get_branch_condition().filter(is_fixed), whole.successors(block))
                && [a, b].iter().all(stays)
            {
                let depth = |next: Block| {
                    let behind = nest.iter().filter(|loop_id| {
                        whole.get_immediate_dominator(next) == Some(block)
                            && whole.dominates(next, whole[**loop_id].header)
                    });
                    let joins =
                        whole.predecessors(next).iter().any(|other| *other != block && !whole.dominates(next, *other));
                    behind.filter(|_| !joins).map(|loop_id| whole[*loop_id].depth).max()
                };
                if depth(a) != depth(b) {
                    pruned.insert((block, if depth(a) < depth(b) { a } else { b }));
                }
            }
        }

        let (open, untaken) = (whole.restrict_to(&blocks, (entering, header), &pruned), pruned.len());
        for loop_id in open.loops().rev() {
            let exits = open.get_exit_edges(loop_id).into_iter().filter(|edge| !pruned.contains(edge)).collect_vec();
            let is_fatal = |block: Block| {
                !block.ends_in_return() && !matches!(block.terminator().kind(), Kind::Branch | Kind::Switch)
            };
            let main = match loop_id {
                NaturalLoopId::REGION => {
                    exits.iter().max_by_key(|edge| (open.get_rpo_number(edge.0), !is_fatal(edge.1)))
                }
                _ => exits.iter().max_by_key(|edge| (!is_fatal(edge.1), open[loop_id].latches.contains(&edge.0))),
            };
            pruned.extend(exits.iter().filter(|edge| Some(*edge) != main));
        }

        let cfg = if pruned.len() == untaken { open } else { whole.restrict_to(&blocks, (entering, header), &pruned) };
        let (&[exit], Some(_)) = (&cfg.get_exit_edges(NaturalLoopId::REGION)[..], cfg.loops().nth(1)) else {
            return Err(irregular(live_ins, header));
        };
        let leaves_midway = cfg.get_loop_for(exit.0) == Some(NaturalLoopId::REGION) && cfg.successors(exit.0).len() > 1;
        if leaves_midway || !matches!(entering.terminator().kind(), Kind::Branch | Kind::Switch) {
            return Err(irregular(live_ins, header));
        }
        for &block in &cfg[NaturalLoopId::REGION].blocks {
            let is_irreducible =
                |next: &Block| cfg.get_rpo_number(*next) <= cfg.get_rpo_number(block) && !cfg.dominates(*next, block);
            if cfg.successors(block).iter().any(is_irreducible) {
                return Err(irregular(live_ins, block));
            }
        }
        // Rows may differ in length, and then the loops inside the original still deserve their turn.
        let sizes = find_row_sizes(&cfg, &fixed);
        let done = nest.iter().filter(|loop_id| sizes.is_empty() || whole[**loop_id].depth == whole[nest[0]].depth);
        let latches = done.flat_map(|loop_id| whole[*loop_id].latches.clone()).collect();
        let speculation = ScevPredicates { invariants: fixed, sizes };
        let positions =
            cfg[NaturalLoopId::REGION].blocks.iter().flat_map(|block| block.instructions()).zip(0..).collect();
        Ok(Region {
            cfg,
            predicates: speculation,
            pruned,
            entry: (entering, header),
            exit,
            blocks,
            latches,
            local_allocations: private,
            positions,
        })
    }

    pub fn get_position(&self, instruction: Value) -> Option<usize> {
        self.positions.get(&instruction).copied()
    }

    /// That of its last nest.
    pub fn get_location(&self) -> Value {
        self.cfg.get_location(self.cfg.get_subloops(Some(NaturalLoopId::REGION)).pop().expect("a region has a loop"))
    }

    pub fn defines(&self, value: Value) -> bool {
        value.block().is_some_and(|block| self.blocks.contains(&block))
    }

    /// The modeled instructions, in reverse post-order.
    pub fn iter_instructions(&self) -> impl Iterator<Item = Value> {
        self.cfg[NaturalLoopId::REGION].blocks.iter().flat_map(|block| block.instructions())
    }

    pub fn iter_writes(&self) -> impl Iterator<Item = Value> {
        self.iter_instructions().filter(is_write)
    }

    /// Whether nothing can have unmapped the memory that `load` has read before the region.
    pub fn is_readable_on_entry(&self, load: Value) -> bool {
        let get_predecessors =
            |block: Block| if load.block() == Some(block) { Vec::new() } else { block.predecessors() };
        find_reachable([self.entry.0], get_predecessors).into_iter().all(|block| {
            let mut later = block.instructions().into_iter().rev().take_while(|instruction| *instruction != load);
            !later.any(|instruction| matches!(instruction.kind(), Kind::Call | Kind::VolatileOrAtomic))
        })
    }

    /// Whether `load`, outside the region, would give the same value on entry to it.
    pub fn is_current_on_entry(&self, load: Value) -> bool {
        let single = |block: &Block| block.predecessors().into_iter().exactly_one().ok();
        let earlier = std::iter::successors(Some(self.entry.0), single)
            .take(6)
            .flat_map(|block| block.instructions().into_iter().rev());
        load.kind() == Kind::Load
            && earlier.take_while(|value| !value.has_side_effects() || value.kind() == Kind::Hint).contains(&load)
    }
}

/// The values that stay the same if no store of the nest reaches a size or a pointer that it loads.
fn find_invariant_values(
    host: &Host,
    cfg: &Cfg,
    is_inside: &dyn Fn(Value) -> bool,
    instructions: &[Value],
) -> FxHashMap<Value, Value> {
    let writes = instructions.iter().copied().filter(is_write).collect_vec();
    let object = |pointer: Value| {
        let earlier = |value: &Value| match value.kind() {
            Kind::Phi if is_inside(*value) => value
                .get_incoming()
                .into_iter()
                .min_by_key(|entry| cfg.is_reachable(entry.0).then(|| cfg.get_rpo_number(entry.0)))
                .map(|entry| strip_addresses(entry.1)),
            _ => None,
        };
        std::iter::successors(Some(strip_addresses(pointer)), earlier).take(16).last()
    };
    let is_overwritten = |load: Value| {
        let base = strip_addresses(load.get_pointer_operand());
        writes.iter().any(|write| {
            object(write.get_pointer_operand()) == Some(base) && host.may_alias((base, load), (base, *write))
        })
    };
    let mut fixed: FxHashMap<Value, Value> = FxHashMap::default();
    let mut accesses: FxHashMap<_, Value> = FxHashMap::default();
    for &value in instructions {
        let leader = |value: Value| fixed.get(&value).copied().or((!is_inside(value)).then_some(value));
        let element = |load: Value| {
            let (base, offset) = load.get_pointer_operand().as_field(cfg.function);
            (load.int_bits().is_some() && !is_overwritten(load)).then_some((leader(base)?, offset, load.ty()))
        };
        let result = match value.kind() {
            Kind::Pure(_) | Kind::Address | Kind::Reinterpret => {
                value.operands().into_iter().all(|operand| leader(operand).is_some()).then_some(value)
            }
            Kind::Load => element(value).map(|key| *accesses.entry(key).or_insert(value)),
            // LLVM merges the loads of an element that it cannot prove constant with phis.
            Kind::Phi => find_merged_loads(value, is_inside).and_then(|loads| {
                let shared = loads.iter().map(|load| element(*load)).all_equal_value().ok()??;
                let first = loads.into_iter().find(|load| !is_inside(*load) || fixed.contains_key(load))?;
                Some(*accesses.entry(shared).or_insert(first))
            }),
            _ => None,
        };
        fixed.extend(result.map(|instruction| (value, instruction)));
    }
    fixed
}

/// The loads that reach `phi` through phis of the nest, if nothing else does.
pub fn find_merged_loads(phi: Value, is_inside: &dyn Fn(Value) -> bool) -> Option<Vec<Value>> {
    let merges = |value: &Value| value.is_phi() && is_inside(*value);
    let sources = find_reachable([phi], |value| if merges(&value) { value.operands() } else { Vec::new() });
    sources
        .into_iter()
        .filter(|value| !merges(value))
        .map(|value| (value.kind() == Kind::Load).then_some(value))
        .collect()
}
