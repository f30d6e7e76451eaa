// The guard leaves the original the sizes at which the cost model expects the new loops to lose.
// RUN: %same --default --arms %s | FileCheck %s
#include "test.h"

KERNEL void filter(int n, int taps, const unsigned char *in, const unsigned char *weight, unsigned char *out) {
  for (int i = 0; i < n; i++) {
    unsigned char sum = 0;
    for (int k = 0; k < taps; k++) sum += in[i + k] * weight[k];
    out[i] = sum;
  }
}

KERNEL void scan_rows(int n, int m, const float *in, float *out) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < m; j++) out[i * m + j] = sum += in[i * m + j];
  }
}

int main(void) {
  // CHECK: call: many results
  // CHECK-NEXT: fast arm
  announce("many results");
  filter(2000, 12, new_bytes(2011), new_bytes(12), new_bytes(2000));
  // CHECK-NEXT: call: few results
  // CHECK-NEXT: original loop
  announce("few results");
  filter(7, 2000, new_bytes(2006), new_bytes(2000), new_bytes(7));
  // CHECK-NEXT: call: rows in different sets of the cache
  // CHECK-NEXT: fast arm
  announce("rows in different sets of the cache");
  scan_rows(32, 1000, new_floats(32 * 1000), new_floats(32 * 1000));
  // CHECK-NEXT: call: rows a page apart
  // CHECK-NEXT: original loop
  announce("rows a page apart");
  scan_rows(32, 1024, new_floats(32 * 1024), new_floats(32 * 1024));
  show_arrays();
}
