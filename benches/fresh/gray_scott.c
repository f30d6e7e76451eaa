// group: stencil
// Gray-Scott reaction and diffusion of two species, with periodic ghost cells filled each step.
#include "bench.h"

typedef struct {
  double u, v;
} Mix;

KERNEL void react(int n, int steps, Mix (*a)[n + 2], Mix (*b)[n + 2], double feed, double decay) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i <= n; i++) {
      a[0][i] = a[n][i];
      a[n + 1][i] = a[1][i];
      a[i][0] = a[i][n];
      a[i][n + 1] = a[i][1];
    }
    for (int i = 1; i <= n; i++)
      for (int j = 1; j <= n; j++) {
        double u = a[i][j].u, v = a[i][j].v;
        double lu = a[i - 1][j].u + a[i + 1][j].u + a[i][j - 1].u + a[i][j + 1].u - 4 * u;
        double lv = a[i - 1][j].v + a[i + 1][j].v + a[i][j - 1].v + a[i][j + 1].v - 4 * v;
        b[i][j].u = u + 0.16 * lu - u * v * v + feed * (1 - u);
        b[i][j].v = v + 0.08 * lv + u * v * v - (feed + decay) * v;
      }
    for (int i = 1; i <= n; i++)
      for (int j = 1; j <= n; j++) a[i][j] = b[i][j];
  }
}

int main(int argc, char **argv) {
  int n = opaque(451), steps = opaque(21), size = 2 * (n + 2) * (n + 2);
  double *initial = random_f64(size);
  for (int i = 1; i < size; i += 2) initial[i] *= 0.4;
  void *a = malloc(size * sizeof(double)), *b = calloc(size, sizeof(double));
  TIME(memcpy(a, initial, size * sizeof(double)), react(n, steps, a, b, 0.035, 0.06));
  result_f64(a, size);
}
