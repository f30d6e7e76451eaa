// group: idiom
// Reflection coefficients of an autoregressive model by Burg's method, updating both error signals in place.
#include "bench.h"

KERNEL double burg(const double *x, int n, int order, double *fwd, double *back, double *reflect) {
  double error = 0;
  for (int i = 0; i < n; i++) {
    fwd[i] = back[i] = x[i];
    error += x[i] * x[i];
  }
  error /= n;
  for (int m = 1; m <= order; m++) {
    double num = 0, den = 0;
    for (int i = m; i < n; i++) {
      num += fwd[i] * back[i - 1];
      den += fwd[i] * fwd[i] + back[i - 1] * back[i - 1];
    }
    double k = -2 * num / den;
    for (int i = n - 1; i >= m; i--) {
      double f = fwd[i];
      fwd[i] = f + k * back[i - 1];
      back[i] = back[i - 1] + k * f;
    }
    reflect[m - 1] = k;
    error *= 1 - k * k;
  }
  return error;
}

int main(int argc, char **argv) {
  int n = opaque(88200), order = opaque(48);
  double *x = random_f64(n), *fwd = calloc(n, sizeof *fwd), *back = calloc(n, sizeof *back);
  double *reflect = calloc(order, sizeof *reflect), error = 0;
  TIME((void)0, error = burg(x, n, order, fwd, back, reflect));
  result_f64(reflect, order);
  result_f64(&error, 1);
}
