// A nest with 256 interdependent statements, and a function with 64 consecutive nests, must compile in bounded time and
// keep their results.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

#define X4(M, k) M(k) M(k + 1) M(k + 2) M(k + 3)
#define X16(M, k) X4(M, k) X4(M, k + 4) X4(M, k + 8) X4(M, k + 12)
#define X64(M, k) X16(M, k) X16(M, k + 16) X16(M, k + 32) X16(M, k + 48)
#define STMT(k) a[(k) % 16][i + (k) % 3][j + (k) % 5] += a[((k) * 7 + 3) % 16][i + (k) % 4][j + (k) % 7] ^ (k);
#define NEST(k) for (long i = 0; i < n; i++) for (long j = 0; j < n; j++) STMT(k)

__attribute__((noinline))
void long_body(unsigned (*a)[104][104], long n) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) { X64(STMT, 0) X64(STMT, 64) X64(STMT, 128) X64(STMT, 192) }
}
__attribute__((noinline))
void long_sequence(unsigned (*a)[104][104], long n) { X64(NEST, 0) }

static unsigned a[16][104][104];
int main(void) {
  int sizes[] = {-1, 0, 1, 9, 97};
  for (int i = 0; i < 16 * 104 * 104; i++) a[i / 10816][i / 104 % 104][i % 104] = mix(i);
  for (int s = 0; s < 5; s++) {
    long_body(a, sizes[s]);
    long_sequence(a, sizes[s]);
    printf("%d %llx\n", sizes[s], hash(a, sizeof a));
  }
}
