// group: idiom
// Histograms of the three colours and the luma of an RGBA image, skipping transparent pixels.
#include "bench.h"

typedef struct {
  uint8_t r, g, b, a;
} Pixel;

typedef struct {
  unsigned red[256], green[256], blue[256], luma[256];
} Histograms;

KERNEL void tally(const Pixel *p, size_t n, Histograms *h) {
  memset(h, 0, sizeof *h);
  for (size_t i = 0; i < n; i++) {
    if (p[i].a == 0) continue;
    h->red[p[i].r]++;
    h->green[p[i].g]++;
    h->blue[p[i].b]++;
    h->luma[(77 * p[i].r + 150 * p[i].g + 29 * p[i].b) >> 8]++;
  }
}

int main(int argc, char **argv) {
  size_t n = opaque(1921 * 1081);
  Pixel *image = (Pixel *)random_u8(4 * n, 256);
  Histograms h;
  TIME((void)0, tally(image, n, &h));
  result_exact(&h, 1);
}
