// In iteration 0, previous * previous is invariant, and must not be paired with itself.
// RUN: clang -O2 -march=x86-64-v3 -w %s -o %t.plain -lm
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%plugin -w %s -o %t.polyfold -lm 2> %t.remarks
// RUN: not grep 'internal error' %t.remarks
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 10 %t.polyfold > %t.actual 2> %t.log
// RUN: llvm-nm %t.polyfold | grep "\.polyfold$"
// RUN: diff %t.expected %t.actual
#include <stdint.h>
#include <stdio.h>
enum { SIZE = 5000, TAP_COUNT = 50 };
static uint8_t samples[SIZE + TAP_COUNT], taps[SIZE];
static int output[SIZE];
__attribute__((noinline)) void apply_filter(int n, int tap_count, uint8_t previous, const uint8_t *a, const uint8_t *b,
                                            int *restrict c) {
  for (int i = 0; i < n; i++) {
    int sum = previous * previous + b[i];
    for (int k = 0; k < tap_count; k++) sum += a[i + k] * b[k];
    c[i] = sum;
    previous = a[i];
  }
}
int main(void) {
  for (int i = 0; i < SIZE; i++) samples[i] = i * 7 + 3, taps[i] = i * 13 + 5;
  volatile int n = SIZE, tap_count = TAP_COUNT, previous = 200;
  apply_filter(n, tap_count, previous, samples, taps, output);
  printf("%d\n", output[0]);
}
