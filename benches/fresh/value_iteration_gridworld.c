// group: stencil
// Value iteration for a slippery grid world, recording the Bellman residual of every sweep.
#include "bench.h"
#include <math.h>

KERNEL void value_iteration(const float *reward, const uint8_t *wall, int rows, int cols, float gamma, float slip,
                            int sweeps, float *value, float *next, float *residual) {
  const int move[4] = {-cols, 1, cols, -1};
  for (int sweep = 0; sweep < sweeps; sweep++) {
    float delta = 0;
    for (int r = 1; r < rows - 1; r++)
      for (int c = 1; c < cols - 1; c++) {
        int s = r * cols + c;
        if (wall[s]) continue;
        float reached[4];
        for (int a = 0; a < 4; a++) reached[a] = wall[s + move[a]] ? value[s] : value[s + move[a]];
        float best = -1e30f;
        for (int a = 0; a < 4; a++)
          best = fmaxf(best, (1 - 2 * slip) * reached[a] + slip * (reached[(a + 1) % 4] + reached[(a + 3) % 4]));
        next[s] = reward[s] + gamma * best;
        delta = fmaxf(delta, fabsf(next[s] - value[s]));
      }
    memcpy(value, next, rows * cols * sizeof *value);
    residual[sweep] = delta;
  }
}

int main(int argc, char **argv) {
  int rows = opaque(120), cols = opaque(150), sweeps = opaque(40), n = rows * cols;
  float *reward = random_f32(n), *value = malloc(n * sizeof *value), *next = calloc(n, sizeof *next);
  float *residual = malloc(sweeps * sizeof *residual);
  uint8_t *wall = random_u8(n, 10);
  for (int s = 0; s < n; s++) {
    wall[s] = wall[s] == 0 || s < cols || s >= n - cols || s % cols == 0 || s % cols == cols - 1;
    reward[s] = reward[s] > 0.995f ? 1 : -0.04f;
  }
  TIME(memset(value, 0, n * sizeof *value),
       value_iteration(reward, wall, rows, cols, 0.95f, 0.1f, sweeps, value, next, residual));
  result_f32(value, n);
  result_f32(residual, sweeps);
}
