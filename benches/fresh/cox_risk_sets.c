// group: reuse
// Cox partial likelihood of subjects sorted by time, summing each event's risk set again.
#include <math.h>

#include "bench.h"

KERNEL double partial_likelihood(int n, const double *eta, const int *event, double *risk) {
  double loglik = 0;
  for (int i = 0; i < n; i++) risk[i] = exp(eta[i]);
  for (int i = 0; i < n; i++) {
    if (!event[i]) continue;
    double at_risk = 0;
    for (int j = i; j < n; j++) at_risk += risk[j];
    loglik += eta[i] - log(at_risk);
  }
  return loglik;
}

int main(int argc, char **argv) {
  int n = opaque(6007), *event = random_i32(n, 3);
  double *eta = random_f64(n), *risk = random_f64(n), loglik = 0;
  TIME((void)0, loglik = partial_likelihood(n, eta, event, risk));
  result_f64(&loglik, 1);
  result_f64(risk, n);
}
