// Atomic updates must stay atomic across threads, and one thread's read-modify-write results must follow its source
// order.
// RUN: %same %s
// flags: -pthread
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "test.h"

__attribute__((noinline))
void tickets(unsigned *restrict out, atomic_uint *next, int n) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) out[i * n + j] = atomic_fetch_add_explicit(next, 1, memory_order_relaxed);
}
__attribute__((noinline))
void deposit(atomic_uint *bins, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) atomic_fetch_add_explicit(&bins[j & 3], i ^ j, memory_order_relaxed);
}

static atomic_uint next, bins[4];
static unsigned out[401 * 401];
static void *worker(void *n) { deposit(bins, *(int *)n); return 0; }
int main(void) {
  int sizes[] = {-1, 0, 1, 13, 401};
  for (int s = 0; s < 5; s++) {
    pthread_t t;
    if (pthread_create(&t, 0, worker, &sizes[s])) abort();
    deposit(bins, sizes[s]);
    pthread_join(t, 0);
    tickets(out, &next, sizes[s]);
    printf("%d %x %x %llx\n", sizes[s], atomic_load(&bins[0]), atomic_load(&bins[3]), hash(out, sizeof out));
  }
}
