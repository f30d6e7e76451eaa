// group: idiom
// Raw spatial moments up to second order, and the area, of the pixels brighter than a threshold.
#include "bench.h"

typedef struct {
  uint64_t area, m00, m10, m01, m20, m11, m02;
} Moments;

KERNEL void moments(const uint8_t *row, size_t pitch, unsigned w, unsigned h, uint8_t threshold, Moments *m) {
  memset(m, 0, sizeof *m);
  for (unsigned y = 0; y < h; y++, row += pitch)
    for (unsigned x = 0; x < w; x++) {
      uint64_t v = row[x];
      if (v <= threshold) continue;
      m->area++;
      m->m00 += v;
      m->m10 += v * x;
      m->m01 += v * y;
      m->m20 += v * x * x;
      m->m11 += v * x * y;
      m->m02 += v * y * y;
    }
}

int main(int argc, char **argv) {
  unsigned w = opaque(1936), h = opaque(1216), pitch = opaque(1984);
  uint8_t *image = random_u8(pitch * h, 60), threshold = opaque(90);
  for (unsigned y = 0; y < h; y++)
    for (unsigned x = 0; x < w; x++)
      if ((x / 97 + y / 61) % 3 == 0) image[y * pitch + x] += 150;
  Moments m;
  TIME((void)0, moments(image, pitch, w, h, threshold, &m));
  result_exact(&m, 1);
}
