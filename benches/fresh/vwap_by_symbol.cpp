// group: idiom
// Volume-weighted average price of each symbol from a tape of trades.
#include <vector>

#include "bench.h"

struct Trade {
  double price;
  uint32_t shares;
  uint16_t symbol;
  bool cancelled;
};

KERNEL std::vector<double> vwap(const std::vector<Trade> &tape, size_t symbols) {
  std::vector<double> value(symbols);
  std::vector<uint64_t> volume(symbols);
  for (const Trade &t : tape) {
    if (t.cancelled) continue;
    value[t.symbol] += t.price * t.shares;
    volume[t.symbol] += t.shares;
  }
  for (size_t s = 0; s < symbols; ++s)
    if (volume[s]) value[s] /= volume[s];
  return value;
}

int main(int argc, char **argv) {
  size_t n = opaque(1800017), symbols = opaque(37);
  double *price = random_f64(n);
  std::vector<Trade> tape(n);
  for (size_t i = 0; i < n; ++i)
    tape[i] = {50 + price[i], random_bits() % 900 + 1, uint16_t(random_bits() % symbols),
               random_bits() % 100 == 0};
  std::vector<double> average;
  TIME((void)0, average = vwap(tape, symbols));
  result_f64(average.data(), symbols);
}
