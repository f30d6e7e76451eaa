// Among equal extremes a strict comparison selects the first one visited and a non-strict comparison the last.
// RUN: %same %s
#include <limits.h>
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
int first_min_last_max(const int *a, int n, int *last_max) {
  int lo = INT_MAX, hi = INT_MIN, at_lo = -1, at_hi = -1;
  for (int i = 0; i < n; i++) {
    if (a[i] < lo) lo = a[i], at_lo = i;
    if (a[i] >= hi) hi = a[i], at_hi = i;
  }
  *last_max = at_hi;
  return at_lo;
}
__attribute__((noinline))
int backwards(const int *a, int n) {
  int lo = INT_MAX, at = -1;
  for (int i = n - 1; i >= 0; i--)
    if (a[i] < lo) lo = a[i], at = i;
  return at;
}
__attribute__((noinline))
int by_columns(const int *a, int n) {
  int hi = INT_MIN, at = -1;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if (a[i * n + j] > hi) hi = a[i * n + j], at = i * n + j;
  return at;
}

static int a[301 * 301];
int main(void) {
  int sizes[] = {0, 1, 2, 9, 64, 301};
  for (int s = 0; s < 6; s++)
    for (int kind = 0; kind < 4; kind++) {
      int n = sizes[s], last;
      for (int i = 0; i < n * n; i++)
        a[i] = kind == 0 ? INT_MAX : kind == 1 ? INT_MIN : (int)(mix(i) % (kind == 2 ? 5 : 997));
      int first = first_min_last_max(a, n * n, &last);
      printf("%d %d: %d %d %d %d\n", n, kind, first, last, backwards(a, n * n), by_columns(a, n));
    }
}
