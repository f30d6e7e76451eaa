// group: reuse
// Second-order term of a factorization machine, summed over every pair of features.
#include "bench.h"

KERNEL void interactions(int samples, int features, int rank, const double *x, const double *v,
                         double *y) {
  for (int s = 0; s < samples; s++) {
    double sum = 0;
    for (int i = 0; i < features; i++)
      for (int j = i + 1; j < features; j++)
        for (int f = 0; f < rank; f++)
          sum += v[i * rank + f] * v[j * rank + f] * x[s * features + i] * x[s * features + j];
    y[s] = sum;
  }
}

int main(int argc, char **argv) {
  int samples = opaque(211), features = opaque(97), rank = opaque(10);
  double *x = random_f64(samples * features), *v = random_f64(features * rank);
  double *y = random_f64(samples);
  TIME((void)0, interactions(samples, features, rank, x, v, y));
  result_f64(y, samples);
}
