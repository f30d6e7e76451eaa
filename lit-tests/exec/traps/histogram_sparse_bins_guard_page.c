// Only the bins that the indices name may be touched, since the table can be far smaller than the index type's range.
// RUN: %same %s
#include <stdio.h>
#include <stdlib.h>

#include "test.h"

__attribute__((noinline))
void count(unsigned *restrict bins, const unsigned char *restrict idx, int n) {
  for (int i = 0; i < n; i++) bins[idx[i]] += 1;
}
__attribute__((noinline))
void count_signed(unsigned *restrict zero_bin, const signed char *restrict idx, int n) {
  for (int i = 0; i < n; i++) zero_bin[idx[i]] += i;
}
__attribute__((noinline))
void fold(unsigned *restrict ring, const unsigned char *restrict a, unsigned n) {
  for (unsigned i = 0; i < n; i++) ring[i % 8] += a[i];
}

static unsigned char small[200003];
static signed char negative[200003];
int main(void) {
  int sizes[] = {0, 1, 7, 9, 131, 200003};
  unsigned *bins = fenced(8 * sizeof *bins, PROT_NONE);
  for (int i = 0; i < 200003; i++) small[i] = mix(i) % 8, negative[i] = -small[i];
  for (int s = 0; s < 6; s++) {
    int n = sizes[s];
    count(bins, small, n);
    count_signed(bins + 7, negative, n);
    fold(n < 8 ? bins + 8 - n : bins, small, n);
    printf("%d %llx\n", n, hash(bins, 8 * sizeof *bins));
  }
}
