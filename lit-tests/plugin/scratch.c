// Without memory for scratch space, each kind of nest gives the same result. With it, repeated calls map no more.
// RUN: %same %s | FileCheck %s
// RUN: %clang -O2 -I%S/../support -DMUST_MAP %s -o %t && %t
#include <sys/resource.h>

#include "test.h"

enum { N = 120, LONG = 5000 };

KERNEL void two_products(int n, double *c, double *d, const double *a, const double *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} packed
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) {
        c[i * n + j] += a[i * n + k] * b[j * n + k];
        d[i * n + j] += b[i * n + k] * a[j * n + k];
      }
}

KERNEL void window_max(int n, int width, int *out, const int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} simplified a reduction
  for (int i = 0; i < n; i++) {
    int most = -1000;
    for (int k = 0; k < width; k++) most = MAX(most, a[i + k]);
    out[i] = most;
  }
}

KERNEL void box_sums(int n, int width, int *out, const int *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} simplified a reduction
  for (long i = 0; i < n - width; i++)
    for (long j = 0; j < n - width; j++) {
      int sum = 0;
      for (long y = 0; y < width; y++)
        for (long x = 0; x < width; x++) sum += a[(i + y) * n + j + x];
      out[i * n + j] = sum;
    }
}

DRIVER long count_mapped_pages(void) {
  long page_count;
  FILE *file = fopen("/proc/self/statm", "r");
  if (fscanf(file, "%ld", &page_count) != 1) abort();
  fclose(file);
  return page_count;
}

// Returns the number of pages that the kernels have mapped.
DRIVER long run_kernels(int is_out_of_memory) {
  double *c = new_doubles(N * N), *d = new_doubles(N * N), *a = new_doubles(N * N), *b = new_doubles(N * N);
  int *maxima = new_ints(LONG), *samples = new_ints(LONG + 99), *sums = new_ints(N * N), *image = new_ints(N * N);
  long page_count = count_mapped_pages();
  struct rlimit limit;
  getrlimit(RLIMIT_AS, &limit);
  if (is_out_of_memory) setrlimit(RLIMIT_AS, &(struct rlimit){0, limit.rlim_max});
  two_products(N, c, d, a, b);
  window_max(LONG, 100, maxima, samples);
  box_sums(N, 20, sums, image);
  setrlimit(RLIMIT_AS, &limit);
  page_count = count_mapped_pages() - page_count;
  show_arrays();
  return page_count;
}

int main(void) {
  long without_memory = run_kernels(1), first = run_kernels(0), repeated = run_kernels(0);
#ifdef MUST_MAP
  if (first == 0) abort();
#endif
  return without_memory != 0 || repeated != 0;
}
