// A narrow band stays on the calling thread, although its bounding box has over 200,000 points.
// RUN: clang -O2 -march=x86-64-v3 -fopenmp -Wl,--wrap=GOMP_parallel -w %s -o %t.plain -lm
// RUN: clang -O2 -march=x86-64-v3 -fpass-plugin=%plugin -fopenmp -Wl,--wrap=GOMP_parallel -mllvm -polyfold-threads -w %s -o %t.polyfold -lm 2> %t.remarks
// RUN: not grep 'internal error' %t.remarks
// RUN: timeout 20 %t.plain > %t.expected
// RUN: OMP_NUM_THREADS=2 timeout 10 %t.polyfold > %t.actual 2> %t.log
// RUN: diff %t.expected %t.actual
// RUN: awk '{ print; exit $1 > 100 }' %t.log
#include <stdio.h>
enum { SIZE = 500, STEP_COUNT = 20000 };
static double band[SIZE][SIZE + 4], state[SIZE + 4], next[SIZE + 4];
static long fork_count;
#ifdef _OPENMP
void __real_GOMP_parallel(void (*)(void *), void *, unsigned, unsigned);
void __wrap_GOMP_parallel(void (*body)(void *), void *data, unsigned thread_count, unsigned flags) {
  fork_count++;
  __real_GOMP_parallel(body, data, thread_count, flags);
}
#endif
__attribute__((noinline)) void advance_state(int step_count, int n, int bandwidth) {
  for (int step = 0; step < step_count; step++) {
    for (int i = 0; i < n; i++) {
      double sum = 0;
      for (int j = i > bandwidth ? i - bandwidth : 0; j <= i; j++) sum += band[i][j] * state[j];
      next[i] = sum;
    }
    for (int i = 0; i < n; i++) state[i] = next[i];
  }
}
int main(void) {
  for (int i = 0; i < SIZE; i++) band[i][i] = band[i][i ? i - 1 : 0] = 0.5, state[i] = i % 7;
  band[0][0] = state[0] = 1;
  volatile int n = SIZE, bandwidth = 1;
  advance_state(STEP_COUNT, n, bandwidth);
  printf("%a\n", state[SIZE - 1]);
  fprintf(stderr, "%ld forks of %d iterations each\n", fork_count, n * (bandwidth + 1));
}
