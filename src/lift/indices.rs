//! Integers as polynomials over induction variables and parameters, and tests as conditions on them.
//!
//! The polynomial of a value is only congruent to it, modulo two to the power of its width. An
//! extension or a comparison needs the value itself, so there the guard keeps the polynomial in range.

use super::assume::MAGNITUDE;
use super::{Lifter, UseContext};
use crate::algebra::{Condition, Expr, Factor, IndexExpr, IntPredicate, Op, Ty, make_low_mask, sign_extend};
use crate::llvm::{Kind, Value};
use crate::rejection::Result;
use crate::scev::{MinMaxKind, Scev, ScevKind};

const MAX_DEPTH: u32 = 24;
const MAX_TERMS: usize = 40;

/// `?` for the `Option` inside an `Outcome`.
macro_rules! some {
    ($attempt:expr) => {
        match $attempt {
            Some(value) => value,
            None => return Ok(None),
        }
    };
}
pub(super) use some;

fn is_moderate(index: &IndexExpr) -> bool {
    index.terms().iter().all(|(factors, k)| k.unsigned_abs() < if factors.is_empty() { 1 << 56 } else { 1 << 32 })
}

impl Lifter<'_> {
    pub(super) fn lift_index(&mut self, value: Value, use_context: &UseContext) -> Result<Option<IndexExpr>> {
        some!(value.int_bits());
        let scev = self.evolution.get_scev_at_scope(value, use_context.scope);
        self.lift_polynomial(scev, use_context)
    }

    pub(super) fn lift_polynomial(&mut self, scev: Scev, use_context: &UseContext) -> Result<Option<IndexExpr>> {
        if self.depth > MAX_DEPTH {
            return Ok(None);
        }
        self.depth += 1;
        let index = self.convert_scev(scev, use_context);
        self.depth -= 1;
        Ok(index?.filter(|index| index.terms().len() <= MAX_TERMS))
    }

    /// Whether the value depends on what the region loads or on a variable, as far as is quick to see.
    pub(super) fn depends_on_data(&self, scev: Scev) -> bool {
        let arena = &self.evolution.arena;
        arena.any_subexpression(scev, &mut |scev| match arena.get_kind(scev) {
            ScevKind::Unknown(number, Some(_)) => {
                let value = self.evolution.get_unknown_value(*number);
                !matches!(value.kind(), Kind::Pure(_) | Kind::Phi) || self.evolution.match_header_phi(value).is_some()
            }
            _ => false,
        })
    }

    fn convert_scev(&mut self, scev: Scev, use_context: &UseContext) -> Result<Option<IndexExpr>> {
        if self.depends_on_data(scev) {
            return Ok(None);
        }
        let kind = self.evolution.arena.get_kind(scev).clone();
        Ok(Some(match kind {
            ScevKind::Const(value) => sign_extend(value, self.evolution.arena.get_bit_width(scev)).into(),
            ScevKind::Unknown(number, None) => self.lift_param(self.evolution.get_unknown_value(number))?,
            ScevKind::Unknown(number, Some(_)) => {
                some!(self.lift_piecewise(self.evolution.get_unknown_value(number), use_context)?)
            }
            ScevKind::Add(ref parts) | ScevKind::Mul(ref parts) => {
                let mut indices = Vec::new();
                for part in parts {
                    match self.lift_polynomial(*part, use_context)? {
                        Some(index) => indices.push(index),
                        None if matches!(kind, ScevKind::Mul(_)) => {
                            return self.lift_rounded_multiple(parts, use_context);
                        }
                        None => return Ok(None),
                    }
                }
                some!(indices.into_iter().reduce(|a, b| if matches!(kind, ScevKind::Add(_)) { a + b } else { a * b }))
            }
            ScevKind::Trunc(scev) => some!(self.lift_polynomial(scev, use_context)?),
            ScevKind::Extend { signed, operand: scev } => some!(self.lift_exact_value(scev, signed, use_context)?),
            ScevKind::UDiv(a, b) => {
                match self.evolution.arena.as_signed(b).filter(|divisor| (1..MAGNITUDE).contains(divisor)) {
                    Some(divisor) => {
                        let quotient = some!(self.lift_exact_value(a, false, use_context)?).floor(divisor);
                        self.parameterize_divisions(&quotient)?
                    }
                    None => some!(self.lift_invariant_quotient(a, b, use_context)?),
                }
            }
            ScevKind::MinMax(kind, parts) => some!(self.lift_min_max(kind, &parts, use_context)?),
            ScevKind::AddRec { start, step, loop_id } => {
                let induction_variable = some!(self.loop_ids.get(&loop_id)).to_index();
                let (linear, quadratic) = some!(self.evolution.arena.as_rec(step, loop_id));
                some!(self.evolution.arena.is_invariant(quadratic, loop_id).then_some(()));
                let [start, linear, quadratic] =
                    [start, linear, quadratic].map(|part| self.lift_polynomial(part, use_context));
                let (linear, quadratic, pairs) =
                    (some!(linear?), some!(quadratic?), &induction_variable * (&induction_variable - 1));
                let bend = if quadratic.coefficient_gcd() % 2 == 0 {
                    quadratic.floor(2) * pairs
                } else {
                    quadratic * pairs.floor(2)
                };
                some!(start?) + linear * induction_variable + bend
            }
        }))
    }

    fn parameterize_divisions(&mut self, index: &IndexExpr) -> Result<IndexExpr> {
        let divisions = index.filter_terms(|factors| matches!(factors, [Factor::Floor(..)]));
        Ok(index - &divisions + self.parameterize(&divisions)?)
    }

    /// The multiple of `size` to take from `whole` to wrap it round, if that is at most twice `size`.
    fn compute_wrap_correction(
        &mut self,
        whole: &IndexExpr,
        size: &IndexExpr,
        use_context: &UseContext,
    ) -> Result<Option<IndexExpr>> {
        let (is_large, fits) = (size.at_least(8), whole.between(0, size * 3 - 1));
        some!((whole.is_affine() && size.is_affine() && size.is_invariant()).then_some(()));
        some!(
            (self.solver.implies(&(&use_context.condition.domain & &is_large), &fits)? && self.require(is_large)?)
                .then_some(())
        );
        let turns = IndexExpr::select(
            whole.at_least(size),
            IndexExpr::select(whole.at_least(size * 2), size * 2, size.clone()),
            0.into(),
        );
        self.solver.simplify_in_context(&turns, &use_context.condition.domain).map(Some)
    }

    /// `(a / b) * b` times a constant, as an unsigned remainder has it.
    fn lift_rounded_multiple(&mut self, factors: &[Scev], use_context: &UseContext) -> Result<Option<IndexExpr>> {
        let arena = &self.evolution.arena;
        let (constants, others): (Vec<Scev>, Vec<Scev>) =
            factors.iter().partition(|factor| arena.as_signed(**factor).is_some());
        let scale = constants.first().and_then(|factor| arena.as_signed(*factor)).unwrap_or(1);
        let quotient = |factor: &Scev| {
            if let ScevKind::UDiv(a, b) = arena.get_kind(*factor) {
                others.contains(b).then_some((*a, *b))
            } else {
                None
            }
        };
        let (whole, size) = some!(others.iter().find_map(quotient).filter(|_| others.len() == 2));
        let (whole, size) = (
            some!(self.lift_exact_value(whole, false, use_context)?),
            some!(self.lift_exact_value(size, false, use_context)?),
        );
        Ok(self.compute_wrap_correction(&whole, &size, use_context)?.map(|turns| turns * scale))
    }

    fn lift_invariant_quotient(&mut self, a: Scev, b: Scev, use_context: &UseContext) -> Result<Option<IndexExpr>> {
        let (a, b) = (
            some!(self.lift_exact_value(a, false, use_context)?),
            some!(self.lift_exact_value(b, false, use_context)?),
        );
        if !a.is_invariant() || !b.is_invariant() || !self.require(b.greater_than(0))? {
            return Ok(None);
        }
        let quotient = Expr::binary(Op::UDiv, Expr::index(Ty::I64, a), Expr::index(Ty::I64, b));
        self.derive_param(Factor::Value(quotient).into()).map(Some)
    }

    fn lift_min_max(
        &mut self,
        kind: MinMaxKind,
        parts: &[Scev],
        use_context: &UseContext,
    ) -> Result<Option<IndexExpr>> {
        let mut indices = Vec::new();
        for part in parts {
            let index = some!(self.lift_exact_value(*part, kind.signed, use_context)?);
            indices.push(self.parameterize(&index)?);
        }
        // LLVM writes a trip count as `max(n, 1)`, and the sizes that matter are larger.
        if let [lower_bound, size] = indices.as_slice()
            && kind.is_max
            && size.is_invariant()
            && lower_bound.as_constant().is_some_and(|minimum| (0..=3).contains(&minimum))
            && size.terms().iter().all(|term| term.0.is_empty() || term.1 > 0)
            && self.require(size.at_least(lower_bound))?
        {
            return Ok(Some(size.clone()));
        }
        let index =
            some!(indices.into_iter().reduce(if kind.is_max { IndexExpr::max_with } else { IndexExpr::min_with }));
        self.solver.simplify_in_context(&index, &use_context.condition.domain).map(Some)
    }

    /// The value itself, read as signed or unsigned.
    pub(super) fn lift_exact_value(
        &mut self,
        scev: Scev,
        signed: bool,
        use_context: &UseContext,
    ) -> Result<Option<IndexExpr>> {
        let bits = self.evolution.arena.get_bit_width(scev);
        let is_param = matches!(self.evolution.arena.get_kind(scev), ScevKind::Unknown(_, None));
        let index = some!(self.lift_polynomial(scev, use_context)?);
        if signed && is_param { Ok(Some(index)) } else { self.require_in_range(index, bits, signed, use_context) }
    }

    fn require_in_range(
        &mut self,
        index: IndexExpr,
        bits: u32,
        signed: bool,
        use_context: &UseContext,
    ) -> Result<Option<IndexExpr>> {
        if let Some(constant) = index.as_constant() {
            let value = if signed {
                sign_extend(constant as u64, bits)
            } else {
                (constant as u64 & make_low_mask(bits)) as i64
            };
            return Ok((value.unsigned_abs() < 1 << 56).then(|| value.into()));
        }
        some!(is_moderate(&index).then_some(()));
        let maximum =
            make_low_mask(bits.min(56) - u32::from(signed && bits > 1)) as i64 * i64::from(bits > 1 || !signed);
        let minimum = if signed { -maximum - 1 } else { 0 };
        let cannot_overflow =
            bits >= 60 && index.is_affine() && index.terms().iter().all(|term| term.1.abs() <= 32 || term.0.is_empty());
        let claim = match cannot_overflow {
            true if signed => Condition::TRUE,
            true => index.at_least(0),
            false => index.between(minimum, maximum),
        };
        let domain = &use_context.condition.domain;
        if bits < 16 || (bits == 16 && index.is_invariant()) {
            if index.is_affine() && self.solver.implies(domain, &claim)? {
                return Ok(Some(index));
            }
            some!(index.is_affine().then_some(()));
            let wrapped = &index - (&index - minimum).floor(1 << bits) * (1i64 << bits);
            return if wrapped.is_invariant() { self.derive_param(wrapped).map(Some) } else { Ok(Some(wrapped)) };
        }
        Ok(self.assume(&claim, domain)?.then_some(index))
    }

    /// The operations that scalar evolution leaves alone but that affine pieces can express.
    fn lift_piecewise(&mut self, value: Value, use_context: &UseContext) -> Result<Option<IndexExpr>> {
        if !self.cfg.encloses(some!(self.evolution.get_defining_loop(value)), use_context.scope) {
            return Ok(None);
        }
        if value.is_phi() {
            let block = some!(value.block());
            let mut result: Option<IndexExpr> = None;
            for (from, incoming) in self.cfg.get_incoming(value) {
                let path = some!(
                    self.edges.get(&(from, block)).filter(|path| path.predicate == self.blocks[&block].predicate)
                )
                .clone();
                let test = self.solver.gist(&path.domain, &self.blocks[&block].domain)?;
                let arm = some!(
                    self.lift_index(incoming, &UseContext { scope: self.cfg.get_loop_for(block), condition: path })?
                );
                result = Some(result.map_or(arm.clone(), |otherwise| IndexExpr::select(test, arm, otherwise)));
            }
            return self.solver.simplify_in_context(&some!(result), &use_context.condition.domain).map(Some);
        }
        let (op, operands) = some!(value.as_pure());
        let bits = some!(value.int_bits());
        if bits == 1 {
            return Ok(self
                .lift_condition(value, use_context)?
                .map(|test| IndexExpr::select(test, (-1).into(), 0.into())));
        }
        let constant = operands.get(1).and_then(|right| right.as_constant()).map(|right| sign_extend(right, bits));
        let mut signed_operand = || {
            let scev = self.evolution.get_scev_at_scope(operands[0], use_context.scope);
            self.lift_exact_value(scev, true, use_context)
        };
        let index = match (op, constant) {
            (Op::AShr, Some(shift @ 0..32)) => some!(signed_operand()?).floor(1 << shift),
            (Op::Abs, _) => {
                let inner = some!(signed_operand()?);
                inner.clone().max_with(-inner)
            }
            (Op::SDiv | Op::SRem, Some(divisor @ 1..MAGNITUDE)) => {
                let whole = some!(signed_operand()?);
                some!(whole.is_affine().then_some(()));
                let quotient = IndexExpr::select(whole.at_least(0), whole.floor(divisor), whole.ceil(divisor));
                if op == Op::SDiv { quotient } else { whole - quotient * divisor }
            }
            (Op::SRem, None) => {
                let (whole, size) =
                    (some!(signed_operand()?), self.evolution.get_scev_at_scope(operands[1], use_context.scope));
                let size = some!(self.lift_exact_value(size, true, use_context)?);
                &whole - some!(self.compute_wrap_correction(&whole, &size, use_context)?)
            }
            (Op::Select, _) => {
                let test = some!(self.lift_condition(operands[0], use_context)?);
                let mut arm = |value: Value, test: Condition| {
                    let mut site = use_context.clone();
                    site.condition.domain = site.condition.domain & test;
                    self.lift_index(value, &site)
                };
                let (then, otherwise) = (some!(arm(operands[1], test.clone())?), some!(arm(operands[2], !&test)?));
                IndexExpr::select(test, then, otherwise)
            }
            _ => return Ok(None),
        };
        self.solver.simplify_in_context(&index, &use_context.condition.domain).map(Some)
    }

    /// A test as an affine condition.
    pub(super) fn lift_condition(&mut self, test: Value, use_context: &UseContext) -> Result<Option<Condition>> {
        Ok(self.lift_polynomial_condition(test, use_context)?.filter(Condition::is_affine))
    }

    pub(super) fn lift_polynomial_condition(
        &mut self,
        test: Value,
        use_context: &UseContext,
    ) -> Result<Option<Condition>> {
        if let Some(constant) = test.as_constant() {
            return Ok(Some((constant != 0).into()));
        }
        if self.depth > MAX_DEPTH {
            return Ok(None);
        }
        self.depth += 3;
        let condition = self.lift_logical_op(test, use_context);
        self.depth -= 3;
        match condition? {
            None if self.is_fixed(test) => Ok(Some(self.lift_param(test)?.less_than(0))),
            condition => Ok(condition),
        }
    }

    fn lift_logical_op(&mut self, test: Value, use_context: &UseContext) -> Result<Option<Condition>> {
        some!(
            self.evolution
                .get_defining_loop(test)
                .is_none_or(|loop_id| self.cfg.encloses(loop_id, use_context.scope))
                .then_some(())
        );
        let (op, operands) = some!(test.as_pure());
        if let Op::ICmp(predicate) = op {
            return self.lift_comparison(predicate, operands[0], operands[1], use_context);
        }
        if op == Op::Trunc {
            let index = some!(
                self.lift_index(operands[0], use_context)?.filter(|index| !index.is_invariant() && is_moderate(index))
            );
            return Ok(Some((&index - index.floor(2) * 2).greater_than(0)));
        }
        let mut parts = Vec::new();
        for operand in operands {
            some!((operand.int_bits() == Some(1)).then_some(()));
            parts.push(some!(self.lift_polynomial_condition(operand, use_context)?));
        }
        Ok(match (op, parts.as_slice()) {
            (Op::Freeze, [a]) if self.region.defines(test) => Some(a.clone()),
            (Op::And, [a, b]) => Some(a & b),
            (Op::Or, [a, b]) => Some(a | b),
            (Op::Select, [a, b, c]) if c.is_false() => Some(a & b),
            (Op::Select, [a, b, c]) if b.is_true() => Some(a | c),
            (Op::Select, [a, b, c]) => Some((a & b) | (!a & c)),
            (Op::Xor, [a, b]) => Some((a & !b) | (!a & b)),
            _ => None,
        })
    }

    pub(super) fn lift_comparison(
        &mut self,
        predicate: IntPredicate,
        left: Value,
        right: Value,
        use_context: &UseContext,
    ) -> Result<Option<Condition>> {
        let bits = some!(left.int_bits());
        let (a, b) = (
            self.evolution.get_scev_at_scope(left, use_context.scope),
            self.evolution.get_scev_at_scope(right, use_context.scope),
        );
        // The two ends of a row are both loaded, but their distance is known.
        let difference = self.evolution.arena.sub(a, b);
        let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
        if !is_equality && (self.depends_on_data(a) || self.depends_on_data(b)) {
            return Ok(None);
        }
        let (signed, or_equal, a, b) = match predicate {
            IntPredicate::Less { signed, or_equal } => (signed, or_equal, a, b),
            IntPredicate::Greater { signed, or_equal } => (signed, or_equal, b, a),
            IntPredicate::Eq | IntPredicate::Ne => {
                let difference = some!(self.lift_polynomial(difference, use_context)?);
                let difference = self.parameterize(&difference)?;
                let equal = some!(self.require_in_range(difference, bits, true, use_context)?).equals(0);
                return Ok(Some(if predicate == IntPredicate::Eq { equal } else { !equal }));
            }
        };
        // Narrow values are read as the test reads them. Wide ones are read as signed, because LLVM
        // writes `0 <= i && i < n` as one unsigned test.
        let as_signed = signed || bits > 16;
        let (a, b) = (
            some!(self.lift_exact_value(a, as_signed, use_context)?),
            some!(self.lift_exact_value(b, as_signed, use_context)?),
        );
        let distance = self.parameterize(&(&b - &a))?;
        let ordered = distance.at_least(i64::from(!or_equal));
        if signed == as_signed {
            return Ok(Some(ordered));
        }
        let mut is_natural = |index: IndexExpr| -> Result<Condition> {
            let natural = self.parameterize(&index)?.at_least(0);
            let known = if index.is_invariant() || !natural.is_affine() {
                self.assume(&natural, &use_context.condition.domain)?
            } else {
                self.solver.implies(&use_context.condition.domain, &natural)?
            };
            Ok(if known { Condition::TRUE } else { natural })
        };
        let (a, b) = (is_natural(a)?, is_natural(b)?);
        Ok(Some(if b.is_true() { a & ordered } else { (&a & !&b) | (ordered & (a | !b)) }))
    }
}
