//! The operation budget, which bounds compile time reproducibly.
//!
//! Every allocation consumes it, and the algebra's constructors and traversals check it, so no stage can do unbounded
//! work.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use crate::rejection::{Reason, Result};

/// An operation takes about 20 ns.
pub const NEST_BUDGET: usize = 60_000_000;
pub const FUNCTION_BUDGET: usize = 90_000_000;
const ALLOCATION_COST: usize = 3;
const MAX_EXPRESSION_SIZE: usize = 20_000;

thread_local! {
    static REMAINING: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// Unwinds to the nearest [`run_with_budget`], from code that has no `Result` to return.
pub fn reject(reason: Reason) -> ! {
    panic::resume_unwind(Box::new(reason))
}

/// Unwinds to the nearest [`run_with_budget`] if fewer than `operation_count` operations remain.
#[inline]
pub fn consume_budget(operation_count: usize) {
    let remaining = REMAINING.get();
    REMAINING.set(remaining.saturating_sub(operation_count));
    if remaining < operation_count {
        reject(Reason::Budget);
    }
}

/// An allocator cannot unwind, so the next [`consume_budget`] notices an exhausted budget.
#[inline]
pub fn record_allocation() {
    REMAINING.set(REMAINING.get().saturating_sub(ALLOCATION_COST));
}

/// Substitution and multiplication can double an expression at each step, in any stage.
pub fn check_expression_size(size: usize) {
    if size > MAX_EXPRESSION_SIZE {
        reject(Reason::TooLarge("the size of a formula"));
    }
}

/// Runs `work` with at most `limit` of the remaining operations. A panic becomes an internal error.
pub fn run_with_budget<T>(limit: usize, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let reserved = REMAINING.get().saturating_sub(limit);
    REMAINING.set(REMAINING.get() - reserved);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    REMAINING.set(REMAINING.get() + reserved);
    result.unwrap_or_else(|payload| {
        let literal = || payload.downcast_ref::<&str>().map(|text| text.to_string());
        let message = || payload.downcast_ref::<String>().cloned().or_else(literal).unwrap_or_default();
        Err(payload.downcast_ref::<Reason>().cloned().unwrap_or_else(|| Reason::Internal(message())).into())
    })
}

/// Runs `work` on the budget of the caller, and turns a panic into an internal error.
pub fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    run_with_budget(usize::MAX, work)
}

/// Runs `work` on half of the remaining budget. Returns `None` if it exceeds that or another limit.
pub fn run_optional<T>(work: impl FnOnce() -> Result<Option<T>>) -> Result<Option<T>> {
    match run_with_budget(REMAINING.get() / 2, work) {
        Err(rejection) if matches!(rejection.reason, Reason::Budget | Reason::TooLarge(_)) => Ok(None),
        result => result,
    }
}

pub fn get_remaining_budget() -> usize {
    REMAINING.get()
}
