// group: idiom
// Price, duration and convexity of each bond in a book, discounting its cash flows with a running product.
#include <vector>

#include "bench.h"

struct Bond {
  std::vector<double> flows;
  double yield, price, duration, convexity;
};

KERNEL void revalue(std::vector<Bond> &book) {
  for (Bond &b : book) {
    const double v = 1 / (1 + b.yield);
    double discount = 1, price = 0, first = 0, second = 0;
    for (size_t t = 1; t <= b.flows.size(); ++t) {
      discount *= v;
      const double pv = b.flows[t - 1] * discount;
      price += pv;
      first += t * pv;
      second += t * (t + 1) * pv;
    }
    b.price = price;
    b.duration = first * v / price;
    b.convexity = second * v * v / price;
  }
}

int main(int argc, char **argv) {
  std::vector<Bond> book(opaque(14000));
  for (Bond &b : book) {
    b.flows.assign(12 + random_bits() % 349, 0.1 + random_bits() % 500 / 1001.0);
    b.flows.back() += 100;
    b.yield = 0.001 + random_bits() % 400 / 100003.0;
  }
  TIME((void)0, revalue(book));
  std::vector<double> out;
  for (const Bond &b : book) out.insert(out.end(), {b.price, b.duration, b.convexity});
  result_f64(out.data(), out.size());
}
