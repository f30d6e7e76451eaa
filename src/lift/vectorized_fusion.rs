//! Finds the sums whose fusion LLVM's vectorizers change, by running them on a copy of the function.
//!
//! They may pack two products and leave their sums scalar, or put a shuffle between a product and its sum. The back end
//! then does not fuse them, so the plain build rounds the remainder of a loop unlike its vector body.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Region;
use super::floating_point::{find_fused_operand, is_contractable, is_contractable_sum};
use crate::algebra::Op;
use crate::llvm::{Block, Function, Host, Kind, Value, find_reachable};
use crate::rejection::{Reason, Result};

#[derive(Default)]
pub struct FusionOracle {
    /// Computed for the whole function when a region first needs it.
    unstable_sums: Option<FxHashSet<Value>>,
}

fn list_sums(function: Function) -> Vec<Value> {
    function
        .blocks()
        .into_iter()
        .flat_map(|block| block.instructions())
        .filter(|value| is_contractable_sum(*value))
        .collect()
}

fn list_products(sum: Value) -> Vec<Value> {
    sum.operands().into_iter().filter(|operand| is_contractable(*operand, &[Op::FMul])).collect()
}

/// Whether a product reaches the vector `sum` through a shuffle or an insertion, and has no other use.
fn has_gathered_product(sum: Value) -> bool {
    let get_sources = |value: Value| match value.kind() {
        Kind::Other | Kind::Part(_) if value.block() == sum.block() => value.operands(),
        _ => Vec::new(),
    };
    let is_product =
        |value: Value| is_contractable(value, &[Op::FMul]) && value.block() == sum.block() && value.users().len() == 1;
    sum.ty().is_vector()
        && find_reachable(sum.operands().into_iter().flat_map(get_sources), get_sources).into_iter().any(is_product)
}

fn find_unstable_sums(host: &Host) -> FxHashSet<Value> {
    let sums = list_sums(host.function).into_iter().filter(|sum| find_fused_operand(*sum).is_some()).collect_vec();
    host.inspect_vectorized_copy(&sums, |copy, copied_sums| {
        let unfused_vectors = list_sums(copy).into_iter().filter(|sum| has_gathered_product(*sum)).collect_vec();
        // The scalar loop from which a vector loop stems is its remainder. The next outer loop may be as near.
        let scalar_blocks: FxHashSet<_> = copied_sums.iter().filter_map(|copied| copied.as_ref()?.block()).collect();
        let find_remainder = |sum: &Value| {
            find_reachable(sum.block(), Block::successors)
                .into_iter()
                .filter(|block| scalar_blocks.contains(block))
                .take(2)
        };
        let remainders: FxHashSet<_> = unfused_vectors.iter().flat_map(find_remainder).collect();
        // Alternating lanes add and subtract one vector of products, which then has two uses.
        let has_shared_product =
            |sum: &Value| sum.ty().is_vector() && list_products(*sum).iter().any(|product| product.users().len() > 1);
        let may_unfuse_packed_sums = !unfused_vectors.is_empty() || list_sums(copy).iter().any(has_shared_product);
        let is_unstable = |(sum, copied): &(Value, Option<Value>)| {
            let product_count = list_products(*sum).len();
            match copied.filter(|copied| is_contractable_sum(*copied)) {
                Some(copied) => {
                    copied.block().is_some_and(|block| remainders.contains(&block))
                        || find_fused_operand(copied).is_none()
                        || list_products(copied).len() != product_count
                }
                // The vectorizer may swap the operands of a sum that it packs, and the first product is the fused one.
                None => may_unfuse_packed_sums || product_count > 1,
            }
        };
        sums.iter().copied().zip(copied_sums).filter(is_unstable).map(|pair| pair.0).collect()
    })
}

impl FusionOracle {
    /// Rejects `region` if the plain build does not fuse one of its sums in every iteration.
    pub fn check_region(&mut self, host: &Host, region: &Region) -> Result<()> {
        let is_fused = |value: &Value| is_contractable_sum(*value) && find_fused_operand(*value).is_some();
        let sums = region.iter_instructions().filter(is_fused).collect_vec();
        if sums.is_empty() || !host.get_target().has_fma {
            return Ok(());
        }
        let unstable_sums = self.unstable_sums.get_or_insert_with(|| find_unstable_sums(host));
        if sums.iter().any(|sum| unstable_sums.contains(sum)) { Err(Reason::UnknownRounding.into()) } else { Ok(()) }
    }
}
