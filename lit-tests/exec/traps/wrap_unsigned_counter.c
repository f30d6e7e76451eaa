// Unsigned counters that pass through zero before meeting their end value must run the exact modular number of
// iterations.
// RUN: %same %s
#include <stdint.h>
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
void across_zero(unsigned *a, unsigned lo, unsigned hi) {
  for (unsigned i = lo; i != hi; i++)
    for (unsigned j = lo; j != hi; j++) a[(j - lo) * 300 + (i - lo)] += i < j ? i : 7;
}
__attribute__((noinline))
unsigned step_three(unsigned *a, uint16_t end) {
  unsigned trips = 0;
  for (uint16_t i = 0; i != end; i += 3) a[i] += ++trips;
  return trips;
}
__attribute__((noinline))
unsigned down_past_zero(unsigned *a, unsigned n) {
  unsigned i;
  for (i = n - 1; i < n; i -= 5) a[i] ^= i;
  return i;
}

static unsigned buf[300 * 300];
int main(void) {
  unsigned lens[] = {0, 1, 2, 37, 299};
  for (int s = 0; s < 5; s++) {
    unsigned n = lens[s], los[] = {0, 0u - n / 2, 0x80000000u - n / 2};
    for (int k = 0; k < 3; k++) across_zero(buf, los[k], los[k] + n);
    unsigned trips = step_three(buf, n), last = down_past_zero(buf, n);
    printf("%u %u %u %llx\n", n, trips, last, hash(buf, sizeof buf));
  }
}
