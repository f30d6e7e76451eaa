// Sanitizers find a fault inside a transformed nest, and find none where there is none.
// DEFINE: %{build} = %clang -O2 -gline-tables-only -pthread -Rpass=polyfold %s -o %t
// DEFINE: %{fired} = 2>&1 | grep 'optimized this loop nest'
// RUN: %{build} -march=native -fsanitize=address %{fired}
// RUN: %t none && not %t bounds 2>&1 | FileCheck %s --check-prefixes=ADDRESS,PLACE
// RUN: %{build} -march=native -fsanitize=memory %{fired}
// RUN: %t none && not %t uninitialized 2>&1 | grep use-of-uninitialized-value
// RUN: %{build} -march=native -fsanitize=undefined -fno-sanitize-recover=all
// RUN: %t none && not %t overflow 2>&1 | grep 'signed integer overflow'
// ThreadSanitizer sees no access wider than 16 bytes, so this build is for the baseline.
// RUN: %{build} -fsanitize=thread %{fired}
// RUN: %t none && not %t race 2>&1 | FileCheck %s --check-prefixes=THREAD,PLACE
// ADDRESS: heap-buffer-overflow
// THREAD: data race
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { N = 101, CELL = 4 * N + 12 };

__attribute__((noinline)) void product(int n, int *c, const int *a, const int *b) {
  // PLACE: product {{.*}}sanitizers.c:{{[0-9]+}}
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

// A relaxed flag puts the write first in time without ordering it, so that every run finds the race.
static atomic_int is_written;

__attribute__((optnone)) static void *overwrite(void *cell) {
  *(int *)cell = 1;
  atomic_store_explicit(&is_written, 1, memory_order_relaxed);
  return NULL;
}

__attribute__((optnone)) int main(int argc, char **argv) {
  int cells = N * N - !strcmp(argv[1], "bounds"), is_race = !strcmp(argv[1], "race");
  int *a = malloc(N * N * sizeof *a), *b = malloc(cells * sizeof *b), *c = calloc(N * N, sizeof *c);
  for (int i = 0; i < N * N; i++) a[i] = 2;
  for (int i = 0; i < cells; i++)
    if (i != CELL || strcmp(argv[1], "uninitialized")) b[i] = 1;
  if (!strcmp(argv[1], "overflow")) b[CELL] = INT_MAX / 2;

  pthread_t writer;
  if (is_race) pthread_create(&writer, NULL, overwrite, &b[CELL]);
  while (is_race && !atomic_load_explicit(&is_written, memory_order_relaxed)) sched_yield();
  product(N, c, a, b);
  if (is_race) pthread_join(writer, NULL);
  if (c[CELL] != 2 * N) abort();
  free(a), free(b), free(c);
}
