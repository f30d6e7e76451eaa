// group: nest
// Epochs of full-batch gradient descent for logistic regression with a ridge penalty.
#include <math.h>

#include "bench.h"

KERNEL void train(const double *x, const uint8_t *label, int n, int d, int epochs, double rate,
                  double *w, double *grad) {
  for (int e = 0; e < epochs; e++) {
    for (int j = 0; j < d; j++) grad[j] = 0;
    for (int i = 0; i < n; i++) {
      const double *row = x + (size_t)i * d;
      double z = 0;
      for (int j = 0; j < d; j++) z += w[j] * row[j];
      double error = 1 / (1 + exp(-z)) - label[i];
      for (int j = 0; j < d; j++) grad[j] += error * row[j];
    }
    for (int j = 0; j < d; j++) w[j] -= rate * (grad[j] / n + 0.01 * w[j]);
  }
}

int main(int argc, char **argv) {
  int n = opaque(2503), d = opaque(123), epochs = opaque(25);
  double *x = random_f64(n * d), *w = random_f64(d), *grad = random_f64(d);
  uint8_t *label = random_u8(n, 2);
  TIME(memset(w, 0, d * sizeof *w), train(x, label, n, d, epochs, 0.05, w, grad));
  result_f64(w, d);
  result_f64(grad, d);
}
