// Indirect updates that hit the same bin must all take effect, in source order where order is visible.
// RUN: %same %s
#include <stdio.h>

#include "test.h"

__attribute__((noinline))
void count(unsigned *bins, const unsigned *idx, int n) {
  for (int i = 0; i < n; i++) bins[idx[i]]++;
}
__attribute__((noinline))
void weigh(float *restrict bins, const unsigned *restrict idx, int n) {
  for (int i = 0; i < n; i++) bins[idx[i]] += 1.0f / (i + 1);
}
__attribute__((noinline))
void rank(unsigned *restrict pos, unsigned *restrict bins, const unsigned *restrict idx, int n) {
  for (int i = 0; i < n; i++) pos[i] = bins[idx[i]]++;
}
__attribute__((noinline))
void last_writer(unsigned *restrict bins, const unsigned *restrict idx, int n) {
  for (int i = 0; i < n; i++) bins[idx[i]] = i;
}

static unsigned idx[50001], pos[50001], bins[256];
static float weights[256];
int main(void) {
  int sizes[] = {0, 1, 17, 50001}, spread[] = {1, 3, 256};
  for (int s = 0; s < 12; s++) {
    int n = sizes[s / 3];
    for (int i = 0; i < n; i++) idx[i] = mix(i) % spread[s % 3];
    count(bins, idx, n);
    weigh(weights, idx, n);
    rank(pos, bins, idx, n);
    printf("%d %llx %llx", n, hash(weights, sizeof weights), hash(pos, sizeof pos));
    last_writer(bins, idx, n);
    count(idx + 1, idx, n < 200 ? n : 200);
    printf(" %llx %llx\n", hash(bins, sizeof bins), hash(idx, sizeof idx));
  }
}
