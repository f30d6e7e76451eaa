//! Some kernels of features.c, on doubles.

use std::slice::{from_raw_parts, from_raw_parts_mut};

macro_rules! kernel {
    ($name:ident($n:ident, $m:ident, $p:ident, $a:ident, $b:ident, $out:ident) $body:block) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(n: u32, m: u32, p: u32, a: *const f64, b: *const f64, out: *mut f64) {
            #[inline(never)]
            fn safe($n: usize, $m: usize, $p: usize, $a: &[f64], $b: &[f64], $out: &mut [f64]) $body
            let [n, m, p] = [n, m, p].map(|size| size as usize);
            let room = (n * m).max(m * p).max(n * p) + n + m;
            // SAFETY: the driver's arrays are this long.
            unsafe { safe(n, m, p, from_raw_parts(a, room), from_raw_parts(b, room), from_raw_parts_mut(out, room)) }
        }
    };
}

kernel!(product_3(n, m, p, a, b, out) {
    for i in 0..n {
        for j in 0..m {
            out[i * m + j] = (0..p).map(|k| a[i * p + k] * b[k * m + j]).sum();
        }
    }
});

kernel!(matrix_vector_2(n, m, _p, a, b, out) {
    for i in 0..n {
        out[i] = (0..m).map(|j| a[i * m + j] * b[j]).sum();
    }
});

kernel!(filter_2(n, m, _p, a, b, out) {
    for i in 0..n {
        out[i] = a[i..i + m].iter().zip(&b[..m]).map(|(x, w)| x * w).sum();
    }
});
