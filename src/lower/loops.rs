//! Turns scheduled statements into loops that scan their domains.

use std::cell::{Cell, RefCell};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::bounds::{derive_bound_facts, solve_bounds};
use super::unroll::Position;
use super::{AstLoop, AstNode, LoopBody, MIN_ALIGNED_VECTORS, MainLoop, Replay, Unroll};
use crate::algebra::{Access, Condition, Expr, Factor, IndexExpr, LoopId};
use crate::analysis::extremum_search;
use crate::model::{self, LoopSchedule, Node, Parallelism, Scop, Statement, Storage, VectorLowering};
use crate::options::{Options, Stage};
use crate::presburger::Solver;
use crate::rejection::Result;
use crate::target::Target;

const MAX_BACKOFF_BLOCKS: i64 = 63;

#[derive(Clone, Copy)]
pub struct VectorShape {
    pub loop_id: LoopId,
    pub width: i64,
    pub interleave_count: i64,
}

/// What the enclosing loops have established. The induction variable of a block holds its first iteration.
#[derive(Clone)]
pub struct LoweringContext {
    pub known: Condition,
    pub outer: Vec<LoopId>,
    pub jam: Option<(LoopId, i64)>,
    pub vector: Option<VectorShape>,
}

impl LoweringContext {
    pub fn get_blocks(&self) -> Vec<(LoopId, i64)> {
        self.jam
            .into_iter()
            .chain(self.vector.map(|lanes| (lanes.loop_id, lanes.width * lanes.interleave_count)))
            .collect()
    }

    fn enter_loop(&self, loop_id: LoopId, schedule: LoopSchedule, facts: &Condition) -> LoweringContext {
        let mut context =
            LoweringContext { known: &self.known & facts, outer: [&self.outer[..], &[loop_id]].concat(), ..*self };
        match schedule {
            LoopSchedule::Sequential | LoopSchedule::Threads => {}
            LoopSchedule::UnrollAndJam(copies) => context.jam = Some((loop_id, copies)),
            LoopSchedule::Vector { width, interleave_count: count } => {
                context.vector = Some(VectorShape { loop_id, width, interleave_count: count })
            }
        }
        context
    }

    /// `condition` for the copy [`LoopId::COPY`] and the lane [`LoopId::LANE`] of the blocks, and the
    /// range of those two.
    pub fn expand_over_block(&self, condition: &Condition) -> (Condition, Condition) {
        let lanes = self.vector.map(|lanes| (lanes.loop_id, lanes.width * lanes.interleave_count));
        let blocks = [(self.jam, LoopId::COPY), (lanes, LoopId::LANE)]
            .into_iter()
            .filter_map(|(block, position)| Some((block.filter(|current| current.1 > 1)?, position)));
        blocks.fold((condition.clone(), Condition::TRUE), |(condition, range), ((loop_id, size), position)| {
            (
                condition.substitute(loop_id, &(loop_id.to_index() + position)),
                range & position.to_index().between(0, size - 1),
            )
        })
    }
}

/// A domain, and the induction variables to keep of it.
type Projection = (Condition, Vec<LoopId>);

pub struct Lowering<'a> {
    pub scop: &'a Scop,
    pub solver: &'a Solver,
    target: Target,
    may_align: bool,
    projections: RefCell<FxHashMap<Projection, Vec<Condition>>>,
    /// The operations generated so far.
    pub size: Cell<usize>,
}

pub fn lower_to_ast(scop: &Scop, solver: &Solver, target: Target, options: &Options) -> Result<Vec<AstNode>> {
    let lowering = Lowering {
        scop,
        solver,
        target,
        may_align: options.allows(Stage::Align),
        projections: RefCell::default(),
        size: Cell::new(0),
    };
    let mut trees = lowering.lower_nodes(
        &scop.body,
        &LoweringContext { known: Condition::TRUE, outer: Vec::new(), jam: None, vector: None },
    )?;
    super::memory::LoadPlanner { scop, target, options }.plan_loads(&mut trees, None);
    Ok(trees)
}

/// Appends `body` under `condition`, sharing the test with the tree before it if that has the same.
pub fn append_guarded(trees: &mut Vec<AstNode>, condition: Condition, body: Vec<AstNode>) {
    match trees.last_mut() {
        _ if condition.is_false() || body.is_empty() => {}
        _ if condition.is_true() => trees.extend(body),
        Some(AstNode::If(earlier, shared)) if *earlier == condition => shared.extend(body),
        _ => trees.push(AstNode::If(condition, body)),
    }
}

impl Lowering<'_> {
    fn lower_nodes(&self, nodes: &[Node], context: &LoweringContext) -> Result<Vec<AstNode>> {
        let mut trees = Vec::new();
        for group in nodes.chunk_by(|a, b| !a.is_loop() && !b.is_loop()) {
            match group {
                [Node::Loop(header, body)] => match self.find_invariant_predicate(header, body, context)? {
                    Some((domain, test)) => {
                        let (mut inner, known) = (Vec::new(), &context.known & &domain);
                        let untested = Node::map_statements(body, &mut |statement| Statement {
                            predicate: None,
                            ..statement.clone()
                        });
                        self.lower_loop(header, &untested, &LoweringContext { known, ..context.clone() }, &mut inner)?;
                        append_guarded(
                            &mut trees,
                            self.solver.gist(&domain, &context.known)?,
                            vec![AstNode::IfAny {
                                tests: vec![test],
                                lanes: 1,
                                body: inner,
                                load_plans: Default::default(),
                            }],
                        );
                    }
                    None => self.lower_loop(header, body, context, &mut trees)?,
                },
                run => self.unroll_run(&Node::collect_statements(run), context, &mut trees)?,
            }
        }
        Ok(trees)
    }

    /// A predicate that all statements of a loop share and that the loop cannot change, with where it is evaluated.
    fn find_invariant_predicate(
        &self,
        header: &model::Loop,
        body: &[Node],
        context: &LoweringContext,
    ) -> Result<Option<(Condition, Expr)>> {
        let statements = Node::collect_statements(body);
        let Ok(Some(test)) = statements.iter().map(|statement| &statement.predicate).all_equal_value() else {
            return Ok(None);
        };
        let moving = Node::collect_loops(body)
            .into_iter()
            .map(|inner| inner.id)
            .chain([header.id])
            .chain(context.get_blocks().into_iter().map(|block| block.0))
            .collect_vec();
        let is_written = test
            .collect_loads()
            .iter()
            .any(|load| statements.iter().any(|statement| self.scop.may_overlap(statement.target.array, load.array)));
        if is_written || moving.iter().any(|loop_id| test.uses(*loop_id)) {
            return Ok(None);
        }
        let domain = self
            .solver
            .project(&Condition::any_of(statements.iter().map(|statement| statement.domain.clone())), &|loop_id| {
                !moving.contains(&loop_id)
            })?;
        let carrier = Statement { value: test.clone(), ..(*statements[0]).clone() };
        Ok(Some((domain, self.instantiate(&carrier, context, Position { copy: 0, vector: 0, lane: Some(0) }).value)))
    }

    /// The basic sets of the statements' domains, seen from the loop of `loop_id`; the deepest come first. Those of the
    /// interior are apart from those of its borders.
    fn project_domains(
        &self,
        loop_id: LoopId,
        body: &[Node],
        context: &LoweringContext,
    ) -> Result<(Vec<Condition>, Vec<Condition>)> {
        let kept = [&context.outer[..], &[loop_id]].concat();
        let nested_statements = Node::collect_nested_statements(body)
            .into_iter()
            .sorted_by_key(|nested| (nested.statement.is_border, std::cmp::Reverse(nested.loops.len())));
        // Such a load is needed only where its users run. Its own domain ignores the lanes, and may be far larger.
        let is_hoisted_load = |statement: &Statement| {
            statement.lowering == VectorLowering::Uniform
                && self.scop.get_array(statement.target.array).is_in_registers()
        };
        let mut pieces = Vec::new();
        for statement in nested_statements
            .map(|nested| nested.statement)
            .filter(|statement| statement.domain.uses(loop_id) && !is_hoisted_load(statement))
        {
            let key = (statement.domain.clone(), kept.clone());
            if !self.projections.borrow().contains_key(&key) {
                let projection = self.solver.split_into_basic_sets(
                    &self.solver.project_approximately(&key.0, &|loop_id| kept.contains(&loop_id))?,
                )?;
                self.projections.borrow_mut().insert(key.clone(), projection);
            }
            pieces.extend(
                self.projections.borrow()[&key].iter().map(|basic_set| (basic_set.clone(), statement.is_border)),
            );
        }
        let (mut interior, mut borders) = (Vec::new(), Vec::new());
        for (basic_set, is_border) in pieces.into_iter().unique_by(|entry| entry.0.clone()) {
            let (spread, range) = context.expand_over_block(&basic_set);
            if self.solver.is_satisfiable(&(spread & range & &context.known))? {
                if is_border { borders.push(basic_set) } else { interior.push(basic_set) }
            }
        }
        Ok(if interior.is_empty() { (borders, interior) } else { (interior, borders) })
    }

    /// The shapes of the tail and of the remainder.
    fn get_remainder_schedules(&self, header: &model::Loop, body: &[Node]) -> (Option<LoopSchedule>, LoopSchedule) {
        let statements = Node::collect_statements(body);
        let narrowest = statements
            .iter()
            .flat_map(|statement| statement.collect_accesses())
            .filter(|access| !self.scop.get_array(access.array).is_in_registers());
        let can_mask = self.target.can_mask(narrowest.map(|access| access.ty.bits()).min().unwrap_or(64));
        let is_in_turn = header.is_speculative()
            || statements.iter().any(|statement| matches!(statement.lowering, VectorLowering::Scalarize));
        let is_private = |statement: &Statement| {
            matches!(self.scop.get_array(statement.target.array).storage, Storage::Accumulator { .. })
        };
        let keeps_width = statements.iter().any(|statement| is_private(statement));
        let (tail, edge) = header.schedule.get_remainder_schedules(self.target, can_mask && !is_in_turn, keeps_width);
        (tail.filter(|_| !header.is_speculative()), edge)
    }

    /// The store that a long innermost loop aligns, by starting a few lanes early under the mask of its remainder.
    fn find_store_to_align(&self, header: &model::Loop, body: &[Node]) -> Option<Access> {
        let LoopSchedule::Vector { width, .. } = self.get_remainder_schedules(header, body).1 else { return None };
        let statements = Node::collect_statements(body);
        // The grouping of floating-point terms must not depend on an address.
        let is_exact = header.parallelism == Parallelism::Parallel
            || statements.iter().all(|statement| !statement.target.ty.is_float());
        let is_candidate = self.may_align
            && is_exact
            && !body.iter().any(Node::is_loop)
            && self.scop.get_loop(header.id).get_expected_trip_count() >= (MIN_ALIGNED_VECTORS * width) as f64;
        let straddles = |access: &&Access| {
            access.ty.bytes() * width == 64
                && access.offset.get_constant_stride(header.id) == Some(access.ty.bytes())
                && access.get_operands().is_empty()
                && !access.offset.any_factor(&mut |factor| matches!(factor, Factor::LaneOf(_)))
                && !self.scop.get_array(access.array).is_in_registers()
        };
        statements
            .iter()
            .filter(|statement| is_candidate && !statement.runs_rarely())
            .map(|statement| &statement.target)
            .find(straddles)
            .cloned()
    }

    /// A block that runs as a scalar loop, and only if one of its lanes may change something.
    fn lower_speculative_block(
        &self,
        header: &model::Loop,
        body: &[Node],
        context: &LoweringContext,
        inside: &Condition,
        last_block: &IndexExpr,
    ) -> Result<LoopBody> {
        let (loop_id, step, statements) = (header.id, header.schedule.step_size(), Node::collect_statements(body));
        let (block, last) = (context.enter_loop(loop_id, header.schedule, inside), IndexExpr::from(step - 1));
        let scalar = context.enter_loop(
            loop_id,
            LoopSchedule::Vector { width: 1, interleave_count: 1 },
            &(inside & LoopId::OFFSET.to_index().between(0, &last)),
        );
        let moved = Node::map_statements(body, &mut |statement| {
            statement.substitute(loop_id, &(loop_id.to_index() + LoopId::OFFSET))
        });
        let body = self.lower_nodes(&moved, &scalar)?;
        let mut replay = Box::new(Replay { loop_id, step, last_block: last_block.clone(), max_extra_blocks: 0, body });
        let (domain, range) = block.expand_over_block(&statements[0].domain);
        let Some(VectorShape { width, interleave_count: count, .. }) = block.vector else {
            unreachable!("only a vector loop has a test")
        };
        let is_full = self.solver.implies(&(range & &block.known), &domain)?;
        let test = extremum_search::build_update_condition(
            self.scop,
            loop_id,
            &statements.iter().map(|statement| &**statement).collect_vec(),
            |array| self.scop.get_array(array).is_in_registers(),
        );
        let Some(value) = test.filter(|_| is_full) else {
            return Ok(LoopBody { step, body: vec![AstNode::Replay(replay)] });
        };
        // Only a body that is the same for every iteration of the main loop can run past its block.
        let is_unconditional =
            |node: &AstNode| matches!(node, AstNode::Store(store) if store.statement.domain.is_true());
        if replay.body.iter().all(is_unconditional) {
            replay.max_extra_blocks = MAX_BACKOFF_BLOCKS;
        }
        let body = vec![AstNode::Replay(replay)];
        let carrier = Statement { value, ..(*statements[0]).clone() };
        let tests = (0..count)
            .map(|vector| self.instantiate(&carrier, &block, Position { copy: 0, vector, lane: None }).value)
            .collect();
        Ok(LoopBody { step, body: vec![AstNode::IfAny { tests, lanes: width, body, load_plans: Default::default() }] })
    }

    fn lower_loop(
        &self,
        header: &model::Loop,
        body: &[Node],
        context: &LoweringContext,
        trees: &mut Vec<AstNode>,
    ) -> Result<()> {
        let (loop_id, size) = (header.id, header.schedule.step_size());
        let (interior, borders) = self.project_domains(loop_id, body, context)?;
        if interior.is_empty() {
            return Ok(());
        }
        let (first, last, guard) = self.compute_hull(loop_id, &[&interior[..], &borders].concat(), context)?;
        let lowering_context = &LoweringContext { known: &context.known & &guard, ..context.clone() };
        let aligned = self.find_store_to_align(header, body);
        let in_range = derive_bound_facts(loop_id, &first, true) & derive_bound_facts(loop_id, &last, false);
        let part = |schedule: LoopSchedule, facts: &Condition| {
            Result::Ok(LoopBody {
                step: schedule.step_size(),
                body: self.lower_nodes(body, &lowering_context.enter_loop(loop_id, schedule, facts))?,
            })
        };

        let ranges = match header.schedule {
            LoopSchedule::Threads => vec![Vec::new()],
            _ => self.find_main_loop_ranges((loop_id, size), &interior, &borders, lowering_context)?,
        };
        let ((tail, edge), mut main_loops, mut fills_range) =
            (self.get_remainder_schedules(header, body), Vec::new(), false);
        for constraints in &ranges {
            let (lows, mut highs) = solve_bounds(constraints, loop_id);
            highs.push(&last - (size - 1));
            let mut from = self.select_tightest_bound(lows, true, &lowering_context.known)?;
            if let Some(bound) = &from
                && self.solver.implies(&lowering_context.known, &bound.at_most(&first))?
            {
                from = None;
            }
            if aligned.is_some() {
                from = Some(from.map_or(first.clone(), |from| from.max_with(first.clone())));
            }
            let started =
                &in_range & from.as_ref().map_or(Condition::TRUE, |from| derive_bound_facts(loop_id, from, true));
            for schedule in [header.schedule].into_iter().chain(tail) {
                let ends = highs.iter().map(|high| high + (size - schedule.step_size())).collect();
                let to = self.select_tightest_bound(ends, false, &lowering_context.known)?.expect("there is a bound");
                let inside = &started & derive_bound_facts(loop_id, &to, false);
                if fills_range || !self.solver.is_satisfiable(&(&inside & &lowering_context.known))? {
                    continue;
                }
                let step = schedule.step_size();
                fills_range = from.is_none()
                    && ranges.len() == 1
                    && match (&last - &first).as_constant() {
                        Some(span) if step > 1 => {
                            (span + 1) % step == 0 && size % step == 0 && to == &last - (step - 1)
                        }
                        _ => step == 1 && self.solver.implies(&lowering_context.known, &to.at_least(&last))?,
                    };
                let part = if header.is_speculative() {
                    self.lower_speculative_block(header, body, lowering_context, &inside, &to)?
                } else {
                    part(schedule, &inside)?
                };
                let is_small = part.body.len() <= 2 && part.body.iter().all(|node| matches!(node, AstNode::Store(_)));
                let unroll = match header.unroll_count {
                    Some(count) if step == size => Unroll::By(count),
                    _ if is_small && step == 1 => Unroll::LlvmDefault,
                    _ => Unroll::Never,
                };
                main_loops.push(MainLoop { unroll, from: from.clone(), to, part });
            }
        }
        let in_edge = if aligned.is_some() { derive_bound_facts(loop_id, &last, false) } else { in_range };
        let edge = if fills_range { None } else { Some(part(edge, &in_edge)?) };
        append_guarded(
            trees,
            guard,
            vec![AstNode::Loop(Box::new(AstLoop {
                loop_id,
                schedule: header.schedule,
                parallelism: header.parallelism,
                unroll_count: header.unroll_count,
                aligned_store: aligned,
                first,
                last,
                main_loops,
                remainder: edge,
            }))],
        );
        Ok(())
    }
}
