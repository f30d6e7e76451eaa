// group: idiom
// Contrast, energy and homogeneity of an image's grey-level co-occurrence matrix in four directions.
#include <algorithm>
#include <array>
#include <vector>

#include "bench.h"

struct Image {
  int rows, cols;
  std::vector<uint8_t> pixels;
  uint8_t at(int r, int c) const { return pixels[r * cols + c]; }
};

struct Texture {
  double contrast = 0, energy = 0, homogeneity = 0;
};

KERNEL std::array<Texture, 4> haralick(const Image &image, int levels) {
  const int offsets[4][2] = {{0, 1}, {1, 1}, {1, 0}, {1, -1}};
  std::array<Texture, 4> features;
  for (int d = 0; d < 4; ++d) {
    const int dr = offsets[d][0], dc = offsets[d][1];
    std::vector<int> glcm(levels * levels, 0);
    int pairs = 0;
    for (int r = 0; r < image.rows - dr; ++r)
      for (int c = std::max(0, -dc); c < image.cols - std::max(0, dc); ++c) {
        ++glcm[image.at(r, c) * levels + image.at(r + dr, c + dc)];
        ++pairs;
      }
    for (int i = 0; i < levels; ++i)
      for (int j = 0; j < levels; ++j) {
        const double p = double(glcm[i * levels + j]) / pairs;
        features[d].contrast += p * (i - j) * (i - j);
        features[d].energy += p * p;
        features[d].homogeneity += p / (1 + (i - j) * (i - j));
      }
  }
  return features;
}

int main(int argc, char **argv) {
  Image image{int(opaque(512)), int(opaque(512)), {}};
  const int levels = opaque(64);
  for (int r = 0; r < image.rows; ++r)
    for (int c = 0; c < image.cols; ++c) image.pixels.push_back((r / 24 + c / 16 + random_bits() % 5) % levels);
  std::array<Texture, 4> features;
  TIME((void)0, features = haralick(image, levels));
  result_f64(features.data(), 3 * features.size());
}
