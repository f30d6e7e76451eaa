// A store whose condition is false must not be performed, not even with the old value, because the cell may be read-
// only.
// RUN: %same %s
#include <stdio.h>
#include <stdlib.h>

#include "test.h"

__attribute__((noinline))
void clip(int *a, int n, int limit) {
  for (int i = 0; i < n; i++)
    if (a[i] > limit) a[i] = limit;
}
__attribute__((noinline))
void count_hits(int *restrict hits, const int *restrict a, int n, int key) {
  for (int i = 0; i < n; i++)
    if (a[i] == key) *hits += 1;
}
__attribute__((noinline))
void raise_max(int *restrict best, const int *restrict a, int n) {
  for (int i = 0; i < n; i++)
    if (-a[i] > *best) *best = -a[i];
}

int main(void) {
  int sizes[] = {0, 1, 5, 67, 40003};
  for (int s = 0; s < 5; s++) {
    int n = sizes[s], hits = 0, best = -999;
    int *a = fenced(n * sizeof *a, PROT_READ), *readonly = a + n;
    for (int i = 0; i < n; i++) a[i] = mix(i) % 200;
    clip(a, n + 500, 100);
    count_hits(readonly, a, n, -1);
    count_hits(&hits, a, n, 100);
    raise_max(readonly, a, n);
    raise_max(&best, a, n);
    printf("%d %d %d %llx\n", n, hits, best, hash(a, n * sizeof *a));
  }
}
