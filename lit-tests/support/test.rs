//! Helpers for executed Rust tests.
//!
//! A Rust loop's location lies inside the iterator that it inlines, so tests cannot name the kernel's line. These
//! helpers are never optimized and call no generic loop, which leaves the kernel as the only source of remarks.

use std::panic::{catch_unwind, set_hook, AssertUnwindSafe};

/// Takes the sizes `n`, `m` and `p`, then the result and the two operands of a matrix product.
pub type Product = fn(usize, usize, usize, &mut [f64], &[f64], &[f64]);

const SHAPES: [[usize; 3]; 8] =
    [[0, 5, 3], [5, 0, 3], [5, 3, 0], [1, 1, 1], [7, 5, 3], [33, 17, 19], [67, 70, 41], [9, 13, 300]];

/// Sums of these round, so any change of order shows.
#[optimize(none)]
fn new_values(count: usize, seed: usize) -> Vec<f64> {
    let mut values = Vec::new();
    for i in 0..count {
        values.push(((i * i + seed) * 7919 % 1009) as f64 / 1009.0 - 0.5);
    }
    values
}

/// Runs `product` on empty, tiny, odd and mid-sized operands, and again with the last operand one element short.
#[optimize(none)]
pub fn each_shape(product: Product) {
    set_hook(Box::new(|_| {}));
    for [n, m, p] in SHAPES {
        for missing in 0..2 {
            let mut c = new_values(n * m, 1);
            let a = new_values(n * p, 2);
            let b = new_values((p * m).saturating_sub(missing), 3);
            let panicked = catch_unwind(AssertUnwindSafe(|| product(n, m, p, &mut c, &a, &b))).is_err();
            let mut hash = 0u64;
            for value in &c {
                hash = (hash.rotate_left(5) ^ value.to_bits()).wrapping_mul(1099511628211);
            }
            println!("{n} x {m} x {p}: {panicked} {hash:x}");
        }
    }
}
