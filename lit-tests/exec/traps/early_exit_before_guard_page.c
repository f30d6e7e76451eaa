// Nothing past an early exit may be read or written, even when the stated bound is far larger than the buffer.
// RUN: %same %s
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "test.h"

__attribute__((noinline))
long sum_until(const int *a, long bound, int stop, unsigned *restrict total) {
  long i;
  for (i = 0; i < bound && a[i] != stop; i++) *total += a[i];
  return i;
}
__attribute__((noinline))
int mark_until(int *a, int n, int stop) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      if (a[i * n + j] == stop) return i * n + j;
      a[i * n + j] += 1;
    }
  return -1;
}

int main(void) {
  int sizes[] = {1, 2, 7, 33, 301};
  for (int s = 0; s < 5; s++) {
    int n = sizes[s], *a = fenced(n * n * sizeof *a, PROT_NONE);
    unsigned total = 0;
    for (int i = 0; i < n * n; i++) a[i] = mix(i);
    a[n * n - 1] = -1;
    long len = sum_until(a, LONG_MAX, -1, &total);
    a[n / 2 * n + n / 3] = -2;
    int none = mark_until(a, 0, -2), at = mark_until(a, n, -2);
    printf("%ld %x %d %d %llx\n", len, total, none, at, hash(a, n * n * sizeof *a));
  }
}
