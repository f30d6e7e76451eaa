// Each round uses its input twice, so the term has 2^48 nodes when written out as a tree.
// RUN: %same %s | FileCheck %s
#include "test.h"

#define ROUND x ^= x << 13, x ^= x >> 17, x ^= x << 5;
#define FOUR_ROUNDS ROUND ROUND ROUND ROUND

KERNEL unsigned sum_of_hashes(int n, const unsigned *a) {
  unsigned sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} vectorized
  for (int i = 0; i < n; i++) {
    unsigned x = a[i];
    FOUR_ROUNDS FOUR_ROUNDS FOUR_ROUNDS FOUR_ROUNDS
    sum += x;
  }
  return sum;
}

DRIVER void run(int n) { show_integer(sum_of_hashes(n, new_unsigneds(n))); }

int main(void) { each_length(run); }
