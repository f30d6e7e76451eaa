// group: idiom
// Revenue per session and the largest spend in each bootstrap resample of a table of users.
#include <algorithm>
#include <vector>

#include "bench.h"

struct User {
  double revenue;
  int sessions;
};

KERNEL void resample(const std::vector<User> &users, const std::vector<std::vector<unsigned>> &draws,
                     std::vector<double> &ratio, std::vector<double> &largest) {
  ratio.clear();
  largest.clear();
  for (const auto &draw : draws) {
    double revenue = 0, top = 0;
    long sessions = 0;
    for (unsigned i : draw) {
      revenue += users[i].revenue;
      sessions += users[i].sessions;
      top = std::max(top, users[i].revenue);
    }
    ratio.push_back(revenue / sessions);
    largest.push_back(top);
  }
}

int main(int argc, char **argv) {
  int n = opaque(6007), rounds = opaque(600);
  double *spend = random_f64(n);
  std::vector<User> users;
  for (int i = 0; i < n; ++i) users.push_back({80 * spend[i], int(1 + random_bits() % 12)});
  std::vector<std::vector<unsigned>> draws(rounds, std::vector<unsigned>(n));
  for (auto &draw : draws)
    for (auto &i : draw) i = random_bits() % n;
  std::vector<double> ratio, largest;
  TIME((void)0, resample(users, draws, ratio, largest));
  result_f64(ratio.data(), rounds);
  result_f64(largest.data(), rounds);
}
