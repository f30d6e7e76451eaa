//! Scalar types and pure operations.

use super::ReductionOperator;

/// Pointers count as 64-bit integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ty {
    Int(u32),
    F32,
    F64,
}

impl Ty {
    pub const BOOL: Ty = Ty::Int(1);
    pub const I64: Ty = Ty::Int(64);

    pub fn bits(self) -> u32 {
        match self {
            Ty::Int(bits) => bits,
            Ty::F32 => 32,
            Ty::F64 => 64,
        }
    }

    pub fn bytes(self) -> i64 {
        i64::from(self.bits().div_ceil(8).next_power_of_two())
    }

    pub fn is_float(self) -> bool {
        !matches!(self, Ty::Int(_))
    }
}

/// The low `bits` bits set.
pub fn make_low_mask(bits: u32) -> u64 {
    u64::MAX >> (64 - bits)
}

pub fn sign_extend(value: u64, bits: u32) -> i64 {
    ((value << (64 - bits)) as i64) >> (64 - bits)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum IntPredicate {
    Eq,
    Ne,
    Less { signed: bool, or_equal: bool },
    Greater { signed: bool, or_equal: bool },
}

impl IntPredicate {
    pub fn negate(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Less { signed, or_equal } => Self::Greater { signed, or_equal: !or_equal },
            Self::Greater { signed, or_equal } => Self::Less { signed, or_equal: !or_equal },
        }
    }

    pub fn swap_operands(self) -> Self {
        match self {
            Self::Less { signed, or_equal } => Self::Greater { signed, or_equal },
            Self::Greater { signed, or_equal } => Self::Less { signed, or_equal },
            equality => equality,
        }
    }
}

/// The outcomes for which a floating-point comparison is true, one bit each, as LLVM numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FloatPredicate(pub u8);

impl FloatPredicate {
    pub const EQUAL: u8 = 1;
    pub const GREATER: u8 = 2;
    pub const LESS: u8 = 4;
    pub const UNORDERED: u8 = 8;

    pub fn negate(self) -> Self {
        Self(self.0 ^ 15)
    }

    pub fn swap_operands(self) -> Self {
        Self(self.0 & (Self::EQUAL | Self::UNORDERED) | (self.0 & Self::GREATER) << 1 | (self.0 & Self::LESS) >> 1)
    }
}

/// Fast-math flags, as LLVM's C API numbers them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FastMath(pub u32);

impl FastMath {
    /// Marks an update that the model may reorder, because it stems from one that may be. It never reaches the IR.
    pub const REGROUP: FastMath = FastMath(1 << 30);
    const CONTRACT: u32 = 32;

    pub fn allows_reassociation(self) -> bool {
        self.0 & 1 != 0 || self == FastMath::REGROUP
    }

    pub fn without_no_infs(self) -> FastMath {
        FastMath(self.0 & !4)
    }

    /// The flags for the IR. The identity of a maximum is infinite, whatever the source promises of its own values.
    pub fn to_emitted(self) -> FastMath {
        FastMath(self.without_no_infs().0 & !FastMath::REGROUP.0)
    }

    pub fn allows_contraction(self) -> bool {
        self.0 & FastMath::CONTRACT != 0
    }

    pub fn without_contraction(self) -> FastMath {
        FastMath(self.0 & !FastMath::CONTRACT)
    }

    pub fn allows_approximation(self) -> bool {
        self.0 & 64 != 0
    }

    /// Whether the program may observe floating-point exceptions. `nnan` makes an invalid operation undefined.
    pub fn keeps_exceptions(self) -> bool {
        !self.has_no_nans()
    }

    pub fn has_no_nans(self) -> bool {
        self.0 & 2 != 0
    }

    pub fn ignores_zero_sign(self) -> bool {
        self.0 & 8 != 0
    }
}

/// An operation on integers that each hold several narrow ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Packed {
    /// Two bytes as the halves of a word.
    Widen {
        signed: bool,
    },
    /// Half by half.
    Add,
    Subtract,
    /// The sum of the two products of signed halves.
    DotHalves,
    /// The sum of the four products of an unsigned and a signed byte.
    DotBytes,
    /// The sum of the eight absolute differences of unsigned bytes.
    Differences,
}

/// Integer operations wrap: no `nsw`, `nuw` or `exact` survives into the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Op {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    SMin,
    SMax,
    UMin,
    UMax,
    Abs,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FNeg,
    MulAdd,
    ICmp(IntPredicate),
    FCmp(FloatPredicate),
    Select,
    Trunc,
    ZExt,
    SExt,
    FpTrunc,
    FpExt,
    FpToUi,
    FpToSi,
    UiToFp,
    SiToFp,
    BitCast,
    Freeze,
    /// A lane-wise LLVM intrinsic that is overloaded on its result type alone.
    Intrinsic(&'static str),
    /// A C library function that may set `errno`, by the name of its `double` form.
    Libm(&'static str),
    /// The real or the imaginary part of the product that the C library gives for two complex numbers.
    ComplexProduct(u32),
    /// Logical and, whose second operand is evaluated only where the first is true.
    AndThen,
    ErrnoAddress,
    /// How many threads an OpenMP team would have.
    ThreadCount,
    /// Combines all active lanes of a block into one value.
    Across(ReductionOperator),
    /// Each lane combined with the lanes before it.
    Prefix(ReductionOperator),
    /// The first operand moved up one lane, with the second in lane zero.
    ShiftIn,
    LastLane,
    Packed(Packed),
}

impl Op {
    pub const FENCE: Op = Op::Intrinsic("arithmetic.fence");

    /// Whether libm computes it, so that its result need not be correctly rounded.
    pub fn is_transcendental(self) -> bool {
        const INTRINSICS: [&str; 12] =
            ["exp", "exp2", "exp10", "log", "log2", "log10", "pow", "sin", "cos", "tan", "tanh", "atan"];
        matches!(self, Op::Libm(name) if name != "sqrt")
            || matches!(self, Op::Intrinsic(name) if INTRINSICS.contains(&name))
    }

    /// Whether it may raise a floating-point exception other than inexact, on operands that are not signaling NaNs.
    pub fn may_raise_exception(self) -> bool {
        use Op::*;
        self.raises_on_nan()
            || self.is_transcendental()
            || matches!(self, FAdd | FSub | FMul | FDiv | MulAdd | FpTrunc | Intrinsic("sqrt" | "fma"))
    }

    /// Whether its x86 instruction may raise the invalid exception on a quiet NaN.
    pub fn raises_on_nan(self) -> bool {
        matches!(self, Op::FCmp(_) | Op::FpToSi | Op::FpToUi)
            || matches!(self, Op::Intrinsic(name) if name.starts_with("min") || name.starts_with("max"))
    }
    /// Whether the intrinsic ends in a flag that makes some inputs poison. The model leaves it unset.
    pub fn has_poison_flag(self) -> bool {
        matches!(self, Op::Abs | Op::Intrinsic("ctlz" | "cttz"))
    }

    /// Whether it may trap, given its second operand where that is a constant.
    pub fn may_trap(self, divisor: Option<u64>, ty: Ty) -> bool {
        self.is_integer_division() && divisor.is_none_or(|bits| sign_extend(bits, ty.bits()) < 1)
    }

    pub fn is_integer_division(self) -> bool {
        matches!(self, Op::UDiv | Op::SDiv | Op::URem | Op::SRem)
    }
}
