// Scratch space leaves errno alone, and a small stack or several callers at once do no harm.
// RUN: %same %s -pthread | FileCheck %s
// RUN: %clang -O2 -I%S/../support -fsanitize=thread -pthread %s -o %t && %t
// RUN: %clang -O2 -I%S/../support -fsanitize=address,undefined -fno-sanitize-recover=all -pthread %s -o %t && %t
// RUN: %clang -O2 -I%S/../support -fsanitize=address -pthread -DOVERRUN %s -o %t
// RUN: not %t 2>&1 | grep heap-buffer-overflow
#include <errno.h>
#include <pthread.h>

#include "test.h"

enum { N = 96, CALLERS = 4 };
KERNEL void product(int n, double *c, const double *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} packed an operand
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * a[j * n + k];
}

static const double *input;

DRIVER void *call(void *output) {
  errno = EDOM;
  for (int repetition = 0; repetition < 20; repetition++) product(N, output, input);
  if (errno != EDOM) abort();
  return NULL;
}

int main(void) {
  pthread_t callers[CALLERS];
  pthread_attr_t small_stack;
  pthread_attr_init(&small_stack);
  pthread_attr_setstacksize(&small_stack, 128 << 10);
  input = new_doubles(N * N);
#ifdef OVERRUN
  input = calloc(N * N - 1, sizeof(double));
#endif
  for (int i = 0; i < CALLERS; i++) pthread_create(&callers[i], &small_stack, call, new_doubles(N * N));
  for (int i = 0; i < CALLERS; i++) pthread_join(callers[i], NULL);
  show_arrays();
}
