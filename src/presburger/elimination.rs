//! Decides and projects small systems by eliminating unknowns, in a fraction of the time that isl needs to set one up.
//!
//! Combining a lower and an upper bound loses no integer point, and gains none if either has a coefficient of one.
//! Where no unknown can go in that way, the question is left to isl.

use itertools::Itertools;

const MAX_ROWS: usize = 64;

/// A constant and then the coefficients of a sum that is not negative.
pub type Row = Vec<i64>;

/// `row` in lowest terms, with its constant rounded down.
fn normalize_row(mut row: Row) -> Row {
    let common = row[1..].iter().fold(0, |common, k| num_integer::gcd(common, *k));
    if common > 1 {
        row.iter_mut().for_each(|entry| *entry = entry.div_euclid(common));
    }
    row
}

/// What follows from a lower and an upper bound on `column`, without that unknown.
fn combine_bounds(lower: &Row, upper: &Row, column: usize) -> Option<Row> {
    let entry = |(a, b): (&i64, &i64)| a.checked_mul(-upper[column])?.checked_add(b.checked_mul(lower[column])?);
    lower
        .iter()
        .zip(upper)
        .map(|pair| entry(pair).filter(|sum| *sum != i64::MIN))
        .collect::<Option<_>>()
        .map(normalize_row)
}

/// The rows that are left without the unknowns from column `first` on. A contradiction leaves one constant row.
fn eliminate_columns(mut rows: Vec<Row>, first: usize) -> Option<Vec<Row>> {
    rows.iter().flatten().all(|entry| *entry != i64::MIN).then_some(())?;
    loop {
        let is_constant = |row: &Row| row[1..].iter().all(|k| *k == 0);
        if let Some(contradiction) = rows.extract_if(.., |row| is_constant(row)).find(|row| row[0] < 0) {
            return Some(vec![contradiction]);
        }
        // Of parallel rows, only the tightest counts.
        rows.sort_unstable_by(|a, b| a[1..].cmp(&b[1..]).then(a[0].cmp(&b[0])));
        rows.dedup_by(|looser, kept| looser[1..] == kept[1..]);
        let Some(width) = rows.iter().find(|row| row[first..].iter().any(|k| *k != 0)).map(Vec::len) else {
            return Some(rows);
        };
        let growth = |column: usize| {
            let (mut counts, mut steepest) = ([0, 0], [1, 1]);
            for k in rows.iter().map(|row| row[column]).filter(|k| *k != 0) {
                let side = usize::from(k < 0);
                (counts[side], steepest[side]) = (counts[side] + 1, k.abs().max(steepest[side]));
            }
            (counts != [0, 0] && steepest.contains(&1)).then_some((counts[0] * counts[1], column))
        };
        let (_, column) = (first..width).filter_map(growth).min().filter(|best| best.0 + rows.len() <= MAX_ROWS)?;
        let bounds = rows.extract_if(.., |row| row[column] != 0);
        let (lowers, uppers): (Vec<_>, Vec<_>) = bounds.partition(|row| row[column] > 0);
        for (lower, upper) in lowers.iter().cartesian_product(&uppers) {
            rows.push(combine_bounds(lower, upper, column)?);
        }
    }
}

/// Whether the rows have an integer solution, if elimination can tell.
pub fn is_satisfiable(rows: Vec<Row>) -> Option<bool> {
    eliminate_columns(rows, 1).map(|left| left.is_empty())
}

/// What `rows` say of the unknowns before column `first`, beyond what `known` says of them.
pub fn project_rows(rows: Vec<Row>, first: usize, known: &[Row]) -> Option<Vec<Row>> {
    let mut left = eliminate_columns(rows, first)?;
    for index in (0..left.len()).rev() {
        let row = left.remove(index);
        let mut denial = row.iter().map(|entry| -entry).collect_vec();
        denial[0] -= 1;
        if is_satisfiable([&left, known, &[denial]].concat())? {
            left.insert(index, row);
        }
    }
    Some(left)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_enumeration() {
        let mut decided = [0, 0];
        for seed in 0..3000 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let constraints = (1..4).cartesian_product([1, -1]);
            let mut rows = constraints
                .map(|(index, k)| {
                    (0..4)
                        .map(|position| if position == 0 { 4 } else { k * i64::from(position == index) })
                        .collect_vec()
                })
                .collect_vec();
            rows.extend(
                (0..rng.usize(1..6)).map(|_| vec![rng.i64(-6..6), rng.i64(-1..=1), rng.i64(-2..=2), rng.i64(-3..=3)]),
            );
            let holds = |point: Vec<i64>| {
                rows.iter().all(|row| row[0] + (0..3).map(|index| row[index + 1] * point[index]).sum::<i64>() >= 0)
            };
            let expected = (0..3).map(|_| -4..=4).multi_cartesian_product().any(holds);
            if let Some(projection) = project_rows(rows.clone(), 2, &[]) {
                for x in -5..=5 {
                    let is_reached = (-4..=4).cartesian_product(-4..=4).any(|(y, z)| holds(vec![x, y, z]));
                    assert_eq!(projection.iter().all(|row| row[0] + row[1] * x >= 0), is_reached, "seed {seed}");
                }
            }
            if let Some(answer) = is_satisfiable(rows) {
                assert_eq!(answer, expected, "seed {seed}");
                decided[usize::from(answer)] += 1;
            }
        }
        assert!(decided.iter().all(|count| *count > 200), "{decided:?}");
    }
}
