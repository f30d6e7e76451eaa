//! Integer polynomials over induction variables and parameters: subscripts, offsets and bounds.

use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::rc::Rc;

use super::{Condition, Expr, Ty};
use crate::budget::{check_expression_size, consume_budget};

/// A induction variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LoopId(pub u32);

impl LoopId {
    const PRIMED: u32 = 1 << 20;
    const RESERVED: u32 = 1 << 22;
    /// Which of the unrolled copies of a jammed loop.
    pub const COPY: LoopId = LoopId(Self::RESERVED);
    /// Which lane of a vector block.
    pub const LANE: LoopId = LoopId(Self::RESERVED + 1);
    /// Which iteration of a block that runs as a loop.
    pub const OFFSET: LoopId = LoopId(Self::RESERVED + 3);
    /// Names a quantity inside one solver query.
    pub const PROBE: LoopId = LoopId(Self::RESERVED + 2);

    /// The same induction variable in the second instance of a pair.
    pub fn primed(self) -> LoopId {
        LoopId(self.0 | Self::PRIMED)
    }
}

/// A value that is invariant while a region runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ParamId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Factor {
    Loop(LoopId),
    Param(ParamId),
    /// The position of an induction variable inside its vector block.
    LaneOf(LoopId),
    Floor(IndexExpr, i64),
    /// Two to this power.
    Power(IndexExpr),
    Min(IndexExpr, IndexExpr),
    Max(IndexExpr, IndexExpr),
    Select(Rc<Condition>, IndexExpr, IndexExpr),
    /// A 64-bit value that depends on data.
    Value(Expr),
}

impl Factor {
    /// Whether this atom, or one nested in it, satisfies `test`.
    pub fn any_factor(&self, test: &mut dyn FnMut(&Factor) -> bool) -> bool {
        test(self)
            || match self {
                Factor::Loop(_) | Factor::Param(_) => false,
                Factor::LaneOf(loop_id) => test(&Factor::Loop(*loop_id)),
                Factor::Floor(inner, _) | Factor::Power(inner) => inner.any_factor(test),
                Factor::Min(a, b) | Factor::Max(a, b) => a.any_factor(test) || b.any_factor(test),
                Factor::Select(condition, a, b) => {
                    condition.any_factor(test) || a.any_factor(test) || b.any_factor(test)
                }
                Factor::Value(expr) => expr.any_factor(test),
            }
    }

    pub fn uses(&self, loop_id: LoopId) -> bool {
        self.any_factor(&mut |factor| *factor == Factor::Loop(loop_id))
    }

    /// Whether only parameters decide the value.
    pub fn is_invariant(&self) -> bool {
        !self.any_factor(&mut |factor| matches!(factor, Factor::Loop(_) | Factor::Value(_)))
    }

    /// A piecewise atom as its condition, its value where that holds, and its value elsewhere.
    pub fn as_piecewise(&self) -> Option<(Condition, &IndexExpr, &IndexExpr)> {
        match self {
            Factor::Min(a, b) => Some((a.at_most(b), a, b)),
            Factor::Max(a, b) => Some((a.at_least(b), a, b)),
            Factor::Select(condition, a, b) => Some(((**condition).clone(), a, b)),
            _ => None,
        }
    }

    fn replace_factors(&self, with: &mut dyn FnMut(&Factor) -> Option<IndexExpr>) -> IndexExpr {
        with(self).unwrap_or_else(|| match self {
            Factor::Loop(_) | Factor::Param(_) | Factor::LaneOf(_) => self.clone().into(),
            Factor::Floor(inner, divisor) => inner.replace_factors(with).floor(*divisor),
            Factor::Power(exponent) => {
                let exponent = exponent.replace_factors(with);
                exponent
                    .as_constant()
                    .map_or_else(|| Factor::Power(exponent).into(), |known| (1 << known.clamp(0, 56)).into())
            }
            Factor::Min(a, b) => a.replace_factors(with).min_with(b.replace_factors(with)),
            Factor::Max(a, b) => a.replace_factors(with).max_with(b.replace_factors(with)),
            Factor::Select(condition, a, b) => {
                IndexExpr::select(condition.replace_factors(with), a.replace_factors(with), b.replace_factors(with))
            }
            Factor::Value(expr) => Factor::Value(expr.replace_factors(with)).into(),
        })
    }
}

/// A sorted product of atoms; the empty product is one.
pub type Monomial = Vec<Factor>;

/// A sum of distinct monomials, sorted, with non-zero coefficients. Arithmetic wraps at 64 bits.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IndexExpr(Rc<[(Monomial, i64)]>);

impl IndexExpr {
    pub fn from_terms(terms: impl IntoIterator<Item = (Monomial, i64)>) -> IndexExpr {
        let mut terms: Vec<_> = terms.into_iter().collect();
        consume_budget(1 + terms.len());
        terms.sort_by(|a, b| a.0.cmp(&b.0));
        terms.dedup_by(|later, kept| {
            let same = later.0 == kept.0;
            if same {
                kept.1 = kept.1.wrapping_add(later.1);
            }
            same
        });
        terms.retain(|term| term.1 != 0);
        IndexExpr(terms.into())
    }

    /// The expressions that it takes from data.
    pub fn collect_data_values(&self) -> Vec<Expr> {
        let mut values = Vec::new();
        self.replace_factors(&mut |factor| {
            let Factor::Value(expr) = factor else { return None };
            values.push(expr.clone());
            Some(IndexExpr::default())
        });
        values
    }

    /// A subscript that may take any value.
    pub fn unknown() -> IndexExpr {
        Factor::Value(Expr::constant(Ty::I64, 0)).into()
    }

    /// The value where each induction variable and parameter is what `sample` says, if that decides it.
    pub fn evaluate(&self, sample: &dyn Fn(&Factor) -> i64) -> Option<i64> {
        let value = |factor: &Factor| match factor {
            Factor::Loop(_) | Factor::Param(_) => Some(sample(factor)),
            Factor::Floor(inner, divisor) => Some(inner.evaluate(sample)?.div_euclid(*divisor)),
            Factor::Power(exponent) => Some(1 << exponent.evaluate(sample)?.clamp(0, 56)),
            Factor::Min(a, b) => Some(a.evaluate(sample)?.min(b.evaluate(sample)?)),
            Factor::Max(a, b) => Some(a.evaluate(sample)?.max(b.evaluate(sample)?)),
            Factor::Select(condition, a, b) => {
                if condition.evaluate(&|index| index.evaluate(sample).unwrap_or(0)) { a } else { b }.evaluate(sample)
            }
            Factor::LaneOf(_) | Factor::Value(_) => None,
        };
        self.terms().iter().try_fold(0i64, |sum, (factors, k)| {
            Some(sum.wrapping_add(
                factors.iter().try_fold(*k, |product, factor| Some(product.wrapping_mul(value(factor)?)))?,
            ))
        })
    }

    /// The change from this step of `loop_id` to the next.
    pub fn forward_difference(&self, loop_id: LoopId) -> IndexExpr {
        self.substitute(loop_id, &(loop_id.to_index() + 1)) - self
    }

    pub fn terms(&self) -> &[(Monomial, i64)] {
        &self.0
    }

    pub fn filter_terms(&self, keep: impl Fn(&[Factor]) -> bool) -> IndexExpr {
        IndexExpr(self.0.iter().filter(|term| keep(&term.0)).cloned().collect())
    }

    pub fn map_coefficients(&self, change: impl Fn(i64) -> i64) -> IndexExpr {
        IndexExpr(self.0.iter().map(|(factors, k)| (factors.clone(), change(*k))).filter(|term| term.1 != 0).collect())
    }

    pub fn constant_term(&self) -> i64 {
        self.0.first().filter(|term| term.0.is_empty()).map_or(0, |term| term.1)
    }

    pub fn without_constant(&self) -> IndexExpr {
        self.filter_terms(|factors| !factors.is_empty())
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.0.iter().all(|term| term.0.is_empty()).then(|| self.constant_term())
    }

    pub fn as_factor(&self) -> Option<&Factor> {
        match self.terms() {
            [(factors, 1)] if factors.len() == 1 => factors.first(),
            _ => None,
        }
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// The greatest common divisor of the coefficients; zero for the zero polynomial.
    pub fn coefficient_gcd(&self) -> i64 {
        self.0.iter().fold(0, |divisor, term| num_integer::gcd(divisor, term.1.max(-i64::MAX)))
    }

    pub fn any_factor(&self, test: &mut dyn FnMut(&Factor) -> bool) -> bool {
        self.0.iter().flat_map(|term| &term.0).any(|factor| factor.any_factor(test))
    }

    pub fn uses(&self, loop_id: LoopId) -> bool {
        self.any_factor(&mut |factor| *factor == Factor::Loop(loop_id))
    }

    /// What `pick` makes of the atoms at any depth, sorted and distinct.
    fn collect_factors<T: Ord>(&self, pick: impl Fn(&Factor) -> Option<T>) -> Vec<T> {
        let mut result = Vec::new();
        self.any_factor(&mut |factor| {
            result.extend(pick(factor));
            false
        });
        result.sort();
        result.dedup();
        result
    }

    pub fn collect_loop_ids(&self) -> Vec<LoopId> {
        self.collect_factors(|factor| if let Factor::Loop(loop_id) = factor { Some(*loop_id) } else { None })
    }

    pub fn collect_params(&self) -> Vec<ParamId> {
        self.collect_factors(|factor| if let Factor::Param(param) = factor { Some(*param) } else { None })
    }

    pub fn is_invariant(&self) -> bool {
        self.0.iter().flat_map(|term| &term.0).all(Factor::is_invariant)
    }

    pub fn depends_on_data(&self) -> bool {
        self.any_factor(&mut |factor| matches!(factor, Factor::Value(_)))
    }

    /// Whether Presburger arithmetic can express this exactly.
    pub fn is_affine(&self) -> bool {
        self.0.iter().all(|(factors, _)| match factors.as_slice() {
            [] | [Factor::Loop(_) | Factor::Param(_)] => true,
            [Factor::Floor(inner, _)] => inner.is_affine(),
            [Factor::Min(a, b) | Factor::Max(a, b) | Factor::Select(_, a, b)] => a.is_affine() && b.is_affine(),
            _ => false,
        })
    }

    /// The change for each step of `loop_id`, if that is the same for every step.
    pub fn get_stride(&self, loop_id: LoopId) -> Option<IndexExpr> {
        let mut terms = Vec::new();
        for (factors, k) in self.terms() {
            let (using, others): (Monomial, Monomial) =
                factors.iter().cloned().partition(|factor| factor.uses(loop_id));
            match using.as_slice() {
                [] => {}
                [Factor::Loop(_) | Factor::LaneOf(_)] => terms.push((others, *k)),
                _ => return None,
            }
        }
        Some(IndexExpr::from_terms(terms))
    }

    pub fn get_constant_stride(&self, loop_id: LoopId) -> Option<i64> {
        self.get_stride(loop_id)?.as_constant()
    }

    /// Rebuilds the polynomial, outermost atoms first, replacing those for which `with` answers.
    pub fn replace_factors(&self, with: &mut dyn FnMut(&Factor) -> Option<IndexExpr>) -> IndexExpr {
        let mut terms = Vec::new();
        for (factors, k) in self.terms() {
            let product = factors.iter().map(|factor| factor.replace_factors(with)).reduce(|a, b| a * b);
            match product {
                Some(product) => terms.extend(product.0.iter().map(|(m, c)| (m.clone(), c.wrapping_mul(*k)))),
                None => terms.push((Vec::new(), *k)),
            }
        }
        IndexExpr::from_terms(terms)
    }

    pub fn substitute(&self, loop_id: LoopId, value: &IndexExpr) -> IndexExpr {
        if self.uses(loop_id) { self.replace_factors(&mut loop_id.make_substitution(value)) } else { self.clone() }
    }

    pub fn floor(&self, divisor: i64) -> IndexExpr {
        // A polynomial sheds every multiple of the divisor, so that its neighbors differ by a plain sum.
        let is_affine = self.is_affine();
        let shed = |k: i64| if is_affine && k % divisor != 0 { 0 } else { k.div_euclid(divisor) };
        let (variable, constant) = (self.without_constant(), self.constant_term());
        let whole = variable.map_coefficients(shed) + constant.div_euclid(divisor);
        let rest = variable.map_coefficients(|k| k - shed(k) * divisor);
        if rest.is_zero() {
            return whole;
        }
        let common = num_integer::gcd(rest.coefficient_gcd(), divisor);
        let rest = rest.map_coefficients(|k| k / common) + constant.rem_euclid(divisor) / common;
        whole + IndexExpr::from(Factor::Floor(rest, divisor / common))
    }

    pub fn ceil(&self, divisor: i64) -> IndexExpr {
        (self + (divisor - 1)).floor(divisor)
    }

    pub fn min_with(self, other: IndexExpr) -> IndexExpr {
        match (&self - &other).as_constant() {
            Some(difference) => {
                if difference <= 0 {
                    self
                } else {
                    other
                }
            }
            None => Factor::Min(self, other).into(),
        }
    }

    pub fn max_with(self, other: IndexExpr) -> IndexExpr {
        match (&self - &other).as_constant() {
            Some(difference) => {
                if difference >= 0 {
                    self
                } else {
                    other
                }
            }
            None => Factor::Max(self, other).into(),
        }
    }

    pub fn select(condition: Condition, then: IndexExpr, otherwise: IndexExpr) -> IndexExpr {
        if condition.is_true() || then == otherwise {
            then
        } else if condition.is_false() {
            otherwise
        } else {
            Factor::Select(Rc::new(condition), then, otherwise).into()
        }
    }

    pub fn at_least(&self, other: impl Into<IndexExpr>) -> Condition {
        Condition::non_negative(self - other.into())
    }

    pub fn at_most(&self, other: impl Into<IndexExpr>) -> Condition {
        Condition::non_negative(other.into() - self)
    }

    pub fn greater_than(&self, other: impl Into<IndexExpr>) -> Condition {
        self.at_least(other.into() + 1)
    }

    pub fn less_than(&self, other: impl Into<IndexExpr>) -> Condition {
        self.at_most(other.into() - 1)
    }

    pub fn equals(&self, other: impl Into<IndexExpr>) -> Condition {
        Condition::zero(self - other.into())
    }

    pub fn between(&self, low: impl Into<IndexExpr>, high: impl Into<IndexExpr>) -> Condition {
        let (low, high) = (low.into(), high.into());
        if low == high { self.equals(low) } else { self.at_least(low) & self.at_most(high) }
    }
}

impl LoopId {
    pub fn to_index(self) -> IndexExpr {
        Factor::Loop(self).into()
    }

    /// A replacement of this induction variable, for `replace` and its kin.
    pub fn make_substitution(self, value: &IndexExpr) -> impl FnMut(&Factor) -> Option<IndexExpr> {
        move |factor| (*factor == Factor::Loop(self)).then(|| value.clone())
    }

    /// A replacement that primes each of `loop_ids`.
    pub fn make_primed_substitution(loop_ids: &[LoopId]) -> impl FnMut(&Factor) -> Option<IndexExpr> {
        move |factor| match factor {
            Factor::Loop(loop_id) if loop_ids.contains(loop_id) => Some(loop_id.primed().to_index()),
            _ => None,
        }
    }
}

impl From<i64> for IndexExpr {
    fn from(constant: i64) -> IndexExpr {
        IndexExpr::from_terms([(Vec::new(), constant)])
    }
}

impl From<Factor> for IndexExpr {
    fn from(factor: Factor) -> IndexExpr {
        IndexExpr(Rc::new([(vec![factor], 1)]))
    }
}

impl From<LoopId> for IndexExpr {
    fn from(loop_id: LoopId) -> IndexExpr {
        loop_id.to_index()
    }
}

impl From<&IndexExpr> for IndexExpr {
    fn from(index: &IndexExpr) -> IndexExpr {
        index.clone()
    }
}

fn add_polynomials(a: &IndexExpr, b: &IndexExpr) -> IndexExpr {
    IndexExpr::from_terms(a.0.iter().chain(b.0.iter()).cloned())
}

fn subtract_polynomials(a: &IndexExpr, b: &IndexExpr) -> IndexExpr {
    IndexExpr::from_terms(a.0.iter().cloned().chain(b.0.iter().map(|(factors, k)| (factors.clone(), k.wrapping_neg()))))
}

fn multiply_polynomials(a: &IndexExpr, b: &IndexExpr) -> IndexExpr {
    check_expression_size(a.0.len() * b.0.len());
    IndexExpr::from_terms(a.0.iter().flat_map(|(left, j)| {
        b.0.iter().map(move |(right, k)| {
            let mut factors = [left.as_slice(), right].concat();
            factors.sort();
            (factors, j.wrapping_mul(*k))
        })
    }))
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident $function:ident),*) => {$(
        impl<T: Into<IndexExpr>> $operator<T> for IndexExpr {
            type Output = IndexExpr;
            fn $method(self, other: T) -> IndexExpr {
                $function(&self, &other.into())
            }
        }
        impl<T: Into<IndexExpr>> $operator<T> for &IndexExpr {
            type Output = IndexExpr;
            fn $method(self, other: T) -> IndexExpr {
                $function(self, &other.into())
            }
        }
    )*};
}
arithmetic!(Add add add_polynomials, Sub sub subtract_polynomials, Mul mul multiply_polynomials);

impl Neg for IndexExpr {
    type Output = IndexExpr;
    fn neg(self) -> IndexExpr {
        self.map_coefficients(i64::wrapping_neg)
    }
}

impl fmt::Display for LoopId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            _ if *self == LoopId::COPY => write!(f, "copy"),
            _ if *self == LoopId::LANE => write!(f, "lane"),
            _ if *self == LoopId::OFFSET => write!(f, "offset"),
            n if n >= LoopId::RESERVED => write!(f, "probe"),
            n if n >= LoopId::PRIMED => write!(f, "o{}", n - LoopId::PRIMED),
            n => write!(f, "i{n}"),
        }
    }
}

/// Affine atoms print in isl's notation.
impl fmt::Display for Factor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Factor::Loop(loop_id) => write!(f, "{loop_id}"),
            Factor::Param(param) => write!(f, "p{}", param.0),
            Factor::LaneOf(loop_id) => write!(f, "lane({loop_id})"),
            Factor::Floor(inner, divisor) => write!(f, "floor(({inner})/{divisor})"),
            Factor::Power(exponent) => write!(f, "2^({exponent})"),
            Factor::Min(a, b) => write!(f, "min({a}, {b})"),
            Factor::Max(a, b) => write!(f, "max({a}, {b})"),
            Factor::Select(condition, a, b) => write!(f, "({condition} ? {a} : {b})"),
            Factor::Value(expr) => write!(f, "{expr}"),
        }
    }
}

impl fmt::Display for IndexExpr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_zero() {
            return write!(f, "0");
        }
        let (constant, variable): (Vec<_>, Vec<_>) = self.0.iter().partition(|term| term.0.is_empty());
        for (position, (monomial, k)) in variable.into_iter().chain(constant).enumerate() {
            let sign = [["", "-"], [" + ", " - "]][usize::from(position > 0)][usize::from(*k < 0)];
            let factor = (k.unsigned_abs() != 1 || monomial.is_empty()).then(|| k.unsigned_abs().to_string());
            let factors: Vec<_> = factor.into_iter().chain(monomial.iter().map(Factor::to_string)).collect();
            write!(f, "{sign}{}", factors.join("*"))?;
        }
        Ok(())
    }
}
