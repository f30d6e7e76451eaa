// group: stencil
// Sharpens an image by halving it, enlarging it again and amplifying the difference.
#include <algorithm>
#include <vector>

#include "bench.h"

struct Plane {
  int w, h;
  std::vector<float> px;
  Plane(int w, int h) : w(w), h(h), px(size_t(w) * h) {}
  float &at(int x, int y) { return px[size_t(y) * w + x]; }
  float get(int x, int y) const {
    return px[size_t(std::clamp(y, 0, h - 1)) * w + std::clamp(x, 0, w - 1)];
  }
};

KERNEL void sharpen(const Plane &in, Plane &out, float amount) {
  static const float tap[3] = {0.25f, 0.5f, 0.25f};
  Plane half((in.w + 1) / 2, (in.h + 1) / 2), soft(in.w, in.h);
  for (int y = 0; y < half.h; ++y)
    for (int x = 0; x < half.w; ++x)
      for (int v = 0; v < 3; ++v)
        for (int u = 0; u < 3; ++u)
          half.at(x, y) += tap[v] * tap[u] * in.get(2 * x + u - 1, 2 * y + v - 1);
  for (int y = 0; y < in.h; ++y)
    for (int x = 0; x < in.w; ++x)
      soft.at(x, y) = 0.25f * (half.get(x / 2, y / 2) + half.get((x + 1) / 2, y / 2) +
                               half.get(x / 2, (y + 1) / 2) + half.get((x + 1) / 2, (y + 1) / 2));
  for (size_t i = 0; i < in.px.size(); ++i) out.px[i] = in.px[i] + amount * (in.px[i] - soft.px[i]);
}

int main(int argc, char **argv) {
  int w = opaque(1501), h = opaque(1003);
  Plane in(w, h), out(w, h);
  std::copy_n(random_f32(w * h), w * h, in.px.begin());
  TIME((void)0, sharpen(in, out, 0.7f));
  result_f32(out.px.data(), w * h);
}
