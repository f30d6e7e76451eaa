//! Supposed values for the sizes of a nest, and the trip counts that follow from them.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::algebra::{Condition, Expr, ExprKind, Factor, IndexExpr, LoopId, Op, ParamId};
use crate::model::{Check, Scop, TYPICAL_SIZE};

/// Far enough, and divisible enough, to measure a slope through a division.
const STEP: i64 = 840;

/// The length of a loop, and the parameter through which it can be given any value.
pub struct SymbolicTripCount {
    pub length: IndexExpr,
    free_param: ParamId,
}

impl SymbolicTripCount {
    /// One for each parameter of `length` to which none of `extents` gives a value.
    pub fn list_free_params(length: &IndexExpr, extents: &[SymbolicTripCount]) -> Vec<SymbolicTripCount> {
        let params = length
            .collect_params()
            .into_iter()
            .filter(|param| extents.iter().all(|extent| extent.free_param != *param));
        params.map(|param| SymbolicTripCount { length: Factor::Param(param).into(), free_param: param }).collect()
    }
    /// Those of `lengths` that can vary independently.
    pub fn select_independent(lengths: impl IntoIterator<Item = IndexExpr>) -> Vec<SymbolicTripCount> {
        let mut extents: Vec<SymbolicTripCount> = Vec::new();
        for length in lengths.into_iter().sorted_by_key(|length| length.collect_params().len()) {
            let is_free =
                |param: &ParamId| extents.iter().all(|extent| !extent.length.collect_params().contains(param));
            if let Some(handle) = length.collect_params().into_iter().find(is_free) {
                extents.push(SymbolicTripCount { length, free_param: handle });
            }
        }
        extents
    }
}

/// The parameters that the extents decide. Any other is of typical size.
#[derive(Clone, Default)]
pub struct Sizes(FxHashMap<ParamId, i64>);

impl Sizes {
    /// Those that give each extent its length.
    pub fn new(extents: &[SymbolicTripCount], lengths: &[i64]) -> Sizes {
        let mut sizes = Sizes::default();
        for (extent, expected) in extents.iter().zip(lengths) {
            let [near, far] = [1, 1 + STEP].map(|value| {
                sizes.0.insert(extent.free_param, value);
                sizes.evaluate_at(&extent.length, &[])
            });
            sizes
                .0
                .insert(extent.free_param, 1 + ((expected - near) * STEP).checked_div(far - near).unwrap_or(*expected));
        }
        sizes
    }

    /// With the parameters that `scop` computes from these.
    pub fn with_derived_params(&self, scop: &Scop) -> Sizes {
        let mut sizes = self.clone();
        for check in &scop.guard {
            if let Check::Define(param, expr) = check
                && let Some(value) = sizes.evaluate_definition(expr)
            {
                sizes.0.entry(*param).or_insert(value);
            }
        }
        sizes
    }

    fn evaluate_definition(&self, expr: &Expr) -> Option<i64> {
        match expr.kind() {
            ExprKind::Const(bits) => Some(*bits as i64),
            ExprKind::Index(index) => self.evaluate_if_known(index),
            ExprKind::Apply(Op::UDiv, _, constraints) => {
                self.evaluate_definition(&constraints[0])?.checked_div(self.evaluate_definition(&constraints[1])?)
            }
            _ => None,
        }
    }

    pub fn evaluate(&self, index: &IndexExpr) -> i64 {
        self.evaluate_at(index, &[])
    }

    pub fn satisfy(&self, condition: &Condition) -> bool {
        condition.evaluate(&|index| self.evaluate(index))
    }

    pub fn evaluate_if_known(&self, index: &IndexExpr) -> Option<i64> {
        self.can_evaluate(index).then(|| self.evaluate_at(index, &[]))
    }

    fn can_evaluate(&self, index: &IndexExpr) -> bool {
        index.is_invariant() && index.collect_params().iter().all(|param| self.0.contains_key(param))
    }

    fn evaluate_at(&self, index: &IndexExpr, loop_ids: &[(LoopId, i64)]) -> i64 {
        let value = index.evaluate(&|factor| match factor {
            Factor::Param(param) => self.0.get(param).copied().unwrap_or(TYPICAL_SIZE),
            _ => loop_ids.iter().find(|current| *factor == Factor::Loop(current.0)).map_or(0, |current| current.1),
        });
        value.unwrap_or(TYPICAL_SIZE).clamp(-1 << 40, 1 << 40)
    }

    /// The trip count of each of `loop_ids` halfway through those before it, where `domain` bounds it. `None` if a
    /// statement with this domain does not run.
    pub fn compute_trip_counts(&self, domain: &Condition, loop_ids: &[LoopId]) -> Option<Vec<(LoopId, f64)>> {
        let is_decided = |part: &&Condition| !part.any_index(&mut |index| !self.can_evaluate(index));
        if domain
            .get_conjuncts()
            .iter()
            .filter(is_decided)
            .any(|part| !part.evaluate(&|index| self.evaluate_at(index, &[])))
        {
            return None;
        }
        // Of a disjunction, the parts that these sizes decide drop out.
        let is_possible = |part: &&Condition| !is_decided(part) || self.satisfy(part);
        let cases = domain
            .get_conjuncts()
            .iter()
            .filter_map(|part| part.get_disjuncts().iter().filter(is_possible).exactly_one().ok());
        let (mut constraints, mut middles, mut trip_count) =
            (cases.flat_map(Condition::get_inequalities).collect_vec(), Vec::new(), Vec::new());
        for (depth, &loop_id) in loop_ids.iter().enumerate() {
            let is_own = |constraint: &&IndexExpr| {
                constraint.uses(loop_id) && !loop_ids[depth + 1..].iter().any(|inner| constraint.uses(*inner))
            };
            // A loop over strips is bounded only through the loop that it cuts.
            if let Some(&inner) = loop_ids.get(depth + 1)
                && constraints.iter().filter(is_own).count() < 2
            {
                let [lower, upper] = [1, -1].map(|sign| {
                    constraints.iter().filter(move |constraint| constraint.get_constant_stride(inner) == Some(sign))
                });
                constraints.extend(lower.cartesian_product(upper).map(|(a, b)| a + b).collect_vec());
            }
            let (mut first, mut last) = (i64::MIN, i64::MAX);
            for constraint in constraints.iter().filter(is_own) {
                let [near, far] =
                    [0, STEP].map(|index| self.evaluate_at(constraint, &[&middles[..], &[(loop_id, index)]].concat()));
                match far - near {
                    0 => {}
                    rise @ 1.. => first = first.max(-(near * STEP).div_euclid(rise)),
                    fall => last = last.min((near * STEP).div_euclid(-fall)),
                }
            }
            if first > i64::MIN && last < i64::MAX {
                middles.push((loop_id, first.midpoint(last)));
                trip_count.push((loop_id, (first <= last).then_some(last - first + 1)? as f64));
            }
        }
        Some(trip_count)
    }
}
