//! Every call that the new code makes and the source does not: scratch space, `errno` and OpenMP.

use std::ffi::CStr;

use super::Emitter;
use crate::algebra::Ty;
use crate::budget::reject;
use crate::llvm::{Type, Value};
use crate::rejection::Reason;

const RUNTIME_IR: &str = include_str!("runtime.ll");
/// Shared by all fast paths of one executable or shared library.
pub const SLOTS_NAME: &CStr = c"polyfold.scratch_slots";
const SLOTS_BYTES: i64 = 256 * 64;

impl Emitter<'_> {
    fn call_runtime(&mut self, name: &CStr, arguments: &[Value]) -> Value {
        let function = self.builder.import_function(RUNTIME_IR, name);
        self.builder.call_function(function, arguments)
    }

    fn get_slots(&self) -> Value {
        self.builder.get_common_global(SLOTS_NAME, SLOTS_BYTES)
    }

    /// Returns null if the system has no memory.
    pub(super) fn acquire_scratch(&mut self, bytes: Value) -> Value {
        if !self.target.can_map_memory {
            reject(Reason::NoScratchSpace);
        }
        self.call_runtime(c"acquire_scratch", &[self.get_slots(), bytes])
    }

    pub(super) fn release_scratch(&mut self, scratch: Value) {
        self.call_runtime(c"release_scratch", &[self.get_slots(), scratch]);
    }

    pub(super) fn are_ranges_disjoint(&mut self, records: Value, count: Value) -> Value {
        self.call_runtime(c"are_ranges_disjoint", &[records, count])
    }

    /// Calls a function of a system library, never a symbol of the program that has the same name.
    pub(super) fn call_library(&self, name: &str, result: Type, arguments: &[Value]) -> Value {
        if self.builder.function.defines_symbol(name) {
            reject(Reason::Unsupported("a symbol of its own with the name of a run-time library function"));
        }
        self.builder.call_external(name, result, arguments)
    }

    pub(super) fn emit_errno_address(&self) -> Value {
        let triple = self.builder.function.triple();
        let accessors = [
            ("android", "__errno"),
            ("linux", "__errno_location"),
            ("apple", "__error"),
            ("freebsd", "__error"),
            ("windows", "_errno"),
        ];
        match accessors.iter().find(|entry| triple.contains(entry.0)) {
            Some((_, name)) => self.call_library(name, self.builder.get_pointer_type(), &[]),
            None => reject(Reason::Unsupported("a use of errno on an unknown system")),
        }
    }

    /// Volatile, because LLVM assumes that some library functions leave `errno` alone.
    pub(super) fn load_errno(&self) -> Value {
        self.builder.build_volatile_load(self.builder.get_type(Ty::Int(32)), self.emit_errno_address())
    }

    /// Calls the OpenMP runtime, and restores `errno`, which its initialization may change.
    pub(super) fn call_openmp(&self, name: &str, result: Type, arguments: &[Value]) -> Value {
        let saved_errno = self.load_errno();
        let result = self.call_library(name, result, arguments);
        self.builder.build_store(saved_errno, self.emit_errno_address());
        result
    }
}
