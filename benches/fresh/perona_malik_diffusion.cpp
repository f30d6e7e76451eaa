// group: stencil
// Smooths an image by Perona-Malik anisotropic diffusion, recording the mean absolute change of each step.
#include <cmath>
#include <vector>

#include "bench.h"

using Plane = std::vector<std::vector<float>>;

KERNEL void diffuse(Plane &image, float kappa, float lambda, std::vector<double> &change) {
  const int rows = image.size(), cols = image[0].size();
  auto flux = [kappa](float gradient) { return gradient / (1 + gradient * gradient / (kappa * kappa)); };
  Plane next = image;
  for (size_t step = 0; step < change.size(); ++step) {
    double total = 0;
    for (int r = 1; r < rows - 1; ++r)
      for (int c = 1; c < cols - 1; ++c) {
        const float centre = image[r][c];
        const float delta = lambda * (flux(image[r - 1][c] - centre) + flux(image[r + 1][c] - centre) +
                                      flux(image[r][c - 1] - centre) + flux(image[r][c + 1] - centre));
        next[r][c] = centre + delta;
        total += std::abs(delta);
      }
    change[step] = total / (rows * cols);
    image.swap(next);
  }
}

int main(int argc, char **argv) {
  const int rows = opaque(256), cols = opaque(320);
  Plane noisy, image;
  for (int r = 0; r < rows; ++r) {
    const float *row = random_f32(cols);
    noisy.emplace_back(row, row + cols);
  }
  std::vector<double> change(opaque(10));
  TIME(image = noisy, diffuse(image, 0.8f, 0.15f, change));
  for (const auto &row : image) result_f32(row.data(), row.size());
  result_f64(change.data(), change.size());
}
