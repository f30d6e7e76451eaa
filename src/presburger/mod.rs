//! The boundary to isl. Callers pass plain [`Condition`](crate::algebra::Cond)s and get plain data back.
#![allow(unsafe_code)]

mod bounds;
mod elimination;
mod flow;
mod matrix;
mod notation;
mod solver;

pub use flow::{Flow, Relation};
pub use notation::Mapping;
pub use solver::Solver;
