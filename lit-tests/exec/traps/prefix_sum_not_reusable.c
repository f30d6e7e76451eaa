// One prefix sum may not be built on the previous one when the inputs change, the terms depend on the outer index, or
// the order is reversed.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
void maybe_in_place(unsigned *out, const unsigned *a, int n) {
  for (int i = 0; i < n; i++) {
    unsigned s = 0;
    for (int j = 0; j <= i; j++) s += a[j];
    out[i] = s;
  }
}
__attribute__((noinline))
void outer_dependent(unsigned *restrict out, const unsigned *restrict a, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) out[i] += a[j] ^ i;
}
__attribute__((noinline))
void own_start_and_reversed(float *restrict up, float *restrict down, const float *restrict f, int n) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j <= i; j++) up[i] += f[j];
    down[i] = 0;
    for (int j = i; j >= 0; j--) down[i] += f[j];
  }
}

static unsigned buf[1500], out[700];
static float f[700], up[700], down[700];
int main(void) {
  int sizes[] = {-1, 0, 1, 2, 35, 700}, shifts[] = {0, 1, 2, 750};
  for (int s = 0; s < 24; s++) {
    int n = sizes[s / 4];
    for (int i = 0; i < 700; i++) buf[i + 1] = mix(i), f[i] = mix(i) * 0.1f, up[i] = i * 0.7f;
    maybe_in_place(buf + shifts[s % 4], buf + 1, n);
    outer_dependent(out, buf, n);
    own_start_and_reversed(up, down, f, n);
    printf("%llx %llx %llx %llx\n", hash(buf, sizeof buf), hash(out, sizeof out), hash(up, sizeof up),
           hash(down, sizeof down));
  }
}
