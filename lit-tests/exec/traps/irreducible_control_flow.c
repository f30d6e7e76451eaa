// Loops entered in the middle or through computed jumps run exactly the statements that the jumps select.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
void two_entries(unsigned *a, int n, int skip) {
  for (int r = 0; r < n; r++) {
    int i = 0;
    if ((r + skip) & 1) goto second;
    for (; i < n; i++) {
      a[i * n + r] *= 3;
    second:
      a[i * n + r] += i + 1;
    }
  }
}
__attribute__((noinline))
void computed(unsigned *a, int n, int which) {
  static void *const entry[] = {&&up, &&down, &&done};
  goto *entry[which];
up:
  for (int i = 1; i < n; i++) a[i] += a[i - 1];
  goto *entry[n & 1 ? 1 : 2];
down:
  for (int i = n - 1; i > 0; i--) a[i] ^= a[i - 1];
done:;
}

static unsigned a[301 * 301];
int main(void) {
  int sizes[] = {0, 1, 2, 15, 301};
  for (int i = 0; i < 301 * 301; i++) a[i] = mix(i);
  for (int s = 0; s < 15; s++) {
    int n = sizes[s / 3];
    two_entries(a, n, s);
    computed(a, n * n, s % 3);
    printf("%d %llx\n", s, hash(a, sizeof a));
  }
}
