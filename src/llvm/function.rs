//! Functions and basic blocks.

use std::mem::ManuallyDrop;

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::module::Module;
use inkwell::values::FunctionValue;
use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMBasicBlockRef, LLVMContextRef, LLVMValueRef};
use rustc_hash::FxHashSet;

use super::{Kind, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Function(pub(super) LLVMValueRef);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Block(pub(super) LLVMBasicBlockRef);

unsafe extern "C" {
    fn polyfold_split_predecessors(block: Block, predecessors: *const Block, count: usize) -> Block;
    fn polyfold_split_before(first: Value) -> Block;
    fn polyfold_rejoin(block: Block);
    safe fn polyfold_get_profiled_trip_count(latch: Block, header: Block) -> f64;
    safe fn polyfold_is_in_funclet(block: Block) -> bool;
    fn polyfold_remove_incoming(phi: Value, predecessor: Block);
    fn polyfold_promote(function: Function, slots: *const Value, count: usize);
}

impl Function {
    pub(super) fn as_inkwell(self) -> FunctionValue<'static> {
        // SAFETY: the handle is a live function.
        unsafe { FunctionValue::new(self.0) }.expect("the host passes a function")
    }

    pub(super) fn get_inkwell_module(self) -> ManuallyDrop<Module<'static>> {
        // SAFETY: the host owns the module, and the view is never dropped.
        ManuallyDrop::new(unsafe { Module::new(LLVMGetGlobalParent(self.0)) })
    }

    pub(super) fn context(self) -> LLVMContextRef {
        // SAFETY: each live value has a type, and each type a context.
        unsafe { LLVMGetTypeContext(LLVMTypeOf(self.0)) }
    }

    pub fn as_value(self) -> Value {
        Value(self.0)
    }

    pub fn name(self) -> String {
        self.as_value().name()
    }

    pub fn entry(self) -> Block {
        // SAFETY: the pass runs only on functions with a body.
        Block(unsafe { LLVMGetEntryBasicBlock(self.0) })
    }

    pub fn blocks(self) -> Vec<Block> {
        self.as_inkwell().get_basic_block_iter().map(|block| Block(block.as_mut_ptr())).collect()
    }

    /// A quick test: every cycle has an edge that does not lead forward in the list of blocks.
    pub fn may_loop(self) -> bool {
        let mut seen = FxHashSet::default();
        self.blocks().into_iter().any(|block| {
            seen.insert(block);
            block.successors().iter().any(|next| seen.contains(next))
        })
    }

    pub fn triple(self) -> String {
        // SAFETY: the module owns the string, which ends in NUL and is copied at once.
        unsafe { std::ffi::CStr::from_ptr(LLVMGetTarget(LLVMGetGlobalParent(self.0))) }.to_string_lossy().into_owned()
    }

    pub fn has_sanitizer(self) -> bool {
        ["address", "hwaddress", "memory", "thread"].iter().any(|name| self.has_attribute(&format!("sanitize_{name}")))
    }

    pub fn has_module_flag(self, name: &str) -> bool {
        self.get_inkwell_module().get_flag(name).is_some()
    }

    /// Removes a function that nothing refers to. The handle must not be used again.
    pub fn erase(self) {
        assert!(self.as_value().users().is_empty());
        // SAFETY: nothing refers to the function.
        unsafe { LLVMDeleteFunction(self.0) }
    }

    pub fn has_attribute(self, name: &str) -> bool {
        match Attribute::get_named_enum_kind_id(name) {
            0 => self.as_inkwell().get_string_attribute(AttributeLoc::Function, name).is_some(),
            kind => self.as_inkwell().get_enum_attribute(AttributeLoc::Function, kind).is_some(),
        }
    }

    /// Drops the inferred facts that new code may break: it may read what it wrote, and allocate.
    pub fn remove_inferred_attributes(self) {
        let (view, kind) = (self.as_inkwell(), Attribute::get_named_enum_kind_id);
        for name in ["memory", "nofree", "nosync"] {
            view.remove_enum_attribute(AttributeLoc::Function, kind(name));
        }
        for param in 0..view.count_params() {
            for name in ["writeonly", "initializes", "captures"] {
                view.remove_enum_attribute(AttributeLoc::Param(param), kind(name));
            }
        }
    }

    /// Turns stack slots that are only loaded and stored into SSA values.
    pub fn promote_allocas(self, slots: &[Value]) {
        assert!(slots.iter().all(|slot| slot.kind() == Kind::Alloca));
        // SAFETY: the slice holds as many `alloca` instructions as the count says.
        unsafe { polyfold_promote(self, slots.as_ptr(), slots.len()) }
    }
}

impl Block {
    /// The mean trip count of the loop of `header`, of which this block is a latch, if the build has profile data.
    pub fn get_profiled_trip_count(self, header: Block) -> Option<f64> {
        Some(polyfold_get_profiled_trip_count(self, header)).filter(|count| *count > 0.0)
    }
    pub fn as_value(self) -> Value {
        // SAFETY: the block is live; null stands for no instruction.
        Value(unsafe { LLVMBasicBlockAsValue(self.0) })
    }

    pub fn instructions(self) -> Vec<Value> {
        let live = |raw_value: LLVMValueRef| (!raw_value.is_null()).then_some(Value(raw_value));
        // SAFETY: the block is live; null stands for no instruction.
        std::iter::successors(live(unsafe { LLVMGetFirstInstruction(self.0) }), |value| {
            // SAFETY: the value is an instruction in a block.
            live(unsafe { LLVMGetNextInstruction(value.0) })
        })
        .collect()
    }

    pub fn phis(self) -> Vec<Value> {
        self.instructions().into_iter().take_while(|value| value.is_phi()).collect()
    }

    pub fn terminator(self) -> Value {
        // SAFETY: the block is live; null stands for no instruction.
        let terminator = unsafe { LLVMGetBasicBlockTerminator(self.0) };
        assert!(!terminator.is_null());
        Value(terminator)
    }

    pub fn successors(self) -> Vec<Block> {
        let terminator = self.terminator().0;
        // SAFETY: each index is below the successor count of the terminator.
        unsafe {
            (0..LLVMGetNumSuccessors(terminator)).map(|index| Block(LLVMGetSuccessor(terminator, index))).collect()
        }
    }

    /// The test of a two-way branch, whose first successor is taken where it holds.
    pub fn get_branch_condition(self) -> Option<Value> {
        let terminator = self.terminator();
        (terminator.kind() == Kind::Branch && self.successors().len() == 2)
            // SAFETY: the terminator is a conditional branch.
            .then(|| Value(unsafe { LLVMGetCondition(terminator.0) }))
    }

    pub fn set_condition(self, test: Value) {
        assert!(self.get_branch_condition().is_some_and(|old| old.ty() == test.ty()));
        // SAFETY: the terminator is a conditional branch.
        unsafe { LLVMSetCondition(self.terminator().0, test.0) }
    }

    /// One for each edge.
    pub fn predecessors(self) -> Vec<Block> {
        self.as_value().users().into_iter().filter_map(Value::block).collect()
    }

    /// Drops the values that the phis take from a block that no longer branches here.
    pub fn remove_predecessor(self, predecessor: Block) {
        for phi in self.phis().into_iter().filter(|phi| phi.get_incoming_from(predecessor).is_some()) {
            // SAFETY: the phi has a value from `predecessor`.
            unsafe { polyfold_remove_incoming(phi, predecessor) }
        }
    }

    /// The first instruction after the phis, unless an exception pad must stay there.
    pub fn get_first_insertion_point(self) -> Option<Value> {
        self.instructions().into_iter().find(|value| !value.is_phi()).filter(|first| first.can_duplicate())
    }

    /// Whether it belongs to a Windows exception handler, in which each call needs an operand bundle.
    pub fn is_in_funclet(self) -> bool {
        polyfold_is_in_funclet(self)
    }

    pub fn ends_in_return(self) -> bool {
        self.terminator().opcode() == Some(llvm_sys::LLVMOpcode::LLVMRet)
    }

    pub fn replace_successor(self, from: Block, to: Block) {
        for (index, _) in self.successors().into_iter().enumerate().filter(|entry| entry.1 == from) {
            // SAFETY: the index is that of a successor.
            unsafe { LLVMSetSuccessor(self.terminator().0, index as u32, to.0) }
        }
    }

    /// A new block through which `predecessors`, which end in branches or switches, now reach this one.
    pub fn split_predecessors(self, predecessors: &[Block]) -> Block {
        // SAFETY: the slice holds as many live blocks as the count says.
        let split = unsafe { polyfold_split_predecessors(self, predecessors.as_ptr(), predecessors.len()) };
        assert!(!split.0.is_null());
        split
    }

    /// Moves `first`, which is neither a phi nor an exception pad, and the rest of its block into a new one.
    pub fn split_before(first: Value) -> Block {
        assert!(first.is_instruction() && !first.is_phi());
        // SAFETY: the value is an instruction that a block may start with.
        unsafe { polyfold_split_before(first) }
    }

    /// Undoes [`Block::split_before`]. The handle must not be used again.
    pub fn merge_into_predecessor(self) {
        // SAFETY: the caller passes a block with one predecessor that only leads here.
        unsafe { polyfold_rejoin(self) }
    }

    /// Removes blocks that nothing else refers to. The handles must not be used again.
    pub fn erase_all(blocks: &[Block]) {
        let instructions: Vec<_> = blocks.iter().flat_map(|block| block.instructions()).collect();
        for used in instructions.iter().filter(|value| !value.users().is_empty()) {
            used.replace_all_uses_with(used.ty().poison());
        }
        instructions.into_iter().for_each(Value::erase);
        // SAFETY: the block is empty, and nothing refers to it.
        blocks.iter().for_each(|block| unsafe { LLVMDeleteBasicBlock(block.0) });
    }
}
