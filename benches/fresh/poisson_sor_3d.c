// group: stencil
// In-place over-relaxation sweeps for a 3-D Poisson problem, with the squared residual of each.
#include "bench.h"

KERNEL void sor(int nx, int ny, int nz, double u[nx][ny][nz], double f[nx][ny][nz], double omega,
                int sweeps, double *norm) {
  for (int s = 0; s < sweeps; s++) {
    double sum = 0;
    for (int i = 1; i < nx - 1; i++)
      for (int j = 1; j < ny - 1; j++)
        for (int k = 1; k < nz - 1; k++) {
          double r = u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] + u[i][j + 1][k] +
                     u[i][j][k - 1] + u[i][j][k + 1] - 6 * u[i][j][k] + f[i][j][k];
          u[i][j][k] += omega / 6 * r;
          sum += r * r;
        }
    norm[s] = sum;
  }
}

int main(int argc, char **argv) {
  int nx = opaque(61), ny = opaque(67), nz = opaque(71), sweeps = opaque(7), n = nx * ny * nz;
  double *initial = random_f64(n), *u = random_f64(n), *f = random_f64(n), *norm = random_f64(sweeps);
  TIME(memcpy(u, initial, n * sizeof *u), sor(nx, ny, nz, (void *)u, (void *)f, 1.5, sweeps, norm));
  result_f64(u, n);
  result_f64(norm, sweeps);
}
