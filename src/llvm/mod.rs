//! A safe view of LLVM IR, and a builder for it.
//!
//! The handles are plain pointers into the function being compiled. They come only from LLVM, and a
//! method that needs a certain kind of value checks it, which is what makes each call here sound.
#![allow(unsafe_code)]

mod builder;
mod cfg;
mod function;
mod host;
mod metadata;
mod operation;
mod printer;
mod symbols;
mod uses;
mod value;

pub use builder::Builder;
pub use cfg::{Cfg, Edge, NaturalLoopId};
pub use function::{Block, Function};
pub use host::{Host, RawHost, Remark};
pub use metadata::LoopMetadata;
pub use operation::{Kind, NoWrapFlags};
pub use printer::Printer;
pub use value::{Type, Value};

pub type FxIndexSet<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;

/// `starts` and all that `next` leads to from them, in the order of discovery.
pub fn find_reachable<T: Copy + Eq + std::hash::Hash, Next: IntoIterator<Item = T>>(
    starts: impl IntoIterator<Item = T>,
    next: impl Fn(T) -> Next,
) -> FxIndexSet<T> {
    let (mut result, mut index): (FxIndexSet<_>, _) = (starts.into_iter().collect(), 0);
    while let Some(&element) = result.get_index(index) {
        result.extend(next(element));
        index += 1;
    }
    result
}
