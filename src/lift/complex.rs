//! Complex numbers, which reach the loop as pairs of floats and calls that mend their products.

use itertools::Itertools;

use super::indices::some;
use super::{Lifter, UseContext};
use crate::algebra::{Access, Expr, Op, Ty};
use crate::llvm::{Kind, Value};
use crate::model::Node;
use crate::rejection::{Reason, Result};

const UNSUPPORTED: Reason = Reason::Unsupported("a vector, aggregate or extra-wide value");

impl Lifter<'_> {
    /// A load of two floats at once, or a call that gives two.
    pub(super) fn lift_pair(&mut self, pair: Value, use_context: &UseContext, body: &mut Vec<Node>) -> Result<()> {
        let is_taken_apart = pair.users().iter().all(|user| {
            matches!(user.kind(), Kind::Part(0..2))
                && user.block().is_some_and(|block| self.region.blocks.contains(&block))
        });
        let parts = match pair.kind() {
            Kind::Load
                if is_taken_apart
                    && pair.ty().lane_count() == 2
                    && pair.ty().element_type().as_scalar() == Some(Ty::F32) =>
            {
                let first = self.lift_access(pair, pair.get_pointer_operand(), Ty::F32, use_context)?;
                let accesses = [first.clone(), Access { offset: &first.offset + Ty::F32.bytes(), ..first }];
                accesses.map(|access| self.store_temporary(Expr::load(access), &use_context.condition, body)).to_vec()
            }
            Kind::ComplexProduct if is_taken_apart => {
                let factors: Vec<_> =
                    pair.operands().into_iter().map(|value| self.lift_value(value, use_context)).try_collect()?;

                (0..2).map(|part| Expr::apply(Op::ComplexProduct(part), factors[0].ty(), factors.clone())).collect()
            }
            _ => return Err(self.reject_at(UNSUPPORTED, pair)),
        };
        self.parts.insert(pair, parts);
        Ok(())
    }

    pub(super) fn lift_complex_part(&mut self, part: Value, index: u32) -> Result<Expr> {
        let pair = part.operand(0);
        let known = self
            .parts
            .get(&pair)
            .filter(|_| {
                self.evolution
                    .get_defining_loop(pair)
                    .is_some_and(|loop_id| self.cfg.encloses(loop_id, self.evolution.get_defining_loop(part)))
            })
            .map(|parts| parts[index as usize].clone());
        known.ok_or_else(|| self.reject_at(UNSUPPORTED, part))
    }

    /// A phi of the plain formula for a part of a product and of the call that mends it, as one expression.
    pub(super) fn lift_complex_product(&mut self, phi: Value, use_context: &UseContext) -> Result<Option<Expr>> {
        let is_call =
            |value: Value| matches!(value.kind(), Kind::Part(_)) && value.operand(0).kind() == Kind::ComplexProduct;
        let (calls, others): (Vec<_>, Vec<_>) =
            self.cfg.get_incoming(phi).into_iter().partition(|entry| is_call(entry.1));
        let (&[(from, call)], Ok(plain)) = (&calls[..], others.iter().map(|entry| entry.1).all_equal_value()) else {
            return Ok(None);
        };
        let path = some!(
            self.edges.get(&(from, some!(phi.block()))).filter(|path| path.domain == use_context.condition.domain)
        );
        let around =
            use_context.condition.predicate.iter().flat_map(|test| test.flatten_chain(Op::AndThen)).collect_vec();
        let current =
            some!(path.predicate.as_ref()).flatten_chain(Op::AndThen).into_iter().filter(|test| !around.contains(test));
        let test = some!(current.reduce(|a, b| Expr::binary(Op::And, a, b)));
        let (recomputed, plain) = (self.lift_value(call, use_context)?, self.lift_value(plain, use_context)?);
        // The operands of the rare path are evaluated on the usual one too.
        let unconditional = plain.collect_loads();
        let is_safe = |expr: &Expr| {
            !expr.has_division() && expr.collect_loads().iter().all(|access| unconditional.contains(access))
        };
        Ok((is_safe(&test) && is_safe(&recomputed)).then(|| Expr::select(test, recomputed, plain)))
    }
}
