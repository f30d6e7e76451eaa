// group: stencil
// Transverse magnetic waves in a lossy cavity on a staggered grid of row pointers, with the field energy each step.
#include "bench.h"

typedef struct {
  int nx, ny;
  float **ez, **hx, **hy, **keep;
} Grid;

KERNEL void advance(Grid *g, int steps, float courant, double *energy) {
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < g->nx - 1; i++)
      for (int j = 0; j < g->ny - 1; j++) {
        g->hx[i][j] -= courant * (g->ez[i][j + 1] - g->ez[i][j]);
        g->hy[i][j] += courant * (g->ez[i + 1][j] - g->ez[i][j]);
      }
    double sum = 0;
    for (int i = 1; i < g->nx - 1; i++)
      for (int j = 1; j < g->ny - 1; j++) {
        float curl = g->hy[i][j] - g->hy[i - 1][j] - g->hx[i][j] + g->hx[i][j - 1];
        g->ez[i][j] = g->keep[i][j] * g->ez[i][j] + courant * curl;
        sum += g->ez[i][j] * g->ez[i][j];
      }
    energy[t] = sum;
  }
}

static float **rows(float *data, int nx, int ny) {
  float **r = malloc(nx * sizeof *r);
  for (int i = 0; i < nx; i++) r[i] = data + i * ny;
  return r;
}

int main(int argc, char **argv) {
  int nx = opaque(301), ny = opaque(421), steps = opaque(40), n = nx * ny;
  float *initial = random_f32(3 * n), *f = malloc(3 * n * sizeof *f), *keep = random_f32(n);
  for (int i = 0; i < n; i++) keep[i] = 1 - 0.01f * keep[i];
  Grid g = {nx, ny, rows(f, nx, ny), rows(f + n, nx, ny), rows(f + 2 * n, nx, ny), rows(keep, nx, ny)};
  double *energy = calloc(steps, sizeof *energy);
  TIME(memcpy(f, initial, 3 * n * sizeof *f), advance(&g, steps, 0.5f, energy));
  result_f32(f, 3 * n);
  result_f64(energy, steps);
}
