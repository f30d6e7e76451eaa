// group: idiom
// Deposits the charge of plasma particles on a periodic mesh with cloud-in-cell weights, and sums kinetic energy.
#include "bench.h"

typedef struct {
  double x, y, vx, vy;
} particle;

typedef struct {
  int nx, ny;
  double dx, dy, *rho;
} mesh;

KERNEL double deposit(const particle *p, long count, double charge, double mass, mesh *m) {
  double kinetic = 0;
  for (long n = 0; n < count; n++) {
    double gx = p[n].x / m->dx, gy = p[n].y / m->dy, q = charge / (m->dx * m->dy);
    int i = (int)gx, j = (int)gy, i1 = (i + 1) % m->nx, j1 = (j + 1) % m->ny;
    double fx = gx - i, fy = gy - j;
    m->rho[j * m->nx + i] += q * (1 - fx) * (1 - fy);
    m->rho[j * m->nx + i1] += q * fx * (1 - fy);
    m->rho[j1 * m->nx + i] += q * (1 - fx) * fy;
    m->rho[j1 * m->nx + i1] += q * fx * fy;
    kinetic += 0.5 * mass * (p[n].vx * p[n].vx + p[n].vy * p[n].vy);
  }
  return kinetic;
}

int main(int argc, char **argv) {
  long count = opaque(300000);
  mesh m = {opaque(128), opaque(64), 0.1, 0.1, NULL};
  m.rho = malloc(m.nx * m.ny * sizeof *m.rho);
  double *u = random_f64(4 * count), kinetic;
  particle *p = malloc(count * sizeof *p);
  for (long n = 0; n < count; n++, u += 4)
    p[n] = (particle){u[0] * m.nx * m.dx, u[1] * m.ny * m.dy, u[2] - 0.5, u[3] - 0.5};
  TIME(memset(m.rho, 0, m.nx * m.ny * sizeof *m.rho), kinetic = deposit(p, count, -0.001, 0.001, &m));
  result_f64(m.rho, m.nx * m.ny);
  result_f64(&kinetic, 1);
}
