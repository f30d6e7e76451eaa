// group: stencil
// Cheapest schedule for selling a position under market impact and inventory risk, by backward induction.
#include <algorithm>
#include <limits>
#include <vector>

#include "bench.h"

struct Market {
  std::vector<double> impact;
  double half_spread, risk_aversion;
  int max_lots;
};

KERNEL void solve(const Market &market, std::vector<std::vector<double>> &cost, std::vector<std::vector<int>> &trade) {
  const int periods = market.impact.size(), position = cost[0].size() - 1;
  for (int held = 0; held <= position; ++held) cost[periods][held] = 10.0 * held * held;
  for (int t = periods - 1; t >= 0; --t)
    for (int held = 0; held <= position; ++held) {
      double best = std::numeric_limits<double>::max();
      int best_lots = 0;
      for (int lots = 0; lots <= std::min(held, market.max_lots); ++lots) {
        const double value = lots * (market.half_spread + market.impact[t] * lots) + cost[t + 1][held - lots];
        if (value < best) {
          best = value;
          best_lots = lots;
        }
      }
      cost[t][held] = best + market.risk_aversion * held * held;
      trade[t][held] = best_lots;
    }
}

int main(int argc, char **argv) {
  const int periods = opaque(78), position = opaque(600);
  Market market{{}, 0.01, 1.3e-5, int(opaque(100))};
  for (int t = 0; t < periods; ++t) market.impact.push_back(0.002 + 0.003 * (random_bits() / 2147483659.0));
  std::vector<std::vector<double>> cost(periods + 1, std::vector<double>(position + 1));
  std::vector<std::vector<int>> trade(periods, std::vector<int>(position + 1));
  TIME((void)0, solve(market, cost, trade));
  for (const auto &row : cost) result_f64(row.data(), row.size());
  for (const auto &row : trade) result_exact(row.data(), row.size());
}
