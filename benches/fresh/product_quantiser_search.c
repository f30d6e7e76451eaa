// group: idiom
// Finds each query's nearest product-quantised vector by summing its per-subspace distances from a lookup table.
#include "bench.h"
#include <float.h>

#define CENTROIDS 256

KERNEL void pq_search(const float *tables, size_t queries, const uint8_t *codes, size_t count, size_t subspaces,
                      float *distances, int64_t *labels) {
  for (size_t q = 0; q < queries; q++) {
    const uint8_t *code = codes;
    float best = FLT_MAX;
    int64_t best_id = -1;
    for (size_t i = 0; i < count; i++) {
      const float *table = tables + q * subspaces * CENTROIDS;
      float distance = 0;
      for (size_t m = 0; m < subspaces; m++) {
        distance += table[*code++];
        table += CENTROIDS;
      }
      if (distance < best) {
        best = distance;
        best_id = i;
      }
    }
    distances[q] = best;
    labels[q] = best_id;
  }
}

int main(int argc, char **argv) {
  size_t queries = opaque(8), count = opaque(50000), subspaces = opaque(16);
  float *tables = random_f32(queries * subspaces * CENTROIDS), *distances = malloc(queries * sizeof *distances);
  uint8_t *codes = random_u8(count * subspaces, CENTROIDS);
  int64_t *labels = malloc(queries * sizeof *labels);
  TIME((void)0, pq_search(tables, queries, codes, count, subspaces, distances, labels));
  result_f32(distances, queries);
  result_exact(labels, queries);
}
