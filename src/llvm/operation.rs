//! What an instruction does, in the model's terms.

use llvm_sys::LLVMIntPredicate::*;
use llvm_sys::LLVMOpcode::*;
use llvm_sys::core::*;
use llvm_sys::target::{LLVMABISizeOfType, LLVMGetModuleDataLayout, LLVMOffsetOfElement};
use llvm_sys::{LLVMAtomicOrdering, LLVMIntPredicate, LLVMOpcode, LLVMTypeKind};

use super::{Function, Value};
use crate::algebra::{FastMath, FloatPredicate, IntPredicate, Op, sign_extend};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An argument, a global or a plain constant.
    Leaf,
    Pure(Op),
    /// A conversion between a pointer and a 64-bit integer.
    Reinterpret,
    Address,
    Phi,
    Load,
    Store,
    MemSet,
    MemCopy,
    VolatileOrAtomic,
    /// A call that only informs the optimizer.
    Hint,
    Lifetime,
    /// A call of the C library's complex multiplication.
    ComplexProduct,
    /// One element of a vector or of a pair.
    Part(u32),
    Call,
    Alloca,
    Branch,
    Switch,
    Other,
}

/// The ways in which an operation is known not to wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NoWrapFlags {
    pub signed: bool,
    pub unsigned: bool,
}

pub(super) const OPCODES: [(LLVMOpcode, Op); 30] = [
    (LLVMAdd, Op::Add),
    (LLVMSub, Op::Sub),
    (LLVMMul, Op::Mul),
    (LLVMUDiv, Op::UDiv),
    (LLVMSDiv, Op::SDiv),
    (LLVMURem, Op::URem),
    (LLVMSRem, Op::SRem),
    (LLVMShl, Op::Shl),
    (LLVMLShr, Op::LShr),
    (LLVMAShr, Op::AShr),
    (LLVMAnd, Op::And),
    (LLVMOr, Op::Or),
    (LLVMXor, Op::Xor),
    (LLVMFAdd, Op::FAdd),
    (LLVMFSub, Op::FSub),
    (LLVMFMul, Op::FMul),
    (LLVMFDiv, Op::FDiv),
    (LLVMFNeg, Op::FNeg),
    (LLVMSelect, Op::Select),
    (LLVMTrunc, Op::Trunc),
    (LLVMZExt, Op::ZExt),
    (LLVMSExt, Op::SExt),
    (LLVMFPTrunc, Op::FpTrunc),
    (LLVMFPExt, Op::FpExt),
    (LLVMFPToUI, Op::FpToUi),
    (LLVMFPToSI, Op::FpToSi),
    (LLVMUIToFP, Op::UiToFp),
    (LLVMSIToFP, Op::SiToFp),
    (LLVMBitCast, Op::BitCast),
    (LLVMFreeze, Op::Freeze),
];

pub(super) const NAMED: [(&str, Op); 6] = [
    ("smin", Op::SMin),
    ("smax", Op::SMax),
    ("umin", Op::UMin),
    ("umax", Op::UMax),
    ("abs", Op::Abs),
    ("fmuladd", Op::MulAdd),
];

#[rustfmt::skip]
const LANE_WISE: [&str; 40] = [
    "fabs", "sqrt", "fma", "minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum", "copysign", "floor",
    "ceil", "trunc", "rint", "nearbyint", "round", "roundeven", "exp", "exp2", "exp10", "log", "log2", "log10", "pow",
    "sin", "cos", "tan", "tanh", "atan", "ctpop", "ctlz", "cttz", "bswap", "bitreverse", "fshl", "fshr", "sadd.sat",
    "uadd.sat", "ssub.sat", "usub.sat",
];

pub(super) const PREDICATES: [(LLVMIntPredicate, IntPredicate); 10] = [
    (LLVMIntEQ, IntPredicate::Eq),
    (LLVMIntNE, IntPredicate::Ne),
    (LLVMIntUGT, IntPredicate::Greater { signed: false, or_equal: false }),
    (LLVMIntUGE, IntPredicate::Greater { signed: false, or_equal: true }),
    (LLVMIntULT, IntPredicate::Less { signed: false, or_equal: false }),
    (LLVMIntULE, IntPredicate::Less { signed: false, or_equal: true }),
    (LLVMIntSGT, IntPredicate::Greater { signed: true, or_equal: false }),
    (LLVMIntSGE, IntPredicate::Greater { signed: true, or_equal: true }),
    (LLVMIntSLT, IntPredicate::Less { signed: true, or_equal: false }),
    (LLVMIntSLE, IntPredicate::Less { signed: true, or_equal: true }),
];

impl Value {
    pub fn kind(self) -> Kind {
        let Some(opcode) = self.opcode() else { return Kind::Leaf };
        // SAFETY: it runs only on loads and stores.
        let is_plain = || unsafe {
            LLVMGetVolatile(self.0) == 0 && LLVMGetOrdering(self.0) == LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic
        };
        match opcode {
            LLVMGetElementPtr if self.ty().is_pointer() => Kind::Address,
            _ if !self.is_instruction() => Kind::Leaf,
            LLVMPHI => Kind::Phi,
            LLVMLoad if is_plain() => Kind::Load,
            LLVMStore if is_plain() => Kind::Store,
            LLVMLoad | LLVMStore | LLVMAtomicRMW | LLVMAtomicCmpXchg | LLVMFence => Kind::VolatileOrAtomic,
            LLVMCall | LLVMInvoke => self.classify_call(),
            LLVMExtractElement => self.operand(1).as_constant().map_or(Kind::Other, |index| Kind::Part(index as u32)),
            // SAFETY: the value is an `extractvalue`, which has an index.
            LLVMExtractValue if unsafe { LLVMGetNumIndices(self.0) } == 1 => {
                // SAFETY: the value is an `extractvalue`, which has an index.
                Kind::Part(unsafe { *LLVMGetIndices(self.0) })
            }
            LLVMAlloca => Kind::Alloca,
            LLVMBr => Kind::Branch,
            LLVMSwitch => Kind::Switch,
            LLVMPtrToInt | LLVMIntToPtr if [self, self.operand(0)].map(Value::int_bits) == [Some(64); 2] => {
                Kind::Reinterpret
            }
            LLVMICmp => {
                // SAFETY: the value is a comparison of this kind.
                let raw_predicate = unsafe { LLVMGetICmpPredicate(self.0) };
                PREDICATES
                    .iter()
                    .find(|entry| entry.0 == raw_predicate)
                    .map_or(Kind::Other, |entry| Kind::Pure(Op::ICmp(entry.1)))
            }
            // SAFETY: the value is a comparison of this kind.
            LLVMFCmp => Kind::Pure(Op::FCmp(FloatPredicate(unsafe { LLVMGetFCmpPredicate(self.0) } as u8))),
            _ => OPCODES.iter().find(|entry| entry.0 == opcode).map_or(Kind::Other, |entry| Kind::Pure(entry.1)),
        }
    }

    fn calls_declaration(self) -> bool {
        // SAFETY: the caller has found that the callee is a function.
        unsafe { LLVMIsDeclaration(LLVMGetCalledValue(self.0)) != 0 }
    }

    /// The size of a stack variable with a constant size.
    pub fn get_allocated_bytes(self, function: Function) -> u64 {
        assert_eq!(self.kind(), Kind::Alloca);
        // SAFETY: the value is an `alloca`, whose type has a size in the layout of its module.
        let element_bytes = unsafe {
            LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(function.0)), LLVMGetAllocatedType(self.0))
        };
        element_bytes.saturating_mul(self.operand(0).as_constant().unwrap_or(1))
    }

    fn classify_call(self) -> Kind {
        let callee = self.get_callee_name().unwrap_or_default();
        if matches!(&*callee, "__mulsc3" | "__muldc3")
            && self.opcode() == Some(LLVMCall)
            && self.operands().len() == 4
            && self.calls_declaration()
        {
            return Kind::ComplexProduct;
        }
        let Some(name) = callee.strip_prefix("llvm.") else { return Kind::Call };
        let stem = name.rsplit_once('.').map_or(name, |parts| parts.0);
        let transfer = |kind| if self.operand(3).as_constant() == Some(0) { kind } else { Kind::VolatileOrAtomic };
        match stem {
            "assume" | "experimental.noalias.scope" => Kind::Hint,
            "lifetime.start" | "lifetime.end" => Kind::Lifetime,
            "memset.p0" => transfer(Kind::MemSet),
            "memcpy.p0.p0" => transfer(Kind::MemCopy),
            _ => {
                let named = NAMED.iter().find(|entry| entry.0 == stem).map(|entry| entry.1);
                named
                    .or_else(|| LANE_WISE.iter().find(|name| **name == stem).map(|name| Op::Intrinsic(name)))
                    .map_or(Kind::Call, Kind::Pure)
            }
        }
    }

    /// The operation and operands of a pure instruction.
    pub fn as_pure(self) -> Option<(Op, Vec<Value>)> {
        let Kind::Pure(op) = self.kind() else { return None };
        let mut operands = self.operands();
        if op.has_poison_flag() {
            operands.pop();
        }
        Some((op, operands))
    }

    /// The pointer that a load, store or block transfer writes through, or else reads through.
    pub fn get_pointer_operand(self) -> Value {
        self.operand(usize::from(self.opcode() == Some(LLVMStore)))
    }

    pub fn fast_math(self) -> FastMath {
        // SAFETY: the flags are read only from an instruction that has them.
        unsafe {
            FastMath(if self.is_instruction() && LLVMCanValueUseFastMathFlags(self.0) != 0 {
                LLVMGetFastMathFlags(self.0)
            } else {
                0
            })
        }
    }

    /// For a disjoint `or`, the facts of the sum that it equals. For `zext nneg`, `signed`.
    pub fn get_no_wrap_flags(self) -> NoWrapFlags {
        // SAFETY: each flag is read only from an opcode that has it.
        unsafe {
            match self.opcode().filter(|_| self.is_instruction()) {
                Some(LLVMAdd | LLVMSub | LLVMMul | LLVMShl) => {
                    NoWrapFlags { signed: LLVMGetNSW(self.0) != 0, unsigned: LLVMGetNUW(self.0) != 0 }
                }
                Some(LLVMOr) if LLVMGetIsDisjoint(self.0) != 0 => NoWrapFlags { signed: true, unsigned: true },
                Some(LLVMZExt) => NoWrapFlags { signed: LLVMGetNNeg(self.0) != 0, unsigned: true },
                Some(LLVMGetElementPtr) => {
                    NoWrapFlags { signed: false, unsigned: LLVMGEPGetNoWrapFlags(self.0) & 4 != 0 }
                }
                _ => NoWrapFlags::default(),
            }
        }
    }

    /// What an address adds to its first operand: a constant, and signed indices with their scales in bytes.
    pub fn get_gep_offsets(self, function: Function) -> Option<(i64, Vec<(Value, i64)>)> {
        assert_eq!(self.kind(), Kind::Address);
        let (mut constant, mut scaled) = (0i64, Vec::new());
        // SAFETY: the call accepts any live type.
        unsafe {
            let layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function.0));
            let mut ty = LLVMGetGEPSourceElementType(self.0);
            for (depth, index) in self.operands().into_iter().skip(1).enumerate() {
                let bits = index.int_bits()?;
                if depth > 0 && LLVMGetTypeKind(ty) == LLVMTypeKind::LLVMStructTypeKind {
                    let field = index.as_constant()? as u32;
                    constant = constant.wrapping_add(LLVMOffsetOfElement(layout, ty, field) as i64);
                    ty = LLVMStructGetTypeAtIndex(ty, field);
                    continue;
                }
                if depth > 0 {
                    ty = LLVMGetElementType(ty);
                }
                let scale = LLVMABISizeOfType(layout, ty) as i64;
                match index.as_constant() {
                    Some(value) => constant = constant.wrapping_add(sign_extend(value, bits).wrapping_mul(scale)),
                    None => scaled.push((index, scale)),
                }
            }
        }
        Some((constant, scaled))
    }

    /// A pointer as another one plus a constant number of bytes.
    pub fn as_field(self, function: Function) -> (Value, i64) {
        let parts = (self.kind() == Kind::Address).then(|| self.get_gep_offsets(function)).flatten();
        parts.filter(|parts| parts.1.is_empty()).map_or((self, 0), |parts| (self.operand(0), parts.0))
    }

    /// The cases of a switch, in the order of its successors after the default.
    pub fn get_case_values(self) -> Vec<Value> {
        assert_eq!(self.kind(), Kind::Switch);
        // SAFETY: the value is a switch, and each index is that of a case.
        unsafe { (1..LLVMGetNumSuccessors(self.0)).map(|index| Value(LLVMGetSwitchCaseValue(self.0, index))).collect() }
    }
}
