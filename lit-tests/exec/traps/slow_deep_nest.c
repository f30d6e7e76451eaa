// A twelve-deep nest with coupled bounds and subscripts must compile in bounded time and keep its result.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

#define LOOP(v, outer) for (long v = outer / 2; v < n; v++)

__attribute__((noinline))
void deep(unsigned *restrict x, const unsigned *restrict y, long n) {
  for (long a = 0; a < n; a++)
    LOOP(b, a) LOOP(c, b) LOOP(d, c) LOOP(e, d) LOOP(f, e) LOOP(g, f)
    LOOP(h, g) LOOP(i, h) LOOP(j, i) LOOP(k, j) LOOP(l, k)
      x[a + 2 * c + 3 * e + 5 * g + 7 * i + 11 * k + l] +=
          x[b + 3 * d + 2 * f + 7 * h + 5 * j + 13 * l] * 3 + y[a + b + k + l];
}

static unsigned x[128], y[16];
int main(void) {
  for (int i = 0; i < 16; i++) y[i] = mix(i);
  for (int n = -1; n <= 3; n++) {
    deep(x, y, n);
    printf("%d %llx\n", n, hash(x, sizeof x));
  }
}
