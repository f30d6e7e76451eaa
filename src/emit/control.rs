//! Branches and rotated loops.

use super::{Emitter, LaneMask};
use crate::algebra::{Access, IntPredicate, LoopId, Op, Ty};
use crate::llvm::{Block, LoopMetadata, Value};
use crate::lower::{AstLoop, AstNode, MIN_ALIGNED_VECTORS, MainLoop, Store, Unroll};
use crate::model::LoopSchedule;

pub const AT_MOST: IntPredicate = IntPredicate::Less { signed: true, or_equal: true };

impl Emitter<'_> {
    /// Runs `emit`, whose values do not dominate what follows.
    fn emit_scoped(&mut self, emit: impl FnOnce(&mut Self)) {
        let mark = self.available.len();
        emit(self);
        self.available.truncate(mark);
        self.contents.clear();
    }

    /// Goes on only if `test` holds, and else to `otherwise`.
    pub(super) fn continue_if(&mut self, test: Value, otherwise: Block) {
        let next = self.builder.create_block(c"");
        self.builder.build_branch(test, next, otherwise);
        self.builder.position_at_end(next);
    }

    fn fall_into(&mut self, block: Block) {
        self.builder.build_jump(block);
        self.builder.position_at_end(block);
    }

    pub(super) fn emit_if(&mut self, test: Value, then: impl FnOnce(&mut Self)) {
        let join = self.builder.create_block(c"");
        self.continue_if(test, join);
        self.emit_scoped(then);
        self.fall_into(join);
    }

    /// Like [`Emitter::emit_if`], for code that touches neither arrays nor registers.
    pub(super) fn emit_pure_if(&mut self, test: Value, then: impl FnOnce(&mut Self)) {
        let contents = std::mem::take(&mut self.contents);
        self.emit_if(test, then);
        self.contents = contents;
    }

    /// Like [`Emitter::emit_pure_if`], for a test that rarely holds.
    pub(super) fn emit_unlikely_if(&mut self, test: Value, then: impl FnOnce(&mut Self)) {
        let (fork, test) = (self.builder.get_insert_block(), self.builder.build_freeze(test));
        self.emit_pure_if(test, then);
        fork.mark_branch_unlikely();
    }

    fn is_within(&self, induction_variable: Value, last: Value) -> Value {
        self.builder.build_icmp(AT_MOST, self.builder.build_load(last.ty(), induction_variable), last)
    }

    fn emit_backedge(&mut self, test: Value, header: Block, exit: Block, unroll: Unroll) {
        self.builder.build_branch(test, header, exit);
        let unroll = match unroll {
            Unroll::Never => Some(("llvm.loop.unroll.disable", None)),
            Unroll::LlvmDefault => None,
            Unroll::By(count) => Some(("llvm.loop.unroll.count", Some(count as u64))),
        };
        LoopMetadata::from_latch(self.builder.get_insert_block()).add_properties(
            [(LoopMetadata::DONE, None), ("llvm.loop.isvectorized", Some(1))].into_iter().chain(unroll),
        );
        self.builder.position_at_end(exit);
    }

    /// One iteration, with the induction variable taken from and returned to the slot `induction_variable`.
    fn emit_iteration(
        &mut self,
        loop_id: LoopId,
        induction_variable: Value,
        step: Value,
        body: impl FnOnce(&mut Self),
    ) {
        let value = self.builder.build_load(self.builder.get_type(Ty::I64), induction_variable);
        self.induction_variables.insert(loop_id, value);
        let outer_slot = self.induction_slot.replace(induction_variable);
        self.contents.clear();
        self.emit_scoped(body);
        self.induction_variables.pop();
        self.induction_slot = outer_slot;
        // A replay may have advanced it.
        let value = self.builder.build_load(value.ty(), induction_variable);
        self.builder.build_store(self.builder.build_increment(value, step), induction_variable);
    }

    /// Iterates for as long as the induction variable is at most `last`.
    pub(super) fn emit_rotated_loop(
        &mut self,
        loop_id: LoopId,
        (induction_variable, last): (Value, Value),
        step: Value,
        unroll: Unroll,
        body: impl FnOnce(&mut Self),
    ) {
        let [header, exit] = [c"polyfold.loop", c""].map(|name| self.builder.create_block(name));
        self.continue_if(self.is_within(induction_variable, last), exit);
        self.fall_into(header);
        self.emit_iteration(loop_id, induction_variable, step, body);
        self.emit_backedge(self.is_within(induction_variable, last), header, exit, unroll);
    }

    pub(super) fn emit_counted_loop(
        &mut self,
        loop_id: LoopId,
        first: Value,
        last: Value,
        body: impl FnOnce(&mut Self),
    ) {
        let induction_variable = self.create_variable(first);
        self.emit_rotated_loop(loop_id, (induction_variable, last), self.builder.get_int64(1), Unroll::Never, body);
    }

    fn emit_aligned_start(&mut self, access: &Access, ast_loop: &AstLoop) -> Value {
        let lanes = 64 / access.ty.bytes();
        let is_long = self.emit_condition(
            &(&ast_loop.last - &ast_loop.first).at_least(MIN_ALIGNED_VECTORS * lanes),
            LaneMask::SCALAR,
        );
        let (pointer, first) = (
            self.emit_address(&access.substitute(ast_loop.loop_id, &ast_loop.first), LaneMask::SCALAR),
            self.emit_scalar_index(&ast_loop.first),
        );
        let builder = &self.builder;
        let element = builder.build_binary(
            Op::LShr,
            builder.build_bitcast(pointer, first.ty()),
            builder.get_int64(access.ty.bytes().ilog2().into()),
        );
        let lane = builder.build_binary(
            Op::And,
            element,
            builder.build_select(is_long, builder.get_int64(lanes - 1), builder.get_int64(0)),
        );
        builder.build_binary(Op::Sub, first, lane)
    }

    fn emit_loop(&mut self, ast_loop: &AstLoop) {
        let [first, last] = [&ast_loop.first, &ast_loop.last].map(|bound| self.emit_scalar_index(bound));
        let first = ast_loop.aligned_store.as_ref().map_or(first, |access| self.emit_aligned_start(access, ast_loop));
        let (loop_id, induction_variable) = (ast_loop.loop_id, self.create_variable(first));
        let bounds = ast_loop.main_loops.iter().map(|main_loop| {
            (
                main_loop.from.as_ref().map(|from| self.emit_scalar_index(from)),
                self.emit_scalar_index(&main_loop.to),
                main_loop,
            )
        });
        let main_loops: Vec<_> = bounds.collect();
        let emit_main_loops = |emitter: &mut Self| {
            for &(from, to, &MainLoop { ref part, unroll, .. }) in &main_loops {
                let step = emitter.builder.get_int64(part.step);
                let run = |inner: &mut Self| {
                    inner.emit_rotated_loop(loop_id, (induction_variable, to), step, unroll, |body| {
                        body.emit_nodes(&part.body)
                    })
                };
                match from {
                    Some(from) => emitter.emit_if(
                        emitter.builder.build_icmp(
                            AT_MOST,
                            from,
                            emitter.builder.build_load(from.ty(), induction_variable),
                        ),
                        run,
                    ),
                    None => run(emitter),
                }
            }
        };
        let Some(edge) = ast_loop.remainder.as_ref().filter(|_| main_loops.iter().any(|current| current.0.is_some()))
        else {
            emit_main_loops(self);
            return ast_loop.remainder.iter().for_each(|edge| {
                self.emit_rotated_loop(
                    loop_id,
                    (induction_variable, last),
                    self.builder.get_int64(edge.step),
                    Unroll::Never,
                    |inner| inner.emit_nodes(&edge.body),
                )
            });
        };
        // One copy of the remainder serves every gap.
        let [header, exit] = [c"polyfold.split", c""].map(|name| self.builder.create_block(name));
        self.fall_into(header);
        emit_main_loops(self);
        self.continue_if(self.is_within(induction_variable, last), exit);
        self.emit_iteration(loop_id, induction_variable, self.builder.get_int64(edge.step), |inner| {
            inner.emit_nodes(&edge.body)
        });
        self.emit_backedge(self.is_within(induction_variable, last), header, exit, Unroll::Never);
    }

    fn emit_statement(&mut self, store: &Store) {
        self.load_plans.clone_from(&store.load_plans);
        let statement = &store.statement;
        let mut lane_mask = LaneMask { lane_count: store.lane_count, mask: None, is_nonempty: store.is_nonempty };
        lane_mask.mask = (!statement.domain.is_true()).then(|| self.emit_condition(&statement.domain, lane_mask));
        let assign = |emitter: &mut Self, active: LaneMask| {
            let value = emitter.emit_expr(&statement.value, active);
            // LLVM's SLP vectorizer would pack unrolled scalars into vectors fed by slow gathers, and can crash on a
            // long sum of them.
            let is_scalar_result = store.is_unrolled && active.lane_count == 1 && statement.value.as_apply().is_some();
            let value = if is_scalar_result { emitter.builder.build_barrier(value) } else { value };
            emitter.emit_store(&statement.target, value, active);
        };
        let Some(test) = statement.predicate.as_ref().map(|predicate| self.emit_expr(predicate, lane_mask)) else {
            return assign(self, lane_mask);
        };
        if test.ty().lane_count() > 1 {
            let active = self.narrow_mask(lane_mask, test);
            return assign(self, active);
        }
        // With no lane active, the test may have read anything.
        let test = if lane_mask.is_nonempty { test } else { self.apply(Op::Freeze, Ty::BOOL, &[test]) };
        self.emit_if(test, |inner| assign(inner, lane_mask));
    }

    pub(super) fn emit_nodes(&mut self, trees: &[AstNode]) {
        for tree in trees {
            match tree {
                AstNode::Loop(ast_loop) if ast_loop.schedule == LoopSchedule::Threads => {
                    self.emit_parallel_loop(ast_loop)
                }
                AstNode::Loop(ast_loop) => self.emit_loop(ast_loop),
                AstNode::Store(store) => self.emit_statement(store),
                AstNode::Replay(replay) => self.emit_replay(replay),
                AstNode::If(condition, body) => {
                    let test = self.emit_condition(condition, LaneMask::SCALAR);
                    self.emit_if(test, |inner| inner.emit_nodes(body));
                }
                AstNode::IfAny { tests, lanes, body, load_plans } => {
                    self.load_plans.clone_from(load_plans);
                    let masks: Vec<_> = tests
                        .iter()
                        .map(|test| self.emit_expr(test, LaneMask { lane_count: *lanes, ..LaneMask::SCALAR }))
                        .collect();
                    let mask = masks
                        .into_iter()
                        .reduce(|a, b| self.apply(Op::Or, Ty::BOOL, &[a, b]))
                        .expect("there is a test");
                    let mask = self.apply(Op::Freeze, Ty::BOOL, &[mask]);
                    let test = self.emit_any_lane(mask);
                    self.emit_if(test, |inner| inner.emit_nodes(body));
                }
            }
        }
    }
}
