// Without permission to reassociate, floating-point sums, dot products and counters must round exactly as in source
// order.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
float by_columns(const float *a, int n) {
  float s = 0;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) s += a[i * n + j];
  return s;
}
__attribute__((noinline))
void product(float *restrict c, const float *restrict a, float alpha, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = n - 1; k >= 0; k--) c[i * n + j] += alpha * a[i * n + k] * a[k * n + j];
}
__attribute__((noinline))
float ramp(float *a, float x, float dx, int n) {
  for (int i = 0; i < n; i++, x += dx) a[i] = x;
  return x;
}

static float a[203 * 203], c[203 * 203];
int main(void) {
  int sizes[] = {0, 1, 3, 17, 203};
  for (int i = 0; i < 203 * 203; i++) a[i] = ((int)(mix(i) % 2001) - 1000) * 0.37f * (1 << i % 13);
  for (int s = 0; s < 5; s++) {
    int n = sizes[s];
    product(c, a, 0.3f, n);
    printf("%d %a %llx", n, by_columns(a, n), hash(c, sizeof c));
    float end = ramp(c, 1.0f, 0.1f, n * n);
    printf(" %a %llx\n", end, hash(c, sizeof c));
  }
}
