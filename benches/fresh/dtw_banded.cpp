// group: stencil
// Dynamic time warping of two series within a band, on two rows that are swapped.
#include <algorithm>
#include <cmath>
#include <vector>

#include "bench.h"

KERNEL float dtw(const std::vector<float> &a, const std::vector<float> &b, int band) {
  const int n = a.size(), m = b.size();
  const float far = 1e30f;
  std::vector<float> prev(m + 1, far), cur(m + 1, far);
  prev[0] = 0;
  for (int i = 1; i <= n; ++i) {
    const int lo = std::max(1, i - band), hi = std::min(m, i + band);
    cur[lo - 1] = far;
    for (int j = lo; j <= hi; ++j)
      cur[j] = std::fabs(a[i - 1] - b[j - 1]) + std::min(prev[j - 1], std::min(prev[j], cur[j - 1]));
    prev.swap(cur);
  }
  return prev[m];
}

int main(int argc, char **argv) {
  int n = opaque(5003), m = opaque(5051), band = opaque(300);
  float *x = random_f32(n), *y = random_f32(m), distance = 0;
  std::vector<float> a(x, x + n), b(y, y + m);
  TIME((void)0, distance = dtw(a, b, band));
  result_f32(&distance, 1);
}
