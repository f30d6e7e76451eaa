// group: nest
// Accumulates the Hough votes of edge pixels for straight lines, and finds the line with the most.
#include "bench.h"
#include <math.h>

KERNEL int hough_lines(const unsigned char *edges, int width, int height, const float *cos_table,
                       const float *sin_table, int angles, int rhos, int *votes) {
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      if (!edges[y * width + x]) continue;
      for (int a = 0; a < angles; a++) {
        int r = (int)(x * cos_table[a] + y * sin_table[a] + rhos / 2 + 0.5f);
        votes[a * rhos + r]++;
      }
    }
  int best = 0;
  for (int i = 1; i < angles * rhos; i++)
    if (votes[i] > votes[best]) best = i;
  return best;
}

int main(int argc, char **argv) {
  int width = opaque(640), height = opaque(480), angles = opaque(180), rhos = 2 * (width + height) + 1, best;
  unsigned char *edges = random_u8(width * height, 100);
  for (int i = 0; i < width * height; i++) edges[i] = edges[i] < 4 || i % width == i / width ? 255 : 0;
  float *cos_table = malloc(angles * sizeof(float)), *sin_table = malloc(angles * sizeof(float));
  for (int a = 0; a < angles; a++) {
    cos_table[a] = cos(M_PI * a / angles);
    sin_table[a] = sin(M_PI * a / angles);
  }
  int *votes = malloc(angles * rhos * sizeof *votes);
  TIME(memset(votes, 0, angles * rhos * sizeof *votes),
       best = hough_lines(edges, width, height, cos_table, sin_table, angles, rhos, votes));
  result_exact(votes, angles * rhos);
  result_exact(&best, 1);
}
