// A nest whose body has many independent affine and modular conditions must compile in bounded time and keep its
// result.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

#define TEST(k, m) \
  if ((i + k * j) % m == 1 || (i > p + k && j != q - k)) a[i][j] += a[i - 1][j + 1] + k; \
  if (i != j + k && 2 * i - j != p + m) b[j][i] ^= a[i][j];

__attribute__((noinline))
void maze(unsigned (*restrict a)[256], unsigned (*restrict b)[256], int n, int p, int q) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n - 1; j++) {
      TEST(1, 2) TEST(2, 3) TEST(3, 5) TEST(4, 7) TEST(5, 11)
      TEST(6, 13) TEST(7, 17) TEST(8, 19) TEST(9, 23) TEST(10, 29)
    }
}

static unsigned a[256][256], b[256][256];
int main(void) {
  int sizes[] = {-1, 0, 1, 2, 31, 256};
  for (int i = 0; i < 256 * 256; i++) a[i / 256][i % 256] = mix(i);
  for (int s = 0; s < 12; s++) {
    maze(a, b, sizes[s / 2], s % 2 ? 100 : -5, s * 9);
    printf("%d %llx %llx\n", s, hash(a, sizeof a), hash(b, sizeof b));
  }
}
