//! Values as text. One printer numbers the unnamed values of a function once.

use std::ffi::{CStr, c_char, c_void};

use super::{Function, Value};

pub struct Printer(*mut c_void);

unsafe extern "C" {
    fn polyfold_new_printer(function: Function) -> *mut c_void;
    fn polyfold_free_printer(printer: *mut c_void);
    fn polyfold_print(
        printer: *mut c_void,
        value: Value,
        whole: bool,
        receive: extern "C" fn(&mut String, *const c_char),
        receiver: *mut c_void,
    );
}

impl Printer {
    pub fn new(function: Function) -> Printer {
        // SAFETY: the function is live, and `drop` frees the printer.
        Printer(unsafe { polyfold_new_printer(function) })
    }

    fn print(&self, value: Value, whole: bool) -> String {
        extern "C" fn receive(text: &mut String, printed: *const c_char) {
            // SAFETY: the shim passes a string that ends in NUL and outlives the call.
            *text = unsafe { CStr::from_ptr(printed) }.to_string_lossy().into_owned();
        }
        let mut text = String::new();
        // SAFETY: the printer is live, and `text` outlives the call that fills it.
        unsafe { polyfold_print(self.0, value, whole, receive, (&raw mut text).cast()) };
        text
    }

    /// Such as `%n`.
    pub fn print_operand(&self, value: Value) -> String {
        self.print(value, false)
    }

    /// The whole line of IR.
    pub fn print_instruction(&self, value: Value) -> String {
        self.print(value, true)
    }
}

impl Drop for Printer {
    fn drop(&mut self) {
        // SAFETY: this value owns the printer, and drops it once.
        unsafe { polyfold_free_printer(self.0) }
    }
}
