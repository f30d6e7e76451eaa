// Indexed slices, with a bounds check on every access. After a panic, exactly the earlier updates have happened.
// RUN: %same %s | FileCheck %s

#![feature(optimize_attribute)]

#[path = "../../support/test.rs"]
mod test;

// CHECK: remark: optimized this loop nest: {{.*}}vectorized as
#[inline(never)]
fn product(n: usize, m: usize, p: usize, c: &mut [f64], a: &[f64], b: &[f64]) {
    for i in 0..n {
        for j in 0..m {
            for k in 0..p {
                c[i * m + j] += a[i * p + k] * b[k * m + j];
            }
        }
    }
}

fn main() {
    test::each_shape(product);
}
