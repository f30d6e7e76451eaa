//! The properties that metadata gives loops and branches.

use inkwell::values::InstructionValue;
use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMGetMetadataKind, LLVMMetadataKind, LLVMMetadataReplaceAllUsesWith, LLVMTemporaryMDNode};
use llvm_sys::prelude::{LLVMContextRef, LLVMValueRef};

use super::value::read_sized_string;
use super::{Block, Value};

/// The metadata on the branch of one latch.
pub struct LoopMetadata(Value);

unsafe fn get_node_operands(node: LLVMValueRef) -> Vec<LLVMValueRef> {
    // SAFETY: the caller passes a node, and the vector has room for its operands.
    unsafe {
        let mut operands = vec![std::ptr::null_mut(); LLVMGetMDNodeNumOperands(node) as usize];
        LLVMGetMDNodeOperands(node, operands.as_mut_ptr());
        operands
    }
}

impl LoopMetadata {
    /// Marks the loops that the optimizer has made or kept, so that a second run leaves them alone.
    pub const DONE: &str = "polyfold.done";

    pub fn from_latch(latch: Block) -> LoopMetadata {
        LoopMetadata(latch.terminator())
    }

    fn context(&self) -> LLVMContextRef {
        // SAFETY: each live value has a type, and each type a context.
        unsafe { LLVMGetTypeContext(self.0.ty().0) }
    }

    fn get_kind_id(&self) -> u32 {
        // SAFETY: the name has the given length.
        unsafe { LLVMGetMDKindIDInContext(self.context(), c"llvm.loop".as_ptr(), 9) }
    }

    /// All operands but the first, which refers to the node itself.
    fn get_properties(&self) -> Vec<LLVMValueRef> {
        // SAFETY: the value is an instruction.
        let node = unsafe { LLVMGetMetadata(self.0.0, self.get_kind_id()) };
        if node.is_null() {
            Vec::new()
        } else {
            // SAFETY: a non-null attachment is a node.
            unsafe { get_node_operands(node) }.into_iter().skip(1).filter(|raw_value| !raw_value.is_null()).collect()
        }
    }

    /// The number that goes with a property; one where it has none.
    pub fn get_property(&self, name: &str) -> Option<u64> {
        // SAFETY: the entry is metadata, and only a tuple is asked for its operands.
        self.get_properties().into_iter().find_map(|entry| unsafe {
            if !matches!(LLVMGetMetadataKind(LLVMValueAsMetadata(entry)), LLVMMetadataKind::LLVMMDTupleMetadataKind) {
                return None;
            }
            let operands = get_node_operands(entry);
            let key = *operands.first().filter(|key| !key.is_null())?;
            let text = read_sized_string(|length| {
                let mut short = 0;
                let start = LLVMGetMDString(key, &mut short);
                *length = short as usize;
                start
            });
            (text == name).then(|| operands.get(1).and_then(|value| Value(*value).as_constant()).unwrap_or(1))
        })
    }

    /// Hands the metadata to the branch of the loop's new latch.
    pub fn move_to(self, latch: Block) {
        // SAFETY: both values are instructions, and a null node removes the attachment.
        unsafe {
            LLVMSetMetadata(latch.terminator().0, self.get_kind_id(), LLVMGetMetadata(self.0.0, self.get_kind_id()));
            LLVMSetMetadata(self.0.0, self.get_kind_id(), std::ptr::null_mut());
        }
    }

    /// Adds properties, each with or without a number.
    pub fn add_properties<'a>(&self, properties: impl IntoIterator<Item = (&'a str, Option<u64>)>) {
        // SAFETY: each array holds as many nodes as its count says, and the temporary node is replaced once.
        unsafe {
            let context = self.context();
            let itself = LLVMTemporaryMDNode(context, std::ptr::null_mut(), 0);
            let mut operands = vec![itself];
            operands.extend(self.get_properties().into_iter().map(|entry| LLVMValueAsMetadata(entry)));
            for (name, number) in properties {
                let value = LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context), number.unwrap_or(0), 0));
                let mut parts = [LLVMMDStringInContext2(context, name.as_ptr().cast(), name.len()), value];
                operands.push(LLVMMDNodeInContext2(context, parts.as_mut_ptr(), 1 + usize::from(number.is_some())));
            }
            let node = LLVMMDNodeInContext2(context, operands.as_mut_ptr(), operands.len());
            LLVMMetadataReplaceAllUsesWith(itself, node);
            LLVMSetMetadata(self.0.0, self.get_kind_id(), LLVMMetadataAsValue(context, node));
        }
    }
}

impl Value {
    /// Removes the claim that this access lies in, or does not alias, some scopes.
    pub fn drop_alias_scopes(self) {
        assert!(self.is_instruction());
        for name in [c"alias.scope", c"noalias"] {
            // SAFETY: the value is an instruction, and a null node removes the attachment.
            unsafe {
                let kind =
                    LLVMGetMDKindIDInContext(LLVMGetTypeContext(self.ty().0), name.as_ptr(), name.count_bytes() as u32);
                LLVMSetMetadata(self.0, kind, std::ptr::null_mut());
            }
        }
    }
}

impl Block {
    /// Tells LLVM that the test which ends the block rarely holds.
    pub fn mark_branch_unlikely(self) {
        assert!(self.get_branch_condition().is_some());
        // SAFETY: a terminator is an instruction.
        let branch = unsafe { InstructionValue::new(self.terminator().0) };
        let context = branch.get_parent().expect("a terminator is in a block").get_context();
        let [taken, not_taken] = [1, 1 << 20].map(|weight| context.i32_type().const_int(weight, false).into());
        let node = context.metadata_node(&[context.metadata_string("branch_weights").into(), taken, not_taken]);
        branch.set_metadata(node, context.get_kind_id("prof")).expect("the weights are a node");
    }
}
