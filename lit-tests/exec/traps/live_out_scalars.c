// Counters and temporaries read after a nest hold their last assigned values, also when the final inner loops run zero
// times.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
void shrinking(unsigned *restrict a, int n, int m, int *restrict out) {
  int i = -7, j = -8, k = -9;
  unsigned t = 12345;
  for (i = 0; i < n; i++)
    for (j = i; j < m; j += 3) {
      t = a[j * 300 + i] + 1;
      for (k = j; k < 40; k++) a[j * 300 + i] += t ^ k;
    }
  out[0] = i, out[1] = j, out[2] = k, out[3] = (int)t;
}
__attribute__((noinline))
unsigned never_assigned(unsigned *a, int n, int m) {
  unsigned t = 77;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      a[j * 300 + i] += 2;
      if (2 * i == 2 * j + n) t = a[j * 300 + i];
    }
  return t;
}

static unsigned a[300 * 300];
int main(void) {
  int sizes[] = {-3, 0, 1, 37, 200, 299}, out[4];
  for (int i = 0; i < 300 * 300; i++) a[i] = mix(i);
  for (int s = 0; s < 36; s++) {
    shrinking(a, sizes[s / 6], sizes[s % 6], out);
    printf("%d %d %d %d %x\n", out[0], out[1], out[2], out[3], never_assigned(a, sizes[s / 6], sizes[s % 6]));
  }
  printf("%llx\n", hash(a, sizeof a));
}
