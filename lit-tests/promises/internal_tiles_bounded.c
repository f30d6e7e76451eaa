// Fused sweeps whose tiles have no bounds cause no internal error.
// RUN: clang -O2 -march=x86-64-v3 -w %s -o %t.plain -lm
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%plugin -Rpass-missed=polyfold -w %s -o %t.polyfold -lm 2> %t.remarks
// RUN: not grep 'internal error' %t.remarks
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 10 %t.polyfold > %t.actual 2> %t.log
// RUN: diff %t.expected %t.actual
#include <stdio.h>
#include <stdlib.h>
enum { SIZE = 5000 };
static unsigned first[SIZE + 4], second[SIZE + 4], result[SIZE];
__attribute__((noinline)) void accumulate_products(int n, const unsigned *a, const unsigned *b, unsigned *restrict c) {
  unsigned *products = malloc((n + 4) * sizeof(unsigned));
  for (int i = 0; i < n + 4; i++) products[i] = a[i] * b[i];
  for (int i = 0; i < n; i++) products[i + 1] = products[i] * b[i];
  for (int i = 0; i < n; i++) c[i] += products[i];
  free(products);
}
int main(void) {
  for (int i = 0; i < SIZE + 4; i++) first[i] = i * 2 + 1, second[i] = i * 6 + 3;
  accumulate_products(SIZE, first, second, result);
  printf("%u\n", result[SIZE - 1]);
}
