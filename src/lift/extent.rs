//! The code that one region covers: a loop nest, or every use of an array that nothing else can see.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::llvm::Host;
use crate::llvm::{Block, Cfg, Edge, FxIndexSet, Kind, NaturalLoopId, Value, find_reachable};

const MAX_USES: usize = 400;

pub struct RegionBounds {
    pub entry: Edge,
    /// In reverse post-order.
    pub blocks: Vec<Block>,
    /// The allocations whose contents mean nothing before these blocks run, and that no other code reads.
    pub local_allocations: Vec<Value>,
}

impl RegionBounds {
    /// `None` if several edges enter the loop.
    pub fn from_loop(cfg: &Cfg, root: NaturalLoopId) -> Option<RegionBounds> {
        let entering = cfg.get_entering_blocks(root).into_iter().exactly_one().ok()?;
        Some(RegionBounds {
            entry: (entering, cfg[root].header),
            blocks: cfg[root].blocks.clone(),
            local_allocations: Vec::new(),
        })
    }
}

/// Local arrays and fresh allocations whose addresses go nowhere.
#[derive(Clone)]
pub struct LocalAllocations {
    pub objects: Vec<Value>,
    /// For each object, the instruction from which it exists.
    lifetime_starts: Vec<Value>,
    accesses: Vec<Value>,
}

/// The blocks from which one of `ends` can be reached without passing through `stop`.
fn find_blocks_reaching(cfg: &Cfg, ends: impl IntoIterator<Item = Block>, stop: Block) -> FxIndexSet<Block> {
    find_reachable(ends, |block| cfg.predecessors(block).iter().copied().filter(move |_| block != stop))
}

impl LocalAllocations {
    fn from_object(host: &Host, cfg: &Cfg, object: Value) -> Option<LocalAllocations> {
        let (mut pointers, mut index) = (IndexSet::from([object]), 0);
        let (mut accesses, mut starts) = (Vec::new(), Vec::new());
        while let Some(&pointer) = pointers.get_index(index).filter(|_| index + accesses.len() < MAX_USES) {
            for user in
                pointer.users().into_iter().filter(|user| user.block().is_some_and(|block| cfg.is_reachable(block)))
            {
                match user.kind() {
                    Kind::Address | Kind::Phi => _ = pointers.insert(user),
                    Kind::Store if user.operand(0) == pointer => return None,
                    Kind::Load | Kind::Store | Kind::MemSet | Kind::MemCopy => accesses.push(user),
                    Kind::Lifetime => starts.extend(user.starts_lifetime().then_some(user)),
                    Kind::Pure(crate::algebra::Op::ICmp(_)) => {}
                    _ => host.is_deallocation(user).then_some(())?,
                }
            }
            index += 1;
        }
        // Behind a phi of two objects, the model would not know this one by its name.
        let is_closed = |phi: &Value| phi.operands().iter().all(|operand| pointers.contains(operand));
        let is_simple = index == pointers.len() && pointers.iter().filter(|value| value.is_phi()).all(is_closed);
        let is_filled = |access: &Value| {
            access.kind() == Kind::Store && access.block().is_some_and(|block| cfg.get_loop_for(block).is_some())
        };
        let lifetime_start = starts.into_iter().at_most_one().ok()?.unwrap_or(object);
        (is_simple && accesses.iter().any(is_filled)).then(|| LocalAllocations {
            objects: vec![object],
            lifetime_starts: vec![lifetime_start],
            accesses,
        })
    }

    fn iter_blocks(&self) -> impl Iterator<Item = Block> {
        self.accesses.iter().filter_map(|access| access.block())
    }

    /// Each object alone, and then the groups of objects that are used in the same blocks.
    pub fn find_all(host: &Host, cfg: &Cfg) -> Vec<LocalAllocations> {
        let all = cfg.order.iter().flat_map(|block| block.instructions());
        let objects =
            all.filter(|value| value.ty().is_pointer() && (value.kind() == Kind::Alloca || host.is_allocation(*value)));
        let singles = objects.filter_map(|object| LocalAllocations::from_object(host, cfg, object)).collect_vec();
        let mut groups: Vec<LocalAllocations> = Vec::new();
        for mut group in singles.iter().cloned() {
            let blocks: FxHashSet<_> = group.iter_blocks().collect();
            for other in groups.extract_if(.., |other| other.iter_blocks().any(|block| blocks.contains(&block))) {
                group.objects.extend(other.objects);
                group.lifetime_starts.extend(other.lifetime_starts);
                group.accesses.extend(other.accesses);
            }
            groups.push(group);
        }
        singles.into_iter().chain(groups.into_iter().filter(|group| group.objects.len() > 1)).collect()
    }

    /// The first instruction that a region must hold, and the first after it if that is not in a loop.
    pub fn find_boundaries(&self, cfg: &Cfg) -> Option<(Value, Option<Value>)> {
        let born = self.lifetime_starts.iter().filter_map(|lifetime_start| lifetime_start.block()).collect_vec();
        let level = born.iter().map(|block| cfg.get_loop_for(*block)).all_equal_value().ok()?;
        let is_start = |start: &Block| {
            cfg.get_loop_for(*start) == level
                && born.iter().all(|block| cfg.dominates(*block, *start))
                && self.iter_blocks().all(|block| cfg.dominates(*start, block))
        };
        let start = std::iter::successors(self.iter_blocks().next(), |block| cfg.get_immediate_dominator(*block))
            .find(is_start)?;
        // The region must run at most once in the life of each object.
        let is_fresh = |lifetime_start: &Block| {
            *lifetime_start == start
                || !find_blocks_reaching(cfg, cfg.predecessors(start).iter().copied(), *lifetime_start).contains(&start)
        };
        let is_access = |value: &Value| self.accesses.contains(value);
        let (opening, last) =
            (start.instructions(), self.iter_blocks().max_by_key(|block| cfg.get_rpo_number(*block))?);
        let first = opening.iter().position(is_access).unwrap_or(opening.len() - 1);
        let after = last.instructions().into_iter().rev().take_while(|value| !is_access(value)).last();
        let is_born = opening[first..].iter().all(|value| !self.lifetime_starts.contains(value));
        let is_level = self.iter_blocks().all(|block| level.is_none_or(|loop_id| cfg.contains(loop_id, block)));
        (is_born && is_level && born.iter().all(is_fresh))
            .then_some((opening[first], after.filter(|_| cfg.get_loop_for(last) == level)))
    }

    /// The extent from `start`, a block with one predecessor, to the last access.
    pub fn get_region_bounds(&self, cfg: &Cfg, start: Block) -> RegionBounds {
        let blocks = find_blocks_reaching(cfg, self.iter_blocks(), start)
            .into_iter()
            .sorted_by_key(|block| cfg.get_rpo_number(*block));
        RegionBounds {
            entry: (cfg.predecessors(start)[0], start),
            blocks: blocks.collect(),
            local_allocations: self.objects.clone(),
        }
    }
}
