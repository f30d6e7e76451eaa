// The rows of a filter's output have a difference of sizes as their length, and the guard bounds them tightly.
// RUN: %same --arms %s | FileCheck %s
// CHECK: optimized this loop nest
// CHECK: fast arm
#include "test.h"

KERNEL void filter(int h, int w, int taps, const float *in, const float *weight, float *out) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w - taps + 1; x++) {
      float sum = 0;
      for (int k = 0; k < taps; k++) sum += in[y * w + x + k] * weight[k];
      out[y * (w - taps + 1) + x] = sum;
    }
}

int main(void) {
  float *cells = new_floats(20 * 50 + 20 * 44 + 7);
  filter(20, 50, 7, cells, cells + 20 * 50 + 20 * 44, cells + 20 * 50);
  show_arrays();
}
