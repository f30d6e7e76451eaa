// Each floating-point window sum depends only on the values inside that window, whatever passed through earlier
// windows.
// RUN: %same %s
#include <math.h>
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
void windows(float *restrict out, const float *restrict a, int n, int w) {
  for (int i = 0; i + w <= n; i++) {
    float s = 0;
    for (int j = 0; j < w; j++) s += a[i + j];
    out[i] = s;
  }
}

enum { N = 3001 };
static float a[N], out[N + 1];
int main(void) {
  int widths[] = {0, 1, 2, 7, 257};
  float outliers[] = {0.25f, 1e30f, INFINITY, NAN};
  for (int s = 0; s < 5; s++)
    for (int k = 0; k < 4; k++) {
      for (int i = 0; i < N; i++) a[i] = i > 2500 ? 0 : mix(i) % 1000 * 0.01f;
      a[400] = outliers[k];
      windows(out, a, N, widths[s]);
      for (int i = 0; i <= N; i++)
        if (isnan(out[i])) out[i] = -1;
      printf("%d %d %a %a %llx\n", widths[s], k, out[401], out[2700], hash(out, sizeof out));
    }
}
