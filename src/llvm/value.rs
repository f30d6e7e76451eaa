//! Values and types.

use std::ffi::c_char;

use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMDILocationGetLine, LLVMInstructionGetDebugLoc};
use llvm_sys::prelude::{LLVMTypeRef, LLVMValueRef};
use llvm_sys::{LLVMOpcode, LLVMTypeKind};

use super::Block;
use super::uses::Use;
use crate::algebra::Ty;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(pub(super) LLVMValueRef);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type(pub(super) LLVMTypeRef);

unsafe extern "C" {
    fn polyfold_has_side_effects(instruction: Value) -> bool;
    fn polyfold_variable_name(value: Value, length: &mut usize) -> *const c_char;
    fn polyfold_is_dereferenceable(load: Value) -> bool;
    fn polyfold_can_duplicate(instruction: Value) -> bool;
}

/// Text that LLVM returns as a pointer, with its length in an out-parameter.
pub(super) unsafe fn read_sized_string(get: impl FnOnce(&mut usize) -> *const c_char) -> String {
    let mut length = 0;
    let start = get(&mut length);
    if length == 0 {
        return String::new();
    }
    // SAFETY: the caller promises `length` readable bytes at `start`.
    String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(start.cast(), length) }).into_owned()
}

impl Type {
    pub(super) fn as_inkwell(self) -> inkwell::types::BasicTypeEnum<'static> {
        // SAFETY: the handle is a live type, and inkwell checks that it is a basic one.
        unsafe { inkwell::types::BasicTypeEnum::new(self.0) }
    }
    fn kind(self) -> LLVMTypeKind {
        // SAFETY: the call accepts any live type.
        unsafe { LLVMGetTypeKind(self.0) }
    }

    pub fn is_pointer(self) -> bool {
        // SAFETY: the type is a pointer.
        self.kind() == LLVMTypeKind::LLVMPointerTypeKind && unsafe { LLVMGetPointerAddressSpace(self.0) } == 0
    }

    /// Whether a phi can have this type.
    pub fn can_merge(self) -> bool {
        !matches!(self.kind(), LLVMTypeKind::LLVMVoidTypeKind | LLVMTypeKind::LLVMTokenTypeKind)
    }

    /// The model's type, if it has one.
    pub fn as_scalar(self) -> Option<Ty> {
        match self.kind() {
            LLVMTypeKind::LLVMIntegerTypeKind => {
                // SAFETY: the type is an integer.
                Some(unsafe { LLVMGetIntTypeWidth(self.0) }).filter(|bits| *bits <= 64).map(Ty::Int)
            }
            LLVMTypeKind::LLVMFloatTypeKind => Some(Ty::F32),
            LLVMTypeKind::LLVMDoubleTypeKind => Some(Ty::F64),
            _ => self.is_pointer().then_some(Ty::I64),
        }
    }

    pub fn is_vector(self) -> bool {
        self.kind() == LLVMTypeKind::LLVMVectorTypeKind
    }

    /// One for a scalar.
    pub fn lane_count(self) -> i64 {
        // SAFETY: the type is a vector.
        if self.is_vector() { unsafe { LLVMGetVectorSize(self.0) }.into() } else { 1 }
    }

    pub fn element_type(self) -> Type {
        // SAFETY: the type is a vector.
        if self.lane_count() > 1 { Type(unsafe { LLVMGetElementType(self.0) }) } else { self }
    }

    pub fn to_vector(self, lanes: i64) -> Type {
        // SAFETY: the caller gives a scalar type and a positive count.
        if lanes == 1 { self } else { Type(unsafe { LLVMVectorType(self.0, lanes as u32) }) }
    }

    pub fn zero(self) -> Value {
        // SAFETY: the call accepts any live type.
        Value(unsafe { LLVMConstNull(self.0) })
    }

    pub fn poison(self) -> Value {
        // SAFETY: the call accepts any live type.
        Value(unsafe { LLVMGetPoison(self.0) })
    }
}

impl Value {
    pub fn ty(self) -> Type {
        // SAFETY: the query accepts any live value.
        Type(unsafe { LLVMTypeOf(self.0) })
    }

    /// The width of an integer or pointer of at most 64 bits.
    pub fn int_bits(self) -> Option<u32> {
        self.ty().as_scalar().filter(|ty| !ty.is_float()).map(Ty::bits)
    }

    pub fn name(self) -> String {
        // SAFETY: LLVM returns a buffer of the reported length, which is copied at once.
        unsafe { read_sized_string(|length| LLVMGetValueName2(self.0, length)) }
    }

    /// The variable of the source that holds it or that it is widened from, as far as debug information or names tell.
    pub fn get_source_name(self) -> String {
        // SAFETY: LLVM returns a buffer of the reported length, which is copied at once.
        let name = unsafe { read_sized_string(|length| polyfold_variable_name(self, length)) };
        let is_widened = matches!(self.opcode(), Some(LLVMOpcode::LLVMZExt | LLVMOpcode::LLVMSExt));
        if is_widened { self.operand(0).get_source_name() } else { name }
    }

    pub(super) fn opcode(self) -> Option<LLVMOpcode> {
        // SAFETY: each accessor runs only on the kind of value that it needs.
        unsafe {
            if self.is_instruction() {
                Some(LLVMGetInstructionOpcode(self.0))
            } else {
                (!LLVMIsAConstantExpr(self.0).is_null()).then(|| LLVMGetConstOpcode(self.0))
            }
        }
    }

    pub fn is_instruction(self) -> bool {
        // SAFETY: the query accepts any live value.
        unsafe { !LLVMIsAInstruction(self.0).is_null() }
    }

    pub fn is_constant(self) -> bool {
        // SAFETY: the query accepts any value.
        unsafe { LLVMIsConstant(self.0) != 0 }
    }

    /// Whether it is a number, or the address of data that LLVM can read at compile time.
    pub fn is_constant_data(self) -> bool {
        if self.opcode() == Some(LLVMOpcode::LLVMGetElementPtr) && self.is_constant() {
            return self.operand(0).is_constant_data();
        }
        // SAFETY: only a global variable is asked whether it is constant.
        self.as_constant().is_some()
            || unsafe { !LLVMIsAGlobalVariable(self.0).is_null() && LLVMIsGlobalConstant(self.0) != 0 }
    }

    pub fn starts_lifetime(self) -> bool {
        self.get_callee_name().is_some_and(|name| name.starts_with("llvm.lifetime.start"))
    }

    pub fn is_undefined(self) -> bool {
        // SAFETY: the query accepts any live value.
        unsafe { LLVMIsUndef(self.0) != 0 }
    }

    pub fn block(self) -> Option<Block> {
        // SAFETY: the value has been checked to be an instruction.
        self.is_instruction().then(|| Block(unsafe { LLVMGetInstructionParent(self.0) }))
    }

    /// The bits of an integer, floating-point or null constant, zero-extended.
    pub fn as_constant(self) -> Option<u64> {
        let ty = self.ty().as_scalar()?;
        // SAFETY: each accessor runs only on the kind of value that it needs.
        unsafe {
            if !LLVMIsAConstantInt(self.0).is_null() {
                Some(LLVMConstIntGetZExtValue(self.0))
            } else if !LLVMIsAConstantFP(self.0).is_null() {
                let bits = LLVMIntTypeInContext(LLVMGetTypeContext(self.ty().0), ty.bits());
                Value(LLVMConstBitCast(self.0, bits)).as_constant()
            } else {
                (!LLVMIsAConstantPointerNull(self.0).is_null()).then_some(0)
            }
        }
    }

    fn operand_count(self) -> u32 {
        match self.opcode() {
            None => 0,
            // SAFETY: the value is a call.
            Some(LLVMOpcode::LLVMCall | LLVMOpcode::LLVMInvoke) => unsafe { LLVMGetNumArgOperands(self.0) },
            // SAFETY: a value with an opcode has operands.
            Some(_) => unsafe { LLVMGetNumOperands(self.0) as u32 },
        }
    }

    /// The operands of an instruction or constant expression; for a call, only its arguments.
    pub fn operands(self) -> Vec<Value> {
        // SAFETY: the index is below the operand count.
        (0..self.operand_count()).map(|index| Value(unsafe { LLVMGetOperand(self.0, index) })).collect()
    }

    pub fn operand(self, index: usize) -> Value {
        assert!(index < self.operand_count() as usize);
        // SAFETY: the index is below the operand count.
        Value(unsafe { LLVMGetOperand(self.0, index as u32) })
    }

    pub fn users(self) -> Vec<Value> {
        self.uses().into_iter().map(Use::user).collect()
    }

    pub fn is_phi(self) -> bool {
        self.opcode() == Some(LLVMOpcode::LLVMPHI)
    }

    /// The incoming values of a phi.
    pub fn get_incoming(self) -> Vec<(Block, Value)> {
        // SAFETY: the value is a phi.
        let count = if self.is_phi() { unsafe { LLVMCountIncoming(self.0) } } else { 0 };
        (0..count)
            // SAFETY: the value is a phi, and the index is below its count.
            .map(|index| unsafe {
                (Block(LLVMGetIncomingBlock(self.0, index)), Value(LLVMGetIncomingValue(self.0, index)))
            })
            .collect()
    }

    pub fn get_incoming_from(self, block: Block) -> Option<Value> {
        self.get_incoming().into_iter().find(|entry| entry.0 == block).map(|entry| entry.1)
    }

    pub fn add_incoming(self, mut block: Block, mut value: Value) {
        assert!(self.is_phi());
        // SAFETY: the value is a phi.
        unsafe { LLVMAddIncoming(self.0, &mut value.0, &mut block.0, 1) }
    }

    /// The name of the function that a call names directly.
    pub fn get_callee_name(self) -> Option<String> {
        if !matches!(self.opcode(), Some(LLVMOpcode::LLVMCall | LLVMOpcode::LLVMInvoke)) {
            return None;
        }
        // SAFETY: the value is a call.
        let callee = unsafe { LLVMIsAFunction(LLVMGetCalledValue(self.0)) };
        (!callee.is_null()).then(|| Value(callee).name())
    }

    pub fn has_side_effects(self) -> bool {
        // SAFETY: the value has been checked to be an instruction.
        self.is_instruction() && unsafe { polyfold_has_side_effects(self) }
    }

    pub fn can_duplicate(self) -> bool {
        // SAFETY: the value has been checked to be an instruction.
        self.is_instruction() && unsafe { polyfold_can_duplicate(self) }
    }

    /// Whether this is a load that cannot fault, wherever it runs.
    pub fn is_safe_load(self) -> bool {
        // SAFETY: the value is a load.
        self.opcode() == Some(LLVMOpcode::LLVMLoad) && unsafe { polyfold_is_dereferenceable(self) }
    }

    pub fn get_line(self) -> Option<u32> {
        // SAFETY: the value has been checked to be an instruction.
        let location = self.is_instruction().then(|| unsafe { LLVMInstructionGetDebugLoc(self.0) })?;
        // SAFETY: the location is not null.
        (!location.is_null()).then(|| unsafe { LLVMDILocationGetLine(location) }).filter(|line| *line != 0)
    }

    pub fn replace_all_uses_with(self, other: Value) {
        assert_eq!(self.ty(), other.ty());
        // SAFETY: the two values have one type.
        unsafe { LLVMReplaceAllUsesWith(self.0, other.0) }
    }

    /// Removes an instruction. The handle must not be used again.
    pub fn erase(self) {
        assert!(self.is_instruction() && self.users().is_empty());
        // SAFETY: the value is an instruction without users.
        unsafe { LLVMInstructionEraseFromParent(self.0) }
    }
}
