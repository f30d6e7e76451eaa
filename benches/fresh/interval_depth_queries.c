// group: reuse
// Total read depth of each annotated interval, added up position by position.
#include "bench.h"

typedef struct {
  int start, end;
} Interval;

KERNEL void totals(const int32_t *depth, const Interval *gene, int genes, int64_t *total) {
  for (int g = 0; g < genes; g++) {
    total[g] = 0;
    for (int p = gene[g].start; p < gene[g].end; p++) total[g] += depth[p];
  }
}

int main(int argc, char **argv) {
  int n = opaque(200003), genes = opaque(15013);
  int32_t *depth = random_i32(n, 300);
  Interval *gene = malloc(genes * sizeof *gene);
  for (int g = 0; g < genes; g++) {
    gene[g].start = random_bits() % (n - 6000);
    gene[g].end = gene[g].start + random_bits() % 6000;
  }
  int64_t *total = random_i64(genes, 2);
  TIME((void)0, totals(depth, gene, genes, total));
  result_exact(total, genes);
}
