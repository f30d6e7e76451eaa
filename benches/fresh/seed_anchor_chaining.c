// group: stencil
// Best colinear chain of seed matches between a long read and a reference, by dynamic programming over predecessors.
#include "bench.h"

typedef struct {
  int32_t ref, query, span;
} anchor;

KERNEL int32_t chain_anchors(const anchor *a, int n, int lookback, int max_gap, int32_t *score, int32_t *parent) {
  int32_t top = 0;
  for (int i = 0; i < n; i++) {
    int32_t best = a[i].span, from = -1;
    for (int j = i - 1; j >= 0 && j >= i - lookback; j--) {
      int32_t dr = a[i].ref - a[j].ref, dq = a[i].query - a[j].query;
      if (dr <= 0 || dq <= 0 || dr > max_gap || dq > max_gap) continue;
      int32_t matched = dr < dq ? dr : dq;
      if (matched > a[i].span) matched = a[i].span;
      int32_t candidate = score[j] + matched - abs(dr - dq) / 4;
      if (candidate > best) {
        best = candidate;
        from = j;
      }
    }
    score[i] = best;
    parent[i] = from;
    if (best > top) top = best;
  }
  return top;
}

int main(int argc, char **argv) {
  int n = opaque(30000), lookback = opaque(50), max_gap = opaque(5000);
  anchor *a = malloc(n * sizeof *a);
  for (int i = 0, ref = 0; i < n; i++) {
    ref += 1 + random_bits() % 24;
    a[i] = (anchor){ref, random_bits() % 6 ? ref + random_bits() % 9 : random_bits() % (12 * n), 15};
  }
  int32_t *score = malloc(n * sizeof *score), *parent = malloc(n * sizeof *parent), top;
  TIME((void)0, top = chain_anchors(a, n, lookback, max_gap, score, parent));
  result_exact(score, n);
  result_exact(parent, n);
  result_exact(&top, 1);
}
