//! Walks the blocks of the region: branches become domains and predicates, instructions statements.

use itertools::Itertools;

use super::assume::MAGNITUDE;
use super::{BlockCondition, Lifter, UseContext};
use crate::algebra::{Access, Condition, Expr, IntPredicate, Op, Ty};
use crate::llvm::{Block, Edge, Kind, NaturalLoopId, Value, find_reachable};
use crate::model::{Loop, LoopSchedule, Node, Statement};
use crate::rejection::{Reason, Result};
use crate::scev::ScevKind;

/// A larger expression gets a temporary, so that sharing cannot blow up as a tree.
const MAX_SHARED_SIZE: usize = 40;
const MAX_SIZE: usize = 300;

#[rustfmt::skip]
const LIBM_FUNCTIONS: [&str; 24] = [
    "sqrt", "cbrt", "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "pow", "hypot", "fmod", "sin", "cos",
    "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "erf", "erfc",
];

impl BlockCondition {
    pub(super) fn make_store(&self, target: Access, value: Expr) -> Node {
        Statement { predicate: self.predicate.clone(), ..Statement::new(self.domain.clone(), target, value) }.into()
    }

    fn restrict(&self, to: Condition) -> BlockCondition {
        BlockCondition { domain: &self.domain & to, predicate: self.predicate.clone() }
    }
}

impl Lifter<'_> {
    pub(super) fn lift_region_body(&mut self) -> Result<Vec<Node>> {
        let region = self.region;
        if let Some((reason, instruction)) =
            region.iter_instructions().find_map(|value| Some((self.check_instruction(value)?, value)))
        {
            return Err(self.reject_at(reason, instruction));
        }
        // Most loops of ordinary code stop here, before the solver has any work.
        for loop_id in self.cfg.loops().skip(1) {
            if let [exit] = self.cfg.get_exit_edges(loop_id)[..]
                && self.cfg[loop_id].latches.len() == 1
                && self.evolution.compute_backedge_count(loop_id).is_none_or(|count| self.depends_on_data(count))
            {
                return Err(self.reject_at(Reason::TripCount, exit.0.terminator()));
            }
        }
        self.check_rounding_is_known()?;
        self.assign_variables()?;
        let mut body = Vec::new();
        self.lift_edge(region.entry, UseContext::OUTSIDE.condition, &mut body)?;
        self.lift_blocks(NaturalLoopId::REGION, &UseContext::OUTSIDE.condition, &mut body, &mut |_, _| Ok(()))?;
        for phi in region
            .iter_instructions()
            .filter(|value| value.is_phi() && region.predicates.invariants.contains_key(value))
        {
            self.require_merged_loads_agree(phi)?;
        }
        let end = UseContext { scope: Some(NaturalLoopId::REGION), ..UseContext::OUTSIDE };
        for value in region
            .iter_instructions()
            .filter(|instruction| instruction.users().iter().any(|user| !region.defines(*user)))
        {
            if value.block().is_some_and(|block| region.cfg.dominates(block, region.exit.0)) {
                let last = self.lift_value(value, &end)?;
                let result = self.scop.add_temporary("result", last.ty(), &[]);
                body.push(end.condition.make_store(result.clone(), last));
                self.scop.live_outs.push((self.live_ins.get_or_insert(value), result));
            }
        }
        Ok(body)
    }

    fn get_libm_name(&self, call: Value) -> Option<&'static str> {
        let name = call
            .get_callee_name()
            .filter(|_| call.ty().as_scalar().is_some_and(Ty::is_float) && self.host.is_library_call(call))?;
        let stem = if call.ty().as_scalar() == Some(Ty::F32) { name.strip_suffix('f')? } else { &name };
        LIBM_FUNCTIONS
            .into_iter()
            .find(|name| *name == stem)
            .filter(|_| call.block().is_some_and(|block| block.terminator() != call))
    }

    fn check_instruction(&self, instruction: Value) -> Option<Reason> {
        match instruction.kind() {
            Kind::Call if self.get_libm_name(instruction).is_none() => Some(Reason::Call),
            Kind::VolatileOrAtomic => Some(Reason::VolatileOrAtomic),
            Kind::Alloca => Some(Reason::Unsupported("a variable-length array")),
            Kind::Part(_) if matches!(instruction.operand(0).kind(), Kind::Load | Kind::ComplexProduct) => None,
            Kind::Part(_) | Kind::Other => Some(Reason::Unsupported("a vector, aggregate or rare operation")),
            _ => None,
        }
    }

    /// Stores `value` in a new temporary, and returns the load of it.
    pub(super) fn store_temporary(&mut self, value: Expr, path: &BlockCondition, body: &mut Vec<Node>) -> Expr {
        let temporary = self.scop.add_temporary("", value.ty(), &[]);
        body.push(path.make_store(temporary.clone(), value));
        Expr::load(temporary)
    }

    /// The name of a loop's induction variable, or else its line.
    fn get_loop_label(&mut self, loop_id: NaturalLoopId) -> Option<String> {
        let loop_ids =
            self.cfg[loop_id].header.phis().into_iter().filter(|phi| phi.int_bits().is_some()).filter(|phi| {
                let scev = self.evolution.get_scev(*phi);
                matches!(self.evolution.arena.get_kind(scev), ScevKind::AddRec { .. })
            });
        // LLVM's own names have a dot.
        let name = loop_ids.map(Value::get_source_name).find(|name| !name.is_empty() && !name.contains('.'));
        name.or_else(|| Some(format!("the loop at line {}", self.cfg.get_location(loop_id).get_line()?)))
    }

    /// One iteration of a loop. `leave` takes the place of the branch that can end it.
    fn lift_blocks(
        &mut self,
        loop_id: NaturalLoopId,
        inside: &BlockCondition,
        body: &mut Vec<Node>,
        leave: &mut dyn FnMut(&mut Self, &mut Vec<Node>) -> Result<()>,
    ) -> Result<()> {
        let (cfg, leaving) = (self.cfg, self.cfg.get_exit_edges(loop_id)[0].0);
        for &block in &cfg[loop_id].blocks {
            let inner = cfg.get_loop_for(block).filter(|natural_loop| *natural_loop != loop_id);
            if inner.is_some_and(|inner| cfg[inner].header != block || cfg[inner].parent != Some(loop_id)) {
                continue;
            }
            // The entry of an inner loop belongs to the code before it.
            self.guard.block = if inner.is_some() { cfg.get_immediate_dominator(block) } else { Some(block) };
            let path = if block == cfg[loop_id].header {
                inside.clone()
            } else {
                self.compute_block_condition(block, loop_id)?
            };
            if let Some(inner) = inner {
                self.lift_loop(inner, path, body)?;
                continue;
            }
            self.blocks.insert(block, path);
            self.lift_block(block, body)?;
            if block == leaving { leave(self, body)? } else { self.lift_branch(block, body)? }
        }
        Ok(())
    }

    fn lift_loop(&mut self, loop_id: NaturalLoopId, entry: BlockCondition, outer: &mut Vec<Node>) -> Result<()> {
        let cfg = self.cfg;
        let (&[exit], &[latch]) = (&cfg.get_exit_edges(loop_id)[..], &cfg[loop_id].latches[..]) else {
            return Err(self.reject_at(Reason::ControlFlow, cfg[loop_id].header.terminator()));
        };
        let (instruction, around) =
            (exit.0.terminator(), UseContext { scope: cfg[loop_id].parent, condition: entry.clone() });
        if exit != self.region.exit
            && cfg
                .get_loop_for(exit.1)
                .is_none_or(|next| Some(next) != around.scope && cfg[next].parent != around.scope)
        {
            return Err(self.reject_at(Reason::ControlFlow, instruction));
        }
        let last = self
            .evolution
            .compute_backedge_count(loop_id)
            .map(|count| self.lift_exact_value(count, false, &around))
            .transpose()?
            .flatten();
        let last = last.map(|last| self.parameterize(&last)).transpose()?.filter(|last| last.is_affine());
        let last = last.ok_or_else(|| self.reject_at(Reason::TripCount, instruction))?;
        if last.terms().iter().any(|term| term.1.abs() > 32)
            && !self.assume(&last.less_than(MAGNITUDE), &entry.domain)?
        {
            return Err(self.reject_at(Reason::TripCount, instruction));
        }
        let profiled =
            self.cfg[loop_id].latches.iter().find_map(|latch| latch.get_profiled_trip_count(self.cfg[loop_id].header));
        let induction_variable = match profiled.filter(|_| last.as_constant().is_none()) {
            Some(count) => self.scop.add_loop(crate::model::TripCount::Profiled(count)),
            None => self.scop.add_loop_up_to(last.clone()),
        };
        self.scop.loops[induction_variable].label = self.get_loop_label(loop_id);
        self.loop_ids.insert(loop_id, induction_variable);
        let inside = entry.restrict(induction_variable.to_index().between(0, &last));
        if !inside.domain.get_conjuncts().iter().any(|part| part.is_invariant() || !part.is_convex()) {
            self.require_nonempty(&inside.domain)?;
        }

        let mut body = Vec::new();
        self.lift_blocks(loop_id, &inside, &mut body, &mut |lifter, body| {
            let (use_context, next) =
                (lifter.get_use_context(exit.0), cfg.successors(exit.0).iter().find(|next| **next != exit.1));
            let (edge, goes_on) = (
                (exit.0, *next.expect("the block stays in the loop too")),
                induction_variable.to_index().less_than(&last),
            );
            let stays = lifter
                .lift_edge_condition(edge, &use_context)?
                .ok_or_else(|| lifter.reject_at(Reason::TripCount, instruction))?;
            if !lifter.assume(&stays, &(&inside.domain & &goes_on))?
                || !lifter.assume(&!stays, &(&inside.domain & !&goes_on))?
            {
                return Err(lifter.reject_at(Reason::TripCount, instruction));
            }
            // After the last iteration too, so that the variables hold the loop's results.
            lifter.lift_edge(edge, if exit.0 == latch { inside.clone() } else { inside.restrict(goes_on) }, body)
        })?;

        self.guard.end_loop(loop_id);
        let mut after = Vec::new();
        let ending = UseContext {
            scope: Some(loop_id),
            condition: inside.restrict(induction_variable.to_index().equals(&last)),
        };
        for value in cfg[loop_id]
            .blocks
            .iter()
            .filter(|block| cfg.dominates(**block, exit.0))
            .flat_map(|block| block.instructions())
        {
            let is_outside = |user: &Value| user.block().is_some_and(|block| !cfg.contains(loop_id, block));
            if !self.exprs.contains_key(&value) || !(value.users().iter().any(is_outside) || value.kind() == Kind::Load)
            {
                continue;
            }
            let expr = self.lift_value(value, &ending)?;
            let kept = match self.find_holding_phi(value, loop_id) {
                _ if expr.collect_loads().is_empty() => expr.substitute(induction_variable, &last),
                Some(phi) if !self.is_closed(phi) => {
                    self.store_temporary(Expr::load(self.variables[&phi].clone()), &entry, &mut after)
                }
                _ => self.store_temporary(expr, &ending.condition, &mut body),
            };
            self.last_values.insert((value, loop_id), kept);
        }
        outer.push(Loop::new(induction_variable, LoopSchedule::Sequential).with_body(body));
        outer.extend(after);
        if exit == self.region.exit { Ok(()) } else { self.lift_edge(exit, entry, outer) }
    }

    /// Whether a phi has an expression that needs no variable.
    fn is_closed(&self, phi: Value) -> bool {
        !self.variables.contains_key(&phi)
            || self.exprs.get(&phi).is_some_and(|expr| expr.as_load().is_none() || self.is_fixed(phi))
    }

    fn compute_block_condition(&mut self, block: Block, within: NaturalLoopId) -> Result<BlockCondition> {
        let cfg = self.cfg;
        let edges = cfg.predecessors(block).iter().filter(|from| !cfg.dominates(block, **from));
        let paths = edges.map(|from| self.edges[&(*from, block)].clone()).collect_vec();
        if let [only] = paths.as_slice() {
            return Ok(only.clone());
        }
        let fork = cfg.get_immediate_dominator(block).expect("only the entry has no dominator");
        let escapes = |from: Block| !cfg.contains(within, from) || cfg.successors(from).contains(&cfg[within].header);
        let avoiding = find_reachable([fork], |from| {
            cfg.successors(from).iter().copied().filter(move |next| *next != block && !escapes(from))
        });
        if !avoiding.into_iter().any(escapes) && cfg.get_loop_for(fork) == Some(within) {
            return Ok(self.blocks[&fork].clone());
        }
        let shared = paths[0]
            .domain
            .filter_conjuncts(|part| paths.iter().all(|path| path.domain.get_conjuncts().contains(part)));
        let current =
            |path: &BlockCondition| path.domain.filter_conjuncts(|part| !shared.get_conjuncts().contains(part));
        let either = self.solver.simplify(&(&shared & Condition::any_of(paths.iter().map(current))))?;
        let domain = self.solver.gist(&either, &shared)? & &shared;
        if paths.iter().all(|path| path.predicate == paths[0].predicate) {
            return Ok(BlockCondition { domain, predicate: paths[0].predicate.clone() });
        }
        let arms = paths.iter().map(|path| {
            let test = Some(current(path)).filter(|test| !test.is_true()).map(Expr::test);
            path.predicate.clone().unwrap_or(Expr::constant(Ty::BOOL, 1)).guard_by(test)
        });
        let predicate = arms.reduce(|a, b| Expr::binary(Op::Or, a, b));
        if predicate.as_ref().is_some_and(|predicate| predicate.size() > MAX_SIZE) {
            return Err(self.reject_at(Reason::TooLarge("conditions on data"), block.terminator()));
        }
        Ok(BlockCondition { domain, predicate })
    }

    /// For a switch, each case that leads along `edge`, or for its default each case that does not.
    fn get_switch_cases(edge: Edge) -> (bool, Vec<Value>) {
        let targets = edge.0.successors();
        let is_default = targets[0] == edge.1;
        let cases = edge
            .0
            .terminator()
            .get_case_values()
            .into_iter()
            .zip(&targets[1..])
            .filter(|case| (*case.1 == edge.1) != is_default);
        (is_default, cases.map(|case| case.0).collect())
    }

    fn lift_edge_condition(&mut self, edge: Edge, use_context: &UseContext) -> Result<Option<Condition>> {
        if edge.0.successors().len() == 1 {
            return Ok(Some(Condition::TRUE));
        }
        if let Some(test) = edge.0.get_branch_condition() {
            return Ok(self
                .lift_polynomial_condition(test, use_context)?
                .map(|condition| if edge.0.successors()[0] == edge.1 { condition } else { !condition }));
        }
        let (is_default, cases) = Self::get_switch_cases(edge);
        let tests = cases
            .into_iter()
            .map(|case| self.lift_comparison(IntPredicate::Eq, edge.0.terminator().operand(0), case, use_context));
        Ok(tests
            .collect::<Result<Option<Vec<_>>>>()?
            .map(Condition::any_of)
            .map(|condition| if is_default { !condition } else { condition }))
    }

    fn lift_edge_predicate(&mut self, edge: Edge, use_context: &UseContext) -> Result<Expr> {
        let (negate, test) = if let Some(test) = edge.0.get_branch_condition() {
            (edge.0.successors()[0] != edge.1, self.lift_value(test, use_context)?)
        } else {
            let (is_default, cases) = Self::get_switch_cases(edge);
            let (tested, mut any) =
                (self.lift_value(edge.0.terminator().operand(0), use_context)?, Expr::constant(Ty::BOOL, 0));
            for case in cases {
                any = Expr::binary(
                    Op::Or,
                    any,
                    Expr::apply(
                        Op::ICmp(IntPredicate::Eq),
                        Ty::BOOL,
                        [tested.clone(), self.lift_value(case, use_context)?],
                    ),
                );
            }
            (is_default, any)
        };
        Ok(if negate { test.negate() } else { test })
    }

    fn lift_branch(&mut self, block: Block, body: &mut Vec<Node>) -> Result<()> {
        let (use_context, instruction, live) =
            (self.get_use_context(block), block.terminator(), self.cfg.successors(block));
        for next in block.successors().into_iter().unique().filter(|next| self.region.pruned.contains(&(block, *next)))
        {
            let ruled_out = match self.lift_edge_condition((block, next), &use_context)? {
                Some(taken) => self.assume(&!taken, &use_context.condition.domain)?,
                None => self.inspect_bounds_check((block, next), &use_context)?,
            };
            if !ruled_out {
                let aborts = next.successors().is_empty() && !next.ends_in_return();
                return Err(
                    self.reject_at(if aborts { Reason::DataDependentCheck } else { Reason::ControlFlow }, instruction)
                );
            }
        }
        for &next in live {
            let condition = if live.len() == 1 {
                Some(Condition::TRUE)
            } else {
                self.lift_edge_condition((block, next), &use_context)?.filter(Condition::is_affine)
            };
            let path = match condition {
                Some(condition) if condition.is_convex() => {
                    use_context.condition.restrict(self.solver.gist(&condition, &use_context.condition.domain)?)
                }
                Some(condition) => use_context.condition.restrict(self.solver.gist(
                    &self.solver.simplify(&(condition & &use_context.condition.domain))?,
                    &use_context.condition.domain,
                )?),
                None => {
                    let predicate = self
                        .lift_edge_predicate((block, next), &use_context)?
                        .guard_by(use_context.condition.predicate.clone());
                    BlockCondition { predicate: Some(predicate), ..use_context.condition.clone() }
                }
            };
            self.lift_edge((block, next), path, body)?;
        }
        Ok(())
    }

    /// Records when `edge` runs, and gives the phis at its end their values.
    fn lift_edge(&mut self, edge: Edge, path: BlockCondition, body: &mut Vec<Node>) -> Result<()> {
        let entered = self.cfg.get_loop_with_header(edge.1).filter(|loop_id| !self.cfg.contains(*loop_id, edge.0));
        let scope = entered.map_or(self.cfg.get_loop_for(edge.1), |loop_id| self.cfg[loop_id].parent);
        let use_context = UseContext { scope, condition: path };
        for phi in edge.1.phis().into_iter().filter(|phi| !self.is_closed(*phi)).collect_vec() {
            let incoming = phi.get_incoming_from(edge.0).expect("a phi has a value for each edge");
            // A first value that was loaded just before the region may be the start of forwarded loads.
            let is_forwarded =
                edge == self.region.entry && !self.is_fixed(phi) && self.region.is_current_on_entry(incoming);
            let value = if is_forwarded {
                self.lift_load(incoming, &use_context)?
            } else {
                self.lift_value(incoming, &use_context)?
            };
            body.push(use_context.condition.make_store(self.variables[&phi].clone(), value));
        }
        self.edges.insert(edge, use_context.condition);
        Ok(())
    }

    fn lift_phi(&mut self, phi: Value, use_context: &UseContext, body: &mut Vec<Node>) -> Result<Expr> {
        let ty = self.lift_type(phi, phi)?;
        if let [(_, only)] = self.cfg.get_incoming(phi)[..] {
            return self.lift_value(only, use_context);
        }
        if self.is_fixed(phi) {
            return Ok(Expr::index(ty, self.lift_param(self.region.predicates.invariants[&phi])?));
        }
        if let Some(product) = self.lift_complex_product(phi, use_context)? {
            return Ok(product);
        }
        if let Some(row) = self.lift_rotated_pointer(phi, use_context)? {
            return Ok(row);
        }
        if !ty.is_float() && self.evolution.match_header_phi(phi).is_some() {
            let scev = self.evolution.get_scev(phi);
            if matches!(self.evolution.arena.get_kind(scev), ScevKind::AddRec { .. })
                && !self.depends_on_data(scev)
                && let Some(index) = self.lift_polynomial(scev, use_context)?
            {
                return Ok(Expr::index(ty, index));
            }
        }
        Ok(self.store_temporary(Expr::load(self.variables[&phi].clone()), &use_context.condition, body))
    }

    fn lift_block(&mut self, block: Block, body: &mut Vec<Node>) -> Result<()> {
        let use_context = self.get_use_context(block);
        for value in block.instructions() {
            let expr = match value.kind() {
                Kind::Phi => self.lift_phi(value, &use_context, body)?,
                Kind::Load | Kind::ComplexProduct if value.ty().as_scalar().is_none() => {
                    self.lift_pair(value, &use_context, body)?;
                    continue;
                }
                Kind::Part(index) => self.lift_complex_part(value, index)?,
                Kind::Load => {
                    let load = self.lift_load(value, &use_context)?;
                    self.store_temporary(load, &use_context.condition, body)
                }
                Kind::Pure(_) | Kind::Address | Kind::Reinterpret => {
                    let expr = self.lift_pure_instruction(value, &use_context)?;
                    let limit = if value.users().len() > 1 { MAX_SHARED_SIZE } else { MAX_SIZE };
                    if expr.size() > limit { self.store_temporary(expr, &use_context.condition, body) } else { expr }
                }
                Kind::Call => {
                    let name = self.get_libm_name(value).expect("other calls are refused");
                    let arguments: Vec<_> = value
                        .operands()
                        .into_iter()
                        .map(|instruction| self.lift_value(instruction, &use_context))
                        .try_collect()?;
                    self.store_temporary(
                        Expr::apply(Op::Libm(name), arguments[0].ty(), arguments),
                        &use_context.condition,
                        body,
                    )
                }
                Kind::Store => {
                    let stored = self.lift_value(value.operand(0), &use_context)?;
                    body.push(use_context.condition.make_store(
                        self.lift_access(value, value.get_pointer_operand(), stored.ty(), &use_context)?,
                        stored,
                    ));
                    continue;
                }
                Kind::MemSet | Kind::MemCopy => {
                    body.push(self.lift_memory_intrinsic(value, &use_context)?);
                    continue;
                }
                _ => continue,
            };
            self.exprs.insert(value, expr);
        }
        Ok(())
    }
}
