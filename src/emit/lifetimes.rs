//! Keeps alive, during the fast path, the local variables whose lifetimes start or end inside the region.
//!
//! The markers stay in place where possible, because they let variables of different scopes share a stack slot.

use itertools::Itertools;

use crate::lift::Region;
use crate::llvm::{Block, Builder, Kind, Value, find_reachable};
use crate::rejection::{Reason, Result};

/// How much the stack frame may grow because variables of different scopes are now alive together.
const MAX_FRAME_GROWTH: u64 = 4096;

struct ScopedVariable {
    alloca: Value,
    /// `None` where it depends on the path.
    is_alive_on_entry: Option<bool>,
    is_alive_on_exit: Option<bool>,
}

pub struct Lifetimes(Vec<ScopedVariable>);

fn get_markers(alloca: Value) -> Vec<Value> {
    alloca.users().into_iter().filter(|user| user.kind() == Kind::Lifetime).collect()
}

/// Whether `alloca` is alive just before `instruction`, if that is the same on every path.
fn is_alive_before(alloca: Value, instruction: Value) -> Option<bool> {
    let markers = get_markers(alloca);
    let find_marker = |point: Value| {
        let block = point.block()?;
        let earlier = block.instructions().into_iter().take_while(|other| *other != point);
        earlier.filter(|other| markers.contains(other)).last()
    };
    let get_predecessors = |point: Value| point.block().map_or(Vec::new(), Block::predecessors);
    let points = find_reachable([instruction], |point| match find_marker(point) {
        Some(_) => Vec::new(),
        None => get_predecessors(point).into_iter().map(Block::terminator).collect(),
    });
    let states = points.into_iter().filter_map(|point| match find_marker(point) {
        Some(marker) => Some(marker.starts_lifetime()),
        None => get_predecessors(point).is_empty().then_some(false),
    });
    states.into_iter().all_equal_value().ok()
}

impl Lifetimes {
    pub fn analyze(region: &Region) -> Result<Lifetimes> {
        let instructions = region.blocks.iter().flat_map(|block| block.instructions());
        let markers = instructions.filter(|instruction| instruction.kind() == Kind::Lifetime).collect_vec();
        let allocas = markers.iter().map(|marker| marker.operand(0)).filter(|object| object.kind() == Kind::Alloca);
        let allocas = allocas.unique().collect_vec();
        let get_bytes = |alloca: &Value| alloca.get_allocated_bytes(region.cfg.function);
        let get_live_bytes = |marker: &Value| {
            let is_alive =
                |alloca: &&Value| marker.operand(0) == **alloca || is_alive_before(**alloca, *marker) == Some(true);
            allocas.iter().filter(is_alive).map(get_bytes).sum::<u64>()
        };
        let total_bytes = allocas.iter().map(get_bytes).sum::<u64>();
        if total_bytes > MAX_FRAME_GROWTH
            && markers.iter().all(|marker| get_live_bytes(marker) + MAX_FRAME_GROWTH < total_bytes)
        {
            return Err(Reason::TooLarge("local arrays of different scopes").into());
        }
        let variables = allocas.iter().map(|&alloca| ScopedVariable {
            alloca,
            is_alive_on_entry: is_alive_before(alloca, region.entry.0.terminator()),
            is_alive_on_exit: is_alive_before(alloca, region.exit.0.terminator()),
        });
        Ok(Lifetimes(variables.collect()))
    }

    fn emit_markers(&self, builder: &Builder, name: &str, needs_marker: impl Fn(bool, Option<bool>) -> bool) {
        for variable in &self.0 {
            if variable.is_alive_on_entry.is_some_and(|is_alive| needs_marker(is_alive, variable.is_alive_on_exit)) {
                builder.call_intrinsic(name, &[variable.alloca.ty()], &[variable.alloca]);
            }
        }
    }

    pub fn emit_before_call(&self, builder: &Builder) {
        self.emit_markers(builder, "lifetime.start", |is_alive_on_entry, _| !is_alive_on_entry);
    }

    pub fn emit_after_success(&self, builder: &Builder) {
        self.emit_markers(builder, "lifetime.end", |_, is_alive_on_exit| is_alive_on_exit == Some(false));
    }

    /// Makes each variable whose state on entry depends on the path alive in the whole function.
    pub fn erase_ambiguous_markers(&self) {
        let ambiguous = self.0.iter().filter(|variable| variable.is_alive_on_entry.is_none());
        ambiguous.flat_map(|variable| get_markers(variable.alloca)).for_each(Value::erase);
    }
}
