//! Writes the final loops as IR, behind their guard. No other stage changes the function.

mod complex;
mod control;
mod dot_product;
mod exceptions;
mod guard;
mod index;
mod lanes;
mod lifetimes;
mod memory;
mod outline;
mod replay;
mod runtime;
mod shuffled_loads;
mod threads;
mod values;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub use outline::emit_kernel;

use crate::algebra::{ArrayId, FastMath, IndexExpr, InputId, LoopId, Op, ParamId, Ty};
use crate::lift::LiveIns;
use crate::llvm::{Builder, Type, Value};
use crate::model::Scop;
use crate::options::Options;
use crate::target::Target;

/// What identifies a pure value.
#[derive(Clone, PartialEq, Eq, Hash)]
enum ValueKey {
    Apply(Op, FastMath, Ty, Vec<Value>),
    Index(IndexExpr),
    Splat(Value, i64),
    Offset(Value, Value),
    Barrier(Value),
    Input(InputId),
    Captured(InputId),
}

/// The array of a register, its copy and vector, and its lanes.
type Register = (ArrayId, Vec<IndexExpr>, i64);

/// The lanes for which an expression is evaluated.
#[derive(Clone, Copy)]
struct LaneMask {
    lane_count: i64,
    /// A vector, or a scalar that stands for all lanes.
    mask: Option<Value>,
    /// Whether the mask is known to leave a lane.
    is_nonempty: bool,
}

impl LaneMask {
    const SCALAR: LaneMask = LaneMask { lane_count: 1, mask: None, is_nonempty: true };
}

struct Emitter<'a> {
    builder: Builder,
    scop: &'a Scop,
    live_ins: &'a LiveIns,
    target: Target,
    options: &'a Options,
    /// Each parameter, and the bits that its magnitude needs.
    params: IndexMap<ParamId, (Value, u32), FxBuildHasher>,
    /// Outermost first.
    induction_variables: IndexMap<LoopId, Value, FxBuildHasher>,
    /// The stack slot of the innermost of them.
    induction_slot: Option<Value>,
    /// The pure values that dominate the insertion point, oldest first.
    available: IndexMap<ValueKey, Value, FxBuildHasher>,
    /// The stack slots that become SSA values at the end.
    slots: Vec<Value>,
    registers: IndexMap<Register, (Value, Type), FxBuildHasher>,
    contents: memory::AvailableValues,
    /// Those of the current node.
    load_plans: crate::lower::LoadPlans,
    scratch: Option<Value>,
    /// Elements that masked-off scalar loads read instead.
    dummy_slot: Option<Value>,
    /// Inside the guard, the slot that records an overflow of index arithmetic.
    overflow: Option<Value>,
    has_nan_constant: bool,
    /// The values whose inactive lanes are known, each with its mask.
    fillers: FxHashSet<(Value, Value, exceptions::Filler)>,
    /// The parameter of the fast path that holds each input.
    arguments: FxHashMap<InputId, Value>,
    /// Inside the function that threads call.
    captures: Option<threads::Captures>,
}

impl<'a> Emitter<'a> {
    fn new(
        builder: Builder,
        scop: &'a Scop,
        live_ins: &'a LiveIns,
        target: Target,
        options: &'a Options,
    ) -> Emitter<'a> {
        Emitter {
            builder,
            scop,
            live_ins,
            target,
            options,
            params: Default::default(),
            induction_variables: Default::default(),
            induction_slot: None,
            available: Default::default(),
            slots: Vec::new(),
            registers: Default::default(),
            contents: Default::default(),
            load_plans: Default::default(),
            scratch: None,
            dummy_slot: None,
            overflow: None,
            has_nan_constant: exceptions::has_nan_constant(scop),
            fillers: Default::default(),
            arguments: Default::default(),
            captures: None,
        }
    }

    fn create_slot(&mut self, ty: Type) -> Value {
        self.slots.push(self.builder.build_alloca(ty, 1));
        self.slots[self.slots.len() - 1]
    }

    fn create_variable(&mut self, start: Value) -> Value {
        let slot = self.create_slot(start.ty());
        self.builder.build_store(start, slot);
        slot
    }
}
