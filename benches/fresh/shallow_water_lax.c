// group: stencil
// Advances a dam break with the Lax-Friedrichs scheme for the shallow-water equations, tracking the water's volume.
#include "bench.h"

#define GRAVITY 9.81

typedef struct {
  double h, hu, hv;
} cell;

static cell flux_x(cell c) { return (cell){c.hu, c.hu * c.hu / c.h + 0.5 * GRAVITY * c.h * c.h, c.hu * c.hv / c.h}; }
static cell flux_y(cell c) { return (cell){c.hv, c.hu * c.hv / c.h, c.hv * c.hv / c.h + 0.5 * GRAVITY * c.h * c.h}; }

KERNEL cell *advance(cell *u, cell *next, int nx, int ny, int steps, double dt, double dx, double *volume) {
  double k = dt / (2 * dx);
  for (int step = 0; step < steps; step++) {
    volume[step] = 0;
    for (int j = 1; j < ny - 1; j++)
      for (int i = 1; i < nx - 1; i++) {
        int at = j * nx + i;
        cell w = u[at - 1], e = u[at + 1], s = u[at - nx], n = u[at + nx];
        cell fw = flux_x(w), fe = flux_x(e), gs = flux_y(s), gn = flux_y(n);
        next[at].h = 0.25 * (w.h + e.h + s.h + n.h) - k * (fe.h - fw.h + gn.h - gs.h);
        next[at].hu = 0.25 * (w.hu + e.hu + s.hu + n.hu) - k * (fe.hu - fw.hu + gn.hu - gs.hu);
        next[at].hv = 0.25 * (w.hv + e.hv + s.hv + n.hv) - k * (fe.hv - fw.hv + gn.hv - gs.hv);
        volume[step] += next[at].h * dx * dx;
      }
    cell *old = u;
    u = next;
    next = old;
  }
  return u;
}

int main(int argc, char **argv) {
  int nx = opaque(200), ny = opaque(150), steps = opaque(25);
  size_t bytes = nx * ny * sizeof(cell);
  cell *start = malloc(bytes), *a = malloc(bytes), *b = malloc(bytes), *end;
  double *ripple = random_f64(nx * ny), *volume = malloc(steps * sizeof *volume);
  for (int i = 0; i < nx * ny; i++) start[i] = (cell){(i % nx < nx / 3 ? 2 : 1) + 0.05 * ripple[i], 0.1, 0.05};
  TIME((memcpy(a, start, bytes), memcpy(b, start, bytes)), end = advance(a, b, nx, ny, steps, 0.05, 1.0, volume));
  result_f64(end, 3 * nx * ny);
  result_f64(volume, steps);
}
