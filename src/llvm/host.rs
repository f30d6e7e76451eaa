//! The function being compiled, with the analyses and diagnostics of the host compiler.

use std::cell::OnceCell;
use std::ffi::{CStr, CString, c_char, c_void};

use crate::llvm::{Function, Value};
use crate::target::Target;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct RawHost {
    function: Function,
    analyses: *mut c_void,
}

pub struct Host {
    pub function: Function,
    raw: RawHost,
    target: OnceCell<Target>,
}

#[repr(C)]
pub enum Remark {
    Passed,
    Missed,
    Analysis,
}

unsafe extern "C" {
    safe fn polyfold_invalidate(host: &RawHost);
    safe fn polyfold_vector_bits(host: &RawHost) -> u32;
    safe fn polyfold_vector_registers(host: &RawHost) -> u32;
    safe fn polyfold_may_alias(host: &RawHost, a: Value, a_access: Value, b: Value, b_access: Value) -> bool;
    safe fn polyfold_is_library_call(host: &RawHost, call: Value) -> bool;
    safe fn polyfold_has_vector_variant(host: &RawHost, call: Value) -> bool;
    safe fn polyfold_is_allocation(host: &RawHost, call: Value) -> bool;
    safe fn polyfold_is_release(host: &RawHost, call: Value) -> bool;
    safe fn polyfold_may_resume(host: &RawHost) -> bool;
    fn polyfold_has_features(host: &RawHost, names: *const *const c_char, results: *mut bool, count: usize);
    fn polyfold_remark(host: &RawHost, kind: Remark, name: *const c_char, location: Value, text: *const c_char);
    fn polyfold_vectorize_copy(host: &RawHost, values: *mut Value, count: usize) -> Function;
    fn polyfold_error(host: &RawHost, text: *const c_char);
}

fn to_c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).expect("no NUL is left")
}

impl Host {
    pub fn new(raw: RawHost) -> Host {
        Host { function: raw.function, raw, target: OnceCell::new() }
    }
    pub fn emit_remark(&self, kind: Remark, instruction: Value, text: &str) {
        log::debug!("{}: {text}", self.function.name());
        // LLVM keeps a reference to the name.
        let name = match kind {
            Remark::Passed => c"Optimized",
            Remark::Missed => c"NotOptimized",
            Remark::Analysis => c"Model",
        };
        // SAFETY: both strings outlive the call.
        unsafe { polyfold_remark(&self.raw, kind, name.as_ptr(), instruction, to_c_string(text).as_ptr()) }
    }

    /// Fails the compilation.
    pub fn emit_error(&self, text: &str) {
        // SAFETY: the string outlives the call.
        unsafe { polyfold_error(&self.raw, to_c_string(&format!("polyfold: {text}")).as_ptr()) }
    }

    /// Whether `longjmp` may take the function back along an edge that its control flow does not show.
    pub fn may_resume(&self) -> bool {
        polyfold_may_resume(&self.raw)
    }

    /// Calls `inspect` with a copy of the function as LLVM's vectorizers leave it, and with what has become of each of
    /// `instructions` there.
    pub fn inspect_vectorized_copy<T>(
        &self,
        instructions: &[Value],
        inspect: impl FnOnce(Function, Vec<Option<Value>>) -> T,
    ) -> T {
        let mut values = instructions.to_vec();
        // SAFETY: the vector holds as many instructions of the function as the count says.
        let copy = unsafe { polyfold_vectorize_copy(&self.raw, values.as_mut_ptr(), values.len()) };
        let result = inspect(copy, values.into_iter().map(|value| (!value.0.is_null()).then_some(value)).collect());
        copy.erase();
        result
    }

    /// Must follow each change to the function.
    pub fn invalidate_analyses(&self) {
        polyfold_invalidate(&self.raw);
    }

    pub fn get_target(&self) -> Target {
        *self.target.get_or_init(|| self.query_target())
    }

    fn query_target(&self) -> Target {
        let function = self.function;
        let features =
            [c"+sse2,-soft-float", c"+fma", c"+fma4", c"+avx2", c"+avx512bw", c"+avx512vnni,+avx512vl", c"+avxvnni"];
        let [sse2, fma, fma4, avx2, avx512bw, vnni, short_vnni] = self.has_features(features);
        // ThreadSanitizer sees neither wider accesses nor masked ones.
        let is_watched = function.has_attribute("sanitize_thread");
        let registers = if is_watched { 16 } else { polyfold_vector_registers(&self.raw).into() };
        let vector_bits = match () {
            _ if !sse2 => 0,
            _ if is_watched => 128,
            // Some processors are tuned to prefer half their width, which suits scattered loops, not hot nests.
            _ if registers >= 32 && !function.has_attribute("prefer-vector-width") => 512,
            _ => polyfold_vector_bits(&self.raw).into(),
        };
        let integer_bits = vector_bits.min(if avx512bw {
            512
        } else if avx2 {
            256
        } else {
            128
        });
        // `-ffreestanding` sets `no-builtins`.
        let is_restricted = ["no-builtins", "sanitize_realtime"].iter().any(|name| function.has_attribute(name));
        Target {
            vector_bits,
            register_count: registers,
            integer_bits,
            has_byte_products: !is_watched && (vnni || short_vnni && integer_bits < 512),
            has_fma: fma || fma4,
            can_map_memory: function.triple().contains("linux") && !is_restricted,
        }
    }

    fn has_features<const N: usize>(&self, names: [&CStr; N]) -> [bool; N] {
        let mut result = [false; N];
        // SAFETY: both arrays have `N` elements, and the strings outlive the call.
        unsafe { polyfold_has_features(&self.raw, names.map(CStr::as_ptr).as_ptr(), result.as_mut_ptr(), N) };
        result
    }

    /// Whether two memory instructions, each given with its base pointer, can ever touch the same byte.
    pub fn may_alias(&self, (a, a_access): (Value, Value), (b, b_access): (Value, Value)) -> bool {
        polyfold_may_alias(&self.raw, a, a_access, b, b_access)
    }

    /// Whether `call` returns fresh memory with undefined contents.
    pub fn is_allocation(&self, call: Value) -> bool {
        call.ty().is_pointer() && call.get_callee_name().is_some() && polyfold_is_allocation(&self.raw, call)
    }

    pub fn is_deallocation(&self, call: Value) -> bool {
        call.get_callee_name().is_some() && polyfold_is_release(&self.raw, call)
    }

    /// Whether `call` is to a function of the C library, with its standard meaning.
    pub fn is_library_call(&self, call: Value) -> bool {
        call.get_callee_name().is_some_and(|name| !self.function.defines_symbol(&name))
            && polyfold_is_library_call(&self.raw, call)
    }

    /// Whether LLVM's vectorizer may replace `call` by one to the library that `-fveclib` names.
    pub fn has_vector_variant(&self, call: Value) -> bool {
        call.get_callee_name().is_some() && polyfold_has_vector_variant(&self.raw, call)
    }
}
