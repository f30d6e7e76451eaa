// group: idiom
// Largest relative fall of a price from its running peak, and the tick at which it happens.
#include "bench.h"

KERNEL double max_drawdown(const double *price, long n, long *trough) {
  double peak = price[0], worst = 0;
  *trough = 0;
  for (long i = 1; i < n; i++) {
    if (price[i] > peak) peak = price[i];
    double fall = (peak - price[i]) / peak;
    if (fall > worst) {
      worst = fall;
      *trough = i;
    }
  }
  return worst;
}

int main(int argc, char **argv) {
  long n = opaque(3000017), trough = 0;
  double *price = random_f64(n), level = 1000, worst = 0;
  for (long i = 0; i < n; i++) price[i] = level += 0.2 * (price[i] - 0.4999);
  TIME((void)0, worst = max_drawdown(price, n, &trough));
  result_f64(&worst, 1);
  result_exact(&trough, 1);
}
