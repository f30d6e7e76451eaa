//! The uses of a value, and their repair when it gets more than one definition.

use llvm_sys::core::*;
use llvm_sys::prelude::LLVMUseRef;

use super::{Block, Value};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Use(LLVMUseRef);

#[repr(C)]
struct Definition(Block, Value);

unsafe extern "C" {
    fn polyfold_use_block(site: Use) -> Block;
    fn polyfold_redirect_uses(
        value: Value,
        uses: *const Use,
        use_count: usize,
        definitions: *const Definition,
        count: usize,
    );
}

impl Use {
    pub(super) fn user(self) -> Value {
        // SAFETY: the use is live.
        Value(unsafe { LLVMGetUser(self.0) })
    }

    /// Where the value is needed; for a phi, at the end of the incoming block.
    pub fn block(self) -> Block {
        assert!(self.user().is_instruction());
        // SAFETY: the user is an instruction.
        unsafe { polyfold_use_block(self) }
    }
}

impl Value {
    pub fn uses(self) -> Vec<Use> {
        let live = |raw_use: LLVMUseRef| (!raw_use.is_null()).then_some(Use(raw_use));
        // SAFETY: the value is live; null stands for no use.
        std::iter::successors(live(unsafe { LLVMGetFirstUse(self.0) }), |site| live(unsafe { LLVMGetNextUse(site.0) }))
            .collect()
    }

    /// Gives each of `uses` whichever of `definitions` reaches it, through new phis where they meet.
    pub fn redirect_uses(self, uses: &[Use], definitions: &[(Block, Value)]) {
        assert!(definitions.iter().all(|definition| definition.1.ty() == self.ty()));
        let definitions: Vec<_> = definitions.iter().map(|(block, value)| Definition(*block, *value)).collect();
        if !definitions.is_empty() {
            // SAFETY: each slice has the given length, and the definitions have the type of the value.
            unsafe { polyfold_redirect_uses(self, uses.as_ptr(), uses.len(), definitions.as_ptr(), definitions.len()) }
        }
    }

    /// Makes `duplicate`, available at the end of `block`, a second definition of this instruction's value.
    pub fn add_definition(self, block: Block, duplicate: Value) {
        let home = self.block().expect("only an instruction is defined in a block");
        let elsewhere: Vec<_> = self.uses().into_iter().filter(|site| site.block() != home).collect();
        self.redirect_uses(&elsewhere, &[(home, self), (block, duplicate)]);
    }
}
