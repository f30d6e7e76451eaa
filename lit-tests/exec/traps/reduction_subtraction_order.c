// Subtracting from the accumulator, subtracting the accumulator, and adding it twice are three different recurrences.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
unsigned sum_minus_item(const unsigned *a, int n, unsigned s) {
  for (int i = 0; i < n; i++) s = s - a[i];
  return s;
}
__attribute__((noinline))
unsigned item_minus_sum(const unsigned *a, int n, unsigned s) {
  for (int i = 0; i < n; i++) s = a[i] - s;
  return s;
}
__attribute__((noinline))
unsigned sum_used_twice(const unsigned *a, int n, unsigned s) {
  for (int i = 0; i < n; i++) s = (s + a[i]) + s;
  return s;
}
__attribute__((noinline))
void columns(unsigned *restrict c, const unsigned *restrict a, int n) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) c[j] = a[i * n + j] - c[j];
}

static unsigned a[301 * 301], c[301];
int main(void) {
  int sizes[] = {0, 1, 2, 3, 17, 300, 301};
  for (int i = 0; i < 301 * 301; i++) a[i] = mix(i);
  for (int s = 0; s < 7; s++) {
    int n = sizes[s];
    columns(c, a, n);
    printf("%d %x %x %x %llx\n", n, sum_minus_item(a, n * n, 99), item_minus_sum(a, n * n, 99),
           sum_used_twice(a, n * n, 99), hash(c, sizeof c));
  }
}
