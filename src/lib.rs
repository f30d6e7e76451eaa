//! Polyfold: an LLVM pass plugin that makes reduction loops faster, with the same answer.
//!
//! `driver` lists the stages; `docs/architecture.md` describes them.

mod algebra;
mod analysis;
mod budget;
mod canonicalize;
mod cost;
mod driver;
mod emit;
#[cfg(test)]
mod layers;
mod lift;
mod llvm;
mod loop_passes;
mod lower;
mod model;
mod options;
mod plugin;
mod presburger;
mod rejection;
mod rewrite;
mod scev;
mod schedule;
mod storage;
mod target;
mod transform;
