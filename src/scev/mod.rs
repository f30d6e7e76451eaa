//! Scalar evolution: integer and pointer values as closed forms over loops.

mod algebra;
mod analysis;
mod count;
mod expand;
mod print;
mod range;
#[cfg(test)]
mod tests;
mod wrap;

pub use algebra::{MinMaxKind, Scev, ScevKind};
pub use analysis::{ScalarEvolution, ScevPredicates};
pub use expand::Expander;
pub use print::format_report;
