//! Values as expressions of the model, and fixed values as parameters.

use itertools::Itertools;

use super::region::find_merged_loads;
use super::{Lifter, UseContext};
use crate::algebra::{Expr, ExprKind, Factor, IndexExpr, IntPredicate, Op, Ty};
use crate::llvm::{Kind, Value};
use crate::rejection::{Reason, Result};
use crate::scev::{Scev, ScevKind};

impl Lifter<'_> {
    pub(super) fn is_fixed(&self, value: Value) -> bool {
        !self.region.defines(value) || self.region.predicates.invariants.contains_key(&value)
    }

    pub(super) fn lift_type(&mut self, value: Value, instruction: Value) -> Result<Ty> {
        value
            .ty()
            .as_scalar()
            .ok_or_else(|| self.reject_at(Reason::Unsupported("a vector, aggregate or extra-wide value"), instruction))
    }

    /// A constant, or a value from outside the region.
    fn lift_live_in(&mut self, value: Value) -> Result<Expr> {
        let ty = self.lift_type(value, value)?;
        Ok(match value.as_constant().or(value.is_undefined().then_some(0)) {
            Some(bits) => Expr::constant(ty, bits),
            None => Expr::new(ty, ExprKind::Input(self.live_ins.get_or_insert(value))),
        })
    }

    pub(super) fn lift_param(&mut self, value: Value) -> Result<IndexExpr> {
        if let Some(known) = self.params.get(&value) {
            return Ok(known.clone());
        }
        let param = match self.region.predicates.sizes.get(&value) {
            Some(start) => self.lift_row_size(value, *start)?,
            None => {
                let definition = self.lift_invariant_expr(value)?;
                let name = Some(value.get_source_name()).filter(|name| !name.is_empty());
                self.new_param(name.unwrap_or_else(|| format!("p{}", self.scop.params.len())), definition)
            }
        };
        self.params.insert(value, param.clone());
        Ok(param)
    }

    /// An invariant value in a form that the guard can evaluate.
    pub(super) fn lift_invariant_expr(&mut self, value: Value) -> Result<Expr> {
        if !self.region.defines(value) {
            return self.lift_live_in(value);
        }
        let (ty, leader) = (self.lift_type(value, value)?, self.region.predicates.invariants[&value]);
        let operand = |lifter: &mut Self, operand: Value| match operand.int_bits() {
            Some(bits) if lifter.region.defines(operand) => Ok(Expr::index(Ty::Int(bits), lifter.lift_param(operand)?)),
            _ => lifter.lift_invariant_expr(operand),
        };
        match value.kind() {
            _ if leader != value => operand(self, leader),
            Kind::Load => self.hoist_load(value, Some(value)),
            Kind::Reinterpret => operand(self, value.operand(0)),
            Kind::Address => {
                let address = self.lift_index(value, &UseContext::OUTSIDE)?;
                Ok(Expr::index(ty, address.ok_or_else(|| self.reject_at(Reason::UnknownBase, value))?))
            }
            _ => {
                let (op, operands) = value.as_pure().ok_or_else(|| self.reject_at(Reason::UnsafeHoist, value))?;
                let operands: Vec<_> =
                    operands.into_iter().map(|instruction| operand(self, instruction)).try_collect()?;
                if op.may_trap(operands.get(1).and_then(Expr::as_constant), ty) {
                    let divisor = self.new_param("divisor".into(), operands[1].clone());
                    self.guard.require(&divisor.greater_than(0));
                }
                self.lift_operation(value, op, operands, &UseContext::OUTSIDE)
            }
        }
    }

    /// Checks that the loads which an invariant phi merges all give the value that stands for it.
    pub(super) fn require_merged_loads_agree(&mut self, phi: Value) -> Result<()> {
        let (region, leader) = (self.region, self.region.predicates.invariants[&phi]);
        let outside = find_merged_loads(phi, &|value| region.defines(value))
            .unwrap_or_default()
            .into_iter()
            .filter(|load| !region.defines(*load));
        for load in outside.chain((!region.defines(leader)).then_some(leader)).unique() {
            let witness = region.iter_instructions().find(|inside| {
                inside.kind() == Kind::Load && region.predicates.invariants.get(inside) == Some(&leader)
            });
            self.require_unchanged(load, witness)?;
        }
        Ok(())
    }

    /// Checks that `load`, from before the region, still gives the same value. `witness` reloads it in the region.
    pub(super) fn require_unchanged(&mut self, load: Value, witness: Option<Value>) -> Result<()> {
        if self.hoisted.iter().any(|entry| entry.1 == load) {
            return Ok(());
        }
        let is_readable = self.region.is_readable_on_entry(load) || self.is_speculatable(load);
        if !is_readable && witness.is_none() {
            return Err(self.reject_at(Reason::UnsafeHoist, load));
        }
        let operands = [self.hoist_load(load, witness.filter(|_| !is_readable))?, self.lift_live_in(load)?];
        let is_equal =
            self.define_param("unchanged".into(), Expr::apply(Op::ICmp(IntPredicate::Eq), Ty::BOOL, operands));
        self.guard.require(&is_equal.less_than(0));
        Ok(())
    }

    pub(super) fn lift_value(&mut self, value: Value, use_context: &UseContext) -> Result<Expr> {
        if !self.region.defines(value) {
            return self.lift_live_in(value);
        }
        let current = self.evolution.get_defining_loop(value);
        let known = match self
            .cfg
            .iter_enclosing_loops(current)
            .take_while(|loop_id| !self.cfg.encloses(*loop_id, use_context.scope))
            .last()
        {
            Some(left) => self.last_values.get(&(value, left)),
            None => self.exprs.get(&value),
        };
        known.cloned().ok_or_else(|| self.reject_at(Reason::ControlFlow, value))
    }

    /// What a pure instruction or an address computes.
    pub(super) fn lift_pure_instruction(&mut self, value: Value, use_context: &UseContext) -> Result<Expr> {
        let ty = self.lift_type(value, value)?;
        match value.kind() {
            Kind::Reinterpret => self.lift_value(value.operand(0), use_context),
            Kind::Address => {
                let parts = value.get_gep_offsets(self.cfg.function);
                let (constant, scaled) = parts.ok_or_else(|| self.reject_at(Reason::UnknownBase, value))?;
                let mut sum = Expr::binary(
                    Op::Add,
                    self.lift_value(value.operand(0), use_context)?,
                    Expr::constant(ty, constant as u64),
                );
                for (index, scale) in scaled {
                    let index = self.lift_value(index, use_context)?.cast(Op::SExt, ty);
                    sum = Expr::binary(Op::Add, sum, Expr::binary(Op::Mul, index, Expr::constant(ty, scale as u64)));
                }
                Ok(sum)
            }
            _ => {
                let (op, operands) = value.as_pure().expect("the caller has checked the kind");
                let operands: Vec<_> =
                    operands.into_iter().map(|operand| self.lift_value(operand, use_context)).try_collect()?;
                Ok(match (op, operands[0].kind()) {
                    (Op::Trunc, ExprKind::Index(index)) => Expr::index(ty, index.clone()),
                    _ => self.lift_operation(value, op, operands, use_context)?,
                })
            }
        }
    }

    /// An offset in bytes, with the parts that depend on data as opaque values.
    pub(super) fn lift_offset(&mut self, scev: Scev, use_context: &UseContext) -> Result<IndexExpr> {
        if let Some(index) = self.lift_polynomial(scev, use_context)? {
            return Ok(index);
        }
        match self.evolution.arena.get_kind(scev).clone() {
            ScevKind::Add(parts) => parts
                .into_iter()
                .try_fold(IndexExpr::default(), |sum, part| Ok(sum + self.lift_offset(part, use_context)?)),
            ScevKind::Mul(parts) => parts
                .into_iter()
                .try_fold(IndexExpr::from(1), |product, part| Ok(product * self.lift_offset(part, use_context)?)),
            ScevKind::AddRec { start, step, loop_id } if self.evolution.arena.is_invariant(step, loop_id) => {
                Ok(self.lift_offset(start, use_context)?
                    + self.lift_offset(step, use_context)? * self.loop_ids[&loop_id].to_index())
            }
            _ => Ok(Factor::Value(self.expand_scev(scev, use_context)?).into()),
        }
    }

    /// Any expression of scalar evolution, operation by operation.
    pub(super) fn expand_scev(&mut self, scev: Scev, use_context: &UseContext) -> Result<Expr> {
        let (kind, ty) =
            (self.evolution.arena.get_kind(scev).clone(), Ty::Int(self.evolution.arena.get_bit_width(scev)));
        let mut operands: Vec<_> =
            kind.operands().into_iter().map(|scev| self.expand_scev(scev, use_context)).try_collect()?;
        match kind {
            ScevKind::Const(bits) => return Ok(Expr::constant(ty, bits)),
            ScevKind::Unknown(number, _) => {
                return self.lift_value(self.evolution.get_unknown_value(number), use_context);
            }
            ScevKind::Trunc(_) | ScevKind::Extend { .. } => return Ok(Expr::apply(kind.op(), ty, operands)),
            ScevKind::AddRec { step, loop_id, .. } if self.evolution.arena.is_invariant(step, loop_id) => {
                operands[1] =
                    Expr::binary(Op::Mul, operands[1].clone(), Expr::index(ty, self.loop_ids[&loop_id].to_index()));
            }
            ScevKind::AddRec { .. } => {
                return Err(Reason::Unsupported("a polynomial subscript that depends on data").into());
            }
            _ => {}
        }
        Ok(operands.into_iter().reduce(|a, b| Expr::binary(kind.op(), a, b)).expect("the operation has operands"))
    }
}
