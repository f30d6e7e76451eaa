//! The final loops, with explicit bounds, unrolled copies, vectors and masks.

mod bounds;
mod loops;
mod memory;
mod print;
mod unroll;

pub use loops::lower_to_ast;
pub use memory::{LoadPlan, LoadPlans, get_lane_layout};
pub use print::format_ast;

use crate::algebra::{Access, Condition, Expr, IndexExpr, LoopId};
use crate::model::{LoopSchedule, Parallelism, Scop, Statement};

/// Aligning a loop costs one more vector.
pub const MIN_ALIGNED_VECTORS: i64 = 16;

/// All that the emitter needs.
pub struct Kernel {
    pub scop: Scop,
    pub body: Vec<AstNode>,
    pub version_count: usize,
    pub max_code_bytes: usize,
}

pub enum AstNode {
    Loop(Box<AstLoop>),
    If(Condition, Vec<AstNode>),
    /// Runs the body if one of the tests holds in one of `lanes` lanes.
    IfAny {
        tests: Vec<Expr>,
        load_plans: LoadPlans,
        lanes: i64,
        body: Vec<AstNode>,
    },
    Store(Box<Store>),
    /// The scalar loop that runs a block whose speculation has failed.
    Replay(Box<Replay>),
}

/// Runs `loop_id` from `first` to `last`: by the main loop where they apply, and elsewhere by the remainder.
pub struct AstLoop {
    pub loop_id: LoopId,
    pub schedule: LoopSchedule,
    pub parallelism: Parallelism,
    /// How often to unroll the main loop.
    pub unroll_count: Option<i64>,
    /// A long loop starts early enough for this store to be aligned.
    pub aligned_store: Option<Access>,
    pub first: IndexExpr,

    pub last: IndexExpr,
    /// For each range, its whole blocks and then perhaps a tail of single vectors.
    pub main_loops: Vec<MainLoop>,
    pub remainder: Option<LoopBody>,
}

/// Each failure that directly follows another doubles the blocks that the next replay covers, so that sorted data pays
/// for few tests.
pub struct Replay {
    /// The speculative loop, which the replay advances past the further blocks that it covers.
    pub loop_id: LoopId,
    pub step: i64,
    /// The start of the last block that it may cover.
    pub last_block: IndexExpr,
    pub max_extra_blocks: i64,
    /// Runs once for each value of [`LoopId::OFFSET`].
    pub body: Vec<AstNode>,
}

pub struct LoopBody {
    pub step: i64,
    pub body: Vec<AstNode>,
}

/// The hint for LLVM's unroller.
#[derive(Clone, Copy)]
pub enum Unroll {
    Never,
    LlvmDefault,
    By(i64),
}

pub struct MainLoop {
    pub unroll: Unroll,
    /// `None` if it applies from the start.
    pub from: Option<IndexExpr>,
    pub to: IndexExpr,
    pub part: LoopBody,
}

/// A statement for `lane_count` values of [`LoopId::LANE`]. Its domain is the mask.
///
/// The subscripts of a register name it, its width counts its lanes, and its offset picks one.
pub struct Store {
    pub statement: Statement,
    pub lane_count: i64,
    /// Whether the mask is known to leave a lane.
    pub is_nonempty: bool,
    /// Whether it is one of several copies or serial lanes.
    pub is_unrolled: bool,
    pub load_plans: LoadPlans,
}
