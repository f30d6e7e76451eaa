//! The conditions under which the guard may execute a load of the source.

use itertools::Itertools;

use super::Lifter;
use super::guard::{Execution, Scan};
use super::indices::some;
use super::indirect_bounds::compute_hull;
use super::region::strip_addresses;
use crate::algebra::{Condition, Expr, Factor, IndexExpr, LoopId};
use crate::llvm::{Block, Kind, NaturalLoopId, Value, find_reachable};
use crate::rejection::{Reason, Result};

impl Lifter<'_> {
    /// Whether `load` cannot fault wherever it runs. Metadata on a pointer that the region defines holds only where
    /// the source computes that pointer, and a sanitizer would report the extra access.
    pub(super) fn is_speculatable(&self, load: Value) -> bool {
        !self.region.defines(strip_addresses(load.get_pointer_operand()))
            && !self.cfg.function.has_sanitizer()
            && load.is_safe_load()
    }

    fn find_outermost_loop(&self, block: Block) -> Option<NaturalLoopId> {
        self.cfg
            .iter_enclosing_loops(self.cfg.get_loop_for(block))
            .filter(|loop_id| *loop_id != NaturalLoopId::REGION)
            .last()
    }

    /// The stores that may run before `load`, if one of them may first change a hoisted value that decides whether
    /// `load` runs, or its address.
    fn find_clobbering_stores(&self, load: Value, repeated_loop: Option<NaturalLoopId>) -> Vec<Value> {
        let (cfg, region) = (self.cfg, self.region);
        let get_block = |instruction: Value| instruction.block().expect("the region defines it");
        let may_precede = |earlier: Value, later: Value| {
            let may_repeat = |loop_id: NaturalLoopId| {
                !cfg.contains(loop_id, get_block(load))
                    || repeated_loop.is_some_and(|outer| cfg.encloses(outer, Some(loop_id)))
            };
            region.get_position(earlier) < region.get_position(later)
                || cfg.iter_enclosing_loops(cfg.get_loop_for(get_block(earlier))).any(|loop_id| {
                    may_repeat(loop_id)
                        && cfg.get_rpo_number(cfg[loop_id].header) <= cfg.get_rpo_number(get_block(later))
                })
        };
        let stores = region.iter_writes().filter(|store| may_precede(*store, load)).collect_vec();
        if stores.is_empty() {
            return stores;
        }
        let is_modeled = |value: &Value| region.get_position(*value).is_some();
        let branches = cfg[NaturalLoopId::REGION].blocks.iter().map(|block| block.terminator());
        let roots = branches.filter(|branch| may_precede(*branch, load)).chain([load]);
        let slice = find_reachable(roots, |value| value.operands().into_iter().filter(is_modeled));
        let is_clobbered = |hoisted: Value| {
            let location = |access: Value| (strip_addresses(access.get_pointer_operand()), access);
            stores
                .iter()
                .any(|store| may_precede(*store, hoisted) && self.host.may_alias(location(hoisted), location(*store)))
        };
        let is_hoisted = |value: &Value| {
            value.kind() == Kind::Load && (self.is_fixed(*value) || region.predicates.sizes.contains_key(value))
        };
        let mut earlier_loads = slice.into_iter().filter(is_hoisted).filter(|hoisted| may_precede(*hoisted, load));
        if earlier_loads.any(is_clobbered) { stores } else { Vec::new() }
    }

    fn includes_first_iteration(&self, domain: &Condition) -> Result<bool> {
        self.solver.implies(
            &Condition::TRUE,
            &domain.replace_factors(&mut |factor| matches!(factor, Factor::Loop(_)).then(IndexExpr::default)),
        )
    }

    /// Makes the guard ensure that the source executes `load`, and returns when it does.
    pub(super) fn require_execution(&mut self, load: Value) -> Result<Execution> {
        let path = load.block().and_then(|block| Some((block, self.blocks.get(&block)?.clone())));
        match path {
            Some((block, path)) if path.predicate.is_none() && self.require_nonempty(&path.domain)? => {
                let is_deferred = !self.includes_first_iteration(&path.domain)?;
                let repeated_loop = self.find_outermost_loop(block).filter(|_| is_deferred);
                let clobbering_stores = self.find_clobbering_stores(load, repeated_loop);
                Ok(Execution { block, repeated_loop, clobbering_stores })
            }
            _ => Err(self.reject_at(Reason::UnsafeHoist, load)),
        }
    }

    /// Lets the guard execute `load`. `witness` is a load of the same address that the source must then execute; it
    /// is `None` where the source has just done so.
    pub(super) fn hoist_load(&mut self, load: Value, witness: Option<Value>) -> Result<Expr> {
        let execution = witness.filter(|_| !self.is_speculatable(load)).map(|witness| self.require_execution(witness));
        let execution = execution.transpose()?;
        let ty = self.lift_type(load, load)?;
        let access = self.lift_access(load, load.get_pointer_operand(), ty, &super::UseContext::OUTSIDE)?;
        if let Some(execution) = execution {
            self.guard.permit_load(vec![access.clone()], execution);
        }
        self.hoisted.push((access.clone(), load));
        Ok(Expr::load(access))
    }

    /// The least and the greatest of some indices, each over its domain. The guard ensures that they take every value
    /// in between, so it may read a table there.
    pub(super) fn compute_readable_range(
        &mut self,
        uses: &[(IndexExpr, Condition)],
    ) -> Result<Option<(IndexExpr, IndexExpr)>> {
        let (mut ranges, mut images) = (Vec::new(), Vec::new());
        for (index, domain) in uses.iter().unique() {
            some!((index.is_affine() && domain.is_affine()).then_some(()));
            some!(self.require_nonempty(domain)?.then_some(()));
            ranges.push(some!(self.solver.compute_range(index, domain)?));
            images
                .push(self.solver.project_onto(&(domain & LoopId::PROBE.to_index().equals(index)), &[LoopId::PROBE])?);
        }
        let (first, last) = some!(ranges.into_iter().unique().reduce(compute_hull));
        let image = self.solver.simplify(&Condition::any_of(images))?;
        Ok(self.assume(&image, &LoopId::PROBE.to_index().between(&first, &last))?.then_some((first, last)))
    }

    /// A scan, with its condition still to set, over the values of `loop_id` for which `instruction` runs in `domain`.
    pub(super) fn create_scan(
        &mut self,
        induction_variable: LoopId,
        domain: &Condition,
        instruction: Value,
    ) -> Result<Option<Scan>> {
        let loop_id = *some!(self.loop_ids.iter().find(|entry| *entry.1 == induction_variable)).0;
        let (block, position) = some!(instruction.block().zip(self.region.get_position(instruction)));
        let (first, last) = some!(self.compute_readable_range(&[(induction_variable.to_index(), domain.clone())])?);
        let in_first_iteration = domain.replace_factors(&mut |factor| {
            matches!(factor, Factor::Loop(other) if *other != induction_variable).then(IndexExpr::default)
        });
        let is_regular =
            self.solver.implies(&induction_variable.to_index().between(&first, &last), &in_first_iteration)?
                && self.includes_first_iteration(domain)?;
        let repeated_loop = self.find_outermost_loop(block).filter(|_| !is_regular);
        let clobbering_stores = self.find_clobbering_stores(instruction, repeated_loop.or(Some(loop_id)));
        let execution = Execution { block, repeated_loop, clobbering_stores };
        Ok(Some(Scan { loop_id, induction_variable, first, last, condition: Condition::TRUE, position, execution }))
    }
}
