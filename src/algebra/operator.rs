//! The table of reduction operators.

use super::{Expr, ExprKind, FastMath, FloatPredicate, IntPredicate, Op, Ty, make_low_mask};

/// An associative and commutative operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ReductionOperator {
    Add,
    Mul,
    And,
    Or,
    Xor,
    SMin,
    SMax,
    UMin,
    UMax,
    FAdd,
    FMul,
    /// `term < total ? term : total`, which skips a NaN term and keeps a NaN total.
    FLess,
    FGreater,
    /// `fmin`, which skips a NaN on either side.
    FMinNum,
    FMaxNum,
}

enum Identity {
    /// The bits, given the mask of the type.
    Bits(fn(u64) -> u64),
    Float(f64),
}

/// What the IR must grant before terms may be regrouped.
enum Permission {
    Exact,
    Reassociate,
    /// Only a tie between the two zeros shows the order.
    NoSignedZeroTies,
}

enum Combiner {
    Op(Op),
    TakeIf(u8),
}

struct Entry {
    operator: ReductionOperator,
    name: &'static str,
    form: Combiner,
    identity: Identity,
    permission: Permission,
}

const TABLE: [Entry; 15] = {
    use {Identity::*, Permission::*, ReductionOperator::*};
    const fn make_entry(
        operator: ReductionOperator,
        name: &'static str,
        form: Combiner,
        identity: Identity,
        permission: Permission,
    ) -> Entry {
        Entry { operator, name, form, identity, permission }
    }
    [
        make_entry(Add, "+", Combiner::Op(Op::Add), Bits(|_| 0), Exact),
        make_entry(Mul, "*", Combiner::Op(Op::Mul), Bits(|_| 1), Exact),
        make_entry(And, "&", Combiner::Op(Op::And), Bits(|ones| ones), Exact),
        make_entry(Or, "|", Combiner::Op(Op::Or), Bits(|_| 0), Exact),
        make_entry(Xor, "^", Combiner::Op(Op::Xor), Bits(|_| 0), Exact),
        make_entry(SMin, "smin", Combiner::Op(Op::SMin), Bits(|ones| ones >> 1), Exact),
        make_entry(SMax, "smax", Combiner::Op(Op::SMax), Bits(|ones| !(ones >> 1)), Exact),
        make_entry(UMin, "umin", Combiner::Op(Op::UMin), Bits(|ones| ones), Exact),
        make_entry(UMax, "umax", Combiner::Op(Op::UMax), Bits(|_| 0), Exact),
        make_entry(FAdd, "+", Combiner::Op(Op::FAdd), Float(-0.0), Reassociate),
        make_entry(FMul, "*", Combiner::Op(Op::FMul), Float(1.0), Reassociate),
        make_entry(FLess, "min", Combiner::TakeIf(FloatPredicate::LESS), Float(f64::INFINITY), NoSignedZeroTies),
        make_entry(
            FGreater,
            "max",
            Combiner::TakeIf(FloatPredicate::GREATER),
            Float(f64::NEG_INFINITY),
            NoSignedZeroTies,
        ),
        make_entry(FMinNum, "fmin", Combiner::Op(Op::Intrinsic("minnum")), Float(f64::NAN), NoSignedZeroTies),
        make_entry(FMaxNum, "fmax", Combiner::Op(Op::Intrinsic("maxnum")), Float(f64::NAN), NoSignedZeroTies),
    ]
};

impl ReductionOperator {
    fn get_entry(self) -> &'static Entry {
        &TABLE[self as usize]
    }

    pub fn from_op(op: Op) -> Option<ReductionOperator> {
        TABLE
            .iter()
            .find(|entry| matches!(entry.form, Combiner::Op(other_op) if other_op == op))
            .map(|entry| entry.operator)
    }

    /// The one that takes the term on this outcome of comparing it with the element.
    pub fn from_comparison(result: u8) -> Option<ReductionOperator> {
        TABLE
            .iter()
            .find(|entry| matches!(entry.form, Combiner::TakeIf(bits) if bits == result))
            .map(|entry| entry.operator)
    }

    pub fn name(self) -> &'static str {
        self.get_entry().name
    }

    pub fn identity(self, ty: Ty) -> Expr {
        match self.get_entry().identity {
            Identity::Bits(bits) => Expr::constant(ty, bits(make_low_mask(ty.bits()))),
            Identity::Float(value) => Expr::float(ty, value),
        }
    }

    /// `accumulator` updated by `term`.
    pub fn combine(self, accumulator: Expr, term: Expr) -> Expr {
        self.combine_with(accumulator.ty(), accumulator, term, &mut |op, ty, operands| Expr::apply(op, ty, operands))
    }

    /// Like [`ReductionOperator::combine`], for any values that `apply` can compute with.
    pub fn combine_with<T: Clone>(self, ty: Ty, element: T, term: T, apply: &mut dyn FnMut(Op, Ty, &[T]) -> T) -> T {
        match self.get_entry().form {
            Combiner::Op(op) => apply(op, ty, &[element, term]),
            Combiner::TakeIf(result) => {
                let is_taken = apply(Op::FCmp(FloatPredicate(result)), Ty::BOOL, &[term.clone(), element.clone()]);
                apply(Op::Select, ty, &[is_taken, term, element])
            }
        }
    }

    /// Like [`ReductionOperator::combine`], for an update that may itself be regrouped.
    pub fn combine_reorderably(self, accumulator: Expr, term: Expr) -> Expr {
        self.combine_with(accumulator.ty(), accumulator, term, &mut |op, ty, operands| {
            Expr::new(ty, ExprKind::Apply(op, FastMath::REGROUP, operands.to_vec()))
        })
    }

    pub fn as_op(self) -> Option<Op> {
        if let Combiner::Op(op) = self.get_entry().form { Some(op) } else { None }
    }

    /// Whether it is associative even without permission, because the earlier of two equal terms wins.
    pub fn keeps_first_on_tie(self) -> bool {
        self.as_op().is_none()
    }

    /// The operation that takes a term out again, exactly.
    pub fn inverse(self) -> Option<Op> {
        match self {
            ReductionOperator::Add => Some(Op::Sub),
            ReductionOperator::Xor => Some(Op::Xor),
            _ => None,
        }
    }

    /// The product that distributes over it.
    pub fn get_distributing_op(self) -> Option<Op> {
        match self {
            ReductionOperator::Add => Some(Op::Mul),
            ReductionOperator::FAdd => Some(Op::FMul),
            ReductionOperator::Or | ReductionOperator::Xor => Some(Op::And),
            _ => None,
        }
    }

    /// A comparison of a term with the element that fails only where the element stays.
    pub fn get_update_predicate(self) -> Option<Op> {
        use ReductionOperator::*;
        let (signed, or_equal) = (matches!(self, SMin | SMax), false);
        match self {
            SMin | UMin => Some(Op::ICmp(IntPredicate::Less { signed, or_equal })),
            SMax | UMax => Some(Op::ICmp(IntPredicate::Greater { signed, or_equal })),
            FMinNum => Some(Op::FCmp(FloatPredicate(FloatPredicate::GREATER).negate())),
            FMaxNum => Some(Op::FCmp(FloatPredicate(FloatPredicate::LESS).negate())),
            _ => None,
        }
    }

    pub fn is_idempotent(self) -> bool {
        self.is_selection() || matches!(self, ReductionOperator::And | ReductionOperator::Or)
    }

    /// Whether the result is always one of the operands, so that a repeated term changes nothing.
    pub fn is_selection(self) -> bool {
        use ReductionOperator::*;
        matches!(self, SMin | SMax | UMin | UMax | FLess | FGreater | FMinNum | FMaxNum)
    }

    /// Whether `flags` let the terms be combined in any order.
    pub fn permits_reordering(self, flags: FastMath, term: &Expr) -> bool {
        match self.get_entry().permission {
            Permission::Exact => true,
            Permission::Reassociate => flags.allows_reassociation(),
            Permission::NoSignedZeroTies => {
                flags.ignores_zero_sign()
                    || flags == FastMath::REGROUP
                    || matches!(term.as_apply(), Some((Op::Intrinsic("fabs"), _)))
            }
        }
    }
}
