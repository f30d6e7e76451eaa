// group: stencil
// Price of an American put by backward induction through a binomial tree, in place.
#include <algorithm>
#include <cmath>
#include <vector>

#include "bench.h"

KERNEL double american_put(double spot, double strike, double rate, double vol, int steps) {
  const double dt = 1.0 / steps, up = std::exp(vol * std::sqrt(dt));
  const double p = (std::exp(rate * dt) - 1 / up) / (up - 1 / up), discount = std::exp(-rate * dt);
  std::vector<double> price(steps + 1), value(steps + 1);
  for (int i = 0; i <= steps; ++i) {
    price[i] = spot * std::pow(up, 2 * i - steps);
    /* The floor keeps the far tail of the tree away from denormals. */
    value[i] = std::max(strike - price[i], 1e-12);
  }
  for (int level = steps - 1; level >= 0; --level)
    for (int i = 0; i <= level; ++i) {
      price[i] *= up;
      value[i] = std::max(discount * (p * value[i + 1] + (1 - p) * value[i]), strike - price[i]);
    }
  return value[0];
}

int main(int argc, char **argv) {
  int steps = opaque(6001);
  double spot = opaque(100), strike = opaque(105), value = 0;
  TIME((void)0, value = american_put(spot, strike, 0.04, 0.3, steps));
  result_f64(&value, 1);
}
