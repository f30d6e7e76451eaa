// group: reuse
// Denoises a grey image by averaging nearby pixels, weighted by the similarity of the patches around them.
#include "bench.h"
#include <math.h>

KERNEL void non_local_means(const float *src, float *dst, int width, int height, int search, int patch, float h) {
  int border = search + patch;
  float scale = 1.0f / (h * h * (2 * patch + 1) * (2 * patch + 1));
  for (int y = border; y < height - border; y++)
    for (int x = border; x < width - border; x++) {
      float sum = 0, norm = 0;
      for (int v = y - search; v <= y + search; v++)
        for (int u = x - search; u <= x + search; u++) {
          float distance = 0;
          for (int j = -patch; j <= patch; j++)
            for (int i = -patch; i <= patch; i++) {
              float d = src[(y + j) * width + x + i] - src[(v + j) * width + u + i];
              distance += d * d;
            }
          float weight = expf(-distance * scale);
          sum += weight * src[v * width + u];
          norm += weight;
        }
      dst[y * width + x] = sum / norm;
    }
}

int main(int argc, char **argv) {
  int width = opaque(96), height = opaque(72), search = opaque(5), patch = opaque(2);
  float *src = random_f32(width * height), *dst = calloc(width * height, sizeof *dst);
  TIME((void)0, non_local_means(src, dst, width, height, search, patch, 0.6f));
  result_f32(dst, width * height);
}
