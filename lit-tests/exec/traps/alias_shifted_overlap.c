// Source and destination that overlap at any small or large distance must behave as in element-by-element order.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
void forward(unsigned *dst, const unsigned *src, int n) {
  for (int i = 0; i < n; i++) dst[i] = src[i] * 3 + 1;
}
__attribute__((noinline))
void transpose(unsigned *dst, const unsigned *src, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) dst[j * n + i] = src[i * n + j] + j;
}

static unsigned buf[204 * 204];
int main(void) {
  int sizes[] = {0, 1, 7, 203}, shifts[] = {-65, -1, 0, 1, 3, 8, 15, 16, 63, 64, 203};
  for (int s = 0; s < 4; s++)
    for (int d = 0; d < 11; d++) {
      int n = sizes[s];
      for (int i = 0; i < 204 * 204; i++) buf[i] = mix(i);
      forward(buf + 100 + shifts[d], buf + 100, n * n);
      transpose(buf + 100 + shifts[d], buf + 100, n);
      printf("%d %d %llx\n", n, shifts[d], hash(buf, sizeof buf));
    }
}
