// group: reuse
// Mean structural similarity of two grey images over every square window.
#include <vector>

#include "bench.h"

class Plane {
 public:
  Plane(int w, int h) : w_(w), h_(h), data_(size_t(w) * h) {}
  int width() const { return w_; }
  int height() const { return h_; }
  uint8_t &at(int x, int y) { return data_[size_t(y) * w_ + x]; }
  uint8_t at(int x, int y) const { return data_[size_t(y) * w_ + x]; }

 private:
  int w_, h_;
  std::vector<uint8_t> data_;
};

KERNEL void mean_ssim(const Plane &a, const Plane &b, int win, double &ssim) {
  const double c1 = 6.5025, c2 = 58.5225, n = win * win;
  double total = 0;
  long windows = 0;
  for (int y = 0; y + win <= a.height(); ++y)
    for (int x = 0; x + win <= a.width(); ++x) {
      int sa = 0, sb = 0, saa = 0, sbb = 0, sab = 0;
      for (int j = 0; j < win; ++j)
        for (int i = 0; i < win; ++i) {
          const int p = a.at(x + i, y + j), q = b.at(x + i, y + j);
          sa += p;
          sb += q;
          saa += p * p;
          sbb += q * q;
          sab += p * q;
        }
      const double ma = sa / n, mb = sb / n, spread = (saa + sbb) / n - ma * ma - mb * mb, cov = sab / n - ma * mb;
      total += (2 * ma * mb + c1) * (2 * cov + c2) / ((ma * ma + mb * mb + c1) * (spread + c2));
      ++windows;
    }
  ssim = total / windows;
}

int main(int argc, char **argv) {
  int w = opaque(352), h = opaque(288), win = opaque(11);
  Plane a(w, h), b(w, h);
  for (int y = 0; y < h; ++y)
    for (int x = 0; x < w; ++x) {
      a.at(x, y) = random_bits() % 216;
      b.at(x, y) = a.at(x, y) + random_bits() % 40;
    }
  double ssim = 0;
  TIME((void)0, mean_ssim(a, b, win, ssim));
  result_f64(&ssim, 1);
}
