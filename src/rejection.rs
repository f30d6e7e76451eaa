//! Why a loop is left as it is.

/// A value of the host function, opaque to the middle of the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InputId(pub u32);

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Reason {
    #[error("it calls a function with unknown effects; make the function inlinable, or move the call out of the loop")]
    Call,
    #[error("it has a volatile or atomic access")]
    VolatileOrAtomic,
    #[error("it has {0}, which the model does not cover")]
    Unsupported(&'static str),
    #[error("it can leave early or has irregular control flow")]
    ControlFlow,
    #[error(
        "its trip count is not an affine function of the outer induction variables and of values fixed before the nest"
    )]
    TripCount,
    #[error("a check that aborts or throws depends on data, so it cannot be proved before the loop")]
    DataDependentCheck,
    #[error("the array behind a pointer cannot be identified")]
    UnknownBase,
    #[error("a size or pointer is loaded where the loop may overwrite it; copy it to a local variable first")]
    UnsafeHoist,
    #[error(
        "its rounding depends on how LLVM unrolls it; compile with -ffp-contract=on or off, or allow reassociation"
    )]
    UnknownRounding,
    #[error("a pragma, or an earlier run of this pass, excludes it")]
    Excluded,
    #[error("it exceeds the limit on {0}")]
    TooLarge(&'static str),
    #[error("it exceeds the limit on the size of the generated code")]
    CodeSize,
    #[error("it needs scratch space, which a freestanding or real-time function, or one outside Linux, cannot have")]
    NoScratchSpace,
    #[error("the analysis ran out of its budget")]
    Budget,
    #[error("no legal order is expected to be faster")]
    Unprofitable,
    #[error("the given schedule is illegal: {0}")]
    IllegalSchedule(String),
    #[error("internal error ({0}); please report it")]
    Internal(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rejection {
    pub reason: Reason,
    /// The instruction at fault.
    pub cause: Option<InputId>,
}

pub type Result<T> = std::result::Result<T, Rejection>;

impl Reason {
    pub fn with_cause(self, instruction: InputId) -> Rejection {
        Rejection { reason: self, cause: Some(instruction) }
    }
}

impl From<Reason> for Rejection {
    fn from(reason: Reason) -> Rejection {
        Rejection { reason, cause: None }
    }
}

impl From<isl_rs::LibISLError> for Rejection {
    fn from(error: isl_rs::LibISLError) -> Rejection {
        // The binding exposes the kind of an error only in its text, and loses it in a predicate that hits the quota.
        let text = error.to_string();
        Rejection::from(match text {
            _ if text.starts_with("[Quota]") || text.contains("Got isl_bool = -1") => Reason::Budget,
            _ if text.ends_with("too large") => Reason::TooLarge("constants"),
            _ => Reason::Internal(format!("isl: {text}")),
        })
    }
}
