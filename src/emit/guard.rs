//! The run-time checks, and the scratch space.

use super::{Emitter, LaneMask};
use crate::algebra::{Condition, Expr, Factor, IndexExpr, IntPredicate, LoopId, Op, ParamId, Ty};
use crate::llvm::{Block, Value};
use crate::model::{AddressRange, Check};

const MAX_HEAP_BYTES: i64 = 1 << 36;
/// A wide parameter is used only after a check of its range, which cannot overflow.
const WIDE_BITS: u32 = 49;

/// A start, an end, and whether the span is written.
const RECORD_BYTES: i64 = 24;

impl Emitter<'_> {
    /// Leaves for `fallback` unless `test` holds and no arithmetic so far has overflowed.
    fn emit_check(&mut self, test: Value, fallback: Block) {
        let builder = &self.builder;
        let overflowed = builder.build_load(test.ty(), self.overflow.expect("the guard is being built"));
        let test = builder.build_select(overflowed, test.ty().zero(), builder.build_freeze(test));
        self.continue_if(test, fallback);
    }

    fn emit_condition_check(&mut self, condition: &Condition, fallback: Block) {
        let test = self.emit_condition(condition, LaneMask::SCALAR);
        self.emit_check(test, fallback);
    }

    fn allocate_scratch(&mut self, bytes: &IndexExpr, fallback: Block) -> Value {
        self.emit_condition_check(&bytes.between(1, MAX_HEAP_BYTES), fallback);
        let bytes = self.emit_scalar_index(bytes);
        let pointer = self.acquire_scratch(bytes);
        self.continue_if(
            self.builder.build_icmp(
                IntPredicate::Ne,
                self.builder.build_bitcast(pointer, bytes.ty()),
                bytes.ty().zero(),
            ),
            fallback,
        );
        pointer
    }

    fn emit_inclusive_loop(
        &mut self,
        loop_id: LoopId,
        first: &IndexExpr,
        last: &IndexExpr,
        body: impl FnOnce(&mut Self),
    ) {
        let (first, last) = (self.emit_scalar_index(first), self.emit_scalar_index(last));
        self.emit_counted_loop(loop_id, first, last, body);
    }

    fn find_extremes(&mut self, loops: &[(LoopId, IndexExpr, IndexExpr)], key: &Expr, slots: [Value; 2]) {
        if let Some(((loop_id, first, last), inner)) = loops.split_first() {
            return self.emit_inclusive_loop(*loop_id, first, last, |emitter| emitter.find_extremes(inner, key, slots));
        }
        let value = self.emit_expr(key, LaneMask::SCALAR);
        let (builder, value) = (&self.builder, self.builder.build_freeze(value));
        for (op, slot) in [Op::SMin, Op::SMax].into_iter().zip(slots) {
            builder.build_store(builder.build_binary(op, builder.build_load(value.ty(), slot), value), slot);
        }
    }

    fn require_disjoint(&mut self, spans: &[AddressRange], fallback: Block) {
        let rows = |span: &AddressRange| (&span.last - &span.first + 1).max_with(0.into());
        let total = spans.iter().fold(IndexExpr::default(), |sum, span| sum + rows(span));
        let records = self.allocate_scratch(&(&total * (2 * RECORD_BYTES)), fallback);
        let field = |emitter: &mut Self, record: &IndexExpr, index: i64| {
            let bytes = emitter.emit_scalar_index(&(record * RECORD_BYTES + index * 8));
            emitter.builder.build_gep(records, bytes)
        };
        let mut filled = IndexExpr::default();
        for span in spans {
            let loop_id = span.row_loop.unwrap_or(LoopId::PROBE);
            self.emit_inclusive_loop(loop_id, &span.first, &span.last, |emitter| {
                for (content, index) in
                    [&span.start, &span.end, &i64::from(span.is_written).into()].into_iter().zip(0..)
                {
                    let (value, pointer) =
                        (emitter.emit_scalar_index(content), field(emitter, &(&filled + loop_id - &span.first), index));
                    emitter.builder.build_store(value, pointer);
                }
            });
            filled = filled + rows(span);
        }
        let count = self.emit_scalar_index(&total);
        let are_disjoint = self.are_ranges_disjoint(records, count);
        self.release_scratch(records);
        self.emit_check(are_disjoint, fallback);
    }

    fn define_param(&mut self, param: ParamId, expr: &Expr) {
        let value = self.emit_expr(&expr.clone().cast(Op::SExt, Ty::I64), LaneMask::SCALAR);
        self.params.insert(param, (self.builder.build_freeze(value), (expr.ty().bits() - 1).min(WIDE_BITS)));
    }

    /// How many checks the caller runs: those up to the last size threshold that needs no loop.
    fn count_caller_checks(&self) -> usize {
        let is_scalar =
            |check: &&Check| matches!(check, Check::Define(..) | Check::Assumption(_) | Check::Profitability(_));
        let scalar_checks = self.scop.guard.iter().take_while(is_scalar).enumerate();
        scalar_checks.filter(|entry| matches!(entry.1, Check::Profitability(_))).last().map_or(0, |entry| entry.0 + 1)
    }

    /// Whether the sizes are large enough for the fast path, if it has a threshold.
    pub(super) fn emit_size_checks(&mut self, fallback: Block) -> Option<Value> {
        let checks = &self.scop.guard[..self.count_caller_checks()];
        // Only a load or a division relies on the assumptions before it.
        let may_fault = |check: &Check| {
            let is_unsafe = |expr: &Expr| expr.has_division() || !expr.collect_loads().is_empty();
            matches!(check, Check::Define(_, expr) if is_unsafe(expr) || expr.any_factor(&mut |factor| matches!(factor, Factor::Value(_))))
        };
        let assumption_count = checks.iter().rposition(may_fault).unwrap_or(0);
        let mut thresholds = Vec::new();
        for (index, check) in checks.iter().enumerate() {
            if self.overflow.is_none() == (index < assumption_count) {
                self.overflow =
                    (index < assumption_count).then(|| self.create_variable(self.builder.get_constant(Ty::BOOL, 0)));
            }
            match check {
                Check::Define(param, expr) => self.define_param(*param, expr),
                Check::Assumption(condition) if index < assumption_count => {
                    self.emit_condition_check(condition, fallback)
                }
                Check::Profitability(condition) => thresholds.push(condition.clone()),
                _ => {}
            }
        }
        (!thresholds.is_empty()).then(|| self.emit_condition(&Condition::all_of(thresholds), LaneMask::SCALAR))
    }

    /// Returns the scratch mapping to release afterwards, if there is one.
    pub(super) fn emit_guard(&mut self, fallback: Block) -> Option<Value> {
        self.overflow = Some(self.create_variable(self.builder.get_constant(Ty::BOOL, 0)));
        let caller_check_count = self.count_caller_checks();
        for (index, check) in self.scop.guard.iter().enumerate() {
            match check {
                Check::Define(param, expr) => self.define_param(*param, expr),
                Check::Profitability(_) if index < caller_check_count => {}
                Check::Assumption(condition) | Check::Profitability(condition) => {
                    self.emit_condition_check(condition, fallback)
                }
                Check::ForAll { loop_id, first, last, conditions } => {
                    self.emit_inclusive_loop(*loop_id, first, last, |emitter| {
                        conditions.iter().for_each(|condition| emitter.emit_condition_check(condition, fallback))
                    })
                }
                Check::IndexRange { ends, loops, indirect_index: key } => {
                    let slots = [i64::MAX, i64::MIN].map(|start| self.create_variable(self.builder.get_int64(start)));
                    self.find_extremes(loops, key, slots);
                    for (end, slot) in ends.iter().zip(slots) {
                        self.params
                            .insert(*end, (self.builder.build_load(self.builder.get_type(Ty::I64), slot), WIDE_BITS));
                    }
                }
                Check::Disjoint(spans) => self.require_disjoint(spans, fallback),
            }
        }
        let bytes = &self.scop.scratch_bytes;
        let mut allocation = None;
        match crate::model::get_stack_bytes(bytes) {
            Some(0) => {}
            Some(small) => self.scratch = Some(self.builder.build_alloca(self.builder.get_type(Ty::Int(8)), small)),
            _ => {
                allocation = Some(self.allocate_scratch(bytes, fallback));
                self.scratch = allocation;
            }
        }
        self.overflow = None;
        allocation
    }
}
