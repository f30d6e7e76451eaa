// group: reuse
// Money flow index of price bars: the share of traded value on rising bars within each trailing window.
#include "bench.h"

typedef struct {
  int64_t time;
  double open, high, low, close, volume;
} Bar;

static double typical(const Bar *b) { return (b->high + b->low + b->close) / 3; }

KERNEL void money_flow(const Bar *bars, size_t n, size_t period, double *mfi) {
  for (size_t i = period; i < n; i++) {
    double up = 0, down = 0;
    for (size_t back = 0; back < period; back++) {
      const Bar *b = &bars[i - back];
      double price = typical(b), before = typical(b - 1);
      if (price > before)
        up += price * b->volume;
      else if (price < before)
        down += price * b->volume;
    }
    mfi[i] = up + down > 0 ? 100 * up / (up + down) : 50;
  }
}

int main(int argc, char **argv) {
  size_t n = opaque(49140), period = opaque(28);
  double *u = random_f64(4 * n), *mfi = calloc(n, sizeof *mfi), last = 200;
  Bar *bars = malloc(n * sizeof *bars);
  for (size_t i = 0; i < n; i++, u += 4) {
    double close = last + 0.2 * (u[0] - 0.5);
    bars[i] = (Bar){60 * i, last, last + 0.1 + 0.1 * u[1], last - 0.1 - 0.1 * u[2], close, 100 + 5000 * u[3]};
    last = close;
  }
  TIME((void)0, money_flow(bars, n, period, mfi));
  result_f64(mfi, n);
}
