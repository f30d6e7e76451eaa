// group: stencil
// Halftones a grey image by Floyd-Steinberg error diffusion, and counts the dots of ink.
#include "bench.h"

KERNEL long dither(int16_t **grey, uint8_t **out, int width, int height) {
  long ink = 0;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      int level = grey[y][x] < 128 ? 0 : 255;
      int error = grey[y][x] - level;
      out[y][x] = level;
      if (level == 0) ink++;
      if (x + 1 < width) grey[y][x + 1] += error * 7 / 16;
      if (y + 1 < height) {
        if (x > 0) grey[y + 1][x - 1] += error * 3 / 16;
        grey[y + 1][x] += error * 5 / 16;
        if (x + 1 < width) grey[y + 1][x + 1] += error / 16;
      }
    }
  return ink;
}

int main(int argc, char **argv) {
  int width = opaque(1024), height = opaque(768);
  int16_t *source = random_i16(width * height, 64), *work = malloc(width * height * sizeof *work);
  for (int i = 0; i < width * height; i++) source[i] += i % width * 192 / width;
  uint8_t *dots = malloc(width * height), **out = malloc(height * sizeof *out);
  int16_t **grey = malloc(height * sizeof *grey);
  for (int y = 0; y < height; y++) {
    grey[y] = work + y * width;
    out[y] = dots + y * width;
  }
  long ink;
  TIME(memcpy(work, source, width * height * sizeof *work), ink = dither(grey, out, width, height));
  result_exact(dots, width * height);
  result_exact(&ink, 1);
}
