//! Checks the folding rules and the trip-count formulas against wrapping arithmetic at eight bits.

use itertools::{Itertools, iproduct};

use super::algebra::{MinMaxKind, Scev, ScevArena, ScevKind};
use super::count::ExitTest;
use crate::algebra::{IntPredicate, make_low_mask, sign_extend};
use crate::llvm::NaturalLoopId;

/// Two unknowns, and the iteration of an outer and an inner loop.
#[derive(Clone, Copy)]
struct Point {
    unknowns: [u64; 2],
    iterations: [u64; 2],
}

fn evaluate(arena: &ScevArena, scev: Scev, point: Point) -> u64 {
    let value = |operand: &Scev| evaluate(arena, *operand, point);
    let wide = match arena.get_kind(scev) {
        ScevKind::Const(bits) => *bits,
        ScevKind::Unknown(number, _) => point.unknowns[*number],
        ScevKind::Add(parts) => parts.iter().map(value).fold(0, u64::wrapping_add),
        ScevKind::Mul(parts) => parts.iter().map(value).fold(1, u64::wrapping_mul),
        ScevKind::UDiv(a, b) => value(a) / value(b),
        ScevKind::Trunc(operand) | ScevKind::Extend { signed: false, operand } => value(operand),
        ScevKind::Extend { operand, .. } => sign_extend(value(operand), arena.get_bit_width(*operand)) as u64,
        ScevKind::MinMax(kind, parts) => {
            parts.iter().map(value).reduce(|a, b| apply_min_max(*kind, a, b, arena.get_bit_width(scev))).unwrap()
        }
        ScevKind::AddRec { start, step, loop_id } => {
            (0..point.iterations[loop_id.0]).fold(value(start), |sum, earlier| {
                let mut then = point;
                then.iterations[loop_id.0] = earlier;
                sum.wrapping_add(evaluate(arena, *step, then))
            })
        }
    };
    wide & make_low_mask(arena.get_bit_width(scev))
}

fn apply_min_max(kind: MinMaxKind, a: u64, b: u64, bits: u32) -> u64 {
    let is_less = if kind.signed { sign_extend(a, bits) < sign_extend(b, bits) } else { a < b };
    if is_less == kind.is_max { b } else { a }
}

/// A random expression, and its value computed without any folding.
fn generate_expression(arena: &mut ScevArena, rng: &mut fastrand::Rng, depth: u32, point: Point) -> (Scev, u8) {
    if depth == 0 {
        let (which, constant) = (rng.usize(..2), [0, 1, 127, 128, 255, rng.u8(..)][rng.usize(..6)]);
        let (start, step) = (arena.get_unknown(which, None, 8), arena.get_constant(constant.into(), 8));
        let stepped = (point.unknowns[which] as u8).wrapping_add(constant.wrapping_mul(point.iterations[which] as u8));
        return [
            (start, point.unknowns[which] as u8),
            (step, constant),
            (arena.get_add_rec(start, step, NaturalLoopId(which)), stepped),
        ][rng.usize(..3)];
    }
    let ((a, x), (b, y)) =
        (generate_expression(arena, rng, depth - 1, point), generate_expression(arena, rng, depth - 1, point));
    let (kind, divisor) = (MinMaxKind { signed: rng.bool(), is_max: rng.bool() }, rng.u8(1..));
    match rng.u8(..6) {
        0 => (arena.add(a, b), x.wrapping_add(y)),
        1 => (arena.sub(a, b), x.wrapping_sub(y)),
        2 => (arena.mul(a, b), x.wrapping_mul(y)),
        3 => (arena.udiv_constant(a, divisor.into()), x / divisor),
        4 => (arena.get_min_max(kind, vec![a, b]), apply_min_max(kind, x.into(), y.into(), 8) as u8),
        _ => {
            let narrow = arena.resize(a, false, 5);
            (arena.resize(narrow, kind.signed, 8), if kind.signed { sign_extend(x.into(), 5) as u8 } else { x & 31 })
        }
    }
}

#[test]
fn folding_and_exit_values_keep_the_value() {
    let (mut rng, mut closed) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..20_000 {
        let mut arena = ScevArena::new(vec![None, Some(NaturalLoopId(0))]);
        let point = Point { unknowns: [rng.u64(..256), rng.u64(..256)], iterations: [rng.u64(..4), rng.u64(..5)] };
        let depth = rng.u32(1..4);
        let (scev, expected) = generate_expression(&mut arena, &mut rng, depth, point);
        assert_eq!(evaluate(&arena, scev, point), expected.into());
        let count = arena.get_constant(point.iterations[1] as i64, 8);
        if let Some(last) = arena.evaluate_at_iteration(scev, NaturalLoopId(1), count) {
            assert_eq!(
                evaluate(&arena, last, Point { iterations: [point.iterations[0], 0], ..point }),
                expected.into()
            );
            closed += 1;
        }
    }
    assert!(closed > 15_000);
}

#[test]
fn trip_counts_match_the_loop() {
    let orders = iproduct!([false, true], [false, true]).flat_map(|(signed, or_equal)| {
        [IntPredicate::Less { signed, or_equal }, IntPredicate::Greater { signed, or_equal }]
    });
    let mut checked = 0;
    for (predicate, step, no_wrap) in
        iproduct!(orders.chain([IntPredicate::Ne]).collect_vec(), [-7, -2, -1, 1, 3, 4], [false, true])
    {
        let mut arena = ScevArena::new(Vec::new());
        let [start, limit] = [0, 1].map(|number| arena.get_unknown(number, None, 8));
        let Some(count) =
            arena.compute_exact_exit_iteration(ExitTest { start, step, predicate, limit }, no_wrap, false)
        else {
            continue;
        };
        let signed =
            matches!(predicate, IntPredicate::Less { signed: true, .. } | IntPredicate::Greater { signed: true, .. });
        let read = |bits: i64| if signed { sign_extend(bits as u64, 8) } else { bits & 255 };
        for (first, end) in iproduct!(0..256, 0..256) {
            let goes_on = |value: i64| match predicate {
                IntPredicate::Less { or_equal, .. } => value < read(end) + i64::from(or_equal),
                IntPredicate::Greater { or_equal, .. } => value > read(end) - i64::from(or_equal),
                _ => value != read(end),
            };
            let trip_count = (0..256).find(|trip_counts| !goes_on(read(first + trip_counts * step)));
            if let Some(trip_counts) = trip_count
                .filter(|trip_count| !no_wrap || read(first + trip_count * step) == read(first) + trip_count * step)
            {
                let point = Point { unknowns: [first as u64, end as u64], iterations: [0; 2] };
                assert_eq!(
                    evaluate(&arena, count, point),
                    trip_counts as u64,
                    "from {first} by {step} while {predicate:?} {end}"
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 2_000_000);
}
