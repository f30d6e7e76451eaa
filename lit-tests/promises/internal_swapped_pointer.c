// A swapped pointer that is read after its loop causes no internal error.
// RUN: clang -O2 -march=x86-64-v3 -w %s -o %t.plain -lm
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%plugin -mllvm -polyfold-force -Rpass-missed=polyfold -w %s -o %t.polyfold -lm 2> %t.remarks
// RUN: not grep 'internal error' %t.remarks
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 10 %t.polyfold > %t.actual 2> %t.log
// RUN: diff %t.expected %t.actual
#include <stdio.h>
enum { SIZE = 100 };
static unsigned first[SIZE + 1], second[SIZE + 1], output[SIZE];
__attribute__((noinline)) void run_batches(int n, int step_count, unsigned *u, unsigned *v, unsigned *results) {
  for (int batch = 0; batch < n; batch++) {
    unsigned *current = u, *next = v;
    for (int step = 0; step < step_count; step++) {
      for (int i = 0; i < n; i++) next[i] = current[i] * 3 + current[i + 1] + batch;
      unsigned *swapped = current;
      current = next, next = swapped;
    }
    results[batch] = current[0];
  }
}
int main(void) {
  volatile int n = SIZE, step_count = 7;
  run_batches(n, step_count, first, second, output);
  printf("%u\n", output[SIZE - 1]);
}
