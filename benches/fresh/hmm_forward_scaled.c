// group: nest
// Forward algorithm of a hidden Markov model, rescaled at each step, with the log likelihood.
#include <math.h>

#include "bench.h"

typedef struct {
  int states, symbols;
  double *start, *transition, *emission;
} Hmm;

KERNEL double forward(const Hmm *m, const int *obs, int length, double *alpha) {
  int N = m->states;
  double loglik = 0;
  for (int i = 0; i < N; i++) alpha[i] = m->start[i] * m->emission[i * m->symbols + obs[0]];
  for (int t = 1; t < length; t++) {
    double scale = 0;
    for (int j = 0; j < N; j++) {
      double sum = 0;
      for (int i = 0; i < N; i++) sum += alpha[(t - 1) * N + i] * m->transition[i * N + j];
      alpha[t * N + j] = sum * m->emission[j * m->symbols + obs[t]];
      scale += alpha[t * N + j];
    }
    for (int j = 0; j < N; j++) alpha[t * N + j] /= scale;
    loglik += log(scale);
  }
  return loglik;
}

int main(int argc, char **argv) {
  int n = opaque(61), symbols = opaque(20), length = opaque(3001);
  Hmm m = {n, symbols, random_f64(n), random_f64(n * n), random_f64(n * symbols)};
  int *obs = random_i32(length, symbols);
  double *alpha = random_f64(length * n), loglik = 0;
  TIME((void)0, loglik = forward(&m, obs, length, alpha));
  result_f64(alpha, length * n);
  result_f64(&loglik, 1);
}
