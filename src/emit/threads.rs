//! Outlines a loop over chunks into a function that each thread of an OpenMP team calls.

use super::{Emitter, ValueKey};
use crate::algebra::{InputId, IntPredicate, Op, Ty};
use crate::llvm::{Builder, Value};
use crate::lower::AstLoop;
use crate::lower::Unroll;
use crate::model::Node;

const FIELD_BYTES: i64 = 8;

/// The values of the caller that an outlined function reads from its record.
pub struct Captures {
    /// Positioned in the function's entry block.
    entry: Builder,
    record: Value,
    values: Vec<Value>,
}

impl Captures {
    fn capture(&mut self, value: Value) -> Value {
        self.values.push(value);
        self.entry.build_load(
            value.ty(),
            self.entry.build_gep(self.record, self.entry.get_int64((self.values.len() as i64 - 1) * FIELD_BYTES)),
        )
    }
}

impl Emitter<'_> {
    pub(super) fn get_live_in(&mut self, input: InputId) -> Value {
        let value = self.arguments.get(&input).copied().unwrap_or(self.live_ins.get_value(input));
        self.get_or_emit(ValueKey::Captured(input), |emitter| {
            emitter.captures.as_mut().map_or(value, |captures| captures.capture(value))
        })
    }

    pub(super) fn emit_thread_query(&self, name: &str) -> Value {
        self.builder.build_unary(Op::SExt, Ty::I64, self.call_openmp(name, self.builder.get_type(Ty::Int(32)), &[]))
    }

    /// The register that holds the rounding and denormal modes.
    fn save_mxcsr(&self) -> Value {
        let slot = self.builder.build_alloca(self.builder.get_type(Ty::Int(32)), 1);
        self.builder.call_intrinsic("x86.sse.stmxcsr", &[], &[slot]);
        slot
    }

    /// Runs `work`, and puts any error that it raises in `report` and not in this thread's `errno`.
    /// A loop runs on threads only if all its errors are the same.
    fn forward_errno(&mut self, report: Option<Value>, work: impl FnOnce(&mut Self)) {
        let Some(report) = report else { return work(self) };
        let before = self.load_errno();
        self.builder.build_store(before.ty().zero(), self.emit_errno_address());
        work(self);
        let raised = self.load_errno();
        self.builder.build_store(before, self.emit_errno_address());
        self.emit_if_nonzero(raised, |inner| inner.builder.build_atomic_store(raised, report));
    }

    fn emit_if_nonzero(&mut self, error: Value, then: impl FnOnce(&mut Self)) {
        self.emit_if(self.builder.build_icmp(IntPredicate::Ne, error, error.ty().zero()), then);
    }

    pub(super) fn emit_parallel_loop(&mut self, ast_loop: &AstLoop) {
        let [first, last] = [&ast_loop.first, &ast_loop.last].map(|bound| self.emit_scalar_index(bound));
        let (modes, is_alone) = (self.save_mxcsr(), self.builder.build_icmp(IntPredicate::Eq, first, last));
        let zero = self.builder.get_constant(Ty::Int(32), 0);
        let may_fail = Node::collect_statements(&self.scop.body).iter().any(|statement| statement.sets_errno());
        let report = may_fail
            .then(|| self.builder.build_alloca(zero.ty(), 1))
            .inspect(|slot| _ = self.builder.build_store(zero, *slot));
        let builder =
            self.builder.create_function("chunks", self.builder.get_void_type(), &[self.builder.get_pointer_type()]);
        let (function, parameters) = (builder.function, builder.function.get_parameters());
        let mut worker = Emitter::new(builder, self.scop, self.live_ins, self.target, self.options);
        worker.arguments = self.arguments.clone();
        let [entry, start] = [c""; 2].map(|name| worker.builder.create_block(name));
        worker.builder.position_at_end(entry);
        worker.builder.build_jump(start);
        let mut captures =
            Captures { entry: Builder::for_function(function), record: parameters[0], values: Vec::new() };
        captures.entry.position_before(entry.terminator());
        worker.builder.position_at_end(start);

        worker.params =
            self.params.iter().map(|(param, (value, bits))| (*param, (captures.capture(*value), *bits))).collect();
        worker.induction_variables =
            self.induction_variables.iter().map(|(loop_id, value)| (*loop_id, captures.capture(*value))).collect();
        worker.scratch = self.scratch.map(|scratch| captures.capture(scratch));
        for (key, (slot, ty)) in self.registers.iter().filter(|entry| !entry.1.1.is_vector()) {
            let copy = worker.create_variable(captures.capture(self.builder.build_load(*ty, *slot)));
            worker.registers.insert(key.clone(), (copy, *ty));
        }
        let [first, last, modes, runs_alone] = [first, last, modes, is_alone].map(|value| captures.capture(value));
        let own_report = report.map(|slot| captures.capture(slot));
        worker.captures = Some(captures);

        let own_modes = worker.save_mxcsr();
        worker.builder.call_intrinsic("x86.sse.ldmxcsr", &[], &[modes]);
        // A direct call may come from any thread of the user's own team.
        let [number, team] = [("omp_get_thread_num", 0), ("omp_get_num_threads", 1)].map(|(name, alone)| {
            worker.builder.build_select(runs_alone, worker.builder.get_int64(alone), worker.emit_thread_query(name))
        });
        let induction_variable = worker.create_variable(worker.builder.build_binary(Op::Add, first, number));
        let part = ast_loop
            .remainder
            .as_ref()
            .or(ast_loop.main_loops.first().map(|main_loops| &main_loops.part))
            .expect("a loop has a body");
        worker.forward_errno(own_report, |worker| {
            worker.emit_rotated_loop(ast_loop.loop_id, (induction_variable, last), team, Unroll::Never, |inner| {
                inner.emit_nodes(&part.body)
            })
        });
        worker.emit_if(worker.builder.build_icmp(IntPredicate::Ne, number, worker.builder.get_int64(0)), |inner| {
            _ = inner.builder.call_intrinsic("x86.sse.ldmxcsr", &[], &[own_modes])
        });
        worker.builder.return_void();
        worker.finish_function();

        let values = worker.captures.map_or(Vec::new(), |captures| captures.values);
        let record = self.builder.build_alloca(self.builder.get_type(Ty::I64), values.len() as i64);
        for (value, index) in values.into_iter().zip(0..) {
            self.builder
                .build_store(value, self.builder.build_gep(record, self.builder.get_int64(index * FIELD_BYTES)));
        }
        let void = self.builder.get_void_type();
        self.emit_if(is_alone, |inner| _ = inner.builder.call_function(function, &[record]));
        let is_shared = self.builder.build_binary(Op::Xor, is_alone, self.builder.get_constant(Ty::BOOL, 1));
        self.emit_if(is_shared, |inner| {
            _ = inner.call_openmp("GOMP_parallel", void, &[function.as_value(), record, zero, zero])
        });
        if let Some(raised) = report.map(|slot| self.builder.build_load(zero.ty(), slot)) {
            self.emit_if_nonzero(raised, |inner| _ = inner.builder.build_store(raised, inner.emit_errno_address()));
        }
    }
}
