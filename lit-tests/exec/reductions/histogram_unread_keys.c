// A key is read only where its update runs, even when the updates of one bin are summed first.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void weigh(int n, const int *on, const unsigned char *keys, const unsigned *weights, unsigned *bins) {
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized as
  for (int j = 0; j < n; j++)
    for (int k = 0; k < n; k++)
      if (on[j]) bins[keys[j]] += weights[k];
}

DRIVER void run(int n) {
  weigh(n, new_zeros(n * sizeof(int)), NULL, new_unsigneds(n), new_unsigneds(256));
  weigh(n, new_indices(n, 2), new_bytes(n), new_unsigneds(n), new_unsigneds(256));
  show_arrays();
}

int main(void) { run(203); }
