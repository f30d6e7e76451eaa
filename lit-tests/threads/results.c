// RUN: env OMP_NUM_THREADS=3 %same %s -fopenmp -polyfold-threads | FileCheck %s
// RUN: not %clang -O2 -I%S/../support -mllvm -polyfold-threads -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: error: polyfold: -polyfold-threads needs -fopenmp
#include <errno.h>
#include <math.h>
#include <xmmintrin.h>

#include "test.h"

KERNEL void product(int n, int m, int p, double *c, const double *a, const double *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} spread over threads
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++) c[i * m + j] += a[i * p + k] * b[k * m + j];
}

KERNEL unsigned total(int n, int m, const unsigned *a) {
  unsigned sum = 7;
  // CHECK: :[[@LINE+1]]:{{.*}} spread over threads
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= MIN(i, m - 1); j++) sum += a[i * m + j] * a[j];
  return sum;
}

KERNEL void margins(int n, int m, int *rows, int *columns, const int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} spread over threads
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      rows[i] += a[i * m + j];
      columns[j] += a[i * m + j];
    }
}

KERNEL void histogram(int n, int m, int *restrict bins, const unsigned char *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} spread over threads
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) bins[a[i * m + j]]++;
}

KERNEL void wide_histogram(int n, int *restrict bins, const unsigned short *keys) {
  // CHECK: :[[@LINE+1]]:{{.*}} spread over threads
  for (int i = 0; i < n; i++) bins[keys[i]]++;
}

// Only the bins that occur exist.
DRIVER void show_few_bins(int n) {
  int *bins = fenced(8 * sizeof *bins, PROT_NONE);
  unsigned short *keys = new_zeros(n * sizeof *keys);
  for (int i = 0; i < n; i++) keys[i] = next_random() % 8;
  wide_histogram(n, bins, keys);
  show_integer(hash(bins, 8 * sizeof *bins));
}

KERNEL void two_updates(int n, int *restrict a, const int *x) {
  // CHECK: :[[@LINE+1]]:{{.*}} spread over threads
  for (int i = 0; i < n; i++) {
    a[i] += x[i];
    a[i + 40] += 3 * x[i];
  }
}

KERNEL void roots(int n, double *restrict out, const double *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} spread over threads
  for (int i = 0; i < n; i++) out[i] = sqrt(a[i]);
}

// Whichever thread meets the negative number, the caller sees the error.
DRIVER void show_errors(int n) {
  double *a = new_zeros(n * sizeof *a), *out = new_doubles(n);
  for (int bad = -1; bad < n; bad += n / 7 + 1) {
    if (bad >= 0) a[bad] = -1;
    errno = EINTR;
    roots(n, out, a);
    show_integer(errno);
    if (bad >= 0) a[bad] = 0;
  }
  roots(n, out, a);
}

DRIVER void run(int n, int m, int p) {
  show_errors(n * m);
  two_updates(n * m, new_ints(n * m + 40), new_ints(n * m));
  double *a = new_doubles(n * p), *b = new_doubles(p * m), *c[] = {new_doubles(n * m), new_doubles(n * m)};
  margins(n, m, new_ints(n), new_ints(m), new_ints(n * m));
  histogram(n, m, new_ints(256), new_bytes(n * m));
  show_integer(total(n, m, new_unsigneds(n * m)));
  product(n, m, p, c[0], a, b);
  _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
  product(n, m, p, c[1], a, b);
  _MM_SET_ROUNDING_MODE(_MM_ROUND_NEAREST);
#pragma omp parallel for
  for (int i = 0; i < 2; i++) product(n, m, p, c[i], a, b);
}

// The runtime looks for files as it starts, which must not show in `errno`.
DRIVER void start_runtime(void) {
  double *a = new_doubles(4096), *c = new_doubles(4096);
  errno = 0;
  product(64, 64, 64, c, a, a);
  show_integer(errno);
}

int main(void) {
  start_runtime();
  show_few_bins(5000);
  each_shape(run);
}
