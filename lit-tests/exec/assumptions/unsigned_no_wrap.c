// The fast arm needs a 32-bit unsigned subscript not to wrap around.
// RUN: %same %s --arms | FileCheck %s
#include "test.h"

KERNEL void column_sums(unsigned n, unsigned m, unsigned *sums, const unsigned char *ring, unsigned first) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (unsigned j = 0; j < m; j++)
    for (unsigned i = 0; i < n; i++) sums[j] += ring[first + i * m + j];
}

enum { N = 37, M = 45, CELLS = N * M };

DRIVER void run(const char *call, unsigned first) {
  // Room for every subscript, of which only a few pages are touched.
  size_t bytes = (size_t)1 << 32;
  unsigned char *ring = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (ring == MAP_FAILED) abort();
  for (unsigned i = 0; i < CELLS; i++) ring[first + i] = next_random() | 1;
  announce(call);
  column_sums(N, M, new_unsigneds(M), ring, first);
  show_arrays();
  munmap(ring, bytes);
}

int main(void) {
  // CHECK: call: no wrap
  // CHECK-NEXT: fast arm
  run("no wrap", 5);
  // CHECK-NEXT: call: wraps halfway
  // CHECK-NEXT: original loop
  run("wraps halfway", -CELLS / 2);
  // CHECK: call: wraps at the last cell
  // CHECK-NEXT: original loop
  run("wraps at the last cell", 1 - CELLS);
}
