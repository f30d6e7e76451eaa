// A table of which only the last row is read needs memory for a few rows, however many it has.
// RUN: %clang -O2 -I%S/../support %s -o %t && clang -O2 -I%S/../support %s -o %t.plain
// RUN: %t 2>%t.peaks > %t.out && %t.plain 2>%t.plain.peaks | diff - %t.out
// RUN: FileCheck %s < %t.peaks && not FileCheck %s < %t.plain.peaks 2>/dev/null
// CHECK: 1000 rows: grew by 0 MiB
// CHECK: 8000 rows: grew by 0 MiB
#include <sys/resource.h>

#include "test.h"

KERNEL void last_row(int n, int m, unsigned *last, const unsigned *weight) {
  unsigned *table = malloc(sizeof *table * n * m);
  for (int j = 0; j < m; j++) table[j] = j;
  for (int i = 1; i < n; i++) {
    table[i * m] = i;
    for (int j = 1; j < m; j++) table[i * m + j] = table[(i - 1) * m + j - 1] + table[(i - 1) * m + j] * weight[j];
  }
  for (int j = 0; j < m; j++) last[j] = table[(n - 1) * m + j];
  free(table);
}

DRIVER long peak_kib(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

DRIVER void run(int n, int m) {
  long before = peak_kib();
  last_row(n, m, new_unsigneds(m), new_unsigneds(m));
  fprintf(stderr, "%d rows: grew by %ld MiB\n", n, (peak_kib() - before) / 1024);
  show_arrays();
}

int main(void) {
  run(1000, 3000);
  run(8000, 3000);
}
