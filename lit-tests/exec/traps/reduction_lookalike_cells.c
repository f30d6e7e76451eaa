// A statement is not a reduction when it loads a different cell than it stores, or when its other operand can be the
// accumulator.
// RUN: %same %s
#include <stdio.h>
#include <string.h>

#include "test.h"

__attribute__((noinline))
void two_cells(unsigned *restrict c, const unsigned *restrict a, int n, int to, int from) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) c[to] = c[from] + a[j * n + i];
}
__attribute__((noinline))
void operand_is_cell(unsigned *restrict c, const unsigned *restrict a, int n, int to, int from) {
  for (int i = 0; i < n; i++) c[to] += c[from] ^ a[i];
}
__attribute__((noinline))
void sums_own_array(unsigned *c, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) c[i] += c[j];
}

static unsigned a[301 * 301], c[301];
int main(void) {
  int sizes[] = {0, 1, 2, 29, 301};
  for (int i = 0; i < 301 * 301; i++) a[i] = mix(i);
  for (int s = 0; s < 5; s++)
    for (int from = 0; from < 2; from++) {
      int n = sizes[s];
      memcpy(c, a, sizeof c);
      two_cells(c, a, n, 1, from);
      operand_is_cell(c, a, n * n, 1, from);
      sums_own_array(c, n);
      printf("%d %d %llx\n", n, from, hash(c, sizeof c));
    }
}
