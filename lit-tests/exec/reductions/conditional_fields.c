// Totals that are updated under tests: in the fields of a record, and in both arms of a branch.
// RUN: %same %s | FileCheck %s
#include <string.h>

#include "test.h"

struct totals { unsigned long count, sum, weighted; };

KERNEL void bright(int n, const unsigned char *pixels, unsigned char threshold, struct totals *out) {
  memset(out, 0, sizeof *out);
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators
  for (int i = 0; i < n; i++) {
    unsigned long value = pixels[i];
    if (value <= threshold) continue;
    out->count++;
    out->sum += value;
    out->weighted += value * i;
  }
}

// The cell is touched only if some element passes.
KERNEL void saved(int n, const unsigned char *a, unsigned char threshold, unsigned *out) {
  unsigned total = 5;
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators
  for (int i = 0; i < n; i++)
    if (a[i] > threshold) *out = total += a[i];
}

KERNEL long matches(int n, const double *a, const double *b) {
  long first = 0, both = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} private accumulators
  for (int i = 0; i < n; i++)
    if (a[i] > 0) {
      first++;
      if (b[i] > 0) both++;
    }
  return first << 32 | both;
}

DRIVER void run(int n) {
  bright(n, new_bytes(n), 100, new_zeros(sizeof(struct totals)));
  saved(n, new_bytes(n), 200, new_unsigneds(1));
  saved(n, new_bytes(n), 255, fenced(0, PROT_NONE));
  show_integer(matches(n, new_doubles(n), new_doubles(n)));
}

int main(void) { each_length(run); }
