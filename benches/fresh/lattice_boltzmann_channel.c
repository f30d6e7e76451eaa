// group: stencil
// Streaming and collision steps of a nine-velocity lattice Boltzmann fluid in a periodic box.
#include "bench.h"

enum { Q = 9 };
static const int cx[Q] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[Q] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const double weight[Q] = {4. / 9, 1. / 9, 1. / 9, 1. / 9, 1. / 9, 1. / 36, 1. / 36, 1. / 36, 1. / 36};

KERNEL void evolve(double *f, double *next, int nx, int ny, double omega, int steps) {
  for (int t = 0; t < steps; t++) {
    for (int y = 0; y < ny; y++)
      for (int x = 0; x < nx; x++) {
        double in[Q], rho = 0, ux = 0, uy = 0;
        for (int q = 0; q < Q; q++) {
          in[q] = f[(q * ny + (y - cy[q] + ny) % ny) * nx + (x - cx[q] + nx) % nx];
          rho += in[q];
          ux += cx[q] * in[q];
          uy += cy[q] * in[q];
        }
        ux /= rho;
        uy /= rho;
        for (int q = 0; q < Q; q++) {
          double cu = 3 * (cx[q] * ux + cy[q] * uy);
          double eq = weight[q] * rho * (1 + cu + 0.5 * cu * cu - 1.5 * (ux * ux + uy * uy));
          next[(q * ny + y) * nx + x] = in[q] + omega * (eq - in[q]);
        }
      }
    double *swap = f;
    f = next;
    next = swap;
  }
}

int main(int argc, char **argv) {
  int nx = opaque(250), ny = opaque(90), steps = opaque(16), n = Q * nx * ny;
  double *initial = random_f64(n), *f = malloc(n * sizeof *f), *next = calloc(n, sizeof *next);
  for (int i = 0; i < n; i++) initial[i] = weight[i / (nx * ny)] * (1 + 0.1 * initial[i]);
  TIME(memcpy(f, initial, n * sizeof *f), evolve(f, next, nx, ny, 1.2, steps));
  result_f64(f, n);
}
