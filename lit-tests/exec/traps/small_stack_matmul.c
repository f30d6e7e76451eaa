// A matrix product that needs no stack in the source must still run on a thread with a 128 KiB stack.
// RUN: %same %s
// flags: -pthread
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "test.h"

__attribute__((noinline))
void product(int n, double c[restrict n][n], double a[restrict n][n], double b[restrict n][n]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
}

enum { MAX = 259, STACK = 128 << 10, GUARD = 64 << 20 };
static double a[MAX * MAX], b[MAX * MAX], c[MAX * MAX];
static void *worker(void *n) { product(*(int *)n, (void *)c, (void *)a, (void *)b); return 0; }
int main(void) {
  int sizes[] = {1, 2, 31, MAX};
  pthread_attr_t attr;
  pthread_attr_init(&attr);
  if (pthread_attr_setstacksize(&attr, STACK) || pthread_attr_setguardsize(&attr, GUARD)) abort();
  for (int i = 0; i < MAX * MAX; i++) a[i] = mix(i) % 17, b[i] = mix(~i) % 13;
  for (int s = 0; s < 4; s++) {
    pthread_t t;
    if (pthread_create(&t, &attr, worker, &sizes[s])) abort();
    pthread_join(t, 0);
    printf("%d %llx\n", sizes[s], hash(c, sizeof c));
  }
  pthread_attr_destroy(&attr);
}
