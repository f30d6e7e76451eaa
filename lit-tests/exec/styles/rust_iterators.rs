// Rows from `chunks_exact`, paired by `zip`, so that the shorter slice ends each loop.
// RUN: %same %s | FileCheck %s

#![feature(optimize_attribute)]

#[path = "../../support/test.rs"]
mod test;

// CHECK: remark: optimized this loop nest: {{.*}}vectorized as
#[inline(never)]
fn product(_n: usize, m: usize, p: usize, c: &mut [f64], a: &[f64], b: &[f64]) {
    for (out, row) in c.chunks_exact_mut(m).zip(a.chunks_exact(p)) {
        for (factor, terms) in row.iter().zip(b.chunks_exact(m)) {
            for (cell, term) in out.iter_mut().zip(terms) {
                *cell += factor * term;
            }
        }
    }
}

fn main() {
    test::each_shape(product);
}
