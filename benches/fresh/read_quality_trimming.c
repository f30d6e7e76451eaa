// group: idiom
// Trims the tail of each sequencing read where a running quality deficit peaks, and sums the expected errors left.
#include <math.h>

#include "bench.h"

typedef struct {
  const char *quality;
  int length;
} Read;

KERNEL void trim_reads(const Read *reads, size_t count, int cutoff, const double *error, int *keep, double *expected) {
  for (size_t r = 0; r < count; r++) {
    const char *q = reads[r].quality;
    int deficit = 0, worst = 0, end = reads[r].length;
    for (int i = reads[r].length - 1; i >= 0; i--) {
      deficit += cutoff - (q[i] - 33);
      if (deficit < 0) break;
      if (deficit > worst) worst = deficit, end = i;
    }
    double sum = 0;
    for (int i = 0; i < end; i++) sum += error[q[i] - 33];
    keep[r] = end;
    expected[r] = sum;
  }
}

int main(int argc, char **argv) {
  size_t count = opaque(40000);
  Read *reads = malloc(count * sizeof *reads);
  for (size_t r = 0; r < count; r++) {
    int length = 120 + random_bits() % 32;
    char *q = malloc(length);
    for (int i = 0; i < length; i++) q[i] = 33 + 41 - 26 * i * i / (length * length) - (int)(random_bits() % 12);
    reads[r] = (Read){q, length};
  }
  double error[42], *expected = calloc(count, sizeof *expected);
  for (int q = 0; q < 42; q++) error[q] = pow(10, -q / 10.0);
  int *keep = calloc(count, sizeof *keep), cutoff = opaque(20);
  TIME((void)0, trim_reads(reads, count, cutoff, error, keep, expected));
  result_exact(keep, count);
  result_f64(expected, count);
}
