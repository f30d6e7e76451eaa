//! Turns an expression back into instructions, each as far out of the loops as it can go.

use rustc_hash::FxHashMap;

use super::{ScalarEvolution, Scev, ScevKind};
use crate::algebra::{Op, Ty};
use crate::llvm::{Builder, NaturalLoopId, Type, Value};

/// Every loop must have a preheader and one latch.
pub struct Expander<'a> {
    pub evolution: ScalarEvolution<'a>,
    pub builder: Builder,
    /// The phi that starts at zero and grows by each step, and its value for the next iteration.
    induction_variables: FxHashMap<(NaturalLoopId, Scev), [Value; 2]>,
    /// What has been computed before each instruction.
    expanded: FxHashMap<(Scev, Value), Value>,
}

impl<'a> Expander<'a> {
    pub fn new(analysis: ScalarEvolution<'a>) -> Expander<'a> {
        let builder = Builder::for_function(analysis.cfg.function);
        Expander { evolution: analysis, builder, induction_variables: Default::default(), expanded: Default::default() }
    }

    /// A phi that starts at zero and grows by `step`, and its value for the next iteration.
    pub fn create_induction_variable(&mut self, loop_id: NaturalLoopId, step: Scev) -> [Value; 2] {
        if let Some(known) = self.induction_variables.get(&(loop_id, step)) {
            return *known;
        }
        let cfg = self.evolution.cfg;
        let (preheader, first) = (cfg.get_entering_blocks(loop_id)[0], cfg[loop_id].header.instructions()[0]);
        let by = self.expand_integer(step, cfg[loop_id].latches[0].terminator());
        self.builder.position_before(first);
        let phi = self.builder.build_phi(by.ty());
        self.builder.position_before(cfg[loop_id].latches[0].terminator());
        let next = self.builder.build_binary(Op::Add, phi, by);
        phi.add_incoming(preheader, by.ty().zero());
        cfg[loop_id].latches[0]
            .successors()
            .into_iter()
            .filter(|to| *to == cfg[loop_id].header)
            .for_each(|_| phi.add_incoming(cfg[loop_id].latches[0], next));
        self.induction_variables.insert((loop_id, step), [phi, next]);
        [phi, next]
    }

    pub fn get_canonical_induction_variable(&mut self, loop_id: NaturalLoopId) -> [Value; 2] {
        let one = self.evolution.arena.get_constant(1, 64);
        self.create_induction_variable(loop_id, one)
    }

    /// `scev` as an integer, for use by the instruction `instruction`, which is not a phi.
    pub fn expand_integer(&mut self, scev: Scev, instruction: Value) -> Value {
        let cfg = self.evolution.cfg;
        let left = cfg
            .iter_enclosing_loops(instruction.block().and_then(|block| cfg.get_loop_for(block)))
            .take_while(|loop_id| self.evolution.arena.is_invariant(scev, *loop_id))
            .last();
        let location = left.map_or(instruction, |outermost| cfg.get_entering_blocks(outermost)[0].terminator());
        if let Some(known) = self.expanded.get(&(scev, location)) {
            return *known;
        }
        let (kind, ty) =
            (self.evolution.arena.get_kind(scev).clone(), Ty::Int(self.evolution.arena.get_bit_width(scev)));
        let mut operands: Vec<_> =
            kind.operands().into_iter().map(|operand| self.expand_integer(operand, location)).collect();
        if let ScevKind::AddRec { step, loop_id, .. } = kind {
            // The step of a polynomial changes itself, so it needs a phi of its own.
            if self.evolution.arena.is_invariant(step, loop_id) {
                let [induction_variable, _] = self.get_canonical_induction_variable(loop_id);
                self.builder.position_before(location);
                let counter_value = if ty == Ty::I64 {
                    induction_variable
                } else {
                    self.builder.build_unary(Op::Trunc, ty, induction_variable)
                };
                operands[1] = if operands[1].as_constant() == Some(1) {
                    counter_value
                } else {
                    self.builder.build_binary(Op::Mul, counter_value, operands[1])
                };
            } else {
                operands[1] = self.create_induction_variable(loop_id, step)[0];
            }
            operands.retain(|operand| operand.as_constant() != Some(0));
        }
        let builder = &self.builder;
        builder.position_before(location);
        let value = match kind {
            ScevKind::Const(bits) => builder.get_constant(ty, bits),
            ScevKind::Unknown(number, _) => {
                builder.build_bitcast(self.evolution.get_unknown_value(number), builder.get_type(ty))
            }
            // The source may not have divided here.
            ScevKind::UDiv(..) if operands[1].as_constant().is_none_or(|divisor| divisor == 0) => builder.build_binary(
                Op::UDiv,
                operands[0],
                builder.build_binary(Op::UMax, builder.build_freeze(operands[1]), builder.get_constant(ty, 1)),
            ),
            // A trip count is the minimum over exits, of which a later one may be poison where an earlier one is taken.
            ScevKind::MinMax(..) => {
                let frozen = operands.into_iter().map(|operand| {
                    if operand.as_constant().is_some() { operand } else { builder.build_freeze(operand) }
                });
                frozen.reduce(|a, b| builder.build_binary(kind.op(), a, b)).expect("the operation has operands")
            }
            ScevKind::Trunc(_) | ScevKind::Extend { .. } => builder.build_unary(kind.op(), ty, operands[0]),
            _ => operands
                .into_iter()
                .reduce(|a, b| builder.build_binary(kind.op(), a, b))
                .expect("the operation has operands"),
        };
        self.expanded.insert((scev, location), value);
        value
    }

    /// `scev` as a value of type `ty`. A pointer is made from its base, so that it keeps its provenance.
    pub fn expand_value(&mut self, scev: Scev, ty: Type, instruction: Value) -> Option<Value> {
        if !ty.is_pointer() {
            return Some(self.expand_integer(scev, instruction));
        }
        let base = self.evolution.get_pointer_base(scev)?;
        let start = self.evolution.get_scev(base);
        let offset = self.evolution.arena.sub(scev, start);
        let offset = self.expand_integer(offset, instruction);
        self.builder.position_before(instruction);
        Some(if offset.as_constant() == Some(0) { base } else { self.builder.build_gep(base, offset) })
    }
}
