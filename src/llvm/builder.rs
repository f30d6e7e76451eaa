//! Creates instructions. Scalars and vectors take the same calls.

use std::cell::RefCell;
use std::ffi::CStr;
use std::rc::Rc;

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::intrinsics::Intrinsic;
use inkwell::values::{AsValueRef, CallSiteValue};
use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMDIBuilderCreateDebugLocation, LLVMInstructionGetDebugLoc};
use llvm_sys::prelude::{LLVMBuilderRef, LLVMMetadataRef, LLVMValueRef};
use llvm_sys::{LLVMInlineAsmDialect, LLVMRealPredicate};

use super::operation::{NAMED, OPCODES, PREDICATES};
use super::{Block, Function, Type, Value};
use crate::algebra::{FastMath, IntPredicate, Op, Ty, make_low_mask};

const UNNAMED: *const std::ffi::c_char = c"".as_ptr();

pub struct Builder {
    raw: LLVMBuilderRef,
    pub function: Function,
    pub(super) location: LLVMMetadataRef,
    /// The blocks that this builder made.
    pub blocks: Vec<Block>,
    /// The functions that it and their builders made, each before those that it calls.
    pub functions: Rc<RefCell<Vec<Function>>>,
}

impl Drop for Builder {
    fn drop(&mut self) {
        // SAFETY: this value owns the builder, and drops it once.
        unsafe { LLVMDisposeBuilder(self.raw) }
    }
}

fn get_raw_values(values: &[Value]) -> Vec<LLVMValueRef> {
    values.iter().map(|value| value.0).collect()
}

impl Builder {
    /// New instructions take the source location of `like`.
    pub fn new(function: Function, like: Value) -> Builder {
        assert!(like.is_instruction());
        let mut builder = Builder::for_function(function);
        // SAFETY: `like` is an instruction.
        builder.location = unsafe { LLVMInstructionGetDebugLoc(like.0) };
        // In a function with debug information, a call must have a location, if only line zero.
        if let Some(scope) = function.as_inkwell().get_subprogram().filter(|_| builder.location.is_null()) {
            // SAFETY: the scope is the subprogram of a function in this context.
            builder.location = unsafe {
                LLVMDIBuilderCreateDebugLocation(function.context(), 0, 0, scope.as_mut_ptr(), std::ptr::null_mut())
            };
        }
        builder
    }

    pub fn create_block(&mut self, name: &CStr) -> Block {
        let block =
            // SAFETY: the function is live, and `name` ends in NUL.
            Block(unsafe { LLVMAppendBasicBlockInContext(self.function.context(), self.function.0, name.as_ptr()) });
        self.blocks.push(block);
        block
    }

    pub fn position_at_end(&self, block: Block) {
        // SAFETY: the block is live, and the location is null or a debug location.
        unsafe {
            LLVMPositionBuilderAtEnd(self.raw, block.0);
            LLVMSetCurrentDebugLocation2(self.raw, self.location);
        }
    }

    pub fn position_before(&self, instruction: Value) {
        assert!(instruction.is_instruction());
        // SAFETY: the assertion has shown that the value is an instruction.
        unsafe {
            LLVMPositionBuilderBefore(self.raw, instruction.0);
            LLVMSetCurrentDebugLocation2(self.raw, self.location);
        }
    }

    pub fn get_insert_block(&self) -> Block {
        // SAFETY: the builder is live.
        Block(unsafe { LLVMGetInsertBlock(self.raw) })
    }

    pub fn get_type(&self, ty: Ty) -> Type {
        let context = self.function.context();
        // SAFETY: the context is live, and the model has no integer of zero bits.
        Type(unsafe {
            match ty {
                Ty::Int(bits) => LLVMIntTypeInContext(context, bits),
                Ty::F32 => LLVMFloatTypeInContext(context),
                Ty::F64 => LLVMDoubleTypeInContext(context),
            }
        })
    }

    pub fn get_pointer_type(&self) -> Type {
        // SAFETY: the context is live.
        Type(unsafe { LLVMPointerTypeInContext(self.function.context(), 0) })
    }

    pub fn get_struct_type(&self, fields: &[Type]) -> Type {
        let mut fields: Vec<_> = fields.iter().map(|field| field.0).collect();
        // SAFETY: the array holds as many types of this context as the count says.
        Type(unsafe { LLVMStructTypeInContext(self.function.context(), fields.as_mut_ptr(), fields.len() as u32, 0) })
    }

    pub fn get_void_type(&self) -> Type {
        // SAFETY: the context is live.
        Type(unsafe { LLVMVoidTypeInContext(self.function.context()) })
    }

    pub fn get_constant(&self, ty: Ty, bits: u64) -> Value {
        // SAFETY: the type is an integer that holds the masked bits.
        let integer = unsafe { LLVMConstInt(self.get_type(Ty::Int(ty.bits())).0, bits & make_low_mask(ty.bits()), 0) };
        // SAFETY: both types have `ty.bits()` bits.
        Value(if ty.is_float() { unsafe { LLVMConstBitCast(integer, self.get_type(ty).0) } } else { integer })
    }

    pub fn get_int64(&self, value: i64) -> Value {
        self.get_constant(Ty::I64, value as u64)
    }

    pub fn get_constant_vector(&self, ty: Ty, lanes: impl IntoIterator<Item = i64>) -> Value {
        let mut lanes: Vec<_> = lanes.into_iter().map(|lane| self.get_constant(ty, lane as u64).0).collect();
        // SAFETY: the array holds as many constants of one type as the count says.
        Value(unsafe { LLVMConstVector(lanes.as_mut_ptr(), lanes.len() as u32) })
    }

    /// `op` on operands with equal numbers of lanes. `ty` is the type of one lane of the result.
    pub fn build_op(&self, op: Op, flags: FastMath, ty: Ty, operands: &[Value]) -> Value {
        let result = self.get_type(ty).to_vector(operands[0].ty().lane_count());
        let name = NAMED.iter().find(|entry| entry.1 == op).map(|entry| entry.0);
        let opcode = || OPCODES.iter().find(|entry| entry.1 == op).expect("the operation is an instruction").0;
        let value = match (op, name, get_raw_values(operands).as_slice()) {
            (Op::Intrinsic(name), ..) | (_, Some(name), _) => {
                let flag = op.has_poison_flag().then(|| self.get_constant(Ty::BOOL, 0));
                self.call_intrinsic(name, &[result], &[operands, flag.as_slice()].concat()).0
            }
            (Op::ICmp(predicate), _, &[a, b]) => {
                let raw_predicate =
                    PREDICATES.iter().find(|entry| entry.1 == predicate).expect("the table is complete").0;
                // SAFETY: the caller gives two integers of one type.
                unsafe { LLVMBuildICmp(self.raw, raw_predicate, a, b, UNNAMED) }
            }
            // SAFETY: the caller gives two floats of one type, and each four-bit value is a predicate.
            (Op::FCmp(predicate), _, &[a, b]) => unsafe {
                LLVMBuildFCmp(
                    self.raw,
                    std::mem::transmute::<u32, LLVMRealPredicate>(u32::from(predicate.0 & 15)),
                    a,
                    b,
                    UNNAMED,
                )
            },
            // SAFETY: the caller gives a boolean and two values of one type.
            (Op::Select, _, &[test, a, b]) => unsafe { LLVMBuildSelect(self.raw, test, a, b, UNNAMED) },
            // SAFETY: the caller gives a float.
            (Op::FNeg, _, &[a]) => unsafe { LLVMBuildFNeg(self.raw, a, UNNAMED) },
            // SAFETY: `freeze` takes a value of any type.
            (Op::Freeze, _, &[a]) => unsafe { LLVMBuildFreeze(self.raw, a, UNNAMED) },
            // SAFETY: the opcode of a unary operation is a cast, and the lane counts agree.
            (_, _, &[a]) => unsafe { LLVMBuildCast(self.raw, opcode(), a, result.0, UNNAMED) },
            // SAFETY: the opcode is binary, and the caller gives two values of one type.
            (_, _, &[a, b]) => unsafe { LLVMBuildBinOp(self.raw, opcode(), a, b, UNNAMED) },
            _ => unreachable!("{op:?} has {} operands", operands.len()),
        };
        if flags.0 != 0
            && Value(value).is_instruction()
            && !operands.contains(&Value(value))
            // SAFETY: the query accepts any instruction.
            && unsafe { LLVMCanValueUseFastMathFlags(value) } != 0
        {
            // SAFETY: the condition has shown that the instruction takes these flags.
            unsafe { LLVMSetFastMathFlags(value, flags.0) };
        }
        Value(value)
    }

    fn get_element_type(value: Value) -> Ty {
        value.ty().element_type().as_scalar().expect("the model has the type")
    }

    pub fn build_binary(&self, op: Op, a: Value, b: Value) -> Value {
        self.build_op(op, FastMath::default(), Builder::get_element_type(a), &[a, b])
    }

    pub fn build_unary(&self, op: Op, ty: Ty, value: Value) -> Value {
        self.build_op(op, FastMath::default(), ty, &[value])
    }

    pub fn build_icmp(&self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        self.build_binary(Op::ICmp(predicate), a, b)
    }

    pub fn build_select(&self, test: Value, then: Value, otherwise: Value) -> Value {
        // SAFETY: the caller gives a boolean and two values of one type.
        Value(unsafe { LLVMBuildSelect(self.raw, test.0, then.0, otherwise.0, UNNAMED) })
    }

    /// The same scalar, at no cost, where the optimizer cannot see that it is.
    pub fn build_barrier(&self, value: Value) -> Value {
        match value.int_bits() {
            None => self.call_intrinsic("arithmetic.fence", &[value.ty()], &[value]),
            Some(8 | 16 | 32 | 64) => self.build_empty_assembly(value, "=r,0"),
            Some(_) => value,
        }
    }

    /// The same scalar float. Unlike a barrier, it also keeps its users from being speculated above it.
    pub fn build_speculation_barrier(&self, value: Value) -> Value {
        self.build_empty_assembly(value, "=x,0")
    }

    fn build_empty_assembly(&self, value: Value, tie: &str) -> Value {
        // MemorySanitizer would report an uninitialized operand of the assembly.
        if self.function.has_attribute("sanitize_memory") {
            return value;
        }
        // SAFETY: the signature fits the constraints and the one argument, and the result is a call.
        unsafe {
            let signature = Builder::get_function_type(value.ty(), [value.ty()].into_iter()).0;
            let nothing = LLVMGetInlineAsm(
                signature,
                UNNAMED,
                0,
                tie.as_ptr().cast(),
                tie.len(),
                0,
                0,
                LLVMInlineAsmDialect::LLVMInlineAsmDialectATT,
                0,
            );
            let call = LLVMBuildCall2(self.raw, signature, nothing, [value.0].as_mut_ptr(), 1, UNNAMED);
            for name in ["memory", "nounwind", "willreturn"] {
                let attribute = self
                    .function
                    .get_inkwell_module()
                    .get_context()
                    .create_enum_attribute(Attribute::get_named_enum_kind_id(name), 0);
                CallSiteValue::new(call).add_attribute(AttributeLoc::Function, attribute);
            }
            Value(call)
        }
    }

    pub fn build_freeze(&self, value: Value) -> Value {
        // SAFETY: `freeze` takes a value of any type.
        Value(unsafe { LLVMBuildFreeze(self.raw, value.0, UNNAMED) })
    }

    /// Reinterprets the bits, between pointers and integers too.
    pub fn build_bitcast(&self, value: Value, ty: Type) -> Value {
        Value(match (value.ty().element_type().is_pointer(), ty.element_type().is_pointer()) {
            // SAFETY: the value is a pointer and `ty` is an integer.
            (true, false) => unsafe { LLVMBuildPtrToInt(self.raw, value.0, ty.0, UNNAMED) },
            // SAFETY: the value is an integer and `ty` is a pointer.
            (false, true) => unsafe { LLVMBuildIntToPtr(self.raw, value.0, ty.0, UNNAMED) },
            // SAFETY: the caller gives a type of the same size.
            _ => unsafe { LLVMBuildBitCast(self.raw, value.0, ty.0, UNNAMED) },
        })
    }

    fn call_value(&self, callee: LLVMValueRef, arguments: &[Value]) -> Value {
        // SAFETY: the callee is a function, and the array holds as many arguments as the count says.
        Value(unsafe {
            LLVMBuildCall2(
                self.raw,
                LLVMGlobalGetValueType(callee),
                callee,
                get_raw_values(arguments).as_mut_ptr(),
                arguments.len() as u32,
                UNNAMED,
            )
        })
    }

    /// Calls `llvm.<name>`, overloaded on `types`.
    pub fn call_intrinsic(&self, name: &str, types: &[Type], arguments: &[Value]) -> Value {
        let name = format!("llvm.{name}");
        let types: Vec<_> = types.iter().map(|ty| ty.as_inkwell()).collect();
        let callee =
            Intrinsic::find(&name).and_then(|id| id.get_declaration(&self.function.get_inkwell_module(), &types));
        self.call_value(callee.unwrap_or_else(|| panic!("LLVM has no {name}")).as_value_ref(), arguments)
    }

    pub fn call_function(&self, callee: Function, arguments: &[Value]) -> Value {
        let call = self.call_value(callee.0, arguments);
        // SAFETY: the value is a call.
        unsafe { LLVMSetInstructionCallConv(call.0, callee.as_inkwell().get_call_conventions()) };
        call
    }

    /// Returns a structure that starts with `fields`. Any others are poison.
    pub fn return_fields(&self, fields: &[Value]) {
        // SAFETY: the function returns a structure, and the caller gives its fields in order.
        unsafe {
            let empty = LLVMGetPoison(LLVMGetReturnType(LLVMGlobalGetValueType(self.function.0)));
            let insert = |partial, (field, index): (&Value, u32)| {
                LLVMBuildInsertValue(self.raw, partial, field.0, index, UNNAMED)
            };
            LLVMBuildRet(self.raw, fields.iter().zip(0..).fold(empty, insert));
        }
    }

    pub(super) fn get_function_type(result: Type, parameters: impl Iterator<Item = Type>) -> Type {
        let mut parameters: Vec<_> = parameters.map(|ty| ty.0).collect();
        // SAFETY: the array holds as many types as the count says.
        Type(unsafe { LLVMFunctionType(result.0, parameters.as_mut_ptr(), parameters.len() as u32, 0) })
    }

    /// Calls an external function.
    pub fn call_external(&self, name: &str, result: Type, arguments: &[Value]) -> Value {
        let signature = Builder::get_function_type(result, arguments.iter().map(|argument| argument.ty())).0;
        // SAFETY: `name` has the given length, and the signature is that of the arguments.
        Value(unsafe {
            let callee = LLVMGetOrInsertFunction(
                LLVMGetGlobalParent(self.function.0),
                name.as_ptr().cast(),
                name.len(),
                signature,
            );
            LLVMBuildCall2(
                self.raw,
                signature,
                callee,
                get_raw_values(arguments).as_mut_ptr(),
                arguments.len() as u32,
                UNNAMED,
            )
        })
    }

    /// A builder whose instructions have no source location.
    pub fn for_function(function: Function) -> Builder {
        Builder {
            // SAFETY: the context is live.
            raw: unsafe { LLVMCreateBuilderInContext(function.context()) },
            function,
            location: std::ptr::null_mut(),
            blocks: Vec::new(),
            functions: Rc::default(),
        }
    }

    pub fn extract_field(&self, aggregate: Value, index: u32) -> Value {
        // SAFETY: the caller gives a structure that has this field.
        Value(unsafe { LLVMBuildExtractValue(self.raw, aggregate.0, index, UNNAMED) })
    }

    pub fn extract_lane(&self, vector: Value, index: i64) -> Value {
        self.extract_dynamic_lane(vector, self.get_int64(index))
    }

    pub fn extract_dynamic_lane(&self, vector: Value, instruction: Value) -> Value {
        if !vector.ty().is_vector() {
            vector
        } else {
            // SAFETY: the test above has shown that the value is a vector.
            Value(unsafe { LLVMBuildExtractElement(self.raw, vector.0, instruction.0, UNNAMED) })
        }
    }

    /// A vector of the values that `make` gives for each lane, or the scalar if there is one lane.
    pub fn build_vector(&self, lanes: i64, make: impl Fn(i64) -> Value) -> Value {
        let first = make(0);
        let start = if lanes == 1 { first } else { self.insert_lane(first.ty().to_vector(lanes).poison(), 0, first) };
        (1..lanes).fold(start, |vector, lane| self.insert_lane(vector, lane, make(lane)))
    }

    /// An induction variable plus a step, which the caller knows not to overflow.
    pub fn build_increment(&self, induction_variable: Value, step: Value) -> Value {
        // SAFETY: the caller gives two integers of one type.
        Value(unsafe { LLVMBuildNSWAdd(self.raw, induction_variable.0, step.0, UNNAMED) })
    }

    pub fn insert_lane(&self, vector: Value, index: i64, value: Value) -> Value {
        self.insert_dynamic_lane(vector, self.get_int64(index), value)
    }

    /// A scalar counts as a vector of one lane.
    pub fn insert_dynamic_lane(&self, vector: Value, instruction: Value, value: Value) -> Value {
        if !vector.ty().is_vector() {
            return value;
        }
        // SAFETY: the test above has shown that the value is a vector.
        Value(unsafe { LLVMBuildInsertElement(self.raw, vector.0, value.0, instruction.0, UNNAMED) })
    }

    /// Picks from the lanes of `a` followed by those of `b`.
    pub fn build_shuffle(&self, a: Value, b: Value, lanes: impl IntoIterator<Item = i64>) -> Value {
        // SAFETY: the caller gives two vectors of one type, and the mask is constant.
        Value(unsafe {
            LLVMBuildShuffleVector(self.raw, a.0, b.0, self.get_constant_vector(Ty::Int(32), lanes).0, UNNAMED)
        })
    }

    /// A scalar in each of `lanes` lanes. A vector stays as it is.
    pub fn build_splat(&self, value: Value, lanes: i64) -> Value {
        if value.ty().lane_count() >= lanes {
            return value;
        }
        let first = self.insert_lane(value.ty().to_vector(lanes).poison(), 0, value);
        self.build_shuffle(first, first.ty().poison(), (0..lanes).map(|_| 0))
    }

    pub fn build_gep(&self, pointer: Value, mut bytes: Value) -> Value {
        // SAFETY: the one index is an integer that outlives the call.
        Value(unsafe { LLVMBuildGEP2(self.raw, self.get_type(Ty::Int(8)).0, pointer.0, &mut bytes.0, 1, UNNAMED) })
    }

    /// Claims no alignment, which costs nothing on x86-64 and suits packed data.
    pub fn build_load(&self, ty: Type, pointer: Value) -> Value {
        // SAFETY: the caller gives a pointer, and the builder has a position.
        Builder::set_alignment(unsafe { LLVMBuildLoad2(self.raw, ty.0, pointer.0, UNNAMED) }, 1)
    }

    pub fn build_volatile_load(&self, ty: Type, pointer: Value) -> Value {
        let load = self.build_load(ty, pointer);
        // SAFETY: the value is a load.
        unsafe { LLVMSetVolatile(load.0, 1) };
        load
    }

    /// A store of an integer that other threads may make too.
    pub fn build_atomic_store(&self, value: Value, pointer: Value) {
        let store =
            Builder::set_alignment(self.build_store(value, pointer).0, value.int_bits().expect("an integer") / 8);
        // SAFETY: the value is an aligned store of an integer.
        unsafe { LLVMSetOrdering(store.0, llvm_sys::LLVMAtomicOrdering::LLVMAtomicOrderingMonotonic) }
    }

    pub fn build_store(&self, value: Value, pointer: Value) -> Value {
        // SAFETY: the caller gives a pointer, and the builder has a position.
        Builder::set_alignment(unsafe { LLVMBuildStore(self.raw, value.0, pointer.0) }, 1)
    }

    fn set_alignment(instruction: LLVMValueRef, bytes: u32) -> Value {
        // SAFETY: each caller passes a load, a store or an `alloca`.
        unsafe { LLVMSetAlignment(instruction, bytes) };
        Value(instruction)
    }

    /// Room for `count` values in the function's frame.
    pub fn build_alloca(&self, ty: Type, count: i64) -> Value {
        let entry = Builder::for_function(self.function);
        // SAFETY: the function has an entry block, and `ty` has a size.
        unsafe {
            LLVMPositionBuilder(entry.raw, self.function.entry().0, LLVMGetFirstInstruction(self.function.entry().0));
            if count == 1 {
                return Value(LLVMBuildAlloca(entry.raw, ty.0, UNNAMED));
            }
            Builder::set_alignment(LLVMBuildAlloca(entry.raw, LLVMArrayType2(ty.0, count as u64), UNNAMED), 64)
        }
    }

    pub fn build_phi(&self, ty: Type) -> Value {
        // SAFETY: the builder has a position.
        Value(unsafe { LLVMBuildPhi(self.raw, ty.0, UNNAMED) })
    }

    /// A copy of `instruction`, with what `operand` gives in the place of each value that it uses.
    pub fn clone_instruction(&self, instruction: Value, operand: &dyn Fn(Value) -> Value) -> Value {
        assert!(instruction.is_instruction());
        // SAFETY: the value is an instruction, and each operand index is below its count.
        unsafe {
            let copy = LLVMInstructionClone(instruction.0);
            LLVMInsertIntoBuilder(self.raw, copy);
            for index in 0..LLVMGetNumOperands(copy) as u32 {
                LLVMSetOperand(copy, index, operand(Value(LLVMGetOperand(copy, index))).0);
            }
            Value(copy)
        }
    }

    pub fn build_jump(&self, to: Block) {
        // SAFETY: the builder has a position, and the block is live.
        unsafe { LLVMBuildBr(self.raw, to.0) };
    }

    pub fn build_branch(&self, test: Value, then: Block, otherwise: Block) {
        // SAFETY: the caller gives a boolean, and both blocks are live.
        unsafe { LLVMBuildCondBr(self.raw, test.0, then.0, otherwise.0) };
    }

    pub fn return_void(&self) {
        // SAFETY: the builder has a position.
        unsafe { LLVMBuildRetVoid(self.raw) };
    }
}
