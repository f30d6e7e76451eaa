// A 32-bit unsigned subscript is reduced modulo 2^32 before it is widened, so a huge offset or factor acts as a small
// one.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
void offset(unsigned *a, unsigned n, unsigned off) {
  for (unsigned i = 8; i < n; i++)
    for (unsigned j = 8; j < n; j++) a[i * 320 + j] += a[i * 320 + j + off] * 3;
}
__attribute__((noinline))
void scaled(unsigned *a, unsigned n, unsigned factor) {
  for (unsigned j = 0; j < n; j++)
    for (unsigned i = 0; i < n; i += 2) a[i * factor + j] = a[i * factor + j] * 5 + i;
}

static unsigned buf[320 * 320];
int main(void) {
  unsigned sizes[] = {0, 1, 9, 31, 311}, offs[] = {1, 0u - 1, 0u - 7, 0u - 319};
  unsigned factors[] = {320, 0x80000000u, 0x80000001u, 0x80000000u + 100};
  for (int s = 0; s < 5; s++)
    for (int v = 0; v < 4; v++) {
      for (int i = 0; i < 320 * 320; i++) buf[i] = mix(i);
      offset(buf, sizes[s], offs[v]);
      scaled(buf, sizes[s], factors[v]);
      printf("%u %d %llx\n", sizes[s], v, hash(buf, sizeof buf));
    }
}
