// group: reuse
// Commodity channel index: the typical price's distance from its moving mean, in mean absolute deviations.
#include "bench.h"
#include <math.h>

typedef struct {
  double open, high, low, close;
} bar;

static double typical(const bar *b) { return (b->high + b->low + b->close) / 3; }

KERNEL void channel_index(const bar *bars, int count, int period, double *cci) {
  for (int today = period - 1; today < count; today++) {
    double mean = 0, deviation = 0;
    for (int i = today - period + 1; i <= today; i++) mean += typical(&bars[i]);
    mean /= period;
    for (int i = today - period + 1; i <= today; i++) deviation += fabs(typical(&bars[i]) - mean);
    deviation /= period;
    cci[today] = deviation > 0 ? (typical(&bars[today]) - mean) / (0.015 * deviation) : 0;
  }
}

int main(int argc, char **argv) {
  int count = opaque(98280), period = opaque(20);
  double *u = random_f64(3 * count), *cci = calloc(count, sizeof *cci), price = 100;
  bar *bars = malloc(count * sizeof *bars);
  for (int i = 0; i < count; i++) {
    double next = price * (1 + 0.004 * (u[3 * i] - 0.5));
    bars[i] = (bar){price, fmax(price, next) + 0.1 * u[3 * i + 1], fmin(price, next) - 0.1 * u[3 * i + 2], next};
    price = next;
  }
  TIME((void)0, channel_index(bars, count, period, cci));
  result_f64(cci, count);
}
