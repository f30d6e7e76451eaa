// group: idiom
// Payoffs of an average-price call that is knocked out by a barrier, from simulated daily growth factors.
#include "bench.h"

KERNEL double price_paths(const float *growth, unsigned paths, unsigned days, float spot, float strike, float barrier,
                          float *payoff) {
  double total = 0;
  for (unsigned p = 0; p < paths; p++) {
    float s = spot, sum = 0, high = spot;
    for (unsigned d = 0; d < days; d++) {
      s *= growth[p * days + d];
      sum += s;
      high = s > high ? s : high;
    }
    float gain = sum / days - strike;
    payoff[p] = high < barrier && gain > 0 ? gain : 0;
    total += payoff[p];
  }
  return total / paths;
}

int main(int argc, char **argv) {
  unsigned paths = opaque(20000), days = opaque(252);
  float *growth = random_f32(paths * days), *payoff = calloc(paths, sizeof *payoff);
  for (unsigned i = 0; i < paths * days; i++) growth[i] = 0.9801f + 0.04f * growth[i];
  double price = 0;
  TIME((void)0, price = price_paths(growth, paths, days, 100, 98, 135, payoff));
  result_f32(payoff, paths);
  result_f64(&price, 1);
}
