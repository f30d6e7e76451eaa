// group: stencil
// Exponential blur of an image by causal and anticausal passes along rows and then columns.
#include "bench.h"

KERNEL void blur(float *img, size_t w, size_t h, float a) {
  for (size_t y = 0; y < h; y++) {
    float *row = img + y * w;
    for (size_t x = 1; x < w; x++) row[x] += a * (row[x - 1] - row[x]);
    for (size_t x = w - 1; x-- > 0;) row[x] += a * (row[x + 1] - row[x]);
  }
  for (size_t x = 0; x < w; x++) {
    for (size_t y = 1; y < h; y++) img[y * w + x] += a * (img[(y - 1) * w + x] - img[y * w + x]);
    for (size_t y = h - 1; y-- > 0;) img[y * w + x] += a * (img[(y + 1) * w + x] - img[y * w + x]);
  }
}

int main(int argc, char **argv) {
  size_t w = opaque(1201), h = opaque(803);
  float *initial = random_f32(w * h), *img = random_f32(w * h), a = opaque(7) / 10.0f;
  TIME(memcpy(img, initial, w * h * sizeof *img), blur(img, w, h, a));
  result_f32(img, w * h);
}
