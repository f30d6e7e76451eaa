//! Bounds on the subscripts that depend on data: from the form of the value, or from a scan of it in the guard.

use itertools::Itertools;

use super::Lifter;
use super::indices::some;
use crate::algebra::{Access, ArrayId, Condition, Expr, ExprKind, Factor, IndexExpr, Op, make_low_mask};
use crate::model::{Check, Node};
use crate::rejection::Result;

/// The guard keeps scanned keys within this, so that offsets made from them cannot overflow.
const MAX_INDIRECT_INDEX: i64 = i32::MAX as i64;

pub fn compute_hull(a: (IndexExpr, IndexExpr), b: (IndexExpr, IndexExpr)) -> (IndexExpr, IndexExpr) {
    (a.0.min_with(b.0), a.1.max_with(b.1))
}

impl Lifter<'_> {
    /// Bounds on a value that depends on data, as a signed number.
    fn compute_value_range(
        &self,
        expr: &Expr,
        domain: &Condition,
        visiting: &mut Vec<ArrayId>,
    ) -> Result<Option<Vec<(IndexExpr, IndexExpr)>>> {
        let up_to = |maximum: u64| (maximum < 1 << 20).then(|| vec![(0.into(), (maximum as i64).into())]);
        Ok(match expr.kind() {
            ExprKind::Const(bits) => up_to(*bits)
                .map(|_| vec![((*bits as i64).into(), (*bits as i64).into())])
                .or((*bits == make_low_mask(expr.ty().bits())).then(|| vec![((-1).into(), (-1).into())])),
            ExprKind::Index(index) => self.solver.compute_range(index, domain)?.map(|range| vec![range]),
            _ if let Some(range) = expr.compute_upper_bound().and_then(up_to) => Some(range),
            ExprKind::Apply(Op::SExt | Op::ZExt, _, operands) if operands[0].ty().bits() < 32 => None,
            ExprKind::Apply(Op::SExt | Op::ZExt | Op::Trunc | Op::Freeze, _, operands) => {
                self.compute_value_range(&operands[0], domain, visiting)?
            }

            ExprKind::Apply(Op::Select, _, operands) => Some(
                [
                    some!(self.compute_value_range(&operands[1], domain, visiting)?),
                    some!(self.compute_value_range(&operands[2], domain, visiting)?),
                ]
                .concat(),
            ),
            ExprKind::Load(access) if visiting.contains(&access.array) => Some(Vec::new()),
            ExprKind::Load(access) if !self.scop.get_array(access.array).is_program_memory() && visiting.len() < 12 => {
                visiting.push(access.array);
                let mut ranges = Vec::new();
                for definition in Node::collect_statements(&self.scop.body)
                    .iter()
                    .filter(|statement| statement.target.array == access.array)
                {
                    ranges.extend(some!(self.compute_value_range(&definition.value, &definition.domain, visiting)?));
                }
                Some(ranges)
            }
            _ => None,
        })
    }

    /// `expr` in terms of memory that the region only reads, and reads whatever the data.
    fn resolve_temporaries(&self, expr: &Expr) -> Option<Expr> {
        let (statements, mut is_plain) = (Node::collect_statements(&self.scop.body), true);
        let resolved = expr.rewrite(&mut |inner| {
            let temporary = inner.as_load()?;
            let writers = statements.iter().filter(|statement| statement.target.array == temporary.array);
            let definition = writers.exactly_one().ok().filter(|statement| statement.predicate.is_none());
            let value =
                definition.filter(|_| self.scop.is_temporary(temporary.array)).map(|statement| &statement.value);
            let is_table = |access: &Access| {
                self.scop.get_array(access.array).is_program_memory()
                    && access.get_operands().is_empty()
                    && statements.iter().all(|statement| statement.target.array != access.array)
            };
            is_plain &= value.and_then(Expr::as_load).is_some_and(is_table);
            value.cloned()
        });
        (is_plain && !resolved.has_division()).then_some(resolved)
    }

    /// Has the guard find the least and the greatest `key` in `domain`, if each value of it serves a whole loop.
    fn add_index_range_check(&mut self, key: &Expr, domain: &Condition) -> Result<Option<(IndexExpr, IndexExpr)>> {
        let key = some!(self.resolve_temporaries(key).filter(|_| domain.is_affine()));
        let loop_ids = self.scop.loops.keys();
        let (inner_ids, others): (Vec<_>, Vec<_>) =
            loop_ids.partition(|induction_variable| key.uses(*induction_variable));
        some!(
            (others.iter().any(|induction_variable| domain.uses(*induction_variable))
                && inner_ids.iter().all(|induction_variable| domain.uses(*induction_variable)))
            .then_some(())
        );
        let mut loops = Vec::new();
        for &induction_variable in &inner_ids {
            let (first, last) = some!(self.compute_readable_range(&[(induction_variable.to_index(), domain.clone())])?);
            loops.push((induction_variable, first, last));
        }
        let grid = Condition::all_of(
            loops.iter().map(|(induction_variable, first, last)| induction_variable.to_index().between(first, last)),
        );
        some!(self.solver.implies(&grid, &self.solver.project_onto(domain, &inner_ids)?)?.then_some(()));
        some!(self.require_nonempty(domain)?.then_some(()));
        self.scanned.extend(key.collect_loads().into_iter().map(|access| access.array));
        let ends = ["least key", "greatest key"].map(|name| self.scop.add_param(name.into()));
        self.guard.add_final_check(Check::IndexRange { ends, loops, indirect_index: key });
        let [minimum, maximum] = ends.map(|end| IndexExpr::from(Factor::Param(end)));
        self.guard.require(&(minimum.at_least(-MAX_INDIRECT_INDEX) & maximum.at_most(MAX_INDIRECT_INDEX)));
        Ok(Some((minimum, maximum)))
    }

    /// The least and the greatest value of `key` in `domain`.
    pub(super) fn compute_indirect_range(
        &mut self,
        key: &Expr,
        domain: &Condition,
    ) -> Result<Option<(IndexExpr, IndexExpr)>> {
        let Some(ranges) = self.compute_value_range(key, domain, &mut Vec::new())? else {
            return self.add_index_range_check(key, domain);
        };
        let (low, high) =
            some!(ranges.into_iter().reduce(compute_hull).filter(|ends| ends.0.is_affine() && ends.1.is_affine()));
        // Within these bounds no cast on the way changes the value.
        Ok(self.require(low.at_least(0) & high.less_than(MAX_INDIRECT_INDEX))?.then_some((low, high)))
    }
}
