// The interior of a clamp is found however the sizes compare, and whichever way the loop runs.
// RUN: %same %s | FileCheck %s
#include <algorithm>

#include "test.h"

using Signal = std::vector<double>;

KERNEL void backwards(const Signal &in, const Signal &taps, Signal &out) {
  const long n = in.size(), m = taps.size();
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized
  for (long t = n - 1; t >= 0; --t) {
    double sum = 0;
    for (long k = 0; k != m; ++k) sum += taps[k] * in[std::clamp(t - k + m / 2, 0L, n - 1)];
    out[t] = sum;
  }
}

KERNEL void forwards(const Signal &in, const Signal &taps, Signal &out) {
  const long n = in.size(), m = taps.size();
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized
  for (long t = 0; t < n; ++t) {
    double sum = 0;
    for (long k = 0; k != m; ++k) sum += taps[k] * in[std::clamp(t - k + m / 2, 0L, n - 1)];
    out[t] = sum;
  }
}

DRIVER void run(int n, int m, int p) {
  Signal in = new_vector(p), taps = new_vector(m), out(p);
  backwards(in, taps, out);
  show_vector(out);
  forwards(in, taps, out);
  show_vector(out);
}

int main() { each_shape(run); }
