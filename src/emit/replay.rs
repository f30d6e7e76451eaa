//! The scalar replay of a speculative block, with its back-off.

use super::Emitter;
use crate::algebra::{IntPredicate, LoopId, Op};
use crate::llvm::{Builder, Value};
use crate::lower::Replay;
use crate::lower::Unroll;

impl Emitter<'_> {
    /// The iterations after the current block that the replay also covers. Advances the loop past them.
    fn emit_backoff(&mut self, replay: &Replay) -> Value {
        let (start, slot) =
            (self.induction_variables[&replay.loop_id], self.induction_slot.expect("a replay is in a loop"));
        let last_block = self.emit_scalar_index(&replay.last_block);
        // These two last for the whole call. What an earlier row has left only changes how much is replayed.
        let [next_start_slot, extra_slot] = [0; 2].map(|_| self.create_slot(start.ty()));
        let entry = Builder::for_function(self.builder.function);
        entry.position_before(self.builder.function.entry().terminator());
        entry.build_store(entry.get_int64(-1), next_start_slot);
        entry.build_store(entry.get_int64(0), extra_slot);
        let builder = &self.builder;
        let load = |slot: Value| builder.build_load(start.ty(), slot);
        let add = |a: Value, b: Value| builder.build_binary(Op::Add, a, b);
        let (step, zero) = (builder.get_int64(replay.step), builder.get_int64(0));
        let is_consecutive = builder.build_icmp(IntPredicate::Eq, load(next_start_slot), start);
        let previous = load(extra_slot);
        let doubled = builder.build_select(is_consecutive, add(add(previous, previous), builder.get_int64(1)), zero);
        let remaining = builder.build_binary(Op::UDiv, builder.build_binary(Op::Sub, last_block, start), step);
        let limit = builder.build_binary(Op::UMin, remaining, builder.get_int64(replay.max_extra_blocks));
        let block_count = builder.build_binary(Op::UMin, doubled, limit);
        let extra = builder.build_binary(Op::Mul, block_count, step);
        builder.build_store(block_count, extra_slot);
        builder.build_store(add(start, extra), slot);
        builder.build_store(add(add(start, extra), step), next_start_slot);
        extra
    }

    pub(super) fn emit_replay(&mut self, replay: &Replay) {
        let mut last = self.builder.get_int64(replay.step - 1);
        if replay.max_extra_blocks > 0 {
            let extra = self.emit_backoff(replay);
            last = self.builder.build_binary(Op::Add, last, extra);
        }
        let (offset, step) = (self.create_variable(self.builder.get_int64(0)), self.builder.get_int64(1));
        self.emit_rotated_loop(LoopId::OFFSET, (offset, last), step, Unroll::LlvmDefault, |inner| {
            inner.emit_nodes(&replay.body)
        });
    }
}
