// group: nest
// Negative log likelihood of a return series under GARCH(1,1) at each of a set of trial parameters.
#include <math.h>

#include "bench.h"

typedef struct {
  double omega, alpha, beta, loss;
} Trial;

KERNEL void score_trials(const double *ret, int days, Trial *trial, int count) {
  for (Trial *p = trial; p < trial + count; p++) {
    double variance = 0;
    for (int t = 0; t < days; t++) variance += ret[t] * ret[t];
    variance /= days;
    p->loss = 0;
    for (int t = 0; t < days; t++) {
      p->loss += 0.5 * (log(variance) + ret[t] * ret[t] / variance);
      variance = p->omega + p->alpha * ret[t] * ret[t] + p->beta * variance;
    }
  }
}

int main(int argc, char **argv) {
  int days = opaque(2520), count = opaque(400);
  double *ret = random_f64(days);
  for (int t = 0; t < days; t++) ret[t] = 0.04 * (ret[t] - 0.5);
  Trial *trial = malloc(count * sizeof *trial);
  for (int i = 0; i < count; i++) trial[i] = (Trial){1e-5, 0.01 + 0.005 * (i % 20), 0.7 + 0.009 * (i / 20), 0};
  TIME((void)0, score_trials(ret, days, trial, count));
  for (int i = 0; i < count; i++) result_f64(&trial[i].loss, 1);
}
