// The guard scans a table of indices to bound what the loop reads through it.
// RUN: %same --arms %s | FileCheck %s
#include "test.h"

KERNEL void delay_and_sum(int beams, int channels, int samples, const float *data, const int *delay, float *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} optimized this loop nest: {{.*}}vectorized
  for (int b = 0; b < beams; b++)
    for (int t = 0; t < samples; t++) {
      float sum = 0;
      for (int c = 0; c < channels; c++) sum += data[t + delay[b * channels + c]];
      out[b * samples + t] = sum;
    }
}

int main(void) {
  float *cells = new_floats(1000);
  int *delay = new_indices(3 * 7, 50);
  // CHECK: call: apart
  // CHECK-NEXT: fast arm
  announce("apart");
  delay[20] = 100, delay[3] = -10;
  delay_and_sum(3, 7, 100, cells + 10, delay, cells + 210);
  // CHECK-NEXT: call: the last key reaches the output
  // CHECK-NEXT: original loop
  announce("the last key reaches the output");
  delay[20] = 101;
  delay_and_sum(3, 7, 100, cells + 10, delay, cells + 210);
  // CHECK-NEXT: call: a negative key reaches the output
  // CHECK-NEXT: original loop
  announce("a negative key reaches the output");
  delay_and_sum(3, 7, 100, cells + 309, delay, cells);
  show_arrays();
}
