//! Recognizes the statements that update an element with an operator of the table.

use crate::algebra::{Access, Expr, ExprKind, FastMath, FloatPredicate, IntPredicate, Op, ReductionOperator};
use crate::model::Statement;

/// A statement that computes `accumulator = accumulator ⊕ term`.
#[derive(Clone, Debug)]
pub struct Reduction {
    pub operator: ReductionOperator,
    /// Does not read the element.
    pub term: Expr,
    /// Whether the terms may be combined in any order.
    pub is_reorderable: bool,
}

impl Reduction {
    pub fn recognize(statement: &Statement) -> Option<Reduction> {
        let accumulator = Expr::load(statement.target.clone());
        if statement.predicate.as_ref().is_some_and(|predicate| contains_expr(predicate, &accumulator)) {
            return None;
        }
        match_update(&statement.value, &accumulator, &statement.target)
    }

    fn new(operator: ReductionOperator, flags: FastMath, term: Expr) -> Reduction {
        Reduction { operator, is_reorderable: operator.permits_reordering(flags, &term), term }
    }

    /// This update followed by `next`.
    fn compose(self, next: Reduction) -> Option<Reduction> {
        (self.operator == next.operator).then(|| Reduction {
            operator: self.operator,
            is_reorderable: self.is_reorderable
                && next.is_reorderable
                && !(self.operator.is_selection() && next.term.ty().is_float()),
            term: self.operator.combine(self.term, next.term),
        })
    }
}

fn contains_expr(expr: &Expr, accumulator: &Expr) -> bool {
    expr.any_subexpression(&mut |inner| inner == accumulator)
}

fn match_update(value: &Expr, accumulator: &Expr, target: &Access) -> Option<Reduction> {
    let (op, operands) = value.as_apply()?;
    let (ty, flags) = (value.ty(), value.fast_math());
    if op == Op::Select {
        return match_select(operands, flags, accumulator, target);
    }
    let mut using = (0..operands.len()).filter(|&index| contains_expr(&operands[index], accumulator));
    let (Some(index), None) = (using.next(), using.next()) else { return None };
    let flagged = |op: Op, operands: &[Expr]| Expr::new(ty, ExprKind::Apply(op, flags, operands.to_vec()));
    let (operator, term) = match (op, index) {
        (Op::Sub, 0) => (ReductionOperator::Add, Expr::binary(Op::Sub, Expr::constant(ty, 0), operands[1].clone())),
        (Op::FSub, 0) => (ReductionOperator::FAdd, flagged(Op::FNeg, &operands[1..])),
        (Op::MulAdd | Op::Intrinsic("fma"), 2) => (ReductionOperator::FAdd, flagged(Op::FMul, &operands[..2])),
        // The identity of these two is a NaN, which the flag forbids.
        (Op::Intrinsic("minnum"), _) if flags.has_no_nans() => (ReductionOperator::FLess, operands[1 - index].clone()),
        (Op::Intrinsic("maxnum"), _) if flags.has_no_nans() => {
            (ReductionOperator::FGreater, operands[1 - index].clone())
        }
        _ => (ReductionOperator::from_op(op)?, operands[1 - index].clone()),
    };
    let step = Reduction::new(operator, flags, term);
    if operands[index] == *accumulator {
        Some(step)
    } else {
        match_update(&operands[index], accumulator, target)?.compose(step)
    }
}

/// Conditional updates, and floating-point minima and maxima written as a comparison.
fn match_select(operands: &[Expr], flags: FastMath, accumulator: &Expr, target: &Access) -> Option<Reduction> {
    let [test, then, otherwise] = operands else { return None };
    if !contains_expr(test, accumulator) {
        let arm = |value: &Expr| {
            if value == accumulator { Some(None) } else { match_update(value, accumulator, target).map(Some) }
        };
        let arms = [arm(then)?, arm(otherwise)?];
        let operator = arms.iter().flatten().next()?.operator;
        let reorderable = arms.iter().flatten().all(|arm| arm.is_reorderable);
        let same = arms.iter().flatten().all(|arm| arm.operator == operator);
        let [then, otherwise] = arms.map(|arm| arm.map_or_else(|| operator.identity(target.ty), |arm| arm.term));
        return same.then(|| Reduction {
            operator,
            term: Expr::select(test.clone(), then, otherwise),
            is_reorderable: reorderable,
        });
    }
    let (comparison, [left, right]) = test.as_apply()? else { return None };
    let (term, is_negated) = if otherwise == accumulator { (then, false) } else { (otherwise, true) };
    if (then != accumulator && otherwise != accumulator)
        || contains_expr(term, accumulator)
        || ![(term, accumulator), (accumulator, term)].contains(&(left, right))
    {
        return None;
    }
    let takes = match comparison {
        Op::FCmp(predicate) => {
            if is_negated {
                predicate.negate()
            } else {
                predicate
            }
        }
        Op::ICmp(IntPredicate::Less { signed, .. } | IntPredicate::Greater { signed, .. }) => {
            let greatest =
                matches!(comparison, Op::ICmp(IntPredicate::Greater { .. })) ^ is_negated ^ (left == accumulator);
            let operator = [
                [ReductionOperator::UMin, ReductionOperator::UMax],
                [ReductionOperator::SMin, ReductionOperator::SMax],
            ][usize::from(signed)][usize::from(greatest)];
            return Some(Reduction::new(operator, flags, term.clone()));
        }
        _ => return None,
    };
    let takes = if left == accumulator { takes.swap_operands() } else { takes };
    let flags = FastMath(flags.0 | test.fast_math().0);
    let immaterial = (u8::from(flags.has_no_nans()) * FloatPredicate::UNORDERED)
        | (u8::from(flags.ignores_zero_sign()) * FloatPredicate::EQUAL);
    let operator = ReductionOperator::from_comparison(takes.0 & !immaterial)?;
    Some(Reduction::new(operator, flags, term.clone()))
}
