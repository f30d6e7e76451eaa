// Run-time strides that are zero, negative or equal to each other must give the same result as source order.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
void update(unsigned *a, const unsigned *b, int n, long si, long sj) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i * si + j * sj] = a[i * si + j * sj] * 7 + b[j * n + i];
}

enum { N = 211 };
static unsigned buf[2 * N * N + 1], in[N * N];
int main(void) {
  int sizes[] = {0, 1, 5, N};
  for (int i = 0; i < N * N; i++) in[i] = mix(i);
  for (int s = 0; s < 4; s++) {
    long n = sizes[s];
    long st[][2] = {{n, 1}, {1, n}, {0, 1}, {n, 0}, {0, 0}, {-n, 1}, {-n, -1}, {1, -1}, {2, 3}};
    for (int v = 0; v < 9; v++) {
      update(buf + N * N, in, n, st[v][0], st[v][1]);
      printf("%ld %d %llx\n", n, v, hash(buf, sizeof buf));
    }
  }
}
