//! Conditions on indices: iteration domains, dependence relations and guards.

use std::fmt;
use std::ops::{BitAnd, BitOr, Not};

use itertools::Itertools;

use super::{Factor, IndexExpr, LoopId};
use crate::budget::consume_budget;

/// Always in negation normal form, flattened, and with constant parts folded.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Condition {
    NonNegative(IndexExpr),
    Zero(IndexExpr),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    pub const TRUE: Condition = Condition::All(Vec::new());
    pub const FALSE: Condition = Condition::Any(Vec::new());

    pub fn non_negative(index: IndexExpr) -> Condition {
        match index.without_constant().coefficient_gcd() {
            0 => (index.constant_term() >= 0).into(),
            1 => Condition::NonNegative(index),
            common => Condition::NonNegative(index.floor(common)),
        }
    }

    pub fn zero(index: IndexExpr) -> Condition {
        match index.without_constant().coefficient_gcd() {
            0 => index.is_zero().into(),
            common if index.constant_term() % common != 0 => Condition::FALSE,
            common => {
                let sign = index.terms().last().map_or(1, |term| term.1.signum());
                Condition::Zero(index.map_coefficients(|k| (k / common).wrapping_mul(sign)))
            }
        }
    }

    pub fn all_of(parts: impl IntoIterator<Item = Condition>) -> Condition {
        let parts =
            parts.into_iter().flat_map(|part| if let Condition::All(inner) = part { inner } else { vec![part] });
        Self::join_parts(parts, Condition::FALSE, Condition::All)
    }

    pub fn any_of(parts: impl IntoIterator<Item = Condition>) -> Condition {
        let parts =
            parts.into_iter().flat_map(|part| if let Condition::Any(inner) = part { inner } else { vec![part] });
        Self::join_parts(parts, Condition::TRUE, Condition::Any)
    }

    fn join_parts(
        parts: impl Iterator<Item = Condition>,
        absorbing: Condition,
        build: fn(Vec<Condition>) -> Condition,
    ) -> Condition {
        let mut parts: Vec<_> = parts.sorted().dedup().collect();
        consume_budget(1 + 4 * parts.len());
        match parts.len() {
            _ if parts.contains(&absorbing) => absorbing,
            1 => parts.remove(0),
            _ => build(parts),
        }
    }

    pub fn is_true(&self) -> bool {
        *self == Condition::TRUE
    }

    pub fn is_false(&self) -> bool {
        *self == Condition::FALSE
    }

    pub fn get_conjuncts(&self) -> &[Condition] {
        if let Condition::All(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    pub fn get_disjuncts(&self) -> &[Condition] {
        if let Condition::Any(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// The conjunction of those conjuncts that satisfy `keep`.
    pub fn filter_conjuncts(&self, keep: impl Fn(&Condition) -> bool) -> Condition {
        Condition::all_of(self.get_conjuncts().iter().filter(|part| keep(part)).cloned())
    }

    /// The conjuncts that are plain constraints, as indices that are not negative.
    pub fn get_inequalities(&self) -> Vec<IndexExpr> {
        let constraints = self.get_conjuncts().iter().flat_map(|part| match part {
            Condition::NonNegative(index) => vec![index.clone()],
            Condition::Zero(index) => vec![index.clone(), -index.clone()],
            _ => Vec::new(),
        });
        constraints.collect()
    }

    /// The value that an equality gives `loop_id`.
    pub fn solve_for(&self, loop_id: LoopId) -> Option<IndexExpr> {
        self.get_conjuncts().iter().find_map(|part| {
            let Condition::Zero(index) = part else { return None };
            Some(loop_id.to_index() - index * index.get_constant_stride(loop_id).filter(|stride| stride.abs() == 1)?)
        })
    }

    /// Whether it is true where each index has this value.
    pub fn evaluate(&self, value: &dyn Fn(&IndexExpr) -> i64) -> bool {
        match self {
            Condition::NonNegative(index) => value(index) >= 0,
            Condition::Zero(index) => value(index) == 0,
            Condition::All(parts) => parts.iter().all(|part| part.evaluate(value)),
            Condition::Any(parts) => parts.iter().any(|part| part.evaluate(value)),
        }
    }

    pub fn any_index(&self, test: &mut dyn FnMut(&IndexExpr) -> bool) -> bool {
        match self {
            Condition::NonNegative(index) | Condition::Zero(index) => test(index),
            Condition::All(parts) | Condition::Any(parts) => parts.iter().any(|part| part.any_index(test)),
        }
    }

    pub fn any_factor(&self, test: &mut dyn FnMut(&Factor) -> bool) -> bool {
        self.any_index(&mut |index| index.any_factor(test))
    }

    pub fn uses(&self, loop_id: LoopId) -> bool {
        self.any_index(&mut |index| index.uses(loop_id))
    }

    pub fn is_invariant(&self) -> bool {
        !self.any_index(&mut |index| !index.is_invariant())
    }

    pub fn is_affine(&self) -> bool {
        !self.any_index(&mut |index| !index.is_affine())
    }

    pub fn is_convex(&self) -> bool {
        self.get_conjuncts().iter().all(|part| !matches!(part, Condition::Any(_)))
    }

    pub fn map_indices(&self, change: &mut dyn FnMut(&IndexExpr) -> IndexExpr) -> Condition {
        match self {
            Condition::NonNegative(index) => Condition::non_negative(change(index)),
            Condition::Zero(index) => Condition::zero(change(index)),
            Condition::All(parts) => Condition::all_of(parts.iter().map(|part| part.map_indices(change))),
            Condition::Any(parts) => Condition::any_of(parts.iter().map(|part| part.map_indices(change))),
        }
    }

    pub fn replace_factors(&self, with: &mut dyn FnMut(&Factor) -> Option<IndexExpr>) -> Condition {
        self.map_indices(&mut |index| index.replace_factors(with))
    }

    pub fn substitute(&self, loop_id: LoopId, value: &IndexExpr) -> Condition {
        self.map_indices(&mut |index| index.substitute(loop_id, value))
    }
}

impl From<bool> for Condition {
    fn from(holds: bool) -> Condition {
        if holds { Condition::TRUE } else { Condition::FALSE }
    }
}

impl From<&Condition> for Condition {
    fn from(condition: &Condition) -> Condition {
        condition.clone()
    }
}

macro_rules! logic {
    ($($operator:ident $method:ident $join:ident $left:ty),*) => {$(
        impl<T: Into<Condition>> $operator<T> for $left {
            type Output = Condition;
            fn $method(self, other: T) -> Condition {
                Condition::$join([self.into(), other.into()])
            }
        }
    )*};
}
logic!(BitAnd bitand all_of Condition, BitAnd bitand all_of &Condition, BitOr bitor any_of Condition, BitOr bitor any_of &Condition);

impl Not for &Condition {
    type Output = Condition;
    fn not(self) -> Condition {
        match self {
            Condition::NonNegative(index) => index.less_than(0),
            Condition::Zero(index) => index.less_than(0) | index.greater_than(0),
            Condition::All(parts) => Condition::any_of(parts.iter().map(Not::not)),
            Condition::Any(parts) => Condition::all_of(parts.iter().map(Not::not)),
        }
    }
}

impl Not for Condition {
    type Output = Condition;
    fn not(self) -> Condition {
        !&self
    }
}

/// Prints in isl's notation.
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut compare = |index: &IndexExpr, relation: &str| {
            let (left, right) = (index.map_coefficients(|k| k.max(0)), -index.map_coefficients(|k| k.min(0)));
            write!(f, "{left} {relation} {right}")
        };
        match self {
            Condition::NonNegative(index) => compare(index, ">="),
            Condition::Zero(index) => compare(index, "="),
            _ if self.is_true() || self.is_false() => write!(f, "{}", self.is_true()),
            Condition::All(parts) => write!(f, "{}", parts.iter().format(" and ")),
            Condition::Any(parts) => write!(f, "({})", parts.iter().format(" or ")),
        }
    }
}
