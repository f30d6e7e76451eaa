// No report, since the source never reads bias_offset.
// RUN: clang -O2 -pthread -fsanitize=thread %s -o %t.plain
// RUN: clang -O2 -pthread -fsanitize=thread -fpass-plugin=%plugin %s -o %t.polyfold
// RUN: timeout 20 %t.plain > %t.expected
// RUN: timeout 20 %t.polyfold > %t.actual
// RUN: llvm-nm %t.polyfold | grep "\.polyfold$"
// RUN: diff %t.expected %t.actual
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

enum { N = 100 };

long bias_offset;

__attribute__((noinline)) void multiply_matrices(int n, int first_biased_row, float *restrict c, const float *restrict a,
                                                 const float *restrict b, const float *restrict bias) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      if (i >= first_biased_row) sum += bias[bias_offset + j];
      c[i * n + j] = sum;
    }
}

// The relaxed flag makes the write happen first in time without synchronising the threads.
static atomic_int is_written;

__attribute__((optnone)) static void *write_offset(void *argument) {
  bias_offset = 1;
  atomic_store_explicit(&is_written, 1, memory_order_relaxed);
  return argument;
}

float a[N * N], b[N * N], c[N * N], bias[N + 1];

__attribute__((optnone)) int main(void) {
  for (int i = 0; i < N * N; i++) a[i] = i % 7, b[i] = i % 5;
  pthread_t writer;
  pthread_create(&writer, NULL, write_offset, NULL);
  while (!atomic_load_explicit(&is_written, memory_order_relaxed)) sched_yield();
  multiply_matrices(N, N, c, a, b, bias);
  pthread_join(writer, NULL);
  printf("%a\n", c[N + 1]);
}
