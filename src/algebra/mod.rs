//! The plain data that every stage shares: operations, index polynomials, conditions and expressions.

mod cond;
mod expr;
mod index;
mod op;
mod operator;

pub use crate::rejection::InputId;
pub use cond::Condition;
pub use expr::{Access, ArrayId, Expr, ExprKind};
pub use index::{Factor, IndexExpr, LoopId, ParamId};
pub use op::{FastMath, FloatPredicate, IntPredicate, Op, Packed, Ty, make_low_mask, sign_extend};
pub use operator::ReductionOperator;

/// Makes each identifier a key of `TiVec`.
macro_rules! impl_index_conversions {
    ($($id:ident),*) => {$(
        impl From<usize> for $id {
            fn from(index: usize) -> $id {
                $id(index as u32)
            }
        }
        impl From<$id> for usize {
            fn from(id: $id) -> usize {
                id.0 as usize
            }
        }
    )*};
}

impl_index_conversions!(ArrayId, ParamId, LoopId);
