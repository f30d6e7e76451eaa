//! Parameters, and the conditions on them that the guard checks.

use super::Lifter;
use crate::algebra::{Condition, Expr, Factor, IndexExpr, Ty};
use crate::rejection::{Reason, Result};

/// The guard keeps every parameter and induction variable below this, so that affine bounds cannot overflow.
pub const MAGNITUDE: i64 = 1 << 48;
/// Larger constants stay out of the solver's context, where they would need slow arithmetic.
const SMALL: i64 = 1 << 24;

impl Lifter<'_> {
    /// Adds a condition on the parameters to the guard, unless it can never hold.
    pub(super) fn require(&mut self, condition: Condition) -> Result<bool> {
        if condition.is_affine() && !self.solver.is_satisfiable(&condition)? {
            return Ok(false);
        }
        let fact = condition
            .filter_conjuncts(|part| !part.any_index(&mut |index| index.constant_term().unsigned_abs() > SMALL as u64));
        let may_be_deferred = self.guard.block.is_some() && self.guard.has_deferred_load();
        let is_withheld = |part: &Condition| may_be_deferred && self.guard.depends_on_deferred_load(&self.scop, part);
        self.solver.assume(&fact.filter_conjuncts(|part| !is_withheld(part)));
        self.withheld_facts.push(fact.filter_conjuncts(is_withheld));
        self.guard.require(&condition);
        Ok(true)
    }

    pub(super) fn finish_control_flow(&mut self) {
        self.guard.block = None;
        self.solver.assume(&Condition::all_of(self.withheld_facts.drain(..)));
    }

    /// A new parameter: `value`, sign-extended.
    pub(super) fn define_param(&mut self, name: String, value: Expr) -> IndexExpr {
        let param = self.scop.add_param(name);
        self.guard.define(param, value);
        Factor::Param(param).into()
    }

    /// Makes the guard ensure `claim` throughout `domain`, if it can.
    pub(super) fn assume(&mut self, claim: &Condition, domain: &Condition) -> Result<bool> {
        for part in claim.get_conjuncts() {
            let needed = match part {
                _ if part.is_affine() => {
                    let violation = domain & !part;
                    if !self.solver.is_satisfiable(&violation)? {
                        continue;
                    }
                    let cases = self.solver.project_approximately(&violation, &|_| false)?;
                    let cases = cases
                        .get_conjuncts()
                        .iter()
                        .filter(|condition| condition.is_convex())
                        .cloned()
                        .collect::<Vec<_>>()
                        .into_iter()
                        .fold(cases.clone(), |kept, condition| {
                            if self.solver.implies(&Condition::TRUE, &condition).unwrap_or(false) {
                                kept.filter_conjuncts(|other| *other != condition)
                            } else {
                                kept
                            }
                        });
                    !cases
                }
                _ if part.is_invariant() => part.clone(),
                Condition::NonNegative(index) => match self.solver.compute_range(index, domain)? {
                    Some((low, _)) => low.at_least(0),
                    None => return Ok(false),
                },
                _ => return Ok(false),
            };
            if !self.require(needed)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Makes the guard ensure that `domain` has a point.
    pub(super) fn require_nonempty(&mut self, domain: &Condition) -> Result<bool> {
        let is_nonempty = self.solver.project(domain, &|_| false)?;
        Ok(self.solver.implies(&Condition::TRUE, &is_nonempty)? || self.require(is_nonempty)?)
    }

    pub(super) fn new_param(&mut self, name: String, value: Expr) -> IndexExpr {
        let bits = value.ty().bits();
        let param = self.define_param(name, value);
        if bits > 48 {
            self.guard.require(&param.between(-MAGNITUDE, MAGNITUDE));
        } else if bits == 1 {
            self.solver.assume(&param.between(-1, 0));
        }
        param
    }

    /// `index` with one new parameter for each product or division of parameters.
    pub(super) fn parameterize(&mut self, index: &IndexExpr) -> Result<IndexExpr> {
        let mut result = IndexExpr::default();
        for (factors, k) in index.terms() {
            let mut term = IndexExpr::from_terms([(factors.clone(), 1)]);
            if term.is_invariant() && !matches!(factors.as_slice(), [] | [Factor::Param(_)]) {
                term = self.derive_param(term)?;
            }
            result = result + term * *k;
        }
        Ok(result)
    }

    pub(super) fn derive_param(&mut self, value: IndexExpr) -> Result<IndexExpr> {
        if let Some(known) = self.derived.get(&value) {
            return Ok(known.clone());
        }
        if self.scop.params.len() > 200 {
            return Err(Reason::TooLarge("parameters").into());
        }
        self.guard.require(&value.between(-MAGNITUDE, MAGNITUDE));
        let param = self.define_param(self.scop.format_with_source_names(&value), Expr::index(Ty::I64, value.clone()));
        self.derived.insert(value, param.clone());
        Ok(param)
    }
}
