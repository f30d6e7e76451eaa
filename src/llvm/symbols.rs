//! The functions and globals that a fast path adds to the module.

use std::ffi::{CStr, CString, c_char};

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::module::Linkage;
use inkwell::values::{AsValueRef, GlobalValue};
use llvm_sys::LLVMCallConv;
use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMMetadataRef, LLVMModuleRef};

use super::{Builder, Function, Type, Value};
use crate::algebra::Ty;
use crate::target::Target;

/// The attributes that say how to generate code, as opposed to what the function does.
#[rustfmt::skip]
const INHERITED_ATTRIBUTES: [&str; 20] = [
    "uwtable", "hot", "noredzone", "nonlazybind", "null_pointer_is_valid", "ssp", "sspreq", "sspstrong", "safestack",
    "speculative_load_hardening", "fn_ret_thunk_extern", "noprofile", "skipprofile", "nosanitize_bounds",
    "nosanitize_coverage", "disable_sanitizer_instrumentation", "sanitize_address", "sanitize_hwaddress",
    "sanitize_thread", "sanitize_memory",
];
/// Prefixes of the string attributes that describe the parent's own entry point or result.
const ENTRY_ATTRIBUTES: [&str; 7] =
    ["instrument-function", "patchable-function", "function-instrument", "alloc-", "thunk", "no_caller", "no_callee"];

unsafe extern "C" {
    fn polyfold_import_function(
        module: LLVMModuleRef,
        text: *const c_char,
        length: usize,
        name: *const c_char,
    ) -> Function;
    fn polyfold_add_subprogram(function: Function, parent: Function, location: LLVMMetadataRef) -> LLVMMetadataRef;
}

impl Function {
    /// The attribute of the functions that the optimizer has created, which it must leave alone.
    pub const GENERATED: &str = "polyfold-generated";

    fn get_string_attribute(self, name: &str) -> Option<String> {
        let attribute = self.as_inkwell().get_string_attribute(AttributeLoc::Function, name)?;
        Some(attribute.get_string_value().to_string_lossy().into_owned())
    }

    fn set_string_attribute(self, name: &str, value: &str) {
        let attribute = self.as_inkwell().get_type().get_context().create_string_attribute(name, value);
        self.as_inkwell().add_attribute(AttributeLoc::Function, attribute);
    }

    /// Lets the back end keep the vectors of `target` whole.
    pub fn configure_vectors(self, target: Target) {
        let legal_bits = self.get_string_attribute("min-legal-vector-width").and_then(|bits| bits.parse::<i64>().ok());
        if legal_bits.is_some_and(|bits| bits < target.vector_bits) {
            self.set_string_attribute("min-legal-vector-width", &target.vector_bits.to_string());
        }
        // LLVM 22 forms a 512-bit `vpmadd52luq` where that width is illegal, and crashes when it splits it.
        if target.has_mask_registers() && target.vector_bits < 512 {
            let features = self.get_string_attribute("target-features").into_iter().chain(["-avx512ifma".into()]);
            self.set_string_attribute("target-features", &features.collect::<Vec<_>>().join(","));
        }
    }
    fn get_module(self) -> LLVMModuleRef {
        // SAFETY: a function is a global value in a module.
        unsafe { LLVMGetGlobalParent(self.0) }
    }

    fn find_global(self, name: &CStr) -> Option<GlobalValue<'static>> {
        // SAFETY: the module is live, and `name` ends in NUL.
        let global = unsafe { LLVMGetNamedGlobal(self.get_module(), name.as_ptr()) };
        // SAFETY: a global variable is a global value.
        (!global.is_null()).then(|| unsafe { GlobalValue::new(global) })
    }

    /// Whether `name` is, in this module, anything other than a declaration of an external function.
    pub fn defines_symbol(self, name: &str) -> bool {
        let name = CString::new(name).expect("a library function has no NUL in its name");
        // SAFETY: the module is live, `name` ends in NUL, and the function is checked for null before use.
        unsafe {
            let function = LLVMGetNamedFunction(self.get_module(), name.as_ptr());
            let alias = LLVMGetNamedGlobalAlias(self.get_module(), name.as_ptr(), name.count_bytes());
            self.find_global(&name).is_some()
                || !alias.is_null()
                || !function.is_null() && LLVMIsDeclaration(function) == 0
        }
    }

    pub fn erase_unused_global(self, name: &CStr) {
        if let Some(global) = self.find_global(name).filter(|global| Value(global.as_value_ref()).users().is_empty()) {
            // SAFETY: nothing refers to the global.
            unsafe { global.delete() }
        }
    }

    pub fn get_parameters(self) -> Vec<Value> {
        self.as_inkwell().get_param_iter().map(|parameter| Value(parameter.as_value_ref())).collect()
    }

    /// Makes the function save the general registers that it uses, so that its caller need not.
    pub fn preserve_caller_registers(self) {
        self.as_inkwell().set_call_conventions(LLVMCallConv::LLVMPreserveMostCallConv as u32);
    }

    /// A rough size of the machine code, from the instruction count.
    pub fn estimate_code_bytes(self, target: Target) -> usize {
        let estimate_bytes = |instruction: Value| {
            let callee = instruction.get_callee_name().unwrap_or_default();
            let Some(operation) = callee.strip_prefix("llvm.masked.") else { return 4 };
            let data = if operation.starts_with('s') { instruction.operand(0).ty() } else { instruction.ty() };
            let is_contiguous = operation.starts_with("load") || operation.starts_with("store");
            let is_native = target.has_mask_registers() && !is_contiguous
                || is_contiguous && target.can_mask(data.element_type().as_scalar().map_or(0, Ty::bits));
            if is_native { 10 } else { 30 * data.lane_count() as usize }
        };
        self.blocks().into_iter().flat_map(|block| block.instructions()).map(estimate_bytes).sum()
    }
}

impl Builder {
    /// Makes `function` internal, and gives it a name and the code-generation attributes from this builder's function.
    fn adopt_function(&self, function: Function, suffix: &str) {
        let (parent, child) = (self.function.as_inkwell(), function.as_inkwell());
        child.as_global_value().set_name(&format!("{}.{suffix}", self.function.name()));
        child.set_linkage(Linkage::Internal);
        child.set_section(parent.get_section().and_then(|section| section.to_str().ok()));
        let inherited_kinds = INHERITED_ATTRIBUTES.map(Attribute::get_named_enum_kind_id);
        let is_inherited = |attribute: &Attribute| match attribute.is_string() {
            true => !ENTRY_ATTRIBUTES
                .iter()
                .any(|prefix| attribute.get_string_kind_id().to_bytes().starts_with(prefix.as_bytes())),
            false => inherited_kinds.contains(&attribute.get_enum_kind_id()),
        };
        let context = child.get_type().get_context();
        let added = ["nounwind", "noinline"]
            .map(|name| context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), 0));
        let added = added.into_iter().chain([context.create_string_attribute(Function::GENERATED, "")]);
        for attribute in parent.attributes(AttributeLoc::Function).into_iter().filter(is_inherited).chain(added) {
            child.add_attribute(AttributeLoc::Function, attribute);
        }
        self.functions.borrow_mut().push(function);
    }

    /// A builder for a new internal function, whose instructions have this builder's source location.
    pub fn create_function(&self, suffix: &str, result: Type, parameters: &[Type]) -> Builder {
        let signature = Builder::get_function_type(result, parameters.iter().copied());
        // SAFETY: the module is live, and the signature is a function type of its context.
        let function = Function(unsafe { LLVMAddFunction(self.function.get_module(), c"".as_ptr(), signature.0) });
        self.adopt_function(function, suffix);
        let mut builder = Builder::for_function(function);
        // SAFETY: the location is null or a location in this builder's function.
        builder.location = unsafe { polyfold_add_subprogram(function, self.function, self.location) };
        builder.functions = self.functions.clone();
        builder
    }

    /// A new internal copy of the function `name` of `ir_text`, which must refer to no other symbol.
    pub fn import_function(&self, ir_text: &str, name: &CStr) -> Function {
        // SAFETY: the shim copies the text, and `name` ends in NUL.
        let function = unsafe {
            polyfold_import_function(self.function.get_module(), ir_text.as_ptr().cast(), ir_text.len(), name.as_ptr())
        };
        assert!(!function.0.is_null(), "the run-time support has no valid {name:?}");
        self.adopt_function(function, &name.to_string_lossy());
        function
    }

    /// A zero-initialized, cache-line-aligned global that the linker merges with others of its name.
    pub fn get_common_global(&self, name: &CStr, bytes: i64) -> Value {
        let global = self.function.find_global(name).unwrap_or_else(|| {
            // SAFETY: the type and the initializer belong to the module's context, and `name` ends in NUL.
            let global = unsafe {
                let ty = LLVMArrayType2(self.get_type(Ty::Int(8)).0, bytes as u64);
                let global = LLVMAddGlobal(self.function.get_module(), ty, name.as_ptr());
                LLVMSetInitializer(global, LLVMConstNull(ty));
                GlobalValue::new(global)
            };
            global.set_linkage(Linkage::Common);
            global.set_visibility(inkwell::GlobalVisibility::Hidden);
            global.set_alignment(64);
            global
        });
        Value(global.as_value_ref())
    }
}
