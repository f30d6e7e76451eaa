// group: idiom
// Closest open waypoint to each of a few vehicles, one linear search at a time.
#include <float.h>

#include "bench.h"

static int nearest(const float *x, const float *y, const uint8_t *closed, int n, float px, float py) {
  int best = -1;
  float least = FLT_MAX;
  for (int i = 0; i < n; i++) {
    float dx = x[i] - px, dy = y[i] - py, d = dx * dx + dy * dy;
    if (!closed[i] && d < least) {
      least = d;
      best = i;
    }
  }
  return best;
}

KERNEL void dispatch(const float *x, const float *y, uint8_t *closed, int n, const float *at,
                     int vehicles, int *goal) {
  for (int v = 0; v < vehicles; v++) {
    goal[v] = nearest(x, y, closed, n, at[2 * v], at[2 * v + 1]);
    if (goal[v] >= 0) closed[goal[v]] = 1;
  }
}

int main(int argc, char **argv) {
  int n = opaque(90001), vehicles = opaque(67);
  float *x = random_f32(n), *y = random_f32(n), *at = random_f32(2 * vehicles);
  uint8_t *closed = malloc(n);
  int *goal = random_i32(vehicles, 2);
  TIME(memset(closed, 0, n), dispatch(x, y, closed, n, at, vehicles, goal));
  result_exact(goal, vehicles);
  result_exact(closed, n);
}
