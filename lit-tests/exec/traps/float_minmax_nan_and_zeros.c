// Each way of writing a floating-point maximum keeps its own treatment of NaN, infinities and the two zeros.
// RUN: %same %s
#include <math.h>
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
float keeps_first(const float *a, int n, float m) {
  for (int i = 0; i < n; i++) m = a[i] > m ? a[i] : m;
  return m;
}
__attribute__((noinline))
float keeps_last(const float *a, int n, float m) {
  for (int i = 0; i < n; i++) m = a[i] >= m ? a[i] : m;
  return m;
}
__attribute__((noinline))
float restarts_at_nan(const float *a, int n, float m) {
  for (int i = 0; i < n; i++) m = m > a[i] ? m : a[i];
  return m;
}
static void show(float x) { isnan(x) ? printf(" nan") : printf(" %a", x); }

static float a[20011];
int main(void) {
  int sizes[] = {0, 1, 2, 35, 1024, 20011};
  for (int s = 0; s < 6; s++)
    for (int kind = 0; kind < 5; kind++) {
      int n = sizes[s];
      for (int i = 0; i < n; i++) a[i] = kind == 0 ? -INFINITY : -1.0f - mix(i) % 1000;
      if (n > 2 && kind == 1) a[n / 3] = -0.0f, a[n / 3 + 13] = 0.0f;
      if (n > 2 && kind == 2) a[3] = INFINITY, a[n - 6] = NAN;
      if (n > 0 && kind == 3) a[n - 1] = NAN;
      float start = kind == 4 ? NAN : -INFINITY;
      show(keeps_first(a, n, start));
      show(keeps_last(a, n, start));
      show(restarts_at_nan(a, n, start));
      printf(" %d %d\n", n, kind);
    }
}
