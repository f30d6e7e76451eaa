// group: nest
// Lennard-Jones forces and energy over each pair of atoms once, with a cutoff and a periodic box.
#include "bench.h"

KERNEL double forces(int n, double (*r)[3], double (*f)[3], double box, double cutoff) {
  double energy = 0;
  for (int i = 0; i < n; i++) f[i][0] = f[i][1] = f[i][2] = 0;
  for (int i = 0; i < n - 1; i++)
    for (int j = i + 1; j < n; j++) {
      double d[3], r2 = 0;
      for (int k = 0; k < 3; k++) {
        d[k] = r[i][k] - r[j][k];
        if (d[k] > 0.5 * box) d[k] -= box;
        if (d[k] < -0.5 * box) d[k] += box;
        r2 += d[k] * d[k];
      }
      if (r2 >= cutoff * cutoff) continue;
      double inv6 = 1 / (r2 * r2 * r2), scale = 48 * inv6 * (inv6 - 0.5) / r2;
      for (int k = 0; k < 3; k++) {
        f[i][k] += scale * d[k];
        f[j][k] -= scale * d[k];
      }
      energy += 4 * inv6 * (inv6 - 1);
    }
  return energy;
}

int main(int argc, char **argv) {
  int side = opaque(13), n = side * side * side;
  double *r = random_f64(3 * n), *f = random_f64(3 * n), energy = 0;
  for (int i = 0; i < n; i++) {
    int cell[3] = {i % side, i / side % side, i / side / side};
    for (int k = 0; k < 3; k++) r[3 * i + k] = 1.2 * cell[k] + 0.2 * r[3 * i + k];
  }
  TIME((void)0, energy = forces(n, (double (*)[3])r, (double (*)[3])f, 1.2 * side, 3.5));
  result_f64(f, 3 * n);
  result_f64(&energy, 1);
}
