//! Conversion between conjunctions of constraints and isl's basic sets.

use isl_rs::{Aff, BasicSet, Context, DimType, Mat, Set, Space, Val};
use rustc_hash::FxBuildHasher;

use super::elimination::{self, Row};
use crate::algebra::{Condition, Factor, IndexExpr};
use crate::rejection::{Reason, Result};

type IndexSet<T> = indexmap::IndexSet<T, FxBuildHasher>;

/// One set dimension for each monomial. A product is opaque, which only ever admits more points.
pub struct Columns {
    monomials: IndexSet<Vec<Factor>>,
    /// The leading columns that survive a projection.
    pub kept: usize,
}

/// The two constraints that tie the column of a division to its operand.
pub fn build_floor_definition(factor: &Factor) -> Condition {
    let Factor::Floor(inner, divisor) = factor else { return Condition::TRUE };
    (inner - IndexExpr::from(factor.clone()) * *divisor).between(0, divisor - 1)
}

impl Columns {
    pub fn new(basic_sets: &[Condition], keep: &dyn Fn(&Factor) -> bool) -> Columns {
        fn collect_monomials(index: &IndexExpr, all: &mut IndexSet<Vec<Factor>>) {
            for (factors, _) in index.terms().iter().filter(|term| !term.0.is_empty()) {
                if let [Factor::Floor(inner, _)] = factors.as_slice() {
                    collect_monomials(inner, all);
                }
                if !all.contains(factors) {
                    all.insert(factors.clone());
                }
            }
        }
        let mut all = IndexSet::default();
        for basic_set in basic_sets {
            basic_set.any_index(&mut |index| {
                collect_monomials(index, &mut all);
                false
            });
        }
        let (mut monomials, dropped): (IndexSet<_>, IndexSet<_>) = all.into_iter().partition(|m| m.iter().all(keep));
        let kept = monomials.len();
        monomials.extend(dropped);
        Columns { monomials, kept }
    }

    pub fn find_column(&self, factor: &Factor) -> Option<usize> {
        self.monomials.get_index_of(std::slice::from_ref(factor))
    }

    pub fn count_dropped_columns(&self) -> usize {
        self.monomials.len() - self.kept
    }

    pub fn build_floor_definitions(&self) -> Condition {
        Condition::all_of(
            self.monomials
                .iter()
                .filter(|factors| factors.len() == 1)
                .map(|factors| build_floor_definition(&factors[0])),
        )
    }

    pub fn build_basic_set(&self, isl: &Context, basic_set: &Condition) -> Result<BasicSet> {
        let definitions = self.build_floor_definitions();
        let (mut equalities, mut inequalities) = (Vec::new(), Vec::new());
        for constraint in basic_set.get_conjuncts().iter().chain(definitions.get_conjuncts()) {
            match constraint {
                Condition::Zero(index) => equalities.push(index),
                Condition::NonNegative(index) => inequalities.push(index),
                _ => unreachable!("a piece is a conjunction of constraints"),
            }
        }
        let space = Space::set_alloc(isl, 0, self.monomials.len() as u32)?;
        let (equalities, inequalities) = (self.build_matrix(isl, &equalities)?, self.build_matrix(isl, &inequalities)?);
        use DimType::{Cst, Div, Param, Set};
        Ok(BasicSet::from_constraint_matrices(space, equalities, inequalities, Cst, Set, Param, Div)?)
    }

    fn build_row(&self, index: &IndexExpr) -> Row {
        let mut entries = vec![0; self.monomials.len() + 1];
        for (factors, k) in index.terms() {
            entries[self.monomials.get_index_of(factors).map_or(0, |index| index + 1)] = *k;
        }
        entries
    }

    fn build_rows(&self, basic_set: &Condition) -> Vec<Row> {
        basic_set
            .get_inequalities()
            .iter()
            .chain(&self.build_floor_definitions().get_inequalities())
            .map(|constraint| self.build_row(constraint))
            .collect()
    }

    /// What `basic_set` says of the kept columns beyond `context`, as inequalities, if that needs no isl.
    pub fn project_by_elimination(&self, basic_set: &Condition, context: &Condition) -> Option<Condition> {
        let index = |row: Row| IndexExpr::from_terms([Vec::new()].iter().chain(&self.monomials).cloned().zip(row));
        let rows = elimination::project_rows(self.build_rows(basic_set), self.kept + 1, &self.build_rows(context))?;
        Some(Condition::all_of(rows.into_iter().map(|row| index(row).at_least(0))))
    }

    pub fn is_satisfiable(&self, isl: &Context, basic_set: &Condition) -> Result<bool> {
        match elimination::is_satisfiable(self.build_rows(basic_set)) {
            Some(answer) => Ok(answer),
            None => Ok(!self.build_basic_set(isl, basic_set)?.is_empty()?),
        }
    }

    fn build_matrix(&self, isl: &Context, rows: &[&IndexExpr]) -> Result<Mat> {
        let width = self.monomials.len() + 1;
        let mut matrix = Mat::alloc(isl, rows.len() as u32, width as u32)?;
        for (row, index) in rows.iter().enumerate() {
            for (column, entry) in self.build_row(index).into_iter().enumerate() {
                matrix = match i32::try_from(entry) {
                    Ok(small) => matrix.set_element_si(row as i32, column as i32, small)?,
                    Err(_) => matrix.set_element_val(row as i32, column as i32, Val::int_from_si(isl, entry)?)?,
                };
            }
        }
        Ok(matrix)
    }

    /// Reads back a set over the kept columns.
    pub fn read_condition(&self, set: &Set) -> Result<Condition> {
        let dims: Vec<_> =
            self.monomials.iter().take(self.kept).map(|m| IndexExpr::from_terms([(m.clone(), 1)])).collect();
        let definitions = self.build_floor_definitions();
        Ok(Condition::any_of(
            read_set(set, &dims, &[])?
                .into_iter()
                .map(|basic_set| basic_set.filter_conjuncts(|part| !definitions.get_conjuncts().contains(part))),
        ))
    }
}

pub fn read_integer(value: Val) -> Result<i64> {
    const LIMIT: i64 = 1 << 60;
    let number = value.get_num_si()?;
    if value.is_int()? && (-LIMIT..LIMIT).contains(&number) {
        Ok(number)
    } else {
        Err(Reason::TooLarge("constants").into())
    }
}

/// The basic sets of `set`, whose divisions must be known, given what its dimensions and parameters stand for.
pub fn read_set(set: &Set, dims: &[IndexExpr], params: &[IndexExpr]) -> Result<Vec<Condition>> {
    let list = set.get_basic_set_list()?;
    let mut basic_sets = Vec::new();
    for index in 0..list.size()? {
        let piece = list.get_at(index)?;
        let mut divisions = Vec::new();
        for division in 0..piece.dim(DimType::Div)? {
            divisions.push(read_floor(&piece.get_div(division)?, dims, params)?);
        }
        let implied = Condition::all_of(
            divisions.iter().flat_map(IndexExpr::terms).flat_map(|term| &term.0).map(build_floor_definition),
        );
        let columns = [&[IndexExpr::from(1)], dims, params, &divisions].concat();
        use DimType::{Cst, Div, Param, Set};
        let equalities = read_rows(&piece.equalities_matrix(Cst, Set, Param, Div)?, &columns)?;
        let inequalities = read_rows(&piece.inequalities_matrix(Cst, Set, Param, Div)?, &columns)?;
        let parts =
            equalities.into_iter().map(Condition::zero).chain(inequalities.into_iter().map(Condition::non_negative));
        basic_sets.push(Condition::all_of(parts.filter(|part| !implied.get_conjuncts().contains(part))));
    }
    Ok(basic_sets)
}

fn read_rows(matrix: &Mat, columns: &[IndexExpr]) -> Result<Vec<IndexExpr>> {
    let read_row = |row| {
        let mut terms = Vec::new();
        for (column, meaning) in columns.iter().enumerate() {
            let entry = read_integer(matrix.get_element_val(row, column as i32)?)?;
            if entry != 0 {
                terms.extend(meaning.terms().iter().map(|(factors, k)| (factors.clone(), k * entry)));
            }
        }
        Ok(IndexExpr::from_terms(terms))
    };
    (0..matrix.rows()?).map(read_row).collect()
}

/// The floor of a rational affine expression.
pub fn read_floor(aff: &Aff, dims: &[IndexExpr], params: &[IndexExpr]) -> Result<IndexExpr> {
    let denominator = read_integer(aff.get_denominator_val()?)?;
    let scaled = |value: Val| Result::Ok(value.get_num_si()? * (denominator / value.get_den_si()?));
    let mut sum = IndexExpr::from(scaled(aff.get_constant_val()?)?);
    for (index, meaning) in dims.iter().enumerate() {
        sum = sum + meaning * scaled(aff.get_coefficient_val(DimType::In, index as i32)?)?;
    }
    for (index, meaning) in params.iter().enumerate() {
        sum = sum + meaning * scaled(aff.get_coefficient_val(DimType::Param, index as i32)?)?;
    }
    for index in 0..aff.dim(DimType::Div)? {
        let factor = scaled(aff.get_coefficient_val(DimType::Div, index)?)?;
        if factor != 0 {
            sum = sum + read_floor(&aff.get_div(index)?, dims, params)? * factor;
        }
    }
    Ok(sum.floor(denominator))
}
