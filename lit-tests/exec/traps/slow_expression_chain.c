// Long chains of arithmetic on the counter, whose expanded polynomial would be astronomically large, must compile in
// bounded time and stack.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

#define X4(s) s s s s
#define X64(s) X4(X4(X4(s)))

__attribute__((noinline))
unsigned squares(unsigned *a, unsigned n, unsigned p, unsigned q) {
  unsigned last = 0;
  for (unsigned i = 0; i < n; i++) {
    unsigned x = i + p, y = i * q;
    X64(x = x * (y + p) + i; y = y * x + q;)
    a[(x ^ y) % 512] += last = x + y;
  }
  return last;
}
__attribute__((noinline))
void long_sum(unsigned *a, unsigned n, unsigned p, unsigned q) {
  for (unsigned i = 0; i < n; i++) {
    unsigned x = i;
    X4(X4(X64(x = (x + p) / 3 + i * q;)))
    a[x % 512] += i;
  }
}

static unsigned a[512];
int main(void) {
  unsigned sizes[] = {0, 1, 7, 1001};
  for (int s = 0; s < 4; s++) {
    unsigned last = squares(a, sizes[s], 3 + s, 5);
    long_sum(a, sizes[s], 3 + s, 5);
    printf("%u %x %llx\n", sizes[s], last, hash(a, sizeof a));
  }
}
