//! The entry points that LLVM calls, and the services that it offers in return.
#![allow(unsafe_code)]

mod allocator;
mod printers;
mod registry;

use std::ffi::{CStr, c_char, c_void};
use std::panic;
use std::sync::Once;

use crate::budget::catch_panic;
use crate::llvm::{Function, Host, RawHost, Value};
use crate::options::Options;

use crate::loop_passes;
use crate::schedule::import;

#[repr(C)]
pub struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register: unsafe extern "C" fn(*mut c_void),
    before_codegen: *const c_void,
}

#[repr(C)]
struct Settings {
    force: bool,
    threads: bool,
    trace_arms: bool,
    schedule: *const c_char,
    deps: *const c_char,
    disable: *const c_char,
    inject: *const c_char,
}

unsafe extern "C" {
    fn polyfold_register(builder: *mut c_void);
}

#[unsafe(no_mangle)]
extern "C" fn llvmGetPassPluginInfo() -> PluginInfo {
    static SETUP: Once = Once::new();
    SETUP.call_once(|| {
        env_logger::Builder::from_env(env_logger::Env::new().filter_or("POLYFOLD_LOG", "off")).init();
        // SAFETY: it only registers the parser, which flang omits and the inline system calls of the run-time support
        // need.
        unsafe { llvm_sys::target::LLVMInitializeX86AsmParser() };
        panic::set_hook(Box::new(|panic| log::error!("{panic}")));
    });
    let version = concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast();
    PluginInfo {
        api_version: 2,
        name: c"polyfold".as_ptr(),
        version,
        register: polyfold_register,
        before_codegen: std::ptr::null(),
    }
}

unsafe fn read_c_string(pointer: *const c_char) -> String {
    // SAFETY: the shim passes strings that end in NUL and outlive the call.
    unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned()
}

#[unsafe(no_mangle)]
extern "C" fn polyfold_distance(function: Function, a: Value, b: Value, bounds: &mut [u64; 2]) -> bool {
    catch_panic(|| Ok(loop_passes::compute_distance_range(function, a, b)))
        .ok()
        .flatten()
        .map(|result| *bounds = result)
        .is_some()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn polyfold_knows_pass(name: *const c_char) -> bool {
    // SAFETY: the shim passes strings that end in NUL and outlive the call.
    registry::find_pass(&unsafe { read_c_string(name) }).is_some()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn polyfold_run(name: *const c_char, host: &RawHost, settings: &Settings) -> bool {
    let host = &Host::new(*host);
    let [name, schedule, deps, disable, inject] =
        // SAFETY: the shim passes strings that end in NUL and outlive the call.
        [name, settings.schedule, settings.deps, settings.disable, settings.inject].map(|pointer| unsafe { read_c_string(pointer) });
    let schedule = (!schedule.is_empty()).then(|| import::read_schedule_file(&schedule)).transpose();
    let options = match schedule.and_then(|schedule| Options::parse(schedule, &deps, &disable)) {
        Ok(parsed) => Options {
            force: settings.force,
            threads: settings.threads,
            trace_arms: settings.trace_arms,
            inject,
            ..parsed
        },
        Err(message) => {
            host.emit_error(&message);
            return false;
        }
    };
    // After a panic nothing is known about the function, so its analyses are dropped.
    catch_panic(|| Ok(registry::find_pass(&name).is_some_and(|pass| pass(host, &options)))).unwrap_or(true)
}

// The unit tests have no host compiler to supply LLVM.
#[cfg(test)]
#[link(name = "LLVM-22")]
unsafe extern "C" {}
