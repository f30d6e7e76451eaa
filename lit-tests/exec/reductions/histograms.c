// Updates of bins that the data names. A table may be shorter than the range of its keys.
// RUN: %same %s | FileCheck %s
#include "test.h"

KERNEL void count_bytes(int n, unsigned *restrict bins, const unsigned char *keys) {
  // CHECK: :[[@LINE+1]]:{{.*}} spread a histogram
  for (int i = 0; i < n; i++) bins[keys[i]]++;
}

KERNEL void weighted_bins(int n, int *restrict bins, const unsigned char *keys, const int *weights) {
  // CHECK: :[[@LINE+1]]:{{.*}} spread a histogram
  for (int i = 0; i < n; i++) bins[keys[i]] += weights[i];
}

KERNEL void bin_maxima(int n, int *restrict bins, const unsigned char *keys, const int *values) {
  // CHECK: :[[@LINE+1]]:{{.*}} spread a histogram
  for (int i = 0; i < n; i++) bins[keys[i]] = MAX(bins[keys[i]], values[i]);
}

DRIVER void run(int n) {
  unsigned char *uniform = new_bytes(n), *skewed = new_bytes(n);
  for (int i = 0; i < n; i++) skewed[i] = skewed[i] < 240 ? 3 : skewed[i] % 10;
  for (int way = 0; way < 2; way++) {
    const unsigned char *keys = way ? skewed : uniform;
    int bins = way ? 10 : 256;
    count_bytes(n, new_unsigneds(bins), keys);
    weighted_bins(n, new_ints(bins), keys, new_ints(n));
    bin_maxima(n, new_ints(bins), keys, new_ints(n));
  }
}

int main(void) { each_length(run); }
