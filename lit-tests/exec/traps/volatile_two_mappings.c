// Volatile accesses must all happen in source order, since two disjoint address ranges can be views of the same memory.
// RUN: %same %s
// flags: -D_GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "test.h"

__attribute__((noinline))
void spread(volatile unsigned *dst, const volatile unsigned *src, int n) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) dst[i * n + j] = src[j * n + i] * 3 + 1;
}
__attribute__((noinline))
unsigned tally(volatile unsigned *cell, const volatile unsigned *view, int n) {
  unsigned seen = 0;
  for (int i = 0; i < n; i++) { *cell += i; seen += *view; }
  return seen;
}

int main(void) {
  size_t bytes = 301 * 301 * sizeof(unsigned);
  int fd = memfd_create("views", 0), sizes[] = {0, 1, 2, 21, 301};
  if (fd < 0 || ftruncate(fd, bytes)) abort();
  unsigned *a = mmap(0, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  unsigned *b = mmap(0, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (a == MAP_FAILED || b == MAP_FAILED) abort();
  for (int i = 0; i < 301 * 301; i++) a[i] = mix(i);
  for (int s = 0; s < 5; s++) {
    spread(a, b, sizes[s]);
    unsigned seen = tally(a + 5, b + 5, sizes[s] * sizes[s]);
    printf("%d %x %llx\n", sizes[s], seen, hash(a, bytes));
  }
}
