// An accumulator that points into the array being summed must be re-read as an input with its current value.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
void total(unsigned *acc, const unsigned *a, int n) {
  for (int i = 0; i < n; i++) *acc += a[i];
}
__attribute__((noinline))
void row_totals(unsigned *out, const unsigned *a, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) out[i] += a[i * n + j];
}

static unsigned buf[302 * 302];
int main(void) {
  int sizes[] = {-3, 0, 1, 2, 17, 301};
  for (int s = 0; s < 6; s++) {
    int n = sizes[s], len = n > 0 ? n * n : 1;
    int where[] = {0, len / 2, len - 1, len};
    for (int w = 0; w < 4; w++) {
      for (int i = 0; i < 302 * 302; i++) buf[i] = mix(i);
      total(buf + where[w], buf, n > 0 ? len : n);
      printf("%d %d %x", n, w, buf[where[w]]);
      row_totals(buf + where[w], buf, n);
      printf(" %llx\n", hash(buf, sizeof buf));
    }
  }
}
