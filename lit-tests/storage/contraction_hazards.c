// Local arrays that must not shrink in the obvious way.
// RUN: %same %s | FileCheck %s --implicit-check-not='internal error'
#include <setjmp.h>

#include "test.h"

enum { BLOCK = 2048, N = 300 };
#define GRID(first) for (int i = first; i < n; i++) for (int j = 0; j < n; j++)

// The user's own blocks are as long as our tiles, and their loop is jammed.
KERNEL void in_blocks(int n, const float *restrict a, float *restrict out) {
  if (n < 1) return;
  float *t = malloc(sizeof(float) * n * BLOCK);
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < BLOCK; j++) t[i * BLOCK + j] = a[i * BLOCK + j] * 2;
    for (int j = 0; j < BLOCK; j++)
      if (i + j > 0) out[i * BLOCK + j] = t[i * BLOCK + j] - t[i * BLOCK + j - 1];
  }
  free(t);
}

KERNEL void second_name(int n, int skips, const int *index, const double *restrict a, double *restrict out) {
  if (n < 2) return;
  double *t = malloc(sizeof(double) * n * n), *from = t;
  if (skips) puts("skipping a row"), from += n;
  GRID(0) t[i * n + j] = a[i * n + j] * 2;
  for (int j = 0; j < n; j++) out[j] = from[index[j]];
  free(t);
}

static jmp_buf retry;
static int attempts;
DRIVER void fail_once(void) {
  if (attempts++ == 0) longjmp(retry, 1);
}

KERNEL void resumed(int n, const double *restrict a, double *restrict out) {
  if (n < 2) return;
  double *t = malloc(sizeof(double) * n * n);
  if (!t) return;
  if (!setjmp(retry)) GRID(0) t[i * n + j] = a[i * n + j] * 2;
  GRID(1) out[i * n + j] = t[i * n + j] + t[(i - 1) * n + j];
  fail_once();
  free(t);
}

// The last uses lie on two paths that never meet inside the region.
KERNEL void two_ends(int n, int wants_first, const double *restrict a, double *restrict out) {
  if (n < 2) return;
  double t[N][N];
  GRID(0) t[i][j] = a[i * n + j] * 2;
  if (wants_first) out[0] = t[0][n - 1] + 1;
  else out[1] = t[n - 1][0] * t[1][n - 1];
}

KERNEL void ends_program(int n, int stops, const double *restrict a, double *restrict out) {
  if (n < 2) return;
  double *t = malloc(sizeof(double) * n * n);
  GRID(0) t[i * n + j] = a[i * n + j] * 2;
  if (stops) return free(t);
  // CHECK: :[[@LINE+1]]:{{.*}} shrank
  GRID(1) out[i * n + j] += t[i * n + j] + t[(i - 1) * n + j];
  show_arrays();
  exit(0);
}

DRIVER void run(int n) {
  in_blocks(n / 3, new_floats(n * BLOCK), new_floats(n * BLOCK));
  second_name(n, 1, new_indices(n, 8 * n), new_doubles(n * n), new_doubles(n));
  resumed(n, new_doubles(n * n), new_doubles(n * n));
  for (int first = 0; first < 2; first++) two_ends(n, first, new_doubles(n * n), new_doubles(2));
  for (int stops = 1; stops >= 0; stops--) ends_program(n, stops, new_doubles(n * n), new_doubles(n * n));
}

int main(void) { run(N); }
