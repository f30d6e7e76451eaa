//! Decides comparisons from trip counts and from the branches that lead to them.
//!
//! Each width's `2^(bits-1)` is a parameter too, which keeps the solver's numbers small.

use indexmap::IndexSet;

use crate::algebra::{Condition, Factor, IndexExpr, IntPredicate, LoopId, Op, ParamId};
use crate::budget::{NEST_BUDGET, run_with_budget};
use crate::llvm::{Block, Value};
use crate::presburger::Solver;
use crate::rejection::Result;
use crate::scev::{ScalarEvolution, Scev, ScevKind};

/// Larger constants are opaque, and the limit of a type of 32 bits or more is at least 64 times this.
const SMALL: i64 = 1 << 24;
const MAX_FACTS: usize = 6;

struct Prover<'a, 'b> {
    evolution: &'a mut ScalarEvolution<'b>,
    solver: Solver,
    known: Condition,
    opaque: IndexSet<Scev>,
}

fn get_modulus(bits: u32) -> IndexExpr {
    if bits < 32 { (1i64 << (bits - 1)).into() } else { Factor::Param(ParamId(bits)).into() }
}

impl Prover<'_, '_> {
    fn build_range_condition(&mut self, index: &IndexExpr, bits: u32) -> Condition {
        self.known = &self.known
            & get_modulus(bits).at_least(if bits < 32 { 0 } else { SMALL * 64 })
            & (get_modulus(32) * 4).at_most(get_modulus(64));
        index.between(-get_modulus(bits), get_modulus(bits) - 1)
    }

    /// An index congruent to `scev`.
    fn convert_modular(&mut self, scev: Scev) -> Result<IndexExpr> {
        let (arena, bits) = (&self.evolution.arena, self.evolution.arena.get_bit_width(scev));
        let small = |operand: Scev| arena.as_signed(operand).filter(|value| (-SMALL..SMALL).contains(value));
        Ok(match arena.get_kind(scev).clone() {
            _ if let Some(constant) = small(scev) => constant.into(),
            ScevKind::Add(parts) => parts
                .into_iter()
                .try_fold(IndexExpr::default(), |sum, part| Result::Ok(sum + self.convert_modular(part)?))?,
            ScevKind::Mul(parts) if let (2, Some(factor @ -64..64)) = (parts.len(), small(parts[0])) => {
                self.convert_modular(parts[1])? * factor
            }
            ScevKind::Trunc(operand) => self.convert_modular(operand)?,
            ScevKind::Extend { signed, operand } => self.convert_exact(operand, signed)?,
            ScevKind::UDiv(a, b) if let Some(divisor @ 1..) = small(b) => self.convert_exact(a, false)?.floor(divisor),
            ScevKind::MinMax(kind, parts) => {
                let parts: Vec<_> =
                    parts.into_iter().map(|part| self.convert_exact(part, kind.signed)).collect::<Result<_>>()?;
                parts
                    .into_iter()
                    .reduce(if kind.is_max { IndexExpr::max_with } else { IndexExpr::min_with })
                    .unwrap_or_default()
            }
            ScevKind::AddRec { start, step, loop_id } if let Some(step @ -64..64) = small(step) => {
                let induction_variable = LoopId(loop_id.0 as u32).to_index();
                self.known = &self.known & induction_variable.at_least(0);
                for count in self.evolution.compute_exit_counts(loop_id).into_iter().flatten() {
                    let last = self.convert_exact(count, false)?;
                    self.known = &self.known & induction_variable.at_most(last);
                }
                self.convert_modular(start)? + induction_variable * step
            }
            _ => self.add_unknown(scev, bits),
        })
    }

    fn add_unknown(&mut self, scev: Scev, bits: u32) -> IndexExpr {
        let value = IndexExpr::from(Factor::Param(ParamId(100 + self.opaque.insert_full(scev).0 as u32)));
        let fits = self.build_range_condition(&value, bits);
        self.known = &self.known & fits;
        value
    }

    fn convert_exact(&mut self, scev: Scev, signed: bool) -> Result<IndexExpr> {
        let bits = self.evolution.arena.get_bit_width(scev);
        let value = self.convert_modular(scev)?;
        let fits = self.build_range_condition(&(&value - if signed { 0.into() } else { get_modulus(bits) }), bits);
        if self.solver.implies(&self.known, &fits)? {
            return Ok(value);
        }
        let fits = self.build_range_condition(&value, bits);
        let value = if self.solver.implies(&self.known, &fits)? { value } else { self.add_unknown(scev, bits) };
        Ok(if signed {
            value
        } else {
            IndexExpr::select(value.at_least(0), value.clone(), value + get_modulus(bits) * 2)
        })
    }

    fn convert_comparison(&mut self, test: Value, block: Block) -> Result<Option<Condition>> {
        let Some((Op::ICmp(predicate), operands)) = test.as_pure().filter(|pure| pure.1[0].int_bits().is_some()) else {
            return Ok(None);
        };
        let scope = self.evolution.cfg.get_loop_for(block);
        let signed = !matches!(
            predicate,
            IntPredicate::Less { signed: false, .. } | IntPredicate::Greater { signed: false, .. }
        );
        let [a, b] = [0, 1].map(|side| self.evolution.get_scev_at_scope(operands[side], scope));
        let (a, b) = (self.convert_exact(a, signed)?, self.convert_exact(b, signed)?);
        Ok(Some(match predicate {
            IntPredicate::Eq => a.equals(b),
            IntPredicate::Ne => !a.equals(b),
            IntPredicate::Less { or_equal, .. } => a.less_than(b + i64::from(or_equal)),
            IntPredicate::Greater { or_equal, .. } => a.greater_than(b - i64::from(or_equal)),
        }))
    }
}

/// The value that `test` always has, if it can be proved within the budget.
pub fn evaluate_comparison(analysis: &mut ScalarEvolution, test: Value) -> Result<Option<bool>> {
    run_with_budget(NEST_BUDGET / 32, || prove_comparison(analysis, test))
}

fn prove_comparison(analysis: &mut ScalarEvolution, test: Value) -> Result<Option<bool>> {
    let (cfg, block) = (analysis.cfg, test.block().expect("a test is an instruction"));
    let mut prover =
        Prover { evolution: analysis, solver: Solver::new()?, known: Condition::TRUE, opaque: IndexSet::new() };
    for (fact, holds) in cfg.iter_dominating_conditions(block).take(MAX_FACTS).collect::<Vec<_>>().into_iter().rev() {
        if let Some(condition) = prover.convert_comparison(fact, block)? {
            prover.known = &prover.known & if holds { condition } else { !condition };
        }
    }
    let Some(condition) = prover.convert_comparison(test, block)? else { return Ok(None) };
    let always = |other_condition: &Condition| prover.solver.implies(&prover.known, other_condition);
    Ok(if always(&condition)? { Some(true) } else { always(&!condition)?.then_some(false) })
}
