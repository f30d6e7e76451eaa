//! Each rewrite keeps the results of seeded random nests, as the interpreter computes them.

use fastrand::Rng;

use super::*;
use crate::algebra::{Expr, Factor, IntPredicate, Op, ReductionOperator, Ty};
use crate::cost::Capabilities;
use crate::model::builder::{ScopBuilder, WORD, create_access, create_load};
use crate::model::format_scop;
use crate::model::interpreter::interpret;

const BYTE: Ty = Ty::Int(8);
const GREATER: Op = Op::ICmp(IntPredicate::Greater { signed: true, or_equal: false });

/// Runs `rewrite` on a nest from `generate` for each of `seed_count` seeds, at sizes up to `max_sizes`. Returns how
/// many runs needed less than half the stores.
fn check_rewrite(
    seed_count: u64,
    max_sizes: [i64; 2],
    generate: impl Fn(&mut Rng) -> Scop,
    rewrite: Alternative,
) -> usize {
    let (mut rewritten_count, mut cheaper_count) = (0, 0);
    for seed in 0..seed_count {
        let (mut rng, solver) = (Rng::with_seed(seed), Solver::new().unwrap());
        let source = Candidate::new(generate(&mut rng), Condition::TRUE);
        let target = Target { has_byte_products: rng.bool(), ..Target::AVX2 };
        let model = CostModel::new(source.analyze(&solver).unwrap(), target, Capabilities::LLVM, None);
        let result = source.apply(&solver, Effect::ChangesOperations, |rewriter| rewrite(rewriter, &model));
        let Some(candidate) = result.unwrap() else { continue };
        rewritten_count += 1;
        for sizes in [
            [rng.i64(0..3), rng.i64(0..4)],
            [rng.i64(3..9), rng.i64(0..4)],
            max_sizes.map(|max| rng.i64(max * 4 / 5..=max)),
        ] {
            let expected = interpret(&source.scop, &sizes).unwrap();
            let Some(actual) = interpret(&candidate.scop, &sizes) else { continue };
            assert!(
                expected.memory == actual.memory,
                "seed {seed} at {sizes:?}:\n{}",
                format_scop(&source.scop, &source.scop.body)
            );
            cheaper_count += usize::from(actual.store_count * 2 < expected.store_count);
        }
    }
    assert!(rewritten_count * 3 > seed_count, "only {rewritten_count} of {seed_count} nests were rewritten");
    cheaper_count
}

fn choose_operator(rng: &mut Rng) -> ReductionOperator {
    use ReductionOperator::*;
    rng.choice([Add, Add, Xor, Mul, And, Or, UMin, SMax, SMax]).unwrap()
}

/// `y[i] = x[..] ⊕ ...` over `depth` inner loops with random bounds, whose terms may be earlier results.
fn generate_overlapping_reductions(rng: &mut Rng, depth: usize) -> Scop {
    let mut builder = ScopBuilder::new();
    let ([n, width], [x, y, _], loop_ids) = (builder.sizes.clone(), builder.arrays, builder.add_loops::<3>());
    let (induction_variables, i) = (&loop_ids[..=depth], loop_ids[0].to_index());
    let results = i.between(0, &n - 1);
    let mut domain = results.clone();
    for (level, loop_id) in induction_variables.iter().enumerate().skip(1) {
        let outer = induction_variables[rng.usize(..level)].to_index();
        let lows = [0.into(), outer.clone(), outer.clone(), &outer - &width, &n - &outer];
        let highs = [outer.clone(), &i * 2, &i * 3 + 1, &outer + &width, n.clone(), width.clone(), &i - &outer];
        let (low, high) = (rng.choice(lows).unwrap() + rng.i64(0..2), rng.choice(highs).unwrap() - rng.i64(0..2));
        domain = domain & loop_id.to_index().between(low, high);
    }
    let generate_load = |rng: &mut Rng| {
        let index = induction_variables[rng.usize(1..=depth)].to_index() + &i * rng.choice([0, 0, 0, 1, -1]).unwrap();
        if rng.u8(..5) == 0 { create_load(y, WORD, &[index - rng.i64(1..3)]) } else { create_load(x, WORD, &[index]) }
    };
    let term = match rng.choice([None, None, Some(Op::Mul), Some(Op::Add), Some(Op::And)]).unwrap() {
        Some(op) => Expr::binary(op, generate_load(rng), generate_load(rng)),
        None => generate_load(rng),
    };
    let total = builder.scop.add_temporary("total", WORD, &induction_variables[..1]);
    builder.add_statement(&induction_variables[..1], &results, &total, Expr::constant(WORD, rng.u64(..)));
    builder.add_statement(
        induction_variables,
        &domain,
        &total,
        choose_operator(rng).combine(Expr::load(total.clone()), term),
    );
    builder.add_statement(&induction_variables[..1], &results, &create_access(y, WORD, &[i]), Expr::load(total));
    builder.finish()
}

#[test]
fn simplification_keeps_results() {
    let simplify: Alternative = |rewriter, _| simplify::simplify_reductions(rewriter, &mut false);
    let cheaper_count = check_rewrite(250, [70, 46], |rng| generate_overlapping_reductions(rng, 1), simplify)
        + check_rewrite(80, [13, 7], |rng| generate_overlapping_reductions(rng, 2), simplify);
    assert!(cheaper_count > 60, "only {cheaper_count} runs became cheaper");
}

/// A nest over `m` rows of about `n` columns, whose one statement `generate` makes from the row and the column.
fn generate_rows(rng: &mut Rng, generate: impl Fn(&mut Rng, &mut ScopBuilder, [LoopId; 2], &Condition)) -> Scop {
    let mut builder = ScopBuilder::new();
    let ([n, m], [row, column]) = (builder.sizes.clone(), builder.add_loops());
    let first = row.to_index() * rng.i64(0..2) + rng.i64(0..3);
    let domain = row.to_index().between(0, m - 1) & column.to_index().between(first, n - 1);
    generate(rng, &mut builder, [row, column], &domain);
    builder.finish()
}

fn check_row_rewrite(
    max_sizes: [i64; 2],
    rewrite: Alternative,
    generate: impl Fn(&mut Rng, &mut ScopBuilder, [LoopId; 2], &Condition),
) {
    check_rewrite(40, max_sizes, |rng| generate_rows(rng, &generate), rewrite);
}

#[test]
fn histogram_splitting_keeps_results() {
    check_row_rewrite(
        [90, 3],
        |rewriter, _| histogram::split_histogram(rewriter, 0),
        |rng, builder, loop_ids, domain| {
            let ([x, y, z], subscripts) = (builder.arrays, loop_ids.map(LoopId::to_index));
            let bin = Expr::binary(Op::And, create_load(x, BYTE, &subscripts), Expr::constant(BYTE, rng.u64(1..32)));
            let bin = IndexExpr::from(Factor::Value(bin.cast(Op::ZExt, Ty::I64)));
            let mut target = create_access(y, WORD, &[&subscripts[0] * rng.i64(0..2), bin]);
            target.subscripts[1] = IndexExpr::unknown();
            let value = choose_operator(rng).combine(Expr::load(target.clone()), create_load(z, WORD, &subscripts));
            builder.add_statement(&loop_ids, domain, &target, value);
        },
    );
}

#[test]
fn linear_recurrence_splitting_keeps_results() {
    let rewrite: Alternative = |rewriter, _| linear_recurrence::split_linear_recurrence(rewriter, 0);
    check_row_rewrite([560, 2], rewrite, |rng, builder, loop_ids, domain| {
        let ([x, y, _], ty) = (builder.arrays, Ty::Int(rng.choice([16, 32]).unwrap()));
        let target = create_access(y, ty, &[loop_ids[0].to_index() * rng.i64(0..2)]);
        let state = Expr::load(target.clone());
        let scaled = match rng.bool() {
            true => Expr::binary(Op::Mul, state, Expr::constant(ty, rng.u64(..) | 1)),
            false => {
                Expr::binary(Op::Sub, Expr::binary(Op::Shl, state.clone(), Expr::constant(ty, rng.u64(1..9))), state)
            }
        };
        let value = Expr::binary(
            rng.choice([Op::Add, Op::Sub]).unwrap(),
            scaled,
            create_load(x, ty, &loop_ids.map(LoopId::to_index)),
        );
        builder.add_statement(&loop_ids, domain, &target, value);
    });
}

#[test]
fn deferred_updates_keep_results() {
    let rewrite: Alternative = |rewriter, _| conditional_update::defer_conditional_update(rewriter, 0);
    check_row_rewrite([30, 4], rewrite, |rng, builder, loop_ids, domain| {
        let [x, y, z] = builder.arrays;
        let (target, term) =
            (create_access(y, WORD, &[loop_ids[0].to_index()]), create_load(x, WORD, &loop_ids.map(LoopId::to_index)));
        let accumulator = Expr::load(target.clone());
        let (compared, value) = match rng.bool() {
            true => (accumulator, term.clone()),
            false => (
                create_load(z, WORD, &[loop_ids[1].to_index()]),
                choose_operator(rng).combine(accumulator, term.clone()),
            ),
        };
        builder.add_statement(&loop_ids, domain, &target, value).predicate =
            Some(Expr::apply(GREATER, Ty::BOOL, [term, compared]));
    });
}

#[test]
fn grouped_narrow_terms_keep_results() {
    check_row_rewrite([40, 3], dot_product::group_narrow_terms, |rng, builder, loop_ids, domain| {
        let [x, y, z] = builder.arrays;
        let (bits, is_difference) = (rng.choice([8, 8, 16]).unwrap(), rng.u8(..3) == 0);
        let [a, b] = [x, z].map(|array| {
            let load = create_load(
                array,
                Ty::Int(bits),
                &[loop_ids[0].to_index(), loop_ids[1].to_index() * rng.choice([1, 1, -1]).unwrap()],
            );
            load.cast(if is_difference || bits == 8 && rng.bool() { Op::ZExt } else { Op::SExt }, WORD)
        });
        let term = if is_difference {
            Expr::apply(Op::Abs, WORD, [Expr::binary(Op::Sub, a, b)])
        } else {
            Expr::binary(Op::Mul, a, b)
        };
        let target = create_access(y, WORD, &[loop_ids[0].to_index()]);
        builder.add_statement(
            &loop_ids,
            domain,
            &target,
            ReductionOperator::Add.combine(Expr::load(target.clone()), term),
        );
    });
}

#[test]
fn node_splitting_keeps_results() {
    check_row_rewrite([20, 4], node_splitting::split_nodes, |rng, builder, loop_ids, domain| {
        let ([x, y, z], [row, column]) = (builder.arrays, loop_ids.map(LoopId::to_index));
        let factors = (0..6)
            .map(|shift| create_load(rng.choice([x, x, x, z, z, y]).unwrap(), WORD, &[row.clone(), &column + shift]));
        let term = factors.reduce(|a, b| Expr::binary(Op::Mul, a, b)).unwrap();
        let value = Expr::binary(Op::Xor, create_load(y, WORD, &[row.clone(), &column - 1]), term);
        builder.add_statement(&loop_ids, domain, &create_access(y, WORD, &[row, column]), value);
    });
}

#[test]
fn unskewing_keeps_results() {
    let generate_band = |rng: &mut Rng| {
        let mut builder = ScopBuilder::new();
        let ([n, width], [x, y, _], [i, j]) = (builder.sizes.clone(), builder.arrays, builder.add_loops());
        let start = i.to_index() * rng.choice([1, -1]).unwrap();
        let domain = i.to_index().between(0, n - 1) & j.to_index().between(&start, &start + width);
        let target = create_access(y, WORD, &[j.to_index()]);
        let scaled = Expr::binary(Op::Mul, Expr::load(target.clone()), create_load(x, WORD, &[i.to_index()]));
        builder.add_statement(
            &[i, j],
            &domain,
            &target,
            Expr::binary(Op::Xor, scaled, Expr::index(WORD, i.to_index())),
        );
        builder.finish()
    };
    check_rewrite(10, [20, 6], generate_band, reordering::unskew_windows);
}

#[test]
fn precomputed_terms_keep_results() {
    let generate_product = |rng: &mut Rng| {
        let mut builder = ScopBuilder::new();
        let ([n, m], [x, y, z], loop_ids) = (builder.sizes.clone(), builder.arrays, builder.add_loops::<3>());
        let [i, k, j] = loop_ids.map(LoopId::to_index);
        let domain = i.between(0, &n - 1) & k.between(&i * rng.i64(0..2), m) & j.between(0, n - &i * rng.i64(0..2));
        let factor = create_load(rng.choice([x, x, x, y]).unwrap(), Ty::F32, &[i.clone(), k.clone()]);
        let factor = Expr::binary(Op::FMul, factor, Expr::float(Ty::F32, 0.3));
        let target = create_access(y, Ty::F32, &[i, j.clone()]);
        let product = Expr::binary(Op::FMul, factor, create_load(z, Ty::F32, &[k, j]));
        builder.add_statement(&loop_ids, &domain, &target, Expr::binary(Op::FAdd, Expr::load(target.clone()), product));
        builder.finish()
    };
    check_rewrite(20, [8, 8], generate_product, invariant_terms::precompute_invariant_terms);
}

#[test]
fn border_separation_keeps_results() {
    check_row_rewrite(
        [20, 4],
        |rewriter, _| borders::separate_borders(rewriter),
        |rng, builder, loop_ids, domain| {
            let ([x, y, _], [row, column]) = (builder.arrays, loop_ids.map(LoopId::to_index));
            let left = (&column - rng.i64(1..5)).max_with(0.into());
            let right = (&column + rng.i64(1..5)).min_with(&builder.sizes[0] - 1);
            let [a, b] =
                [left, right].map(|index| create_load(rng.choice([x, y]).unwrap(), WORD, &[row.clone(), index]));
            builder.add_statement(
                &loop_ids,
                domain,
                &create_access(y, WORD, &[row, column]),
                Expr::binary(Op::Sub, a, b),
            );
        },
    );
}

#[test]
fn triangular_blocking_keeps_results() {
    let generate_solve = |rng: &mut Rng| {
        let mut builder = ScopBuilder::new();
        let ([x, y, _], [i, j]) = (builder.arrays, builder.add_loops());
        let (rows, result) = (i.to_index().between(0, &builder.sizes[0] - 1), create_access(y, WORD, &[i.to_index()]));
        let total = builder.scop.add_temporary("total", WORD, &[i]);
        let term = Expr::binary(
            Op::Mul,
            create_load(x, WORD, &[i.to_index(), j.to_index()]),
            create_load(y, WORD, &[j.to_index()]),
        );
        let terms = &rows & j.to_index().between(rng.i64(0..2), i.to_index() - rng.i64(1..3));
        builder.add_statement(&[i], &rows, &total, Expr::load(result.clone()));
        builder.add_statement(&[i, j], &terms, &total, choose_operator(rng).combine(Expr::load(total.clone()), term));
        builder.add_statement(&[i], &rows, &result, Expr::load(total));
        builder.finish()
    };
    check_rewrite(12, [80, 1], generate_solve, triangular_blocking::block_triangular_loops);
}
