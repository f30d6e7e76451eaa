// group: stencil
// Generations of the game of life on a torus, wrapping the indices with remainders.
#include "bench.h"

KERNEL void evolve(uint8_t *cells, uint8_t *next, int rows, int cols, int generations) {
  while (generations--) {
    for (int r = 0; r < rows; r++)
      for (int c = 0; c < cols; c++) {
        int alive = 0;
        for (int dr = -1; dr <= 1; dr++)
          for (int dc = -1; dc <= 1; dc++)
            if (dr || dc) alive += cells[(r + dr + rows) % rows * cols + (c + dc + cols) % cols];
        next[r * cols + c] = alive == 3 || (alive == 2 && cells[r * cols + c]);
      }
    memcpy(cells, next, (size_t)rows * cols);
  }
}

int main(int argc, char **argv) {
  int rows = opaque(301), cols = opaque(403), generations = opaque(12), n = rows * cols;
  uint8_t *initial = random_u8(n, 2), *cells = malloc(n), *next = malloc(n);
  TIME(memcpy(cells, initial, n), evolve(cells, next, rows, cols, generations));
  result_exact(cells, n);
}
