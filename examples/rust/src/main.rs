//! A matrix product as a textbook writes it. It prints a hash of every bit of the result.

#[inline(never)]
fn multiply(n: usize, a: &[f64], b: &[f64], c: &mut [f64]) {
    for i in 0..n {
        for j in 0..n {
            let mut sum = 0.0;
            for k in 0..n {
                sum += a[i * n + k] * b[k * n + j];
            }
            c[i * n + j] = sum;
        }
    }
}

fn main() {
    let n: usize = std::env::args().nth(1).map_or(1000, |size| size.parse().expect("the size is a number"));
    let a: Vec<f64> = (0..n * n).map(|i| (i % 101) as f64 / 7.0).collect();
    let b: Vec<f64> = (0..n * n).map(|i| (i % 89) as f64 / 3.0).collect();
    let mut c = vec![0.0; n * n];
    multiply(n, &a, &b, &mut c);
    println!("{:016x}", c.iter().fold(0u64, |hash, cell| hash.rotate_left(7) ^ cell.to_bits()));
}
