// Updates of one cell that use different operators do not commute, even though each alone would be a reduction.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
void add_then_multiply(unsigned *restrict c, const unsigned *restrict a, int n) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) c[j] += a[i * n + j];
    for (int j = 0; j < n; j++) c[j] *= a[j * n + i] | 1;
  }
}
__attribute__((noinline))
unsigned add_or_xor(const unsigned *a, int n) {
  unsigned s = 0;
  for (int i = 0; i < n; i++) s = a[i] & 4 ? s + a[i] : s ^ a[i];
  return s;
}
__attribute__((noinline))
int signed_then_unsigned_max(const unsigned *a, int n) {
  int m = 0;
  for (int i = 0; i + 1 < n; i += 2) {
    m = (int)(a[i] << 8) > m ? (int)(a[i] << 8) : m;
    m = a[i + 1] << 8 > (unsigned)m ? (int)(a[i + 1] << 8) : m;
  }
  return m;
}

static unsigned a[301 * 301], c[301];
int main(void) {
  int sizes[] = {0, 1, 2, 19, 301};
  for (int i = 0; i < 301 * 301; i++) a[i] = mix(i);
  for (int s = 0; s < 5; s++) {
    int n = sizes[s];
    add_then_multiply(c, a, n);
    printf("%llx %x %d\n", hash(c, sizeof c), add_or_xor(a, n * n), signed_then_unsigned_max(a, n * n));
  }
}
