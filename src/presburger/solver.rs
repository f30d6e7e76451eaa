//! Presburger questions about conditions, under one budget of operations.

use std::cell::RefCell;

use isl_rs::{Context, DimType, Options, Set};
use rustc_hash::FxHashMap;

use super::matrix::{Columns, read_integer};
use crate::algebra::{Condition, Factor, IndexExpr, LoopId};
use crate::budget::{NEST_BUDGET, consume_budget, get_remaining_budget};
use crate::rejection::{Reason, Result};

/// Allocations and pivots that isl may spend on one region.
const ISL_OPERATIONS: u64 = 3_000_000;

const CASE_SPLIT_COST: usize = 50;
const MAX_PIECES: usize = 48;
const ISL_ON_ERROR_CONTINUE: i32 = 1;

pub struct Solver {
    pub(super) isl: Context,
    /// Facts about the parameters, which the guard establishes. Every answer assumes them.
    context: RefCell<Condition>,
    answers: RefCell<FxHashMap<Condition, bool>>,
}

impl Solver {
    /// isl gets the share of its quota that remains of a nest's budget.
    pub fn new() -> Result<Solver> {
        let isl = Context::alloc();
        Options::set_on_error(&isl, ISL_ON_ERROR_CONTINUE)?;
        isl.set_max_operations(
            (ISL_OPERATIONS * get_remaining_budget().min(NEST_BUDGET) as u64 / NEST_BUDGET as u64).max(1),
        );
        Ok(Solver { isl, context: Condition::TRUE.into(), answers: RefCell::default() })
    }

    pub fn get_context(&self) -> Condition {
        self.context.borrow().clone()
    }

    /// Adds the convex part of `fact` to the context.
    pub fn assume(&self, fact: &Condition) {
        let simple = |part: &Condition| part.is_convex() && part.is_affine() && find_piecewise_factor(part).is_none();
        self.context.replace_with(|known| &*known & fact.filter_conjuncts(simple));
        self.answers.borrow_mut().retain(|_, satisfiable| !*satisfiable);
    }

    fn assign_columns(&self, basic_sets: &[Condition], keep: &dyn Fn(&Factor) -> bool) -> Result<Columns> {
        let columns = Columns::new(basic_sets, keep);
        // isl counts a pivot the same whatever the size of the tableau, so a question costs the cube of its dimensions.
        consume_budget(basic_sets.len() * (columns.kept + columns.count_dropped_columns()).pow(3));
        Ok(columns)
    }

    fn is_piece_satisfiable(&self, basic_set: &Condition) -> Result<bool> {
        if let Some(known) = self.answers.borrow().get(basic_set) {
            return Ok(*known);
        }
        let whole = eliminate_equalities(basic_set & self.get_context());
        let satisfiable = !whole.is_false()
            && (whole.is_true()
                || self.assign_columns(std::slice::from_ref(&whole), &|_| true)?.is_satisfiable(&self.isl, &whole)?);
        self.answers.borrow_mut().insert(basic_set.clone(), satisfiable);
        Ok(satisfiable)
    }

    /// Visits the non-empty basic sets of `condition` until `visit` returns true, and says whether it did.
    fn find_piece(&self, condition: &Condition, visit: &mut dyn FnMut(Condition) -> bool) -> Result<bool> {
        consume_budget(CASE_SPLIT_COST);
        let convex = condition.filter_conjuncts(|part| part.is_convex() && find_piecewise_factor(part).is_none());
        if condition.is_false() || !self.is_piece_satisfiable(&convex)? {
            return Ok(false);
        }
        let cases = if let Some(choice) = condition.get_conjuncts().iter().find(|part| !part.is_convex()) {
            let others = condition.filter_conjuncts(|part| part != choice);
            choice.get_disjuncts().iter().map(|case| &others & case).collect()
        } else if let Some(factor) = find_piecewise_factor(condition) {
            let (test, then, otherwise) = factor.as_piecewise().expect("the atom is piecewise");
            let with =
                |value: &IndexExpr| condition.replace_factors(&mut |other| (*other == factor).then(|| value.clone()));
            vec![with(then) & &test, with(otherwise) & !&test]
        } else {
            return Ok(visit(convex));
        };
        for case in &cases {
            if self.find_piece(case, visit)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn is_satisfiable(&self, condition: &Condition) -> Result<bool> {
        self.find_piece(condition, &mut |_| true)
    }

    /// The values of `loop_ids` at one point of `condition`.
    pub fn find_sample_point(&self, condition: &Condition, loop_ids: &[LoopId]) -> Result<Option<Vec<i64>>> {
        let mut result = None;
        self.find_piece(condition, &mut |basic_set| result.replace(basic_set).is_none())?;
        let Some(basic_set) = result.map(|piece| piece & self.get_context()) else { return Ok(None) };
        let columns = self.assign_columns(std::slice::from_ref(&basic_set), &|_| true)?;
        let point = columns.build_basic_set(&self.isl, &basic_set)?.sample_point()?;
        let value = |loop_id: &LoopId| {
            columns
                .find_column(&Factor::Loop(*loop_id))
                .map_or(Ok(0), |index| read_integer(point.get_coordinate_val(DimType::Set, index as i32)?))
        };
        loop_ids.iter().map(value).collect::<Result<_>>().map(Some)
    }

    pub fn implies(&self, premise: &Condition, claim: &Condition) -> Result<bool> {
        for part in claim.get_conjuncts() {
            if !premise.get_conjuncts().contains(part) && self.is_satisfiable(&(premise & !part))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Convex pieces, free of minima and maxima, whose union is `condition`. They may overlap.
    pub fn split_into_basic_sets(&self, condition: &Condition) -> Result<Vec<Condition>> {
        let mut basic_sets = Vec::new();
        let too_many = self.find_piece(condition, &mut |basic_set| {
            basic_sets.push(basic_set);
            basic_sets.len() > MAX_PIECES
        })?;
        if too_many { Err(Reason::TooLarge("the pieces of a domain").into()) } else { Ok(basic_sets) }
    }

    fn project_with_precision(
        &self,
        condition: &Condition,
        keep: &dyn Fn(LoopId) -> bool,
        exact: bool,
    ) -> Result<Condition> {
        let context = self.get_context();
        let basic_sets: Vec<_> =
            self.split_into_basic_sets(condition)?.into_iter().map(|basic_set| basic_set & &context).collect();
        let columns = self.assign_columns(&basic_sets, &|factor| {
            !factor.any_factor(&mut |inner| {
                matches!(inner, Factor::Loop(loop_id) if !keep(*loop_id)) || matches!(inner, Factor::Value(_))
            }) && (exact || factor.is_invariant() || !matches!(factor, Factor::Floor(..)))
        })?;
        // Only isl finds the equalities, which matter in the domain of a statement.
        if let [basic_set] = &basic_sets[..]
            && (!exact
                || !basic_set.any_factor(&mut |factor| matches!(factor, Factor::Loop(loop_id) if keep(*loop_id))))
            && let Some(projection) = columns.project_by_elimination(basic_set, &context)
        {
            return Ok(projection);
        }
        let mut union: Option<Set> = None;
        for basic_set in &basic_sets {
            let set = columns.build_basic_set(&self.isl, basic_set)?;
            let set = set.project_out(DimType::Set, columns.kept as u32, columns.count_dropped_columns() as u32)?;
            let set = Set::from_basic_set(if exact { set } else { set.remove_divs()? })?;
            union = Some(match union {
                Some(earlier) => earlier.union(set)?,
                None => set,
            });
        }
        let Some(union) = union else { return Ok(Condition::FALSE) };
        let union = union.detect_equalities()?.coalesce()?.compute_divs()?.remove_redundancies()?;
        let pieces = columns.read_condition(&union)?;
        let shared = pieces.get_disjuncts().first().map_or(Condition::TRUE, |first| {
            first.filter_conjuncts(|part| {
                pieces.get_disjuncts().iter().all(|basic_set| basic_set.get_conjuncts().contains(part))
            })
        });
        let current = pieces
            .get_disjuncts()
            .iter()
            .map(|basic_set| basic_set.filter_conjuncts(|part| !shared.get_conjuncts().contains(part)));
        Ok(shared.filter_conjuncts(|part| !context.get_conjuncts().contains(part)) & Condition::any_of(current))
    }

    /// The values of the kept induction variables for which the others can satisfy `condition`.
    pub fn project(&self, condition: &Condition, keep: &dyn Fn(LoopId) -> bool) -> Result<Condition> {
        self.project_with_precision(condition, keep, true)
    }

    /// The values of `kept` for which `domain` has a point.
    pub fn project_onto(&self, domain: &Condition, kept: &[LoopId]) -> Result<Condition> {
        self.project(domain, &|loop_id| kept.contains(&loop_id))
    }

    /// Whether `domain` may have two points that are `distance` apart along `loop_id`.
    pub fn may_span(&self, domain: &Condition, loop_id: LoopId, distance: i64) -> Result<bool> {
        self.is_satisfiable(&(domain & domain.substitute(loop_id, &(loop_id.to_index() + distance))))
    }

    /// A superset of [`Solver::project`] that needs no new divisions.
    pub fn project_approximately(&self, condition: &Condition, keep: &dyn Fn(LoopId) -> bool) -> Result<Condition> {
        self.project_with_precision(condition, keep, false)
    }

    /// The same set in few pieces, without minima and maxima.
    pub fn simplify(&self, condition: &Condition) -> Result<Condition> {
        if condition.is_true() { Ok(Condition::TRUE) } else { self.project(condition, &|_| true) }
    }

    /// `condition` without the conjuncts that `known` and the others imply.
    pub fn gist(&self, condition: &Condition, known: &Condition) -> Result<Condition> {
        let mut kept = condition.clone();
        for part in condition.get_conjuncts() {
            let others = kept.filter_conjuncts(|other| other != part);
            if self.implies(&(known & &others), part)? {
                kept = others;
            }
        }
        Ok(kept)
    }

    /// `index` with each minimum, maximum and selection that `domain` decides replaced by its value.
    pub fn simplify_in_context(&self, index: &IndexExpr, domain: &Condition) -> Result<IndexExpr> {
        let mut failure = Ok(());
        let settled = index.replace_factors(&mut |factor| {
            let (test, then, otherwise) = factor.as_piecewise().filter(|cases| cases.0.is_affine())?;
            let decide = || match () {
                _ if self.implies(domain, &(&test | then.equals(otherwise)))? => {
                    self.simplify_in_context(then, domain).map(Some)
                }
                _ if self.implies(domain, &(!&test | then.equals(otherwise)))? => {
                    self.simplify_in_context(otherwise, domain).map(Some)
                }
                _ => Ok(None),
            };
            decide().map_err(|rejection| failure = Err(rejection)).ok()?
        });
        failure.map(|()| settled)
    }
}

/// An outermost minimum, maximum or selection that the solver can split on.
fn find_piecewise_factor(condition: &Condition) -> Option<Factor> {
    fn find_in_index(index: &IndexExpr) -> Option<Factor> {
        index.terms().iter().flat_map(|term| &term.0).find_map(|factor| match factor {
            Factor::Min(..) | Factor::Max(..) | Factor::Select(..) => Some(factor.clone()),
            Factor::Floor(inner, _) => find_in_index(inner),
            _ => None,
        })
    }
    let mut result = None;
    condition.any_index(&mut |index| {
        result = find_in_index(index);
        result.is_some()
    });
    result
}

/// Substitutes induction variables that an equality fixes. Most dependence questions end here, without isl.
fn eliminate_equalities(mut condition: Condition) -> Condition {
    loop {
        let solved = condition.get_conjuncts().iter().find_map(|part| {
            let Condition::Zero(index) = part else { return None };
            index.collect_loop_ids().into_iter().find_map(|loop_id| Some((loop_id, part.solve_for(loop_id)?)))
        });
        match solved {
            Some((loop_id, value)) => condition = condition.substitute(loop_id, &value),
            None => return condition,
        }
    }
}
