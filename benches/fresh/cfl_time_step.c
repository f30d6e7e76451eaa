// group: idiom
// Largest stable time step of a gas flow, from the fastest wave in any cell.
#include <math.h>

#include "bench.h"

struct cell {
  double density, momentum, energy, width;
};

KERNEL double stable_step(const struct cell *c, int n, double courant) {
  double dt = HUGE_VAL;
  for (int i = 0; i < n; i++) {
    double u = c[i].momentum / c[i].density;
    double pressure = 0.4 * (c[i].energy - 0.5 * c[i].momentum * u);
    dt = fmin(dt, c[i].width / (fabs(u) + sqrt(1.4 * pressure / c[i].density)));
  }
  return courant * dt;
}

int main(int argc, char **argv) {
  int n = opaque(800011);
  double *v = random_f64(4 * n), dt = 0;
  struct cell *c = malloc(n * sizeof *c);
  for (int i = 0; i < n; i++, v += 4) c[i] = (struct cell){1 + v[0], v[1] - 0.5, 2 + v[2], 1 + v[3]};
  TIME((void)0, dt = stable_step(c, n, 0.8));
  result_f64(&dt, 1);
}
