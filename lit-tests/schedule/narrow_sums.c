// Sums of narrow terms reach the instructions that take several at once, with extreme values too.
// RUN: %same %s | FileCheck %s
// RUN: %clang -O2 -march=sapphirerapids -I%S/../support -S %s -o - | FileCheck %s --check-prefix=ASM
#include <stdint.h>

#include "test.h"

// ASM-LABEL: bytes.polyfold:
// ASM: vpdpbusd
KERNEL void bytes(int n, int m, int p, int *c, const uint8_t *a, const int8_t *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} several narrow terms
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int sum = 0;
      for (int k = 0; k < p; k++) sum += a[i * p + k] * b[j * p + k];
      c[i * m + j] = sum;
    }
}

// ASM-LABEL: offset_bytes.polyfold:
// ASM: {{vpdpwssd|vpmaddwd}}
KERNEL void offset_bytes(int n, int m, int p, int *c, const uint8_t *a, const int8_t *b, int zero, const int8_t *zeros) {
  // CHECK: :[[@LINE+1]]:{{.*}} several narrow terms
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      unsigned sum = 0;
      for (int k = 0; k < p; k++) sum += (a[i * p + k] - zero) * (b[j * p + k] + zeros[j]);
      c[i * m + j] = sum;
    }
}

// ASM-LABEL: filter.polyfold:
// ASM: {{vpdpwssd|vpmaddwd}}
KERNEL void filter(int n, int taps, unsigned *y, const int16_t *x, const int16_t *h) {
  // CHECK: :[[@LINE+1]]:{{.*}} several narrow terms
  for (int i = 0; i < n; i++) {
    unsigned sum = 0;
    for (int k = 0; k < taps; k++) sum += h[k] * x[i + taps - 1 - k];
    y[i] = sum;
  }
}

KERNEL void squared_distances(int n, int m, int p, long *c, const uint8_t *a, const uint8_t *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} several narrow terms
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int sum = 0;
      for (int k = 0; k < p; k++) sum += (a[i * p + k] - b[j * p + k]) * (a[i * p + k] - b[j * p + k]);
      c[i * m + j] = sum;
    }
}

// ASM-LABEL: sliding_differences.polyfold:
// ASM: vpsadbw
KERNEL void sliding_differences(int n, int rows, int *cost, const uint8_t *block, const uint8_t *frame) {
  // CHECK: :[[@LINE+1]]:{{.*}} several narrow terms
  for (int x = 0; x < n; x++) {
    int sum = 0;
    for (int row = 0; row < rows; row++)
      for (int k = 0; k < 8; k++) sum += abs(block[row * 8 + k] - frame[row * (n + 7) + x + k]);
    cost[x] = sum;
  }
}

KERNEL void long_differences(int n, int m, int p, long *c, const uint8_t *a, const uint8_t *b) {
  // CHECK: :[[@LINE+1]]:{{.*}} several narrow terms
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      long sum = 0;
      for (int k = 0; k < p; k++) sum += abs(a[i * p + k] - b[j * p + k]);
      c[i * m + j] = sum;
    }
}

DRIVER int16_t *new_samples(int count) {
  int16_t *samples = (int16_t *)new_bytes(count * 2);
  for (int i = 0; i < count; i++) samples[i] = next_random() % 2 ? samples[i] : -32768;
  return samples;
}

DRIVER void run(int n, int m, int p) {
  bytes(n, m, p, new_ints(n * m), new_bytes(n * p), (int8_t *)new_bytes(m * p));
  for (int zero = -40000; zero <= 40000; zero += 13370)
    offset_bytes(n, m, p, new_ints(n * m), new_bytes(n * p), (int8_t *)new_bytes(m * p), zero, (int8_t *)new_bytes(m));
  filter(n * m, p, new_unsigneds(n * m), new_samples(MAX(n * m + p - 1, 0)), new_samples(p));
  squared_distances(n, m, p, new_zeros(n * m * 8), new_bytes(n * p), new_bytes(m * p));
  sliding_differences(n, m, new_ints(n), new_bytes(m * 8), new_bytes(m * (n + 7)));
  long_differences(n, m, p, new_zeros(n * m * 8), new_bytes(n * p), new_bytes(m * p));
}

int main(void) { each_shape(run); }
