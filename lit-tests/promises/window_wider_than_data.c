// Memory does not grow with the width (argv[1]) of a window that is clamped to 1000 elements.
// RUN: clang -O2 -march=x86-64-v3 -w %s -o %t.plain -lm
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%plugin -w %s -o %t.polyfold -lm 2> %t.remarks
// RUN: not grep 'internal error' %t.remarks
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 10 %t.polyfold > %t.actual 2> %t.log
// RUN: llvm-nm %t.polyfold | grep "\.polyfold$"
// RUN: diff %t.expected %t.actual
// RUN: awk '{ print; exit $3 > 100 }' %t.log
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
enum { SIZE = 1000 };
static unsigned values[SIZE], maxima[SIZE];
__attribute__((noinline)) void compute_trailing_maxima(int n, long width, const unsigned *a, unsigned *restrict c) {
  for (int i = 0; i < n; i++) {
    unsigned maximum = 0;
    long start = i - width > 0 ? i - width : 0;
    for (long j = start; j <= i; j++) maximum = maximum > a[j] ? maximum : a[j];
    c[i] = maximum;
  }
}
int main(int argc, char **argv) {
  long width = argc > 1 ? atol(argv[1]) : 100000000;
  for (int i = 0; i < SIZE; i++) values[i] = i * 2654435761u;
  volatile int n = SIZE;
  compute_trailing_maxima(n, width, values, maxima);
  unsigned checksum = 0;
  for (int i = 0; i < SIZE; i++) checksum += maxima[i];
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%u\n", checksum);
  fprintf(stderr, "peak RSS %ld MiB\n", usage.ru_maxrss >> 10);
}
