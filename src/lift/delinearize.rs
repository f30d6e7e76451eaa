//! Delinearization: recovers `a[i][j]` from `a[i*n + j]` for each array that the region writes.
//!
//! A stride gives a dimension of its own if what remains of all the offsets spans less than that
//! stride. Then two accesses meet exactly when both parts are equal. The guard checks the span.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Lifter;
use crate::algebra::{Access, Condition, Factor, IndexExpr};
use crate::model::{Node, TYPICAL_SIZE};
use crate::rejection::Result;

/// A constant stride below this is not taken to bound a count that only the program knows.
const MIN_CONSTANT_ROW: i64 = 8;

/// One access on its way to subscripts.
#[derive(Clone)]
struct Entry {
    domain: Condition,
    subscripts: Vec<IndexExpr>,
    /// In units of the array, and `None` where the subscripts are given up.
    rest: Option<IndexExpr>,
    width: i64,
}

/// The terms of `index` that `divisor` divides, divided by it.
fn divide_terms(index: &IndexExpr, (divisor, scale): &(Vec<Factor>, i64)) -> IndexExpr {
    if divisor.is_empty() {
        // The nearest multiple, so that a diagonal of an invariant-size matrix is a row and a column.
        return index.without_constant().map_coefficients(|k| {
            if (k.abs() + 2) % scale <= 4 && k.abs() > 4 || k % scale == 0 {
                (k.abs() + 2) / scale * k.signum()
            } else {
                0
            }
        });
    }
    let divided =
        index.terms().iter().filter(|term| term.1 % scale == 0 && !term.0.is_empty()).filter_map(|(factors, k)| {
            let mut left = factors.clone();
            for factor in divisor {
                left.remove(left.iter().position(|other_factor| other_factor == factor)?);
            }
            Some((left, k / scale))
        });
    IndexExpr::from_terms(divided)
}

fn get_leading_term(index: &IndexExpr) -> (Vec<Factor>, i64) {
    index.terms().iter().max_by_key(|term| term.0.len()).cloned().unwrap_or_default()
}

impl Lifter<'_> {
    fn evaluate_at_size(&self, index: &IndexExpr, size: i64) -> i64 {
        let value = index.replace_factors(&mut |factor| {
            let index = IndexExpr::from(factor.clone());
            let product = self.derived.iter().find(|entry| *entry.1 == index && entry.0.as_factor().is_none());
            matches!(factor, Factor::Param(_))
                .then(|| product.map_or(size, |entry| self.evaluate_at_size(entry.0, size)).into())
        });
        value.constant_term()
    }

    pub(super) fn delinearize_accesses(&mut self) -> Result<()> {
        let statements = Node::collect_statements(&self.scop.body);
        let mut result: FxHashMap<(Access, Condition), (Vec<IndexExpr>, i64)> = FxHashMap::default();
        for array in self.origins.keys().copied().collect_vec() {
            let uses = statements.iter().flat_map(|s| {
                s.collect_accesses()
                    .into_iter()
                    .filter(|access| access.array == array)
                    .map(|access| (access, s.domain.clone()))
            });
            let uses = uses.unique().collect_vec();
            let unit = uses.iter().fold(0, |unit, (access, _)| {
                num_integer::gcd(num_integer::gcd(unit, access.ty.bytes()), access.offset.coefficient_gcd())
            });
            let mut entries = uses
                .iter()
                .map(|(access, domain)| Entry {
                    domain: domain.clone(),
                    subscripts: access.subscripts.clone(),
                    rest: Some(access.offset.floor(unit)),
                    width: access.ty.bytes() / unit,
                })
                .collect_vec();
            if statements.iter().any(|statement| statement.target.array == array)
                && !self.split_triangle(&mut entries)?
            {
                while let Some(split) = self.split_dimension(&entries)? {
                    entries = split;
                }
            }
            for (key, mut entry) in uses.into_iter().zip(entries) {
                entry.subscripts.push(entry.rest.unwrap_or_else(IndexExpr::unknown));
                result.insert(key, (entry.subscripts, entry.width));
            }
        }
        self.scop.body = Node::map_statements(&self.scop.body, &mut |statement| {
            statement.assign_subscripts(&mut |access| result.get(&(access.clone(), statement.domain.clone())).cloned())
        });
        Ok(())
    }

    /// Splits off the outermost dimension that is left.
    fn split_dimension(&mut self, entries: &[Entry]) -> Result<Option<Vec<Entry>>> {
        let rests = entries.iter().filter_map(|entry| entry.rest.as_ref());
        let strides = rests
            .flat_map(|rest| {
                rest.collect_loop_ids().into_iter().filter_map(|induction_variable| rest.get_stride(induction_variable))
            })
            .filter(IndexExpr::is_invariant);
        let strides = strides
            .map(|stride| if get_leading_term(&stride).1 < 0 { -stride } else { stride })
            .filter(|stride| *stride != 1.into() && !stride.is_zero());
        let strides = strides.unique().sorted_by_key(|stride| {
            (
                std::cmp::Reverse(get_leading_term(stride).0.len()),
                stride.as_constant().map_or(get_leading_term(stride).1, |k| -k),
                stride.terms().len(),
            )
        });
        let mut strides = strides.collect_vec();
        // The stride of a diagonal is one more than that of a row.
        if let Some(smaller) = strides
            .iter()
            .position(|stride| stride.as_constant().is_some())
            .filter(|index| strides.get(index + 1).is_some_and(|next| &strides[*index] - next == 1.into()))
        {
            strides.swap(smaller, smaller + 1);
        }
        let mut fallback = None;
        for stride in strides.into_iter().take(6) {
            let Some((split, condition)) = self.split_by_stride(entries, &stride)? else { continue };
            if condition.evaluate(&|index| self.evaluate_at_size(index, TYPICAL_SIZE))
                || (fallback.is_none() && stride.as_constant().is_some())
            {
                if self.require(condition)? {
                    return Ok(Some(split));
                }
            } else if stride.as_constant().is_none() {
                fallback = fallback.or(Some((split, condition)));
            }
        }
        let Some((split, condition)) = fallback else { return Ok(None) };
        Ok(self.require(condition)?.then_some(split))
    }

    /// The entries with a dimension for `stride`, and the condition under which that is right.
    fn split_by_stride(&mut self, entries: &[Entry], stride: &IndexExpr) -> Result<Option<(Vec<Entry>, Condition)>> {
        let constant = stride.as_constant();
        let size = constant.map_or(TYPICAL_SIZE, |constant| (constant / 2).clamp(2, TYPICAL_SIZE));
        let length = self.evaluate_at_size(stride, size).max(1);
        let (mut split, mut ranges) = (Vec::new(), Vec::new());
        for entry in entries {
            let mut entry = entry.clone();
            let mut row = IndexExpr::unknown();
            if let Some(whole) = entry.rest.take() {
                let guess = divide_terms(&whole, &get_leading_term(stride));
                let rest = &whole - &guess * stride;
                if let Some((low, high)) = self.solver.compute_range(&rest, &entry.domain)? {
                    let (minimum, maximum) = (self.evaluate_at_size(&low, size), self.evaluate_at_size(&high, size));
                    let is_one_row = minimum.div_euclid(length) == maximum.div_euclid(length);
                    let carry = if is_one_row || constant.is_some() {
                        (minimum + i64::from(!is_one_row) * (length / 4)).div_euclid(length)
                    } else {
                        0
                    };
                    if maximum - minimum < 16 * length || constant.is_some() {
                        ranges.push((low - stride * carry, high - stride * carry + entry.width));
                        (row, entry.rest) = (self.parameterize(&(guess + carry))?, Some(rest - stride * carry));
                    }
                }
            }
            entry.subscripts.push(row);
            split.push(entry);
        }
        let (lows, highs): (Vec<_>, Vec<_>) = ranges.into_iter().unzip();
        let pairs = lows.into_iter().unique().cartesian_product(highs.into_iter().unique().collect_vec());
        let condition = Condition::all_of(pairs.map(|(low, high)| (high - low).at_most(stride)));
        let is_useful = split
            .iter()
            .any(|entry| entry.rest.is_some() && entry.subscripts.last().is_some_and(|row| !row.is_invariant()));
        let is_plausible = constant.is_none_or(|constant| {
            constant >= MIN_CONSTANT_ROW && condition.evaluate(&|index| self.evaluate_at_size(index, 4))
        });
        Ok((is_useful && is_plausible && !condition.is_false()).then_some((split, condition)))
    }

    /// Splits the offsets of a packed triangle, whose rows start at a quadratic function of one induction variable.
    fn split_triangle(&mut self, entries: &mut [Entry]) -> Result<bool> {
        let Some(whole) = entries[0].rest.clone().filter(|whole| !whole.depends_on_data()) else { return Ok(false) };
        let Some(induction_variable) = whole
            .collect_loop_ids()
            .into_iter()
            .find(|model_loop| whole.get_stride(*model_loop).is_none() && !whole.is_affine())
        else {
            return Ok(false);
        };
        let start = whole.filter_terms(|factors| {
            factors.iter().any(|factor| factor.uses(induction_variable)) || factors.iter().all(Factor::is_invariant)
        });
        let length = start.forward_difference(induction_variable);
        for entry in entries.iter() {
            let Some(rest) =
                entry.rest.as_ref().map(|index| index - &start).filter(|rest| rest.is_affine() && length.is_affine())
            else {
                return Ok(false);
            };
            let fits = rest.between(0, &length - entry.width);
            if start.collect_loop_ids() != [induction_variable]
                || !entry.domain.uses(induction_variable)
                || !self.assume(&fits, &entry.domain)?
            {
                return Ok(false);
            }
        }
        for entry in entries {
            entry.subscripts.push(induction_variable.to_index());
            entry.rest = entry.rest.as_ref().map(|index| index - &start);
        }
        Ok(true)
    }
}
